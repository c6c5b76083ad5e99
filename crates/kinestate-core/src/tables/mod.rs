//! A compiled chart: read-only flat tables, joined by integer ids.
//!
//! The engine trusts them. Only the compiler, which has checked every id, should make one.

mod animation;
mod blends;
mod dependencies;
mod easing;
mod expression;
mod features;
mod ids;
mod inputs;
mod logic;
mod timelines;
mod value;

use core::ops::Deref;

pub use animation::*;
pub use blends::*;
pub use dependencies::{Comparison, Dependency};
pub use easing::Easing;
pub use expression::*;
pub use features::Features;
pub use ids::*;
pub use inputs::*;
pub use logic::*;
pub use timelines::*;
pub use value::*;

use crate::store::layout::Layout;

/// Where a chart's tables are stored: in static memory, or on the heap.
pub trait TableStorage: 'static {
    /// One table.
    type List<T: 'static>: Deref<Target = [T]>;
    /// One string.
    type Text: Deref<Target = str> + 'static;
}

/// Tables that are compiled into the program.
#[derive(Debug)]
pub enum Static {}

impl TableStorage for Static {
    type List<T: 'static> = &'static [T];
    type Text = &'static str;
}

/// All the tables of a compiled chart.
pub struct Tables<L: TableStorage> {
    /// The features that the chart uses.
    pub features: Features,
    /// The memory layout of an instance.
    pub layout: Layout,
    /// The root's regions.
    pub roots: Span<RegionIndex>,
    /// Regions. Those of one state are consecutive.
    pub regions: L::List<RegionDef>,
    /// States, each followed by its descendants, so ascending ids are entry order.
    pub states: L::List<StateDef>,
    /// For each state, its ancestors from the outermost down, and then the state itself.
    pub lineages: L::List<StateIndex>,
    /// Transitions.
    pub transitions: L::List<TransitionDef>,
    /// The chances of transitions, sorted by transition.
    pub chances: L::List<Chance>,
    /// The cooldowns of states, sorted by state.
    pub cooldowns: L::List<Cooldown>,
    /// The tests of transitions.
    pub tests: L::List<Test>,
    /// The steps of expressions.
    pub steps: L::List<ExpressionStep>,
    /// The commands of states and transitions.
    pub commands: L::List<Command>,
    /// Inputs, in file order.
    pub inputs: L::List<InputDef>,
    /// The smoothing of inputs, sorted by input.
    pub smoothings: L::List<Smoothing>,
    /// Lists of triggers: one of all the chart's, and one for each transition.
    pub trigger_lists: L::List<InputIndex>,
    /// Every trigger.
    pub triggers: Span<ListIndex>,
    /// Listeners, in file order.
    pub listeners: L::List<Listener>,
    /// Properties, timelines and blends.
    pub animation: Animation<L>,
}

/// Gives the engine a chart's tables: a reference, or a unit type that stands for a constant.
pub trait TableSource: Copy {
    /// Where the tables are stored.
    type Storage: TableStorage;

    /// Every feature that these tables can use. The code for the others is compiled out.
    const FEATURES: Features = Features::ALL;

    /// The tables, if they are a constant that the engine should be unrolled over.
    const UNROLL: Option<&'static Tables<Static>> = None;

    /// The tables.
    fn tables<'t>(self) -> &'t Tables<Self::Storage>
    where
        Self: 't;

    /// Whether the chart uses any of these features.
    #[inline(always)]
    fn uses(self, features: Features) -> bool {
        Self::FEATURES.has(features) && self.tables().features.has(features)
    }
}

impl<L: TableStorage> TableSource for &Tables<L> {
    type Storage = L;

    #[inline(always)]
    fn tables<'t>(self) -> &'t Tables<L>
    where
        Self: 't,
    {
        self
    }
}

impl<L: TableStorage> Tables<L> {
    /// The definition of `state`.
    #[inline(always)]
    pub fn state(&self, state: StateIndex) -> &StateDef {
        &self.states[state.index()]
    }

    /// The definition of `region`.
    #[inline(always)]
    pub fn region(&self, region: RegionIndex) -> &RegionDef {
        &self.regions[region.index()]
    }

    /// The cooldown of `state`, if it has one.
    #[inline]
    pub fn cooldown_of(&self, state: StateIndex) -> Option<CooldownIndex> {
        self.cooldowns.binary_search_by_key(&state, |it| it.state).ok().map(CooldownIndex::new)
    }

    /// The smoothing of `input`, if it has any.
    #[inline]
    pub fn smoothing_of(&self, input: InputIndex) -> Option<SmoothingIndex> {
        self.smoothings.binary_search_by_key(&input, |it| it.input).ok().map(SmoothingIndex::new)
    }

    /// The root's region that is `region`, or contains it.
    #[inline]
    pub fn root_of(&self, region: RegionIndex) -> RegionIndex {
        let outermost = |owner| self.state(owner).lineage.of(&self.lineages)[0];
        self.region(region).owner.map_or(region, |owner| self.state(outermost(owner)).region)
    }

    /// The cross-fading layer that is `region`, or contains it.
    #[inline]
    pub fn layer_of(&self, region: RegionIndex) -> Option<LayerIndex> {
        let (layers, root) = (&self.animation.layers, self.root_of(region));
        layers.binary_search_by_key(&root, |layer| layer.region).ok().map(LayerIndex::new)
    }

    /// The chances of `transitions`, in order.
    #[inline]
    pub fn chances_of(&self, transitions: Span<TransitionIndex>) -> &[Chance] {
        let from = |id: u32| self.chances.partition_point(|it| u32::from(it.transition.0) < id);
        &self.chances[from(transitions.start)..from(transitions.end)]
    }

    /// The weight of `transition`, if it has a `chance`.
    pub fn chance_of(&self, transition: TransitionIndex) -> Option<f32> {
        self.chances_of(Span::only(transition)).first().map(|chance| chance.weight)
    }

    /// The first state of `region`, in file order.
    pub fn first_state(&self, region: RegionIndex) -> StateIndex {
        let owner = self.region(region).owner;
        let siblings = owner.map_or(self.roots, |owner| self.state(owner).regions);
        let before = match region.index() - siblings.start as usize {
            0 => owner,
            _ => Some(self.regions[region.index() - 1].last_inside),
        };
        StateIndex::new(before.map_or(0, |state| state.index() + 1))
    }

    /// The parent of `state`.
    #[inline(always)]
    pub fn parent(&self, state: StateIndex) -> Option<StateIndex> {
        self.region(self.state(state).region).owner
    }

    /// Whether `inner` is `outer` or a descendant of it.
    #[inline(always)]
    pub fn holds(&self, outer: StateIndex, inner: StateIndex) -> bool {
        outer <= inner && inner <= self.state(outer).last_inside
    }

    /// The state of `region` that is `target` or an ancestor of it.
    #[cfg_attr(not(feature = "_small"), inline(always))]
    pub fn holder(&self, region: RegionIndex, target: StateIndex) -> Option<StateIndex> {
        let lineage = self.state(target).lineage.of(&self.lineages);
        let state = *lineage.get(usize::from(self.region(region).depth))?;
        (self.state(state).region == region).then_some(state)
    }
}
