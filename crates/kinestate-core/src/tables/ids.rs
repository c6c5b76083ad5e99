//! Typed indices into the tables.

use core::marker::PhantomData;

/// An index into one table.
pub trait TableIndex: Copy {
    /// The id of the entry at `index`, which must fit.
    fn new(index: usize) -> Self;

    /// The entry's position in its table.
    fn index(self) -> usize;
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident($int:ty);)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub $int);

        impl TableIndex for $name {
            #[inline(always)]
            fn new(index: usize) -> Self {
                Self(index as $int)
            }

            #[inline(always)]
            fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// A state.
    StateIndex(u16);
    /// A region: a layer, or the inside of a state.
    RegionIndex(u16);
    /// A transition.
    TransitionIndex(u16);
    /// A duration with its easing.
    FadeIndex(u16);
    /// The cooldown of a state.
    CooldownIndex(u16);
    /// The `speed` and `offset` of a state.
    TimingIndex(u16);
    /// A cross-fading layer.
    LayerIndex(u16);
    /// The smoothing of an input.
    SmoothingIndex(u32);
    /// A 1D or 2D blend in a tree.
    NodeIndex(u32);
    /// One test of a transition.
    TestIndex(u32);
    /// One step of an expression.
    StepIndex(u32);
    /// A command.
    CommandIndex(u32);
    /// An input.
    InputIndex(u32);
    /// An event.
    EventIndex(u32);
    /// A guard that the host answers.
    GuardIndex(u32);
    /// An action that the host performs.
    ActionIndex(u32);
    /// A property.
    PropertyIndex(u32);
    /// A string.
    TextIndex(u32);
    /// A timeline.
    TimelineIndex(u32);
    /// A cue.
    CueIndex(u32);
    /// An entry that is only reached as part of a [`Span`].
    ListIndex(u32);
}

impl EventIndex {
    /// Stands for "no event": the transition belongs to update passes.
    pub const UPDATE: Self = Self(u32::MAX);
    /// `__done__`.
    pub const DONE: Self = Self(u32::MAX - 1);
}

/// A range of consecutive entries of one table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Span<I> {
    /// The index of the first entry.
    pub start: u32,
    /// The index after the last entry.
    pub end: u32,
    id: PhantomData<I>,
}

impl<I: TableIndex> Span<I> {
    /// No entries.
    pub const EMPTY: Self = Self::new(0, 0);

    /// The entries from `start` up to `end`.
    pub const fn new(start: u32, end: u32) -> Self {
        Self { start, end, id: PhantomData }
    }

    /// The one entry `id`.
    #[inline(always)]
    pub fn only(id: I) -> Self {
        Self::new(id.index() as u32, id.index() as u32 + 1)
    }

    /// How many entries it has.
    #[inline(always)]
    pub const fn len(self) -> usize {
        (self.end - self.start) as usize
    }

    /// Whether it has no entries.
    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.start >= self.end
    }

    /// Whether `id` is one of its entries.
    #[inline(always)]
    pub fn contains(self, id: I) -> bool {
        (self.start as usize..self.end as usize).contains(&id.index())
    }

    /// The ids of its entries.
    #[inline(always)]
    pub fn ids(self) -> impl DoubleEndedIterator<Item = I> + Clone {
        (self.start as usize..self.end as usize).map(I::new)
    }

    /// Its entries in `table`.
    #[inline(always)]
    pub fn of<T>(self, table: &[T]) -> &[T] {
        &table[self.start as usize..self.end as usize]
    }
}
