//! Drawing the board. Text is laid out at its size on the screen, so it is sharp at every zoom.

use std::borrow::Cow;
use std::collections::HashSet;

use egui::{
    Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, pos2, vec2,
};
use kinestate::Severity;

use super::Pass;
use super::arrows::Arrow;
use super::board::Hit;
use super::captions::{BADGE, HEADING, LINE, NAME_SIZE, NOTE_SIZE};
use super::chips::READABLE;
use super::curve;
use super::gesture::{Gesture, handles};
use crate::model::{Findings, Item, Kind};
use crate::play::Live;
use crate::ui::{Palette, bold, widgets};

/// Smaller text is left out, and a name does not shrink below it.
const LEAST_TEXT: f32 = 7.0;
const LEAST_NAME: f32 = 10.0;
const CORNER: f32 = 9.0;

pub(super) struct Scene<'a> {
    pub(super) pass: &'a Pass<'a>,
    pub(super) painter: Painter,
    pub(super) palette: &'static Palette,
    pub(super) gesture: &'a Gesture,
    pub(super) selection: HashSet<&'a Item>,
    pub(super) findings: &'a Findings,
    pub(super) live: &'a Live,
    pub(super) breaks: Option<&'a HashSet<String>>,
    pub(super) hovered: Option<Hit>,
}

/// Sizes of text go in steps, so that zooming does not fill the font atlas.
fn stepped(size: f32) -> f32 {
    (size * 2.0 + 0.01).floor() / 2.0
}

impl Scene<'_> {
    pub(super) fn paint(&self) {
        let (board, outline) = (self.pass.board, self.pass.outline);
        self.grid();
        let seen = self.pass.to_screen.inverse() * self.painter.clip_rect().expand(16.0);
        let nodes =
            || board.nodes.iter().copied().filter(|&node| seen.intersects(self.frame(node)));
        let arrows = board.arrows.iter().map(|arrow| {
            match arrow.ends.iter().any(|&end| self.is_moving(end)) {
                true => Cow::Owned(arrow.retraced(arrow.ends.map(|end| self.frame(end)))),
                false => Cow::Borrowed(arrow),
            }
        });
        let arrows: Vec<_> = arrows.filter(|arrow| seen.intersects(arrow.bounds)).collect();
        let is_leaf = |&node: &usize| outline.nodes[node].regions.is_empty();
        nodes().filter(|node| !is_leaf(node)).for_each(|node| self.node(node));
        arrows.iter().for_each(|arrow| self.line(arrow));
        nodes()
            .filter(|node| is_leaf(node) && !self.is_moving(*node))
            .for_each(|node| self.node(node));
        // One that is folded up opens over the others when it stands out.
        let (open, folded): (Vec<_>, Vec<_>) = arrows.iter().partition(|it| it.chip.is_some());
        open.into_iter().chain(folded).for_each(|arrow| self.label(arrow));
        nodes()
            .filter(|node| is_leaf(node) && self.is_moving(*node))
            .for_each(|node| self.node(node));
        self.gesture();
    }

    fn zoom(&self) -> f32 {
        self.pass.to_screen.scaling
    }

    fn is_moving(&self, node: usize) -> bool {
        let Gesture::Move { nodes, .. } = self.gesture else { return false };
        self.pass.outline.lineage(node).any(|outer| nodes.binary_search(&outer).is_ok())
    }

    fn shift(&self, node: usize) -> Vec2 {
        match self.gesture {
            Gesture::Move { by, .. } if self.is_moving(node) => *by,
            _ => Vec2::ZERO,
        }
    }

    fn frame(&self, node: usize) -> Rect {
        self.pass.board.boxes.frames[node].translate(self.shift(node))
    }

    fn text_size(&self, size: f32) -> f32 {
        stepped(size * self.zoom())
    }

    fn stroke(&self, width: f32, colour: Color32) -> Stroke {
        Stroke::new(
            (width * self.zoom()).clamp(width.min(1.0) * 0.8 + (width - 1.0) * 0.5, width * 1.5),
            colour,
        )
    }

    fn grid(&self) {
        let canvas = self.painter.clip_rect();
        let step = 32.0 * self.zoom() / self.zoom().log2().round().exp2();
        let first = |axis: usize| {
            canvas.min[axis]
                + (self.pass.to_screen.translation[axis] - canvas.min[axis]).rem_euclid(step)
        };
        let mut dots = egui::Mesh::default();
        for row in 0..=(canvas.height() / step) as u16 {
            for column in 0..=(canvas.width() / step) as u16 {
                let at = pos2(first(0), first(1)) + vec2(column.into(), row.into()) * step;
                dots.add_colored_rect(
                    Rect::from_min_size(at.round(), Vec2::splat(2.0)),
                    self.palette.grid,
                );
            }
        }
        self.painter.add(dots);
    }

    fn node(&self, index: usize) {
        let (node, palette) = (&self.pass.outline.nodes[index], self.palette);
        let (frame, item) =
            (self.pass.to_screen * self.frame(index), Item::Node(node.path.clone()));
        let time = self.live.active.get(&node.path);
        let tint = match node.kind {
            Kind::Entry => Some(palette.entry),
            Kind::Any => Some(palette.any),
            Kind::Exit => Some(palette.exit),
            Kind::Pop => Some(palette.weak),
            Kind::State => time.map(|_| palette.live),
        };
        let is_suspended = self.live.suspended.contains(&node.path);
        let edge = match tint {
            Some(tint) => tint,
            None if is_suspended => palette.node_border.lerp_to_gamma(palette.live, 0.6),
            None if self.hovered == Some(Hit::Node(index)) => palette.arrow,
            None => palette.node_border,
        };
        let is_dot = self.pass.board.captions.nodes[index].lines.is_empty();
        let fill =
            tint.map_or(palette.node, |tint| palette.tinted(tint, if is_dot { 1.0 } else { 0.2 }));
        let corner = self.zoom() * if node.kind == Kind::State { CORNER } else { 15.0 };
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
            tint.filter(|_| node.kind != Kind::State).unwrap_or(palette.text),
        );
        self.badge(frame.right_top() + vec2(-3.0, 3.0), &item);
        if self.breaks.is_some_and(|breaks| breaks.contains(&node.path)) {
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

    /// The heading and the regions of a state that holds others.
    fn inside(&self, index: usize, frame: Rect, heading_fill: Color32) {
        let (pass, corner) = (self.pass, self.zoom() * CORNER);
        let heading = pass.to_screen * pass.board.heading(index).translate(self.shift(index));
        self.painter.rect_filled(frame, corner, self.palette.inside);
        self.painter.rect_filled(
            heading,
            egui::CornerRadius { sw: 0, se: 0, ..corner.into() },
            heading_fill,
        );
        for (turn, &region) in pass.outline.nodes[index].regions.iter().enumerate() {
            let area = pass.to_screen * pass.board.boxes.areas[region].translate(self.shift(index));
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
        let caption = &self.pass.board.captions.nodes[index];
        let Some((name, notes)) = caption.lines.split_first() else { return };
        let (zoom, is_leaf) = (self.zoom(), self.pass.outline.nodes[index].regions.is_empty());
        let (x, align) = match is_leaf {
            true => (frame.center().x, Align2::CENTER_CENTER),
            false => (frame.left() + (14.0 * zoom).max(5.0), Align2::LEFT_CENTER),
        };
        // Far out, a name keeps a size that can be read for as long as its box has room.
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

    fn badge(&self, at: Pos2, item: &Item) {
        let Some(severity) = self.findings.worst(item) else { return };
        let radius = (8.0 * self.zoom()).clamp(3.0, 8.0);
        self.painter.circle(
            at,
            radius,
            self.palette.severity(severity),
            (1.0, self.palette.canvas),
        );
        if radius > 5.0 {
            let mark = if severity == Severity::Error { "×" } else { "!" };
            self.painter.text(at, Align2::CENTER_CENTER, mark, bold(11.0), self.palette.canvas);
        }
    }

    /// The colour of an arrow, and how much it stands out, from 0 to 1.
    fn look(&self, arrow: &Arrow) -> (Color32, f32) {
        let (outline, palette) = (self.pass.outline, self.palette);
        let Some(row) = arrow.row else { return (palette.entry, 0.0) };
        let is_any = outline.nodes[arrow.ends[0]].kind == Kind::Any;
        let (plain, item) =
            (if is_any { palette.any } else { palette.arrow }, outline.item_of(row));
        let (colour, weight) = match self.hovered {
            _ if self.selection.contains(&item) => (palette.accent, 0.7),
            Some(Hit::Row(hovered)) if hovered == row => (palette.text, 0.3),
            // The ways out of a state stand out from a tangle while it is pointed at.
            Some(Hit::Node(hovered)) if hovered == arrow.ends[0] => (palette.text, 0.3),
            _ => (plain, 0.0),
        };
        let glow = self.live.glow.get(&item).copied().unwrap_or(0.0);
        (colour.lerp_to_gamma(palette.live, glow), glow.max(weight))
    }

    fn line(&self, arrow: &Arrow) {
        let (colour, weight) = self.look(arrow);
        let points = curve::coarse(&arrow.points, self.zoom());
        let points = points.map(|point| self.pass.to_screen * point).collect();
        self.arrow(points, self.stroke(1.4 + 1.6 * weight, colour));
    }

    fn arrow(&self, mut points: Vec<Pos2>, stroke: Stroke) {
        let [.., before, tip] = points[..] else { return };
        let (way, length) =
            ((tip - before).normalized(), (9.0 * self.zoom()).clamp(4.0, 12.0) + stroke.width);
        let (base, half) = (tip - way * length, way.rot90() * length * 0.42);
        while points.len() > 1 && points[points.len() - 1].distance(tip) < length {
            points.pop();
        }
        points.push(base + way);
        self.painter.line(points, stroke);
        self.painter.add(Shape::convex_polygon(
            vec![tip, base - half, base + half],
            stroke.color,
            Stroke::NONE,
        ));
    }

    fn label(&self, arrow: &Arrow) {
        let Some(row) = arrow.row else { return };
        let (caption, palette) = (&self.pass.board.captions.rows[row], self.palette);
        let ((colour, weight), item) = (self.look(arrow), self.pass.outline.item_of(row));
        let turn = |centre: Pos2, scale: f32| {
            let Some(turn) = caption.turn else { return };
            self.painter.circle_filled(centre, 6.5 * scale, colour);
            let font = bold(stepped(9.5 * scale));
            self.painter.text(centre, Align2::CENTER_CENTER, turn, font, palette.canvas);
        };
        let middle = self.pass.to_screen * arrow.label.center();
        let chip = match arrow.chip {
            Some(chip) => self.pass.to_screen * chip,
            None if weight > 0.0 => Rect::from_center_size(middle, caption.size * READABLE[0]),
            None => {
                (self.zoom() >= 0.45).then(|| turn(middle, READABLE[0]));
                return self.badge(middle, &item);
            }
        };
        let scale = chip.height() / caption.size.y;
        let edge = palette.border.lerp_to_gamma(colour, (weight * 2.0).min(1.0));
        self.painter.rect(chip, 6.0 * scale, palette.panel, (1.0, edge), StrokeKind::Inside);
        let first = chip.min + vec2(6.0, 2.5 + LINE / 2.0) * scale;
        turn(first + vec2(5.0 * scale, 0.0), scale);
        for (index, line) in caption.lines.iter().enumerate() {
            let at = first + vec2(caption.turn.map_or(0.0, |_| BADGE), index as f32 * LINE) * scale;
            let font = FontId::proportional(stepped(NOTE_SIZE * scale));
            self.painter.text(at, Align2::LEFT_CENTER, line, font, palette.text);
        }
        self.badge(chip.right_top(), &item);
    }

    fn gesture(&self) {
        let (pass, accent) = (self.pass, self.palette.accent);
        let Some(at) = pass.pointer else { return };
        let wash = |area: Rect, corner: f32| {
            let area = pass.to_screen * area;
            self.painter.rect(
                area,
                corner * self.zoom(),
                accent.gamma_multiply(0.12),
                (1.0, accent),
                StrokeKind::Inside,
            );
        };
        match *self.gesture {
            Gesture::None if self.hovered.is_some() => {
                let Some((node, is_on_one)) = pass.handled(at) else { return };
                let fill = if is_on_one { accent } else { self.palette.canvas };
                for handle in handles(pass.to_screen * self.frame(node)) {
                    self.painter.circle(handle, 3.5, fill, (1.5, accent));
                }
            }
            Gesture::Select { from } => wash(Rect::from_two_pos(from, at), 0.0),
            Gesture::Move { grabbed, into, .. }
                if pass.outline.nodes[grabbed].kind == Kind::State =>
            {
                match into {
                    Hit::Node(node) => wash(self.frame(node), CORNER),
                    Hit::Region(region) if region != pass.board.root => {
                        wash(pass.board.boxes.areas[region], 0.0)
                    }
                    _ => {}
                }
            }
            Gesture::Connect { from } => {
                pass.aimed_at(at).into_iter().for_each(|node| wash(self.frame(node), CORNER));
                let ends = [self.frame(from).clamp(at), at].map(|end| pass.to_screen * end);
                self.arrow(ends.into(), Stroke::new(2.0, accent));
            }
            _ => {}
        }
    }
}
