//! Drawing states.

use egui::{Align2, Color32, FontId, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, pos2, vec2};

use super::{CORNER, CanvasScene};
use crate::canvas::captions::{HEADING, LINE, NAME_SIZE, NOTE_SIZE};
use crate::canvas::layout::Hit;
use crate::model::{ItemPath, OutlineNodeKind};
use crate::ui::{bold, widgets};

/// Text smaller than `LEAST_TEXT` is not drawn. Names shrink below `LEAST_NAME` only to fit their
/// box.
const LEAST_TEXT: f32 = 7.0;
const LEAST_NAME: f32 = 10.0;

impl CanvasScene<'_> {
    pub(super) fn node(&self, index: usize) {
        let (node, palette) = (&self.pass.outline.nodes[index], self.palette);
        let (frame, item) =
            (self.pass.to_screen * self.frame(index), ItemPath::Node(node.path.clone()));
        let time = self.live.active.get(&node.path);
        let tint = match node.kind {
            OutlineNodeKind::Entry => Some(palette.entry),
            OutlineNodeKind::Any => Some(palette.any),
            OutlineNodeKind::Exit => Some(palette.exit),
            OutlineNodeKind::Pop => Some(palette.weak),
            OutlineNodeKind::State => time.map(|_| palette.live),
        };
        let is_suspended = self.live.suspended.contains(&node.path);
        let edge = match tint {
            Some(tint) => tint,
            None if is_suspended => palette.node_border.lerp_to_gamma(palette.live, 0.6),
            None if self.hovered == Some(Hit::Node(index)) => palette.arrow,
            None => palette.node_border,
        };
        let is_dot = self.pass.layout.captions.nodes[index].lines.is_empty();
        let fill =
            tint.map_or(palette.node, |tint| palette.tinted(tint, if is_dot { 1.0 } else { 0.2 }));
        let corner = self.zoom() * if node.kind == OutlineNodeKind::State { CORNER } else { 15.0 };
        let stroke = self.stroke(if time.is_some() { 2.0 } else { 1.0 }, edge);
        if frame.height() < LEAST_TEXT && node.regions.is_empty() {
            self.painter.rect_filled(frame, 0, edge);
        } else if node.regions.is_empty() {
            self.painter.rect(frame, corner, fill, stroke, StrokeKind::Inside);
        } else {
            self.inside(index, frame, fill);
            self.painter.rect_stroke(frame, corner, stroke, StrokeKind::Inside);
        }
        if self.selection.contains(&item) {
            let ring = Stroke::new(2.0, palette.accent);
            self.painter.rect_stroke(frame.expand(2.0), corner + 2.0, ring, StrokeKind::Outside);
        }
        self.caption(
            index,
            frame,
            tint.filter(|_| node.kind != OutlineNodeKind::State).unwrap_or(palette.text),
        );
        self.badge(frame.right_top() + vec2(-3.0, 3.0), &item);
        if self.breakpoints.is_some_and(|breakpoints| breakpoints.contains(&node.path)) {
            self.painter.circle(
                frame.min + Vec2::splat(3.0),
                5.0,
                palette.exit,
                (1.5, palette.canvas),
            );
        }
        let status =
            time.map(|&time| widgets::seconds(time)).or(is_suspended.then(|| "suspended".into()));
        if let Some(status) = status.filter(|_| self.zoom() > 0.4) {
            let status = self.painter.layout_no_wrap(status, bold(9.5), palette.canvas);
            let at = frame.right_top() + vec2(-corner.max(4.0), 2.0);
            let tag = Align2::RIGHT_BOTTOM.anchor_size(at, status.size());
            self.painter.rect_filled(tag.expand2(vec2(4.0, 0.5)), 6, edge);
            self.painter.galley(tag.min, status, palette.canvas);
        }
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
                let ends = [seen.left(), seen.right()].map(|x| pos2(x, area.top()));
                self.painter.extend(Shape::dashed_line(
                    &ends,
                    (1.0, self.palette.node_border),
                    5.0,
                    4.0,
                ));
            }
            if let Some(layer) = &pass.outline.regions[region].layer {
                let name = kinestate_compiler::text::printable(layer);
                self.note(
                    area.min + vec2(12.0, 14.0) * self.zoom(),
                    Align2::LEFT_CENTER,
                    &name,
                    self.palette.weak,
                );
            }
        }
    }

    fn caption(&self, index: usize, frame: Rect, colour: Color32) {
        let caption = &self.pass.layout.captions.nodes[index];
        let Some((name, notes)) = caption.lines.split_first() else { return };
        let (zoom, is_leaf) = (self.zoom(), self.pass.outline.nodes[index].regions.is_empty());
        let (x, align) = match is_leaf {
            true => (frame.center().x, Align2::CENTER_CENTER),
            false => (frame.left() + (14.0 * zoom).max(5.0), Align2::LEFT_CENTER),
        };
        // When zoomed out, a name stays readable for as long as its box has room.
        let room = ((frame.width() - 6.0) / caption.width * NAME_SIZE)
            .min(caption.size.y * zoom - 1.0)
            .floor();
        let size = self.text_size(NAME_SIZE).max(LEAST_NAME.min(room));
        let shows_notes = self.text_size(NOTE_SIZE) >= LEAST_TEXT && !notes.is_empty();
        let middle = if shows_notes { HEADING } else { caption.size.y } / 2.0;
        if size >= LEAST_TEXT {
            self.painter.text(
                pos2(x, frame.top() + middle * zoom),
                align,
                name,
                bold(size),
                colour,
            );
        }
        for (line, note) in notes.iter().enumerate() {
            let y = frame.top() + (HEADING + line as f32 * LINE) * zoom;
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
