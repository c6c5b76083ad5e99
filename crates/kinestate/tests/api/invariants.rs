//! What holds for every machine under every sequence of calls.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use kinestate::{Chart, Context, Cue, Guard, Host, Instance, Outcome, State, Value};

use crate::calls::CallKind;
use crate::support::{Log, names};
use kinestate_random::{Definition, NUMBERS, Random, Style};

const SEEDS: u64 = 250;
const ROUGH: &[Style] = &[Style::Ordinary, Style::Extreme];

/// Names the case under way if it panics, wherever that happens.
struct Blame<'d>(u64, Style, &'d Definition);

impl Drop for Blame<'_> {
    fn drop(&mut self) {
        let Self(seed, style, Definition { text, files, .. }) = self;
        if std::thread::panicking() {
            eprintln!("{text}\n{files:?}\nseed {seed}, {style:?}");
        }
    }
}

pub(crate) fn for_each_case(
    styles: &[Style],
    mut check: impl FnMut(&Definition, &Chart, &[CallKind]),
) {
    for &style in styles {
        for seed in 0..SEEDS {
            let mut random = Random::new(seed, style);
            let definition = random.definition();
            let _blame = Blame(seed, style, &definition);
            let chart = definition.chart();
            check(&definition, &chart, &CallKind::script(&mut random, &chart));
        }
    }
}

/// Fails if the runs did too little of something for their passing to mean much.
#[track_caller]
pub(crate) fn require_at_least(floor: usize, what: &str, count: usize) {
    assert!(count >= floor, "the runs had only {count} {what}, and need {floor}");
}

/// Follows the states by the hooks alone, and refuses a hook that comes out of turn.
#[derive(Default)]
struct Ledger {
    active: BTreeSet<String>,
    suspended: BTreeSet<String>,
    seen: BTreeMap<&'static str, usize>,
    answer: bool,
}

impl Ledger {
    fn count(&mut self, what: &'static str, happened: bool) {
        *self.seen.entry(what).or_default() += usize::from(happened);
    }
}

impl Host for Ledger {
    fn enter(&mut self, state: State<'_>, context: &mut Context<'_>) {
        let is_new =
            !self.suspended.contains(state.name()) && self.active.insert(state.to_string());
        assert!(is_new, "{state} was entered twice");
        assert_eq!(context.time_in(state), Ok(Some(Duration::ZERO)));
        self.count("enters", true);
        self.count("nested enters", state.parent().is_some());
    }

    fn exit(&mut self, state: State<'_>, _: &mut Context<'_>) {
        let was_suspended = self.suspended.remove(state.name());
        assert!(was_suspended || self.active.remove(state.name()), "{state} was exited twice");
        self.count("exits from a stack", was_suspended);
    }

    fn suspend(&mut self, state: State<'_>, _: &mut Context<'_>) {
        self.suspended.insert(self.active.take(state.name()).expect("it is active"));
        self.count("suspends", true);
    }

    fn resume(&mut self, state: State<'_>, _: &mut Context<'_>) {
        self.active.insert(self.suspended.take(state.name()).expect("it is suspended"));
        self.count("resumes", true);
    }

    fn update(&mut self, state: State<'_>, _: Duration, _: &mut Context<'_>) {
        assert!(self.active.contains(state.name()), "{state} was updated while not active");
    }

    fn cue(&mut self, _: Cue<'_>, state: State<'_>, _: &mut Context<'_>) {
        assert!(self.active.contains(state.name()), "{state} gave a cue while not active");
        self.count("cues", true);
    }

    fn guard(&mut self, _: Guard<'_>, _: &Context<'_>) -> bool {
        self.answer = !self.answer;
        self.answer
    }
}

fn numbers(machine: &Instance) -> Vec<Option<f32>> {
    let number = |property| machine.value(property).unwrap()?.as_number();
    machine.chart().properties().map(number).collect()
}

#[test]
fn enters_and_exits_balance_and_agree_with_what_the_instance_says() {
    fn sorted<'c>(states: impl Iterator<Item = State<'c>>) -> Vec<&'c str> {
        let mut names = names(states);
        names.sort_unstable();
        names
    }
    let mut ledger = Ledger::default();
    for_each_case(ROUGH, |_, chart, calls| {
        let mut machine = Instance::new(chart);
        for call in calls.iter().chain([&CallKind::Stop]) {
            let report = call.make(&mut machine, &mut ledger);
            if matches!(call, CallKind::Reset) {
                ledger.active.clear();
                ledger.suspended.clear();
            }
            assert_eq!(sorted(machine.active_states()), Vec::from_iter(&ledger.active));
            assert_eq!(sorted(machine.suspended_states()), Vec::from_iter(&ledger.suspended));
            ledger.count("overflows", report.is_some_and(|report| report.overflowed));
            ledger.count("finished machines", machine.is_finished());
        }
        assert!(ledger.active.is_empty() && ledger.suspended.is_empty());
    });
    for (what, floor) in [
        ("enters", 20_000),
        ("nested enters", 5_000),
        ("suspends", 1_000),
        ("resumes", 200),
        ("exits from a stack", 500),
        ("cues", 5_000),
        ("overflows", 50),
        ("finished machines", 200),
    ] {
        require_at_least(floor, what, ledger.seen[what]);
    }
}

#[test]
fn an_active_region_has_one_active_state_unless_it_has_finished() {
    let (mut inner, mut finished) = (0, 0);
    for_each_case(ROUGH, |definition, chart, calls| {
        let mut machine = Instance::new(chart);
        for call in calls {
            call.make(&mut machine, &mut ());
            for region in chart.regions() {
                let states = || chart.states().filter(|state| state.region() == region);
                let is_active = |state: &State<'_>| machine.is_active(*state).unwrap();
                let owner = states().next().unwrap().parent();
                let is_open = owner.as_ref().map_or(machine.is_running(), is_active);
                let active: Vec<_> = states().filter(is_active).collect();
                assert_eq!(active, Vec::from_iter(machine.active(region).unwrap()));
                if is_open && active.is_empty() {
                    assert!(definition.finishing.iter().any(|name| name == region.name()));
                    finished += 1;
                } else {
                    assert_eq!(active.len(), usize::from(is_open), "in `{region}`");
                    inner += usize::from(is_open && owner.is_some());
                }
            }
        }
    });
    require_at_least(10_000, "active inner regions", inner);
    require_at_least(1_000, "finished regions", finished);
}

#[test]
fn no_input_or_property_is_ever_nan_or_infinite() {
    let mut huge = 0;
    for_each_case(ROUGH, |_, chart, calls| {
        let mut machine = Instance::new(chart);
        for call in calls {
            call.make(&mut machine, &mut ());
            let inputs = NUMBERS.map(|input| machine.get::<f32>(input).unwrap());
            for number in numbers(&machine).into_iter().flatten().chain(inputs) {
                assert!(number.is_finite(), "{number} after {call:?}");
                huge += usize::from(number.abs() > 1e38);
            }
        }
    });
    require_at_least(5_000, "numbers near the end of the range", huge);
}

#[test]
fn a_machine_runs_the_same_whether_or_not_its_properties_are_read() {
    let (mut logged, mut read) = (0, 0);
    for_each_case(ROUGH, |_, chart, calls| {
        let (mut watched, mut ignored) = (Instance::new(chart), Instance::new(chart));
        let (mut watched_log, mut ignored_log) = (Log::default(), Log::default());
        for call in calls {
            let report = call.make(&mut watched, &mut watched_log);
            assert_eq!(report, call.make(&mut ignored, &mut ignored_log));
            read += watched.changed().count() + numbers(&watched).iter().flatten().count();
        }
        assert_eq!(watched_log, ignored_log);
        assert_eq!(numbers(&watched), numbers(&ignored));
        logged += watched_log.0.len();
    });
    require_at_least(50_000, "log entries", logged);
    require_at_least(50_000, "values read", read);
}

#[test]
fn a_mirror_kept_by_changed_equals_value() {
    let spelled = |value: Value<'_>| format!("{value:?}").replace("(-0.0)", "(0.0)");
    let mut changes = 0;
    for_each_case(ROUGH, |_, chart, calls| {
        let mut machine = Instance::new(chart);
        let mut mirror = vec![None; chart.properties().len()];
        // Changes must also add up over several calls.
        for frame in calls.chunks(2) {
            frame.iter().for_each(|call| _ = call.make(&mut machine, &mut ()));
            for (property, value) in machine.changed() {
                mirror[property.index()] = Some(spelled(value));
                changes += 1;
            }
            for property in chart.properties() {
                // A value that has become unknown is not reported: the game keeps what it has.
                let Some(value) = machine.value(property).unwrap() else { continue };
                assert_eq!(mirror[property.index()], Some(spelled(value)), "{property}: {frame:?}");
            }
            assert_eq!(machine.changed().count(), 0);
        }
    });
    require_at_least(20_000, "changes", changes);
}

#[test]
fn no_number_jumps_at_a_transition_with_a_duration() {
    let (mut transitions, mut fades) = (0, 0);
    for_each_case(&[Style::Smooth], |_, chart, calls| {
        let mut machine = Instance::new(chart);
        // An unknown value switches at once, and a chain could pass through one unseen.
        for property in chart.properties().filter(|path| path.name().starts_with("Body.")) {
            machine.hold(property, 0.5).unwrap();
        }
        for call in calls {
            // No time passes in these, so only their transitions could move a number.
            let instant = match call {
                CallKind::Send(..) => call,
                _ => {
                    call.make(&mut machine, &mut ());
                    &CallKind::Update(Duration::ZERO)
                }
            };
            let before = numbers(&machine);
            let mut log = Log::default();
            let report = instant.make(&mut machine, &mut log).unwrap();
            let after = numbers(&machine);
            for (property, pair) in chart.properties().zip(before.iter().zip(&after)) {
                let (Some(before), after) = pair else { continue };
                let after = after.expect("a held number stays known");
                assert!(
                    (before - after).abs() < 1e-5,
                    "{property} jumped from {before} to {after}: {log:?}"
                );
            }
            if report.outcome == Outcome::Taken {
                transitions += 1;
                let mut later = machine.clone();
                later.update(Duration::from_millis(5), &mut ());
                fades += usize::from(numbers(&later) != after);
            }
        }
    });
    require_at_least(5_000, "transitions", transitions);
    require_at_least(2_000, "numbers that moved after a transition", fades);
}
