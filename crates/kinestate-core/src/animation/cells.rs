//! A property's cells in the store: its held value, its fade, and what the game was last told.

use core::ops::{Deref, DerefMut};

use crate::tables::{FadeId, Features, Id, PropertyId, Source, TextId, Value};
use crate::time::Micros;
use crate::{Machine, Store};

// A property's flag byte: the kinds of two values, and tags that last for one transition.
const KIND: u8 = 0b11;
const HELD_SHIFT: u8 = 0;
const ORIGIN_SHIFT: u8 = 2;
/// A state that the transition leaves or enters names the property.
pub(super) const TOUCHED: u8 = 1 << 4;
/// A state that the transition enters names it.
pub(super) const WILL_NAME: u8 = 1 << 5;
/// A state that the transition enters sets it.
pub(super) const WILL_SET: u8 = 1 << 6;
const TAGS: u8 = TOUCHED | WILL_NAME | WILL_SET;

#[inline]
fn encode(value: Option<Value>) -> (u8, u32) {
    match value {
        None => (0, 0),
        Some(Value::Number(number)) => (1, number.to_bits()),
        Some(Value::Bool(flag)) => (2, flag.into()),
        Some(Value::Text(text)) => (3, text.0),
    }
}

#[inline]
fn decode(kind: u8, bits: u32) -> Option<Value> {
    match kind & KIND {
        0 => None,
        1 => Some(Value::Number(f32::from_bits(bits))),
        2 => Some(Value::Bool(bits != 0)),
        _ => Some(Value::Text(TextId(bits))),
    }
}

impl<T: Source, P: Deref<Target: Store>> Machine<T, P> {
    /// The value that lies beneath every state's.
    #[inline]
    pub fn held(&self, property: PropertyId) -> Option<Value> {
        if self.tables().animation.properties[property.index()].activation {
            return Some(Value::Bool(false));
        }
        decode(self.flags(property) >> HELD_SHIFT, self.get(self.layout().held, property.index()))
    }

    /// Where the fade of `property` started or, while not running, the value that stays shown.
    #[inline]
    pub(crate) fn origin(&self, property: PropertyId) -> Option<Value> {
        decode(
            self.flags(property) >> ORIGIN_SHIFT,
            self.get(self.layout().fade_from, property.index()),
        )
    }

    /// The fade under way, and how long it has run.
    #[inline]
    pub(crate) fn fade(&self, property: PropertyId) -> Option<(FadeId, Micros)> {
        let fade = self.get(self.layout().fade, property.index()).checked_sub(1)?;
        Some((FadeId(fade), self.get(self.layout().fade_elapsed, property.index())))
    }

    #[inline]
    pub(crate) fn properties(&self) -> impl Iterator<Item = PropertyId> + use<T, P> {
        let count = if self.uses(Features::PROPERTIES) {
            self.tables().animation.properties.len()
        } else {
            0
        };
        (0..count).map(PropertyId::new)
    }

    #[inline]
    fn flags(&self, property: PropertyId) -> u8 {
        self.get(self.layout().property_flags, property.index())
    }
}

impl<T: Source, P: DerefMut<Target: Store>> Machine<T, P> {
    /// The first property from `start` on whose shown value is not the one last returned for it.
    ///
    /// Call it with zero and then with each answer's successor.
    #[inline]
    pub fn next_change(&mut self, start: usize) -> Option<(PropertyId, Value)> {
        let layout = &self.tables().layout;
        if !self.uses(Features::PROPERTIES) || self.get(layout.stale, 0) == 0 {
            return None;
        }
        for property in self.properties().skip(start) {
            let (index, shown) = (property.index(), self.shown(property));
            let (kind, bits) = encode(shown);
            if (kind, bits)
                != (self.get(layout.reported_kind, index), self.get(layout.reported, index))
            {
                self.put(layout.reported_kind, index, kind);
                self.put(layout.reported, index, bits);
                if let Some(value) = shown {
                    return Some((property, value));
                }
            }
        }
        self.put(layout.stale, 0, 0);
        None
    }

    /// Has [`next_change`](Self::next_change) return `property`, whatever it returned before.
    pub fn forget_reported(&mut self, property: PropertyId) {
        self.put(self.layout().reported_kind, property.index(), 0);
        self.mark_stale();
    }

    /// Notes that some shown value may have changed.
    #[inline(always)]
    pub(crate) fn mark_stale(&mut self) {
        if self.uses(Features::PROPERTIES) {
            self.put(self.layout().stale, 0, 1);
        }
    }

    #[inline]
    pub(crate) fn set_held(&mut self, property: PropertyId, value: Option<Value>) {
        if !self.tables().animation.properties[property.index()].activation {
            let bits = self.put_kind(property, HELD_SHIFT, value);
            self.put(self.layout().held, property.index(), bits);
        }
    }

    /// Starts a fade from `origin`, or with `None` ends the one under way.
    #[inline]
    pub(crate) fn set_fade(
        &mut self,
        property: PropertyId,
        fade: Option<FadeId>,
        origin: Option<Value>,
    ) {
        let bits = self.put_kind(property, ORIGIN_SHIFT, origin);
        self.put(self.layout().fade_from, property.index(), bits);
        self.put(self.layout().fade, property.index(), fade.map_or(0, |fade| fade.0 + 1));
        self.set_fade_elapsed(property, 0);
    }

    #[inline]
    pub(crate) fn set_fade_elapsed(&mut self, property: PropertyId, elapsed: Micros) {
        self.put(self.layout().fade_elapsed, property.index(), elapsed);
    }

    #[inline]
    pub(super) fn add_tags(&mut self, property: PropertyId, tags: u8) {
        self.put(self.layout().property_flags, property.index(), self.flags(property) | tags);
    }

    #[inline]
    pub(super) fn take_tags(&mut self, property: PropertyId) -> u8 {
        let flags = self.flags(property);
        self.put(self.layout().property_flags, property.index(), flags & !TAGS);
        flags & TAGS
    }

    /// Records the kind of `value`, and answers its bits.
    #[inline]
    fn put_kind(&mut self, property: PropertyId, shift: u8, value: Option<Value>) -> u32 {
        let (kind, bits) = encode(value);
        let flags = self.flags(property) & !(KIND << shift) | kind << shift;
        self.put(self.layout().property_flags, property.index(), flags);
        bits
    }
}
