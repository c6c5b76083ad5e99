//! Keeps words readable when zoomed out: they stop shrinking, and are hidden if there is no room.
//!
//! A chip is the rectangle in which a name or a label is drawn at the current zoom. Room is given
//! out from the outside in, so the outer names and labels are the last to go. Inside a parent it
//! is all or nothing: if a name has no room the parent is veiled, and if a label has none they all fold.

use std::collections::{HashMap, VecDeque};

use egui::{Align2, Rect, Vec2, vec2};

use super::arrows::CanvasArrow;
use super::captions::{NAME_SIZE, TOGGLE};
use super::curve;
use super::excerpt::Scope;
use super::layout::CanvasLayout;
use crate::model::{DraftOutline, OutlineNodeKind};

/// From this zoom up, everything is drawn where the layout put it.
pub(super) const FULL_DETAIL: f32 = 0.69;
/// The scales at which a label is readable: the preferred one, then the least.
pub(super) const READABLE: [f32; 2] = [0.86, 0.73];
/// The same for names, as sizes of text on screen.
const NAME_SIZES: [f32; 3] = [10.5, 9.0, 8.0];
const PARENT_NAME_SIZES: [f32; 3] = [12.0, 10.5, 9.0];
const LABEL_PLACES: [f32; 9] = [0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74, 0.18, 0.82];
/// How far a label may stick out of its parent, on screen.
const OVERHANG: f32 = 24.0;
/// A region with more names or labels gets no enlarged ones. They would hide the machine.
const MAX_CHIPS: usize = 150;
/// Nor does a canvas with more boxes and arrows, since finding room takes quadratic time.
const MAX_ITEMS: usize = 1_500;

#[derive(Clone, Copy)]
pub(super) struct NameChip {
    pub(super) area: Rect,
    /// The size of its text on screen.
    pub(super) size: f32,
}

/// The boxes directly inside a parent, and the labelled arrows that it is the innermost to hold.
#[derive(Default)]
struct ParentContents {
    nodes: Vec<usize>,
    arrows: Vec<usize>,
}

/// One pass over the canvas at one zoom.
struct ChipPlacer<'a> {
    layout: &'a CanvasLayout,
    outline: &'a DraftOutline,
    zoom: f32,
    /// What no later chip may cover.
    taken: Vec<Rect>,
}

impl CanvasLayout {
    /// Sets the chips of names and labels for `zoom`.
    pub(super) fn place_chips(&mut self, outline: &DraftOutline, zoom: f32) {
        let (mut names, mut labels, mut veiled) = (HashMap::new(), HashMap::new(), Vec::new());
        let mut placer = ChipPlacer { layout: self, outline, zoom, taken: Vec::new() };
        let mut contents = if zoom < FULL_DETAIL { placer.contents() } else { HashMap::new() };
        let mut waiting = VecDeque::from([(None, true)]);
        while let Some((parent, may_have_labels)) = waiting.pop_front() {
            let ParentContents { nodes, arrows } = contents.remove(&parent).unwrap_or_default();
            let Some(chips) = placer.names(&nodes, parent) else {
                veiled.extend(parent);
                continue;
            };
            names.extend(chips);
            let chips = may_have_labels.then(|| placer.labels(&arrows, parent)).flatten();
            let has_labels = chips.as_ref().is_some_and(|chips| chips.len() == arrows.len());
            labels.extend(chips.into_iter().flatten());
            let inner = nodes.into_iter().filter(|&node| contents.contains_key(&Some(node)));
            waiting.extend(inner.map(|node| (Some(node), has_labels)));
        }
        (self.names, self.veiled) = (names, veiled);
        for (index, arrow) in self.arrows.iter_mut().enumerate() {
            let own = arrow.transition.map(|_| arrow.label).filter(|_| zoom >= FULL_DETAIL);
            arrow.chip = own.or(labels.get(&index).copied());
        }
    }
}

impl ChipPlacer<'_> {
    /// By parent. What lies outermost, also in a state that has been entered, has none.
    fn contents(&self) -> HashMap<Option<usize>, ParentContents> {
        let (layout, outline) = (self.layout, self.outline);
        let around = |[one, other]: [usize; 2]| {
            let mut outwards = outline.lineage(one).skip(usize::from(one == other));
            outwards
                .find(|&it| outline.holds(it, other))
                .filter(|&it| layout.scope.holds(outline, it))
        };
        let mut contents = HashMap::<_, ParentContents>::new();
        for &node in layout.nodes() {
            contents.entry(around([node; 2])).or_default().nodes.push(node);
        }
        for (index, arrow) in
            layout.arrows.iter().enumerate().filter(|it| it.1.transition.is_some())
        {
            contents.entry(around(arrow.ends)).or_default().arrows.push(index);
        }
        contents
    }

    /// The chips of the names of `nodes`. `None` if one has no room, unless they are outermost.
    fn names(&mut self, nodes: &[usize], parent: Option<usize>) -> Option<Vec<(usize, NameChip)>> {
        let (layout, outline, before) = (self.layout, self.outline, self.taken.len());
        let mut named = nodes.to_vec();
        named.retain(|&node| !layout.captions.nodes[node].lines.is_empty());
        named.sort_by_key(|&node| outline.nodes[node].kind != OutlineNodeKind::State);
        // Names that all have one size look best, so a crowded region tries each size for them all.
        for smaller in 0..NAME_SIZES.len() {
            self.taken.truncate(before);
            let mut chips = Vec::new();
            for &node in &named {
                let mut choices = self.name_chips(node).skip(smaller);
                let chip = match self.can_grow(named.len()) {
                    true => choices.find(|chip| self.is_free(chip.area, &self.taken)),
                    false => choices.find(|chip| layout.heading(node).contains_rect(chip.area)),
                };
                self.taken.extend(chip.map(|chip| chip.area));
                chips.extend(chip.map(|chip| (node, chip)));
            }
            if chips.len() == named.len() || (parent.is_none() && smaller + 1 == NAME_SIZES.len()) {
                let leaves = named.iter().filter(|&&node| layout.inside(outline, node).is_empty());
                self.taken.extend(leaves.map(|&node| layout.boxes.frames[node]));
                return Some(chips);
            }
        }
        self.taken.truncate(before);
        None
    }

    /// The same for the labels of `arrows`.
    fn labels(&mut self, arrows: &[usize], parent: Option<usize>) -> Option<Vec<(usize, Rect)>> {
        let (before, mut chips) = (self.taken.len(), Vec::new());
        let can_grow = self.can_grow(arrows.len());
        for &arrow in arrows.iter().filter(|_| can_grow) {
            let chip = self.label_chip(arrow, parent);
            if chip.is_none() && parent.is_some() {
                self.taken.truncate(before);
                return None;
            }
            self.taken.extend(chip);
            chips.extend(chip.map(|chip| (arrow, chip)));
        }
        Some(chips)
    }

    /// The chips that a name could have, largest first. A parent's grows upwards, off its children.
    fn name_chips(&self, node: usize) -> impl Iterator<Item = NameChip> + use<> {
        let (layout, zoom) = (self.layout, self.zoom);
        let (heading, width) = (layout.heading(node), layout.captions.nodes[node].width);
        let is_open = !layout.inside(self.outline, node).is_empty();
        let toggle = if layout.has_toggle(self.outline, node) { TOGGLE } else { 0.0 };
        let sizes = if is_open { PARENT_NAME_SIZES } else { NAME_SIZES };
        // As a last resort, the smallest steps aside.
        let places =
            sizes.map(|size| (size, 0.0)).into_iter().chain([(sizes[2], -0.3), (sizes[2], 0.3)]);
        places.map(move |(size, aside)| {
            let room = vec2((width + toggle) * size / NAME_SIZE + 8.0, size + 4.0) / zoom;
            let area = match is_open {
                true => Align2::LEFT_BOTTOM
                    .anchor_size(heading.left_bottom(), room.max(vec2(0.0, heading.height()))),
                false => Rect::from_center_size(heading.center(), room),
            };
            NameChip { area: area.translate(vec2(aside * area.width(), 0.0)), size }
        })
    }

    /// The place along an arrow where its conditions hide least. Only an outermost label may hide
    /// anything: its own head, another arrow or, at worst, a box further in.
    fn label_chip(&self, index: usize, parent: Option<usize>) -> Option<Rect> {
        let (layout, zoom, arrow) = (self.layout, self.zoom, &self.layout.arrows[index]);
        let brief = layout.captions.transitions[arrow.transition?].brief;
        let near = arrow.bounds.expand2(brief / zoom);
        let is_near = |area: &Rect| area.intersects(near);
        let taken: Vec<_> = self.taken.iter().copied().filter(is_near).collect();
        let inner = layout.nodes().iter().filter(|&&node| layout.scope != Scope::State(node));
        let headings = inner.clone().map(|&node| layout.heading(node));
        let names =
            inner.filter_map(|&node| Some(self.name_chips(node).nth(NAME_SIZES.len() - 1)?.area));
        let tip = Rect::from_pos(curve::along(&arrow.points, 1.0)).expand(3.0 / zoom);
        let names: Vec<_> = names.filter(is_near).collect();
        let others =
            layout.arrows.iter().enumerate().filter(|it| it.0 != index && is_near(&it.1.bounds));
        let lines = others.flat_map(|(_, other)| other.points.windows(2).map(Rect::from_points));
        let lines: Vec<_> = lines.chain(headings).filter(is_near).chain([tip]).collect();
        let room =
            parent.map_or(Rect::EVERYTHING, |it| layout.boxes.frames[it].expand(OVERHANG / zoom));

        let chips = label_places(arrow, brief / zoom);
        let free = chips.filter(|&chip| room.contains_rect(chip) && self.is_free(chip, &taken));
        let hidden = |chip| (!self.is_free(chip, &names), !self.is_free(chip, &lines));
        let clear = free.clone().find(|&chip| hidden(chip) == (false, false));
        clear.or_else(|| free.filter(|_| parent.is_none()).min_by_key(|&chip| hidden(chip)))
    }

    fn can_grow(&self, count: usize) -> bool {
        count <= MAX_CHIPS && self.layout.nodes().len() + self.layout.arrows.len() <= MAX_ITEMS
    }

    fn is_free(&self, chip: Rect, taken: &[Rect]) -> bool {
        let chip = chip.expand(0.5 / self.zoom);
        !taken.iter().any(|other| other.intersects(chip))
    }
}

/// The chips that a label of this full `size` could have, best first.
fn label_places(arrow: &CanvasArrow, size: Vec2) -> impl Iterator<Item = Rect> + Clone {
    let on_the_way = LABEL_PLACES.map(|place| curve::along(&arrow.points, place));
    // It may also hang to one side of its arrow, by these shares of its size.
    let sides = [0.0, 0.48, -0.48, 0.7, -0.7].map(|y| [0.0, 0.48, -0.48].map(|x| vec2(x, y)));
    let sides = sides.into_iter().flatten();
    let shapes = READABLE
        .into_iter()
        .flat_map(move |scale| sides.clone().map(move |side| (size * scale, side)));
    shapes.flat_map(move |(size, side)| {
        let centres = [arrow.label.center()].into_iter().chain(on_the_way);
        centres.map(move |centre| Rect::from_center_size(centre + side * size, size))
    })
}
