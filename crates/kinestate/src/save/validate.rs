//! Refusing a save that was damaged, or that no machine could have made.

use std::collections::{HashMap, HashSet};

use kinestate_compiler::text::quote;
use kinestate_compiler::words::EASINGS;
use kinestate_core::{Digest, LAP, MAX_OUTGOING};

use super::contents::{
    SavedCrossfade, SavedInput, SavedInstance, SavedOutgoing, SavedProperty, SavedRegion,
    SavedSmoothing, SavedState, SavedValue,
};

/// Fails with `cause` unless `holds`.
fn require(holds: bool, cause: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(cause()) }
}

impl SavedInstance {
    /// The oldest version of the format that can hold it.
    pub(super) fn version(&self) -> u64 {
        let is_new =
            |state: &SavedState| state.carried || state.position.is_some() || state.backwards;
        let is_first = !self.regions.values().flat_map(SavedRegion::states).any(is_new)
            && !self.inputs.values().any(|input| matches!(input, SavedInput::Enum(_)))
            && self.cooldowns.is_empty()
            && self.generator.is_none()
            && self.smoothing.is_empty()
            && self.crossfades.is_empty();
        if is_first { 1 } else { 2 }
    }

    /// Hashes the values, not the text, so a save may be reformatted or kept in another format.
    pub(super) fn checksum(&self) -> u64 {
        let Self {
            running,
            machine,
            overflows,
            regions,
            inputs,
            properties,
            scenario,
            cooldowns,
            generator,
            smoothing,
            crossfades,
        } = self;
        let mut digest = Digest::EMPTY;
        digest.number(*running);
        digest.number(*overflows);
        digest.each(machine.as_deref(), Digest::text);
        digest.each(
            regions,
            |digest, (path, SavedRegion { owner, suspended, active, previous, history })| {
                digest.text(path);
                digest.each(suspended, add_state);
                digest.each(active, add_state);
                for state in [owner, previous, history] {
                    digest.each(state.as_deref(), Digest::text);
                }
            },
        );
        digest.each(inputs, |digest, (name, input)| {
            digest.text(name);
            let parts: [u64; 3] = match input {
                SavedInput::Bool(flag) => [0, (*flag).into(), 0],
                SavedInput::Number(number) => [1, number.to_bits().into(), 0],
                SavedInput::Idle => [2, 0, 0],
                SavedInput::Fired(fired) => [3, fired.micros, fired.had_pass.into()],
                SavedInput::Enum(value) => return digest.text(value),
            };
            digest.each(parts, Digest::number);
        });
        digest.each(properties, |digest, (name, SavedProperty { held, frozen, fade })| {
            digest.text(name);
            digest.each(held, add_value);
            digest.each(frozen, add_value);
            digest.each(fade, |digest, fade| {
                digest.each(
                    [fade.from.to_bits().into(), fade.micros, fade.duration_micros],
                    Digest::number,
                );
                digest.text(&fade.easing);
            });
        });
        digest.each(scenario, |digest, scenario| {
            digest.number(scenario.micros);
            digest.each(&scenario.held, |digest, (name, value)| {
                digest.text(name);
                add_value(digest, value);
            });
        });
        if self.version() > 1 {
            digest.each(cooldowns, |digest, (state, left)| {
                digest.text(state);
                digest.number(*left);
            });
            digest.each(generator, |digest, generator| digest.number(generator.0));
        }
        for (name, SavedSmoothing { value, target, micros_left }) in smoothing {
            digest.text(name);
            digest.each(
                [value.to_bits().into(), target.to_bits().into(), *micros_left],
                Digest::number,
            );
        }
        for (layer, SavedCrossfade { micros, duration_micros, easing, outgoing }) in crossfades {
            digest.text(layer);
            digest.each([*micros, *duration_micros], Digest::number);
            digest.text(easing);
            digest.each(outgoing, |digest, SavedOutgoing { weight, playback }| {
                digest.number(weight.to_bits());
                digest.each(playback, add_state);
            });
        }
        digest.0
    }

    /// Fails with the reason if no machine could have made this save.
    pub(super) fn validate(&self) -> Result<(), String> {
        let mut is_active = HashMap::new();
        for (path, region) in &self.regions {
            let states = region.states().map(|saved| &saved.state);
            for state in states.chain(&region.previous).chain(&region.history) {
                let parent = state.rsplit_once('/').map_or("", |(parent, _)| parent);
                require(parent == path, || {
                    format!("{} is not a state of the region {}", quote(state), quote(path))
                })?;
            }
            let mut seen = HashSet::new();
            for SavedState { state, phase, .. } in region.states() {
                require(seen.insert(state), || {
                    format!("{} is active or suspended twice", quote(state))
                })?;
                require(u64::from(*phase) <= LAP, || {
                    format!("the phase of {} is past the end of a lap", quote(state))
                })?;
                is_active.insert(
                    state,
                    region.active.as_ref().is_some_and(|active| active.state == *state),
                );
            }
        }
        for (path, region) in &self.regions {
            let around = path.rsplit_once('/').map(|(around, _)| around);
            let fits = region
                .owner
                .as_deref()
                .map_or(around.is_none(), |owner| owner == path || Some(owner) == around);
            require(fits, || format!("the region {} does not lie in its owner", quote(path)))?;
            let Some(SavedState { state, .. }) = region.states().last() else { continue };
            let owner_is_active = region
                .owner
                .as_ref()
                .map_or(self.running.then_some(true), |owner| is_active.get(owner).copied());
            require(owner_is_active == Some(region.active.is_some()), || {
                match (owner_is_active, &region.owner) {
                    (Some(true), _) => {
                        format!("{} is suspended with nothing on top of it", quote(state))
                    }
                    (_, Some(owner)) => format!(
                        "{} is under way, but {} around it is not",
                        quote(state),
                        quote(owner)
                    ),
                    (_, None) => {
                        format!("{} is under way in a machine that is not running", quote(state))
                    }
                }
            })?;
        }
        for (name, input) in &self.inputs {
            require(!matches!(input, SavedInput::Number(number) if !number.is_finite()), || {
                format!("{} is not finite", quote(name))
            })?;
        }
        require(self.running || self.cooldowns.is_empty(), || {
            "a cooldown is running in a machine that is not".into()
        })?;
        for (name, smoothing) in &self.smoothing {
            require(
                self.running && smoothing.value.is_finite() && smoothing.target.is_finite(),
                || format!("{} has a smoothed value that it cannot have", quote(name)),
            )?;
        }
        for (layer, crossfade) in &self.crossfades {
            require(self.running && crossfade.is_possible(), || {
                format!("the layer {} has a cross-fade that cannot be under way", quote(layer))
            })?;
        }
        self.properties
            .iter()
            .try_for_each(|(name, property)| self.validate_property(name, property))
    }

    fn validate_property(
        &self,
        name: &str,
        SavedProperty { held, frozen, fade }: &SavedProperty,
    ) -> Result<(), String> {
        let mut numbers = held
            .iter()
            .chain(frozen)
            .filter_map(|value| value.borrowed().as_number())
            .chain(fade.as_ref().map(|fade| fade.from));
        require(numbers.all(f32::is_finite), || format!("{} is not finite", quote(name)))?;
        require(frozen.is_none() || !self.running, || {
            format!("{} is frozen in a machine that is running", quote(name))
        })?;
        let possible = fade.as_ref().is_none_or(|fade| {
            self.running
                && fade.micros < fade.duration_micros
                && EASINGS.meaning(&fade.easing).is_some()
        });
        require(possible, || format!("{} has a fade that cannot be under way", quote(name)))
    }
}

impl SavedCrossfade {
    fn is_possible(&self) -> bool {
        let weights = || self.outgoing.iter().map(|it| it.weight);
        self.micros < self.duration_micros
            && EASINGS.meaning(&self.easing).is_some()
            && self.outgoing.len() <= MAX_OUTGOING
            && weights().all(|weight| weight > 0.0)
            && (weights().sum::<f32>() - 1.0).abs() < 1e-4
    }
}

fn add_state(digest: &mut Digest, state: &SavedState) {
    let SavedState { state, micros, phase, carried, position, backwards } = state;
    digest.text(state);
    digest.number(*micros);
    digest.number(u64::from(*phase) | u64::from(*carried) << 32 | u64::from(*backwards) << 33);
    if let Some(position) = position {
        digest.number(*position);
    }
}

fn add_value(digest: &mut Digest, value: &SavedValue) {
    match value {
        SavedValue::Bool(flag) => digest.each([0, u64::from(*flag)], Digest::number),
        SavedValue::Number(number) => digest.each([1, number.to_bits()], Digest::number),
        SavedValue::Text(text) => digest.text(text),
    }
}
