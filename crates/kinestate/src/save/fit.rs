//! From names to an instance of a chart that may have been edited since.

use std::collections::HashSet;
use std::sync::Arc;

use kinestate_compiler::words::EASINGS;
use kinestate_core::tables::{
    Fade, FadeId, Features, Id, Lists, PropertyId, RegionId, Span, StateId, Tables, Target, TextId,
    Value,
};
use kinestate_core::{Fired, Kept, Machine, Occupant, Reading};

use super::Dropped;
use super::contents::{self, Contents, Input, Scalar};
use crate::held;
use crate::inspect::{Names, Table};

pub(super) struct Fitted {
    pub(super) store: Vec<u8>,
    pub(super) texts: Vec<Arc<str>>,
    pub(super) dropped: Vec<Dropped>,
}

pub(super) fn fit<L: Lists>(save: &Contents, tables: &Tables<L>, names: &dyn Names) -> Fitted {
    let mut store = vec![0; tables.layout.size];
    let texts = vec![Arc::from(""); held::places(tables.animation.text_properties.len())];
    let machine = Machine::new(tables, &mut store[..]);
    let mut fitter =
        Fitter { save, tables, names, machine, texts, placed: HashSet::new(), dropped: Vec::new() };
    fitter.machine.reset();
    fitter.machine.put_status(save.running, save.overflows);
    fitter.fit_regions();
    fitter.fit_inputs();
    save.properties.iter().for_each(|(name, property)| fitter.fit_property(name, property));
    let Fitter { texts, dropped, .. } = fitter;
    Fitted { store, texts, dropped }
}

struct Fitter<'a, L: Lists> {
    save: &'a Contents,
    tables: &'a Tables<L>,
    names: &'a dyn Names,
    machine: Machine<&'a Tables<L>, &'a mut [u8]>,
    texts: Vec<Arc<str>>,
    /// The states that are active or suspended as they were.
    placed: HashSet<StateId>,
    dropped: Vec<Dropped>,
}

impl<'a, L: Lists> Fitter<'a, L> {
    fn fit_regions(&mut self) {
        for (path, saved) in &self.save.regions {
            let region = self.names.find(Table::Regions, path).map(RegionId::new);
            let [previous, history] =
                [&saved.previous, &saved.history].map(|path| self.state(region?, path.as_ref()?));
            region
                .into_iter()
                .for_each(|region| self.machine.put_memory(region, previous, history));
            if history.is_none() && saved.occupants().next().is_none() {
                self.dropped.extend(saved.history.clone().map(Dropped::History));
            }
        }
        if self.save.running {
            self.occupy(self.tables.roots, false, true);
        }
        for occupant in self.save.regions.values().flat_map(contents::Region::occupants) {
            let state = self.names.find(Table::States, &occupant.state).map(StateId::new);
            if state.is_none_or(|state| !self.placed.contains(&state)) {
                self.dropped.push(Dropped::State(occupant.state.clone()));
            }
        }
    }

    /// Fills `regions`, whose owner may be `suspended`, and is `as_saved` unless it starts afresh.
    fn occupy(&mut self, regions: Span<RegionId>, suspended: bool, as_saved: bool) {
        for region in regions.ids() {
            let saved = as_saved.then(|| self.saved_occupants(region)).flatten();
            self.placed.extend(saved.iter().flatten().map(|occupant| occupant.state));
            let as_saved = saved.is_some();
            let occupants = saved.unwrap_or_else(|| {
                vec![Occupant { state: self.tables.region(region).initial, time: 0, phase: 0 }]
            });
            for (level, &occupant) in occupants.iter().enumerate() {
                let suspended = suspended || level + 1 < occupants.len();
                self.machine.put_occupant(occupant, suspended);
                self.occupy(self.tables.state(occupant.state).regions, suspended, as_saved);
            }
        }
    }

    /// The region's stack and the state on top of it, as far as this chart could have led to them.
    /// `None` if the region must start afresh.
    fn saved_occupants(&self, region: RegionId) -> Option<Vec<Occupant>> {
        let saved = self.save.regions.get(self.names.name(Table::Regions, region.index()))?;
        let found = |each: &contents::Occupant| {
            Some(Occupant {
                state: self.state(region, &each.state)?,
                time: each.micros,
                phase: each.phase,
            })
        };
        let Some(top) = saved.occupants().last() else {
            return self.tables.features.has(Features::FINISHING).then(Vec::new);
        };
        let top = found(top)?;
        let mut occupants: Vec<_> = saved.occupants().filter_map(found).collect();
        if occupants.len() > 1 {
            // A region has room for one suspended state for each that is pushed, so all above the bottom must be.
            let pushed = |state| {
                self.tables.rows.iter().any(|row| matches!(row.target, Target::State(route, _) if route.push && route.top == state))
            };
            let bottom =
                if pushed(top.state) { occupants[0].state } else { return Some(vec![top]) };
            occupants.retain(|occupant| occupant.state == bottom || pushed(occupant.state));
        }
        Some(occupants)
    }

    fn state(&self, region: RegionId, path: &str) -> Option<StateId> {
        self.names
            .find(Table::States, path)
            .map(StateId::new)
            .filter(|&state| self.tables.state(state).region == region)
    }

    fn fit_inputs(&mut self) {
        for (name, saved) in &self.save.inputs {
            let reading = match saved {
                Input::Bool(flag) => Reading::Bool(*flag),
                Input::Number(number) => Reading::Number(*number),
                Input::Idle => Reading::Trigger(None),
                Input::Fired(fired) => {
                    Reading::Trigger(Some(Fired { age: fired.micros, had_pass: fired.had_pass }))
                }
            };
            let input = self.names.find(Table::Inputs, name);
            if !input.is_some_and(|input| self.machine.put_reading(Id::new(input), reading)) {
                self.dropped.push(Dropped::Input(name.clone()));
            }
        }
    }

    fn fit_property(&mut self, name: &str, saved: &contents::Property) {
        let property = self.names.find(Table::Properties, name).map(PropertyId::new);
        let held = property.and_then(|property| self.value(property, 0, saved.held.as_ref()?));
        let fade = saved
            .fade
            .as_ref()
            .filter(|_| property.is_some())
            .and_then(|fade| Some((self.fade(fade)?, fade)));
        self.dropped
            .extend((saved.held.is_some() && held.is_none()).then(|| Dropped::Held(name.into())));
        self.dropped
            .extend((saved.fade.is_some() && fade.is_none()).then(|| Dropped::Fade(name.into())));
        let Some(property) = property else { return };
        let origin = match (fade, &saved.frozen) {
            (Some((_, fade)), _) => Some(Value::Number(fade.from)),
            (None, frozen) if *frozen == saved.held => held,
            (None, frozen) => frozen.as_ref().and_then(|frozen| self.value(property, 1, frozen)),
        };
        let origin = origin.filter(|_| fade.is_some() || saved.frozen.is_some());
        self.machine.put_kept(
            property,
            Kept { held, origin, fade: fade.map(|(id, fade)| (id, fade.micros)) },
        );
    }

    /// A string that the chart lacks goes to the property's first or second place.
    fn value(&mut self, property: PropertyId, which: usize, saved: &Scalar) -> Option<Value> {
        let animation = &self.tables.animation;
        let text = match saved {
            Scalar::Bool(flag) => return Some(Value::Bool(*flag)),
            Scalar::Number(number) => return Some(Value::Number(*number)),
            Scalar::Text(text) => text.as_str(),
        };
        let place = held::places(animation.text_properties.binary_search(&property).ok()?) + which;
        let index =
            animation.texts.iter().position(|known| **known == *text).unwrap_or_else(|| {
                self.texts[place] = text.into();
                animation.texts.len() + place
            });
        Some(Value::Text(TextId::new(index)))
    }

    fn fade(&self, saved: &contents::Fade) -> Option<FadeId> {
        let wanted =
            Fade { duration: saved.duration_micros, easing: EASINGS.meaning(&saved.easing)? };
        self.tables.animation.fades.iter().position(|&fade| fade == wanted).map(FadeId::new)
    }
}
