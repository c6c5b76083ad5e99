//! Renaming the layers, states and inputs whose names a machine file does not allow.

use std::collections::{HashMap, HashSet};

use kinestate_compiler::text::quote;
use kinestate_compiler::words::{DONE, POP};
use kinestate_compiler::{Code, Json, Place, Reporter};

use super::tree::{JsonShape, SceneValue};
use crate::names::UniqueNames;

/// New names, by old name.
type NewNames = HashMap<String, String>;

pub(super) fn apply(machine: &mut SceneValue, report: &mut Reporter) {
    rename_layers(machine, report);
    rename_nameless_input(machine, report);
    let mut all = NewNames::new();
    for region in machine.regions() {
        all.extend(rename_states(region, report));
    }
    for position in machine.objects_in("_editorLayout") {
        if let Some(name) = all.get(&position.key) {
            position.key.clone_from(name);
        }
    }
}

/// ESEngine told layers apart by their order, so their names were only labels.
fn rename_layers(machine: &mut SceneValue, report: &mut Reporter) {
    let name_of = |layer: &SceneValue| layer.text("name").unwrap_or_default().to_owned();
    let mut names: UniqueNames = machine.objects_in("layers").map(|layer| name_of(layer)).collect();
    let mut seen = HashSet::new();
    for layer in machine.objects_in("layers") {
        let old = name_of(layer);
        if old.is_empty() || old.contains('/') || !seen.insert(old.clone()) {
            let new =
                names.fresh(&if old.is_empty() { "layer".into() } else { old.replace('/', "_") });
            let place = layer.get("name").map_or(layer.place, |name| name.place);
            warn("layer", &new, place, "each layer needs a name of its own, with no `/`", report);
            layer.set("name", new.as_str());
        }
    }
}

fn rename_states(region: &mut SceneValue, report: &mut Reporter) -> NewNames {
    let mut renamed = NewNames::new();
    let states = region.get_mut("states").filter(|states| states.shape == JsonShape::Object);
    let Some(SceneValue { children: states, .. }) = states else { return renamed };
    let mut names: UniqueNames = states.iter().map(|state| state.key.as_str()).collect();
    for state in states {
        if state.key.contains('/') || ["", POP, DONE].contains(&state.key.as_str()) {
            let new = names.for_state(&state.key);
            let rule = "a state's name cannot hold `/`, or be empty or reserved";
            warn("state", &new, state.place, rule, report);
            renamed.insert(std::mem::replace(&mut state.key, new.clone()), new);
        }
    }
    let follow = |owner: &mut SceneValue, key| {
        if let Some(name) = owner.text(key).and_then(|old| renamed.get(old)) {
            owner.set(key, name.as_str());
        }
    };
    follow(region, "initialState");
    for transition in region.objects_in("states").flat_map(|state| state.objects_in("transitions"))
    {
        follow(transition, "target");
    }
    renamed
}

fn rename_nameless_input(machine: &mut SceneValue, report: &mut Reporter) {
    fn follow(value: &mut SceneValue, name: &str) {
        if value.key == "inputName" && value.shape == JsonShape::Scalar("".into()) {
            value.shape = JsonShape::Scalar(Json::from(name));
        }
        for child in &mut value.children {
            follow(child, name);
        }
    }
    let mut inputs: Vec<_> = machine.objects_in("inputs").collect();
    let mut names: UniqueNames = inputs.iter().filter_map(|input| input.text("name")).collect();
    inputs.retain(|input| input.text("name") == Some(""));
    if inputs.is_empty() {
        return;
    }
    let name = names.fresh("input");
    for input in inputs {
        warn("input", &name, input.place, "an input needs a name", report);
        input.set("name", name.as_str());
    }
    follow(machine, &name);
}

fn warn(kind: &str, new: &str, place: Place, rule: &str, report: &mut Reporter) {
    let message = format!("this {kind} is renamed to {}", quote(new));
    report.warning(Code::NotImported, place, message).help(rule);
}
