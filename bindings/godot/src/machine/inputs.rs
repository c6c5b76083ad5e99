//! A machine's inputs as properties, which the inspector shows and a scene stores.

use std::collections::BTreeMap;

use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyHintInfo, PropertyInfo, PropertyUsageFlags};
use kinestate::Chart;
use kinestate::view::InputType;
use kinestate_binding::{Key, Machine, Writer};

use crate::convert::{CallResult, variant, with_value};

const PREFIX: &str = "inputs/";

/// The values that a scene starts its inputs with. One that the chart lacks is kept, so that a broken
/// or renamed input loses no work.
#[derive(Default)]
pub(super) struct InitialInputs(BTreeMap<String, Variant>);

/// The input that a property stands for.
pub(super) fn input_of(property: &StringName) -> Option<String> {
    property.to_string().strip_prefix(PREFIX).map(Into::into)
}

pub(super) fn default_value(chart: Option<&Chart>, input: &str) -> Option<Variant> {
    Some(variant(chart?.view().input(input)?.default_value()))
}

pub(super) fn set(writer: Writer<'_, '_>, input: &str, value: &Variant) -> CallResult<()> {
    with_value(input, value, |value| Ok(writer.set(Key::Name(input), value)?))
}

impl InitialInputs {
    pub(super) fn get(&self, input: &str) -> Option<Variant> {
        self.0.get(input).cloned()
    }

    /// A default is not stored, so that it follows the machine's file, unless it replaces another
    /// value: that may be one of the scene that this one is an instance of.
    pub(super) fn set(&mut self, chart: Option<&Chart>, input: String, value: Variant) {
        let is_default = default_value(chart, &input).is_some_and(|it| it == value);
        if value.is_nil() || (is_default && !self.0.contains_key(&input)) {
            self.0.remove(&input);
        } else {
            self.0.insert(input, value);
        }
    }

    pub(super) fn apply(&self, machine: &mut Machine, problems: &mut Vec<String>) {
        for (input, value) in &self.0 {
            if let Err(refusal) = set(Writer::Instance(machine.instance_mut()), input, value) {
                problems.push(format!("the scene sets `{PREFIX}{input}`, but {}", refusal.0));
            }
        }
    }

    pub(super) fn properties(&self, chart: Option<&Chart>) -> Vec<PropertyInfo> {
        let declared = chart.into_iter().flat_map(|chart| chart.view().inputs()).map(|input| {
            let property = self.property(input.name(), &variant(input.default_value()));
            if input.input_type() != InputType::Enum {
                return property;
            }
            let hint_string = input.values().collect::<Vec<_>>().join(",").as_str().into();
            property.with_hint_info(PropertyHintInfo { hint: PropertyHint::ENUM, hint_string })
        });
        let unknown = self.0.iter().filter(|(input, _)| default_value(chart, input).is_none());
        declared.chain(unknown.map(|(input, value)| self.property(input, value))).collect()
    }

    fn property(&self, input: &str, value: &Variant) -> PropertyInfo {
        let is_stored = self.0.contains_key(input);
        PropertyInfo {
            variant_type: value.get_type(),
            usage: if is_stored { PropertyUsageFlags::DEFAULT } else { PropertyUsageFlags::EDITOR },
            ..PropertyInfo::new_var::<bool>(&format!("{PREFIX}{input}"))
        }
    }
}
