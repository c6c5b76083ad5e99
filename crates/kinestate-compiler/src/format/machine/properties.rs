//! Reading `properties` and `propertyKinds`.

use std::collections::HashMap;

use kinestate_core::tables::PropertyKind;

use crate::document::{PropertyDecl, PropertyValue};
use crate::json::{self, Fields, Value};
use crate::keys::ObjectKind;
use crate::words::PROPERTY_KINDS;
use crate::{Code, PlacedText, Reporter, limits};

/// Whether an object with these keys is `{"bind": …}`. Beside any but a free key, `bind` is part of a path.
pub(crate) fn is_binding<'k>(keys: impl Iterator<Item = &'k str>) -> bool {
    keys.filter(|key| !json::is_free_key(key)).eq(["bind"])
}

impl Reporter {
    pub(super) fn properties(&mut self, fields: Fields<'_>) -> Vec<PropertyDecl> {
        let mut properties = Vec::new();
        if let Some(object) = fields.get("properties") {
            self.add_properties(object, "", &mut properties);
        }
        // The reader has compared the keys of each object, but not the paths that they stand for.
        let mut places = HashMap::new();
        for PropertyDecl { name, .. } in &properties {
            if let Some(first) = places.insert(&name.value, name.place) {
                self.duplicate("property", &name.value, name.place, first);
            }
        }
        properties
    }

    /// Adds the members of `object`, with `prefix` before each key. `None` once past the limit.
    fn add_properties(
        &mut self,
        object: &Value<'_>,
        prefix: &str,
        properties: &mut Vec<PropertyDecl>,
    ) -> Option<()> {
        for member in self.members(object, "`properties`").unwrap_or_default() {
            let key = json::key(member);
            if !self.check_name(&key) {
                continue;
            }
            self.path_bytes += prefix.len();
            if self.path_bytes > limits::PATH_BYTES && !prefix.is_empty() {
                let limit = limits::PATH_BYTES >> 20;
                let message = format!(
                    "this is past the limit of {limit} MiB for the paths of all properties"
                );
                self.error(Code::Limit, key.place, message);
                return None;
            }
            let name = PlacedText { value: format!("{prefix}{}", key.value), ..key };
            let value = match &member.value {
                Value::Object(inner)
                    if is_binding(inner.properties.iter().map(|it| it.name.as_str())) =>
                {
                    self.binding(&member.value).map(PropertyValue::Bound)
                }
                inner @ Value::Object(_) => {
                    self.add_properties(inner, &format!("{}.", name.value), properties)?;
                    continue;
                }
                other => self.literal(other).map(|literal| PropertyValue::Fixed(literal.value)),
            };
            properties.extend(value.map(|value| PropertyDecl { name, value }));
        }
        Some(())
    }

    fn binding(&mut self, value: &Value<'_>) -> Option<PlacedText> {
        let fields = self.object(value, ObjectKind::Binding)?;
        self.required(fields, "bind", Self::expression)
    }

    pub(super) fn property_kinds(&mut self, root: Fields<'_>) -> Vec<(PlacedText, PropertyKind)> {
        let members = self
            .optional(root, "propertyKinds", |report, it| report.members(it, "`propertyKinds`"));
        let mut kinds = Vec::new();
        for member in members.into_iter().flatten() {
            let word =
                member.value.as_string_lit().and_then(|word| PROPERTY_KINDS.meaning(&word.value));
            if word.is_some() || !json::is_free_key(member.name.as_str()) {
                let kind = self.word(&member.value, PROPERTY_KINDS);
                kinds.extend(kind.map(|kind| (json::key(member), kind.value)));
            }
        }
        kinds
    }
}
