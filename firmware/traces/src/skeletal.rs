//! A 2D blend and interrupted cross-fades, with smoothed inputs, speeds and an angle.

use kinestate::Cue;
use kinestate::view::MachineView;

use crate::Trace;

kinestate::include_machine!(Runner = "runner.fsm.json");

impl RunnerHost for Trace {
    fn cue(&mut self, cue: Cue<'static>, _: RunnerState, _: &mut RunnerContext<'_>) {
        self.note(cue.name.as_bytes());
    }
}

pub(crate) fn run() -> u64 {
    let (mut runner, mut trace) = (Runner::new(), Trace::new());
    runner.start(&mut trace);
    for _ in 0..1_500 {
        let number = trace.roll(1_000) as f32 / 170.0 - 3.0;
        match trace.roll(40) {
            0 | 1 => runner.fire_hop(),
            2 | 3 => _ = runner.set_vx(number),
            4 | 5 => _ = runner.set_vy(number),
            6 => _ = runner.set_aim(number * 100.0),
            _ => {}
        }
        runner.update(trace.frame(), &mut trace);
        for (property, value) in runner.changed() {
            trace.note_value(property as u8, value);
        }
        for clip in MachineView::of(&runner).clips() {
            trace.note(clip.name().as_bytes());
            trace.note(&clip.weight().to_le_bytes());
            trace.note(&clip.position().subsec_micros().to_le_bytes());
        }
    }
    trace.hash
}
