//! One screen for each state, with its own input, update and drawing.

mod game;
mod menus;

use super::{App, FlowContext, FlowEvent, FlowProperty, FlowState, World};
use crate::stage::{Canvas, Colour, Font, Key, rgb};

pub(super) const WIDTH: i32 = 340;
pub(super) const HEIGHT: i32 = 290;
const MIDDLE: i32 = WIDTH / 2;

pub(super) const TEXT: Colour = rgb(0xF2_F4F8);
pub(super) const FAINT: Colour = rgb(0x8E_98B0);
pub(super) const ACCENT: Colour = rgb(0x5F_E0B7);

/// A screen never changes the mode. It names an event, and the table decides.
pub(super) trait Screen {
    /// The keys that it handles, for display.
    fn keys(&self) -> &'static [(&'static str, &'static str)];

    fn input(&self, world: &mut World, key: Key) -> Option<FlowEvent>;

    fn update(&self, _world: &mut World, _seconds: f32, _flow: &mut FlowContext<'_>) {}

    /// What it shows beneath the curtain, also while it is suspended.
    fn draw_scene(&self, _app: &App, _canvas: &mut Canvas) {}

    /// What it shows above the curtain, while it is active.
    fn draw_front(&self, _app: &App, _canvas: &mut Canvas) {}
}

pub(super) fn of(state: FlowState) -> &'static dyn Screen {
    match state {
        FlowState::Loading => &menus::Loading,
        FlowState::MainMenu => &menus::MainMenu,
        FlowState::Settings => &menus::Settings,
        FlowState::Playing => &game::Playing,
        FlowState::Paused => &game::Paused,
        FlowState::GameOver => &game::GameOver,
    }
}

pub(super) fn draw(app: &App, canvas: &mut Canvas) {
    let flow = &app.flow;
    for state in flow.suspended_states().chain(flow.active_states()) {
        of(state).draw_scene(app, canvas);
    }
    let curtain = flow.value(FlowProperty::CurtainOpacity).and_then(|value| value.as_number());
    canvas.tint((0, 0), (WIDTH, HEIGHT), rgb(0x0C_0F1A), curtain.unwrap_or(0.0));
    if let Some(screen) = flow.active().map(of) {
        screen.draw_front(app, canvas);
        canvas.keys((12, HEIGHT - 19), screen.keys());
    }
}

fn dialog(title: &str, line: &str, canvas: &mut Canvas) {
    canvas.rounded((MIDDLE - 95, 76), (190, 76), 8, rgb(0x3B_4560));
    canvas.rounded((MIDDLE - 94, 77), (188, 74), 7, rgb(0x1B_2030));
    canvas.centred((MIDDLE, 90), title, Font::Title, TEXT);
    canvas.centred((MIDDLE, 122), line, Font::Bold, ACCENT);
}
