//! `.esfsm`: states with named actions, and transitions on triggers, named conditions and a blackboard.

use kinestate_compiler::mention::{Mentioned, is_function, is_name_character};
use kinestate_compiler::text::quote;
use kinestate_compiler::{Code, Json};

use super::regions::AssetRegion;
use super::value::{AssetValue, Read};
use super::{AssetImporter, JsonMembers};
use crate::inputs::{ImportedInputKind, ImportedTest, Input, when};
use crate::json::{flag, object};
use crate::warnings::Located;

const OPERATORS: [&str; 6] = ["==", "!=", "<", "<=", ">", ">="];

impl AssetImporter<'_> {
    pub(super) fn fsm(&mut self, root: AssetValue<'_>) -> Read<JsonMembers> {
        let region = self.region(root)?;
        self.leave_out_others(root, &["version", "initial", "states"]);
        // A comparison with a value tells the type of a key, so those are read before the rest.
        for (_, state) in &region.states {
            for transition in state.list("transitions")? {
                for guard in guards(transition)? {
                    if OPERATORS.contains(&guard.text("op")?) {
                        self.guard(guard)?;
                    }
                }
            }
        }
        let mut states = Vec::new();
        for (name, state) in &region.states {
            states.push((name.clone(), self.fsm_state(&region, name, *state)?));
        }
        self.layout.place("", &region.positions(Vec::new())?);
        Ok(vec![
            ("initialState", self.initial(&region, root, "initial")?),
            ("states", Json::Object(states)),
        ])
    }

    fn fsm_state(
        &mut self,
        region: &AssetRegion<'_>,
        name: &str,
        state: AssetValue<'_>,
    ) -> Read<Json> {
        self.leave_out_others(
            state,
            &["name", "x", "y", "onEnter", "onUpdate", "onExit", "transitions"],
        );
        let mut transitions = Vec::new();
        for transition in state.list("transitions")? {
            self.leave_out_others(transition, &["to", "trigger", "condition", "guard"]);
            let target =
                self.state_named(region, (transition, "to"), "the transition is left out")?;
            let Some(target) = target else { continue };
            let tests = self.fsm_tests(transition)?;
            let restarts = target == name && tests.iter().all(|test| test.trigger().is_none());
            transitions.push(object([
                ("target", target.into()),
                ("when", when(&tests)),
                ("reenter", flag(restarts)),
            ]));
        }
        // ESEngine runs `onUpdate` when no transition is taken, and so does a last one with no target.
        let each_update = self.commands(state, "onUpdate")?;
        transitions.extend(
            (!each_update.is_empty()).then(|| object([("actions", Json::List(each_update))])),
        );
        Ok(object([
            ("onEnter", Json::List(self.commands(state, "onEnter")?)),
            ("onExit", Json::List(self.commands(state, "onExit")?)),
            ("transitions", Json::List(transitions)),
        ]))
    }

    /// The command for the action in `key`, if there is one.
    fn commands(&mut self, state: AssetValue<'_>, key: &str) -> Read<Vec<Json>> {
        let Some(action) = state.get(key) else { return Ok(Vec::new()) };
        let name = if action.is_object() { action.text("name")? } else { state.text(key)? };
        if name.is_empty() {
            return Ok(Vec::new());
        }
        let mut words = vec![name.to_owned()];
        let params = action.get("params").into_iter().flat_map(AssetValue::members);
        words.extend(action.get("arg").into_iter().chain(params).map(
            |value| match value.to_json() {
                Json::String(text) => text,
                other => other.to_string(),
            },
        ));
        let whole = words.join(" ").replace(|c: char| c.is_control() || c == '"', "_");
        if whole != name {
            let difference = "an action here has only a plain name, and no argument";
            self.warnings.add(
                &action,
                difference,
                &format!("the game is asked for {}", quote(&whole)),
            );
        }
        Ok(vec![Json::String(format!("do {}", Mentioned::Input.spell(&whole)))])
    }

    fn fsm_tests(&mut self, transition: AssetValue<'_>) -> Read<Vec<ImportedTest>> {
        let mut tests = Vec::new();
        let (trigger, condition) = (transition.text("trigger")?, transition.text("condition")?);
        if !trigger.is_empty() {
            tests.push(ImportedTest::truth(
                self.blackboard(transition, trigger, ImportedInputKind::Trigger),
                true,
            ));
        }
        if !condition.is_empty() {
            let mut name = condition.replace(|c| !is_name_character(c), "_");
            if is_function(&name) || name == "in" || Mentioned::Input.spell(&name) != name {
                name.insert(0, '_');
            }
            self.warnings.renamed(&transition.required("condition")?, "guard", condition, &name);
            tests.push(ImportedTest::Text(format!("{name}()")));
        }
        for guard in guards(transition)? {
            tests.push(self.guard(guard)?);
        }
        Ok(tests)
    }

    fn guard(&mut self, guard: AssetValue<'_>) -> Read<ImportedTest> {
        let (key, op) = (guard.text("key")?, guard.text("op")?);
        if let "truthy" | "falsy" = op {
            return Ok(ImportedTest::truth(
                self.blackboard(guard, key, ImportedInputKind::Bool),
                op == "truthy",
            ));
        }
        let Some(operator) = OPERATORS.into_iter().find(|&known| known == op) else {
            return Err(guard.error(Code::BadValue, format!("there is no `op` {}", quote(op))));
        };
        let (kind, value) = match (guard.required("value")?.scalar(), guard.flag("value")) {
            (Some(Json::String(text)), _) if matches!(op, "==" | "!=") => {
                let input =
                    self.blackboard(guard, &format!("{key}_is_{text}"), ImportedInputKind::Bool);
                let instead =
                    format!("the bool {} says whether they are equal", quote(&input.name));
                self.warnings.add(&guard, "this compares text, which no input holds", &instead);
                return Ok(ImportedTest::truth(input, op == "=="));
            }
            (_, Ok(Some(value))) => (ImportedInputKind::Bool, f32::from(value)),
            _ => (ImportedInputKind::Number, guard.number("value")?.unwrap_or(0.0)),
        };
        Ok(ImportedTest::comparison(self.blackboard(guard, key, kind), operator, value))
    }

    /// The input for a key of the blackboard, which its first use declares.
    fn blackboard(&mut self, at: AssetValue<'_>, key: &str, kind: ImportedInputKind) -> Input {
        let is_trigger = kind == ImportedInputKind::Trigger;
        let known = self.inputs.get(key).cloned();
        match known {
            // ESEngine keeps triggers apart from values, so one of each may share a name.
            Some(input) if (input.kind == ImportedInputKind::Trigger) != is_trigger => {
                let other = format!("{key}_{}", if is_trigger { "trigger" } else { "value" });
                self.warnings.renamed(&at, "input", key, &other);
                self.blackboard(at, &other, kind)
            }
            Some(input) => input,
            None => self.inputs.declare(&at, (key, kind, 0.0), &mut self.warnings),
        }
    }
}

/// A transition has one guard, or a list.
fn guards(transition: AssetValue<'_>) -> Read<Vec<AssetValue<'_>>> {
    match transition.get("guard") {
        Some(only) if only.is_object() => Ok(vec![only]),
        _ => transition.list("guard"),
    }
}
