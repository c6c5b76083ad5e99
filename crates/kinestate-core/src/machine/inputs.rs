//! Inputs, listeners, and the life of a trigger.

use core::fmt;
use core::ops::{Deref, DerefMut};

use super::Machine;
use crate::tables::{Buffer, Features, Id, InputId, InputKind, Source, Write};
use crate::time::Micros;
use crate::{Fired, Note, Store};

/// A bool's or trigger's value.
const TRUE: u8 = 1;
/// The trigger has been true for a whole update pass, so only a buffer keeps it.
const HAD_PASS: u8 = 2;
/// The trigger was fired during this round, and is true from its end.
const PENDING: u8 = 4;
/// A row used the trigger in this round.
const USED: u8 = 8;

/// What a pointer did, for a machine's listeners.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Pointer {
    /// It moved onto the object: `pointerEnter`.
    Enter,
    /// It moved off the object: `pointerExit`.
    Exit,
    /// It was pressed: `pointerDown`.
    Down,
    /// It was released: `pointerUp`.
    Up,
}

/// A number was NaN or an infinity, so it was refused and nothing changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NotFinite;

impl fmt::Display for NotFinite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the number is NaN or an infinity")
    }
}

impl core::error::Error for NotFinite {}

impl<T: Source, P: Deref<Target: Store>> Machine<T, P> {
    /// The value of a bool or trigger.
    #[inline(always)]
    pub fn flag(&self, input: InputId) -> bool {
        self.flag_bits(input) & TRUE != 0
    }

    /// The value of a number.
    #[inline(always)]
    pub fn number(&self, input: InputId) -> f32 {
        f32::from_bits(self.get(self.layout().number, self.cell(input)))
    }

    pub(super) fn fired(&self, input: InputId) -> Option<Fired> {
        let age = self
            .buffer(input)
            .map_or(0, |buffer| self.get(self.layout().trigger_age, buffer.cell as usize));
        self.flag(input).then_some(Fired { age, had_pass: self.flag_bits(input) & HAD_PASS != 0 })
    }

    #[inline(always)]
    fn cell(&self, input: InputId) -> usize {
        self.tables().inputs[input.index()].cell as usize
    }

    #[inline(always)]
    fn flag_bits(&self, input: InputId) -> u8 {
        self.get(self.layout().flag, self.cell(input))
    }

    #[inline(always)]
    fn is_trigger(&self, input: InputId) -> bool {
        self.uses(Features::TRIGGERS)
            && matches!(self.tables().inputs[input.index()].kind, InputKind::Trigger(_))
    }

    #[inline]
    fn buffer(&self, input: InputId) -> Option<Buffer> {
        match self.tables().inputs[input.index()].kind {
            InputKind::Trigger(buffer) => buffer,
            _ => None,
        }
    }

    #[inline]
    fn is_within_buffer(&self, input: InputId) -> bool {
        let age = |buffer: Buffer| self.get(self.layout().trigger_age, buffer.cell as usize);
        self.buffer(input).is_some_and(|buffer| age(buffer) <= buffer.time)
    }
}

impl<T: Source, P: DerefMut<Target: Store>> Machine<T, P> {
    /// Writes a bool. On a trigger, true fires it and false drops it.
    #[inline(always)]
    pub fn set_flag(&mut self, input: InputId, value: bool) {
        self.put_flag_bits(input, u8::from(value));
        if self.is_trigger(input)
            && let Some(buffer) = self.buffer(input)
        {
            self.put(self.layout().trigger_age, buffer.cell as usize, 0);
        }
    }

    /// Writes a number, if it is finite.
    #[inline(always)]
    pub fn set_number(&mut self, input: InputId, value: f32) -> Result<(), NotFinite> {
        if !value.is_finite() {
            return Err(NotFinite);
        }
        self.put_number(input, value);
        Ok(())
    }

    /// Runs the listeners of a pointer event, in file order.
    pub fn pointer(&mut self, pointer: Pointer) {
        for listener in self.tables().listeners.iter().filter(|each| each.pointer == pointer) {
            match listener.write {
                Write::Flag(value) => self.set_flag(listener.input, value),
                Write::Toggle => self.set_flag(listener.input, !self.flag(listener.input)),
                Write::Number(value) => self.put_number(listener.input, value),
            }
        }
    }

    /// As [`set_flag`](Self::set_flag), but a trigger turns true only when the round ends.
    #[inline(always)]
    pub(crate) fn set_flag_in_round(&mut self, input: InputId, value: bool) {
        if value && self.is_trigger(input) {
            self.put_flag_bits(input, self.flag_bits(input) | PENDING);
        } else {
            self.set_flag(input, value);
        }
    }

    /// Has a trigger drop at the end of the round, if it is true.
    #[inline]
    pub(crate) fn use_trigger(&mut self, input: InputId) {
        if self.flag(input) {
            self.put_flag_bits(input, self.flag_bits(input) | USED);
        }
    }

    /// Lets `dt` go by for buffered triggers, and drops those that have outlived their buffer.
    #[inline]
    pub(crate) fn age_triggers(&mut self, dt: Micros, mut observe: impl FnMut(Note)) {
        let tables = self.tables();
        for &input in tables.triggers.of(&tables.trigger_lists) {
            let Some(buffer) = self.buffer(input).filter(|_| self.flag(input)) else { continue };
            let (ages, cell) = (tables.layout.trigger_age, buffer.cell as usize);
            self.put(ages, cell, self.get(ages, cell).saturating_add(dt));
            if self.flag_bits(input) & HAD_PASS != 0 && !self.is_within_buffer(input) {
                self.set_flag(input, false);
                observe(Note::TriggerDropped { input, used: false });
            }
        }
    }

    /// Ends a round: drops the triggers that are used or spent, and raises those fired in it.
    #[inline]
    pub(crate) fn settle_triggers(&mut self, update_pass: bool, mut observe: impl FnMut(Note)) {
        let tables = self.tables();
        for &input in tables.triggers.of(&tables.trigger_lists) {
            let bits = self.flag_bits(input);
            let used = bits & USED != 0;
            let had_pass = update_pass && bits & TRUE != 0;
            if bits & PENDING != 0 {
                self.set_flag(input, true);
            } else if used || (had_pass && !self.is_within_buffer(input)) {
                self.set_flag(input, false);
                observe(Note::TriggerDropped { input, used });
            } else if had_pass {
                self.put_flag_bits(input, TRUE | HAD_PASS);
            }
        }
    }

    pub(super) fn set_fired(&mut self, input: InputId, fired: Option<Fired>) {
        self.set_flag(input, fired.is_some());
        if let Some((Fired { age, had_pass }, buffer)) = fired.zip(self.buffer(input)) {
            self.put_flag_bits(input, if had_pass { TRUE | HAD_PASS } else { TRUE });
            self.put(self.layout().trigger_age, buffer.cell as usize, age);
        }
    }

    pub(super) fn reset_inputs(&mut self) {
        for (index, input) in self.tables().inputs.iter().enumerate() {
            let id = InputId::new(index);
            match input.kind {
                InputKind::Bool(default) => self.set_flag(id, default),
                InputKind::Trigger(_) => self.set_flag(id, false),
                InputKind::Number(default) => self.put_number(id, default),
            }
        }
    }

    #[inline(always)]
    fn put_number(&mut self, input: InputId, value: f32) {
        self.put(self.layout().number, self.cell(input), value.to_bits());
        if self.uses(Features::BLENDS) {
            self.mark_stale();
        }
    }

    #[inline(always)]
    fn put_flag_bits(&mut self, input: InputId, bits: u8) {
        self.put(self.layout().flag, self.cell(input), bits);
    }
}
