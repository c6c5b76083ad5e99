//! The invariants of an instance between calls. Debug builds check them after each call.

use core::ops::Deref;

use super::layout::{Field, FieldRole};
use super::machine::FADING;
use crate::tables::{
    InputIndex, InputKind, PropertyIndex, RawValue, RegionIndex, StateIndex, TableIndex,
    TableSource,
};
use crate::{Flag, LAP, RawMachine, SmoothingState, Store};

impl<T: TableSource, P: Deref<Target: Store>> RawMachine<T, P> {
    /// The first field that breaks an invariant.
    pub fn invalid_field(&self) -> Option<Field> {
        let is_valid = |field: Field| {
            self.layout().range(field).is_empty()
                || (self.fits_its_role(field) && self.fits_the_others(field))
        };
        Field::ALL.iter().copied().find(|&field| !is_valid(field))
    }

    fn fits_its_role(&self, field: Field) -> bool {
        match field.role() {
            FieldRole::Clock if !self.is_running() => self.is_zero(field),
            FieldRole::Scratch => self.is_zero(field),
            FieldRole::Configuration if !self.is_running() => self.is_zero(field),
            FieldRole::Clock
            | FieldRole::Configuration
            | FieldRole::Input
            | FieldRole::Value
            | FieldRole::Status
            | FieldRole::Reported => true,
        }
    }

    fn fits_the_others(&self, field: Field) -> bool {
        let (tables, layout) = (self.tables(), self.layout());
        let mut regions = (0..tables.regions.len()).map(RegionIndex::new);
        let mut properties = (0..layout.counts.properties as usize).map(PropertyIndex::new);
        let mut cells = 0..layout.range(field).len() / field.width();
        let is_in = |region, state: StateIndex| {
            tables.states.get(state.index()).is_some_and(|state| state.region == region)
        };
        let is_finite = |value| !matches!(value, Some(RawValue::Number(it)) if !f32::is_finite(it));
        let fits = |playback| tables.animation.fitted(playback) == playback;
        match field {
            Field::Active => regions.all(|region| {
                let owner_is_active =
                    tables.region(region).owner.is_none_or(|it| self.is_active(it));
                self.active(region).is_none_or(|state| is_in(region, state) && owner_is_active)
            }),
            Field::Previous => {
                regions.all(|it| self.previous(it).is_none_or(|state| is_in(it, state)))
            }
            Field::History => {
                regions.all(|it| self.history(it).is_none_or(|state| is_in(it, state)))
            }
            Field::StackHeight => {
                regions.all(|it| self.stack_height(it) <= tables.region(it).slots.len())
            }
            Field::SlotState => regions.all(|region| {
                tables.region(region).slots.ids().enumerate().all(|(level, slot)| {
                    let state = self.slot(slot.index()).map(|occupant| occupant.state);
                    state.is_some() == (level < self.stack_height(region))
                        && state.is_none_or(|state| is_in(region, state) && !self.is_active(state))
                })
            }),
            Field::Time => regions.all(|it| self.active(it).is_some() || self.time(it) == 0),
            Field::Phase => regions.all(|region| {
                let has_phase =
                    self.active(region).is_some_and(|state| self.pose(state).is_synced());
                u64::from(self.phase(region)) <= if has_phase { LAP } else { 0 }
            }),
            Field::SlotTime => {
                cells.all(|it| self.slot(it).is_some() || self.get(layout.slot_time, it) == 0)
            }
            Field::SlotPhase => {
                cells.all(|it| self.slot(it).is_none_or(|it| u64::from(it.phase) <= LAP))
            }
            Field::Position | Field::Backwards => regions.all(|region| {
                let is_unused = self.position(region) == 0 && !self.is_backwards(region);
                match self.active(region).filter(|&state| self.pose(state).timing.is_some()) {
                    Some(state) => fits(self.playback(state)),
                    None => is_unused,
                }
            }),
            Field::SlotPosition | Field::SlotBackwards => cells.all(|it| match self.slot(it) {
                Some(entry) => fits(tables.animation.playback_of(entry)),
                None => self.get(layout.slot_position, it) == 0,
            }),
            Field::SmoothingLeft | Field::Smoothed | Field::SmoothingTarget => {
                self.smoothings().all(|it| {
                    let SmoothingState { value, target, left } = self.smoothing_state(it);
                    value.is_finite()
                        && target.is_finite()
                        && left <= tables.smoothings[it.index()].time
                })
            }
            Field::Crossfade | Field::CrossfadeElapsed => {
                self.layers().all(|layer| match self.crossfade(layer) {
                    Some(it) => !tables.animation.fades[it.fade.index()].is_over(it.elapsed),
                    None => self.get(layout.crossfade_elapsed, layer.index()) == 0,
                })
            }
            Field::OutgoingWeight => self.layers().filter_map(|it| self.crossfade(it)).all(|it| {
                let total: f32 = it.outgoing.iter().flatten().map(|it| it.from).sum();
                it.outgoing.is_sorted_by_key(Option::is_none) && (total - 1.0).abs() < 1e-3
            }),
            Field::OutgoingState | Field::OutgoingPlayed | Field::OutgoingBackwards => {
                self.layers().all(|layer| {
                    self.playbacks(layer).filter_map(|(playback, _)| playback).all(|playback| {
                        let region = tables.state(playback.state).region;
                        tables.layer_of(region) == Some(layer) && fits(playback)
                    })
                })
            }
            Field::Carried => regions.all(|it| !self.is_carried(it) || self.time(it) > 0),
            Field::SlotCarried => cells.all(|it| {
                self.get(layout.slot_carried, it) == 0 || self.get(layout.slot_time, it) > 0
            }),
            Field::Cooldown => self
                .cooldowns()
                .all(|it| self.cooldown_left(it) <= tables.cooldowns[it.index()].time),
            Field::Number => (0..tables.inputs.len()).map(InputIndex::new).all(|it| {
                match tables.inputs[it.index()].kind {
                    InputKind::Number(_) => self.number(it).is_finite(),
                    InputKind::Enum { len, .. } => {
                        self.enum_value(it) < len && self.number(it) == self.enum_value(it).into()
                    }
                    InputKind::Bool(_) | InputKind::Trigger(_) => true,
                }
            }),
            Field::Flag => cells.all(|it| Flag(self.get(layout.flag, it)).is_settled()),
            Field::TriggerAge => {
                let triggers = tables.triggers.of(&tables.trigger_lists);
                triggers.iter().all(|&it| self.flag(it) || self.age(it) == 0)
            }
            Field::Held => properties.all(|it| is_finite(self.held(it))),
            Field::FadeFrom => properties.all(|it| is_finite(self.origin(it))),
            Field::Fade => properties.all(|it| {
                self.fade(it).is_none() || matches!(self.origin(it), Some(RawValue::Number(_)))
            }),
            Field::FadeElapsed => properties.all(|it| match self.fade(it) {
                Some((fade, elapsed)) => !tables.animation.fades[fade.index()].is_over(elapsed),
                None => self.get(layout.fade_elapsed, it.index()) == 0,
            }),
            Field::Types => properties.all(|property| self.involvement(property).is_none()),
            Field::Status => self.status(FADING) || properties.all(|it| self.fade(it).is_none()),
            Field::Generator
            | Field::Marks
            | Field::TravelFrom
            | Field::TravelDistance
            | Field::Overflows
            | Field::Reported
            | Field::ReportedType
            | Field::Stale => true,
        }
    }

    fn is_zero(&self, field: Field) -> bool {
        self.layout().range(field).all(|at| self.store.read(at) == [0])
    }
}
