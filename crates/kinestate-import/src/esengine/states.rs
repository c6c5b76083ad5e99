//! Repairing regions, states and blends.

use std::collections::{HashMap, HashSet};

use kinestate_compiler::mention::Mentioned;
use kinestate_compiler::text::quote;
use kinestate_compiler::words::{ANY, ENTRY, EXIT};
use kinestate_compiler::{Code, Json};

use super::properties;
use super::refusals::Refusals;
use super::transitions::{self, SourceTimelines};
use super::tree::{JsonShape, SceneValue};
use crate::json::object;
use crate::names::UniqueNames;

struct StateRepair<'a, 'r> {
    refusals: &'a mut Refusals<'r>,
    input_names: UniqueNames,
    /// Number inputs that blends need and the machine lacks, by the name that the blends used.
    new_inputs: HashMap<String, String>,
    /// Their names, in the order in which they were needed.
    declared: Vec<String>,
    /// The bools that the current region copies to numbers.
    copied: HashSet<String>,
    /// The transitions that do so.
    copiers: Vec<Json>,
    path_bytes: usize,
}

/// Returns `None` after reporting an error.
pub(super) fn repair(machine: &mut SceneValue, refusals: &mut Refusals<'_>) -> Option<()> {
    refusals.require_objects(machine, "layers");
    let input_names = machine.objects_in("inputs").filter_map(|input| input.text("name")).collect();
    let mut repair = StateRepair {
        refusals,
        input_names,
        new_inputs: HashMap::new(),
        declared: Vec::new(),
        copied: HashSet::new(),
        copiers: Vec::new(),
        path_bytes: 0,
    };
    properties::repair(machine, &mut repair.path_bytes, repair.refusals)?;
    for region in machine.regions() {
        repair.region(region)?;
    }
    for name in repair.declared {
        let inputs = machine.get_or_insert("inputs", Json::List(vec![]));
        let input = object([("name", Json::String(name)), ("type", "number".into())]);
        inputs.children.push(SceneValue::new("", input, inputs.place));
    }
    refusals.remove_members(machine, &["inputs", "listeners", "layers", "states"]);
    Some(())
}

impl StateRepair<'_, '_> {
    fn region(&mut self, region: &mut SceneValue) -> Option<()> {
        if let Some(states) = region.get("states").filter(|all| all.shape != JsonShape::Object)
            && let Some(error) = self.refusals.of(states)
        {
            self.refusals.warn(states.place, "`states` is left out", error);
            region.remove("states");
        }
        let states = region.get_mut("states").map_or(&mut [][..], |all| &mut all.children);
        let real = states.iter().filter(|state| ![ANY, ENTRY, EXIT].contains(&state.key.as_str()));
        let playing: Vec<_> = real.map(plays_timeline).collect();
        for state in states {
            let timelines = match state.key.as_str() {
                ANY if !playing.contains(&false) => SourceTimelines::All,
                ANY if playing.contains(&true) => SourceTimelines::Some,
                ANY => SourceTimelines::None,
                _ if plays_timeline(state) => SourceTimelines::All,
                _ => SourceTimelines::None,
            };
            self.state(state, timelines)?;
        }
        self.initial_state(region);
        self.copied.clear();
        if !self.copiers.is_empty() {
            let states = region.get_or_insert("states", Json::Object(vec![]));
            let any = states.get_or_insert(ANY, Json::Object(vec![]));
            let SceneValue { children, place, .. } =
                any.get_or_insert("transitions", Json::List(vec![]));
            children
                .splice(..0, self.copiers.drain(..).map(|json| SceneValue::new("", json, *place)));
        }
        Some(())
    }

    /// ESEngine did not run a region whose initial state was missing.
    fn initial_state(&mut self, region: &mut SceneValue) {
        let Some(initial) = region.get("initialState") else { return };
        let (Some(error), place) = (self.refusals.of(initial), initial.place) else { return };
        let states = region.get_or_insert("states", Json::Object(vec![]));
        let mut names: UniqueNames = states.children.iter().map(|state| &state.key).collect();
        let name = names.fresh("idle");
        self.refusals.warn(
            place,
            &format!("this starts in a new, empty state {}", quote(&name)),
            error,
        );
        states.set(&name, Json::Object(vec![]));
        region.set("initialState", name.as_str());
    }

    fn state(&mut self, state: &mut SceneValue, timelines: SourceTimelines) -> Option<()> {
        let Some(error) = self.refusals.of(state) else { return Some(()) };
        if state.shape != JsonShape::Object {
            self.refusals.warn(state.place, "this state is left empty", error);
            *state = SceneValue::new(&state.key, Json::Object(vec![]), state.place);
            return Some(());
        }
        let is_blend = state.text("type").is_some_and(|kind| kind.eq_ignore_ascii_case("blend1d"));
        if is_blend
            && error.place().start == state.written.start
            && state.text("blendInput").is_none_or(str::is_empty)
        {
            self.refusals.warn(state.place, "this state shows nothing", error);
            state.remove("blendStates");
        }
        transitions::repair(state, timelines, self.refusals);
        self.weight_input(state, "blendInput");
        self.refusals.require_objects(state, "blendStates");
        for entry in state.objects_in("blendStates") {
            self.weight_input(entry, "mixInput");
            properties::repair(entry, &mut self.path_bytes, self.refusals)?;
            self.refusals.remove_members(entry, &[]);
        }
        properties::repair(state, &mut self.path_bytes, self.refusals)?;
        self.refusals.remove_members(state, &["transitions", "blendStates"]);
        Some(())
    }

    /// A blend needs a number. ESEngine read a missing input as 0, and a bool as 0 or 1.
    fn weight_input(&mut self, owner: &mut SceneValue, key: &str) {
        let Some((old, error)) = owner.text(key).zip(self.refusals.of_member(owner, key)) else {
            return;
        };
        let is_bool = error.code() == Code::WrongType;
        let new = self.new_inputs.entry(old.into()).or_insert_with(|| {
            let wanted =
                if is_bool { format!("{}_weight", old.replace('"', "'")) } else { old.into() };
            self.declared.push_mut(self.input_names.fresh(&wanted)).clone()
        });
        let value = if is_bool { "which is 1 while that is true" } else { "which starts at 0" };
        let change =
            format!("in place of {} this reads a new number {}, {value}", quote(old), quote(new));
        self.refusals.warn(owner.get(key).map_or(owner.place, |key| key.place), &change, error);
        if is_bool && self.copied.insert(old.into()) {
            self.copiers.extend([false, true].map(|value| copier(old, value, new)));
        }
        // The name may be the same, so the old member must go for its error to go with it.
        owner.remove(key);
        owner.set(key, new.as_str());
    }
}

/// A transition with no target that sets `number` in each update in which `flag` has `value`.
fn copier(flag: &str, value: bool, number: &str) -> Json {
    let condition =
        [("inputName", flag.into()), ("comparator", "eq".into()), ("value", value.into())];
    let command = format!("set {} {}", Mentioned::Input.spell(number), u8::from(value));
    object([
        ("conditions", Json::List(vec![object(condition)])),
        ("actions", Json::List(vec![Json::String(command)])),
        ("interrupt", true.into()),
    ])
}

fn plays_timeline(state: &SceneValue) -> bool {
    !matches!(state.text("type"), Some("blend1d" | "blendDirect"))
        && state.text("timeline").is_some_and(|path| !path.is_empty())
}
