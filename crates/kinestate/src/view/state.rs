//! The views of states and regions.

use core::iter::successors;
use core::time::Duration;

use kinestate_core::tables::{self, LayerIndex, RegionIndex, StateIndex, TableIndex};

use super::{TimelineView, TransitionView};
use crate::names::Members;

entry_view! {
    /// A state.
    ///
    /// ```
    /// let chart: kinestate::Chart = r#"{"states": {"air": {"states": {"rise": {}, "fall": {}}}}}"#.parse()?;
    /// let air = chart.view().state("air").unwrap();
    /// assert!(air.children().eq(["air/rise", "air/fall"]));
    /// assert!(air.children().all(|child| child.parent() == Some(air)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    StateView(StateIndex) in States
}

impl<'c> StateView<'c> {
    /// The region that it belongs to.
    pub fn region(self) -> RegionView<'c> {
        RegionView { chart: self.chart, id: self.definition().region }
    }

    /// The root's region that it lies in, at any depth.
    #[inline]
    pub fn layer(self) -> RegionView<'c> {
        let id = with_tables!(self.chart, |tables| tables.root_of(self.definition().region));
        RegionView { chart: self.chart, id }
    }

    /// The state that directly contains it.
    pub fn parent(self) -> Option<Self> {
        self.region().owner()
    }

    /// The regions directly inside it.
    pub fn regions(self) -> impl Iterator<Item = RegionView<'c>> {
        self.definition().regions.ids().map(move |id| RegionView { chart: self.chart, id })
    }

    /// The states directly inside it, region by region.
    pub fn children(self) -> impl Iterator<Item = Self> {
        self.regions().flat_map(RegionView::states)
    }

    /// Its own transitions in the order in which they are tested: interrupts first.
    pub fn transitions(self) -> impl Iterator<Item = TransitionView<'c>> {
        self.definition().transitions.ids().map(move |id| TransitionView { chart: self.chart, id })
    }

    /// Its `cooldown`, if it has one.
    pub fn cooldown(self) -> Option<Duration> {
        with_tables!(self.chart, |tables| {
            Some(Duration::from_micros(tables.cooldowns[tables.cooldown_of(self.id)?.index()].time))
        })
    }

    /// Its timeline, or those of its blend's entries.
    pub fn timelines(self) -> impl Iterator<Item = TimelineView<'c>> {
        let entries = with_tables!(self.chart, |tables| tables.animation.pose(self.id).entries);
        entries.ids().filter_map(move |entry| TimelineView::of(self, entry))
    }

    fn definition(self) -> &'c tables::StateDef {
        with_tables!(self.chart, |tables| tables.state(self.id))
    }
}

entry_view! {
    /// A set of states of which at most one is active: a layer, or the inside of a state.
    ///
    /// Its name is the layer's path or else its owner's, which for the root is empty.
    ///
    /// ```
    /// let chart: kinestate::Chart =
    ///     r#"{"layers": [{"name": "Legs", "initialState": "walk", "states": {"idle": {}, "walk": {}}}]}"#.parse()?;
    /// let legs = chart.view().layers().next().unwrap();
    /// assert_eq!((legs.name(), legs.states().count()), ("Legs", 2));
    /// assert_eq!(legs.initial_state(), "Legs/walk");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    RegionView(RegionIndex) in Regions
}

impl<'c> RegionView<'c> {
    /// The state that contains it, or `None` for a region of the root.
    pub fn owner(self) -> Option<StateView<'c>> {
        self.definition().owner.map(|id| StateView { chart: self.chart, id })
    }

    /// The state that it enters by default.
    pub fn initial_state(self) -> StateView<'c> {
        StateView { chart: self.chart, id: self.definition().initial }
    }

    /// Its own states, in file order.
    pub fn states(self) -> impl Iterator<Item = StateView<'c>> {
        let state = move |id| StateView { chart: self.chart, id };
        let first = with_tables!(self.chart, |tables| tables.first_state(self.id));
        successors(Some(state(first)), move |previous| {
            let end = previous.definition().last_inside;
            (end < self.definition().last_inside).then(|| state(StateIndex::new(end.index() + 1)))
        })
    }

    /// The transitions of its `__any__`, in the order in which they are tested.
    pub fn wildcards(self) -> impl Iterator<Item = TransitionView<'c>> {
        self.definition().wildcards.ids().map(move |id| TransitionView { chart: self.chart, id })
    }

    /// Whether it is a layer with `crossfade`.
    pub fn is_crossfading(self) -> bool {
        self.crossfading().is_some()
    }

    /// Whether it is a cross-fading layer whose animation is added to that of the layers before it.
    pub fn is_additive(self) -> bool {
        self.crossfading().is_some_and(|it| {
            with_tables!(self.chart, |tables| tables.animation.layers[it.index()].additive)
        })
    }

    /// Its `mask`: the bones that it moves. With none, it moves them all.
    pub fn mask(self) -> impl Iterator<Item = &'c str> {
        self.crossfading()
            .into_iter()
            .flat_map(move |layer| self.chart.names.members(Members::Mask(layer)))
    }

    pub(super) fn crossfading(self) -> Option<LayerIndex> {
        with_tables!(self.chart, |tables| tables.layer_of(self.id))
            .filter(|_| self.owner().is_none())
    }

    fn definition(self) -> &'c tables::RegionDef {
        with_tables!(self.chart, |tables| tables.region(self.id))
    }
}
