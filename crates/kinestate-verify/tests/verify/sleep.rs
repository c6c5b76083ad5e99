//! What `--stats` says keeps an instance awake is what does.

use std::time::Duration;

use kinestate::{Chart, Instance, Outcome};
use kinestate_random::{NUMBERS, Random, Style};
use kinestate_verify::sleep::what_keeps_awake;

/// Whether several updates in a row take nothing and yet leave it awake. A trigger, a deadline or the last
/// microseconds before an exit can do that to one or two.
fn is_restless(instance: &mut Instance) -> bool {
    let mut is_restless = true;
    for _ in 0..5 {
        let outcome = instance.update(Duration::from_millis(7), &mut ()).outcome;
        is_restless &= outcome == Outcome::Unchanged
            && instance.__wake_in() == 0
            && !instance.machine().has_fired_trigger()
            && instance.machine().settles_in() == 0;
    }
    is_restless
}

#[test]
fn a_restless_instance_has_a_listed_transition_in_an_active_state() {
    let mut restless = 0;
    for seed in 0..400 {
        let mut random = Random::new(seed, [Style::Ordinary, Style::Plain][seed as usize % 2]);
        let chart = random.definition().chart();
        let (listed, mut instance) = (what_keeps_awake(&chart), Instance::new(&chart));
        instance.start(&mut ());
        for _ in 0..20 {
            instance.request(random.pick(&Vec::from_iter(chart.states())), &mut ()).unwrap();
            instance.set(random.pick(&NUMBERS), random.number()).unwrap();
            instance.set("flag", random.chance(50)).unwrap();
            instance.update(random.delta(), &mut ());
            if is_restless(&mut instance) {
                let active =
                    instance.active_states().filter_map(|it| chart.view().state(it.name()));
                let mut asked =
                    active.flat_map(|it| it.transitions().chain(it.region().wildcards()));
                let is_listed = |name: String| listed.iter().any(|(it, _)| *it == name);
                assert!(asked.any(|it| is_listed(it.to_string())), "seed {seed}: {instance:?}");
                restless += 1;
            }
        }
    }
    assert!(restless > 200, "{restless}");
}

#[test]
fn a_transition_is_listed_only_if_it_keeps_an_instance_awake() {
    let exits = "timeline: {duration: 9}, transitions: [{exitTime: 1, target: 'b'}]";
    for (state, any, keeps_awake) in [
        ("transitions: [{when: 'sees()', target: 'b'}]", "", true),
        ("transitions: [{event: 'GO', when: 'sees()', target: 'b'}]", "", false),
        ("transitions: [{when: 'time(a) > 9', target: 'b'}]", "", true),
        ("transitions: [{after: 9, target: 'b'}]", "", false),
        ("transitions: [{actions: ['do heal']}]", "", true),
        ("transitions: [{after: 9, actions: ['do heal']}]", "", false),
        (&format!("speed: 'time(a)', {exits}"), "", true),
        (&format!("speed: 2, {exits}"), "", false),
        ("", "{before: 9, target: 'a'}", true),
        ("", "{target: 'a'}", false),
    ] {
        let text =
            format!("{{states: {{a: {{{state}}}, b: {{}}, __any__: {{transitions: [{any}]}}}}}}");
        let chart: Chart = text.parse().unwrap();
        let mut instance = Instance::new(&chart);
        instance.start(&mut ());
        let is_listed = !what_keeps_awake(&chart).is_empty();
        assert_eq!([is_listed, is_restless(&mut instance)], [keeps_awake; 2], "{text}");
    }
}

#[test]
fn smoothing_cross_fades_and_mixed_timelines_are_listed() {
    let blend = "{type: 'blendDirect', blendStates: [{mixInput: 'lean', properties: {x: 1}, timeline: {duration: 1}}]}";
    let listed = |input: &str, beneath: &str| {
        let text = format!(
            "{{inputs: [{{name: 'lean', type: 'number', {input}}}],
            layers: [{{name: 'Legs', {beneath}}}, {{name: 'Arms', states: {{wave: {blend}}}}}]}}"
        );
        Vec::from_iter(what_keeps_awake(&text.parse().unwrap()).into_iter().map(|it| it.0))
    };
    assert_eq!(listed("", "states: {stand: {}}"), [""; 0]);
    assert_eq!(listed("smoothing: 0.2", "crossfade: true, states: {stand: {}}"), ["lean", "Legs"]);
    assert_eq!(listed("", "states: {stand: {properties: {x: 0}}}"), ["Arms/wave"]);
}

#[test]
fn a_blend_is_listed_if_it_is_too_large_for_a_crowd_to_keep() {
    for (len, is_listed) in [(16, false), (17, true)] {
        let entries = vec![r#"{"mixValue": 0.5, "timeline": {"duration": 1}}"#; len].join(", ");
        let text = format!(
            r#"{{"states": {{"a": {{"type": "blendDirect", "blendStates": [{entries}]}}}}}}"#
        );
        let listed = what_keeps_awake(&text.parse().unwrap());
        let expected = is_listed.then(|| ("a".to_owned(), "plays a blend with too many entries"));
        assert_eq!(listed, Vec::from_iter(expected));
    }
}
