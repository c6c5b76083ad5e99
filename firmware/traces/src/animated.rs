//! Elastic fades into and out of a timeline and a 1D blend of timelines, with cues.

use kinestate::Cue;

use crate::Trace;

kinestate::include_machine!(Hopper = "hopper.fsm.json");

impl HopperHost for Trace {
    fn cue(&mut self, cue: Cue<'static>, _: HopperState, _: &mut HopperContext<'_>) {
        self.note(cue.name.as_bytes());
    }
}

pub(crate) fn run() -> u64 {
    let (mut hopper, mut trace) = (Hopper::new(), Trace::new());
    hopper.start(&mut trace);
    for _ in 0..3_000 {
        match trace.roll(60) {
            0 => hopper.fire_hop(),
            1..=5 => _ = hopper.set_speed(trace.roll(1_000) as f32 / 170.0),
            _ => {}
        }
        hopper.update(trace.frame(), &mut trace);
        for (property, value) in hopper.changed() {
            trace.note_value(property as u8, value);
        }
    }
    trace.hash
}
