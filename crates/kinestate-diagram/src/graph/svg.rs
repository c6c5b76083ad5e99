//! Writing a laid-out diagram as SVG.

use std::fmt::{self, Write};

use super::layout::{DiagramLayout, EdgeRoute, PlacedNode, Point, Rect, TextBlock, TooLarge};
use super::model::{Diagram, Edge, NodeKind};
use super::palette::{
    self, ANY, DiagramTheme, EVENT, FAINT, INK, MANNER, OUTLINE, PAGE, PANEL, Paint, RULE, STACK,
    STATE, WILDCARD,
};
use super::text::TextRole;

const ARROW_LENGTH: f64 = 8.0;
const ARROW_HALF_WIDTH: f64 = 3.8;
const DASHED: &str = r#" stroke-dasharray="5 4""#;

impl Diagram {
    /// The picture.
    pub fn to_svg(&self, theme: DiagramTheme) -> Result<String, TooLarge> {
        let layout = DiagramLayout::of(self)?;
        let mut writer = SvgWriter { diagram: self, layout: &layout, theme, svg: String::new() };
        _ = writer.picture();
        Ok(writer.svg)
    }
}

struct SvgWriter<'d> {
    diagram: &'d Diagram,
    layout: &'d DiagramLayout,
    theme: DiagramTheme,
    svg: String,
}

impl SvgWriter<'_> {
    fn picture(&mut self) -> fmt::Result {
        let (diagram, layout) = (self.diagram, self.layout);
        let (width, height) = (layout.size.width.ceil(), layout.size.height.ceil());
        writeln!(
            self.svg,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" role="img">"#
        )?;
        let title = escape(diagram.title.as_deref().unwrap_or("State machine"));
        writeln!(self.svg, "<title>{title}</title>")?;
        if self.theme == DiagramTheme::Auto {
            self.dark_rules()?;
        }
        self.rect(Rect { x: 0.0, y: 0.0, width, height }, 0.0, Some(PAGE), None, "")?;
        self.caption(&layout.title, false)?;
        for &root in &diagram.roots {
            if diagram.regions[root].name.is_some() {
                self.rect(layout.regions[root].frame, 14.0, None, Some(RULE), DASHED)?;
            }
        }
        // A state comes before those inside it, so they are painted over it.
        for (index, placed) in layout.nodes.iter().enumerate() {
            self.node(index, placed)?;
        }
        for region in &layout.regions {
            self.caption(&region.name, false)?;
        }
        for (edge, route) in diagram.edges.iter().zip(&layout.routes) {
            self.edge(edge, route)?;
        }
        writeln!(self.svg, "</svg>")
    }

    /// The light colours are attributes, so a viewer that reads no styles still has them all.
    fn dark_rules(&mut self) -> fmt::Result {
        writeln!(self.svg, "<style>@media (prefers-color-scheme: dark) {{")?;
        for paint in palette::ALL {
            let (name, colour) = (paint.name, paint.colour(DiagramTheme::Dark));
            writeln!(
                self.svg,
                ".fill-{name} {{ fill: {colour} }} .stroke-{name} {{ stroke: {colour} }}"
            )?;
        }
        writeln!(self.svg, "}}</style>")
    }

    fn node(&mut self, index: usize, placed: &PlacedNode) -> fmt::Result {
        let (node, frame) = (&self.diagram.nodes[index], placed.frame);
        let (radius, fill, stroke, dashes) = match node.kind {
            NodeKind::Entry => return self.circle(frame.centre(), frame.width / 2.0, INK, None),
            NodeKind::Exit => {
                self.circle(frame.centre(), frame.width / 2.0, PAGE, Some(INK))?;
                return self.circle(frame.centre(), frame.width / 2.0 - 3.5, INK, None);
            }
            NodeKind::Any => (15.0, ANY, WILDCARD, ""),
            NodeKind::Pop => (15.0, PAGE, STACK, DASHED),
            NodeKind::State if node.regions.is_empty() => (8.0, STATE, OUTLINE, ""),
            NodeKind::State => {
                let depth = self.diagram.lineage(index).len();
                (12.0, if depth % 2 == 1 { PANEL } else { PAGE }, OUTLINE, "")
            }
        };
        self.rect(frame, radius, Some(fill), Some(stroke), dashes)?;
        if let Some(y) = placed.divider {
            let paint = self.paint(None, Some(stroke));
            let (left, right) = (frame.x, frame.right());
            writeln!(
                self.svg,
                r#"<path d="M{left:.1} {y:.1}H{right:.1}"{paint} opacity="0.55"/>"#
            )?;
        }
        for &region in node.regions.iter().skip(1) {
            let Rect { x, y, height, .. } = self.layout.regions[region].frame;
            let paint = self.paint(None, Some(stroke));
            writeln!(self.svg, r#"<path d="M{x:.1} {y:.1}v{height:.1}"{paint}{DASHED}/>"#)?;
        }
        self.caption(&placed.name, node.regions.is_empty())?;
        self.caption(&placed.notes, false)
    }

    fn edge(&mut self, edge: &Edge, route: &EdgeRoute) -> fmt::Result {
        let (Some(&[start, ..]), Some(&[.., before, tip])) =
            (route.curves.first(), route.curves.last())
        else {
            return Ok(());
        };
        let (colour, dashes) = match self.diagram.nodes[edge.from].kind {
            _ if edge.uses_stack(self.diagram) => (STACK, DASHED),
            NodeKind::Any => (WILDCARD, ""),
            _ => (FAINT, ""),
        };
        let length = (tip.x - before.x).hypot(tip.y - before.y).max(f64::EPSILON);
        let (along_x, along_y) = ((tip.x - before.x) / length, (tip.y - before.y) / length);
        let from_tip = |back: f64, aside: f64| Point {
            x: tip.x - along_x * back - along_y * aside,
            y: tip.y - along_y * back + along_x * aside,
        };
        write!(self.svg, r#"<path d="M{}"#, pair(start))?;
        for &[from, first, second, end] in &route.curves {
            // The line stops inside the arrowhead, which would be blunt otherwise.
            let stop = pair(if end == tip { from_tip(ARROW_LENGTH / 2.0, 0.0) } else { end });
            if from == second {
                write!(self.svg, "L{stop}")?;
            } else {
                write!(self.svg, "C{} {} {stop}", pair(first), pair(second))?;
            }
        }
        let (line, head) = (self.paint(None, Some(colour)), self.paint(Some(colour), None));
        writeln!(self.svg, r#""{line} stroke-width="1.3"{dashes}/>"#)?;
        let [left, right] = [-1.0, 1.0].map(|side| from_tip(ARROW_LENGTH, side * ARROW_HALF_WIDTH));
        writeln!(self.svg, r#"<path d="M{}L{}L{}Z"{head}/>"#, pair(tip), pair(left), pair(right))?;
        let Some(label) = &route.label else { return Ok(()) };
        self.rect(label.frame, 6.0, Some(PAGE), Some(RULE), "")?;
        if let Some((order, badge)) =
            edge.label.as_ref().and_then(|label| label.order).zip(label.badge)
        {
            self.rect(badge, badge.height / 2.0, Some(colour), None, "")?;
            let (Point { x, y }, paint) = (badge.centre(), self.paint(Some(PAGE), None));
            writeln!(
                self.svg,
                r#"<text x="{x:.1}" y="{:.1}" font-size="9" font-weight="bold" text-anchor="middle"{paint}>{order}</text>"#,
                y + 3.2
            )?;
        }
        self.caption(&label.text, true)
    }

    fn caption(&mut self, caption: &TextBlock, centred: bool) -> fmt::Result {
        let (x, anchor) = match centred {
            true => (caption.frame.centre().x, r#" text-anchor="middle""#),
            false => (caption.frame.x, ""),
        };
        let mut top = caption.frame.y;
        for line in &caption.lines {
            let colour = match line.role {
                TextRole::Title | TextRole::Name | TextRole::Test => INK,
                TextRole::Layer | TextRole::Action => FAINT,
                TextRole::Event => EVENT,
                TextRole::Manner => MANNER,
            };
            let (size, paint) = (line.role.size(), self.paint(Some(colour), None));
            let weight = if line.role.is_bold() { r#" font-weight="bold""# } else { "" };
            let (y, text) = (top + line.role.height() / 2.0 + 0.35 * size, escape(&line.text));
            writeln!(
                self.svg,
                r#"<text x="{x:.1}" y="{y:.1}" font-size="{size}"{weight}{anchor}{paint}>{text}</text>"#
            )?;
            top += line.role.height();
        }
        Ok(())
    }

    fn rect(
        &mut self,
        Rect { x, y, width, height }: Rect,
        radius: f64,
        fill: Option<Paint>,
        stroke: Option<Paint>,
        dashes: &str,
    ) -> fmt::Result {
        let paint = self.paint(fill, stroke);
        writeln!(
            self.svg,
            r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" rx="{radius}"{paint}{dashes}/>"#
        )
    }

    fn circle(
        &mut self,
        at: Point,
        radius: f64,
        fill: Paint,
        stroke: Option<Paint>,
    ) -> fmt::Result {
        let paint = self.paint(Some(fill), stroke);
        writeln!(self.svg, r#"<circle cx="{:.1}" cy="{:.1}" r="{radius}"{paint}/>"#, at.x, at.y)
    }

    /// The attributes that give a shape its colours.
    fn paint(&self, fill: Option<Paint>, stroke: Option<Paint>) -> String {
        let mut attributes = String::from(if fill.is_none() { r#" fill="none""# } else { "" });
        let mut classes = Vec::new();
        for (part, paint) in [("fill", fill), ("stroke", stroke)] {
            let Some(paint) = paint else { continue };
            _ = write!(attributes, r#" {part}="{}""#, paint.colour(self.theme));
            classes.push(format!("{part}-{}", paint.name));
        }
        if self.theme == DiagramTheme::Auto {
            _ = write!(attributes, r#" class="{}""#, classes.join(" "));
        }
        attributes
    }
}

fn pair(point: Point) -> String {
    format!("{:.1} {:.1}", point.x, point.y)
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
