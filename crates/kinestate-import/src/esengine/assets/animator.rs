//! `.esanimator`: parameters, layers, nested machines and their transitions.

use kinestate_compiler::mention::Mentioned;
use kinestate_compiler::text::quote;
use kinestate_compiler::words::ANY;
use kinestate_compiler::{Code, Json, limits};

use super::regions::AssetRegion;
use super::value::{AssetValue, Read};
use super::{AssetImporter, JsonMembers};
use crate::inputs::{ImportedInputKind, ImportedTest, when};
use crate::json::{flag, milliseconds, object, optional, unless};
use crate::warnings::Located;
use crate::{layout, names};

/// The newest `version` that is known.
const VERSION: f32 = 2.0;
/// The keys of the controller, a layer and a nested machine alike.
const SCOPE: [&str; 3] = ["states", "initialState", "anyStateTransitions"];
const STATE: [&str; 12] = [
    "name",
    "x",
    "y",
    "transitions",
    "stateMachine",
    "motion",
    "clip",
    "blend",
    "spine",
    "loop",
    "speed",
    "speedParameter",
];

impl AssetImporter<'_> {
    pub(super) fn animator(&mut self, root: AssetValue<'_>) -> Read<JsonMembers> {
        if root.number("version")?.is_some_and(|version| version > VERSION) {
            let message = format!("this release reads `.esanimator` files up to version {VERSION}");
            return Err(root.required("version")?.error(Code::BadValue, message));
        }
        self.leave_out_others(root, &[&SCOPE[..], &["version", "parameters", "layers"]].concat());
        for parameter in root.list("parameters")? {
            let (kind, default) = match &*parameter.text("type")?.to_lowercase() {
                "float" => (ImportedInputKind::Number, parameter.number("default")?),
                "bool" => (ImportedInputKind::Bool, parameter.flag("default")?.map(f32::from)),
                "trigger" => (ImportedInputKind::Trigger, None),
                _ => {
                    return Err(parameter.error(
                        Code::BadValue,
                        "expected a `type` of `float`, `bool` or `trigger`",
                    ));
                }
            };
            let declaration = (parameter.text("name")?, kind, default.unwrap_or(0.0));
            self.inputs.declare(&parameter, declaration, &mut self.warnings);
        }
        let layers = root.list("layers")?;
        if layers.is_empty() {
            return self.layer(root, "", Vec::new());
        }
        let own_names = layers.iter().map(|layer| layer.text("name"));
        let wanted = own_names.chain([Ok("Base")]).collect::<Read<Vec<_>>>()?;
        let names = names::for_siblings(&wanted);
        let mut written = vec![self.named_layer(root, &names[layers.len()], Vec::new())?];
        for ((layer, name), wanted) in layers.into_iter().zip(&names).zip(wanted) {
            self.warnings.renamed(&layer, "layer", wanted, name);
            self.leave_out_others(layer, &[&SCOPE[..], &["name", "weight", "blend"]].concat());
            let settings = vec![
                ("weight", unless(1.0, layer.number("weight")?.unwrap_or(1.0))),
                ("additive", flag(layer.text("blend")? == "additive")),
            ];
            written.push(self.named_layer(layer, name, settings)?);
        }
        Ok(vec![("layers", Json::List(written))])
    }

    fn named_layer(
        &mut self,
        scope: AssetValue<'_>,
        name: &str,
        settings: JsonMembers,
    ) -> Read<Json> {
        let members = self.layer(scope, &format!("{name}/"), settings)?;
        Ok(object([("name", name.into())].into_iter().chain(members)))
    }

    fn layer(
        &mut self,
        scope: AssetValue<'_>,
        prefix: &str,
        settings: JsonMembers,
    ) -> Read<JsonMembers> {
        let (region, positions) = self.scope(scope, 1)?;
        self.layout.place(prefix, &positions);
        Ok([vec![("crossfade", true.into())], settings, region].concat())
    }

    /// The keys of a region, and the positions of its states.
    fn scope(
        &mut self,
        scope: AssetValue<'_>,
        depth: usize,
    ) -> Read<(JsonMembers, Vec<layout::EditorNode>)> {
        if depth > limits::STATE_DEPTH {
            return Err(scope.past_limit(&format!("{} levels of states", limits::STATE_DEPTH)));
        }
        let region = self.region(scope)?;
        let (mut states, mut inside) = (Vec::new(), Vec::new());
        for (name, state) in &region.states {
            self.leave_out_others(*state, &STATE);
            let (mut members, positions) = match state.get("stateMachine") {
                Some(machine) => self.scope(machine, depth + 1)?,
                None => (self.played(*state)?, Vec::new()),
            };
            let transitions =
                self.transitions(&region, state.list("transitions")?, Some((name, *state)))?;
            members.push(("transitions", Json::List(transitions)));
            states.push((name.clone(), object(members)));
            inside.push(positions);
        }
        let any_state = self.transitions(&region, scope.list("anyStateTransitions")?, None)?;
        if !any_state.is_empty() {
            states.push((ANY.into(), object([("transitions", Json::List(any_state))])));
        }
        let members = vec![
            ("initialState", self.initial(&region, scope, "initialState")?),
            ("states", Json::Object(states)),
        ];
        Ok((members, region.positions(inside)?))
    }

    /// The transitions of a `source` with its name, or else of any state.
    fn transitions(
        &mut self,
        region: &AssetRegion<'_>,
        list: Vec<AssetValue<'_>>,
        source: Option<(&str, AssetValue<'_>)>,
    ) -> Read<Vec<Json>> {
        let mut written = Vec::new();
        for transition in list {
            self.leave_out_others(transition, &["to", "conditions", "duration", "hasExitTime"]);
            let target =
                self.state_named(region, (transition, "to"), "the transition is left out")?;
            let Some(target) = target else { continue };
            let conditions = transition.list("conditions")?.into_iter();
            let mut tests = conditions.map(|it| self.condition(it)).collect::<Read<Vec<_>>>()?;
            let mut waits = transition.flag("hasExitTime")? == Some(true);
            if let Some(machine) =
                source.and_then(|(_, state)| state.get("stateMachine")).filter(|_| waits)
            {
                let name = source.map_or("", |(name, _)| name);
                tests.push(ImportedTest::Text(format!(
                    "({})",
                    finished(machine, name)?.join(" || ")
                )));
                waits = false;
            }
            let is_momentary = waits || tests.iter().any(|test| test.trigger().is_some());
            written.push(object([
                ("target", target.into()),
                ("when", when(&tests)),
                ("exitTime", optional(waits.then_some(1.0))),
                ("duration", milliseconds(transition.number("duration")?.unwrap_or(0.0).into())),
                ("interrupt", flag(source.is_none())),
                ("reenter", flag(!is_momentary && source.is_some_and(|(name, _)| name == target))),
            ]));
        }
        Ok(written)
    }

    fn condition(&mut self, condition: AssetValue<'_>) -> Read<ImportedTest> {
        let (name, op) = (condition.text("param")?, condition.text("op")?.to_lowercase());
        let (kind, operator) = match &*op {
            "gt" => (ImportedInputKind::Number, ">"),
            "lt" => (ImportedInputKind::Number, "<"),
            "eq" => (ImportedInputKind::Number, "=="),
            "neq" => (ImportedInputKind::Number, "!="),
            "true" | "false" => (ImportedInputKind::Bool, ""),
            "trigger" => (ImportedInputKind::Trigger, ""),
            _ => {
                return Err(
                    condition.error(Code::BadValue, format!("there is no `op` {}", quote(&op)))
                );
            }
        };
        let input = self.inputs.used(&condition, name, kind, &mut self.warnings);
        Ok(match kind {
            ImportedInputKind::Number => {
                ImportedTest::comparison(input, operator, condition.number("value")?.unwrap_or(0.0))
            }
            ImportedInputKind::Bool | ImportedInputKind::Trigger => {
                ImportedTest::truth(input, op != "false")
            }
        })
    }
}

/// For each innermost state of the nested machine at `path`, the test that its clip has ended.
fn finished(machine: AssetValue<'_>, path: &str) -> Read<Vec<String>> {
    let states = machine.list("states")?;
    let wanted = states.iter().map(|state| state.text("name")).collect::<Read<Vec<_>>>()?;
    let mut tests = Vec::new();
    for (state, name) in states.iter().zip(names::for_siblings(&wanted)) {
        let path = format!("{path}/{name}");
        match state.get("stateMachine") {
            Some(inner) => tests.extend(finished(inner, &path)?),
            None => tests.push(format!("progress({}) == 1", Mentioned::State.spell(&path))),
        }
    }
    Ok(if tests.is_empty() { vec!["false".into()] } else { tests })
}
