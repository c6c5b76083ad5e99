//! The screens around a game.

use super::{ACCENT, FAINT, HEIGHT, MIDDLE, Screen, TEXT, WIDTH, dialog};
use crate::flow::run::{PACES, landscape};
use crate::flow::{App, FlowContext, FlowEvent, FlowState, World};
use crate::stage::{Canvas, Font, Key, rgb};

const LOADING_SECONDS: f32 = 1.2;

pub(super) struct Loading;

impl Screen for Loading {
    fn keys(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    fn input(&self, _: &mut World, _: Key) -> Option<FlowEvent> {
        None
    }

    fn update(&self, world: &mut World, seconds: f32, flow: &mut FlowContext<'_>) {
        world.loaded = (world.loaded + seconds / LOADING_SECONDS).min(1.0);
        if world.loaded == 1.0 {
            flow.send(FlowEvent::Loaded);
        }
    }

    fn draw_scene(&self, app: &App, canvas: &mut Canvas) {
        canvas.rectangle((0, 0), (WIDTH, HEIGHT), rgb(0x1B_2030));
        canvas.centred((MIDDLE, 120), "Loading", Font::Bold, FAINT);
        canvas.rounded((MIDDLE - 80, 142), (160, 8), 4, rgb(0x2C_3450));
        canvas.rounded((MIDDLE - 80, 142), ((160.0 * app.world.loaded) as i32, 8), 4, ACCENT);
    }
}

pub(super) struct MainMenu;

impl Screen for MainMenu {
    fn keys(&self) -> &'static [(&'static str, &'static str)] {
        &[("Enter", "start"), ("S", "settings"), ("Q", "quit")]
    }

    fn input(&self, _: &mut World, key: Key) -> Option<FlowEvent> {
        match key {
            Key::Enter => Some(FlowEvent::Start),
            Key::S => Some(FlowEvent::Options),
            Key::Q => Some(FlowEvent::Quit),
            _ => None,
        }
    }

    // The state's time moves the hills, so they stand still by themselves under the settings.
    fn draw_scene(&self, app: &App, canvas: &mut Canvas) {
        landscape(
            app.flow.time_in(FlowState::MainMenu).unwrap_or_default().as_secs_f32() * 40.0,
            canvas,
        );
    }

    fn draw_front(&self, app: &App, canvas: &mut Canvas) {
        canvas.centred((MIDDLE, 52), "D U S K   R U N", Font::Title, TEXT);
        let line = if app.flow.has_save() {
            format!("best score {}", app.world.best)
        } else {
            "starting needs save data: press D".into()
        };
        canvas.centred((MIDDLE, 84), &line, Font::Bold, rgb(0xFF_E6A8));
    }
}

pub(super) struct Settings;

impl Screen for Settings {
    fn keys(&self) -> &'static [(&'static str, &'static str)] {
        &[("Left Right", "pace"), ("Esc", "back")]
    }

    fn input(&self, world: &mut World, key: Key) -> Option<FlowEvent> {
        match key {
            Key::Left => world.pace = world.pace.saturating_sub(1),
            Key::Right => world.pace = (world.pace + 1).min(PACES.len() - 1),
            _ => {}
        }
        (key == Key::Escape).then_some(FlowEvent::Back)
    }

    fn draw_front(&self, app: &App, canvas: &mut Canvas) {
        dialog("Settings", &format!("« pace: {} »", PACES[app.world.pace].0), canvas);
    }
}
