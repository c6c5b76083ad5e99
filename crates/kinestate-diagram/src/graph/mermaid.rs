//! Writing a diagram as a Mermaid `stateDiagram-v2`.

use std::collections::HashMap;
use std::fmt::{self, Write};

use super::model::{Diagram, Edge, NodeKind, TransitionLabel};
use super::palette::DiagramTheme;

/// Words that Mermaid reserves, in any letter case, and so cannot be ids.
const KEYWORDS: &str = "accdescr acctitle as class classdef click default end hide href note root scale state \
     statediagram style constructor prototype tostring valueof hasownproperty";
/// After `direction` and white space, these turn a whole line into a statement.
const DIRECTIONS: [&str; 5] = ["tb", "td", "bt", "lr", "rl"];

impl Diagram {
    /// The Mermaid text.
    pub fn to_mermaid(&self, theme: DiagramTheme) -> String {
        let mut inside = vec![Vec::new(); self.regions.len()];
        let mut across = Vec::new();
        // Mermaid moves a state into any block that mentions it, so edges between regions go last.
        // A node's edges stay together where they can, since their order is their priority.
        for edges in self.edges.chunk_by(|edge, next| edge.from == next.from) {
            let region = self.nodes[edges[0].from].region;
            let all_stay = edges.iter().all(|edge| self.nodes[edge.to].region == region);
            for edge in edges {
                let stays = all_stay || self.nodes[edge.to].kind == NodeKind::Exit;
                if stays { inside[region].push(edge) } else { across.push(edge) }
            }
        }
        let mut writer =
            MermaidWriter { diagram: self, ids: ids(self), inside, text: String::new() };
        _ = writer.document(theme, &across);
        writer.text
    }
}

struct MermaidWriter<'d> {
    diagram: &'d Diagram,
    /// By node.
    ids: Vec<String>,
    /// The edges that are written inside each region.
    inside: Vec<Vec<&'d Edge>>,
    text: String,
}

impl MermaidWriter<'_> {
    fn document(&mut self, theme: DiagramTheme, across: &[&Edge]) -> fmt::Result {
        match theme {
            DiagramTheme::Auto => {}
            DiagramTheme::Light => writeln!(self.text, "---\nconfig:\n  theme: default\n---")?,
            DiagramTheme::Dark => writeln!(self.text, "---\nconfig:\n  theme: dark\n---")?,
        }
        writeln!(self.text, "stateDiagram-v2")?;
        let diagram = self.diagram;
        if diagram.roots.len() > 1 {
            // Only a state can have `--` regions.
            let name = escape(diagram.title.as_deref().unwrap_or("machine"));
            writeln!(self.text, "    [*] --> machine_\n    state \"{name}\" as machine_ {{")?;
            self.regions(&diagram.roots, 2)?;
            writeln!(self.text, "    }}")?;
        } else {
            self.regions(&diagram.roots, 1)?;
        }
        across.iter().try_for_each(|edge| self.edge(edge, "    "))
    }

    fn regions(&mut self, regions: &[usize], depth: usize) -> fmt::Result {
        let indent = "    ".repeat(depth);
        for (place, &index) in regions.iter().enumerate() {
            let region = &self.diagram.regions[index];
            if place > 0 {
                writeln!(self.text, "{indent}--")?;
            }
            if let Some(name) = &region.name {
                writeln!(self.text, "{indent}%% layer {}", escape(name))?;
            }
            region.nodes.iter().try_for_each(|&node| self.node(node, depth))?;
            let edges = std::mem::take(&mut self.inside[index]);
            edges.iter().try_for_each(|edge| self.edge(edge, &indent))?;
        }
        Ok(())
    }

    fn node(&mut self, index: usize, depth: usize) -> fmt::Result {
        let node = &self.diagram.nodes[index];
        if matches!(node.kind, NodeKind::Entry | NodeKind::Exit) {
            return Ok(());
        }
        let (id, indent) = (self.ids[index].clone(), "    ".repeat(depth));
        let aliased = format!("state \"{}\" as {id}", escape(&node.name));
        let notes: Vec<_> = node.notes.iter().map(|note| escape(note)).collect();
        if node.regions.is_empty() {
            // Without an alias, Mermaid would show the description instead of the name.
            let is_bare = id == node.name && notes.is_empty();
            writeln!(self.text, "{indent}{}", if is_bare { &id } else { &aliased })?;
            return notes.iter().try_for_each(|note| writeln!(self.text, "{indent}{id} : {note}"));
        }
        let heading = if id == node.name { format!("state {id}") } else { aliased };
        writeln!(self.text, "{indent}{heading} {{")?;
        self.regions(&node.regions, depth + 1)?;
        writeln!(self.text, "{indent}}}")?;
        // Mermaid refuses a description on a state with states inside.
        if !notes.is_empty() {
            writeln!(self.text, "{indent}note right of {id} : {}", notes.join("<br>"))?;
        }
        Ok(())
    }

    fn edge(&mut self, edge: &Edge, indent: &str) -> fmt::Result {
        write!(self.text, "{indent}{} --> {}", self.ids[edge.from], self.ids[edge.to])?;
        match edge.label.as_ref().map(words).filter(|words| !words.is_empty()) {
            Some(words) => writeln!(self.text, " : {words}"),
            None => writeln!(self.text),
        }
    }
}

/// An id for each node: its name if that is safe and unique. Generated ids end in `_`.
fn ids(diagram: &Diagram) -> Vec<String> {
    let mut uses = HashMap::<&str, usize>::new();
    for state in diagram.nodes.iter().filter(|node| node.kind == NodeKind::State) {
        *uses.entry(&state.name).or_default() += 1;
    }
    let ids = diagram.nodes.iter().enumerate().map(|(index, node)| match node.kind {
        NodeKind::Entry | NodeKind::Exit => "[*]".into(),
        NodeKind::State if uses[&*node.name] == 1 && is_safe_id(&node.name) => node.name.clone(),
        NodeKind::State => format!("s{index}_"),
        NodeKind::Any => format!("any{index}_"),
        NodeKind::Pop => format!("pop{index}_"),
    });
    ids.collect()
}

fn is_safe_id(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    // A longer one would be repeated at each of its edges.
    name.len() <= 64
        && name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.chars().all(|character| character.is_ascii_alphanumeric() || character == '_')
        && !KEYWORDS.split(' ').any(|keyword| keyword == name)
        && !DIRECTIONS.iter().any(|direction| name.starts_with(direction))
        // Mermaid's own ids for `[*]` end in `_start` and `_end`.
        && !["_", "_start", "_end", "direction"].iter().any(|ending| name.ends_with(ending))
}

/// `EVENT [times, condition] / actions (manner)`, with only the parts that `label` has.
///
/// `import` reads the text before the brackets as the event, so only a lone `after` can go there.
fn words(label: &TransitionLabel) -> String {
    let is_delay = |times: &String| times.starts_with("after ") && !times.contains(',');
    let (head, times) = match &label.event {
        Some(event) => (Some(escape(event).replace(" /", " #47;")), label.times.clone()),
        None if label.times.as_ref().is_some_and(is_delay) => (label.times.clone(), None),
        None => (None, label.times.clone()),
    };
    let joined = |parts: [Option<String>; 2], separator| {
        let parts: Vec<_> = parts.into_iter().flatten().collect();
        (!parts.is_empty()).then(|| parts.join(separator))
    };
    let manner = label.manner().map(|manner| format!("({manner})"));
    let tests = joined([times, label.condition.as_deref().map(escape)], ", ");
    let effects = joined([label.actions.as_deref().map(escape), manner], " ");
    let parts = [
        head,
        tests.map(|tests| format!("[{tests}]")),
        effects.map(|effects| format!("/ {effects}")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// `text` with a code such as `#59;` for whatever Mermaid, Markdown or HTML would act on.
fn escape(text: &str) -> String {
    if text.is_empty() {
        return "#32;".into();
    }
    let mut escaped = String::new();
    for (start, character) in text.char_indices() {
        let (before, after) = (&text[..start], &text[start + character.len_utf8()..]);
        let is_plain = match character {
            ' ' => !before.is_empty() && !after.is_empty() && !starts_a_direction(before, after),
            '_' => {
                before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)
            }
            '<' | '&' => after.starts_with([' ', '=', '&']),
            // `1. ` would start a list.
            '.' | ')' => {
                !after.starts_with(' ') || !before.bytes().all(|byte| byte.is_ascii_digit())
            }
            '>' | '-' | '+' | '=' | '/' | '\'' => !before.is_empty(),
            '(' | ',' | '!' | '?' | '|' => true,
            _ if character.is_ascii() => character.is_ascii_alphanumeric(),
            // Mermaid uses the first two as placeholders for entity codes.
            _ => !matches!(character, 'ﬂ' | '¶' | '\u{FEFF}') && !character.is_whitespace(),
        };
        if is_plain {
            escaped.push(character);
        } else {
            _ = write!(escaped, "#{};", u32::from(character));
        }
    }
    escaped
}

/// Whether a space between the two would spell a statement such as `direction LR`.
fn starts_a_direction(before: &str, after: &str) -> bool {
    const WORD: &str = "direction";
    let is =
        |text: Option<&str>, word: &str| text.is_some_and(|text| text.eq_ignore_ascii_case(word));
    is(before.get(before.len().saturating_sub(WORD.len())..), WORD)
        && DIRECTIONS.iter().any(|direction| is(after.trim_start().get(..2), direction))
}
