//! Two fighters under GGRS's `SyncTestSession`, which rolls back on every frame and compares checksums.
//!
//! Run it with `cargo run -p kinestate --example rollback`.

use std::error::Error;
use std::time::Duration;

use ggrs::{GgrsError, GgrsRequest, PredictRepeatLast, SessionBuilder};
use kinestate::{Chart, Context, Guard, Host, Instance, Snapshot};

const FIGHTER: &str = r#"{
  "inputs": [{"name": "punch", "type": "trigger", "buffer": "100ms"}],
  "properties": {"Arm.reach": 0},
  "states": {
    "idle": {"transitions": [{"when": "punch && has_stamina()", "target": "punch", "duration": "80ms"}]},
    "punch": {
      "properties": {"Arm.reach": 1},
      "transitions": [{"after": "250ms", "target": "idle", "duration": "200ms", "easing": "easeOutBack"}]
    }
  }
}"#;

/// A fixed step, so that a frame which is played again is the same frame.
const FRAME: Duration = Duration::from_micros(16_667);
const PUNCH_COST: u32 = 40;

/// What the hooks read and write. It is rolled back with the machine.
#[derive(Clone, Copy)]
struct Body {
    stamina: u32,
}

impl Host for Body {
    fn guard(&mut self, _: Guard<'_>, _: &Context<'_>) -> bool {
        self.stamina >= PUNCH_COST
    }

    fn enter(&mut self, state: kinestate::State<'_>, _: &mut Context<'_>) {
        if state == "punch" {
            self.stamina -= PUNCH_COST;
        }
    }
}

struct Match;

impl ggrs::Config for Match {
    type Input = bool;
    type InputPredictor = PredictRepeatLast;
    type State = [(Snapshot, Body); 2];
    type Address = ();
}

/// Plays `frames` frames, with `before_each` as more of the game. Answers how often it rolled back.
fn play(
    chart: &Chart,
    frames: u32,
    mut before_each: impl FnMut(&mut Instance),
) -> Result<u32, GgrsError> {
    let mut session =
        SessionBuilder::<Match>::new().with_check_distance(7).start_synctest_session()?;
    let mut fighters = [(); 2].map(|()| (Instance::new(chart), Body { stamina: 100 }));
    fighters.iter_mut().for_each(|(fighter, body)| _ = fighter.start(body));
    let mut rollbacks = 0;
    for frame in 0..frames {
        session.add_local_input(0, frame % 23 == 0)?;
        session.add_local_input(1, frame % 37 == 5)?;
        for request in session.advance_frame()? {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    let [one, other] = fighters.each_ref().map(|(fighter, body)| {
                        u128::from(fighter.checksum() ^ u64::from(body.stamina))
                    });
                    let state =
                        fighters.each_ref().map(|(fighter, body)| (fighter.snapshot(), *body));
                    cell.save(frame, Some(state), Some(one << 64 | other));
                }
                GgrsRequest::LoadGameState { cell, .. } => {
                    let state = cell.data().expect("GGRS loads only what it has had saved");
                    for ((fighter, body), (snapshot, saved)) in fighters.iter_mut().zip(&*state) {
                        fighter.restore(snapshot);
                        *body = *saved;
                    }
                    rollbacks += 1;
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    for ((fighter, body), (pressed, _)) in fighters.iter_mut().zip(inputs) {
                        before_each(fighter);
                        body.stamina += 1;
                        if pressed {
                            fighter.fire("punch").expect("the machine has this trigger");
                        }
                        fighter.update(FRAME, body);
                    }
                }
            }
        }
    }
    Ok(rollbacks)
}

fn main() -> Result<(), Box<dyn Error>> {
    let rollbacks = play(&FIGHTER.parse()?, 600, |_| {})?;
    println!("600 frames, {rollbacks} rollbacks, no desync");
    Ok(())
}

#[test]
fn rolling_back_on_every_frame_changes_nothing() {
    assert!(play(&FIGHTER.parse().unwrap(), 600, |_| {}).unwrap() > 590);
}

#[test]
fn a_counter_that_is_not_rolled_back_is_noticed() {
    let mut calls = 0;
    let played = play(&FIGHTER.parse().unwrap(), 600, |fighter| {
        calls += 1;
        if calls == 1001 {
            fighter.update(Duration::from_micros(1), &mut ());
        }
    });
    assert!(matches!(played, Err(GgrsError::MismatchedChecksum { .. })), "{played:?}");
}
