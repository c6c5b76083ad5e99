//! Each reason for which a transition does or does not fire.

use kinestate_core::tables::{StateIndex, TableIndex};

use crate::support::{play, with_inputs};

/// What `why` says after `scenario`, a line for each round and transition.
#[track_caller]
fn why(regions: &str, scenario: &str, subject: Option<&str>) -> Vec<String> {
    let chart = with_inputs(regions);
    let subject =
        subject.map(|path| StateIndex::new(chart.compiled().names.states.find(path).unwrap()));
    let session = play(&chart, scenario, &mut |_, _| {});
    let lines = session.why(subject).into_iter().map(|round| {
        [round.title].into_iter().chain(round.transitions.into_iter().map(|it| it.to_string()))
    });
    lines.flatten().collect()
}

const HERO: &str = "states: {
    idle: {timeline: 'swing.estl', transitions: [
        {when: 'on && x > 3', target: 'run'},
        {after: '400ms', when: 'sees()', target: 'run'},
        {exitTime: 0.5, target: 'run'},
        {event: 'HIT', target: 'dead'}
    ]},
    run: {transitions: [{when: 'tap', target: 'idle'}, {event: 'STOP', target: 'idle'}]},
    dead: {},
    __any__: {transitions: [{when: 'y < 0', target: 'dead'}, {when: 'up', target: 'idle'}]}
}";

#[test]
fn a_failed_test_comes_with_its_values() {
    let expected = [
        "update pass: no state changed",
        "idle → run: x > 3: x is 2.5",
        "idle → run: after 400ms: 160ms to go",
        "idle → run: exitTime 0.5: 260ms to go",
        "__any__ → dead: y < 0: y is 0",
        "__any__ → idle: up: up is false",
    ];
    assert_eq!(why(HERO, "set on true\nset x 2.5\nupdate 240ms\nset x 9", None), expected);
}

#[test]
fn a_transition_that_was_not_asked_names_the_one_that_won() {
    let lines = why(HERO, "set on true\nset x 4\nupdate 1s", None);
    assert_eq!(lines[1], "idle → run: taken: when on && x > 3");
    assert_eq!(lines[4], "__any__ → dead: not asked: idle → run won instead");
    let lines = why(HERO, "set y -1\nset up true\nupdate 1ms x2", None);
    assert_eq!(
        lines[2],
        "__any__ → idle: not asked: __any__ → dead holds with its target active, which ends this list"
    );
}

#[test]
fn a_trigger_that_has_dropped_says_when_and_how() {
    let lost = why(HERO, "fire tap\nupdate 500ms\nupdate 16ms", None);
    assert_eq!(lost[1], "run → idle: tap: tap is false (tap had already dropped at 500ms, unused)");
    let used = why(HERO, "request run\nfire tap\nupdate 16ms\nrequest run\nupdate 16ms", None);
    assert_eq!(
        used[1],
        "run → idle: tap: tap is false (tap had already dropped at 16ms, used by run → idle)"
    );
    assert_eq!(why(HERO, "request run\nupdate 16ms", None)[1], "run → idle: tap: tap is false");
}

#[test]
fn a_subject_has_all_its_transitions_explained() {
    let expected = [
        "update pass: no state changed",
        "idle → dead: not asked: it waits for HIT",
        "__any__ → dead: y < 0: y is 0",
    ];
    assert_eq!(why(HERO, "update 1ms", Some("dead")), expected);
    assert_eq!(
        why(HERO, "send STOP", None),
        ["event STOP: not-in-table", "run → idle: not asked: run was not active"]
    );
}

#[test]
fn each_round_of_a_chain_sees_the_states_that_it_began_in() {
    let machine = "states: {
        a: {transitions: [{event: 'GO', target: 'b'}], layers: [
            {name: 'One', states: {x: {transitions: [{event: 'GO', target: '/b', actions: ['send GO']}]}}},
            {name: 'Two', states: {y: {transitions: [{event: 'GO', target: 'y'}]}}}
        ]},
        b: {transitions: [{event: 'GO', target: '__pop__'}]}
    }";
    let expected = [
        "event GO: taken",
        "a/One/x → b: taken: on GO",
        "a/Two/y → a/Two/y: not asked: a/One/x → b won instead",
        "a → b: not asked: a/One/x → b won instead",
        "event GO: condition-denied",
        "b → __pop__: nothing is suspended",
    ];
    assert_eq!(why(machine, "send GO", None), expected);
}

#[test]
fn an_or_beside_other_conditions_keeps_its_meaning() {
    let chart = with_inputs(
        "states: {a: {transitions: [
            {conditions: [{inputName: 'x', comparator: 'gt', value: 0}], when: 'a() || b()'}]}}",
    );
    let cause = chart.view().transition(0).unwrap().label().to_string();
    assert_eq!(cause, "when x > 0 && (a() || b())");
}

#[test]
fn a_cooldown_a_draw_and_a_time_from_data_give_their_figures() {
    let machine = "states: {
        a: {cooldown: '200ms', transitions: [{event: 'GO', target: 'b'}]},
        b: {transitions: [
            {event: 'GO', target: 'a'}, {event: 'GO', after: {frames: 'x'}, target: 'c'},
            {event: 'GO', chance: 1, target: 'c'}, {event: 'GO', chance: 3, target: 'b'}
        ]},
        c: {}
    }";
    assert_eq!(
        why(machine, "send GO\nupdate 40ms\nset x 3\nsend GO", None)[1..],
        [
            "b → a: cooldown: 160ms to go before a can be entered",
            "b → c: after x frames: 10.001ms to go, as x is 3",
            "b → c: enabled, but lost the draw to b → b, with a chance of 1 of 4",
            "b → b: taken: on GO chance 3; it won the draw, with a chance of 3 of 4",
        ]
    );
}
