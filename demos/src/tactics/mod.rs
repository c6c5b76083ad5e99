//! A battle on a grid. Clicks are events that carry their square, and guards ask the board about it.

mod board;
mod draw;
mod hint;
mod map;
mod opponent;
#[cfg(test)]
mod tests;
mod unit;
mod world;

use std::time::Duration;

use kinestate::Recorder;
use map::Square;
use world::World;

use crate::stage::{self, Canvas, Game, Input, Key};

kinestate::machine! {
    Tactics {
        inputs { turn: f32 }
        events { Click(Square), Cancel, EndTurn }

        Battle {
            enter do deploy, set turn 0;
            // Tested before the states inside, so that the last blow does not begin another turn.
            interrupt when red_is_beaten() => Over::Won;
            interrupt when blue_is_beaten() => Over::Lost;

            PlayerTurn {
                enter add turn 1;
                exit do rest;

                Idle {
                    on Click(at) if is_ready_unit(at) => Ordering do select(at);
                    on EndTurn => ComputerTurn;
                    when !blue_can_act() => ComputerTurn;
                }
                Ordering {
                    on Cancel => Idle do put_back;

                    ShowingMovement {
                        on Click(at) if is_destination(at) => SelectingTarget do move_there(at);
                        on Click(at) if is_enemy_in_reach(at) => SelectingTarget do approach(at);
                    }
                    SelectingTarget {
                        on Click(at) if is_enemy_in_range(at) => Idle do spend, do fight(at);
                        on Click(at) if is_the_unit_itself(at) => Idle do spend;
                    }
                }
            }
            ComputerTurn {
                exit do rest;

                Thinking {
                    after 400ms when red_can_act() => Pointing do choose_unit;
                    after 400ms => PlayerTurn;
                }
                Pointing { after 400ms => Advancing do choose_move; }
                Advancing { after 450ms => Thinking do spend, do choose_fight; }
            }
        }
        Over {
            // The wait keeps a double click on the last enemy from skipping the result.
            on Click after 1s => Battle;

            Won {}
            Lost {}
        }
    }
}

#[derive(Clone)]
struct App {
    tactics: Recorder<Tactics>,
    world: World,
    pointer: Option<(i32, i32)>,
}

impl App {
    fn new() -> Self {
        let (mut tactics, mut world) = (Recorder::off(Tactics::new()), World::default());
        tactics.start(&mut world);
        Self { tactics, world, pointer: None }
    }

    /// The innermost active state.
    fn state(&self) -> TacticsState {
        self.tactics.active_states().last().expect("the machine never stops")
    }

    /// The square that is under the pointer.
    fn hovered(&self) -> Option<Square> {
        self.pointer.and_then(draw::square_at)
    }

    /// The event that a click would send. The table decides whether it has an effect.
    fn click_event(&self) -> Option<TacticsEvent> {
        if self.pointer.is_some_and(draw::is_on_end_turn) {
            return Some(TacticsEvent::EndTurn);
        }
        self.hovered().map(TacticsEvent::Click)
    }
}

impl Game for App {
    const TITLE: &'static str = "Kinestate: tactics";
    const SIZE: (usize, usize) = (draw::WIDTH as usize, draw::HEIGHT as usize);
    const SCALE: usize = 2;

    fn update(&mut self, input: &Input, dt: Duration) {
        self.pointer = input.pointer;
        self.world.age_wounds(dt);
        let events = [
            self.click_event().filter(|_| input.clicked),
            (input.right_clicked || input.was_pressed(Key::Escape)).then_some(TacticsEvent::Cancel),
            input.was_pressed(Key::E).then_some(TacticsEvent::EndTurn),
        ];
        for event in events.into_iter().flatten() {
            self.tactics.send(event, &mut self.world);
        }
        self.tactics.update(dt, &mut self.world);
    }

    fn draw(&self, canvas: &mut Canvas) {
        draw::everything(self, canvas);
    }
}

pub(crate) fn play(link: bool) -> minifb::Result<()> {
    let app = App::new();
    stage::play(if link { App { tactics: app.tactics.share("tactics"), ..app } } else { app })
}
