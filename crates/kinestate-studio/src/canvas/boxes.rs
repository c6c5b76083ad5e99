//! The position and size of each box.
//!
//! A parent state is sized to fit its regions, which are stacked vertically. So a file stores only
//! each box's top left corner.

use std::rc::Rc;

use egui::{Pos2, Rect, Vec2, pos2, vec2};
use kinestate_diagram::graph::layout::{self, Arrow, Size};

use super::captions::Captions;
use crate::model::{ArrowTarget, DraftOutline, OutlineNodeKind, Positions};

const PADDING: Vec2 = vec2(28.0, 22.0);
/// The room for a layer's name.
const LAYER_TITLE: f32 = 14.0;
const LEAST_REGION: Vec2 = vec2(120.0, 36.0);
/// The gap between automatically placed boxes.
const GAP: f32 = 40.0;

#[derive(Default)]
pub(super) struct Boxes {
    /// Each node's box.
    pub(super) frames: Vec<Rect>,
    /// Each region's area within its parent state.
    pub(super) areas: Vec<Rect>,
    /// Each region's origin, which its nodes' positions are relative to.
    pub(super) origins: Vec<Pos2>,
    /// The position of every node, as it is shown.
    pub(super) shown: Rc<Positions>,
}

struct BoxPlacer<'a> {
    outline: &'a DraftOutline,
    captions: &'a Captions,
    written: &'a Positions,
    chosen: &'a mut Positions,
    boxes: Boxes,
}

impl Boxes {
    /// A node that has no position in `written` or `chosen` is given one in `chosen`.
    pub(super) fn of(
        outline: &DraftOutline,
        captions: &Captions,
        written: &Positions,
        chosen: &mut Positions,
    ) -> Self {
        let boxes = Self {
            frames: vec![Rect::ZERO; outline.nodes.len()],
            areas: vec![Rect::ZERO; outline.regions.len()],
            origins: vec![Pos2::ZERO; outline.regions.len()],
            shown: Rc::default(),
        };
        let mut builder = BoxPlacer { outline, captions, written, chosen, boxes };
        for &root in &outline.roots {
            builder.place_region(root);
        }
        let mut boxes = builder.boxes;
        // Convert from parent-relative to canvas coordinates. Parents come first, so one pass is
        // enough.
        for (index, node) in outline.nodes.iter().enumerate() {
            Rc::make_mut(&mut boxes.shown).insert(node.path.clone(), boxes.frames[index].min);
            boxes.frames[index] =
                boxes.frames[index].translate(boxes.origins[node.region].to_vec2());
            for &region in &node.regions {
                let corner = boxes.frames[index].min.to_vec2();
                boxes.areas[region] = boxes.areas[region].translate(corner);
                boxes.origins[region] += corner;
            }
        }
        boxes
    }
}

impl BoxPlacer<'_> {
    /// Places the region's nodes, and returns their bounds.
    fn place_region(&mut self, region: usize) -> Rect {
        let nodes = &self.outline.regions[region].nodes;
        let (sizes, shifts): (Vec<_>, Vec<_>) =
            nodes.iter().map(|&node| self.measure(node)).unzip();
        self.choose_positions(region, &sizes);
        let mut frames: Vec<_> = (nodes.iter().zip(sizes).zip(shifts))
            .map(|((&node, size), shift)| {
                Rect::from_min_size(self.position(node).unwrap_or_default() + shift, size)
            })
            .collect();
        for (index, &node) in nodes.iter().enumerate() {
            if !self.outline.nodes[node].regions.is_empty() {
                make_room(&mut frames, index);
            }
        }
        let bounds = union(frames.iter().copied());
        let corner =
            self.outline.regions[region].owner.map_or(Vec2::ZERO, |_| bounds.min.to_vec2());
        for (&node, frame) in nodes.iter().zip(frames) {
            self.boxes.frames[node] = frame.translate(-corner);
        }
        bounds
    }

    /// A node's size, and the shift that keeps its children where the user put them.
    fn measure(&mut self, node: usize) -> (Vec2, Vec2) {
        let regions = &self.outline.nodes[node].regions;
        let (mut size, mut shift) = (self.captions.nodes[node].size, Vec2::ZERO);
        for &region in regions {
            let title = self.outline.regions[region].layer.as_ref().map_or(0.0, |_| LAYER_TITLE);
            let bounds = self.place_region(region);
            let room = bounds.size().max(LEAST_REGION) + 2.0 * PADDING + vec2(0.0, title);
            self.boxes.areas[region] = Rect::from_min_size(pos2(0.0, size.y), room);
            self.boxes.origins[region] = pos2(0.0, size.y + title) + PADDING;
            size = vec2(size.x.max(room.x), size.y + room.y);
            shift = if regions.len() == 1 { bounds.min.to_vec2() } else { Vec2::ZERO };
        }
        for &region in regions {
            self.boxes.areas[region].max.x = size.x;
        }
        (size, shift)
    }

    fn position(&self, node: usize) -> Option<Pos2> {
        let path = &self.outline.nodes[node].path;
        self.written.get(path).or(self.chosen.get(path)).copied()
    }

    /// Lays a region out if none of its states is placed. Otherwise new ones go below the others.
    fn choose_positions(&mut self, region: usize, sizes: &[Vec2]) {
        let (outline, nodes) = (self.outline, &self.outline.regions[region].nodes);
        let known = |(&node, &size)| Some(Rect::from_min_size(self.position(node)?, size));
        let bounds = union(nodes.iter().zip(sizes).filter_map(known));
        let has_states = outline.states_of(region).next().is_some();
        let is_new = outline.states_of(region).all(|state| self.position(state).is_none());
        let corners = match (is_new && has_states, bounds.is_positive()) {
            (true, false) => self.arranged(region, sizes),
            (true, true) => {
                let below = bounds.left_bottom().to_vec2() + vec2(0.0, GAP);
                self.arranged(region, sizes).into_iter().map(|corner| corner + below).collect()
            }
            (false, false) => {
                nodes.iter().map(|&node| empty_corner(outline.nodes[node].kind)).collect()
            }
            (false, true) => self.around(bounds, region, sizes),
        };
        for (&node, corner) in nodes.iter().zip(corners) {
            if self.position(node).is_none() {
                self.chosen.insert(outline.nodes[node].path.clone(), corner.round());
            }
        }
    }

    /// Positions for unplaced nodes: Entry to the left of `bounds`, and the rest below.
    fn around(&self, bounds: Rect, region: usize, sizes: &[Vec2]) -> Vec<Pos2> {
        let mut next = bounds.left_bottom() + vec2(0.0, GAP);
        let corner = |(&node, size): (&usize, &Vec2)| match self.outline.nodes[node].kind {
            _ if self.position(node).is_some() => next,
            OutlineNodeKind::Entry => bounds.min + vec2(-size.x - GAP, 10.0),
            _ => {
                let after = next + vec2(size.x + GAP, 0.0);
                std::mem::replace(&mut next, after)
            }
        };
        self.outline.regions[region].nodes.iter().zip(sizes).map(corner).collect()
    }

    fn arranged(&self, region: usize, sizes: &[Vec2]) -> Vec<Pos2> {
        let (outline, nodes) = (self.outline, &self.outline.regions[region].nodes);
        // An arrow to or from a nested state counts as one to or from its ancestor in this region.
        let item = |node| {
            let outer =
                outline.lineage(node).find(|&outer| outline.nodes[outer].region == region)?;
            nodes.binary_search(&outer).ok()
        };
        let size = |size: Vec2| Size { width: size.x.into(), height: size.y.into() };
        let (first, last) = (nodes[0], nodes[nodes.len() - 1]);
        let end = (last + 1..outline.nodes.len()).find(|&node| !outline.holds(last, node));
        let transitions = outline.nodes[first..end.unwrap_or(outline.nodes.len())]
            .iter()
            .flat_map(|node| node.transitions.clone());
        let arrows = transitions.filter_map(|index| {
            let ArrowTarget::Node(target) = outline.transitions[index].target else {
                return None;
            };
            let label = size(self.captions.transitions[index].size + vec2(20.0, 14.0));
            Some(Arrow { from: item(outline.transitions[index].source)?, to: item(target)?, label })
        });
        let label = size(Vec2::splat(8.0));
        let entry = outline.regions[region]
            .initial
            .and_then(|it| Some(Arrow { from: 0, to: item(it)?, label }));
        let arrows: Vec<_> =
            entry.into_iter().chain(arrows.filter(|it| it.from != it.to)).collect();
        let boxes: Vec<_> = sizes.iter().copied().map(size).collect();
        let corners = layout::arrange(&boxes, &arrows).into_iter();
        let mut corners: Vec<_> = corners.map(|at| pos2(at.x as f32, at.y as f32)).collect();
        if outline.regions[region].owner.is_none() && arrows.len() > nodes.len() {
            spread(&mut corners, sizes);
        }
        let least = Rect::from_points(&corners).min.to_vec2();
        corners.into_iter().map(|corner| corner - least).collect()
    }
}

/// Stretches a layout towards the window's aspect ratio, to give a busy layer's arrows more room.
fn spread(corners: &mut [Pos2], sizes: &[Vec2]) {
    let frames =
        corners.iter().zip(sizes).map(|(&corner, &size)| Rect::from_min_size(corner, size));
    let aspect = union(frames).aspect_ratio() / layout::ASPECT as f32;
    let stretch = vec2(1.0 / aspect, aspect).clamp(Vec2::splat(1.0), Vec2::splat(2.0));
    for (corner, &size) in corners.iter_mut().zip(sizes) {
        *corner = ((corner.to_vec2() + size / 2.0) * stretch - size / 2.0).to_pos2();
    }
}

/// Where the pseudo-states of an empty region go, leaving room for states between them.
fn empty_corner(kind: OutlineNodeKind) -> Pos2 {
    match kind {
        OutlineNodeKind::Any => pos2(0.0, 200.0),
        OutlineNodeKind::Exit => pos2(560.0, 200.0),
        OutlineNodeKind::Pop => pos2(560.0, 0.0),
        OutlineNodeKind::Entry | OutlineNodeKind::State => Pos2::ZERO,
    }
}

pub(super) fn union(frames: impl Iterator<Item = Rect>) -> Rect {
    frames.fold(Rect::NOTHING, Rect::union)
}

/// Pushes aside the boxes that `grown` overlaps, and those beyond them, so that their order is
/// kept.
fn make_room(frames: &mut [Rect], grown: usize) {
    for index in (0..frames.len()).filter(|&index| index != grown) {
        let (room, frame) = (frames[grown], frames[index]);
        if !room.intersects(frame) {
            continue;
        }
        let (room, away) = (room.expand(GAP), frame.center() - room.center());
        let along = |axis: usize| match away[axis] >= 0.0 {
            true => room.max[axis] - frame.min[axis],
            false => room.min[axis] - frame.max[axis],
        };
        let axis = usize::from(along(1).abs() < along(0).abs());
        let mut push = Vec2::ZERO;
        push[axis] = along(axis);
        for (_, other) in frames.iter_mut().enumerate().filter(|(other, _)| *other != grown) {
            if (other.center()[axis] - frame.center()[axis]) * push[axis] >= 0.0 {
                *other = other.translate(push);
            }
        }
    }
}
