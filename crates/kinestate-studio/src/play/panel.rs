//! The panel under the canvas while a machine plays.

use egui::{Align, Layout, RichText, ScrollArea, Slider, Ui, UiBuilder, vec2};

use super::controls::Controls;
use super::player::RunPlayer;
use super::stage::Stage;
use super::{history, plots, stage_properties};
use crate::ui::{EditorState, Icon, MenuCommand, Palette, bold, widgets};

const GUTTER: f32 = 18.0;

#[derive(Default)]
pub(crate) struct PlaybackPanel {
    stage: Stage,
    controls: Controls,
}

impl PlaybackPanel {
    pub(crate) fn machine_changed(&mut self) {
        self.controls.forget_ranges();
    }

    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        player: &mut RunPlayer,
        editor: &mut EditorState,
        commands: &mut Vec<MenuCommand>,
    ) {
        ui.horizontal(|ui| transport(ui, player, commands));
        ui.separator();
        let (area, _) = ui.allocate_exact_size(ui.available_size(), egui::Sense::hover());
        let mut left = area.left();
        // Columns that the machine has no use for are left out, and the others share the room.
        let chart = player.run.chart();
        let has_stage = stage_properties::are_used_by(chart);
        let has_values = chart.properties().len() > 0;
        let shares = 0.56 + f32::from(has_stage) * 0.19 + f32::from(has_values) * 0.25;
        let gutters = (2.0 + f32::from(has_stage) + f32::from(has_values)) * GUTTER;
        let mut column = |title: &str, share: f32| {
            let width = ((area.width() - gutters) * share / shares).max(0.0).floor();
            let rect =
                egui::Rect::from_min_size(egui::pos2(left, area.top()), vec2(width, area.height()));
            left += width + GUTTER;
            let mut ui = ui.new_child(UiBuilder::new().id_salt(title).max_rect(rect));
            ui.shrink_clip_rect(rect.expand(3.0));
            ui.label(RichText::new(title).font(bold(12.5)));
            ui
        };
        if has_stage {
            self.stage.show(&mut column("Stage", 0.19), player);
        }
        ScrollArea::vertical().auto_shrink(false).show(&mut column("Controls", 0.21), |ui| {
            ui.add_enabled_ui(!player.is_attached, |ui| self.controls.show(ui, player));
        });
        ScrollArea::vertical()
            .auto_shrink(false)
            .show(&mut column("Now", 0.16), |ui| history::states(ui, player));
        history::history(&mut column("History", 0.19), player, editor);
        if has_values {
            plots::properties(&mut column("Values", 0.25), player);
        }
    }
}

fn transport(ui: &mut Ui, player: &mut RunPlayer, commands: &mut Vec<MenuCommand>) {
    let pause = if player.is_paused { (Icon::Play, "Resume") } else { (Icon::Pause, "Pause") };
    for ((icon, name), command) in [
        ((Icon::Back, "Step back"), MenuCommand::Back),
        (pause, MenuCommand::Pause),
        ((Icon::Step, "Step"), MenuCommand::Step),
    ] {
        if icon.button(ui, name).clicked() {
            commands.push(command);
        }
    }
    let (run, mut frame) = (&player.run, player.run.frame());
    widgets::cell(
        ui,
        150.0,
        RichText::new(format!("{}   frame {frame}", widgets::seconds(run.clock()))),
    );
    let transitions = run.record().history(frame).last().map_or(0, |entry| entry.transitions);
    let overflows = run.session().instance().overflows();
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let colour = if overflows > 0 { Palette::of(ui).exit } else { Palette::of(ui).weak };
        widgets::cell(ui, 84.0, RichText::new(format!("Overflows {overflows}")).color(colour))
            .on_hover_text(
                "How often actions set off more transitions at once than a machine allows",
            );
        widgets::cell(ui, 110.0, RichText::new(format!("Transitions {transitions}")).weak());
        ui.spacing_mut().slider_width = (ui.available_width() - GUTTER).max(20.0);
        ui.add_space(GUTTER - ui.spacing().item_spacing.x);
        ui.add(Slider::new(&mut frame, run.frames()).show_value(false).smart_aim(false))
            .accessible_name("Frame");
    });
    if frame != player.run.frame() {
        player.seek(frame);
    }
}
