//! A game that does anything to a random machine.

use std::time::Duration;

use kinestate::{Action, Context, Cue, Guard, Host, Instance, Pointer, Recorder, State};
use kinestate_random::{EVENTS, Random, STANCES};

/// A host whose guard tosses a coin, and whose hooks now and then ask for anything.
pub(crate) struct Whimsical(pub(crate) Random);

impl Whimsical {
    fn meddle(&mut self, context: &mut Context<'_>) {
        let (random, chart) = (&mut self.0, context.chart().clone());
        let state = random.pick(&chart.states().collect::<Vec<_>>());
        while random.chance(4) {
            match random.pick(&[0, 1, 2, 3, 4, 5]) {
                0 => {
                    let event = random.pick(&EVENTS);
                    context.send_with(event, &random.fields(&chart, event)).map(drop)
                }
                4 => context.set_enum("stance", random.pick(&STANCES)),
                1 => context.request(state).map(drop),
                2 => context.restart(state).map(drop),
                3 => context.set("n", random.number()),
                _ => context.set(random.pick(&["flag", "tap", "jump"]), random.chance(70)),
            }
            .unwrap();
        }
    }
}

macro_rules! meddling {
    ($($hook:ident($($argument:ty),*))*) => {$(
        fn $hook(&mut self, $(_: $argument,)* context: &mut Context<'_>) {
            self.meddle(context);
        }
    )*};
}

impl Host for Whimsical {
    meddling! {
        enter(State<'_>) exit(State<'_>) suspend(State<'_>) resume(State<'_>)
        update(State<'_>, Duration) action(Action<'_>) cue(Cue<'_>, State<'_>)
    }

    fn guard(&mut self, _: Guard<'_>, _: &Context<'_>) -> bool {
        self.0.chance(50)
    }
}

pub(crate) fn play_at_random(
    machine: &mut Recorder<Instance>,
    random: &mut Random,
    host: &mut Whimsical,
) {
    let chart = machine.chart().clone();
    let mut snapshot = machine.snapshot();
    machine.start(host);
    for _ in 0..300 {
        match random.pick(&[0, 0, 0, 0, 1, 1, 2, 3, 4, 5, 6, 7]) {
            0 => _ = machine.update(random.delta(), host),
            1 => {
                let event = random.pick(&EVENTS);
                machine.send_with(event, &random.fields(&chart, event), host).unwrap();
            }
            7 if random.chance(20) => machine.seed(random.pick(&[1, 7, u64::MAX])),
            7 => machine.set_enum("stance", random.pick(&STANCES)).unwrap(),
            2 => machine.set(random.pick(&["n", "mix"]), random.number()).unwrap(),
            3 => machine.fire(random.pick(&["tap", "jump"])).unwrap(),
            4 => machine.pointer(Pointer::Down),
            5 if random.chance(50) => _ = machine.hold("Body.x", random.number()),
            5 => _ = machine.hold("Sprite.texture", random.pick(&["a.png", "own \"#1\".png"])),
            _ => match random.pick(&[0, 1, 2, 3, 4, 4, 4, 5]) {
                0 => machine.stop(host),
                1 => machine.reset(),
                2 => machine.snapshot_into(&mut snapshot),
                3 => machine.restore(&snapshot),
                4 => _ = machine.start(host),
                _ => {
                    _ = machine
                        .request(random.pick(&chart.states().collect::<Vec<_>>()), host)
                        .unwrap()
                }
            },
        }
    }
}
