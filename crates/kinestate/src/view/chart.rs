//! The view of a whole chart.

use core::fmt;

use kinestate_core::tables::TableIndex;

use super::{
    InputView, PropertyView, RegionView, SheetView, StateView, TimelineView, TransitionView,
};
use crate::any::AnyTables;
use crate::names::{ChartNames, Members, NameKind};

/// A read-only view of a machine's definition.
///
/// It comes from `Chart::view`, or from [`MachineView::chart`](super::MachineView::chart).
///
/// ```
/// let chart: kinestate::Chart = r#"{"states": {
///     "shut": {"transitions": [{"event": "OPEN", "when": "has_key()", "target": "open"}]},
///     "open": {"onEnter": ["do creak"]}
/// }}"#.parse()?;
/// let view = chart.view();
/// assert!(view.states().eq(["shut", "open"]));
/// assert!(view.events().chain(view.guards()).chain(view.actions()).eq(["OPEN", "has_key", "creak"]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy)]
pub struct ChartView<'c> {
    pub(crate) tables: AnyTables<'c>,
    pub(crate) names: &'c dyn ChartNames,
}

impl<'c> ChartView<'c> {
    /// The machine's `name`, if it has one.
    pub fn name(self) -> Option<&'c str> {
        self.names.machine()
    }

    /// Every input, in file order.
    pub fn inputs(self) -> impl ExactSizeIterator<Item = InputView<'c>> {
        self.ids(NameKind::Inputs).map(move |id| InputView { chart: self, id })
    }

    /// The name of every event.
    pub fn events(self) -> impl ExactSizeIterator<Item = &'c str> {
        self.names_in(NameKind::Events)
    }

    /// The names of the fields of `event`.
    pub fn event_fields(self, event: &str) -> impl Iterator<Item = &'c str> + use<'c> {
        let list =
            self.find(NameKind::Events, event).map(|it| Members::Fields(TableIndex::new(it)));
        list.into_iter().flat_map(move |list| self.names.members(list))
    }

    /// The name of every guard that the host must answer.
    pub fn guards(self) -> impl ExactSizeIterator<Item = &'c str> {
        self.names_in(NameKind::Guards)
    }

    /// The name of every action that the host must perform.
    pub fn actions(self) -> impl ExactSizeIterator<Item = &'c str> {
        self.names_in(NameKind::Actions)
    }

    /// The root's own regions: its layers, or the one region that it holds directly.
    pub fn layers(self) -> impl Iterator<Item = RegionView<'c>> {
        with_tables!(self, |tables| tables.roots)
            .ids()
            .map(move |id| RegionView { chart: self, id })
    }

    /// Every region that has states, at any depth.
    pub fn regions(self) -> impl ExactSizeIterator<Item = RegionView<'c>> {
        self.ids(NameKind::Regions).map(move |id| RegionView { chart: self, id })
    }

    /// Every state in file order, each before those inside it.
    pub fn states(self) -> impl ExactSizeIterator<Item = StateView<'c>> {
        self.ids(NameKind::States).map(move |id| StateView { chart: self, id })
    }

    /// Every transition.
    pub fn transitions(self) -> impl ExactSizeIterator<Item = TransitionView<'c>> {
        let len = with_tables!(self, |tables| tables.transitions.len());
        (0..len).map(move |index| TransitionView { chart: self, id: TableIndex::new(index) })
    }

    /// Every property that the machine or one of its timelines names.
    pub fn properties(self) -> impl ExactSizeIterator<Item = PropertyView<'c>> {
        self.ids(NameKind::Properties).map(move |id| PropertyView { chart: self, id })
    }

    /// The [timelines](StateView::timelines) of every state.
    pub fn timelines(self) -> impl Iterator<Item = TimelineView<'c>> {
        self.states().flat_map(StateView::timelines)
    }

    /// Whether any listener reacts to the pointer.
    pub fn has_listeners(self) -> bool {
        with_tables!(self, |tables| !tables.listeners.is_empty())
    }

    /// Looks up an input.
    pub fn input(self, name: &str) -> Option<InputView<'c>> {
        Some(InputView { chart: self, id: TableIndex::new(self.find(NameKind::Inputs, name)?) })
    }

    /// Looks up a state by its path from the root, such as `Action/attack`.
    pub fn state(self, path: &str) -> Option<StateView<'c>> {
        Some(StateView { chart: self, id: TableIndex::new(self.find(NameKind::States, path)?) })
    }

    /// Looks up a property.
    pub fn property(self, path: &str) -> Option<PropertyView<'c>> {
        Some(PropertyView {
            chart: self,
            id: TableIndex::new(self.find(NameKind::Properties, path)?),
        })
    }

    /// The sheet whose frames have this `Sprite.texture`, if the chart plays one.
    pub fn sheet<'t>(self, texture: &'t str) -> Option<SheetView<'t>>
    where
        'c: 't,
    {
        Some(SheetView {
            canvases: self.names.canvases(texture)?,
            #[cfg(feature = "std")]
            image: self.names.sheet_image(texture).unwrap_or(texture.as_ref()),
        })
    }

    /// The transition with this [index](TransitionView::index).
    pub fn transition(self, index: usize) -> Option<TransitionView<'c>> {
        (index < self.transitions().len())
            .then(|| TransitionView { chart: self, id: TableIndex::new(index) })
    }

    fn find(self, table: NameKind, name: &str) -> Option<usize> {
        self.names.find(table, table.plain_name(name))
    }

    /// Looks `name` up, trying `guess` first.
    pub(super) fn find_near(self, table: NameKind, name: &str, guess: usize) -> Option<usize> {
        if guess < self.names.len(table) && self.names.name(table, guess) == name {
            return Some(guess);
        }
        self.names.find(table, name)
    }

    fn ids<I: TableIndex>(self, table: NameKind) -> impl ExactSizeIterator<Item = I> + use<I> {
        (0..self.names.len(table)).map(I::new)
    }

    fn names_in(self, table: NameKind) -> impl ExactSizeIterator<Item = &'c str> {
        (0..self.names.len(table)).map(move |index| self.names.name(table, index))
    }
}

impl fmt::Debug for ChartView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ChartView").field("name", &self.name()).finish_non_exhaustive()
    }
}
