//! What the machines that the macros compile have in common.
//!
//! `kinestate-macros` generates what differs from one machine to the next: tables, enums and the
//! methods of inputs. The rest is written out here, as declarative macros that it invokes.

mod context;
mod instance;
mod shared;

use core::marker::PhantomData;

use kinestate_core::tables::{PropertyId, RegionId, Source, StateId, Static, Tables};
use kinestate_core::{MAX_ROUNDS, Machine, Store};

pub use self::shared::make;
use crate::held::{self, Supplied};
use crate::{Error, Value};

/// The enum of one region's states, in a machine from `machine!` or `include_machine!`.
///
/// The macros implement it, so that `active` and `previous` know from a `match` which region is meant.
pub trait RegionState: Copy {
    /// The machine that has the region.
    type Machine;

    #[doc(hidden)]
    const REGION: RegionId;

    #[doc(hidden)]
    fn from_id(state: StateId) -> Option<Self>;
}

/// A machine whose tables are a constant.
pub trait Definition: 'static {
    /// The tables.
    const TABLES: &'static Tables<Static>;

    /// Whether it gets an engine that is unrolled over them. Debug builds share the one behind [`make`].
    const OWN_ENGINE: bool;
}

/// Leads the engine to the tables of `D`, and takes no room.
pub struct Constant<D>(PhantomData<fn() -> D>);

impl<D> Constant<D> {
    /// The only value.
    pub const IT: Self = Self(PhantomData);
}

impl<D> Clone for Constant<D> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<D> Copy for Constant<D> {}

impl<D: Definition> Source for Constant<D> {
    type Lists = Static;
    const FEATURES: kinestate_core::tables::Features = D::TABLES.features;
    const UNROLL: Option<&'static Tables<Static>> = Some(D::TABLES);

    #[inline(always)]
    fn tables<'t>(self) -> &'t Tables<Static> {
        D::TABLES
    }
}

/// The events with data that wait in a chain, whose ids wait in the engine in the same order.
///
/// `N` is [`MAX_ROUNDS`], or zero if no event has data. One that finds it full is behind more rounds
/// than a chain has, so the engine will discard it too.
pub struct Mailbox<E, const N: usize> {
    events: [Option<E>; N],
    len: usize,
}

impl<E, const N: usize> Mailbox<E, N> {
    /// Nothing waits.
    pub const EMPTY: Self = {
        assert!(N == 0 || N == MAX_ROUNDS);
        Self { events: [const { None }; N], len: 0 }
    };

    /// Has `event` wait.
    #[inline]
    pub fn push(&mut self, event: E) {
        if let Some(free) = self.events.get_mut(self.len) {
            *free = Some(event);
            self.len += 1;
        }
    }

    /// The event that has waited longest.
    #[inline]
    pub fn pop(&mut self) -> Option<E> {
        let oldest = self.events.first_mut()?.take()?;
        for place in 1..N {
            self.events[place - 1] = self.events[place].take();
        }
        self.len -= 1;
        Some(oldest)
    }
}

/// Supplies a held value. `name` is the property's, for the error.
pub fn hold<D: Definition>(
    store: &mut impl Store,
    own: &mut [&'static str],
    (property, name): (PropertyId, impl FnOnce() -> &'static str),
    value: Value<'static>,
) -> Result<(), Error> {
    let supplied = match value {
        Value::Number(number) => Supplied::Number(number),
        Value::Bool(flag) => Supplied::Bool(flag),
        Value::Text(text) => Supplied::Text(text),
    };
    let known = |text: &str| D::TABLES.animation.texts.iter().position(|known| *known == text);
    held::hold(Machine::new(Constant::<D>::IT, store), own, property, supplied, known)
        .map_err(|cause| Error::new(cause, name()))
}
