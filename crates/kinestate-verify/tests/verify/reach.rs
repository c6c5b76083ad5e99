//! What `reach` finds, what it proves, and where it gives up.

use kinestate::Chart;
use kinestate_core::tables::{StateIndex, TableIndex};
use kinestate_verify::reach::{Reach, reach};

use crate::support::{load, play, project, with_inputs};

fn search(chart: &Chart, path: &str) -> Reach {
    reach(
        chart,
        StateIndex::new(chart.compiled().names.states.find(path).unwrap()),
        2_000_000,
        &mut |_| {},
    )
}

#[track_caller]
fn scenario(chart: &Chart, path: &str) -> String {
    let found = search(chart, path);
    let Reach::Scenario(scenario) = found else {
        panic!("{path}: {found:?} in {}", chart.to_json())
    };
    assert!(
        scenario.ends_with(&format!("expect state {path}\n")) && !scenario.contains("request"),
        "{scenario}"
    );
    play(chart, &scenario, &mut |_, _| {});
    scenario
}

#[track_caller]
fn assert_never(chart: &Chart, path: &str) {
    let found = search(chart, path);
    assert!(matches!(found, Reach::Never(_)), "{path}: {found:?} in {}", chart.to_json());
}

#[test]
fn every_state_of_the_games_is_reached_in_a_few_lines() {
    for game in ["menu-flow", "platformer-hero", "two-phase-boss"] {
        let chart = Chart::load(project(&format!("conformance/games/{game}.fsm.json"))).unwrap();
        for state in chart.states() {
            assert!(scenario(&chart, state.name()).lines().count() <= 12, "{state}");
        }
    }
}

#[test]
fn a_state_planted_in_a_game_is_proved_unreachable() {
    let path = project("conformance/games/two-phase-boss.fsm.json");
    let text = std::fs::read_to_string(&path)
        .unwrap()
        .replace(r#""stunned": {"#, r#""planted": {}, "stunned": {"#);
    let plant = |before: &str, tests: &str| {
        let text = text.replacen(
            before,
            &format!(r#"{{"target": "/Brain/planted", {tests}}}, {before}"#),
            1,
        );
        kinestate::Loader::new().parse(&path, text).unwrap()
    };
    let (strike, dash) = (r#"{"target": "recover""#, r#"{"target": "circle""#);
    // The strike starts the cooldown, unless one was about to end.
    scenario(&plant(strike, r#""when": "in(Cooldown/ready)""#), "Brain/planted");
    assert_never(&plant(strike, r#""when": "hp < 0""#), "Brain/planted");
    assert_never(&plant(dash, r#""event": "STAGGER", "after": "300ms""#), "Brain/planted");
    scenario(&plant(dash, r#""event": "STAGGER", "after": "299ms""#), "Brain/planted");
}

#[test]
fn inputs_are_found_by_the_intervals_that_matter() {
    for test in [
        "x > 0.25 && x < 0.26",
        "x == -1234.5",
        "x * 2 == 7",
        "x * x + y * y > 25",
        "x > y && y > 5",
        "x / y < 0",
        "on != up && tap && jump",
        "sees() && !hears()",
    ] {
        scenario(
            &with_inputs(&format!(
                "states: {{a: {{transitions: [{{when: '{test}', target: 'b'}}]}}, b: {{}}}}"
            )),
            "b",
        );
    }
}

#[test]
fn a_scenario_has_only_the_lines_that_it_needs() {
    let chart = with_inputs(
        "states: {
        a: {transitions: [{when: 'on', target: 'a2'}, {when: 'x > 3', target: 'b'}]}, a2: {},
        b: {transitions: [{event: 'GO', after: '400ms', target: 'c'}]}, c: {}
    }",
    );
    assert_eq!(
        scenario(&chart, "c"),
        "set x 4\nupdate 16ms\nupdate 400ms\nsend GO\nexpect state c\n"
    );
}

#[test]
fn what_a_chain_changes_before_a_test_is_allowed_for() {
    let machine = |action| {
        with_inputs(&format!("states: {{
        a: {{transitions: [{{event: 'HIT', target: 'b', actions: ['{action}', 'send HIT']}}]}},
        b: {{transitions: [{{event: 'HIT', when: 'x == 10', target: 'c'}}, {{event: 'HIT', target: 'a'}}]}}, c: {{}}
    }}"))
    };
    scenario(&machine("add x -3"), "c");
    assert_never(&machine("set x 9"), "c");
    assert_eq!(
        search(&machine("add x -3"), "b"),
        Reach::Never("whenever it is entered, the same call leaves it again".into())
    );
}

#[test]
fn the_times_of_two_layers_are_related() {
    let machine = |wait| {
        with_inputs(&format!("layers: [
        {{name: 'Fuse', states: {{lit: {{transitions: [{{after: '1s', target: 'out'}}]}}, out: {{}}}}}},
        {{name: 'Thief', states: {{
            a: {{transitions: [{{after: '600ms', target: 'b'}}]}},
            b: {{transitions: [{{after: '{wait}', when: 'in(Fuse/lit)', target: 'c'}}]}}, c: {{}}
        }}}}
    ]"))
    };
    scenario(&machine("399ms"), "Thief/c");
    assert_never(&machine("400ms"), "Thief/c");
}

#[test]
fn inputs_can_be_set_before_the_start() {
    let chart = with_inputs(
        "events: ['GO'], states: {a: {onEnter: ['send GO'], transitions: [{event: 'GO', when: 'on', target: 'b'}, {event: 'GO', target: 'c'}]}, b: {}, c: {}}",
    );
    assert_eq!(scenario(&chart, "b"), "reset\nset on true\nstart\nexpect state b\n");
}

#[test]
fn layers_that_have_no_effect_on_the_goal_cost_little() {
    let layer = |index| {
        format!("{{name: 'L{index}', states: {{
        a: {{transitions: [{{when: 'g{index}()', after: 0.{index}1, target: 'b'}}]}},
        b: {{transitions: [{{event: 'E{index}', after: 2, target: 'c'}}, {{after: 1, target: 'a'}}]}}, c: {{}}
    }}}}")
    };
    let chart =
        with_inputs(&format!("layers: [{}]", (0..40).map(layer).collect::<Vec<_>>().join(",")));
    scenario(&chart, "L39/b");
    assert_never(&chart, "L39/c");
}

#[test]
fn what_is_neither_found_nor_disproved_is_undecided() {
    let chart = with_inputs(
        "states: {a: {transitions: [{when: 'x * x < 0', target: 'b'}, {when: 'x > 1', target: 'c'}]}, b: {}, c: {}}",
    );
    assert_eq!(
        search(&chart, "b"),
        Reach::Unprovable("the proof does not track how arithmetic relates to its inputs".into())
    );
    assert_eq!(reach(&chart, StateIndex(2), 1, &mut |_| {}), Reach::OutOfSteps);

    let chart = with_inputs(
        "states: {a: {transitions: [{when: 'sees() && !sees()', target: 'b'}]}, b: {}}",
    );
    assert_eq!(
        search(&chart, "b"),
        Reach::Unprovable(
            "the proof does not track whether a guard gives the same answer twice".into()
        )
    );
}

/// A machine whose first state has these transitions, and whose second has `then`.
fn with_data(transitions: &str, then: &str) -> Chart {
    load(&format!(
        "{{inputs: [{{name: 'n', type: 'number'}}, {{name: 'e', type: 'enum', values: ['p', 'q', 'r']}}],
        events: [{{name: 'HIT', fields: ['x', 'y']}}, 'GO'],
        states: {{a: {{cooldown: 3, transitions: [{transitions}]}}, b: {{transitions: [{then}]}}, goal: {{}}}}}}"
    ))
}

#[test]
fn it_finds_fields_enums_seeds_and_times_from_data() {
    for (transitions, then, line) in [
        (
            "{event: 'HIT', when: 'x > 5 && y == -2', target: 'goal'}",
            "",
            "send HIT { x: 6, y: -2 }",
        ),
        ("{when: 'e != p && e != q', target: 'goal'}", "", "set e r"),
        (
            "{event: 'GO', chance: 1, target: 'goal'}, {event: 'GO', chance: 99999, target: 'b'}",
            "",
            "seed ",
        ),
        ("{event: 'GO', after: {seconds: 'abs(n) + 7'}, target: 'goal'}", "", "update 7s"),
        ("{event: 'GO', when: 'time(a) >= 2', target: 'goal'}", "", "update 2s"),
        ("{when: 'dt >= 4', target: 'goal'}", "", "update 4s"),
        (
            "{after: 1, carry: true, target: 'b'}",
            "{event: 'GO', after: 1, target: 'goal'}",
            "send GO",
        ),
    ] {
        let found = scenario(&with_data(transitions, then), "goal");
        assert!(found.contains(line), "{line} in {found}");
    }
}

#[test]
fn it_waits_for_a_cooldown() {
    let chart = load(
        "{states: {
        a: {cooldown: 3, states: {x: {}, goal: {}}, transitions: [{event: 'OUT', target: 'b'}]},
        b: {transitions: [{event: 'IN', target: 'a/goal'}]}
    }}",
    );
    assert_eq!(scenario(&chart, "a/goal"), "send OUT\nupdate 3s\nsend IN\nexpect state a/goal\n");
}

#[test]
fn a_never_holds_for_every_seed_and_field() {
    for transitions in [
        "{event: 'HIT', when: 'x > 5', target: 'b'}, {event: 'HIT', when: 'x > 6', target: 'goal'}",
        "{event: 'GO', chance: 1, target: 'b'}, {event: 'GO', chance: 1, target: 'a'}, {event: 'GO', target: 'goal'}",
    ] {
        assert_never(&with_data(transitions, ""), "goal");
    }
    // These can be reached, though the search may not find how.
    for (transitions, then) in [
        ("{event: 'GO', chance: 1e9, target: 'b'}, {event: 'GO', chance: 1, target: 'goal'}", ""),
        (
            "{after: 1, carry: true, target: 'b', actions: ['send GO']}",
            "{event: 'GO', after: '1ms', target: 'goal'}, {event: 'GO', target: '__exit__'}",
        ),
        (
            "{event: 'GO', target: 'b', actions: ['send HIT { x: random(0, 1) }']}",
            "{event: 'HIT', when: 'x > 0.9999', target: 'goal'}, {event: 'HIT', target: '__exit__'}",
        ),
    ] {
        assert!(
            !matches!(search(&with_data(transitions, then), "goal"), Reach::Never(_)),
            "{transitions}"
        );
    }
}

#[test]
fn an_exit_time_is_reached_by_setting_the_speed_and_is_never_wrongly_ruled_out() {
    for playback in ["speed: 'x'", "speed: -4", "offset: 0.9", "speed: 'x - 3', offset: 'y'"] {
        // At a speed of 1 from the start, `before` would have closed by then.
        let transition = "{exitTime: 1, before: 0.5, target: 'b'}";
        let state =
            format!("{{timeline: {{duration: 1}}, {playback}, transitions: [{transition}]}}");
        scenario(&with_inputs(&format!("states: {{a: {state}, b: {{}}}}")), "b");
    }
}
