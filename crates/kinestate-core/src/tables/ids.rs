//! Typed indices into the tables.

use core::marker::PhantomData;

/// An index into one table.
pub trait Id: Copy {
    /// The id of the entry at `index`, which must fit.
    fn new(index: usize) -> Self;

    /// The entry's place in its table.
    fn index(self) -> usize;
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident($int:ty);)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub $int);

        impl Id for $name {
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
    StateId(u16);
    /// A region: a layer, or the inside of a state.
    RegionId(u16);
    /// A transition.
    RowId(u16);
    /// A duration with its easing.
    FadeId(u16);
    /// One test of a row.
    TestId(u32);
    /// One step of an expression.
    StepId(u32);
    /// A command.
    CommandId(u32);
    /// An input.
    InputId(u32);
    /// An event.
    EventId(u32);
    /// A guard that the host answers.
    GuardId(u32);
    /// An action that the host performs.
    ActionId(u32);
    /// A property.
    PropertyId(u32);
    /// A string.
    TextId(u32);
    /// A timeline.
    TimelineId(u32);
    /// A cue.
    CueId(u32);
    /// An entry that is only reached as part of a [`Span`].
    ListId(u32);
}

impl EventId {
    /// Stands for "no event": the row belongs to update passes.
    pub const UPDATE: Self = Self(u32::MAX);
    /// `__done__`.
    pub const DONE: Self = Self(u32::MAX - 1);
}

/// A run of consecutive entries of one table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Span<I> {
    /// The index of the first entry.
    pub start: u32,
    /// The index after the last entry.
    pub end: u32,
    id: PhantomData<I>,
}

impl<I: Id> Span<I> {
    /// No entries.
    pub const EMPTY: Self = Self::new(0, 0);

    /// The entries from `start` up to `end`.
    pub const fn new(start: u32, end: u32) -> Self {
        Self { start, end, id: PhantomData }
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
