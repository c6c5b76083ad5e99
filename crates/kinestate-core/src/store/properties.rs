//! A property's cells in the store: its held value, its fade, and its last reported value.

use core::ops::{Deref, DerefMut};

use crate::tables::{
    FadeIndex, Features, PropertyIndex, RawValue, TableIndex, TableSource, TextIndex,
};
use crate::time::Micros;
use crate::{RawMachine, Store};

// A property's byte of `Field::Types` has three bits for the type of each of its two values, and
// two for its `Involvement`.
const TYPE: u8 = 0b111;
const HELD_SHIFT: u8 = 0;
const ORIGIN_SHIFT: u8 = 3;
const INVOLVEMENT_SHIFT: u8 = 6;

/// How the current transition involves a property. Each variant implies those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Involvement {
    /// A state that it leaves or enters names the property.
    Affected = 1,
    /// A state that it enters names the property.
    WillBeNamed,
    /// A state that it enters sets the property.
    WillBeSet,
}

#[inline]
fn encode(value: Option<RawValue>) -> (u8, u32) {
    match value {
        None => (0, 0),
        Some(RawValue::Number(number)) => (1, number.to_bits()),
        Some(RawValue::Bool(flag)) => (2, flag.into()),
        Some(RawValue::Text(text)) => (3, text.0),
    }
}

#[inline]
fn decode(kind: u8, bits: u32) -> Option<RawValue> {
    match kind & TYPE {
        0 => None,
        1 => Some(RawValue::Number(f32::from_bits(bits))),
        2 => Some(RawValue::Bool(bits != 0)),
        _ => Some(RawValue::Text(TextIndex(bits))),
    }
}

impl<T: TableSource, P: Deref<Target: Store>> RawMachine<T, P> {
    /// The held value: the base on which the root and the active states apply theirs.
    #[inline]
    pub fn held(&self, property: PropertyIndex) -> Option<RawValue> {
        if self.tables().animation.properties[property.index()].activation {
            return Some(RawValue::Bool(false));
        }
        decode(self.types(property) >> HELD_SHIFT, self.get(self.layout().held, property.index()))
    }

    /// The start value of the fade of `property` or, while not running, the value still shown.
    #[inline]
    pub(crate) fn origin(&self, property: PropertyIndex) -> Option<RawValue> {
        decode(
            self.types(property) >> ORIGIN_SHIFT,
            self.get(self.layout().fade_from, property.index()),
        )
    }

    /// False only if no shown value differs from the one that was reported.
    #[inline(always)]
    pub fn is_stale(&self) -> bool {
        self.uses(Features::PROPERTIES) && self.get(self.layout().stale, 0) != 0
    }

    /// The value that [`next_change`](Self::next_change) last saw.
    #[inline]
    pub fn reported(&self, property: PropertyIndex) -> Option<RawValue> {
        let (layout, index) = (self.layout(), property.index());
        decode(self.get(layout.reported_type, index), self.get(layout.reported, index))
    }

    /// The current fade, and how long it has run.
    #[inline]
    pub(crate) fn fade(&self, property: PropertyIndex) -> Option<(FadeIndex, Micros)> {
        let fade = self.get(self.layout().fade, property.index()).checked_sub(1)?;
        Some((FadeIndex(fade), self.get(self.layout().fade_elapsed, property.index())))
    }

    #[inline]
    pub(crate) fn properties(&self) -> impl Iterator<Item = PropertyIndex> + use<T, P> {
        let count = if self.uses(Features::PROPERTIES) {
            self.tables().animation.properties.len()
        } else {
            0
        };
        (0..count).map(PropertyIndex::new)
    }

    #[inline]
    pub(crate) fn involvement(&self, property: PropertyIndex) -> Option<Involvement> {
        use Involvement::{Affected, WillBeNamed, WillBeSet};
        [None, Some(Affected), Some(WillBeNamed), Some(WillBeSet)]
            [usize::from(self.types(property) >> INVOLVEMENT_SHIFT)]
    }

    #[inline]
    fn types(&self, property: PropertyIndex) -> u8 {
        self.get(self.layout().types, property.index())
    }
}

impl<T: TableSource, P: DerefMut<Target: Store>> RawMachine<T, P> {
    /// The first property from index `start` on whose shown value changed since it was last returned.
    ///
    /// Call it with zero, and then with each returned index plus one.
    #[inline]
    pub fn next_change(&mut self, start: usize) -> Option<(PropertyIndex, RawValue)> {
        let layout = &self.tables().layout;
        if !self.is_stale() {
            return None;
        }
        for property in self.properties().skip(start) {
            let (index, shown) = (property.index(), self.shown(property));
            let (kind, bits) = encode(shown);
            if (kind, bits)
                != (self.get(layout.reported_type, index), self.get(layout.reported, index))
            {
                self.put(layout.reported_type, index, kind);
                self.put(layout.reported, index, bits);
                if let Some(value) = shown {
                    return Some((property, value));
                }
            }
        }
        self.put(layout.stale, 0, 0);
        None
    }

    /// Makes [`next_change`](Self::next_change) return `property` even if it has not changed.
    pub fn forget_reported(&mut self, property: PropertyIndex) {
        self.set_reported(property, None);
    }

    /// Makes [`next_change`](Self::next_change) return `property` only if it differs from `value`.
    #[inline]
    pub fn set_reported(&mut self, property: PropertyIndex, value: Option<RawValue>) {
        let (kind, bits) = encode(value);
        self.put(self.layout().reported_type, property.index(), kind);
        self.put(self.layout().reported, property.index(), bits);
        self.mark_stale();
    }

    /// Notes that some shown value may have changed.
    #[inline(always)]
    pub fn mark_stale(&mut self) {
        if self.uses(Features::PROPERTIES) {
            self.put(self.layout().stale, 0, 1);
        }
    }

    #[inline]
    pub(crate) fn set_held(&mut self, property: PropertyIndex, value: Option<RawValue>) {
        if !self.tables().animation.properties[property.index()].activation {
            let bits = self.put_type(property, HELD_SHIFT, value);
            self.put(self.layout().held, property.index(), bits);
        }
    }

    /// Starts a fade from `origin`, or with `None` ends the current one.
    #[inline]
    pub(crate) fn set_fade(
        &mut self,
        property: PropertyIndex,
        fade: Option<FadeIndex>,
        origin: Option<RawValue>,
    ) {
        let bits = self.put_type(property, ORIGIN_SHIFT, origin);
        self.put(self.layout().fade_from, property.index(), bits);
        self.put(self.layout().fade, property.index(), fade.map_or(0, |fade| fade.0 + 1));
        self.set_fade_elapsed(property, 0);
    }

    #[inline]
    pub(crate) fn set_fade_elapsed(&mut self, property: PropertyIndex, elapsed: Micros) {
        self.put(self.layout().fade_elapsed, property.index(), elapsed);
    }

    #[inline]
    pub(crate) fn set_involvement(
        &mut self,
        property: PropertyIndex,
        involvement: Option<Involvement>,
    ) {
        let types = self.types(property) & !(u8::MAX << INVOLVEMENT_SHIFT);
        let bits = involvement.map_or(0, |it| it as u8) << INVOLVEMENT_SHIFT;
        self.put(self.layout().types, property.index(), types | bits);
    }

    /// Records the type of `value`, and returns its bits.
    #[inline]
    fn put_type(&mut self, property: PropertyIndex, shift: u8, value: Option<RawValue>) -> u32 {
        let (kind, bits) = encode(value);
        let types = self.types(property) & !(TYPE << shift) | kind << shift;
        self.put(self.layout().types, property.index(), types);
        bits
    }
}
