//! Ids, which are names looked up in advance, and the trait that lets calls take a name or an id.

use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

use kinestate_core::tables::{self, InputKind};

use super::Chart;
use crate::error::{Cause, Error};
use sealed::{Identity, Resolve, Stored};

/// A name, or an id of type `I` that was looked up before. Calls take either.
///
/// A name costs a hash on every call, and an id a comparison. An id stands for its name: in
/// another chart it refers to the item with the same name and type, or is refused if there is none.
pub trait Key<I>: Resolve<I> {}

impl<I, K: Resolve<I>> Key<I> for K {}

/// The types that an input can have: `f32`, and `bool` for a bool or a trigger.
pub trait InputValue: Stored {}

impl InputValue for f32 {}
impl InputValue for bool {}

pub(crate) mod sealed {
    use super::*;

    /// An item's index in the chart that it was looked up in, and a hash of its name and type.
    #[derive(Clone, Copy, Debug)]
    pub struct Slot {
        pub index: u32,
        pub fingerprint: u64,
    }

    pub trait Identity: Copy + Eq {
        const TABLE: NameKind;
        /// The word for this kind of item in error messages.
        const KIND: &'static str;
        type Core: tables::TableIndex;

        fn from_slot(slot: Slot) -> Self;
        fn slot(self) -> Slot;

        /// Fails if the item at this index has the wrong type.
        fn check(_: &Chart, _: usize) -> Result<(), Error> {
            Ok(())
        }
    }

    pub trait Resolve<I> {
        fn index_in(self, chart: &Chart) -> Result<usize, Error>;
    }

    pub trait Stored: Copy + 'static {
        const TYPE: &'static str;

        fn fits(kind: InputKind) -> bool;
        fn scalar(self) -> InputScalar;

        /// The column as `f32`s, if this type is `f32`.
        fn numbers(_column: &[Self]) -> Option<&[f32]> {
            None
        }
        fn read(flag: impl FnOnce() -> bool, number: impl FnOnce() -> f32) -> Self;
    }

    #[doc(hidden)]
    #[derive(Clone, Copy)]
    pub enum InputScalar {
        Flag(bool),
        Number(f32),
    }
}

pub use sealed::InputScalar;
pub(crate) use sealed::Slot;

pub(crate) use crate::names::NameKind;

impl PartialEq for Slot {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint == other.fingerprint
    }
}

impl Eq for Slot {}

impl Hash for Slot {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.fingerprint.hash(state);
    }
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident: $table:ident, $core:ident, $kind:literal $(, $check:item)?;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $name(Slot);

        impl Identity for $name {
            const TABLE: NameKind = NameKind::$table;
            const KIND: &'static str = $kind;
            type Core = tables::$core;

            #[inline]
            fn from_slot(slot: Slot) -> Self {
                Self(slot)
            }

            #[inline]
            fn slot(self) -> Slot {
                self.0
            }

            $($check)?
        }

        impl Resolve<$name> for $name {
            #[inline]
            fn index_in(self, chart: &Chart) -> Result<usize, Error> {
                chart.locate(self)
            }
        }
    )*};
}

ids! {
    /// A state, from [`Chart::state`].
    StateId: States, StateIndex, "state";
    /// A layer or the inside of a state, from [`Chart::region`].
    RegionId: Regions, RegionIndex, "region";
    /// An event, from [`Chart::event`].
    EventId: Events, EventIndex, "event";
    /// A guard that the host answers, from [`Chart::guard`].
    GuardId: Guards, GuardIndex, "guard";
    /// An action that the host performs, from [`Chart::action`].
    ActionId: Actions, ActionIndex, "action";
    /// A property, from [`Chart::property`].
    PropertyId: Properties, PropertyIndex, "property";
    /// A trigger, from [`Chart::trigger`]. It can also be read and set as a `bool`.
    TriggerId: Inputs, InputIndex, "input",
        fn check(chart: &Chart, index: usize) -> Result<(), Error> {
            check_input(chart, index, "a trigger", |kind| matches!(kind, InputKind::Trigger(_)))
        };
    /// An enum input, from [`Chart::enum_input`].
    EnumId: Inputs, InputIndex, "input",
        fn check(chart: &Chart, index: usize) -> Result<(), Error> {
            check_input(chart, index, "an enum", |kind| matches!(kind, InputKind::Enum { .. }))
        };
}

/// An input of type `V`, from [`Chart::number`] or [`Chart::bool`].
#[derive(Clone, Copy, Debug)]
pub struct InputId<V>(Slot, PhantomData<V>);

impl<V> PartialEq for InputId<V> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<V> Eq for InputId<V> {}

impl<V> Hash for InputId<V> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<V: InputValue> Identity for InputId<V> {
    const TABLE: NameKind = NameKind::Inputs;
    const KIND: &'static str = "input";
    type Core = tables::InputIndex;

    #[inline]
    fn from_slot(slot: Slot) -> Self {
        Self(slot, PhantomData)
    }

    #[inline]
    fn slot(self) -> Slot {
        self.0
    }

    fn check(chart: &Chart, index: usize) -> Result<(), Error> {
        check_input(chart, index, V::TYPE, V::fits)
    }
}

fn check_input(
    chart: &Chart,
    index: usize,
    needed: &'static str,
    fits: fn(InputKind) -> bool,
) -> Result<(), Error> {
    if fits(chart.tables().inputs[index].kind) {
        return Ok(());
    }
    Err(Error::new(Cause::NotA(needed), chart.names(NameKind::Inputs).name(index)))
}

impl<V: InputValue> Resolve<InputId<V>> for InputId<V> {
    #[inline]
    fn index_in(self, chart: &Chart) -> Result<usize, Error> {
        chart.locate(self)
    }
}

impl Resolve<InputId<bool>> for TriggerId {
    #[inline]
    fn index_in(self, chart: &Chart) -> Result<usize, Error> {
        chart.locate(self)
    }
}

impl<I: Identity> Resolve<I> for &str {
    fn index_in(self, chart: &Chart) -> Result<usize, Error> {
        let index = chart
            .names(I::TABLE)
            .find(I::TABLE.plain_name(self))
            .ok_or_else(|| Error::new(Cause::Unknown(I::KIND), self))?;
        I::check(chart, index).map(|()| index)
    }
}

impl<I: Identity> Resolve<I> for &String {
    fn index_in(self, chart: &Chart) -> Result<usize, Error> {
        Resolve::<I>::index_in(self.as_str(), chart)
    }
}

impl Stored for f32 {
    const TYPE: &'static str = "a number";

    fn fits(kind: InputKind) -> bool {
        matches!(kind, InputKind::Number(_))
    }

    #[inline]
    fn scalar(self) -> InputScalar {
        InputScalar::Number(self)
    }

    fn numbers(column: &[Self]) -> Option<&[f32]> {
        Some(column)
    }

    #[inline]
    fn read(_: impl FnOnce() -> bool, number: impl FnOnce() -> f32) -> Self {
        number()
    }
}

impl Stored for bool {
    const TYPE: &'static str = "a bool";

    fn fits(kind: InputKind) -> bool {
        matches!(kind, InputKind::Bool(_) | InputKind::Trigger(_))
    }

    #[inline]
    fn scalar(self) -> InputScalar {
        InputScalar::Flag(self)
    }

    #[inline]
    fn read(flag: impl FnOnce() -> bool, _: impl FnOnce() -> f32) -> Self {
        flag()
    }
}
