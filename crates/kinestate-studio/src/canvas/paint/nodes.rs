//! Drawing states.

use egui::{Align2, Color32, FontId, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, pos2, vec2};
use kinestate::Severity;
use kinestate_compiler::text::printable;

use super::{CORNER, CanvasScene};
use crate::canvas::boxes::{LAYER_TITLE, PADDING};
use crate::canvas::captions::{HEADING, LINE, NAME_SIZE, NOTE_SIZE, TOGGLE};
use crate::canvas::chips::FULL_DETAIL;
use crate::canvas::excerpt::Scope;
use crate::canvas::layout::Hit;
use crate::model::{ItemPath, OutlineNodeKind};
use crate::ui::{bold, widgets};

/// Text smaller than this is not drawn.
const LEAST_TEXT: f32 = 7.0;
const LEAST_LAYER_NAME: f32 = 9.0;

/// The colours of a box.
struct BoxColours {
    fill: Color32,
    edge: Stroke,
    text: Color32,
}

impl CanvasScene<'_> {
    fn look_of(&self, index: usize) -> BoxColours {
        let (node, palette, layout) =
            (&self.pass.outline.nodes[index], self.palette, self.pass.layout);
        let is_active = self.live.active.contains_key(&node.path);
        let tint = match node.kind {
            OutlineNodeKind::Entry => Some(palette.entry),
            OutlineNodeKind::Any => Some(palette.any),
            OutlineNodeKind::Exit => Some(palette.exit),
            OutlineNodeKind::Pop => Some(palette.weak),
            OutlineNodeKind::State => is_active.then_some(palette.live),
        };
        let edge = match tint {
            Some(tint) => tint,
            None if self.live.suspended.contains(&node.path) => {
                palette.node_border.lerp_to_gamma(palette.live, 0.6)
            }
            None if self.hovered == Some(Hit::Node(index)) => palette.arrow,
            None => palette.node_border,
        };
        let is_dot = layout.captions.nodes[index].lines.is_empty();
        let is_neighbour =
            !layout.scope.holds(self.pass.outline, index) && layout.scope != Scope::State(index);
        let (plain_fill, plain_text) = if is_neighbour {
            (palette.canvas, palette.weak)
        } else {
            (palette.node, palette.text)
        };
        BoxColours {
            fill: tint.map_or(plain_fill, |it| palette.tinted(it, if is_dot { 1.0 } else { 0.2 })),
            edge: self.stroke(if is_active { 2.0 } else { 1.0 }, edge),
            text: tint.filter(|_| node.kind != OutlineNodeKind::State).unwrap_or(plain_text),
        }
    }

    /// Where the name of `index` is on screen while zoomed out, and the size of its text.
    fn name_chip(&self, index: usize) -> Option<(Rect, f32)> {
        let chip = self.pass.layout.names.get(&index)?;
        Some((self.pass.to_screen * chip.area.translate(self.shift(index)), chip.size))
    }

    /// Draws a box. The words of an open parent wait until the arrows over it are drawn.
    pub(super) fn node(&self, index: usize) {
        let (node, palette) = (&self.pass.outline.nodes[index], self.palette);
        let (mut frame, BoxColours { fill, edge, .. }) =
            (self.pass.to_screen * self.frame(index), self.look_of(index));
        let is_open = !self.pass.layout.inside(self.pass.outline, index).is_empty();
        let hides_states = !is_open && (node.is_includer || !node.regions.is_empty());
        let corner = self.zoom() * if node.kind == OutlineNodeKind::State { CORNER } else { 15.0 };
        if is_open {
            self.inside(index, frame, fill);
            self.painter.rect_stroke(frame, corner, edge, StrokeKind::Inside);
        } else if let Some((chip, _)) = self.name_chip(index) {
            frame = frame.union(chip);
        } else if frame.height() < LEAST_TEXT {
            self.painter.rect_filled(
                frame,
                if node.kind == OutlineNodeKind::State { 0 } else { 4 },
                edge.color,
            );
        }
        if !is_open && frame.height() >= LEAST_TEXT {
            // A card behind it says that there is more inside.
            if hides_states {
                let behind = frame.translate(Vec2::splat((4.0 * self.zoom()).max(2.0)));
                self.painter.rect(behind, corner, palette.canvas, edge, StrokeKind::Inside);
            }
            self.painter.rect(frame, corner, fill, edge, StrokeKind::Inside);
            self.caption(index);
        }
        let item = ItemPath::Node(node.path.clone());
        if self.selection.contains(&item) {
            let ring = Stroke::new(2.0, palette.accent);
            self.painter.rect_stroke(frame.expand(2.0), corner + 2.0, ring, StrokeKind::Outside);
        }
        self.badge(frame.right_top() + vec2(-3.0, 3.0), &item);
        if self.breakpoints.is_some_and(|breakpoints| breakpoints.contains(&node.path)) {
            self.painter.circle(
                frame.min + Vec2::splat(3.0),
                5.0,
                palette.exit,
                (1.5, palette.canvas),
            );
        }
        if let Some(status) = self.status(index, hides_states).filter(|_| self.zoom() > 0.4) {
            let status = self.painter.layout_no_wrap(status, bold(9.5), palette.canvas);
            let at = frame.right_top() + vec2(-corner.max(4.0), 2.0);
            let tag = Align2::RIGHT_BOTTOM.anchor_size(at, status.size());
            self.painter.rect_filled(tag.expand2(vec2(4.0, 0.5)), 6, edge.color);
            self.painter.galley(tag.min, status, palette.canvas);
        }
    }

    /// Dims the inside of a parent that is too small to read, and says what is going on in there.
    pub(super) fn veil(&self, index: usize) {
        let (layout, palette) = (self.pass.layout, self.palette);
        let frame = self.pass.to_screen * self.frame(index);
        let body = frame.with_min_y(frame.top() + layout.heading(index).height() * self.zoom());
        self.painter.rect_filled(
            body.shrink(1.0),
            self.zoom() * CORNER,
            palette.node.gamma_multiply(0.8),
        );
        if let Some(severity) = self.worst_inside(index) {
            self.severity(frame.right_top() + vec2(-3.0, 3.0), severity);
        }
        if let Some(name) = self.active_inside(index) {
            self.painter.text(
                body.center(),
                Align2::CENTER_CENTER,
                printable(name),
                bold(10.5),
                palette.live,
            );
        }
    }

    /// The path from `index` to the innermost active state inside it.
    fn active_inside(&self, index: usize) -> Option<&str> {
        let path = &self.pass.outline.nodes[index].path;
        let inner =
            self.live.active.keys().filter_map(|it| it.strip_prefix(path)?.strip_prefix('/'));
        inner.max_by_key(|&it| (it.matches('/').count(), it))
    }

    /// The worst finding about `item`. A collapsed state answers for those that it hides.
    pub(in crate::canvas) fn worst(&self, item: &ItemPath) -> Option<Severity> {
        let outline = self.pass.outline;
        let ItemPath::Node(path) = item else { return self.findings.worst(item) };
        let collapsed = outline.node(path).filter(|&node| outline.nodes[node].is_collapsed);
        collapsed.and_then(|node| self.worst_inside(node)).or(self.findings.worst(item))
    }

    /// The worst finding about `index` or anything inside it. Errors are listed first.
    fn worst_inside(&self, index: usize) -> Option<Severity> {
        let outline = self.pass.outline;
        let is_inside = |item: &ItemPath| {
            let is_own_arrow = matches!(item, ItemPath::Transition(source, _) if *source == outline.nodes[index].path);
            !is_own_arrow && outline.node_of(item).is_some_and(|node| outline.holds(index, node))
        };
        let mut findings = self.findings.list.iter();
        Some(findings.find(|it| it.item.as_ref().is_some_and(is_inside))?.diagnostic.severity())
    }

    /// The time in an active state, after the innermost active state of those that it hides.
    fn status(&self, index: usize, hides_states: bool) -> Option<String> {
        let path = &self.pass.outline.nodes[index].path;
        let Some(&time) = self.live.active.get(path) else {
            return self.live.suspended.contains(path).then(|| "suspended".into());
        };
        let innermost = self.active_inside(index).filter(|_| hides_states);
        let name = innermost.map_or(String::new(), |it| format!("{}  ", printable(it)));
        Some(name + &widgets::seconds(time))
    }

    /// Draws the heading and the regions of a parent state.
    fn inside(&self, index: usize, frame: Rect, heading_fill: Color32) {
        let (pass, corner) = (self.pass, self.zoom() * CORNER);
        let heading = pass.to_screen * pass.layout.heading(index).translate(self.shift(index));
        self.painter.rect_filled(frame, corner, self.palette.inside);
        self.painter.rect_filled(
            heading,
            egui::CornerRadius { sw: 0, se: 0, ..corner.into() },
            heading_fill,
        );
        for (turn, &region) in pass.outline.nodes[index].regions.iter().enumerate() {
            let area =
                pass.to_screen * pass.layout.boxes.areas[region].translate(self.shift(index));
            let seen = area.intersect(self.painter.clip_rect());
            if turn > 0 && seen.is_positive() {
                let ends = [seen.top(), seen.bottom()].map(|y| pos2(area.left(), y));
                self.painter.extend(Shape::dashed_line(
                    &ends,
                    (1.0, self.palette.node_border),
                    5.0,
                    4.0,
                ));
            }
            let size = self.text_size(NOTE_SIZE).max(LEAST_LAYER_NAME);
            let has_room = pass.layout.captions.layers[region] * size / NOTE_SIZE
                <= area.width() + 16.0
                && (LAYER_TITLE + PADDING.y) * self.zoom() >= size;
            if let Some(layer) = pass.outline.regions[region].layer.as_ref().filter(|_| has_room) {
                let (at, font) =
                    (area.min + vec2(12.0, 5.0) * self.zoom(), FontId::proportional(size));
                self.painter.text(at, Align2::LEFT_TOP, printable(layer), font, self.palette.weak);
            }
        }
    }

    /// The words that the box of `index` has room for at this zoom.
    pub(in crate::canvas) fn node_words(&self, index: usize) -> &[String] {
        let lines = &self.pass.layout.captions.nodes[index].lines;
        match self.name_chip(index) {
            _ if self.zoom() >= FULL_DETAIL => lines,
            chip => &lines[..usize::from(chip.is_some())],
        }
    }

    pub(super) fn caption(&self, index: usize) {
        let (layout, outline, zoom) = (self.pass.layout, self.pass.outline, self.zoom());
        let Some((name, notes)) = self.node_words(index).split_first() else { return };
        let (look, toggle) = (self.look_of(index), layout.toggle(outline, index));
        let on_screen = |area: Rect| self.pass.to_screen * area.translate(self.shift(index));
        let (heading, is_open) =
            (on_screen(layout.heading(index)), !layout.inside(outline, index).is_empty());
        let is_left = is_open || toggle.is_some();
        // The words of a box that has grown for its arrows stay in its middle.
        let spare = heading.height() - layout.captions.nodes[index].size.y * zoom;
        let top = heading.top() + if is_left { 0.0 } else { spare / 2.0 };
        let (row, size) = self.name_chip(index).unwrap_or_else(|| {
            let row = Rect::from_x_y_ranges(
                heading.x_range(),
                top..=top + layout.captions.nodes[index].size.y.min(HEADING) * zoom,
            );
            (row.shrink2(vec2(10.0 * zoom, 0.0)), self.text_size(NAME_SIZE).max(10.5))
        });
        if is_open && !heading.expand(1.0).contains_rect(row) {
            self.painter.rect(row, 3, look.fill, look.edge, StrokeKind::Inside);
        }
        let (x, align) = match is_left {
            true => (row.left() + 4.0, Align2::LEFT_CENTER),
            false => (row.center().x, Align2::CENTER_CENTER),
        };
        let scale = size / NAME_SIZE;
        let indent = toggle.map_or(0.0, |_| TOGGLE * scale);
        self.painter.text(pos2(x + indent, row.center().y), align, name, bold(size), look.text);
        let mark = |centre: Pos2, figure: &[Vec2]| {
            let points = figure.iter().map(|&point| centre + point * scale).collect();
            self.painter.line(points, (1.4, self.palette.weak));
        };
        if toggle.is_some() {
            let down = [vec2(-4.0, -2.0), vec2(0.0, 2.0), vec2(4.0, -2.0)];
            let figure = if is_open { down } else { down.map(Vec2::yx) };
            mark(pos2(x + 5.0 * scale, row.center().y), &figure);
        } else if outline.nodes[index].is_includer && zoom >= FULL_DETAIL {
            let centre = pos2(row.right() - 5.0 * scale, row.center().y);
            mark(centre, &[vec2(-3.5, 3.5), vec2(3.5, -3.5)]);
            mark(centre, &[vec2(-2.0, -3.5), vec2(3.5, -3.5), vec2(3.5, 2.0)]);
        }
        for (line, note) in notes.iter().enumerate() {
            let y = top + (HEADING + line as f32 * LINE) * zoom;
            self.note(pos2(x, y), align, note, self.palette.weak);
        }
    }

    fn note(&self, at: Pos2, align: Align2, text: &str, colour: Color32) {
        let size = self.text_size(NOTE_SIZE);
        if size >= LEAST_TEXT {
            self.painter.text(at, align, text, FontId::proportional(size), colour);
        }
    }
}
