//! The screens of a game under way.

use super::{Screen, TEXT, dialog};
use crate::flow::run::PACES;
use crate::flow::{App, FlowContext, FlowEvent, World};
use crate::stage::{Canvas, Font, Key};

/// A longer frame would carry the runner through a rock.
const LONGEST_STEP: f32 = 0.05;
const POINTS_PER_PIXEL: f32 = 0.1;

pub(super) struct Playing;

impl Screen for Playing {
    fn keys(&self) -> &'static [(&'static str, &'static str)] {
        &[("Space", "jump"), ("P", "pause")]
    }

    fn input(&self, world: &mut World, key: Key) -> Option<FlowEvent> {
        if key == Key::Space {
            world.run.jump();
        }
        (key == Key::Escape).then_some(FlowEvent::Pause)
    }

    fn update(&self, world: &mut World, seconds: f32, flow: &mut FlowContext<'_>) {
        let (speed, seconds) = (PACES[world.pace].1, seconds.min(LONGEST_STEP));
        world.run.advance(speed, seconds);
        _ = flow.set_score(flow.score() + speed * seconds * POINTS_PER_PIXEL);
        if world.run.has_crashed() {
            flow.send(FlowEvent::Crash);
        }
    }

    fn draw_scene(&self, app: &App, canvas: &mut Canvas) {
        app.world.run.draw(canvas);
        canvas.text((12, 8), &format!("{:05}", app.flow.score() as u32), Font::Title, TEXT);
    }
}

pub(super) struct Paused;

impl Screen for Paused {
    fn keys(&self) -> &'static [(&'static str, &'static str)] {
        &[("P", "resume"), ("S", "settings"), ("M", "menu")]
    }

    fn input(&self, _: &mut World, key: Key) -> Option<FlowEvent> {
        match key {
            Key::Escape => Some(FlowEvent::Pause),
            Key::S => Some(FlowEvent::Options),
            Key::M => Some(FlowEvent::Menu),
            _ => None,
        }
    }

    fn draw_front(&self, app: &App, canvas: &mut Canvas) {
        dialog("Paused", &format!("{} so far", app.flow.score() as u32), canvas);
    }
}

pub(super) struct GameOver;

impl Screen for GameOver {
    fn keys(&self) -> &'static [(&'static str, &'static str)] {
        &[("Enter", "retry"), ("M", "menu")]
    }

    fn input(&self, _: &mut World, key: Key) -> Option<FlowEvent> {
        match key {
            Key::Enter => Some(FlowEvent::Retry),
            Key::M => Some(FlowEvent::Menu),
            _ => None,
        }
    }

    fn draw_scene(&self, app: &App, canvas: &mut Canvas) {
        app.world.run.draw(canvas);
    }

    fn draw_front(&self, app: &App, canvas: &mut Canvas) {
        dialog(
            "Game over",
            &format!("score {}, best {}", app.flow.score() as u32, app.world.best),
            canvas,
        );
    }
}
