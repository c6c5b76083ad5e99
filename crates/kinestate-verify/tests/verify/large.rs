//! `reach` on large machines. The bound counts work, so one that grows with the size shows linear cost.

use kinestate_core::tables::{StateIndex, TableIndex};
use kinestate_verify::reach::{Reach, reach};

use crate::support::{load, play};

fn list(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(",")
}

#[track_caller]
fn assert_found(machine: &str, goal: &str, bound: usize) {
    let chart = load(machine);
    let goal = StateIndex::new(chart.compiled().names.states.find(goal).unwrap());
    match reach(&chart, goal, bound as u64, &mut |_| {}) {
        Reach::Scenario(scenario) => _ = play(&chart, &scenario, &mut |_, _| {}),
        other => panic!("{other:?} in {machine:.600}"),
    }
}

#[test]
fn a_goal_behind_many_transitions_is_found() {
    let kinds = [
        "event: 'E@'",
        "when: 'b@'",
        "when: '!b@'",
        "when: 'x == @'",
        "when: 'x * 2 == @'",
        "when: 'x < @ + 1'",
        "when: 'g@()'",
        "event: 'GO', when: 'b@ && x > @'",
        "after: @, before: @.5",
    ];
    for count in [100, 1000] {
        let inputs = list(count + 1, |index| format!("{{name: 'b{index}', type: 'bool'}}"));
        let states = list(count + 1, |index| format!("s{index}: {{}}"));
        for kind in kinds {
            let transitions = list(count + 1, |index| {
                format!("{{target: 's@', {kind}}}").replace('@', &index.to_string())
            });
            let machine = format!(
                "{{inputs: [{inputs}, {{name: 'x', type: 'number'}}], states: {{idle: {{}}, {states}, __any__: {{transitions: [{transitions}]}}}}}}"
            );
            assert_found(&machine, &format!("s{count}"), count * 1000);
        }
    }
}

/// Layers that each go round six states, driven by `cause` with the layer's number for its `@`.
fn rings(count: usize, cause: &str) -> String {
    list(count, |layer| {
        let cause = cause.replace('@', &layer.to_string());
        let states = list(6, |state| {
            format!("s{state}: {{transitions: [{{{cause}, target: 's{}'}}]}}", (state + 1) % 6)
        });
        format!("{{name: 'L{layer}', states: {{{states}}}}}")
    })
}

#[test]
fn a_goal_that_needs_every_layer_in_one_state_is_found() {
    for count in [8, 80] {
        let inputs = list(count, |layer| format!("{{name: 'b{layer}', type: 'bool'}}"));
        let all = list(count, |layer| format!("in(L{layer}/s5)")).replace(',', " && ");
        let lock = format!(
            "{{name: 'Lock', states: {{shut: {{transitions: [{{when: '{all}', target: 'open'}}]}}, open: {{}}}}}}"
        );
        for cause in
            ["event: 'E@'", "when: 'b@'", "when: 'g@()', after: '1s'", "event: 'E@', after: '1s'"]
        {
            let layers = format!("layers: [{lock}, {}]", rings(count, cause));
            let nested = layers.replace("in(", "in(game/");
            // A scenario has five calls for each layer, and each call visits every layer.
            let bound = count * count * 1000;
            assert_found(&format!("{{inputs: [{inputs}], {layers}}}"), "Lock/open", bound);
            assert_found(
                &format!("{{inputs: [{inputs}], states: {{game: {{{nested}}}}}}}"),
                "game/Lock/open",
                bound,
            );
        }
    }
}

#[test]
fn a_goal_in_one_of_many_nested_layers_is_found() {
    for count in [8, 80] {
        let machine = format!(
            "{{states: {{title: {{transitions: [{{event: 'GO', target: 'game'}}]}}, game: {{layers: [{}]}}}}}}",
            rings(count, "event: 'E@'")
        );
        assert_found(&machine, &format!("game/L{}/s5", count - 1), count * 400);
    }
}

#[test]
fn a_goal_on_top_of_a_deep_stack_is_found() {
    for count in [300, 3000] {
        let states = list(count, |index| {
            format!(
                "s{index}: {{transitions: [{{event: 'BACK', target: '__pop__'}}, {{event: 'GO', target: 's{}', push: true}}]}}",
                index + 1
            )
        });
        assert_found(
            &format!("{{states: {{{states}, s{count}: {{}}}}}}"),
            &format!("s{count}"),
            count * 100,
        );
    }
}

#[test]
fn the_plan_finishes_regions_leaves_states_and_avoids_dead_ends() {
    let machine = format!(
        "{{inputs: [{{name: 'x', type: 'number'}}, {{name: 'y', type: 'number'}}], states: {{game: {{layers: [{}, {{name: 'Quest', states: {{
            start: {{transitions: [{{when: 'x * x < 0', target: 'end'}}, {{event: 'TRAP', target: 'pit'}}, {{when: 'x > y && y > 5', target: 'fight'}}]}},
            pit: {{}},
            fight: {{
                transitions: [{{event: '__done__', target: 'loot'}}],
                states: {{a: {{transitions: [{{after: 1, target: 'b'}}]}}, b: {{transitions: [{{event: 'WIN', target: '__exit__'}}]}}}}
            }},
            loot: {{transitions: [{{event: 'TAKE', when: '!in(game/L0/s0) && in(game/L1/s4)', actions: ['request end']}}]}},
            end: {{}}
        }}}}]}}}}}}",
        rings(40, "event: 'E@'")
    );
    assert_found(&machine, "game/Quest/end", 40_000);
}
