//! Repairing inputs and listeners.

use std::collections::{HashMap, HashSet};

use kinestate_compiler::text::quote;
use kinestate_compiler::{Code, Diagnostic};

use super::refusals::Refusals;
use super::tree::SceneValue;

pub(super) fn repair_declarations(machine: &mut SceneValue, refusals: &mut Refusals<'_>) {
    refusals.require_objects(machine, "inputs");
    let Some(SceneValue { children: inputs, .. }) = machine.get_mut("inputs") else { return };
    // In ESEngine the last input of a name won, so the list is walked backwards.
    let mut duplicates = HashMap::<String, &Diagnostic>::new();
    inputs.reverse();
    inputs.retain_mut(|input| {
        let name = input.text("name").map(str::to_owned);
        let useless =
            name.as_ref().map_or(refusals.of(input), |name| duplicates.get(name).copied());
        if let Some(error) = useless {
            refusals.warn(input.place, "this input is left out", error);
            return false;
        }
        let (Some(name), Some(error)) = (name, refusals.of(input)) else { return true };
        if let Some(error) = refusals.of_member(input, "name") {
            duplicates.insert(name, error);
        } else if input.text("type").is_none() || refusals.of_member(input, "type").is_some() {
            refusals.warn(input.place, "this input becomes a bool that starts false", error);
            input.set("type", "bool");
            input.remove("defaultValue");
        } else {
            refusals.remove_members(input, &[]);
        }
        true
    });
    inputs.reverse();
}

pub(super) fn repair_listeners(machine: &mut SceneValue, refusals: &mut Refusals<'_>) {
    refusals.require_objects(machine, "listeners");
    let Some(listeners) = machine.get_mut("listeners") else { return };
    let mut toggled = HashSet::new();
    listeners.children.retain(|listener| {
        let Some(error) = refusals.of(listener) else { return true };
        let toggles_a_number = error.code() == Code::WrongType
            && listener.text("action").is_some()
            && refusals.of_member(listener, "action").is_some();
        let Some(input) = listener.text("inputName").filter(|_| toggles_a_number) else {
            refusals.warn(listener.place, "this listener is left out", error);
            return false;
        };
        // ESEngine's `toggle` stored a bool, whatever the input's type.
        refusals.warn(listener.place, &format!("{} becomes a bool", quote(input)), error);
        toggled.insert(input.to_owned());
        true
    });
    for input in machine.objects_in("inputs") {
        if input.text("name").is_some_and(|name| toggled.contains(name)) {
            input.set("type", "bool");
        }
    }
}
