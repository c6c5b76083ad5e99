//! Layouts of real machines, and of tangled ones.

use std::path::Path;

use fastrand::Rng;
use kinestate::Chart;
use kinestate_diagram::graph::Diagram;
use kinestate_diagram::graph::layout::{DiagramLayout, MAX_STATES, MAX_TRANSITIONS, TooLarge};
use serde_json::{Map, Value, json};

use crate::diagram;
use crate::geometry::assert_clean;

#[test]
fn the_projects_machines_have_clean_layouts() {
    for folder in ["conformance", "machines"] {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder);
        let paths =
            walkdir::WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
        let machines: Vec<_> =
            paths.filter(|path| path.to_string_lossy().ends_with(".fsm.json")).collect();
        assert!(!machines.is_empty());
        for path in machines {
            assert_clean(&Diagram::of(&Chart::load(&path).unwrap()), &path.to_string_lossy());
        }
    }
}

/// A region of nested and parallel states, whose paths are added to `paths`.
fn random_region(random: &mut Rng, path: &str, depth: u32, paths: &mut Vec<String>) -> Value {
    let mut states = Map::new();
    for index in 0..random.usize(1..4) {
        let name = format!("{}{index}", "state ".repeat(random.usize(0..3)));
        let path = format!("{path}/{name}");
        let state = match random.u32(..6) {
            0 | 1 if depth > 0 => random_region(random, &path, depth - 1, paths),
            2 if depth > 0 => {
                let layers = ["left", "the one on the right"].map(|name| {
                    let mut layer =
                        random_region(random, &format!("{path}/{name}"), depth - 1, paths);
                    layer["name"] = name.into();
                    layer
                });
                json!({"layers": layers, "onEnter": ["do something_with_a_long_name"]})
            }
            _ => json!({}),
        };
        paths.push(path);
        states.insert(name, state);
    }
    states.insert("__any__".into(), json!({}));
    json!({"states": states})
}

fn add_random_transitions(random: &mut Rng, holder: &mut Value, targets: &[String]) {
    for layer in holder.get_mut("layers").and_then(Value::as_array_mut).into_iter().flatten() {
        add_random_transitions(random, layer, targets);
    }
    for (_, state) in holder.get_mut("states").and_then(Value::as_object_mut).into_iter().flatten()
    {
        let transitions = (0..random.usize(..3)).map(|_| {
            json!({"event": "GO ".repeat(random.usize(..12)), "target": random.choice(targets)})
        });
        state["transitions"] = transitions.collect();
        add_random_transitions(random, state, targets);
    }
}

#[test]
fn edges_between_any_levels_have_clean_layouts() {
    for seed in 0..10 {
        let mut random = Rng::with_seed(seed);
        let mut targets = vec!["__exit__".into(), "__pop__".into()];
        let mut machine = random_region(&mut random, "", 2, &mut targets);
        add_random_transitions(&mut random, &mut machine, &targets);
        assert_clean(&diagram(&machine), &format!("seed {seed}"));
    }
}

/// `count` states, with a transition for each pair of numbers.
fn flat(count: usize, transitions: impl IntoIterator<Item = (usize, usize)>) -> Diagram {
    let mut targets = vec![Vec::new(); count];
    for (from, to) in transitions {
        targets[from].push(json!({"event": "GO", "target": to.to_string()}));
    }
    let states = targets.into_iter().enumerate();
    let states: Map<_, _> = states
        .map(|(name, transitions)| (name.to_string(), json!({"transitions": transitions})))
        .collect();
    diagram(&json!({"states": states}))
}

#[test]
fn loops_and_repeated_and_opposite_edges_stay_apart() {
    assert_clean(&flat(2, [(0, 0), (0, 1), (1, 0), (1, 1)].repeat(6)), "pair");
}

#[test]
fn the_longest_chain_is_laid_out() {
    assert_clean(&flat(MAX_STATES, (1..MAX_STATES).map(|to| (to - 1, to))), "chain");
}

#[test]
fn each_limit_refuses() {
    let refusal = |diagram| DiagramLayout::of(&diagram).err();
    assert_eq!(refusal(flat(MAX_STATES + 1, [])), Some(TooLarge::States(MAX_STATES + 1)));
    let transitions = vec![(0, 1); MAX_TRANSITIONS + 1];
    assert_eq!(refusal(flat(2, transitions)), Some(TooLarge::Transitions(MAX_TRANSITIONS + 1)));
    let transitions = (1..200).flat_map(|state| [(state - 1, state), (state, 0)]);
    assert_eq!(refusal(flat(200, transitions)), Some(TooLarge::Tangled));
}
