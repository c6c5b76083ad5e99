//! What the parts of the timeline editor share while a frame is drawn.

use std::time::Duration;

use egui::{Color32, Painter, PointerButton, Rect, Response, Sense, Ui, Vec2, pos2, vec2};
use kinestate_compiler::timeline_keys::TrackType;
use kinestate_core::time::Micros;

use super::TimelineCursor;
use super::axis::{TimeAxis, TimeSpan, between};
use crate::model::Edit;
use crate::model::timeline::{ItemId, Lane, OpenTimeline, TimelineEdit};
use crate::stage::{Images, StagePose};
use crate::ui::{EditorState, MenuCommand, Palette, drag};

pub(super) struct TimelinePass<'a> {
    pub(super) timeline: &'a OpenTimeline,
    /// What the stage shows at the play head.
    pub(super) pose: &'a StagePose,
    pub(super) axis: TimeAxis,
    pub(super) cursor: &'a mut TimelineCursor,
    pub(super) editor: &'a mut EditorState,
    pub(super) images: &'a mut Images,
    pub(super) commands: &'a mut Vec<MenuCommand>,
}

/// A line of the editor: its name on the left, and its stretch of time.
pub(super) struct TimelineRow {
    pub(super) header: Rect,
    pub(super) body: Rect,
}

impl TimelinePass<'_> {
    pub(super) fn request(&mut self, edit: TimelineEdit) {
        self.editor.request(self.timeline.edit(edit));
    }

    pub(super) fn row(&self, ui: &mut Ui, height: f32) -> TimelineRow {
        let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
        let body = Rect::from_x_y_ranges(self.axis.x_range, rect.y_range());
        TimelineRow { header: rect.with_max_x(body.left() - 4.0), body }
    }

    /// The ground of a row, with the ruler's lines, and dimmed past the timeline's end.
    pub(super) fn ground(&self, ui: &Ui, body: Rect, is_current: bool) -> Painter {
        let (palette, painter) = (Palette::of(ui), ui.painter_at(body));
        let fill =
            palette.raised.lerp_to_gamma(palette.accent, if is_current { 0.08 } else { 0.0 });
        painter.rect_filled(body, 0, palette.canvas);
        let played = self.axis.x(0)..=self.axis.x(self.timeline.duration);
        painter.rect_filled(Rect::from_x_y_ranges(played, body.y_range()), 0, fill);
        for frame in self.axis.ticks().0 {
            painter.vline(
                self.axis.x(self.axis.grid.time_of(frame)),
                body.y_range(),
                (1.0, palette.border),
            );
        }
        painter.hline(body.x_range(), body.bottom() - 0.5, (1.0, palette.panel));
        painter
    }

    pub(super) fn colour_of(&self, ui: &Ui, lane: &Lane) -> Color32 {
        let palette = Palette::of(ui);
        let part = lane.name.field.rsplit('.').next().unwrap_or_default();
        match (lane.name.kind, part) {
            (TrackType::Property, "x" | "r") => palette.series(1),
            (TrackType::Property, "y" | "g") => palette.series(2),
            (TrackType::Property | TrackType::AnimFrames, _) => palette.series(0),
            (TrackType::Activation, _) => palette.exit,
            (TrackType::Marker, _) => palette.series(5),
            (TrackType::Audio, _) => palette.series(4),
            (TrackType::CustomEvent | TrackType::SpriteAnim | TrackType::Spine, _) => {
                palette.series(3)
            }
        }
    }

    /// The number that `lane` gives at `time`.
    pub(super) fn sample(&self, lane: &Lane, time: Micros) -> Option<f32> {
        if lane.id.is_some() {
            return lane.sample(time);
        }
        let view = self.timeline.view()?;
        let property = view.properties().find(|it| it.name() == lane.name.title())?;
        view.value_at(property, Duration::from_micros(time))?.as_number()
    }

    /// The lane's curve across the view: x on the screen, and the value as y.
    pub(super) fn curve(&self, lane: &Lane) -> Vec<egui::Pos2> {
        let (from, to) = (self.axis.x(0).max(self.axis.x_range.min), self.axis.x_range.max);
        let xs = (0..=((to - from) / 2.0) as u16).map(|step| from + f32::from(step) * 2.0);
        xs.filter_map(|x| Some(pos2(x, self.sample(lane, self.axis.time(x))?))).collect()
    }

    pub(super) fn is_selected(&self, item: Option<ItemId>) -> bool {
        item.is_some_and(|item| self.cursor.selection.contains(&item))
    }

    /// Selects `item` if it was clicked, or is about to be dragged or given a menu.
    pub(super) fn select_with(&mut self, ui: &Ui, response: &Response, item: ItemId) {
        let selection = &mut self.cursor.selection;
        let is_grabbed = drag::begins(response) || response.secondary_clicked();
        match (selection.iter().position(|&it| it == item), EditorState::is_adding(ui)) {
            (Some(index), true) if response.clicked() => _ = selection.remove(index),
            (None, true) if response.clicked() || is_grabbed => selection.push(item),
            (found, _) if response.clicked() || (is_grabbed && found.is_none()) => {
                *selection = vec![item]
            }
            _ => return,
        }
        self.cursor.lane = Some(item.lane);
    }

    /// Begins to drag the selection by the item at `grabbed`. `rise` turns a height into a value.
    pub(super) fn drag_selection(
        &self,
        response: &Response,
        grabbed: Micros,
        rise: impl Fn(f32) -> f32 + Send + Sync + 'static,
    ) {
        let (items, axis, owner) =
            (self.cursor.selection.clone(), self.axis.clone(), self.timeline.owner.clone());
        let first =
            items.iter().filter_map(|&id| Some(self.timeline.item(id)?.1.start)).min().unwrap_or(0);
        drag::begin(response, move |by: Vec2, modifiers| {
            // A small sideways slip must not move a keyframe that lies between frames.
            let to =
                if by.x.abs() < 3.0 { grabbed } else { axis.dragged(grabbed, by.x, modifiers) };
            let by_time = between(grabbed, to).max(between(first, 0));
            Edit::Timeline(owner.clone(), TimelineEdit::Move(items.clone(), by_time, rise(by.y)))
        });
    }

    /// Draws the box that is being dragged over `ground`, and selects the `items` that it touches.
    pub(super) fn select_within_box(
        &mut self,
        ui: &Ui,
        ground: &Response,
        items: &[(ItemId, Rect)],
    ) {
        let kept_id = ground.id.with("kept");
        if drag::begins(ground) || ground.clicked() {
            if !EditorState::is_adding(ui) {
                self.cursor.selection.clear();
            }
            ui.data_mut(|data| data.insert_temp(kept_id, self.cursor.selection.clone()));
        }
        let from = ui.input(|input| input.pointer.press_origin());
        let corners = from
            .zip(ground.interact_pointer_pos())
            .filter(|_| ground.dragged_by(PointerButton::Primary));
        let Some(area) = corners.map(|(from, to)| Rect::from_two_pos(from, to)) else { return };
        let mut selection: Vec<ItemId> = ui.data(|data| data.get_temp(kept_id)).unwrap_or_default();
        selection
            .extend(items.iter().filter(|(_, rect)| rect.intersects(area)).map(|&(item, _)| item));
        selection.sort_unstable();
        selection.dedup();
        self.cursor.selection = selection;
        let accent = Palette::of(ui).accent;
        ui.painter_at(ground.rect).rect(
            area,
            2,
            accent.gamma_multiply(0.12),
            (1.0, accent),
            egui::StrokeKind::Inside,
        );
    }

    /// The wheel with Ctrl and a pinch zoom. The middle button and sideways scrolling pan.
    pub(super) fn zoom_and_pan(&mut self, ui: &Ui, area: Rect) {
        let Some(pointer) = ui.ctx().pointer_hover_pos().filter(|_| ui.rect_contains_pointer(area))
        else {
            return;
        };
        let (factor, pan) = ui.input(|input| {
            let dragged = if input.pointer.middle_down() { input.pointer.delta().x } else { 0.0 };
            (input.zoom_delta(), input.smooth_scroll_delta().x + dragged)
        });
        if factor != 1.0 || pan != 0.0 {
            let span = self.axis.span.zoomed(factor.into(), self.axis.time(pointer.x) as f64);
            let start = (span.start - f64::from(pan) * self.axis.micros_per_point()).max(0.0);
            self.axis.span = TimeSpan { start, ..span };
            self.cursor.span = Some(self.axis.span);
        }
    }
}
