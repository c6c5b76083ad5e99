//! The layout of what the canvas shows, in canvas coordinates, and hit testing.

use std::collections::{HashMap, HashSet};

use egui::{Context, Pos2, Rect, vec2};

use super::arrows::{CanvasArrow, Routing};
use super::automatic::{AutomaticLayout, forget};
use super::boxes::{Boxes, union};
use super::captions::{Captions, HEADING, NAME_SIZE, TOGGLE};
use super::chips::{FULL_DETAIL, NameChip};
use super::curve;
use super::excerpt::{OutlineExcerpt, Scope};
use crate::model::{Draft, DraftOutline, ItemPath, Positions, moved};

/// A file's own positions are laid out once more, to find their routes, up to this many boxes.
const MAX_RECALLED: usize = 150;

#[derive(Default)]
pub(super) struct CanvasLayout {
    pub(super) captions: Captions,
    pub(super) boxes: Boxes,
    pub(super) arrows: Vec<CanvasArrow>,
    /// While zoomed out: by node, the names that there is room for.
    pub(super) names: HashMap<usize, NameChip>,
    /// While zoomed out: the parents that have no room for the names inside them, and act as one box.
    pub(super) veiled: Vec<usize>,
    pub(super) scope: Scope,
    /// True if a state has been collapsed or expanded since this was last reset.
    pub(super) has_folded: bool,
    excerpt: OutlineExcerpt,
    automatic: AutomaticLayout,
    routing: Routing,
    /// The paths of the collapsed states.
    collapsed: HashSet<String>,
    /// The draft's revision when it was laid out.
    revision: u64,
    /// The zoom that its chips are fitted to.
    zoom: Option<f32>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Hit {
    /// A leaf's box, or a parent state's heading.
    Node(usize),
    Transition(usize),
    /// The empty space of a region.
    Region(usize),
}

impl Hit {
    pub(super) fn item(self, outline: &DraftOutline) -> Option<ItemPath> {
        let node = |node: usize| ItemPath::Node(outline.nodes[node].path.clone());
        match self {
            Self::Node(index) => Some(node(index)),
            Self::Transition(transition) => Some(outline.item_of(transition)),
            Self::Region(region) => outline.regions[region].owner.map(node),
        }
    }
}

impl CanvasLayout {
    /// Lays out again if the draft or the scope has changed, and returns true if so.
    pub(super) fn refresh(&mut self, draft: &Draft, scope: Scope, ctx: &Context) -> bool {
        if (self.revision, self.scope) == (draft.revision(), scope) {
            return false;
        }
        let (outline, written) = (draft.outline(), draft.positions());
        if self.revision != draft.revision() {
            self.captions = Captions::of(draft, ctx);
            self.note_collapsed(outline, &written);
            self.automatic.complete(outline, &self.captions, &written);
        }
        let (captions, automatic) = (&self.captions, &mut self.automatic);
        self.excerpt =
            OutlineExcerpt::of(outline, captions, scope).with_neighbours(outline, captions, scope);
        self.boxes = Boxes::of(outline, captions, &written, &mut automatic.positions, scope);
        self.boxes.place_neighbours(&self.excerpt, captions);

        // Saved positions often come from the layout, whose routes then still fit.
        let path = scope.path(outline);
        if !automatic.routes.contains_key(path) && self.excerpt.nodes.len() <= MAX_RECALLED {
            automatic.arrange(outline, captions, scope);
        }
        let mut known: Vec<_> = automatic.routes.iter().collect();
        known.sort_by_key(|&(other, _)| (other != path, other));
        let known: Vec<_> = known.into_iter().map(|(_, routes)| routes).collect();
        self.arrows = self.routing.arrows(outline, &self.excerpt, &self.boxes, &known);
        (self.names, self.veiled) = Default::default();
        (self.revision, self.scope, self.zoom) = (draft.revision(), scope, None);
        true
    }

    /// A layer in which the user has placed nothing is laid out again when a state folds or unfolds.
    fn note_collapsed(&mut self, outline: &DraftOutline, written: &Positions) {
        let collapsed = outline.nodes.iter().filter(|node| node.is_collapsed);
        let collapsed: HashSet<_> = collapsed.map(|node| node.path.clone()).collect();
        let changed = collapsed.symmetric_difference(&self.collapsed);
        let roots: HashSet<_> =
            changed.filter_map(|path| Some(outline.root_of(outline.node(path)?))).collect();
        self.has_folded |= !roots.is_empty();
        for root in roots {
            let nodes = Scope::Layer(root).nodes(outline);
            if !nodes.clone().any(|node| written.contains_key(&outline.nodes[node].path)) {
                forget(&mut self.automatic.positions, outline, nodes);
            }
        }
        self.collapsed = collapsed;
    }

    pub(super) fn fit_chips(&mut self, outline: &DraftOutline, zoom: f32) {
        if self.zoom.replace(zoom) != Some(zoom) {
            self.place_chips(outline, zoom);
        }
    }

    pub(super) fn follow(&mut self, moves: &[(String, String)]) {
        self.automatic.follow(moves);
        self.collapsed = self.collapsed.iter().map(|path| moved(path, moves)).collect();
    }

    /// The position of every node, with the inside of `scope` laid out afresh.
    pub(super) fn arranged(&mut self, outline: &DraftOutline, scope: Scope) -> Positions {
        let (mut kept, mut fresh) =
            (Positions::clone(&self.boxes.shown), AutomaticLayout::default());
        let inside = OutlineExcerpt::of(outline, &self.captions, scope).nodes.into_iter();
        forget(&mut kept, outline, inside.filter(|&node| scope != Scope::State(node)));
        fresh.complete(outline, &self.captions, &kept);
        self.automatic.routes.extend(fresh.routes);
        self.routing = Routing::default();
        Positions::clone(
            &Boxes::of(outline, &self.captions, &kept, &mut fresh.positions, self.scope).shown,
        )
    }

    /// The nodes that are drawn, parents before children.
    pub(super) fn nodes(&self) -> &[usize] {
        &self.excerpt.nodes
    }

    /// The regions that are drawn inside the box of `node`.
    pub(super) fn inside<'o>(&self, outline: &'o DraftOutline, node: usize) -> &'o [usize] {
        self.scope.inside(outline, node)
    }

    pub(super) fn has_toggle(&self, outline: &DraftOutline, node: usize) -> bool {
        !outline.nodes[node].regions.is_empty() && self.scope.holds(outline, node)
    }

    /// The button that collapses or expands `node`, if it is shown.
    pub(super) fn toggle(&self, outline: &DraftOutline, node: usize) -> Option<Rect> {
        let zoom = self.zoom.filter(|_| self.has_toggle(outline, node))?;
        if zoom >= FULL_DETAIL {
            return Some(Rect::from_min_size(
                self.boxes.frames[node].min + vec2(6.0, 4.0),
                vec2(TOGGLE + 4.0, HEADING - 8.0),
            ));
        }
        let NameChip { area, size } = self.names.get(&node)?;
        Some(Rect::from_min_size(
            area.min,
            vec2((TOGGLE * size / NAME_SIZE + 4.0) / zoom, area.height()),
        ))
    }

    pub(super) fn bounds(&self) -> Rect {
        let frames = self.nodes().iter().map(|&node| self.boxes.frames[node]);
        let bounds = union(frames.chain(self.arrows.iter().map(|arrow| arrow.bounds)));
        if bounds.is_finite() { bounds } else { Rect::ZERO }
    }

    /// The part of a box that has its words.
    pub(super) fn heading(&self, node: usize) -> Rect {
        let frame = self.boxes.frames[node];
        match self.excerpt.is_open(node) {
            true => frame.with_max_y(frame.top() + self.captions.nodes[node].size.y),
            false => frame,
        }
    }

    /// What is at `at`. An arrow is hit from up to `slack` away.
    pub(super) fn hit(&self, outline: &DraftOutline, at: Pos2, slack: f32) -> Hit {
        let transitions = || {
            self.arrows.iter().filter(|arrow| {
                arrow.transition.is_some() && arrow.bounds.expand(slack).contains(at)
            })
        };
        let named = self.names.iter().find(|(_, chip)| chip.area.contains(at));
        let under = named.map_or(self.under(outline, at, |_| true), |(&node, _)| Hit::Node(node));
        let nearest = || {
            let distances = transitions().map(|arrow| (curve::distance(&arrow.points, at), arrow));
            let near = distances.filter(|(distance, _)| *distance <= slack);
            near.min_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, arrow)| arrow)
        };
        let labelled =
            self.arrows.iter().rfind(|arrow| arrow.chip.is_some_and(|it| it.contains(at)));
        let arrow = labelled.or_else(|| nearest().filter(|_| matches!(under, Hit::Region(_))));
        arrow.and_then(|arrow| arrow.transition).map_or(under, Hit::Transition)
    }

    /// The innermost node or region at a point, ignoring nodes for which `count` is false.
    pub(super) fn under(
        &self,
        outline: &DraftOutline,
        at: Pos2,
        count: impl Fn(usize) -> bool,
    ) -> Hit {
        let holds = |&&node: &&usize| self.boxes.frames[node].contains(at) && count(node);
        if let Some(&node) = self.veiled.iter().find(holds) {
            return Hit::Node(node);
        }
        let Some(&node) = self.nodes().iter().rfind(holds) else {
            return Hit::Region(self.scope.region(outline));
        };
        let region = self
            .inside(outline, node)
            .iter()
            .find(|&&region| self.boxes.areas[region].contains(at));
        region.map_or(Hit::Node(node), |&region| Hit::Region(region))
    }

    /// Converts `at` from canvas coordinates to those of `region`.
    pub(super) fn within(&self, region: usize, at: Pos2) -> Pos2 {
        at - self.boxes.origins[region].to_vec2()
    }
}
