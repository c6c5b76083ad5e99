//! Nested and parallel states, history, a stack, a buffered trigger, arithmetic and event data.

use crate::Trace;

kinestate::machine! {
    Duel {
        inputs { stamina: f32 = 10, lunge: trigger(80ms) }
        events { Blow { force: u8 }, Pause }
        Fight {
            on Pause => push Paused;
            on Blow when stamina < 2 => Down do bruise;
            layer Arms {
                Guard { when lunge && stamina >= 2 => Lunge add stamina -stamina / 3; }
                Lunge { after 150ms => Guard; }
            }
            layer Breath {
                In { after 310ms => Out add stamina 0.3; }
                Out { after 270ms => In; }
            }
        }
        Paused { on Pause => pop; }
        Down { after 500ms => Fight history deep set stamina 7.1; }
    }
}

impl DuelHost for Trace {
    fn enter(&mut self, state: DuelState, _: &mut DuelContext<'_>) {
        self.note(state.name().as_bytes());
    }

    fn exit(&mut self, state: DuelState, duel: &mut DuelContext<'_>) {
        self.note(&duel.time_in(state).unwrap_or_default().subsec_nanos().to_le_bytes());
    }

    fn bruise(&mut self, duel: &mut DuelContext<'_>) {
        if let Some(&DuelEvent::Blow { force }) = duel.event() {
            self.note(&[force]);
        }
    }
}

pub(crate) fn run() -> u64 {
    let (mut duel, mut trace) = (Duel::new(), Trace::new());
    duel.start(&mut trace);
    for _ in 0..3_000 {
        let report = match trace.roll(40) {
            0 => duel.send(DuelEvent::Pause, &mut trace),
            1..=3 => duel.send(DuelEvent::Blow { force: trace.roll(200) as u8 }, &mut trace),
            roll => {
                if roll < 10 {
                    duel.fire_lunge();
                }
                duel.update(trace.frame(), &mut trace)
            }
        };
        trace.note(report.outcome.as_str().as_bytes());
        trace.note(&duel.stamina().to_le_bytes());
    }
    trace.hash
}
