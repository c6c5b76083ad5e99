//! An old save, restored into a randomly edited machine, gives a valid instance and a full report.

use std::collections::{BTreeMap, HashSet};
use std::mem::discriminant;

use kinestate::{Chart, Dropped, Instance, Save};
use kinestate_random::{EVENTS, Random, Style};
use serde_json::{Value, json};

use crate::support::in_memory;

/// The JSON pointer of each region and each state of a machine file, by path.
#[derive(Default)]
struct Outline {
    regions: BTreeMap<String, String>,
    states: BTreeMap<String, String>,
}

impl Outline {
    fn of(file: &Value) -> Self {
        let mut outline = Self::default();
        outline.add(file, "", "");
        outline
    }

    fn add(&mut self, owner: &Value, path: &str, pointer: &str) {
        let child = |name: &str| format!("{path}/{name}").trim_start_matches('/').to_owned();
        for (index, layer) in owner["layers"].as_array().into_iter().flatten().enumerate() {
            let path = child(layer["name"].as_str().unwrap());
            self.add(layer, &path, &format!("{pointer}/layers/{index}"));
        }
        for (name, state) in members(&owner["states"]).filter(|(name, _)| *name != "__any__") {
            let own = format!("{pointer}/states/{name}");
            self.regions.insert(path.into(), pointer.into());
            self.add(state, &child(name), &own);
            self.states.insert(child(name), own);
        }
    }
}

fn members(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

/// Calls `change` on every object in `file`.
fn each_object(file: &mut Value, change: &mut dyn FnMut(&mut Value)) {
    if file.is_object() {
        change(file);
    }
    match file {
        Value::Object(object) => object.values_mut().for_each(|each| each_object(each, change)),
        Value::Array(array) => array.iter_mut().for_each(|each| each_object(each, change)),
        _ => {}
    }
}

/// Removes the transitions and commands that contain `text`, at any depth.
fn remove_mentions(file: &mut Value, text: &str) {
    each_object(file, &mut |object| {
        for key in ["transitions", "onEnter", "onExit"] {
            if let Some(Value::Array(list)) = object.get_mut(key) {
                list.retain(|each| !each.to_string().contains(text));
            }
        }
    });
}

fn replace(file: &mut Value, old: &str, new: &str) {
    *file = file.to_string().replace(old, new).parse().unwrap();
}

fn edit(file: &mut Value, random: &mut Random) {
    let outline = Outline::of(file);
    let (path, pointer) = random.pick(&Vec::from_iter(&outline.states));
    let (region, name) = pointer.rsplit_once("/states/").unwrap();
    match random.pick(&Vec::from_iter(0..14)) {
        0 if outline.states.len() > 12 => {
            let region = file.pointer_mut(region).unwrap();
            region["states"].as_object_mut().unwrap().remove(name);
            region["initialState"] = "".into();
            remove_mentions(file, &format!("/{path}"));
        }
        0 | 1 => replace(file, name, &format!("new_{name}")),
        2 => remove_mentions(file.pointer_mut(region).unwrap(), "__exit__"),
        3 => replace(file.pointer_mut(region).unwrap(), r#""push":true"#, r#""push":false"#),
        4 => each_object(file, &mut |object| {
            if let Some(Value::Array(layers)) = object.get_mut("layers") {
                layers.push(json!({"name": format!("L{}", layers.len()), "states": {"s0": {}}}));
            }
        }),
        5 => {
            for pointer in outline
                .regions
                .values()
                .filter(|at| outline.states.values().any(|state| state == *at))
            {
                let state = file.pointer_mut(pointer).unwrap();
                state["transitions"] = json!([{"event": "__done__", "target": "__exit__"}]);
            }
        }
        6 => each_object(file, &mut |object| {
            if let Some(flip) = object.get_mut("Sprite.flip") {
                *flip = 1.into();
            }
        }),
        7 => replace(file, "Body.z", "Body.w"),
        8 => file["inputs"][5]["buffer"] = 0.001.into(),
        9 => replace(file, "flag", "switch"),
        10 => {
            for pointer in outline.states.values() {
                if let Some(kind) = file.pointer_mut(&format!("{pointer}/type")) {
                    replace(kind, "blend1d", "blendDirect");
                }
            }
        }
        11 => each_object(file, &mut |object| _ = object.as_object_mut().unwrap().remove("speed")),
        12 => file["inputs"][1]["smoothing"] = 0.001.into(),
        _ => replace(file, r#""duration":0.25"#, r#""duration":0.3"#),
    }
}

fn play(machine: &mut Instance, random: &mut Random) {
    for _ in 0..12 {
        machine.send(random.pick(&EVENTS), &mut ()).unwrap();
        machine.set("n", random.number()).unwrap();
        machine.fire(random.pick(&["tap", "jump"])).unwrap();
        machine.update(random.delta(), &mut ());
    }
}

/// All that `machine` keeps. Reading a save back checks that it is a possible one.
fn contents(machine: &Instance) -> Value {
    let save: Save = Save::of(machine).to_string().parse().unwrap();
    serde_json::to_value(save).unwrap()["instance"].take()
}

/// The saved states of a region, bottom first.
fn stack(region: &Value) -> Vec<&Value> {
    region["suspended"].as_array().into_iter().flatten().chain(region.get("active")).collect()
}

/// The active and suspended states, by path.
fn states(contents: &Value) -> BTreeMap<String, &Value> {
    let states = members(&contents["regions"]).flat_map(|(_, region)| stack(region));
    states.map(|state| (state["state"].as_str().unwrap().into(), state)).collect()
}

/// Requires that only regions with an `__exit__` have finished, and that nothing waits unreported
/// for a `__done__` that would surely move it.
fn assert_not_stuck(file: &Value, new: &Value, report: &[Dropped]) {
    let (outline, live) = (Outline::of(file), states(new));
    for (path, region) in members(&new["regions"]).filter(|(_, region)| stack(region).is_empty()) {
        let owner = region["owner"].as_str();
        if !owner.map_or(new["running"] == true, |owner| live.contains_key(owner)) {
            continue;
        }
        let definition = file.pointer(&outline.regions[path]).unwrap();
        let exits = |(_, state): (_, &Value)| state["transitions"].to_string().contains("__exit__");
        assert!(members(&definition["states"]).any(exits), "{path} cannot finish");
        if definition["transitions"] == json!([{"event": "__done__", "target": "__exit__"}]) {
            assert!(
                new["overflows"].is_u64() || report.contains(&Dropped::Done(path.clone())),
                "{path}"
            );
        }
    }
}

fn assert_differences_are_reported(old: &Value, new: &Value, report: &[Dropped]) {
    let has = |kind: fn(String) -> Dropped, name: &str| report.contains(&kind(name.into()));
    let (old_states, new_states) = (states(old), states(new));
    for (path, state) in &old_states {
        let time = new_states.get(path).map(|state| &state["micros"]);
        assert!(time == Some(&state["micros"]) || has(Dropped::State, path), "{path}");
        let clocks = |state: &Value| {
            let position = state.get("position").unwrap_or(&state["micros"]);
            [position, &state["phase"], &state["backwards"], &state["carried"]].map(Value::clone)
        };
        let is_same = new_states.get(path).is_some_and(|new| clocks(new) == clocks(state));
        let reasons = [Dropped::State, Dropped::Phase, Dropped::Position];
        assert!(
            is_same || reasons.into_iter().any(|kind| has(kind, path)),
            "{state} became {:?}",
            new_states.get(path)
        );
    }
    let starts_afresh = |region: &str| {
        let top = stack(&old["regions"][region]).pop().and_then(|top| top["state"].as_str());
        has(Dropped::NewRegion, region)
            || has(Dropped::Finished, region)
            || top.is_some_and(|top| has(Dropped::State, top))
    };
    for path in new_states.keys().filter(|path| !old_states.contains_key(*path)) {
        let mut around = path.match_indices('/').map(|(end, _)| &path[..end]).chain([""]);
        assert!(around.any(starts_afresh), "{path}");
    }
    for (name, input) in members(&old["inputs"]) {
        assert_eq!(new["inputs"][name] != *input, has(Dropped::Input, name), "{name}");
    }
    for (name, smoothing) in members(&old["smoothing"]) {
        assert_eq!(new["smoothing"][name] != *smoothing, has(Dropped::Smoothing, name), "{name}");
    }
    for (layer, crossfade) in members(&old["crossfades"]) {
        let is_moved =
            report.iter().any(|it| matches!(it, Dropped::Position(_) | Dropped::Phase(_)));
        let is_same = new["crossfades"][layer] == *crossfade;
        assert!(is_same || is_moved || has(Dropped::Crossfade, layer), "{layer}");
    }
    for (path, left) in members(&old["cooldowns"]) {
        assert_eq!(new["cooldowns"][path] != *left, has(Dropped::Cooldown, path), "{path}");
    }
    assert_eq!(
        old["generator"].as_str().filter(|_| new.get("generator").is_some()),
        new["generator"].as_str().filter(|_| old.get("generator").is_some())
    );
    for (name, property) in members(&old["properties"]) {
        let differs = |key: &str| new["properties"][name][key] != property[key];
        assert_eq!(differs("held") || differs("frozen"), has(Dropped::Held, name), "{name}");
        assert_eq!(differs("fade"), has(Dropped::Fade, name), "{name}");
    }
}

#[test]
fn an_old_save_gives_a_valid_instance_with_every_difference_reported() {
    let mut kinds = HashSet::new();
    for seed in 0..250 {
        println!("seed {seed}");
        let mut random = Random::new(seed, Style::Ordinary);
        let definition = random.definition();
        let mut old = Instance::new(&definition.chart());
        old.start(&mut ());

        let mut file: Value = definition.text.parse().unwrap();
        (0..3).for_each(|_| edit(&mut file, &mut random));
        let text = file.to_string();
        let chart: Chart = in_memory(&definition.files).parse("edited.json", &*text).unwrap();

        for round in 0..6 {
            if round == 5 {
                old.stop(&mut ())
            } else {
                play(&mut old, &mut random)
            }
            let (save, mut new) = (Save::of(&old), Instance::new(&chart));
            let report = save.restore(&mut new);
            let restored = contents(&new);
            assert_not_stuck(&file, &restored, &report);
            assert_differences_are_reported(&contents(&old), &restored, &report);
            if let Ok(Some(flip)) = new.value("Sprite.flip") {
                assert_eq!(flip.as_number().is_some(), text.contains(r#""Sprite.flip":1"#));
            }
            kinds.extend(report.iter().map(discriminant));

            assert_eq!(save.restore_with(&mut new, &mut ()), report);
            play(&mut new, &mut random);
            contents(&new);
        }
    }
    assert_eq!(kinds.len(), 13, "the edits must cause each kind of `Dropped`");
}

#[test]
fn a_rename_with_formerly_loses_nothing() {
    for seed in 0..60 {
        let mut random = Random::new(seed, Style::Ordinary);
        let definition = random.definition();
        let mut file: Value = definition.text.parse().unwrap();
        let name = random.pick(&["s0", "s1"]);
        for (path, pointer) in
            Outline::of(&file).states.iter().filter(|(path, _)| path.ends_with(name))
        {
            // `@` stands for the old name, which the rename must leave alone.
            file.pointer_mut(pointer).unwrap()["formerly"] = json!([path.replace(name, "@")]);
        }
        let text = file.to_string().replace(name, "renamed").replace('@', name);
        let chart = in_memory(&definition.files).parse("edited.json", text).unwrap();

        let mut old = Instance::new(&definition.chart());
        old.start(&mut ());
        for _ in 0..4 {
            play(&mut old, &mut random);
            let mut new = Instance::new(&chart);
            assert_eq!(Save::of(&old).restore(&mut new), [], "seed {seed}");
            assert_eq!(new.checksum(), old.checksum(), "seed {seed}");
        }
    }
}
