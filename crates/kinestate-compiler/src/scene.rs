//! Machines inside ESEngine's scenes and prefabs.

use std::sync::Arc;

use crate::json::{self, Fields, Value};
use crate::text::{one_of, quote};
use crate::{Code, Diagnostic, Json, Place, Reporter, Source};

const COMPONENT: &str = "StateMachine";

/// A machine that a scene holds.
#[derive(Debug)]
pub struct Embedded {
    /// The name of its entity.
    pub entity: String,
    /// Its text as a machine file of its own.
    pub text: String,
}

struct Found<'v> {
    entity: &'v str,
    /// Where its entity is named.
    place: Place,
    definition: &'v Value<'v>,
}

/// Every machine of a scene or prefab, or those of one `entity`, in file order.
pub fn extract(
    source: &Arc<Source>,
    entity: Option<&str>,
) -> Result<Vec<Embedded>, Vec<Diagnostic>> {
    let mut report = Reporter::new(source.clone());
    let extracted = json::parse(source.text(), &mut report).and_then(|root| {
        let found = search(&root, entity, &mut report)?;
        let embedded = |found: Found<'_>| Embedded {
            entity: found.entity.into(),
            text: Json::from(found.definition).to_file(),
        };
        Some(found.into_iter().map(embedded).collect())
    });
    extracted.ok_or_else(|| report.finish())
}

/// The machine in a file: its root or, in a scene, the only one or that of `entity`.
pub(crate) fn definition<'v>(
    root: &'v Value<'v>,
    entity: Option<&str>,
    report: &mut Reporter,
) -> Option<&'v Value<'v>> {
    if Fields::peek(root).is_none_or(|root| root.get("entities").is_none()) {
        return Some(root);
    }
    let found = search(root, entity, report)?;
    let [first, second, ..] = &found[..] else { return found.first().map(|only| only.definition) };
    if found.iter().all(|other| other.entity == first.entity) {
        let message = format!(
            "{} state machines belong to an entity named {}",
            found.len(),
            quote(first.entity)
        );
        report
            .error(Code::Duplicate, second.place, message)
            .help("`kinestate import` writes each out as a file of its own");
    } else {
        let names = one_of(found.iter().take(16).map(|found| found.entity));
        report
            .error(
                Code::BadValue,
                first.place,
                format!("this file holds {} state machines", found.len()),
            )
            .help(format!("choose one with `--entity NAME`: {names}"));
    }
    None
}

/// At least one machine, or else an error that says why there is none.
fn search<'v>(
    root: &'v Value<'v>,
    wanted: Option<&str>,
    report: &mut Reporter,
) -> Option<Vec<Found<'v>>> {
    let items = |fields: Fields<'v>, key| {
        let list = fields.get(key).and_then(Value::as_array);
        list.into_iter().flat_map(|list| &list.elements).filter_map(Fields::peek)
    };
    let string = |fields: Fields<'v>, key| fields.get(key)?.as_string_lit();
    let (mut found, mut unrelated) = (Vec::new(), None);
    for entity in Fields::peek(root).into_iter().flat_map(|root| items(root, "entities")) {
        let (name, place) = string(entity, "name")
            .map_or(("", entity.place), |name| (&name.value, json::place(name)));
        for component in items(entity, "components") {
            let Some(kind) = string(component, "type").filter(|kind| kind.value == COMPONENT)
            else {
                continue;
            };
            let Some(definition) = component.get("data") else { continue };
            if !is_unrelated(definition) {
                found.push(Found { entity: name, place, definition });
            } else if wanted.is_none_or(|wanted| wanted == name) {
                unrelated.get_or_insert(json::place(kind));
            }
        }
    }
    let names: Vec<_> = found.iter().map(|found| found.entity).collect();
    found.retain(|found| wanted.is_none_or(|wanted| wanted == found.entity));
    if !found.is_empty() {
        return Some(found);
    }
    let start = Place { start: json::place(root).start, end: json::place(root).start + 1 };
    match (unrelated, wanted) {
        (Some(place), _) => _ = report
            .error(Code::BadValue, place, format!("no state machine here: this `{COMPONENT}` is the unrelated component of the same name"))
            .help("it holds only `current` and `previous`, and no states"),
        _ if Fields::peek(root).is_none_or(|root| root.get("entities").is_none()) => _ = report
            .error(Code::BadValue, start, "this is not a scene or a prefab: it has no `entities`")
            .help("a machine file needs no import"),
        (None, Some(wanted)) if !names.is_empty() => report.unknown("state machine on an entity named", wanted, start, names),
        _ => _ = report
            .error(Code::BadValue, start, "this file holds no state machine")
            .help(format!("no entity has a `{COMPONENT}` component")),
    }
    None
}

fn is_unrelated(definition: &Value<'_>) -> bool {
    Fields::peek(definition).is_some_and(|fields| {
        let has = |keys: [&str; 2]| keys.iter().any(|key| fields.given(key).is_some());
        has(["current", "previous"]) && !has(["states", "layers"])
    })
}
