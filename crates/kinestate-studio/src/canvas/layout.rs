//! The layout of one layer in canvas coordinates, and hit testing.

use egui::{Context, Pos2, Rect, vec2};

use super::arrows::{self, CanvasArrow};
use super::boxes::{Boxes, union};
use super::captions::Captions;
use super::{chips, curve};
use crate::model::{Draft, DraftOutline, ItemPath, Positions, moved};

#[derive(Default)]
pub(super) struct CanvasLayout {
    pub(super) captions: Captions,
    pub(super) boxes: Boxes,
    pub(super) arrows: Vec<CanvasArrow>,
    /// The layer's nodes, parents before children.
    pub(super) nodes: Vec<usize>,
    pub(super) root: usize,
    /// The draft's revision when it was laid out.
    revision: u64,
    /// The zoom that its labels are fitted to.
    zoom: Option<f32>,
    /// Automatic positions. They are not written to the file until the user places something.
    chosen: Positions,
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
    /// Lays out again if the draft or the layer has changed, and returns true if so.
    pub(super) fn refresh(&mut self, draft: &Draft, root: usize, ctx: &Context) -> bool {
        let outline = draft.outline();
        if (self.revision, self.root) == (draft.revision(), root) {
            return false;
        }
        if self.revision != draft.revision() {
            self.captions = Captions::of(draft, ctx);
            self.boxes = Boxes::of(outline, &self.captions, &draft.positions(), &mut self.chosen);
        }
        self.arrows = arrows::route(outline, &self.captions, &self.boxes, root);
        self.nodes =
            (0..outline.nodes.len()).filter(|&node| outline.root_of(node) == root).collect();
        (self.revision, self.root, self.zoom) = (draft.revision(), root, None);
        true
    }

    pub(super) fn fit_labels(&mut self, zoom: f32) {
        if self.zoom.replace(zoom) != Some(zoom) {
            let headings = self.nodes.iter().map(|&node| self.heading(node)).collect();
            chips::place(&mut self.arrows, headings, zoom);
        }
    }

    /// Gives moved nodes their old automatic positions. The old paths keep theirs too, for undo.
    pub(super) fn follow(&mut self, moves: &[(String, String)]) {
        let followed = self.chosen.iter().map(|(path, &at)| (moved(path, moves), at, path));
        let followed: Vec<_> =
            followed.filter(|(new, _, old)| new != *old).map(|(new, at, _)| (new, at)).collect();
        self.chosen.extend(followed);
    }

    /// The position of every node, with this layer laid out afresh.
    pub(super) fn arranged(&self, outline: &DraftOutline) -> Positions {
        let mut kept = Positions::clone(&self.boxes.shown);
        for &node in &self.nodes {
            kept.remove(&outline.nodes[node].path);
        }
        Positions::clone(&Boxes::of(outline, &self.captions, &kept, &mut Positions::new()).shown)
    }

    pub(super) fn bounds(&self) -> Rect {
        let frames = self.nodes.iter().map(|&node| self.boxes.frames[node]);
        union(frames.chain(self.arrows.iter().map(|arrow| arrow.bounds)))
    }

    pub(super) fn heading(&self, node: usize) -> Rect {
        let frame = self.boxes.frames[node];
        Rect::from_min_size(frame.min, vec2(frame.width(), self.captions.nodes[node].size.y))
    }

    /// What is at `at`. An arrow is hit from up to `slack` away.
    pub(super) fn hit(&self, outline: &DraftOutline, at: Pos2, slack: f32) -> Hit {
        let transitions = || {
            self.arrows.iter().filter(|arrow| {
                arrow.transition.is_some() && arrow.bounds.expand(slack).contains(at)
            })
        };
        let under = self.under(outline, at, |_| true);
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
        let Some(&node) = self.nodes.iter().rfind(holds) else { return Hit::Region(self.root) };
        let region = outline.nodes[node]
            .regions
            .iter()
            .find(|&&region| self.boxes.areas[region].contains(at));
        region.map_or(Hit::Node(node), |&region| Hit::Region(region))
    }

    /// Converts `at` from canvas coordinates to those of `region`.
    pub(super) fn within(&self, region: usize, at: Pos2) -> Pos2 {
        at - self.boxes.origins[region].to_vec2()
    }
}
