//! What hooks see, and what becomes of the things that they ask for.

use std::time::Duration;

use kinestate::{Context, Host, Instance, Outcome, Queued, State};

use crate::support::{Log, chart, ms, names, started};

/// A host that hands its `enter`, `exit` and `update` hooks to one closure.
struct Hooked<F>(F);

fn hooked(hook: impl FnMut(&str, State<'_>, &mut Context<'_>)) -> impl Host {
    Hooked(hook)
}

impl<F: FnMut(&str, State<'_>, &mut Context<'_>)> Host for Hooked<F> {
    fn enter(&mut self, state: State<'_>, context: &mut Context<'_>) {
        self.0("enter", state, context);
    }

    fn exit(&mut self, state: State<'_>, context: &mut Context<'_>) {
        self.0("exit", state, context);
    }

    fn update(&mut self, state: State<'_>, _: Duration, context: &mut Context<'_>) {
        self.0("update", state, context);
    }
}

const FIGHTER: &str = r#"{events: ["SWING", "PING"], states: {
    idle: {transitions: [{event: "SWING", target: "attack"}]},
    attack: {},
    block: {},
}}"#;

/// What the hook named `wanted` sees when a fighter swings after 250 ms.
fn seen_in_a_swing(wanted: &str) -> Vec<String> {
    let mut fighter = started(FIGHTER);
    fighter.update(ms(250), &mut ());
    let mut seen = Vec::new();
    let look = |hook: &str, state: State<'_>, context: &mut Context<'_>| {
        if hook == wanted {
            seen.push(format!(
                "{state} at {:?}, active {:?}, {} to {} on {}",
                context.time_in(state).unwrap().unwrap(),
                names(context.active_states()),
                context.source().unwrap(),
                context.target().unwrap(),
                context.event().unwrap(),
            ));
        }
    };
    fighter.send("SWING", &mut hooked(look)).unwrap();
    seen
}

#[test]
fn exit_sees_the_old_state_its_time_and_the_target() {
    assert_eq!(
        seen_in_a_swing("exit"),
        [r#"idle at 250ms, active ["idle"], idle to attack on SWING"#]
    );
}

#[test]
fn enter_sees_zero_and_the_state_that_was_left() {
    assert_eq!(
        seen_in_a_swing("enter"),
        [r#"attack at 0ns, active ["attack"], idle to attack on SWING"#]
    );
}

#[test]
fn a_request_from_an_update_hook_leaves_the_delta_with_the_state_that_is_left() {
    let mut fighter = started(FIGHTER);
    fighter.send("SWING", &mut ()).unwrap();
    let mut frame = || {
        let mut calls = Vec::new();
        let mut host = hooked(|hook, state, context| {
            let time = context.time_in(state).unwrap().unwrap();
            calls.push(format!("{hook} {state} {time:?}"));
            if hook == "update" && state == "attack" && time >= ms(400) {
                context.request("idle").unwrap();
            }
        });
        fighter.update(ms(16), &mut host);
        drop(host);
        (calls, fighter.time_in("idle").unwrap())
    };
    for number in 1..25 {
        assert_eq!(frame(), (vec![format!("update attack {}ms", 16 * number)], None));
    }
    let (calls, idle) = frame();
    assert_eq!(calls, ["update attack 400ms", "exit attack 400ms", "enter idle 0ns"]);
    assert_eq!(idle, Some(Duration::ZERO));
    assert_eq!(frame().0, ["update idle 16ms"]);
}

#[test]
fn two_enter_hooks_that_request_each_other_overflow_once_after_eight_rounds() {
    let mut fighter = started(FIGHTER);
    let (mut enters, mut exits) = (0, 0);
    let bounce = |hook: &str, state: State<'_>, context: &mut Context<'_>| {
        if hook == "exit" {
            exits += 1;
        } else {
            enters += 1;
            context.request(if state == "attack" { "block" } else { "attack" }).unwrap();
        }
    };
    let report = fighter.request("attack", &mut hooked(bounce)).unwrap();
    assert_eq!((exits, enters, fighter.overflows()), (8, 8, 1));
    assert_eq!((report.outcome, report.overflowed), (Outcome::Taken, true));

    // The ninth request is discarded, not put off.
    assert!(!fighter.update(ms(16), &mut ()).overflowed);
    assert_eq!(names(fighter.active_states()), ["block"]);
}

#[test]
fn the_overflow_counter_saturates_and_outlives_a_reset() {
    let mut echo = started(r#"{states: {a: {transitions: [{event: "E", actions: ["send E"]}]}}}"#);
    for _ in 0..300 {
        assert!(echo.send("E", &mut ()).unwrap().overflowed);
    }
    echo.reset();
    assert_eq!(echo.overflows(), 255);
}

#[test]
fn stop_discards_what_hooks_ask_for() {
    let mut fighter = started(FIGHTER);
    let mut calls = Vec::new();
    fighter.stop(&mut hooked(|hook, state, context| {
        calls.push(format!("{hook} {state}"));
        context.request("block").unwrap();
        context.send("SWING").unwrap();
    }));
    assert_eq!(calls, ["exit idle"]);
    assert_eq!((fighter.is_running(), fighter.overflows()), (false, 0));

    let mut log = Log::default();
    fighter.start(&mut log);
    assert_eq!(log.take(), ["enter idle"]);
}

#[test]
fn a_hook_is_told_whether_its_request_waits() {
    let mut fighter = started(FIGHTER);
    let mut answers = Vec::new();
    let ask = |hook: &str, state: State<'_>, context: &mut Context<'_>| {
        if hook == "exit" && state == "idle" {
            answers.extend(["idle", "block"].map(|state| context.request(state).unwrap()));
        }
    };
    fighter.send("SWING", &mut hooked(ask)).unwrap();
    assert_eq!(answers, [Queued::Unchanged, Queued::Waiting]);
    assert_eq!(names(fighter.active_states()), ["block"]);
}

#[test]
fn the_seventeenth_thing_to_wait_is_turned_away() {
    let mut fighter = Instance::new(&chart(FIGHTER));
    let mut answers = Vec::new();
    let report = fighter.start(&mut hooked(|_, _, context| {
        answers.extend((0..17).map(|_| context.send("PING").unwrap()));
    }));
    assert_eq!(answers[..16], [Queued::Waiting; 16]);
    assert_eq!(answers[16..], [Queued::TurnedAway]);
    assert_eq!((report.overflowed, fighter.overflows()), (true, 1));
}

#[test]
fn a_later_request_replaces_one_that_waits_for_the_same_region() {
    let mut fighter = started(FIGHTER);
    let mut entered = Vec::new();
    let ask = |hook: &str, state: State<'_>, context: &mut Context<'_>| match hook {
        "update" => _ = ["attack", "block"].map(|state| context.request(state).unwrap()),
        "enter" => entered.push(state.to_string()),
        _ => {}
    };
    fighter.update(ms(16), &mut hooked(ask));
    assert_eq!(entered, ["block"]);
}

#[test]
fn calls_that_make_rounds_are_refused_before_the_start() {
    let (mut fighter, mut log) = (Instance::new(&chart(FIGHTER)), Log::default());
    let reports = [
        fighter.update(ms(16), &mut log),
        fighter.send("SWING", &mut log).unwrap(),
        fighter.request("block", &mut log).unwrap(),
        fighter.restart("idle", &mut log).unwrap(),
    ];
    assert_eq!(reports.map(|report| report.outcome), [Outcome::Refused; 4]);
    assert_eq!(fighter.start(&mut log).outcome, Outcome::Taken);
    assert_eq!(fighter.start(&mut log).outcome, Outcome::Refused);
    assert_eq!(log.take(), ["enter idle"]);
}
