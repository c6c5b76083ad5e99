//! The fields of events, which wait in the chain beside them.

use super::chain::MAX_WAITING;

/// The most fields that an event may have.
pub const MAX_FIELDS: usize = 4;

/// The values of an event's fields, in the order of its declaration. All are finite.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct EventFields([u32; MAX_FIELDS]);

impl EventFields {
    /// All zero.
    pub const NONE: Self = Self([0; MAX_FIELDS]);

    /// The value of a field.
    #[inline(always)]
    pub fn get(self, field: usize) -> f32 {
        f32::from_bits(self.0[field % MAX_FIELDS])
    }

    /// These fields with one changed. A value that is not finite counts as 0.
    #[inline(always)]
    #[must_use]
    pub fn with(mut self, field: usize, value: f32) -> Self {
        self.0[field % MAX_FIELDS] = if value.is_finite() { value.to_bits() } else { 0 };
        self
    }
}

/// The fields of the current round's event, and of each event that waits.
///
/// It is apart from the chain, so that a chart without fields needs no stack for it.
#[derive(Default)]
pub(crate) struct FieldQueue {
    pub(crate) current: EventFields,
    /// A ring, filled on first use.
    waiting: Option<[EventFields; MAX_WAITING]>,
    pushed: usize,
    popped: usize,
}

impl FieldQueue {
    #[inline(always)]
    pub(crate) const fn new(current: EventFields) -> Self {
        Self { current, waiting: None, pushed: 0, popped: 0 }
    }

    /// Adds the fields of an event that the chain has accepted.
    pub(crate) fn push(&mut self, fields: EventFields) {
        let waiting = self.waiting.get_or_insert([EventFields::NONE; MAX_WAITING]);
        waiting[self.pushed % MAX_WAITING] = fields;
        self.pushed += 1;
    }

    /// Makes the fields of the first waiting event the current ones.
    pub(crate) fn pop(&mut self) {
        if let Some(waiting) = &self.waiting {
            self.current = waiting[self.popped % MAX_WAITING];
            self.popped += 1;
        }
    }
}
