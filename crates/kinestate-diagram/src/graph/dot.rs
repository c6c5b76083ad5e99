//! Writing a diagram in DOT, for Graphviz to lay out.

use std::fmt::{self, Write};

use super::model::{Diagram, Edge, NodeKind};
use super::palette::{ANY, DiagramTheme, FAINT, INK, OUTLINE, PAGE, PANEL, STACK, STATE, WILDCARD};
use super::text::{TextLine, TextRole};

const TEXT_WIDTH: f64 = 240.0;

impl Diagram {
    /// The DOT text. A state with states inside is a cluster.
    pub fn to_dot(&self, theme: DiagramTheme) -> String {
        let mut meets_itself = vec![false; self.nodes.len()];
        for edge in &self.edges {
            meets_itself[edge.from] |= self.lineage(edge.to).contains(&edge.from);
            meets_itself[edge.to] |= self.lineage(edge.from).contains(&edge.to);
        }
        let mut writer = DotWriter { diagram: self, theme, meets_itself, dot: String::new() };
        _ = writer.graph();
        writer.dot
    }
}

struct DotWriter<'d> {
    diagram: &'d Diagram,
    theme: DiagramTheme,
    /// By node: whether an edge joins it to itself or to something inside it.
    meets_itself: Vec<bool>,
    dot: String,
}

impl DotWriter<'_> {
    fn graph(&mut self) -> fmt::Result {
        let diagram = self.diagram;
        let [page, ink, faint, state, outline] =
            [PAGE, INK, FAINT, STATE, OUTLINE].map(|paint| paint.colour(self.theme));
        let font = format!(r#"fontname="sans-serif", fontcolor="{ink}""#);
        let title = quoted(diagram.title.as_deref());
        // Without `newrank`, Graphviz fails on some edges between nested clusters.
        writeln!(
            self.dot,
            r#"digraph {{
  graph [compound=true, newrank=true, bgcolor="{page}", {font}, labelloc=t, label={title}]
  node [shape=box, style="rounded,filled", color="{outline}", fillcolor="{state}", {font}, fontsize=12]
  edge [color="{faint}", {font}, fontsize=10]"#
        )?;
        diagram.roots.iter().try_for_each(|&root| self.region(root, 1))?;
        diagram.edges.iter().try_for_each(|edge| self.edge(edge))?;
        writeln!(self.dot, "}}")
    }

    fn region(&mut self, index: usize, depth: usize) -> fmt::Result {
        let (region, indent) = (&self.diagram.regions[index], "  ".repeat(depth));
        let Some(name) = &region.name else {
            return region.nodes.iter().try_for_each(|&node| self.node(node, depth));
        };
        let (label, colour) = (quoted([name.as_str()]), FAINT.colour(self.theme));
        writeln!(self.dot, "{indent}subgraph cluster_r{index} {{")?;
        writeln!(
            self.dot,
            r#"{indent}  graph [label={label}, style="rounded,dashed", color="{colour}"]"#
        )?;
        region.nodes.iter().try_for_each(|&node| self.node(node, depth + 1))?;
        writeln!(self.dot, "{indent}}}")
    }

    fn node(&mut self, index: usize, depth: usize) -> fmt::Result {
        let (node, indent) = (&self.diagram.nodes[index], "  ".repeat(depth));
        let label = quoted([&node.name].into_iter().chain(&node.notes).map(String::as_str));
        let [ink, any, wildcard, stack, panel, outline] =
            [INK, ANY, WILDCARD, STACK, PANEL, OUTLINE].map(|paint| paint.colour(self.theme));
        let dot = format!(r#"shape=point, width=0.14, color="{ink}", fillcolor="{ink}""#);
        let looks = match node.kind {
            NodeKind::Entry => dot,
            NodeKind::Exit => format!("{dot}, peripheries=2"),
            NodeKind::Any => format!(r#"label={label}, color="{wildcard}", fillcolor="{any}""#),
            NodeKind::Pop => format!(r#"label={label}, style="rounded,dashed", color="{stack}""#),
            NodeKind::State if node.regions.is_empty() => format!("label={label}"),
            NodeKind::State => {
                // Graphviz edges end only at nodes. Show one if an edge cannot be clipped at the border.
                let stand_in = match self.meets_itself[index] {
                    true => format!("label={}, style=rounded", quoted([node.name.as_str()])),
                    false => "shape=point, style=invis".into(),
                };
                writeln!(
                    self.dot,
                    r#"{indent}subgraph cluster_n{index} {{
{indent}  graph [label={label}, style="rounded,filled", color="{outline}", fillcolor="{panel}"]
{indent}  n{index} [{stand_in}]"#
                )?;
                node.regions.iter().try_for_each(|&region| self.region(region, depth + 1))?;
                return writeln!(self.dot, "{indent}}}");
            }
        };
        writeln!(self.dot, "{indent}n{index} [{looks}]")
    }

    fn edge(&mut self, edge: &Edge) -> fmt::Result {
        let tail = &self.diagram.nodes[edge.from];
        if let (NodeKind::Entry, Some(owner)) = (tail.kind, self.diagram.regions[tail.region].owner)
        {
            // This keeps a cluster's states below whatever leads to it.
            writeln!(self.dot, "  n{owner} -> n{} [style=invis]", edge.from)?;
        }
        let mut looks = Vec::new();
        if let Some(label) = &edge.label {
            let mut lines: Vec<_> = label.lines().into_iter().map(|line| line.text).collect();
            if let Some(order) = label.order {
                lines[0].insert_str(0, &format!("({order}) "));
            }
            looks.push(format!("label={}", quoted(lines.iter().map(String::as_str))));
        }
        for (key, end, other) in [("ltail", edge.from, edge.to), ("lhead", edge.to, edge.from)] {
            let is_cluster = !self.diagram.nodes[end].regions.is_empty();
            if is_cluster && !self.diagram.lineage(other).contains(&end) {
                looks.push(format!("{key}=cluster_n{end}"));
            }
        }
        if edge.uses_stack(self.diagram) {
            looks.push(format!(r#"style=dashed, color="{}""#, STACK.colour(self.theme)));
        }
        writeln!(self.dot, "  n{} -> n{} [{}]", edge.from, edge.to, looks.join(", "))
    }
}

/// `texts`, wrapped, as a string. Graphviz limits a quoted one, so each line is a piece of its own.
fn quoted<'t>(texts: impl IntoIterator<Item = &'t str>) -> String {
    let escape =
        |line: TextLine| line.text.replace('\\', r"\\").replace('"', r#"\""#).replace('&', "&amp;");
    let lines = texts.into_iter().flat_map(|text| TextRole::Test.wrap(text, TEXT_WIDTH));
    format!(r#""{}""#, lines.map(escape).collect::<Vec<_>>().join(r#"\n" + ""#))
}
