//! What the pointer does on the canvas.

use egui::{CursorIcon, Key, PointerButton, Pos2, Rect, Response, Ui, Vec2};

use super::Pass;
use super::board::Hit;
use crate::model::{Edit, Item, Kind};
use crate::ui::Desk;

/// How near a handle or an arrow the pointer must be, on the screen.
const SLACK: f32 = 7.0;
const LEAST_ZOOM_FOR_HANDLES: f32 = 0.45;
/// How near the middles of two boxes must come to be lined up, on the screen.
const SNAP: f32 = 6.0;

#[derive(Default)]
pub(super) enum Gesture {
    #[default]
    None,
    Pan,
    Select {
        from: Pos2,
    },
    /// `grabbed` is the one of `nodes` that is under the pointer.
    Move {
        nodes: Vec<usize>,
        grabbed: usize,
        from: Pos2,
        by: Vec2,
        into: Hit,
    },
    /// Begun from a handle it ends with the drag, and from the menu with the next click.
    Connect {
        from: usize,
    },
}

pub(super) fn handles(frame: Rect) -> [Pos2; 4] {
    [frame.right_center(), frame.center_bottom(), frame.left_center(), frame.center_top()]
}

pub(super) fn begins_a_pan(ui: &Ui, response: &Response) -> bool {
    let holds_space = ui.input(|input| input.key_down(Key::Space));
    response.drag_started() && (holds_space || !response.dragged_by(PointerButton::Primary))
}

impl Pass<'_> {
    pub(super) fn hit(&self, at: Pos2) -> Hit {
        self.board.hit(self.outline, at, SLACK / self.to_screen.scaling)
    }

    /// The node whose handles are shown while the pointer is at `at`, and whether it is on one.
    pub(super) fn handled(&self, at: Pos2) -> Option<(usize, bool)> {
        let (slack, frames) = (SLACK / self.to_screen.scaling, &self.board.boxes.frames);
        let is_near = |&&node: &&usize| frames[node].expand(slack).contains(at);
        let &node = self.board.nodes.iter().rfind(is_near)?;
        let reach = slack.min(frames[node].height() / 4.0);
        let is_on_one = handles(frames[node]).iter().any(|handle| handle.distance(at) <= reach);
        let has_handles = self.outline.nodes[node].kind.can_be_source()
            && self.to_screen.scaling >= LEAST_ZOOM_FOR_HANDLES
            && !self.is_read_only;
        has_handles.then_some((node, is_on_one))
    }

    /// The node that a new arrow would lead to.
    pub(super) fn aimed_at(&self, at: Pos2) -> Option<usize> {
        match self.board.under(self.outline, at, |_| true) {
            Hit::Node(node) => Some(node),
            Hit::Region(region) => self.outline.regions[region].owner,
            Hit::Row(_) => None,
        }
    }
}

impl Gesture {
    pub(super) fn follow(
        &mut self,
        ui: &Ui,
        response: &Response,
        pass: &Pass<'_>,
        desk: &mut Desk,
    ) {
        let Some(at) = pass.pointer else { return };
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            *self = Self::None;
        }
        if response.drag_started() {
            let from = ui.input(|input| input.pointer.press_origin());
            let from = from.map_or(at, |from| pass.to_screen.inverse() * from);
            let pans = begins_a_pan(ui, response);
            *self = if pans { Self::Pan } else { Self::begun_at(from, ui, pass, desk) };
        }
        if let Self::Move { nodes, grabbed, from, by, into } = self {
            *by = snapped(at - *from, *grabbed, nodes, pass);
            let stays = |node| !nodes.iter().any(|&moving| pass.outline.holds(moving, node));
            let is_state = |node: usize| pass.outline.nodes[node].kind == Kind::State;
            *into = pass.board.under(pass.outline, at, |node| is_state(node) && stays(node));
        }
        let has_ended =
            response.drag_stopped() || response.clicked() || response.secondary_clicked();
        match self {
            Self::None => click(ui, response, pass, desk),
            _ if has_ended => std::mem::take(self).end(at, ui, response, pass, desk),
            Self::Pan | Self::Move { .. } => ui.ctx().set_cursor_icon(CursorIcon::Grabbing),
            Self::Connect { .. } => ui.ctx().set_cursor_icon(CursorIcon::Crosshair),
            Self::Select { .. } => {}
        }
    }

    fn begun_at(from: Pos2, ui: &Ui, pass: &Pass<'_>, desk: &mut Desk) -> Self {
        if let Some((node, true)) = pass.handled(from) {
            return Self::Connect { from: node };
        }
        let hit = pass.board.under(pass.outline, from, |_| true);
        let (Hit::Node(node), Some(item)) = (hit, hit.item(pass.outline)) else {
            return Self::Select { from };
        };
        if !desk.selection.contains(&item) {
            desk.click(ui, item);
        }
        let mut nodes = pass.outline.outermost(&desk.selection);
        nodes.retain(|&node| pass.outline.root_of(node) == pass.board.root);
        let grabbed =
            pass.outline.lineage(node).find(|outer| nodes.contains(outer)).unwrap_or(node);
        Self::Move { nodes, grabbed, from, by: Vec2::ZERO, into: hit }
    }

    fn end(self, at: Pos2, ui: &Ui, response: &Response, pass: &Pass<'_>, desk: &mut Desk) {
        let path = |node: usize| pass.outline.nodes[node].path.clone();
        match self {
            Self::Select { from } => {
                let area = Rect::from_two_pos(from, at);
                let inside = pass.board.nodes.iter().filter(|&&node| {
                    let frame = pass.board.boxes.frames[node];
                    let is_leaf = pass.outline.nodes[node].regions.is_empty();
                    if is_leaf { area.intersects(frame) } else { area.contains_rect(frame) }
                });
                let is_adding = Desk::is_adding(ui);
                let items: Vec<_> = inside.map(|&node| Item::Node(path(node))).collect();
                desk.selection.retain(|item| is_adding && !items.contains(item));
                desk.selection.extend(items);
            }
            Self::Move { nodes, grabbed, by, into, .. } => {
                desk.ask(moving(&nodes, grabbed, by, into, pass))
            }
            Self::Connect { from } if !response.secondary_clicked() => {
                // A drag that ends in the empty space around its own start was given up.
                let is_meant = |&to: &usize| {
                    pass.board.heading(to).contains(at) || !pass.outline.holds(to, from)
                };
                let to = pass.aimed_at(at).filter(is_meant);
                to.into_iter()
                    .for_each(|to| desk.ask(Edit::Connect { from: path(from), to: path(to) }));
            }
            _ => {}
        }
    }
}

fn click(ui: &Ui, response: &Response, pass: &Pass<'_>, desk: &mut Desk) {
    let Some(at) = pass.pointer.filter(|_| response.clicked()) else { return };
    let hit = pass.hit(at);
    match (hit, hit.item(pass.outline)) {
        (Hit::Node(node), Some(item))
            if response.double_clicked() && desk.selection == [item.clone()] =>
        {
            if pass.outline.nodes[node].kind == Kind::State && !pass.is_read_only {
                desk.rename(&pass.outline.nodes[node].path);
            }
        }
        (_, Some(item)) => desk.click(ui, item),
        (_, None) => desk.selection.clear(),
    }
}

/// `by`, changed a little where that lines the middle of `grabbed` up with a neighbour's.
fn snapped(mut by: Vec2, grabbed: usize, moving: &[usize], pass: &Pass<'_>) -> Vec2 {
    let (frames, region) = (&pass.board.boxes.frames, pass.outline.nodes[grabbed].region);
    let others = pass.outline.regions[region].nodes.iter().filter(|node| !moving.contains(node));
    for axis in 0..2 {
        let middle = frames[grabbed].center()[axis] + by[axis];
        let offsets = others.clone().map(|&other| frames[other].center()[axis] - middle);
        let nearest = offsets.min_by(|one, other| one.abs().total_cmp(&other.abs()));
        by[axis] +=
            nearest.filter(|offset| offset.abs() * pass.to_screen.scaling < SNAP).unwrap_or(0.0);
    }
    by
}

/// The states that lie beside `grabbed` go where it was dropped. The rest stay in their regions.
fn moving(nodes: &[usize], grabbed: usize, by: Vec2, into: Hit, pass: &Pass<'_>) -> Edit {
    let (outline, board) = (pass.outline, pass.board);
    let one = |&index: &usize| {
        let (node, corner) = (&outline.nodes[index], board.boxes.frames[index].min + by);
        let in_region =
            |region: usize| (outline.regions[region].path.clone(), board.within(region, corner));
        let goes_along = [index, grabbed].iter().all(|&it| outline.nodes[it].kind == Kind::State)
            && node.region == outline.nodes[grabbed].region;
        let (path, at) = match into {
            Hit::Region(region) if goes_along => in_region(region),
            Hit::Node(parent) if goes_along => match outline.nodes[parent].regions.first() {
                Some(&region) => in_region(region),
                None => {
                    let beside_grabbed =
                        board.boxes.frames[index].min - board.boxes.frames[grabbed].min;
                    (outline.nodes[parent].path.clone(), beside_grabbed.to_pos2())
                }
            },
            _ => in_region(node.region),
        };
        (node.path.clone(), path, at)
    };
    Edit::Move(nodes.iter().map(one).collect())
}
