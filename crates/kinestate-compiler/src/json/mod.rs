//! Reading lenient JSON, with a source position for every error.

pub(crate) mod bare;
pub(crate) mod decimal;
mod syntax;
pub(crate) mod write;

use std::collections::HashMap;

pub(crate) use jsonc_parser::ast::Value;
use jsonc_parser::ast::{ObjectProp, ObjectPropName};
use jsonc_parser::common::Ranged;
pub(crate) use syntax::{parse, parse_at};

use self::decimal::Decimal;
use crate::text::quote;
use crate::{Code, Place, PlacedText, Reporter};

pub(crate) fn place(node: &impl Ranged) -> Place {
    (node.start()..node.end()).into()
}

/// A number, bare or in quotes.
pub(crate) fn decimal_of<'v>(value: &'v Value<'_>) -> Option<Decimal<'v>> {
    match value {
        Value::NumberLit(number) => Decimal::parse(number.value),
        Value::StringLit(text) => Decimal::parse(&text.value),
        _ => None,
    }
}

pub(crate) const FRAMES_ADVICE: &str = "frames such as `7f` are a time, as in `after`, `before`, \
    `duration`, `cooldown` or `buffer`; to count frames with an expression, write `\"after\": {\"frames\": \"n + 7\"}`";

/// Whether `text` is a time in frames.
pub(crate) fn is_frames(text: &str) -> bool {
    decimal::Time::parse(text)
        .is_some_and(|time| matches!(time.nearest(), crate::WrittenTime::Frames(_)))
}

/// Whether a key is one that tools and people may use as they like.
pub(crate) fn is_free_key(name: &str) -> bool {
    name.starts_with(['_', '$']) || name == "description"
}

/// A member's key.
pub(crate) fn key(member: &ObjectProp<'_>) -> PlacedText {
    let place = match &member.name {
        ObjectPropName::String(name) => place(name),
        ObjectPropName::Word(name) => place(name),
    };
    PlacedText { value: member.name.as_str().to_owned(), place }
}

/// The members of an object whose keys the format fixes.
#[derive(Clone, Copy)]
pub(crate) struct Fields<'v> {
    members: &'v [ObjectProp<'v>],
    /// What messages call the object.
    what: &'static str,
    pub(crate) place: Place,
}

impl<'v> Fields<'v> {
    /// The fields of `value` if it is an object, with nothing checked.
    pub(crate) fn peek(value: &'v Value<'v>) -> Option<Self> {
        Some(Self {
            members: &value.as_object()?.properties,
            what: "an object",
            place: place(value),
        })
    }

    pub(crate) fn called(self, what: &'static str) -> Self {
        Self { what, ..self }
    }

    /// The value of `key`, unless it is absent, `null` or an empty string.
    pub(crate) fn get(self, key: &str) -> Option<&'v Value<'v>> {
        self.given(key)
            .filter(|value| value.as_string_lit().is_none_or(|text| !text.value.is_empty()))
    }

    /// As [`get`](Self::get), but an empty list or object counts as absent too.
    pub(crate) fn filled(self, key: &str) -> Option<&'v Value<'v>> {
        self.get(key).filter(|value| match value {
            Value::Array(array) => !array.elements.is_empty(),
            Value::Object(object) => !object.properties.is_empty(),
            _ => true,
        })
    }

    /// The value of `key`, unless it is absent or `null`.
    pub(crate) fn given(self, key: &str) -> Option<&'v Value<'v>> {
        let member = self.members.iter().find(|member| member.name.as_str() == key)?;
        Some(&member.value).filter(|value| value.as_null_keyword().is_none())
    }
}

/// How to treat an object's unknown keys.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keys {
    /// Kinestate's own format: an unknown key is an error.
    Closed,
    /// Another tool's format, which may have gained keys: an unknown key is a warning.
    Open,
}

impl Reporter {
    /// Reads an object, and reports keys other than `known`, `description`, `_…` and `$…`.
    pub(crate) fn fields<'v>(
        &mut self,
        value: &'v Value<'v>,
        what: &'static str,
        known: &[impl AsRef<str>],
        keys: Keys,
    ) -> Option<Fields<'v>> {
        let known = || known.iter().map(AsRef::as_ref);
        for member in self.members(value, what)? {
            let name = member.name.as_str();
            if known().any(|key| key == name) || is_free_key(name) {
                continue;
            }
            let advice = self.advise(name, known());
            let message = format!("{what} has no key {}", quote(name));
            let diagnostic = match keys {
                Keys::Closed => self.error(Code::UnknownKey, key(member).place, message),
                Keys::Open => self.warning(
                    Code::UnknownKey,
                    key(member).place,
                    message + ", so it is ignored",
                ),
            };
            diagnostic.0.help = advice;
        }
        Fields::peek(value).map(|fields| fields.called(what))
    }

    /// The members of an object, without those that repeat a key.
    pub(crate) fn members<'v>(
        &mut self,
        value: &'v Value<'v>,
        what: &str,
    ) -> Option<Vec<&'v ObjectProp<'v>>> {
        let Some(object) = value.as_object() else {
            return self.wrong_type(value, &format!("an object for {what}"));
        };
        let mut members: Vec<&ObjectProp<'_>> = Vec::with_capacity(object.properties.len());
        let mut seen = HashMap::new();
        for member in &object.properties {
            let name = member.name.as_str();
            let first = if object.properties.len() <= 16 {
                members.iter().copied().find(|other| other.name.as_str() == name)
            } else {
                Some(*seen.entry(name).or_insert(member))
                    .filter(|first| first.range != member.range)
            };
            match first {
                Some(first) => self.duplicate("key", name, key(member).place, key(first).place),
                None => members.push(member),
            }
        }
        Some(members)
    }

    /// Reads the field `key` if it is there.
    pub(crate) fn optional<'v, T>(
        &mut self,
        fields: Fields<'v>,
        key: &str,
        read: impl FnOnce(&mut Self, &'v Value<'v>) -> Option<T>,
    ) -> Option<T> {
        read(self, fields.get(key)?)
    }

    /// Reads the field `key`, which must be there.
    pub(crate) fn required<'v, T>(
        &mut self,
        fields: Fields<'v>,
        key: &str,
        read: impl FnOnce(&mut Self, &'v Value<'v>) -> Option<T>,
    ) -> Option<T> {
        if let Some(value) = fields.given(key) {
            return read(self, value);
        }
        // A misspelt key is one mistake, and has been reported as an unknown one.
        let others =
            fields.members.iter().map(|member| member.name.as_str()).filter(|&name| name != key);
        if !self.has_errors() || crate::text::closest(key, others).is_none() {
            self.error(Code::BadValue, fields.place, format!("{} needs `{key}`", fields.what));
        }
        None
    }

    /// Reads each item of the list `key`, and leaves out those that cannot be read.
    pub(crate) fn list<'v, T>(
        &mut self,
        fields: Fields<'v>,
        key: &str,
        mut read: impl FnMut(&mut Self, &'v Value<'v>) -> Option<T>,
    ) -> Vec<T> {
        match fields.get(key) {
            Some(Value::Array(array)) => {
                array.elements.iter().filter_map(|item| read(self, item)).collect()
            }
            Some(other) => {
                self.wrong_type(other, &format!("a list for `{key}`")).unwrap_or_default()
            }
            None => Vec::new(),
        }
    }

    pub(crate) fn wrong_type<T>(&mut self, value: &Value<'_>, expected: &str) -> Option<T> {
        let found = match value {
            Value::StringLit(text) => format!("the string {}", quote(&text.value)),
            Value::NumberLit(_) => "a number".into(),
            Value::BooleanLit(_) => "a bool".into(),
            Value::Object(_) => "an object".into(),
            Value::Array(_) => "a list".into(),
            Value::NullKeyword(_) => "null".into(),
        };
        let error = self.error(
            Code::WrongType,
            place(value),
            format!("expected {expected}, found {found}"),
        );
        if value.as_string_lit().is_some_and(|text| is_frames(&text.value)) {
            error.help(FRAMES_ADVICE);
        }
        None
    }
}
