//! A recording replays, whatever the game and its hooks did.

use std::time::Duration;

use kinestate::{Action, Chart, Context, Cue, Guard, Host, Instance, Pointer, Recorder, State};
use kinestate_random::{EVENTS, Random, Style};

use crate::support::{play, with_inputs};

/// A host whose guard tosses a coin, and whose hooks now and then ask for anything.
struct Whimsical(Random);

impl Whimsical {
    fn meddle(&mut self, context: &mut Context<'_>) {
        let (random, chart) = (&mut self.0, context.chart().clone());
        let state = random.pick(&chart.states().collect::<Vec<_>>());
        while random.chance(4) {
            match random.pick(&[0, 1, 2, 3, 4]) {
                0 => context.send(random.pick(&EVENTS)).map(drop),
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

fn play_at_random(machine: &mut Recorder<Instance>, random: &mut Random, host: &mut Whimsical) {
    let chart = machine.chart().clone();
    let mut snapshot = machine.snapshot();
    machine.start(host);
    for _ in 0..300 {
        match random.pick(&[0, 0, 0, 0, 1, 1, 2, 3, 4, 5, 6]) {
            0 => _ = machine.update(random.delta(), host),
            1 => _ = machine.send(random.pick(&EVENTS), host).unwrap(),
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

#[test]
fn random_games_replay_to_the_same_checksum() {
    let mut all = String::new();
    for seed in 0..80 {
        let mut random =
            Random::new(seed, if seed % 4 == 0 { Style::Extreme } else { Style::Ordinary });
        let chart = random.definition().chart();
        let whole = Recorder::new(Instance::new(&chart));
        let mut machine = if seed % 3 == 0 { whole.keep_last(20) } else { whole };
        play_at_random(
            &mut machine,
            &mut random,
            &mut Whimsical(Random::new(seed, Style::Ordinary)),
        );
        let scenario = machine.scenario();
        assert_eq!(
            play(&chart, &scenario, &mut |_, _| {}).instance().checksum(),
            machine.checksum(),
            "seed {seed}"
        );
        all += &scenario;
    }
    for line in [
        "\nhook 2 ",
        "\nhook cue ",
        "\nguard asks true false",
        "\nload {",
        "\nreset\n",
        "\nproperty ",
    ] {
        assert!(all.contains(line), "{line}");
    }
}

fn blinking() -> (Chart, Instance) {
    let chart = with_inputs(
        "states: {a: {transitions: [{after: '100ms', target: 'b'}]}, b: {transitions: [{after: '100ms', target: 'a'}]}}",
    );
    let instance = Instance::new(&chart);
    (chart, instance)
}

fn frames(machine: &mut Recorder<Instance>, count: usize) {
    (0..count).for_each(|_| _ = machine.update(Duration::from_millis(20), &mut ()));
}

#[test]
fn quiet_frames_are_one_line() {
    let mut machine = Recorder::new(blinking().1);
    machine.start(&mut ());
    frames(&mut machine, 5);
    let expected = "expect log enter a\nupdate 20ms x4\nexpect log\nupdate 20ms\nexpect log exit a, enter b\nexpect state b\n";
    assert!(machine.scenario().starts_with(expected), "{}", machine.scenario());
}

#[test]
fn a_bounded_recording_has_just_its_last_frames() {
    let (chart, instance) = blinking();
    let mut machine = Recorder::new(instance).keep_last(12);
    machine.start(&mut ());
    frames(&mut machine, 1003);
    assert_eq!(play(&chart, &machine.scenario(), &mut |_, _| {}).time(), 12 * 20_000);
}

#[test]
fn after_a_reload_the_recording_is_of_the_new_machine() {
    let mut machine = Recorder::new(blinking().1);
    machine.start(&mut ());
    frames(&mut machine, 7);
    let edited = with_inputs("states: {b: {transitions: [{after: '60ms', target: 'c'}]}, c: {}}");
    machine.reload(&edited);
    for count in [0, 2] {
        frames(&mut machine, count);
        assert_eq!(
            play(&edited, &machine.scenario(), &mut |_, _| {}).instance().checksum(),
            machine.checksum()
        );
    }
}
