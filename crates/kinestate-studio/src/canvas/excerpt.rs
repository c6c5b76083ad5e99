//! The part of a machine that the canvas shows at once, as a sketch for the layout.

use std::collections::HashMap;
use std::ops::Range;

use egui::{Pos2, Rect, Vec2, pos2, vec2};
use kinestate_diagram::graph::NodeKind;
use kinestate_diagram::graph::layout::{self, Sketch, SketchEdge, SketchNode, SketchRegion};

use super::boxes::{LAYER_TITLE, PADDING};
use super::captions::Captions;
use crate::model::{ArrowTarget, DraftOutline, OutlineNodeKind};

/// The usual width of the canvas over its height.
pub(super) const ASPECT: f64 = 1.2;

/// What fills the canvas.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    /// A region of the root.
    Layer(usize),
    /// A parent state that has been entered.
    State(usize),
}

impl Default for Scope {
    fn default() -> Self {
        Self::Layer(0)
    }
}

impl Scope {
    /// The smallest scope that shows `region`.
    pub(super) fn of(outline: &DraftOutline, region: usize) -> Self {
        outline.regions[region].owner.map_or(Self::Layer(region), Self::State)
    }

    pub(super) fn path(self, outline: &DraftOutline) -> &str {
        match self {
            Self::Layer(region) => &outline.regions[region].path,
            Self::State(state) => &outline.nodes[state].path,
        }
    }

    /// The region that the empty canvas belongs to.
    pub(super) fn region(self, outline: &DraftOutline) -> usize {
        match self {
            Self::Layer(region) => region,
            Self::State(state) => outline.nodes[state].regions[0],
        }
    }

    /// Whether `node` lies inside it, seen or not. An entered state does not lie inside itself.
    pub(super) fn holds(self, outline: &DraftOutline, node: usize) -> bool {
        match self {
            Self::Layer(region) => outline.root_of(node) == region,
            Self::State(state) => node != state && outline.holds(state, node),
        }
    }

    /// The nodes that it holds, after the entered state itself. They lie together in the outline.
    pub(super) fn nodes(self, outline: &DraftOutline) -> Range<usize> {
        let first = match self {
            Self::Layer(region) => outline.regions[region].nodes.first().copied(),
            Self::State(state) => Some(state),
        };
        first.map_or(0..0, |first| {
            let end = (first + 1..outline.nodes.len()).find(|&node| !self.holds(outline, node));
            first..end.unwrap_or(outline.nodes.len())
        })
    }

    /// The regions that are drawn inside the box of `node`.
    pub(super) fn inside(self, outline: &DraftOutline, node: usize) -> &[usize] {
        let is_open = self.holds(outline, node) && !outline.nodes[node].is_collapsed;
        if is_open || self == Self::State(node) { &outline.nodes[node].regions } else { &[] }
    }
}

/// Its lists have the same indices as its sketch's, and hold the outline's.
#[derive(Default)]
pub(super) struct OutlineExcerpt {
    pub(super) sketch: Sketch,
    /// Parents come before their children.
    pub(super) nodes: Vec<usize>,
    pub(super) regions: Vec<usize>,
    /// `None` for the arrow from an Entry.
    pub(super) transitions: Vec<Option<usize>>,
    /// The index in `nodes` from which they are neighbours: states outside the scope, at the far
    /// ends of its arrows.
    pub(super) first_neighbour: usize,
    places: HashMap<usize, usize>,
}

impl OutlineExcerpt {
    pub(super) fn of(outline: &DraftOutline, captions: &Captions, scope: Scope) -> Self {
        let padding = layout::Point { x: PADDING.x.into(), y: PADDING.y.into() };
        let sketch = Sketch { roots: vec![0], padding, aspect: ASPECT, ..Sketch::default() };
        let mut excerpt = Self { sketch, ..Self::default() };
        match scope {
            Scope::Layer(region) => _ = excerpt.add_region(outline, captions, scope, region, None),
            Scope::State(state) => {
                excerpt.regions.push(outline.nodes[state].region);
                let (title, nodes) = Default::default();
                excerpt.sketch.regions.push(SketchRegion { title, owner: None, nodes });
                excerpt.add_node(outline, captions, scope, state, 0);
            }
        }
        excerpt.first_neighbour = excerpt.nodes.len();
        for region in excerpt.regions.clone() {
            let ends = outline.entry(region).zip(outline.regions[region].initial);
            let place = |node| excerpt.places.get(&node).copied();
            if let Some((from, to)) = ends.and_then(|(from, to)| place(from).zip(place(to))) {
                excerpt.add_edge(captions, None, [from, to]);
            }
        }
        for (index, ends) in arrows(outline, scope.nodes(outline)) {
            let [Some(from), Some(to)] = ends.map(|end| excerpt.stand_in(outline, scope, end))
            else {
                continue;
            };
            let is_hidden = from == to && ends != [excerpt.nodes[from]; 2];
            if !is_hidden {
                excerpt.add_edge(captions, Some(index), [from, to]);
            }
        }
        excerpt
    }

    /// Adds the arrows that leave or enter an entered state, and the states at their far ends.
    pub(super) fn with_neighbours(
        mut self,
        outline: &DraftOutline,
        captions: &Captions,
        scope: Scope,
    ) -> Self {
        for (index, ends) in
            arrows(outline, 0..outline.nodes.len()).filter(|_| matches!(scope, Scope::State(_)))
        {
            let inner = ends.map(|end| self.stand_in(outline, scope, end));
            if inner[0].is_some() != inner[1].is_some() {
                let mut place = |end: usize| {
                    let known = inner[end].or(self.places.get(&ends[end]).copied());
                    known.unwrap_or_else(|| self.add_node(outline, captions, scope, ends[end], 0))
                };
                let ends = [place(0), place(1)];
                self.add_edge(captions, Some(index), ends);
            }
        }
        self
    }

    /// The box that stands for `node`: its own, or that of the collapsed state around it.
    fn stand_in(&self, outline: &DraftOutline, scope: Scope, node: usize) -> Option<usize> {
        let is_in_scope = scope.holds(outline, node) || scope == Scope::State(node);
        outline.lineage(node).filter(|_| is_in_scope).find_map(|it| self.places.get(&it).copied())
    }

    fn add_region(
        &mut self,
        outline: &DraftOutline,
        captions: &Captions,
        scope: Scope,
        region: usize,
        owner: Option<usize>,
    ) -> usize {
        let (place, has_title) =
            (self.regions.len(), owner.is_some() && outline.regions[region].layer.is_some());
        let title = if has_title { vec2(captions.layers[region], LAYER_TITLE) } else { Vec2::ZERO };
        self.regions.push(region);
        self.sketch.regions.push(SketchRegion { title: size(title), owner, nodes: Vec::new() });
        for &node in &outline.regions[region].nodes {
            self.add_node(outline, captions, scope, node, place);
        }
        place
    }

    fn add_node(
        &mut self,
        outline: &DraftOutline,
        captions: &Captions,
        scope: Scope,
        node: usize,
        region: usize,
    ) -> usize {
        let kind = match outline.nodes[node].kind {
            OutlineNodeKind::Entry => NodeKind::Entry,
            OutlineNodeKind::Any => NodeKind::Any,
            // A picture's Exit is a dot, but ours is a box that grows for its arrows, as Pop does.
            OutlineNodeKind::Exit | OutlineNodeKind::Pop => NodeKind::Pop,
            OutlineNodeKind::State => NodeKind::State,
        };
        let (place, heading) = (self.nodes.len(), size(captions.nodes[node].size));
        self.nodes.push(node);
        self.places.insert(node, place);
        self.sketch.nodes.push(SketchNode { kind, heading, region, regions: Vec::new() });
        self.sketch.regions[region].nodes.push(place);
        let inside = scope.inside(outline, node).iter();
        let regions = inside.map(|&it| self.add_region(outline, captions, scope, it, Some(place)));
        self.sketch.nodes[place].regions = regions.collect();
        place
    }

    fn add_edge(&mut self, captions: &Captions, transition: Option<usize>, [from, to]: [usize; 2]) {
        let label = transition.map(|transition| size(captions.transitions[transition].size));
        self.transitions.push(transition);
        self.sketch.edges.push(SketchEdge { from, to, label });
    }

    /// Whether `node` is drawn with regions inside it.
    pub(super) fn is_open(&self, node: usize) -> bool {
        self.places.get(&node).is_some_and(|&place| !self.sketch.nodes[place].regions.is_empty())
    }

    /// The nodes at the two ends of an edge of the sketch.
    pub(super) fn ends(&self, edge: usize) -> [usize; 2] {
        let SketchEdge { from, to, .. } = self.sketch.edges[edge];
        [self.nodes[from], self.nodes[to]]
    }
}

/// Each transition of `sources` that is drawn as an arrow, with its source and target.
pub(super) fn arrows(
    outline: &DraftOutline,
    sources: Range<usize>,
) -> impl Iterator<Item = (usize, [usize; 2])> {
    let transitions = outline.nodes[sources].iter().flat_map(|node| node.transitions.clone());
    transitions.filter_map(|index| match outline.transitions[index].target {
        ArrowTarget::Node(target) => Some((index, [outline.transitions[index].source, target])),
        ArrowTarget::None | ArrowTarget::Unknown => None,
    })
}

// The layout has types of its own, since it does not depend on egui.

pub(super) fn size(size: Vec2) -> layout::Size {
    layout::Size { width: size.x.into(), height: size.y.into() }
}

pub(super) fn pos(point: layout::Point) -> Pos2 {
    pos2(point.x as f32, point.y as f32)
}

pub(super) fn rect(layout::Rect { x, y, width, height }: layout::Rect) -> Rect {
    Rect::from_min_size(pos2(x as f32, y as f32), vec2(width as f32, height as f32))
}

pub(super) fn frame(rect: Rect) -> layout::Rect {
    let layout::Size { width, height } = size(rect.size());
    layout::Rect { x: rect.min.x.into(), y: rect.min.y.into(), width, height }
}
