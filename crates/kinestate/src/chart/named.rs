//! What the machine hands to the game: an id together with its name.

use std::fmt;
use std::marker::PhantomData;

use kinestate_core::tables::{self, TableIndex};

use super::Chart;
use super::id::sealed::{Identity, Resolve};
use super::id::{ActionId, EventId, GuardId, PropertyId, RegionId, StateId};
use crate::error::Error;

/// A named item of a chart, such as a state. It compares equal to its id and to its name.
///
/// ```
/// # let chart: kinestate::Chart = r#"{"states": {"air": {"states": {"rise": {}}}}}"#.parse()?;
/// let state = chart.states().last().unwrap();
/// assert_eq!(state, "air/rise");
/// assert_eq!(state, chart.state("air/rise")?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy)]
pub struct Named<'c, I> {
    chart: &'c Chart,
    index: usize,
    id: PhantomData<I>,
}

/// A state. Its name is its whole path, such as `Action/attack/windup`.
pub type State<'c> = Named<'c, StateId>;
/// A region. Its name is a layer's path or else its owner's, which for the root is empty.
pub type Region<'c> = Named<'c, RegionId>;
/// An event.
pub type Event<'c> = Named<'c, EventId>;
/// A guard that the host answers.
pub type Guard<'c> = Named<'c, GuardId>;
/// An action that the host performs.
pub type Action<'c> = Named<'c, ActionId>;
/// A property. Its name is its path, such as `Sprite.color.a`.
pub type Property<'c> = Named<'c, PropertyId>;

impl<'c, I: Identity> Named<'c, I> {
    #[inline]
    pub(crate) fn new(chart: &'c Chart, id: I::Core) -> Self {
        Self { chart, index: id.index(), id: PhantomData }
    }

    /// Its id, which does not borrow the chart.
    #[inline]
    pub fn id(self) -> I {
        self.chart.id_at(self.index)
    }

    /// Its name.
    #[inline]
    pub fn name(self) -> &'c str {
        self.chart.names(I::TABLE).name(self.index)
    }

    /// Its index among the chart's items of this kind, from 0. A game can use it for its own tables.
    #[inline]
    pub fn index(self) -> usize {
        self.index
    }
}

impl<'c> State<'c> {
    /// The region that it belongs to.
    pub fn region(self) -> Region<'c> {
        Named::new(self.chart, self.chart.tables().states[self.index].region)
    }

    /// The state that directly contains it.
    pub fn parent(self) -> Option<Self> {
        let parent = self.chart.tables().parent(tables::StateIndex::new(self.index))?;
        Some(Self::new(self.chart, parent))
    }
}

impl<I: Identity> Resolve<I> for Named<'_, I> {
    #[inline]
    fn index_in(self, chart: &Chart) -> Result<usize, Error> {
        chart.locate(self.id())
    }
}

impl<I: Identity> PartialEq for Named<'_, I> {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl<I: Identity> Eq for Named<'_, I> {}

impl<I: Identity> PartialEq<I> for Named<'_, I> {
    #[inline]
    fn eq(&self, id: &I) -> bool {
        self.id() == *id
    }
}

impl<I: Identity> PartialEq<&str> for Named<'_, I> {
    fn eq(&self, name: &&str) -> bool {
        self.name() == *name
    }
}

impl<I: Identity> fmt::Display for Named<'_, I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl<I: Identity> fmt::Debug for Named<'_, I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name().fmt(f)
    }
}
