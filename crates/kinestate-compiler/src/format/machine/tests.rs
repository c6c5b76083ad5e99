//! The reader agrees with the table of keys.

use std::io;
use std::path::Path;

use crate::keys::{Absent, KeySpec, ObjectKind, ValueType};
use crate::{Code, Compiled, Json, Reporter, Source, compile, json};

/// For each key, this has an object in which that key has an effect.
const SAMPLE: &str = r#"{
  inputs: [{name: "n", type: "number"}, {name: "t", type: "trigger"}],
  events: [{name: "E"}],
  listeners: [{event: "pointerDown", inputName: "t", action: "set"}],
  states: {
    plain: {properties: {x: 1, y: {bind: "n"}}, transitions: [{target: "axis", after: {seconds: "n"}}]},
    axis: {type: "blend1d", blendInput: "n", blendStates: [{properties: {x: 2}}]},
    plane: {type: "blend2d", blendInput: "n", blendInputY: "n", blendStates: [
      {position: [0, 0], type: "blend2d", blendInput: "n", blendInputY: "n", blendStates: [{position: [0, 1]}]},
    ]},
    direct: {type: "blendDirect", blendStates: [{properties: {x: 3}}]},
    parallel: {
      layers: [{name: "L", states: {inner: {}}}],
      transitions: [{target: "plain", before: {frames: "n"}, conditions: [{inputName: "n", comparator: "gt", value: 1}]}],
    },
  },
}"#;

/// The tables that keys compile to, as text, or else the codes of the errors.
type Outcome = Result<String, Vec<Code>>;

fn has_error(outcome: &Outcome, code: Code) -> bool {
    outcome.as_ref().is_err_and(|codes| codes.contains(&code))
}

fn compiled(machine: &Json) -> Outcome {
    let mut no_files = |_: &Path| Err(io::ErrorKind::NotFound.into());
    match compile(Source::new("", machine.to_file()).unwrap(), None, &mut no_files) {
        Ok(Compiled { tables, .. }) => {
            let (poses, entries) = (&tables.animation.poses, &tables.animation.entries);
            Ok(format!(
                "{:?}",
                (
                    &tables.inputs,
                    &tables.states,
                    &tables.transitions,
                    &tables.tests,
                    poses,
                    entries
                )
            ))
        }
        Err(errors) => Err(errors.iter().map(|error| error.code()).collect()),
    }
}

/// For each object of `kind` in `json`, a copy of `json` in which that object has `key` set or removed.
fn variants(json: &Json, of: ValueType, change: (ObjectKind, &str, Option<&Json>)) -> Vec<Json> {
    let (kind, key, value) = change;
    let mut found = Vec::new();
    match json {
        Json::List(_) if matches!(of, ValueType::Point) => {}
        Json::List(items) => {
            for (index, item) in items.iter().enumerate() {
                for variant in variants(item, of.element().unwrap(), change) {
                    let mut items = items.clone();
                    items[index] = variant;
                    found.push(Json::List(items));
                }
            }
        }
        Json::Object(members) => {
            if of.object() == Some(kind) {
                let others = members.iter().filter(|(name, _)| name != key).cloned();
                let changed = value.map(|value| (key.to_owned(), value.clone()));
                found.push(Json::Object(others.chain(changed).collect()));
            }
            for (index, (name, member)) in members.iter().enumerate() {
                let Some(inner) = of.member(name) else { continue };
                for variant in variants(member, inner, change) {
                    let mut members = members.clone();
                    members[index].1 = variant;
                    found.push(Json::Object(members));
                }
            }
        }
        Json::Bare(_) | Json::String(_) => {}
    }
    found
}

/// What the sample compiles to, with `key` set to `value` in each object of `kind` in turn.
fn outcomes(kind: ObjectKind, key: &KeySpec, value: Option<Json>) -> Vec<Outcome> {
    let mut report = Reporter::new(Source::new("", SAMPLE).unwrap());
    let sample = Json::from(&json::parse(SAMPLE, &mut report).unwrap());
    assert_eq!(compiled(&sample).err(), None);
    let machine = ValueType::Object(ObjectKind::Machine);
    let variants = variants(&sample, machine, (kind, key.name, value.as_ref()));
    assert!(!variants.is_empty(), "the sample needs {}", kind.spec().noun);
    variants.iter().map(compiled).collect()
}

fn every_key() -> impl Iterator<Item = (ObjectKind, &'static KeySpec)> {
    let kinds = ObjectKind::all().into_iter();
    kinds.flat_map(|kind| kind.spec().keys.iter().map(move |key| (kind, key)))
}

/// A key that is never read would accept anything.
#[test]
fn every_key_is_read_and_described() {
    let nonsense = Json::List(vec![Json::List(Vec::new())]);
    for (kind, key) in every_key() {
        let outcomes = outcomes(kind, key, Some(nonsense.clone()));
        let is_refused =
            |outcome: &_| has_error(outcome, Code::WrongType) || has_error(outcome, Code::BadValue);
        assert!(outcomes.iter().any(is_refused), "{kind:?} does not read `{}`", key.name);
        assert_ne!(key.meaning, "", "{kind:?} `{}`", key.name);
    }
}

#[test]
fn leaving_a_key_out_does_what_the_table_says() {
    for (kind, key) in every_key() {
        let without = outcomes(kind, key, None);
        let is_missed = without.iter().all(|outcome| has_error(outcome, Code::BadValue));
        assert_eq!(is_missed, key.absent == Absent::Required, "{kind:?} `{}`", key.name);
        if let Absent::Default(value) = key.absent {
            let with = outcomes(kind, key, Some(value.into()));
            assert!(without == with, "{kind:?} `{}` has another default", key.name);
        }
    }
}
