//! The position and size of each box.
//!
//! A parent state is sized to fit its regions, which lie side by side. So a file stores each box's
//! top left corner, and a size only where the layout has left room for arrows.

use std::rc::Rc;

use egui::{Pos2, Rect, Vec2, pos2, vec2};
use kinestate_diagram::graph::layout::{self, SketchEdge};

use super::captions::Captions;
use super::excerpt::{self, ASPECT, OutlineExcerpt, Scope};
use crate::model::{DraftOutline, OutlineNodeKind, Positions, size_key};

pub(super) const PADDING: Vec2 = vec2(24.0, 16.0);
/// The room for a layer's name.
pub(super) const LAYER_TITLE: f32 = 20.0;
const LEAST_REGION: Vec2 = vec2(104.0, 36.0);
/// The gap between automatically placed boxes.
const GAP: f32 = 40.0;

#[derive(Default)]
pub(super) struct Boxes {
    /// Each node's box. Only those of the scope's nodes are in canvas coordinates.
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
    scope: Scope,
    boxes: Boxes,
    shown: Positions,
}

impl Boxes {
    /// A node that has no position in `written` or `chosen` is given one in `chosen`.
    pub(super) fn of(
        outline: &DraftOutline,
        captions: &Captions,
        written: &Positions,
        chosen: &mut Positions,
        scope: Scope,
    ) -> Self {
        let boxes = Self {
            frames: vec![Rect::ZERO; outline.nodes.len()],
            areas: vec![Rect::ZERO; outline.regions.len()],
            origins: vec![Pos2::ZERO; outline.regions.len()],
            shown: Rc::default(),
        };
        let shown = Positions::new();
        let mut placer = BoxPlacer { outline, captions, written, chosen, scope, boxes, shown };
        // What is out of sight needs positions too, since an edit writes them all.
        let collapsed = (0..outline.nodes.len()).filter(|&node| outline.nodes[node].is_collapsed);
        let layers = outline.roots.iter().map(|&root| Scope::Layer(root));
        for other in collapsed.rev().map(Scope::State).chain(layers).filter(|&it| it != scope) {
            placer.place(other);
        }
        placer.place(scope);
        let mut boxes = Self { shown: placer.shown.into(), ..placer.boxes };
        match scope {
            Scope::Layer(region) => boxes.settle_region(outline, scope, region),
            Scope::State(state) => boxes.settle_inside(outline, scope, state),
        }
        boxes
    }

    /// Converts the nodes of `region` from its coordinates to the canvas's.
    fn settle_region(&mut self, outline: &DraftOutline, scope: Scope, region: usize) {
        for &node in &outline.regions[region].nodes {
            self.frames[node] = self.frames[node].translate(self.origins[region].to_vec2());
            self.settle_inside(outline, scope, node);
        }
    }

    fn settle_inside(&mut self, outline: &DraftOutline, scope: Scope, node: usize) {
        for &region in scope.inside(outline, node) {
            self.areas[region] = self.areas[region].translate(self.frames[node].min.to_vec2());
            self.origins[region] = origin_in(self.areas[region], outline, region);
            self.settle_region(outline, scope, region);
        }
    }

    /// Puts the neighbours of an entered state beside it: on its left if they only lead in.
    pub(super) fn place_neighbours(&mut self, excerpt: &OutlineExcerpt, captions: &Captions) {
        let mut columns = [Vec::new(), Vec::new()];
        let mut widest = 0.0_f32;
        for place in excerpt.first_neighbour..excerpt.nodes.len() {
            let edges =
                || excerpt.sketch.edges.iter().filter(|it| it.from == place || it.to == place);
            let far_end =
                |edge: &SketchEdge| self.frames[excerpt.nodes[edge.from + edge.to - place]];
            let y =
                edges().map(|edge| far_end(edge).center().y).sum::<f32>() / edges().count() as f32;
            let labels = || edges().filter_map(|edge| edge.label);
            let room = labels().map(|label| label.height as f32 + 12.0).sum::<f32>();
            widest = labels().fold(widest, |widest, label| widest.max(label.width as f32));
            columns[usize::from(edges().any(|edge| edge.to == place))].push((
                y,
                excerpt.nodes[place],
                room,
            ));
        }
        for (side, mut column) in columns.into_iter().enumerate() {
            column.sort_by(|one, other| one.0.total_cmp(&other.0));
            let mut floor = f32::MIN;
            for (y, node, room) in column {
                let around = self.frames[excerpt.nodes[0]].expand(widest + GAP + 10.0);
                let size = captions.nodes[node].size;
                let (x, half) =
                    ([around.left() - size.x, around.right()][side], room.max(size.y) / 2.0);
                let y = y.max(floor + half);
                self.frames[node] = Rect::from_min_size(pos2(x, y - size.y / 2.0).round(), size);
                floor = y + half + GAP / 2.0;
            }
        }
    }
}

/// The origin of a parent's `region`, which fills `area`.
pub(super) fn origin_in(area: Rect, outline: &DraftOutline, region: usize) -> Pos2 {
    let title = outline.regions[region].layer.as_ref().map_or(0.0, |_| LAYER_TITLE);
    area.min + PADDING + vec2(0.0, title)
}

impl BoxPlacer<'_> {
    fn place(&mut self, scope: Scope) {
        self.scope = scope;
        match scope {
            Scope::Layer(region) => _ = self.place_region(region),
            Scope::State(state) => {
                let (size, shift) = self.measure(state);
                let corner = self.position(state).unwrap_or_default() + shift;
                self.put(state, Rect::from_min_size(corner, size));
            }
        }
    }

    fn put(&mut self, node: usize, frame: Rect) {
        self.boxes.frames[node] = frame;
        self.shown.insert(self.outline.nodes[node].path.clone(), frame.min);
    }

    /// Places the region's nodes. Returns the room that they take, from where its origin has to be.
    fn place_region(&mut self, region: usize) -> Rect {
        let (outline, nodes) = (self.outline, &self.outline.regions[region].nodes);
        let (sizes, shifts): (Vec<_>, Vec<_>) =
            nodes.iter().map(|&node| self.measure(node)).unzip();
        self.choose_positions(region, &sizes);
        let mut frames: Vec<_> = (nodes.iter().zip(sizes).zip(shifts))
            .map(|((&node, size), shift)| {
                Rect::from_min_size(self.position(node).unwrap_or_default() + shift, size)
            })
            .collect();
        for (index, &node) in nodes.iter().enumerate() {
            if !outline.nodes[node].regions.is_empty() || outline.nodes[node].is_includer {
                make_room(&mut frames, index);
            }
        }
        let margins = origin_in(Rect::ZERO, outline, region).to_vec2() + PADDING;
        let least = outline.entry(region).and_then(|entry| self.size(entry));
        let least = least.map(|area| Rect::from_min_size(Pos2::ZERO, area - margins));
        let room = match union(frames.iter().copied().chain(least)) {
            room if room.is_finite() && outline.regions[region].owner.is_some() => room,
            _ => Rect::ZERO,
        };
        for (&node, frame) in nodes.iter().zip(frames) {
            self.put(node, frame.translate(-room.min.to_vec2()));
        }
        if let Some((entry, _)) = outline.entry(region).zip(least) {
            self.shown.insert(size_key(outline, entry), (room.size() + margins).to_pos2());
        }
        Rect::from_min_size(room.min, room.size().max(LEAST_REGION) + margins)
    }

    /// A node's size, and the shift that keeps its children where the user put them.
    fn measure(&mut self, node: usize) -> (Vec2, Vec2) {
        let (outline, heading) = (self.outline, self.captions.nodes[node].size);
        let regions = self.scope.inside(outline, node);
        if regions.is_empty() {
            let least =
                self.size(node).filter(|_| outline.nodes[node].kind != OutlineNodeKind::Entry);
            self.shown.extend(least.map(|size| (size_key(outline, node), size.to_pos2())));
            return (heading.max(least.unwrap_or_default()), Vec2::ZERO);
        }
        let (mut size, mut shift) = (vec2(0.0, heading.y), Vec2::ZERO);
        for &region in regions {
            let room = self.place_region(region);
            let width = room.width().max(self.captions.layers[region]);
            self.boxes.areas[region] =
                Rect::from_min_size(pos2(size.x, heading.y), vec2(width, 0.0));
            size = vec2(size.x + width, size.y.max(heading.y + room.height()));
            shift = if regions.len() == 1 { room.min.to_vec2() } else { Vec2::ZERO };
        }
        size.x = size.x.max(heading.x);
        self.boxes.areas[regions[regions.len() - 1]].max.x = size.x;
        regions.iter().for_each(|&region| self.boxes.areas[region].max.y = size.y);
        (size, shift)
    }

    fn position(&self, node: usize) -> Option<Pos2> {
        let path = &self.outline.nodes[node].path;
        self.written.get(path).or(self.chosen.get(path)).copied()
    }

    /// The size that goes with the position of `node`.
    fn size(&self, node: usize) -> Option<Vec2> {
        let is_written = self.written.contains_key(&self.outline.nodes[node].path);
        let positions = if is_written { self.written } else { &*self.chosen };
        Some(positions.get(&size_key(self.outline, node))?.to_vec2())
    }

    /// Places the nodes that the layout has not: new ones, and those of a region that is too large.
    fn choose_positions(&mut self, region: usize, sizes: &[Vec2]) {
        let (outline, nodes) = (self.outline, &self.outline.regions[region].nodes);
        let known = |(&node, &size)| Some(Rect::from_min_size(self.position(node)?, size));
        let bounds = union(nodes.iter().zip(sizes).filter_map(known));
        let has_states = outline.states_of(region).next().is_some();
        let is_new = outline.states_of(region).all(|state| self.position(state).is_none());
        let corners = match (is_new && has_states, bounds.is_positive()) {
            (true, false) => self.packed(region, sizes),
            (true, true) => {
                let below = bounds.left_bottom().to_vec2() + vec2(0.0, GAP);
                self.packed(region, sizes).into_iter().map(|corner| corner + below).collect()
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

    fn packed(&self, region: usize, sizes: &[Vec2]) -> Vec<Pos2> {
        let (outline, nodes) = (self.outline, &self.outline.regions[region].nodes);
        // An arrow to or from a nested state counts as one to or from its ancestor in this region.
        let item = |node| outline.lineage(node).find_map(|outer| nodes.binary_search(&outer).ok());
        let arrows = excerpt::arrows(outline, Scope::of(outline, region).nodes(outline))
            .filter_map(|(index, [from, to])| {
                let label = Some(excerpt::size(self.captions.transitions[index].size));
                Some(SketchEdge { from: item(from)?, to: item(to)?, label })
            });
        let initial = outline.regions[region].initial.and_then(item);
        let entry = initial.map(|to| SketchEdge { from: 0, to, label: None });
        let arrows: Vec<_> = entry.into_iter().chain(arrows).collect();
        let boxes: Vec<_> = sizes.iter().copied().map(excerpt::size).collect();
        layout::pack(&boxes, &arrows, ASPECT).into_iter().map(excerpt::pos).collect()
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
