//! Placing the boxes of one region for an editor, which sizes boxes and routes arrows itself.

use std::collections::VecDeque;

use super::flow::LevelLayout;
use super::geometry::{Point, Size};
use super::grid;
use super::level::{Level, LevelItem, LevelLink, LinkEnd};
use super::limits::{MAX_SPAN, MAX_STATES, MAX_TRANSITIONS};

/// The typical aspect ratio of the editor's canvas.
pub const ASPECT: f64 = 1.25;

/// An arrow between two boxes, with the room that its label needs.
#[derive(Clone, Copy, Debug)]
pub struct Arrow {
    /// The index of its source box.
    pub from: usize,
    /// The index of its target box.
    pub to: usize,
    /// The size of its label.
    pub label: Size,
}

/// The top left corner of each box, so that the arrows mostly lead one way.
///
/// Past the limits of a picture, the boxes go in a grid, with neighbours near each other.
pub fn arrange(boxes: &[Size], arrows: &[Arrow]) -> Vec<Point> {
    let order = flow_order(boxes.len(), arrows);
    let mut turn = vec![0; boxes.len()];
    order.iter().enumerate().for_each(|(index, &item)| turn[item] = index);
    let link = |arrow: &Arrow| {
        let (from, to) = (turn[arrow.from], turn[arrow.to]);
        LevelLink {
            ends: [from.min(to), from.max(to)].map(LinkEnd::Free),
            label: Some(arrow.label),
        }
    };
    let level = Level {
        items: order.iter().map(|&item| LevelItem { size: boxes[item], is_dot: true }).collect(),
        links: arrows.iter().map(link).collect(),
    };
    // An editor waits for this, so it gives up on dagre sooner than a picture does.
    let is_small = boxes.len() <= MAX_STATES / 4
        && arrows.len() <= MAX_TRANSITIONS / 4
        && grid::span(&level) <= MAX_SPAN / 4;
    let corners = if is_small && !arrows.is_empty() { in_rows(level) } else { in_a_grid(&level) };
    turn.into_iter().map(|index| corners[index]).collect()
}

/// The boxes in breadth-first order along the arrows.
fn flow_order(count: usize, arrows: &[Arrow]) -> Vec<usize> {
    let mut next = vec![Vec::new(); count];
    arrows.iter().for_each(|arrow| next[arrow.from].push(arrow.to));
    let (mut order, mut met) = (Vec::new(), vec![false; count]);
    let mut is_source: Vec<_> = next.iter().map(|next| !next.is_empty()).collect();
    arrows.iter().for_each(|arrow| is_source[arrow.to] = false);
    let sources = (0..count).filter(|&item| is_source[item]).collect();
    for mut waiting in [sources].into_iter().chain((0..count).map(|item| VecDeque::from([item]))) {
        while let Some(item) = waiting.pop_front() {
            if !std::mem::replace(&mut met[item], true) {
                order.push(item);
                waiting.extend(&next[item]);
            }
        }
    }
    order
}

/// Lays out downwards or to the right, whichever fills a window better.
fn in_rows(level: Level) -> Vec<Point> {
    let sideways = level.transposed().map(|level| LevelLayout::new(level).transposed());
    let reach = |flow: &LevelLayout| flow.size.width.max(flow.size.height * ASPECT);
    let down = LevelLayout::new(level);
    let flow = sideways.filter(|sideways| reach(sideways) <= reach(&down)).unwrap_or(down);
    flow.boxes.into_iter().map(|frame| frame.corner()).collect()
}

fn in_a_grid(level: &Level) -> Vec<Point> {
    let labels = level.links.iter().filter_map(|link| link.label);
    let gap = labels.fold(Size { width: 40.0, height: 40.0 }, |gap, label| Size {
        width: gap.width.max(label.width + 40.0),
        height: gap.height.max(label.height + 40.0),
    });
    let room = |item: &LevelItem| (item.size.width + gap.width) * (item.size.height + gap.height);
    let width = (level.items.iter().map(room).sum::<f64>() * ASPECT).sqrt();
    let (mut at, mut bottom) = (Point::default(), 0.0_f64);
    let place = |item: &LevelItem| {
        if at.x > width {
            at = Point { x: 0.0, y: bottom + gap.height };
        }
        let corner = at;
        (at.x, bottom) = (at.x + item.size.width + gap.width, bottom.max(at.y + item.size.height));
        corner
    };
    level.items.iter().map(place).collect()
}
