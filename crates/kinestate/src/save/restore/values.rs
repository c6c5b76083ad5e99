//! Restores inputs, held values and fades.

use std::collections::{HashMap, HashSet};
use std::mem::{Discriminant, discriminant};

use kinestate_compiler::words::EASINGS;
use kinestate_core::tables::{
    Animation, Fade, FadeIndex, InputIndex, InputKind, PropertyIndex, RawValue, TableIndex,
    TableStorage, TextIndex,
};
use kinestate_core::time::Micros;
use kinestate_core::{FiredTrigger, InputState, PropertyKind, PropertyState};

use super::Restorer;
use crate::names::{Members, NameKind};
use crate::save::contents::{SavedInput, SavedProperty, SavedValue};
use crate::{Dropped, held};

/// The types of the values that a machine gives each property.
struct PropertyTypes(HashMap<usize, HashSet<Discriminant<RawValue>>>);

impl PropertyTypes {
    fn of<L: TableStorage>(animation: &Animation<L>) -> Self {
        let roots = animation.properties.iter().enumerate();
        let roots = roots
            .filter_map(|(index, each)| Some((PropertyIndex::new(index), each.root?.example())));
        let fixed =
            animation.settings.iter().map(|setting| (setting.property, setting.value.example()));
        let animated = animation.channels.iter();
        let animated = animated.map(|each| (each.property, animation.sample(each.curve, 0)));
        let mut types = HashMap::<_, HashSet<_>>::new();
        for (property, value) in roots.chain(fixed).chain(animated) {
            types.entry(property.index()).or_default().insert(discriminant(&value));
        }
        Self(types)
    }

    fn allow(&self, property: PropertyIndex, value: RawValue) -> bool {
        self.0.get(&property.index()).is_none_or(|types| types.contains(&discriminant(&value)))
    }
}

impl<L: TableStorage> Restorer<'_, L> {
    pub(super) fn restore_inputs(&mut self) {
        for (name, saved) in &self.save.inputs {
            let input = self.names.find(NameKind::Inputs, name).map(InputIndex::new);
            if !input.is_some_and(|input| self.restore_input(input, saved)) {
                self.report.dropped.push(Dropped::Input(name.clone()));
            }
        }
    }

    /// False if `input` cannot have the saved value.
    fn restore_input(&mut self, input: InputIndex, saved: &SavedInput) -> bool {
        let reading = match saved {
            SavedInput::Bool(flag) => InputState::Bool(*flag),
            SavedInput::Number(number) => InputState::Number(*number),
            SavedInput::Enum(name) => {
                let position = self.names.members(Members::Values(input)).position(|it| it == name);
                let Some(position) = position else { return false };
                InputState::Enum(position as u16)
            }
            SavedInput::Idle => InputState::Trigger(None),
            SavedInput::Fired(fired) => {
                let buffer = match self.tables.inputs[input.index()].kind {
                    InputKind::Trigger(buffer) => buffer,
                    InputKind::Bool(_) | InputKind::Number(_) | InputKind::Enum { .. } => None,
                };
                // After its first pass, only a buffer keeps a trigger true.
                if fired.had_pass && buffer.is_none_or(|buffer| fired.micros > buffer.time) {
                    return false;
                }
                InputState::Trigger(Some(FiredTrigger {
                    age: fired.micros,
                    had_pass: fired.had_pass,
                }))
            }
        };
        self.machine.set_input_state(input, reading)
    }

    pub(super) fn restore_properties(&mut self) {
        let types = PropertyTypes::of(&self.tables.animation);
        for (name, saved) in &self.save.properties {
            let mut kept = PropertyState { held: None, origin: None, fade: None };
            if let Some(property) =
                self.names.find(NameKind::Properties, name).map(PropertyIndex::new)
            {
                kept = self.property(property, saved, &types);
                self.machine.set_property_state(property, kept);
            }
            if (saved.held.is_some() && kept.held.is_none())
                || (saved.frozen.is_some() && kept.origin.is_none())
            {
                self.report.dropped.push(Dropped::Held(name.clone()));
            }
            if saved.fade.is_some() && kept.fade.is_none() {
                self.report.dropped.push(Dropped::Fade(name.clone()));
            }
        }
    }

    /// The parts of `saved` that `property` can still have.
    fn property(
        &mut self,
        property: PropertyIndex,
        saved: &SavedProperty,
        types: &PropertyTypes,
    ) -> PropertyState {
        // An activation's held value is always false, and it shows that while the machine is stopped.
        let activation = self.tables.animation.properties[property.index()].activation;
        let mut value = |place, saved: &Option<SavedValue>| {
            let value = self.value(property, place, saved.as_ref()?)?;
            (types.allow(property, value) && !activation).then_some(value)
        };
        let held = value(0, &saved.held);
        let frozen = if saved.frozen == saved.held { held } else { value(1, &saved.frozen) };
        if let Some(saved) = &saved.fade
            && types.allow(property, RawValue::Number(saved.from))
            && self.tables.animation.properties[property.index()].kind != PropertyKind::Step
            && let Some(fade) = self.fade(saved.duration_micros, &saved.easing)
        {
            return PropertyState {
                held,
                origin: Some(RawValue::Number(saved.from)),
                fade: Some((fade, saved.micros)),
            };
        }
        PropertyState { held, origin: frozen, fade: None }
    }

    /// Converts a saved value. A string that the chart lacks goes in the property's `place`, 0 or 1.
    fn value(
        &mut self,
        property: PropertyIndex,
        place: usize,
        saved: &SavedValue,
    ) -> Option<RawValue> {
        let animation = &self.tables.animation;
        let text = match saved {
            SavedValue::Bool(flag) => return Some(RawValue::Bool(*flag)),
            SavedValue::Number(number) => return Some(RawValue::Number(*number)),
            SavedValue::Text(text) => text.as_str(),
        };
        let place = held::places(animation.text_properties.binary_search(&property).ok()?) + place;
        let index =
            animation.texts.iter().position(|known| **known == *text).unwrap_or_else(|| {
                self.texts[place] = text.into();
                animation.texts.len() + place
            });
        Some(RawValue::Text(TextIndex::new(index)))
    }

    /// The fade of some transition that has this duration and easing.
    pub(super) fn fade(&self, duration: Micros, easing: &str) -> Option<FadeIndex> {
        let wanted = Fade { duration, easing: EASINGS.meaning(easing)? };
        self.tables.animation.fades.iter().position(|&fade| fade == wanted).map(FadeIndex::new)
    }
}
