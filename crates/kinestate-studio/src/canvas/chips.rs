//! Keeps labels readable when zoomed out: they stop shrinking, and are hidden if there is no room.
//!
//! A chip is the rectangle in which a label is drawn at the current zoom.

use egui::{Rect, Vec2};

use super::arrows::{CanvasArrow, LABEL_PLACES};
use super::curve;

/// The smallest scales at which a label is readable: the preferred one, then the minimum.
pub(super) const READABLE: [f32; 2] = [0.84, 0.73];
/// Below this zoom, or with more arrows, enlarged labels would hide the machine.
const LEAST_ZOOM: f32 = 0.3;
const MAX_ARROWS: usize = 150;

/// Sets each arrow's chip for `zoom`. `boxes` are what no label may cover.
pub(super) fn place(arrows: &mut [CanvasArrow], mut boxes: Vec<Rect>, zoom: f32) {
    let can_grow = zoom >= LEAST_ZOOM && arrows.len() <= MAX_ARROWS;
    let tip =
        |arrow: &CanvasArrow| Rect::from_pos(curve::along(&arrow.points, 1.0)).expand(4.0 / zoom);
    boxes.extend(arrows.iter().filter(|_| can_grow).map(tip));
    for arrow in arrows.iter_mut().filter(|arrow| arrow.transition.is_some()) {
        arrow.chip = match zoom >= READABLE[1] {
            true => Some(arrow.label),
            false => can_grow.then(|| enlarged(arrow, &boxes, zoom)).flatten(),
        };
        boxes.extend(arrow.chip.filter(|_| can_grow));
    }
}

fn enlarged(arrow: &CanvasArrow, taken: &[Rect], zoom: f32) -> Option<Rect> {
    let on_the_way = LABEL_PLACES.map(|place| curve::along(&arrow.points, place));
    let mut chips = READABLE.into_iter().flat_map(|readable| {
        let size = arrow.label.size() * readable / zoom;
        // It may also hang to one side of its arrow, as long as the arrow runs through it.
        let shifts =
            [Vec2::ZERO, Vec2::X, -Vec2::X, Vec2::Y, -Vec2::Y].map(|side| side * size * 0.4);
        shifts.into_iter().flat_map(move |shift| {
            let centres = [arrow.label.center()].into_iter().chain(on_the_way);
            centres.map(move |centre| Rect::from_center_size(centre + shift, size))
        })
    });
    chips.find(|chip| !taken.iter().any(|other| other.intersects(chip.expand(1.5 / zoom))))
}
