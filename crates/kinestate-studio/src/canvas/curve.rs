//! The shape of one arrow between two boxes.

use egui::{Pos2, Rect, Vec2, vec2};

const SEGMENTS: usize = 20;
/// The gap between the ends of arrows that join the same two boxes.
const PORT_GAP: f32 = 14.0;

/// The route of an arrow, relative to its boxes, so that it stays the same while they are dragged.
#[derive(Clone, Copy)]
pub(super) enum ArrowRoute {
    /// `lane` shifts both ends to the arrow's left, and `bend` its middle.
    Across { lane: f32, bend: f32 },
    /// A loop out of one side and back, between a state and itself or a descendant.
    Around { side: Vec2, reach: f32 },
}

impl ArrowRoute {
    /// From the edge of `tail` to the edge of `head`.
    pub(super) fn trace(self, tail: Rect, head: Rect) -> Vec<Pos2> {
        match self {
            Self::Across { lane, bend } => across(tail, head, lane, bend),
            Self::Around { side, reach } => around(tail, head, side, reach),
        }
    }
}

/// The points of two boxes that face each other, a little inside them.
pub(super) fn facing(tail: Rect, head: Rect) -> (Pos2, Pos2) {
    let core = |frame: Rect| frame.shrink2(vec2(34.0, 30.0).min(frame.size() / 2.0));
    let (tail, head) = (core(tail), core(head));
    let between = tail.clamp(head.center()).lerp(head.clamp(tail.center()), 0.5);
    let start = tail.clamp(head.clamp(between));
    (start, head.clamp(start))
}

fn across(tail: Rect, head: Rect, lane: f32, bend: f32) -> Vec<Pos2> {
    let (start, end) = facing(tail, head);
    let left = (end - start).normalized().rot90();
    let port = |frame: Rect, at: Pos2| frame.shrink(4.0).clamp(at + left * lane * PORT_GAP);
    let (start, end) = (port(tail, start), port(head, end));
    // A cubic gets three quarters of the way to its control points.
    let aside = left * bend / 0.75;
    let curve = [start, start.lerp(end, 0.25) + aside, start.lerp(end, 0.75) + aside, end];
    let from = action(|t| at(curve, t), tail);
    let to = 1.0 - action(|t| at(curve, 1.0 - t), head);
    let (from, to) = if from < to { (from, to) } else { (0.0, 1.0) };
    sample(curve, from, to, if bend == 0.0 { 1 } else { SEGMENTS })
}

fn around(tail: Rect, head: Rect, side: Vec2, reach: f32) -> Vec<Pos2> {
    let (outer, inner) = (tail.union(head), tail.intersect(head));
    let opening =
        side.rot90() * (6.0 + reach / 8.0).min((inner.size() * side.rot90()).length() / 2.0 - 4.0);
    let on_edge = |frame: Rect, along: Vec2| frame.clamp(inner.center() + along + side * 1e7);
    let beyond = |along: Vec2| on_edge(outer, along) + along + side * reach / 0.75;
    let curve =
        [on_edge(tail, opening), beyond(opening), beyond(-opening), on_edge(head, -opening)];
    sample(curve, 0.0, 1.0, SEGMENTS)
}

fn at([a, b, c, d]: [Pos2; 4], t: f32) -> Pos2 {
    let middle = b.lerp(c, t);
    a.lerp(b, t).lerp(middle, t).lerp(middle.lerp(c.lerp(d, t), t), t)
}

fn sample(curve: [Pos2; 4], from: f32, to: f32, segments: usize) -> Vec<Pos2> {
    (0..=segments)
        .map(|step| at(curve, from + (to - from) * step as f32 / segments as f32))
        .collect()
}

/// The parameter at which a curve that starts inside `frame` leaves it.
fn action(point: impl Fn(f32) -> Pos2, frame: Rect) -> f32 {
    let (frame, mut inside, mut outside) = (frame.expand(1.0), 0.0, 1.0);
    for _ in 0..12 {
        let middle = f32::midpoint(inside, outside);
        *(if frame.contains(point(middle)) { &mut inside } else { &mut outside }) = middle;
    }
    outside
}

/// Thins `points` to as few as look the same at `zoom`.
pub(super) fn coarse(points: &[Pos2], zoom: f32) -> impl Iterator<Item = Pos2> {
    let last = points.len() - 1;
    let bulge = distance(&[points[0], points[last]], points[last / 2]) * zoom;
    // A chord strays from its arc by the bulge over the square of the number of chords.
    let chords = (bulge / 0.25).sqrt().ceil().max(1.0) as usize;
    points[..last].iter().step_by((last / chords).max(1)).chain([&points[last]]).copied()
}

/// The point that lies this fraction of the way along `points`.
pub(super) fn along(points: &[Pos2], fraction: f32) -> Pos2 {
    let place = fraction * (points.len() - 1) as f32;
    let index = (place as usize).min(points.len() - 2);
    points[index].lerp(points[index + 1], place - index as f32)
}

pub(super) fn distance(points: &[Pos2], to: Pos2) -> f32 {
    let to_segment = |ends: &[Pos2]| {
        let way = ends[1] - ends[0];
        let fraction = (way.dot(to - ends[0]) / way.length_sq().max(1e-6)).clamp(0.0, 1.0);
        to.distance(ends[0] + way * fraction)
    };
    points.windows(2).map(to_segment).fold(f32::INFINITY, f32::min)
}
