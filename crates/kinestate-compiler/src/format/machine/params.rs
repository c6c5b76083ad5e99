//! `params`: filling in each `${name}` of a file before it is read.

use std::borrow::Cow;
use std::collections::HashMap;

use indexmap::IndexMap;
use jsonc_parser::ast::{BooleanLit, NumberLit, ObjectPropName};

use super::size::SizeCounter;
use crate::document::{Param, ParamValue};
use crate::json::write::strict_number;
use crate::json::{self, Fields, Value};
use crate::text::quote;
use crate::{Code, Place, Reporter};

const OPEN: &str = "${";

impl ParamValue {
    pub(super) fn text(&self) -> &str {
        match self {
            Self::Text(text) | Self::Number(text) => text,
            Self::Bool(true) => "true",
            Self::Bool(false) => "false",
        }
    }
}

impl Reporter {
    /// The entries of `params` or of `with`.
    pub(super) fn params(&mut self, fields: Fields<'_>, key: &str) -> Option<Vec<Param>> {
        let members =
            self.optional(fields, key, |report, it| report.members(it, &format!("`{key}`")))?;
        let param = |member| {
            let name = json::key(member);
            let value = match &member.value {
                Value::StringLit(text) => ParamValue::Text(text.value.to_string()),
                Value::NumberLit(number) => ParamValue::Number(strict_number(number.value)),
                Value::BooleanLit(flag) => ParamValue::Bool(flag.value),
                other => {
                    self.wrong_type::<()>(other, "a string, a number or a bool");
                    ParamValue::Text(String::new())
                }
            };
            self.check_name(&name).then_some(Param { name, value })
        };
        Some(members.into_iter().filter_map(param).collect())
    }
}

/// The params of one inclusion of a file.
pub(super) struct Params(IndexMap<String, ParamValue>);

impl Params {
    /// The params of `root`: those `given`, and else their defaults, in which earlier params are filled
    /// in. The inner `None` means that it declares no `params`, and the outer one that filling failed.
    pub(super) fn of(
        root: &Value<'_>,
        given: &[Param],
        size: &mut SizeCounter,
        report: &mut Reporter,
    ) -> Option<Option<Self>> {
        let declared = Fields::peek(root).and_then(|root| report.params(root, "params"));
        let values: HashMap<_, _> = given.iter().map(|it| (&it.name.value, &it.value)).collect();
        let mut params = Self(IndexMap::new());
        for Param { name, value: default } in declared.iter().flatten() {
            let value = match (values.get(&name.value), default) {
                (Some(&value), _) => value.clone(),
                (None, ParamValue::Text(text)) => {
                    params.fill_default(text, name.place, size, report)?
                }
                (None, _) => default.clone(),
            };
            params.0.insert(name.value.clone(), value);
        }
        for Param { name, .. } in given.iter().filter(|it| !params.0.contains_key(&it.name.value)) {
            if params.0.is_empty() {
                let message = format!("there is no param {}", quote(&name.value));
                report
                    .error(Code::UnknownName, name.place, message)
                    .help("the included file has no `params`");
            } else {
                report.unknown(
                    "param",
                    &name.value,
                    name.place,
                    params.0.keys().map(String::as_str),
                );
            }
        }
        Some(declared.map(|_| params))
    }

    fn fill_default(
        &self,
        text: &str,
        place: Place,
        size: &mut SizeCounter,
        report: &mut Reporter,
    ) -> Option<ParamValue> {
        if let Some(value @ (ParamValue::Number(_) | ParamValue::Bool(_))) = self.named_by(text) {
            size.add_text(value.text().len(), place, report)?;
            return Some(value.clone());
        }
        let (mut text, mut filler) = (
            Cow::from(text),
            Filler { params: self, kind: "earlier param", size, report, is_complete: true },
        );
        filler.text(&mut text, place)?;
        filler.is_complete.then(|| ParamValue::Text(text.into_owned()))
    }

    /// The value that `text` stands for, if it is nothing but `${name}`.
    fn named_by(&self, text: &str) -> Option<&ParamValue> {
        self.0.get(text.strip_prefix(OPEN)?.strip_suffix('}')?.trim())
    }

    /// Fills in the whole of `root` but its `params`. `None` if that fails.
    pub(super) fn fill<'p>(
        &'p self,
        root: &mut Value<'p>,
        size: &mut SizeCounter,
        report: &mut Reporter,
    ) -> Option<()> {
        let mut filler = Filler { params: self, kind: "param", size, report, is_complete: true };
        if let Value::Object(root) = root {
            for member in root.properties.iter_mut().filter(|it| it.name.as_str() != "params") {
                filler.key(&mut member.name)?;
                filler.value(&mut member.value)?;
            }
        }
        filler.is_complete.then_some(())
    }
}

/// Its methods return `None` once the text is past its limit.
struct Filler<'p, 'r> {
    params: &'p Params,
    /// What an error calls them.
    kind: &'static str,
    size: &'r mut SizeCounter,
    report: &'r mut Reporter,
    /// False after an unknown name. Reading on would only repeat that error in other words.
    is_complete: bool,
}

impl<'p> Filler<'p, '_> {
    fn value(&mut self, value: &mut Value<'p>) -> Option<()> {
        match value {
            Value::Array(list) => list.elements.iter_mut().try_for_each(|item| self.value(item)),
            Value::Object(object) => object.properties.iter_mut().try_for_each(|member| {
                self.key(&mut member.name)?;
                self.value(&mut member.value)
            }),
            Value::StringLit(text) => {
                let (range, place) = (text.range, json::place(text));
                match self.params.named_by(&text.value) {
                    Some(ParamValue::Number(number)) => {
                        *value = Value::NumberLit(NumberLit { range, value: number });
                        return self.size.add_text(number.len(), place, self.report);
                    }
                    Some(&ParamValue::Bool(flag)) => {
                        *value = Value::BooleanLit(BooleanLit { range, value: flag })
                    }
                    Some(ParamValue::Text(_)) | None => self.text(&mut text.value, place)?,
                }
                Some(())
            }
            Value::NumberLit(_) | Value::BooleanLit(_) | Value::NullKeyword(_) => Some(()),
        }
    }

    fn key(&mut self, key: &mut ObjectPropName<'p>) -> Option<()> {
        let ObjectPropName::String(key) = key else { return Some(()) };
        let place = json::place(key);
        self.text(&mut key.value, place)
    }

    fn text(&mut self, text: &mut Cow<'p, str>, place: Place) -> Option<()> {
        if !text.contains(OPEN) {
            return Some(());
        }
        let (mut filled, mut rest) = (String::new(), &**text);
        while let Some((before, after)) = rest.split_once(OPEN) {
            let Some((name, after)) = after.split_once('}') else {
                self.report.error(Code::Syntax, place, "this `${` is never closed by a `}`");
                self.is_complete = false;
                break;
            };
            filled += before;
            rest = after;
            if let Some(value) = self.params.0.get(name.trim()) {
                self.size.add_text(value.text().len(), place, self.report)?;
                filled += value.text();
            } else {
                self.report.unknown(
                    self.kind,
                    name,
                    place,
                    self.params.0.keys().map(String::as_str),
                );
                self.is_complete = false;
            }
        }
        *text = Cow::Owned(filled + rest);
        Some(())
    }
}
