//! Reading a machine file into a [`Document`]. This checks shapes; the compiler checks names.

mod allow;
mod size;
mod state;
mod transition;

use crate::document::{Document, Input, InputType, Listener, Literal, Property};
use crate::json::{self, Fields, Keys, Value, decimal_of};
use crate::words::{INPUT_TYPES, LISTENER_ACTIONS, POINTER_EVENTS};
use crate::{Code, Reporter};

const ROOT_KEYS: &[&str] = &[
    "version",
    "name",
    "inputs",
    "events",
    "listeners",
    "properties",
    "initialState",
    "states",
    "layers",
];
const INPUT_KEYS: &[&str] = &["name", "type", "defaultValue", "buffer"];
const LISTENER_KEYS: &[&str] = &["event", "inputName", "action", "value"];

impl Reporter {
    /// `None` if the file is too far from a machine for more errors to help.
    pub(crate) fn document(&mut self, root: &Value<'_>) -> Option<Document> {
        let has = |key| Fields::peek(root).is_some_and(|fields| fields.get(key).is_some());
        if has("tracks") && !has("states") && !has("layers") {
            self.error(Code::BadValue, json::place(root), "this is a timeline, not a machine")
                .help("a state of a machine plays it: name it in that state's `timeline`");
            return None;
        }
        if let Some(version) = Fields::peek(root).and_then(|fields| fields.get("version")) {
            self.check_version(version)?;
        }
        self.check_size(root)?;
        let fields = self.fields(root, "a machine", ROOT_KEYS, Keys::Closed)?;
        self.allowances(fields, fields.place);
        let declares_events =
            fields.get("events").is_some_and(|events| events.as_array().is_some());
        let events = self.list(fields, "events", Self::name);
        Some(Document {
            name: self.optional(fields, "name", Self::text),
            inputs: self.list(fields, "inputs", Self::input),
            events: declares_events.then_some(events),
            listeners: self.list(fields, "listeners", Self::listener),
            properties: self.properties(fields),
            regions: self.regions(fields),
        })
    }

    fn check_version(&mut self, version: &Value<'_>) -> Option<()> {
        if decimal_of(version).is_some_and(|version| version.to_f32() == 1.0) {
            return Some(());
        }
        self.error(
            Code::BadValue,
            json::place(version),
            "this release reads version 1 of the machine format",
        )
        .help("a file of a later version needs a later Kinestate");
        None
    }

    fn input(&mut self, value: &Value<'_>) -> Option<Input> {
        let fields = self.fields(value, "an input", INPUT_KEYS, Keys::Closed)?;
        self.allowances(fields, fields.place);
        let name = self.required(fields, "name", Self::name);
        let kind = self.required(fields, "type", |report, kind| report.word(kind, INPUT_TYPES));
        let kind = kind.map(|kind| kind.value);
        let has_default = kind != Some(InputType::Trigger);
        let default =
            has_default.then(|| self.optional(fields, "defaultValue", Self::scalar)).flatten();
        let buffer = self.optional(fields, "buffer", Self::time);
        Some(Input { name: name?, kind, default, buffer })
    }

    fn listener(&mut self, value: &Value<'_>) -> Option<Listener> {
        let fields = self.fields(value, "a listener", LISTENER_KEYS, Keys::Closed)?;
        let event =
            self.required(fields, "event", |report, event| report.word(event, POINTER_EVENTS));
        let action =
            self.required(fields, "action", |report, action| report.word(action, LISTENER_ACTIONS));
        let value = self.optional(fields, "value", Self::scalar);
        let input = self.required(fields, "inputName", Self::text)?;
        Some(Listener { event: event.map(|event| event.value), input, action, value })
    }

    fn properties(&mut self, fields: Fields<'_>) -> Vec<Property> {
        let members = self
            .optional(fields, "properties", |report, value| report.members(value, "`properties`"));
        let property = |member| {
            let name = json::key(member);
            let value = match &member.value {
                Value::StringLit(text) => Literal::Text(text.value.to_string()),
                Value::BooleanLit(flag) => Literal::Bool(flag.value),
                Value::NumberLit(_) => Literal::Number(self.number(&member.value)?),
                other => return self.wrong_type(other, "a number, a bool or a string"),
            };
            self.check_name(&name).then_some(Property { name, value })
        };
        members.into_iter().flatten().filter_map(property).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The keys of `properties` in the part of the schema at `path`, without the free ones.
    fn schema_keys(path: &[&str]) -> Vec<String> {
        let parsed =
            jsonc_parser::parse_to_ast(crate::SCHEMA, &Default::default(), &Default::default());
        let root = parsed.unwrap().value.unwrap();
        let part = path
            .iter()
            .chain(&["properties"])
            .fold(&root, |part, key| Fields::peek(part).unwrap().get(key).unwrap());
        let keys =
            part.as_object().unwrap().properties.iter().map(|member| json::key(member).value);
        keys.filter(|key| key != "description" && !key.starts_with('$')).collect()
    }

    #[test]
    fn the_schema_has_the_keys_that_are_read() {
        assert_eq!(schema_keys(&[]), ROOT_KEYS);
        for (name, keys) in [
            ("input", INPUT_KEYS),
            ("listener", LISTENER_KEYS),
            ("layer", state::LAYER_KEYS),
            ("state", state::STATE_KEYS),
            ("blendEntry", state::ENTRY_KEYS),
            ("transition", transition::TRANSITION_KEYS),
            ("condition", transition::CONDITION_KEYS),
        ] {
            assert_eq!(schema_keys(&["$defs", name]), keys, "{name}");
        }
    }
}
