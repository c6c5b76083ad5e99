//! A line that tells the user what happened, or why something did not.

use std::time::Duration;

use egui::{Align2, Area, Context, Frame, Id, Margin, Order, vec2};
use kinestate_compiler::text::printable;

use crate::ui::Palette;

#[derive(Default)]
pub(super) struct Notices {
    /// The latest notice, and whether it is a warning.
    latest: Option<(String, bool)>,
    /// When it was first shown.
    since: Option<f64>,
}

impl Notices {
    pub(super) fn tell(&mut self, text: impl Into<String>) {
        *self = Self { latest: Some((text.into(), false)), since: None };
    }

    pub(super) fn warn(&mut self, text: impl Into<String>) {
        *self = Self { latest: Some((text.into(), true)), since: None };
    }

    pub(super) fn show(&mut self, ctx: &Context) {
        let Some((text, is_warning)) = &self.latest else { return };
        let now = ctx.input(|input| input.time);
        let left = *self.since.get_or_insert(now) + if *is_warning { 8.0 } else { 3.0 } - now;
        if left <= 0.0 {
            return *self = Self::default();
        }
        ctx.request_repaint_after(Duration::from_secs_f64(left));
        let area = Area::new(Id::unique("notice")).order(Order::Tooltip).interactable(false);
        area.anchor(Align2::CENTER_TOP, vec2(0.0, 86.0)).show(ctx, |ui| {
            let palette = Palette::of(ui);
            let edge = if *is_warning { palette.warning } else { palette.node_border };
            Frame::popup(ui.style())
                .stroke((1.0, edge))
                .inner_margin(Margin::symmetric(14, 8))
                .show(ui, |ui| {
                    ui.set_max_width(560.0);
                    ui.label(printable(text));
                });
        });
    }
}
