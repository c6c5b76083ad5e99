//! A compiled chart: read-only flat tables, joined by integer ids.
//!
//! The engine trusts them. Only the compiler, which has checked every id, should make one.

mod animation;
mod features;
mod ids;
mod logic;

use core::ops::Deref;

pub use animation::*;
pub use features::Features;
pub use ids::*;
pub use logic::*;

use crate::Layout;

/// How a chart keeps its tables: in flash, or on the heap.
pub trait Lists: 'static {
    /// One table.
    type List<T: 'static>: Deref<Target = [T]>;
    /// One string.
    type Text: Deref<Target = str> + 'static;
}

/// Tables that are compiled into the program.
#[derive(Debug)]
pub enum Static {}

impl Lists for Static {
    type List<T: 'static> = &'static [T];
    type Text = &'static str;
}

/// The logic of a machine.
pub struct Tables<L: Lists> {
    /// The rules that the chart uses.
    pub features: Features,
    /// Where an instance keeps what.
    pub layout: Layout,
    /// The root's regions.
    pub roots: Span<RegionId>,
    /// Regions. Those of one state lie together.
    pub regions: L::List<Region>,
    /// States, each followed by all that lie inside it. So ascending ids are entry order.
    pub states: L::List<State>,
    /// For each state, the states from the outermost one around it down to itself.
    pub lineages: L::List<StateId>,
    /// Transitions.
    pub rows: L::List<Row>,
    /// What rows test.
    pub tests: L::List<Test>,
    /// The steps of expressions.
    pub steps: L::List<Step>,
    /// What states and rows do.
    pub commands: L::List<Command>,
    /// Inputs, in file order.
    pub inputs: L::List<Input>,
    /// Runs of triggers: all of the chart's, and those that each row names.
    pub trigger_lists: L::List<InputId>,
    /// Every trigger.
    pub triggers: Span<ListId>,
    /// Listeners, in file order.
    pub listeners: L::List<Listener>,
    /// Properties, timelines and blends.
    pub animation: Animation<L>,
}

/// Leads the engine to a chart's tables: a reference, or a unit type that stands for a constant.
pub trait Source: Copy {
    /// How the tables are kept.
    type Lists: Lists;

    /// Every rule that these tables can use. The code for the others is left out.
    const FEATURES: Features = Features::ALL;

    /// The tables, if they are a constant that the engine should be unrolled over.
    const UNROLL: Option<&'static Tables<Static>> = None;

    /// The tables.
    fn tables<'t>(self) -> &'t Tables<Self::Lists>
    where
        Self: 't;

    /// Whether the chart uses any of these rules.
    #[inline(always)]
    fn uses(self, features: Features) -> bool {
        Self::FEATURES.has(features) && self.tables().features.has(features)
    }
}

impl<L: Lists> Source for &Tables<L> {
    type Lists = L;

    #[inline(always)]
    fn tables<'t>(self) -> &'t Tables<L>
    where
        Self: 't,
    {
        self
    }
}

impl<L: Lists> Tables<L> {
    /// A state's entry.
    #[inline(always)]
    pub fn state(&self, state: StateId) -> &State {
        &self.states[state.index()]
    }

    /// A region's entry.
    #[inline(always)]
    pub fn region(&self, region: RegionId) -> &Region {
        &self.regions[region.index()]
    }

    /// The state that `state` lies directly inside.
    #[inline(always)]
    pub fn parent(&self, state: StateId) -> Option<StateId> {
        self.region(self.state(state).region).owner
    }

    /// Whether `inner` is `outer` or lies inside it.
    #[inline(always)]
    pub fn holds(&self, outer: StateId, inner: StateId) -> bool {
        outer <= inner && inner <= self.state(outer).last_inside
    }

    /// The state of `region` that is or holds `target`.
    #[inline(always)]
    pub fn holder(&self, region: RegionId, target: StateId) -> Option<StateId> {
        let lineage = self.state(target).lineage.of(&self.lineages);
        let state = *lineage.get(usize::from(self.region(region).depth))?;
        (self.state(state).region == region).then_some(state)
    }
}
