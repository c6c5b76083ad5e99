//! The dope sheet: a lane for each property, and for each track of frames, ranges or cues.

use egui::{
    Align2, Color32, CursorIcon, FontId, Painter, Pos2, Rect, Response, Role, Sense, Shape, Stroke,
    StrokeKind, Ui, WidgetInfo, pos2, vec2,
};
use kinestate_compiler::text::printable;
use kinestate_compiler::timeline_keys::TrackType;
use kinestate_core::tables::Interpolation;

use super::pass::{TimelinePass, TimelineRow};
use super::pose_of;
use crate::model::Edit;
use crate::model::timeline::{ItemId, Lane, LaneItem, TimelineEdit};
use crate::stage::StagePose;
use crate::ui::{MenuCommand, Palette, drag, sparkline, widgets};

pub(super) const ROW: f32 = 24.0;
const FRAMES_ROW: f32 = 54.0;

/// What an item of a lane is called.
pub(super) fn noun(kind: TrackType) -> &'static str {
    match kind {
        TrackType::Property => "Keyframe",
        TrackType::Activation => "Range",
        TrackType::AnimFrames => "Frame",
        _ => "Cue",
    }
}

/// A keyframe's mark: a square if its value holds until the next, and otherwise a diamond.
pub(super) fn keyframe_mark(
    painter: &Painter,
    at: Pos2,
    item: &LaneItem,
    fill: Color32,
    edge: Stroke,
) {
    let corners = match item.key.map(|key| key.interpolation) {
        Some(Interpolation::Step) => [(-4.0, -4.0), (4.0, -4.0), (4.0, 4.0), (-4.0, 4.0)],
        _ => [(0.0, -5.5), (5.5, 0.0), (0.0, 5.5), (-5.5, 0.0)],
    };
    painter.add(Shape::convex_polygon(corners.map(|it| at + it.into()).into(), fill, edge));
}

impl TimelinePass<'_> {
    pub(super) fn dope_sheet(&mut self, ui: &mut Ui) {
        let height =
            |lane: &Lane| if lane.name.kind == TrackType::AnimFrames { FRAMES_ROW } else { ROW };
        let lanes = &self.timeline.lanes;
        let rows: Vec<_> = lanes.iter().map(|lane| self.row(ui, height(lane))).collect();
        let all = Rect::from_x_y_ranges(self.axis.x_range, ui.clip_rect().y_range());
        let ground = ui.interact(all, ui.scope_id().with("ground"), Sense::CLICK | Sense::DRAG);
        ground.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Dope sheet"));
        let mut placed = Vec::new();
        for (lane, row) in lanes
            .iter()
            .zip(&rows)
            .filter(|(_, row)| ui.is_rect_visible(row.body))
            .collect::<Vec<_>>()
        {
            self.lane_header(ui, lane, row.header);
            self.lane(ui, lane, row, &mut placed);
        }
        if lanes.is_empty() {
            let row = self.row(ui, 2.0 * ROW);
            let words = "Add a lane, drop in images, or drag something on the stage.";
            let painter = self.ground(ui, row.body, false);
            painter.text(
                row.body.center(),
                Align2::CENTER_CENTER,
                words,
                FontId::proportional(11.5),
                Palette::of(ui).weak,
            );
        }
        self.select_within_box(ui, &ground, &placed);
        let pointer = ground.interact_pointer_pos();
        let under =
            pointer.and_then(|at| lanes.iter().zip(&rows).find(|(_, row)| row.body.contains(at)));
        if ground.clicked() {
            self.cursor.lane = None;
        }
        if let Some(((lane, _), at)) = under.zip(pointer).filter(|_| ground.double_clicked()) {
            let time = self.axis.snap(self.axis.time(at.x), ui.input(|input| input.modifiers));
            self.add_items([lane.name.clone()], time);
        }
    }

    /// Adds where each item that can be edited is to `placed`.
    fn lane(
        &mut self,
        ui: &mut Ui,
        lane: &Lane,
        row: &TimelineRow,
        placed: &mut Vec<(ItemId, Rect)>,
    ) {
        let painter = self.ground(ui, row.body, lane.id.is_some() && lane.id == self.cursor.lane);
        let (palette, colour) = (Palette::of(ui), self.colour_of(ui, lane));
        let colour =
            if lane.id.is_some() { colour } else { colour.lerp_to_gamma(palette.raised, 0.45) };
        if lane.name.kind == TrackType::Property {
            sparkline::paint(
                &painter,
                row.body.shrink2(vec2(0.0, 4.0)),
                &self.curve(lane),
                colour.gamma_multiply(0.55),
            );
        }
        let mut last_drawn = f32::NEG_INFINITY;
        for (index, (id, item)) in lane.numbered().enumerate() {
            let (start, y) = (self.axis.x(item.start), row.body.y_range().shrink(3.0));
            let rect = match item.end {
                Some(end) => Rect::from_x_y_ranges(start..=self.axis.x(end).max(start + 3.0), y),
                None => Rect::from_x_y_ranges(start - 6.0..=start + 6.0, y),
            };
            placed.extend(id.map(|id| (id, rect)));
            // Of items that lie on the same pixels, one stands for all until the view is zoomed in.
            let is_hidden = (start - last_drawn).abs() < 1.5 && lane.items.len() > 200;
            if is_hidden || !rect.intersects(row.body) {
                continue;
            }
            last_drawn = start;
            let sense = if id.is_some() { Sense::CLICK | Sense::DRAG } else { Sense::hover() };
            let response = ui.interact(
                rect.intersect(row.body),
                ui.scope_id().with((lane.id, &lane.name, index)),
                sense,
            );
            let edge = match (self.is_selected(id), response.hovered() && id.is_some()) {
                (true, _) => Stroke::new(1.8, palette.text),
                (_, true) => Stroke::new(1.0, palette.text),
                _ => Stroke::NONE,
            };
            let next = lane
                .items
                .get(index + 1)
                .map_or(row.body.right(), |next| self.axis.x(next.start) - 6.0);
            self.paint_item(
                ui,
                &painter,
                (lane, item),
                rect.with_max_x(rect.right().max(next)),
                (rect, colour, edge),
            );
            self.describe(&response, lane, item, id);
            if let Some(id) = id {
                self.handle_item(ui, &response, id, item);
                self.edges(ui, (lane, item, id), rect.intersect(row.body.expand(4.0)));
            }
        }
    }

    /// `room` is how far a cue's name may reach.
    fn paint_item(
        &mut self,
        ui: &Ui,
        painter: &Painter,
        (lane, item): (&Lane, &LaneItem),
        room: Rect,
        (rect, colour, edge): (Rect, Color32, Stroke),
    ) {
        let (palette, font) = (Palette::of(ui), FontId::proportional(10.5));
        let title = printable(item.title.rsplit(['/', '\\']).next().unwrap_or_default());
        let caption = |area: Rect, left: f32| {
            let at = pos2(left, area.center().y);
            painter.with_clip_rect(area).text(
                at,
                Align2::LEFT_CENTER,
                &title,
                font.clone(),
                palette.text,
            );
        };
        match lane.name.kind {
            TrackType::Property => keyframe_mark(painter, rect.center(), item, colour, edge),
            TrackType::AnimFrames => {
                let cell = rect.shrink2(vec2(0.5, 0.0));
                painter.rect(cell, 3, palette.stage, edge, StrokeKind::Inside);
                let picture = pose_of(self.timeline, StagePose::default(), item.start)
                    .picture(&lane.name.child);
                match picture.map(|picture| self.images.sprite(ui.ctx(), &picture)) {
                    Some(Ok(sprite)) => {
                        let square = Rect::from_center_size(
                            cell.center(),
                            vec2(cell.width().max(cell.height() * 1.2), cell.height()),
                        );
                        sprite.paint_within(&painter.with_clip_rect(cell), square);
                    }
                    _ => caption(cell, cell.left() + 4.0),
                }
            }
            _ if item.end.is_some() => {
                painter.rect(rect, 4, colour.gamma_multiply(0.75), edge, StrokeKind::Inside);
                caption(rect, rect.left() + 6.0);
            }
            _ => {
                let (x, top, bottom) = (rect.center().x, rect.top() + 2.0, rect.bottom() - 1.0);
                let pin = [
                    (x - 4.5, top),
                    (x + 4.5, top),
                    (x + 4.5, bottom - 6.0),
                    (x, bottom),
                    (x - 4.5, bottom - 6.0),
                ];
                painter.add(Shape::convex_polygon(pin.map(Pos2::from).into(), colour, edge));
                caption(room, rect.right() + 2.0);
            }
        }
    }

    /// Names an item for screen readers, and gives it its tooltip.
    pub(super) fn describe(
        &self,
        response: &Response,
        lane: &Lane,
        item: &LaneItem,
        id: Option<ItemId>,
    ) {
        let spell = |time| self.axis.grid.spell(time);
        let name =
            || format!("{} {} at {}", noun(lane.name.kind), lane.name.title(), spell(item.start));
        response.widget_info(|| {
            WidgetInfo::selected(Role::ListBoxOption, id.is_some(), self.is_selected(id), name())
        });
        response.clone().on_hover_ui(|ui| {
            let times = item.end.map_or(spell(item.start), |end| {
                format!("{} to {}", spell(item.start), spell(end))
            });
            let what =
                item.key.map_or(printable(&item.title).into(), |key| widgets::rounded(key.value));
            ui.label(format!("{times}  {what}").trim_end());
        });
    }

    fn handle_item(&mut self, ui: &Ui, response: &Response, id: ItemId, item: &LaneItem) {
        self.select_with(ui, response, id);
        if drag::begins(response) {
            self.drag_selection(response, item.start, |_| 0.0);
        }
        self.item_menu(response, item);
    }

    pub(super) fn item_menu(&mut self, response: &Response, item: &LaneItem) {
        if response.double_clicked() {
            self.cursor.head = item.start;
        }
        response.context_menu(|ui| {
            let commands =
                [MenuCommand::Cut, MenuCommand::Copy, MenuCommand::Duplicate, MenuCommand::Delete];
            self.commands
                .extend(commands.into_iter().filter(|command| command.menu_item(ui, true)));
        });
    }

    /// The handles that change where a range starts, and how long it or a frame lasts.
    fn edges(&mut self, ui: &Ui, (lane, item, id): (&Lane, &LaneItem, ItemId), rect: Rect) {
        let (Some(end), start, kind) = (item.end, item.start, lane.name.kind) else { return };
        let width = (rect.width() / 3.0).min(6.0);
        for (is_end, area) in [
            (false, rect.with_max_x(rect.left() + width)),
            (true, rect.with_min_x(rect.right() - width)),
        ] {
            if !is_end && kind != TrackType::Activation {
                continue;
            }
            let handle = ui.interact(area, ui.scope_id().with((id, is_end)), Sense::DRAG);
            let name = format!(
                "{} of {} at {}",
                if is_end { "End" } else { "Start" },
                lane.name.title(),
                self.axis.grid.spell(start)
            );
            handle.widget_info(|| WidgetInfo::labeled(Role::Slider, true, &name));
            if drag::begins(&handle) {
                (self.cursor.selection, self.cursor.lane) = (vec![id], Some(id.lane));
                let (axis, owner) = (self.axis.clone(), self.timeline.owner.clone());
                drag::begin(&handle, move |by, modifiers| {
                    let was = if is_end { end } else { start };
                    let to = axis.dragged(was, by.x, modifiers);
                    let least = axis.grid.time_of(1).min(end.saturating_sub(start)).max(1);
                    let (key, time) = match kind {
                        _ if to == was => return Edit::Batch(Vec::new()),
                        TrackType::Activation if is_end => ("end", to.max(start + least)),
                        TrackType::Activation => ("start", to.min(end.saturating_sub(least))),
                        _ => ("duration", to.saturating_sub(start).max(least)),
                    };
                    let edit =
                        TimelineEdit::Set(id.address(kind), key, Some(axis.grid.write(time)));
                    Edit::Timeline(owner.clone(), edit)
                });
            }
            handle.on_hover_cursor(CursorIcon::ResizeHorizontal);
        }
    }
}
