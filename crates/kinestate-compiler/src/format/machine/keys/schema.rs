//! The JSON Schema of a machine file, generated from the table of keys.

use super::{Absent, KeySpec, ObjectKind, ValueType};
use crate::mention::Mentioned;
use crate::words::PROPERTY_KINDS;
use crate::{Code, Json};

const TIME_PATTERN: &str =
    r"^$|^\s*\+?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?\s*[mM]?[sS]\s*$|^\s*[0-9]+\s*[fF]\s*$";
const PARAM_PATTERN: &str = r"\$\{[^}]+\}";
const NAME_PATTERN: &str = "^[^/]+$";
const COMMANDS: &str = "`set INPUT EXPRESSION`, `add INPUT EXPRESSION`, `fire TRIGGER`, \
                        `send EVENT`, `send EVENT { FIELD: EXPRESSION }`, `request STATE` or `do NAME`.";

/// The keywords of one schema, in order.
type Keywords = Vec<(&'static str, Json)>;

/// The JSON Schema of a machine file.
pub fn schema() -> String {
    let objects = ObjectKind::all().into_iter().filter(|&kind| kind != ObjectKind::Machine);
    let objects = objects.map(|kind| (kind.spec().name, object(of_object(kind))));
    let mut schema = vec![
        ("$schema", "https://json-schema.org/draft/2020-12/schema".into()),
        ("title", "Kinestate machine".into()),
    ];
    schema.extend(of_object(ObjectKind::Machine));
    schema.push(("$defs", object(shared_types().into_iter().chain(objects))));
    object(schema).to_file()
}

/// The types that many keys have, and that are too long to repeat.
fn shared_types() -> [(&'static str, Json); 7] {
    let codes = strings(Code::WARNINGS.iter().map(|code| code.as_str()));
    let seconds = object([typed("number"), ("minimum", 0.0.into())]);
    let with_unit = object([typed("string"), ("pattern", TIME_PATTERN.into())]);
    let time = [
        ("anyOf", Json::List(vec![seconds, with_unit, object([reference("param")])])),
        ("examples", strings(["400ms", "1.5s", "12f"])),
    ];
    let literal = object([("type", strings(["number", "boolean", "string"]))]);
    let property = [
        literal.clone(),
        object([reference(ObjectKind::Binding.spec().name)]),
        object([reference("properties")]),
    ];
    let property = object([("anyOf", Json::List(property.into()))]);
    let states = [
        typed("object"),
        ("propertyNames", object([("pattern", NAME_PATTERN.into())])),
        ("additionalProperties", object([reference(ObjectKind::State.spec().name)])),
    ];
    [
        ("allow", object([("items", object([("enum", codes)]))])),
        ("param", object([typed("string"), ("pattern", PARAM_PATTERN.into())])),
        ("time", object(time)),
        ("command", object([("description", COMMANDS.into()), typed("string")])),
        ("params", object([typed("object"), ("additionalProperties", literal)])),
        ("properties", object([typed("object"), ("additionalProperties", property)])),
        ("states", object(states)),
    ]
}

fn of_object(kind: ObjectKind) -> Keywords {
    let mut keywords = vec![
        ("description", kind.spec().meaning.into()),
        typed("object"),
        ("properties", object(kind.keys().map(|key| (key.name, of_key(key))))),
        ("patternProperties", object([("^[_$]", true.into())])),
        ("additionalProperties", false.into()),
    ];
    let required: Vec<_> = kind.keys().filter(|key| key.absent == Absent::Required).collect();
    if !required.is_empty() {
        keywords.push(("required", strings(required.iter().map(|key| key.name))));
    }
    keywords
}

fn of_key(key: &KeySpec) -> Json {
    let keywords = of_type(key.value, key.absent != Absent::Required);
    object([("description", key.meaning.into())].into_iter().chain(keywords))
}

fn of_type(value: ValueType, is_optional: bool) -> Keywords {
    use ValueType::*;
    match value {
        Note => vec![],
        Version => vec![("const", 1.0.into())],
        Flag => or_param(vec![typed("boolean")]),
        Number => or_param(vec![typed("number")]),
        Fraction => {
            or_param(vec![typed("number"), ("minimum", 0.0.into()), ("maximum", 1.0.into())])
        }
        Timeline => vec![("type", strings(["string", "object"]))],
        Declares(Mentioned::Event) | RefersTo(Mentioned::State) => {
            vec![typed("string"), ("minLength", 1.0.into())]
        }
        Text | Declares(_) | RefersTo(_) | NumberInput | ChildState | MachineFile | EnumValue
        | Expression => {
            vec![typed("string")]
        }
        LayerName => vec![typed("string"), ("pattern", NAME_PATTERN.into())],
        // The reader takes an empty string for an absent key.
        Word(words) => {
            or_param(vec![("enum", strings(words().into_iter().chain(is_optional.then_some(""))))])
        }
        WarningCodes => vec![reference("allow")],
        Time => vec![reference("time")],
        Command => vec![reference("command")],
        Params => vec![reference("params")],
        Properties => vec![reference("properties")],
        PropertyKinds => {
            let kind = of_type(Word(|| PROPERTY_KINDS.all().collect()), false);
            let free = object([("^[_$]|^description$", true.into())]);
            vec![
                typed("object"),
                ("patternProperties", free),
                ("additionalProperties", object(kind)),
            ]
        }
        Point => {
            let two = [("minItems", 2.0.into()), ("maxItems", 2.0.into())];
            of_type(List(&Number), false).into_iter().chain(two).collect()
        }
        States => vec![reference("states")],
        Object(kind) => vec![reference(kind.spec().name)],
        List(element) => vec![typed("array"), ("items", object(of_type(*element, false)))],
        OneOf(types) => {
            let alternatives = types.iter().map(|&it| object(of_type(it, is_optional)));
            vec![("anyOf", Json::List(alternatives.collect()))]
        }
    }
}

fn or_param(keywords: Keywords) -> Keywords {
    vec![("anyOf", Json::List(vec![object(keywords), object([reference("param")])]))]
}

fn typed(name: &str) -> (&'static str, Json) {
    ("type", name.into())
}

fn reference(name: &str) -> (&'static str, Json) {
    ("$ref", Json::String(format!("#/$defs/{name}")))
}

fn object(members: impl IntoIterator<Item = (&'static str, Json)>) -> Json {
    Json::Object(members.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
}

fn strings(words: impl IntoIterator<Item = &'static str>) -> Json {
    Json::List(words.into_iter().map(Json::from).collect())
}
