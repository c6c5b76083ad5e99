//! What the machines that the macros compile have in common.
//!
//! `kinestate-macros` generates what differs from one machine to the next: tables, enums and the
//! methods of inputs. The rest is written out here, as declarative macros that it invokes.

mod context;
mod instance;

use core::marker::PhantomData;

use kinestate_core::tables::{PropertyIndex, RegionIndex, StateIndex, Static, TableSource, Tables};
use kinestate_core::{MAX_ROUNDS, RawMachine, Store};

use crate::held::{self, Supplied};
use crate::{Error, Value};

/// The enum of one region's states, in a machine from `machine!` or `include_machine!`.
///
/// The macros implement it, so that `active` and `previous` know from a `match` which region is meant.
pub trait RegionState: Copy {
    /// The machine that has the region.
    type Machine;

    #[doc(hidden)]
    const REGION: RegionIndex;

    #[doc(hidden)]
    fn from_id(state: StateIndex) -> Option<Self>;
}

/// A machine whose tables are a constant.
pub trait Definition: 'static {
    /// The tables.
    const TABLES: &'static Tables<Static>;

    /// Whether it gets its own engine, unrolled over the tables. Debug builds share one.
    const OWN_ENGINE: bool;
}

/// A zero-sized [`TableSource`] for the tables of `D`.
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

impl<D: Definition> TableSource for Constant<D> {
    type Storage = Static;
    const FEATURES: kinestate_core::tables::Features = D::TABLES.features;
    const UNROLL: Option<&'static Tables<Static>> = Some(D::TABLES);

    #[inline(always)]
    fn tables<'t>(self) -> &'t Tables<Static> {
        D::TABLES
    }
}

/// The queued events of a chain that carry data. The engine queues their indices in the same order.
///
/// `N` is [`MAX_ROUNDS`], or zero if no event has data. An event that does not fit would come after
/// the chain's last round, so the engine discards it too.
pub struct EventQueue<E, const N: usize> {
    events: [Option<E>; N],
    len: usize,
}

impl<E, const N: usize> EventQueue<E, N> {
    /// An empty queue.
    pub const EMPTY: Self = {
        assert!(N == 0 || N == MAX_ROUNDS);
        Self { events: [const { None }; N], len: 0 }
    };

    /// Queues `event`, unless the queue is full.
    #[inline]
    pub fn push(&mut self, event: E) {
        if let Some(free) = self.events.get_mut(self.len) {
            *free = Some(event);
            self.len += 1;
        }
    }

    /// Removes the oldest event.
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
    (property, name): (PropertyIndex, impl FnOnce() -> &'static str),
    value: Value<'static>,
) -> Result<(), Error> {
    let supplied = match value {
        Value::Number(number) => Supplied::Number(number),
        Value::Bool(flag) => Supplied::Bool(flag),
        Value::Text(text) => Supplied::Text(text),
    };
    let known = |text: &str| D::TABLES.animation.texts.iter().position(|known| *known == text);
    held::hold(RawMachine::new(Constant::<D>::IT, store), own, property, supplied, known)
        .map_err(|cause| Error::new(cause, name()))
}
