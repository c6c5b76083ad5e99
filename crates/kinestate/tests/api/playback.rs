//! What the conformance cases cannot show of blends and cross-fades: properties, errors and edits.

use std::time::Duration;

use kinestate::why::Explainer;
use kinestate::{Chart, Code, Dropped, Instance, Save};
use serde_json::{Value, json};

use crate::invariants::require_at_least;
use crate::support::{chart, ms, started};

const EASINGS: [&str; 4] = ["linear", "easeInBack", "easeOutElastic", "easeInOutCubic"];

/// A timeline or, above the last level, a blend of them. Each loops a wave on `height`.
fn random_pose(random: &mut fastrand::Rng, levels: u8) -> Value {
    if levels == 0 || random.u8(..3) == 0 {
        let (duration, rest) = (0.2 + random.f32(), random.f32());
        let keys = [(0.0, rest), (duration / 2.0, random.f32()), (duration, rest)]
            .map(|(time, value)| json!({"time": time, "value": value, "interpolation": "linear"}));
        let channels = json!([{"property": "height", "keyframes": keys}]);
        let track = json!({"type": "property", "component": "Body", "channels": channels});
        return json!({"timeline": {"duration": duration, "tracks": [track]}, "timelineWrapMode": "loop"});
    }
    let (kind, mode) = random
        .choice([
            ("blend1d", "smooth"),
            ("blend1d", "nearest"),
            ("blend2d", "smooth"),
            ("blend2d", "directional"),
            ("blend2d", "nearest"),
        ])
        .unwrap();
    let mut grid: Vec<_> = (0..25).map(|cell| [cell % 5 - 2, cell / 5 - 2]).collect();
    random.shuffle(&mut grid);
    grid.truncate(random.usize(1..6));
    let entry = |position: [i32; 2]| {
        let mut entry = random_pose(random, levels - 1);
        (entry["position"], entry["threshold"]) = (json!(position), position[0].into());
        entry
    };
    let entries: Vec<_> = grid.into_iter().map(entry).collect();
    json!({"type": kind, "blendMode": mode, "blendInput": "x", "blendInputY": "y", "blendStates": entries})
}

/// A cross-fading machine in which the event `GO0` goes to the state `s0`, and so on to 5.
fn random_layer(random: &mut fastrand::Rng) -> Instance {
    let input = |name| json!({"name": name, "type": "number", "smoothing": 0.1});
    let mut machine = json!({"crossfade": true, "inputs": [input("x"), input("y")]});
    let mut transitions = Vec::new();
    for index in 0..6 {
        let mut state = random_pose(random, 2);
        state["speed"] = random.choice([1.0, 1.0, 0.0, 1.5, -1.0]).into();
        machine["states"][format!("s{index}")] = state;
        transitions.push(json!({
            "event": format!("GO{index}"), "target": format!("s{index}"),
            "duration": 0.1 + random.f32(), "easing": random.choice(EASINGS),
            "offset": random.choice([json!(null), json!("sync"), json!(0.5)]),
        }));
    }
    machine["states"]["__any__"] = json!({"transitions": transitions});
    started(&machine.to_string())
}

fn go(machine: &mut Instance, random: &mut fastrand::Rng) {
    machine.send(&*format!("GO{}", random.u8(..6)), &mut ()).unwrap();
}

fn steer(machine: &mut Instance, random: &mut fastrand::Rng) {
    for input in ["x", "y"] {
        // Whole numbers fall on entries and on the lines between them.
        let values =
            [random.i8(-3..=3).into(), random.f32() * 6.0 - 3.0, 1e-30, f32::MAX, f32::MIN];
        machine.set(input, values[random.choice([0, 0, 0, 1, 1, 1, 2, 3, 4]).unwrap()]).unwrap();
    }
}

#[test]
fn the_weights_of_a_layer_sum_to_1() {
    let mut mixed = 0;
    for seed in 0..200 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let mut machine = random_layer(random);
        for _ in 0..100 {
            match random.u8(..4) {
                0 => go(&mut machine, random),
                1 => steer(&mut machine, random),
                _ => _ = machine.update(ms(random.u64(..80)), &mut ()),
            }
            let clips: Vec<_> = machine.clips().collect();
            let sum: f32 = clips.iter().map(|clip| clip.weight()).sum();
            assert!((sum - 1.0).abs() < 1e-4, "seed {seed}: {sum} of {clips:?}");
            assert!(
                clips
                    .iter()
                    .all(|it| it.weight() > 0.0 && it.position() <= it.timeline().duration())
            );
            mixed += usize::from(clips.len() > 3);
        }
    }
    require_at_least(3_000, "moments with more than three clips", mixed);
}

#[test]
fn no_number_jumps_in_a_crossfade() {
    let height =
        |machine: &Instance| machine.value("Body.height").unwrap().unwrap().as_number().unwrap();
    let mut interrupted = 0;
    for seed in 0..100 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let mut machine = random_layer(random);
        steer(&mut machine, random);
        machine.update(ms(100), &mut ());
        for _ in 0..2 {
            // A fourth outgoing playback would be dropped, which the rules allow to show.
            for _ in 0..3 {
                let before = height(&machine);
                go(&mut machine, random);
                assert!((height(&machine) - before).abs() < 1e-5, "seed {seed}");
                for _ in 0..random.u8(..100) {
                    let before = height(&machine);
                    machine.update(ms(1), &mut ());
                    // A wave moves by at most 0.015 in that time, and the steepest easing by 0.09.
                    assert!((height(&machine) - before).abs() < 0.11, "seed {seed}");
                }
                interrupted += usize::from(machine.clips().count() > 2);
            }
            machine.update(Duration::from_secs(2), &mut ());
        }
    }
    require_at_least(200, "interrupted cross-fades", interrupted);
}

#[test]
fn each_mistake_has_one_error_that_names_it() {
    let plane = |entries| {
        format!(
            "states: {{a: {{type: 'blend2d', blendInput: 'n', blendInputY: 'n', blendStates: [{entries}]}}}}"
        )
    };
    let tree = (0..5).fold(String::new(), |inner, _| {
        format!("type: 'blend1d', blendInput: 'n', blendStates: [{{{inner}}}]")
    });
    let wide: String = (0..257).map(|x| format!("{{position: [{x}, 0]}},")).collect();
    for (root, code, words) in [
        (plane("{position: [1, 2]}, {position: [1, 2]}"), Code::Duplicate, "position"),
        (plane("{}"), Code::BadValue, "position"),
        (plane("{position: [1]}"), Code::WrongType, "two numbers"),
        (plane("{position: [0, 0], speed: 0}"), Code::BadValue, "above 0"),
        (plane(&wide), Code::Limit, "256"),
        (format!("states: {{a: {{{tree}}}}}"), Code::Limit, "4"),
        ("states: {a: {speed: 'fast()'}}".into(), Code::WrongType, "expected a number"),
        ("states: {a: {speed: 'random(1, 2)'}}".into(), Code::BadValue, "random"),
        (
            "states: {a: {properties: {x: {bind: 'time(a)'}}}}".into(),
            Code::BadValue,
            "nothing but inputs",
        ),
        (
            "states: {a: {transitions: [{target: 'a', offset: 'snyc'}]}}".into(),
            Code::WrongType,
            "sync",
        ),
        ("weight: 0.5, states: {a: {}}".into(), Code::BadValue, "crossfade"),
        (
            "states: {a: {layers: [{name: 'L', crossfade: true, states: {b: {}}}]}}".into(),
            Code::BadValue,
            "root",
        ),
        (
            "crossfade: true, states: {a: {properties: {x: 1}, states: {b: {}}}}".into(),
            Code::BadValue,
            "animate",
        ),
    ] {
        let error = format!("{{inputs: [{{name: 'n', type: 'number'}}], {root}}}")
            .parse::<Chart>()
            .unwrap_err();
        let [found] = error.diagnostics() else { panic!("{error}") };
        let said = format!("{} {}", found.message(), found.advice().unwrap_or_default());
        assert!(found.code() == code && said.contains(words), "{error}");
    }
}

const WALKER: &str = "{crossfade: true, inputs: [{name: 'pace', type: 'number', smoothing: 1}], states: {
    walk: {timeline: {duration: 1}, timelineWrapMode: 'loop', speed: -1, transitions: [{event: 'GO', target: 'run', duration: 0.5}]},
    run: {timeline: {duration: 2}, speed: 'pace + 4', transitions: [{exitTime: 1, target: 'walk'}]},
}}";

fn in_mid_fade() -> Instance {
    let mut machine = started(WALKER);
    machine.set("pace", 2.0).unwrap();
    machine.send("GO", &mut ()).unwrap();
    machine.update(ms(250), &mut ());
    machine
}

#[test]
fn an_edit_in_mid_fade_reports_what_it_changes() {
    let save: Save = Save::of(&in_mid_fade()).to_string().parse().unwrap();
    for (old, new, dropped) in [
        ("speed: -1", "speed: 3", None),
        ("smoothing: 1", "smoothing: 0.5", Some(Dropped::Smoothing("pace".into()))),
        ("duration: 2", "duration: 0.75", Some(Dropped::Position("run".into()))),
        ("speed: 'pace + 4',", "", Some(Dropped::Position("run".into()))),
        ("duration: 0.5", "duration: 0.6", Some(Dropped::Crossfade(String::new()))),
        ("walk", "stroll", Some(Dropped::Crossfade(String::new()))),
        ("crossfade: true,", "", Some(Dropped::Crossfade(String::new()))),
    ] {
        let mut machine = Instance::new(&chart(&WALKER.replace(old, new)));
        assert_eq!(save.restore(&mut machine), Vec::from_iter(dropped), "{new}");
        assert_eq!(machine.clips().map(|clip| clip.weight()).sum::<f32>(), 1.0);
    }
}

#[test]
fn why_says_how_much_of_the_timeline_is_left() {
    let mut machine = Explainer::new(in_mid_fade());
    machine.update(Duration::ZERO, &mut ());
    let why = machine.why().to_string();
    assert!(why.contains("875ms of its timeline to go"), "{why}");
}
