//! Lets the optimiser fold a constant chart into the engine.
//!
//! The engine walks its tables through [`pin`] and [`find`]. For a loaded chart they are a plain
//! call and a plain loop. For a small constant chart each id gets a function of its own in which it
//! is a constant, so every look-up folds, the recursion over nested states unwinds, and what is left
//! is the `match` that one would write by hand. No rule is stated a second time.

use crate::tables::{
    CommandIndex, RegionIndex, Span, StateIndex, StepIndex, TableIndex, TableSource, TestIndex,
    TransitionIndex,
};

/// An id whose table can be unrolled.
pub(crate) trait Unrolled: TableIndex {
    /// Which of the lengths in [`unrolled_len`] is this table's.
    const TABLE: usize;
}

macro_rules! unrolled {
    ($($id:ident = $table:literal),*) => {$(
        impl Unrolled for $id {
            const TABLE: usize = $table;
        }
    )*};
}

unrolled!(
    RegionIndex = 0,
    StateIndex = 1,
    TransitionIndex = 2,
    TestIndex = 3,
    StepIndex = 4,
    CommandIndex = 5
);

/// The longest table that is unrolled: the number of indices in [`each_index`].
const LONGEST: usize = 32;

macro_rules! each_index {
    ($index:ident => $body:block) => {
        each_index!(@ $index $body
            0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31)
    };
    (@ $index:ident $body:block $($n:literal)*) => {{$({
        const $index: usize = $n;
        $body
    })*}};
}

/// The length of `I`'s table, or zero if the chart is not unrolled.
const fn unrolled_len<T: TableSource, I: Unrolled>() -> usize {
    let Some(tables) = T::UNROLL else { return 0 };
    let lens = [
        tables.regions.len(),
        tables.states.len(),
        tables.transitions.len(),
        tables.tests.len(),
        tables.steps.len(),
        tables.commands.len(),
    ];
    let mut table = 0;
    while table < lens.len() {
        if lens[table] > LONGEST {
            return 0;
        }
        table += 1;
    }
    lens[I::TABLE]
}

/// Whether the chart is a constant that is small enough to unroll.
pub(crate) const fn is_unrolled<T: TableSource>() -> bool {
    unrolled_len::<T, StateIndex>() > 0
}

/// Calls `body` with a constant id. The engine's recursion is cut here, so this must not be
/// `inline(always)`.
#[inline]
fn pinned<const INDEX: usize, I: TableIndex, R>(body: &mut impl FnMut(I) -> R) -> R {
    body(I::new(INDEX))
}

/// Calls `body` with `state`, which must be in `region`. If unrolled, `state` becomes a constant.
#[inline(always)]
pub(crate) fn pin<T: TableSource, R: Default>(
    source: T,
    region: RegionIndex,
    state: StateIndex,
    mut body: impl FnMut(StateIndex) -> R,
) -> R {
    if const { !is_unrolled::<T>() } {
        return body(state);
    }
    each_index!(INDEX => {
        if const { INDEX < unrolled_len::<T, StateIndex>() }
            && source.tables().states[INDEX].region == region
            && state.index() == INDEX
        {
            return pinned::<INDEX, _, _>(&mut body);
        }
    });
    R::default()
}

/// The first `Some` that `body` returns for the ids of `span`.
#[inline(always)]
pub(crate) fn find<T: TableSource, I: Unrolled, R>(
    _: T,
    span: Span<I>,
    mut body: impl FnMut(I) -> Option<R>,
) -> Option<R> {
    if const { !is_unrolled::<T>() } {
        for id in span.ids() {
            if let Some(found) = body(id) {
                return Some(found);
            }
        }
        return None;
    }
    each_index!(INDEX => {
        if const { INDEX < unrolled_len::<T, I>() }
            && span.contains(I::new(INDEX))
            && let Some(found) = pinned::<INDEX, _, _>(&mut body)
        {
            return Some(found);
        }
    });
    None
}

/// Calls `body`, which may recurse. It is inlined only if the chart is unrolled.
#[inline(always)]
pub(crate) fn descend<T: TableSource, R>(_: T, body: impl FnOnce() -> R) -> R {
    #[inline(never)]
    fn call<R>(body: impl FnOnce() -> R) -> R {
        body()
    }
    if const { !is_unrolled::<T>() } { call(body) } else { body() }
}

/// Calls `body` with each id of `span`, last first.
#[inline(always)]
pub(crate) fn each_backwards<T: TableSource, I: Unrolled>(
    _: T,
    span: Span<I>,
    mut body: impl FnMut(I),
) {
    if const { !is_unrolled::<T>() } {
        for id in span.ids().rev() {
            body(id);
        }
        return;
    }
    each_index!(STEP => {
        const INDEX: usize = LONGEST - 1 - STEP;
        if const { INDEX < unrolled_len::<T, I>() } && span.contains(I::new(INDEX)) {
            pinned::<INDEX, _, _>(&mut body);
        }
    });
}

/// Calls `body` with each id of `span`.
#[inline(always)]
pub(crate) fn each<T: TableSource, I: Unrolled>(source: T, span: Span<I>, mut body: impl FnMut(I)) {
    find(
        source,
        span,
        #[inline(always)]
        |id| {
            body(id);
            None::<()>
        },
    );
}
