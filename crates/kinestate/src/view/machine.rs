//! The view of one instance.

use core::fmt;
use core::iter::{from_fn, successors};
use core::time::Duration;

use kinestate_core::tables::StateIndex;
use kinestate_core::{ClipCursor, InputState, RawMachine};

use super::{ChartView, ClipView, InputView, PropertyView, RegionView, StateView, TimelineView};
use crate::any::{KnownStorage, OwnTexts};
use crate::{AnyMachine, Value, held};

/// An instance as it is now: loaded, or from `machine!` or `include_machine!`.
///
/// Views of states, inputs and properties are matched by name. So one from another chart reads
/// the item with that name here, or nothing if there is none.
///
/// ```
/// use std::time::Duration;
/// use kinestate::view::MachineView;
///
/// kinestate::machine! { Fuse { Lit { after 1s => Out; } Out {} } }
///
/// let mut fuse = Fuse::new();
/// fuse.start(&mut ());
/// fuse.update(Duration::from_millis(400), &mut ());
///
/// let view = MachineView::of(&fuse);
/// let state = view.active_states().next().unwrap();
/// assert_eq!((state.name(), view.time_in(state)), ("Lit", Some(Duration::from_millis(400))));
/// ```
#[derive(Clone, Copy)]
pub struct MachineView<'m> {
    chart: ChartView<'m>,
    store: &'m [u8],
    texts: &'m dyn OwnTexts,
}

/// Evaluates `$body` with a `RawMachine` over the instance.
macro_rules! with_machine {
    ($view:expr, |$machine:ident| $body:expr) => {
        with_tables!($view.chart, |tables| {
            let $machine = RawMachine::new(tables, $view.store);
            $body
        })
    };
}

impl<'m> MachineView<'m> {
    /// The view of `machine`.
    pub fn of(machine: &'m impl AnyMachine) -> Self {
        let (tables, names, store) = machine.__parts();
        Self {
            chart: ChartView { tables: KnownStorage::erase(tables), names },
            store,
            texts: machine,
        }
    }

    /// The chart that it runs.
    pub fn chart(self) -> ChartView<'m> {
        self.chart
    }

    /// Whether it has been started, and not stopped or reset since.
    pub fn is_running(self) -> bool {
        with_machine!(self, |machine| machine.is_running())
    }

    /// Every active state in entry order: outer before inner, earlier layer before later.
    pub fn active_states(self) -> impl Iterator<Item = StateView<'m>> {
        self.states(move |last| with_machine!(self, |machine| machine.next_active(last)))
    }

    /// Every suspended state, bottom first, and each before those inside it.
    pub fn suspended_states(self) -> impl Iterator<Item = StateView<'m>> {
        self.states(move |last| with_machine!(self, |machine| machine.next_suspended(last)))
    }

    /// Whether `state` is active. A suspended state is not.
    pub fn is_active(self, state: StateView<'_>) -> bool {
        state
            .id_in(self.chart)
            .is_some_and(|id| with_machine!(self, |machine| machine.is_active(id)))
    }

    /// The state that `region` left last.
    pub fn previous(self, region: RegionView<'_>) -> Option<StateView<'m>> {
        let region = region.id_in(self.chart)?;
        let id = with_machine!(self, |machine| machine.previous(region))?;
        Some(StateView { chart: self.chart, id })
    }

    /// The time in `state`, if it is active or suspended.
    pub fn time_in(self, state: StateView<'_>) -> Option<Duration> {
        let state = state.id_in(self.chart)?;
        with_machine!(self, |machine| machine.time_in(state)).map(Duration::from_micros)
    }

    /// How long the `cooldown` of `state` will still keep transitions out of it.
    pub fn cooldown_left(self, state: StateView<'_>) -> Duration {
        let left = |state| with_machine!(self, |machine| machine.cooldown_of(state));
        Duration::from_micros(state.id_in(self.chart).map_or(0, left))
    }

    /// How far into its timeline `state` is, if it has one and is active or suspended. In a blend
    /// that is the heaviest entry's timeline.
    pub fn play_position(self, state: StateView<'_>) -> Option<Duration> {
        let state = state.id_in(self.chart)?;
        with_machine!(self, |machine| machine.play_position(state)).map(Duration::from_micros)
    }

    /// The play position of one timeline of a state that is active or suspended, whatever its weight.
    pub fn timeline_position(self, timeline: TimelineView<'_>) -> Option<Duration> {
        let state = StateView { chart: self.chart, id: timeline.state().id_in(self.chart)? };
        let is_it = |own: &TimelineView<'_>| {
            (own.path(), own.name(), own.wrap_mode())
                == (timeline.path(), timeline.name(), timeline.wrap_mode())
        };
        let clip = state.timelines().find(is_it)?.clip();
        with_machine!(self, |machine| machine.clip_position(state.id, clip))
            .map(Duration::from_micros)
    }

    /// Every timeline that has weight, in entry order. In a cross-fading layer the outgoing ones come
    /// first, oldest first.
    pub fn clips(self) -> impl Iterator<Item = ClipView<'m>> {
        let mut cursor = ClipCursor::default();
        from_fn(move || with_machine!(self, |machine| machine.next_clip(&mut cursor)))
            .map(move |playing| ClipView { chart: self.chart, playing })
    }

    /// The `weight` of a cross-fading layer now. It is 1 for any other region.
    pub fn layer_weight(self, layer: RegionView<'_>) -> f32 {
        let layer = layer
            .id_in(self.chart)
            .and_then(|id| RegionView { chart: self.chart, id }.crossfading());
        layer.map_or(1.0, |layer| with_machine!(self, |machine| machine.layer_weight(layer)))
    }

    /// The value that animation reads for a number with `smoothing`, while the machine is running.
    pub fn smoothed(self, input: InputView<'_>) -> Option<f32> {
        let input = input.id_in(self.chart).filter(|_| self.is_running())?;
        with_machine!(self, |machine| machine
            .tables()
            .smoothing_of(input)
            .map(|_| machine.smoothed(input)))
    }

    /// The value of `input`. A trigger reads as a bool, and an enum as the name of its value.
    pub fn input(self, input: InputView<'_>) -> Option<Value<'m>> {
        let input = input.id_in(self.chart)?;
        Some(match with_machine!(self, |machine| machine.input_state(input)) {
            InputState::Bool(flag) => Value::Bool(flag),
            InputState::Number(number) => Value::Number(number),
            InputState::Trigger(fired) => Value::Bool(fired.is_some()),
            InputState::Enum(position) => Value::Text(self.chart.names.enum_value(input, position)),
        })
    }

    /// The value that `property` shows, if anything has given it one.
    pub fn value(self, property: PropertyView<'_>) -> Option<Value<'m>> {
        let property = property.id_in(self.chart)?;
        with_machine!(self, |machine| {
            let shown = machine.shown(property)?;
            Some(held::value(machine.tables(), |place| self.texts.own_text(place), shown))
        })
    }

    /// Whether the root, an active state or a fade affects `property`. Otherwise it shows its held value.
    pub fn is_driven(self, property: PropertyView<'_>) -> bool {
        property.id_in(self.chart).is_some_and(|id| with_machine!(self, |it| it.is_driven(id)))
    }

    /// A hash of everything that affects its behaviour. It is the same on every platform.
    pub fn checksum(self) -> u64 {
        with_machine!(self, |machine| held::checksum(machine, |place| self.texts.own_text(place)))
    }

    fn states(
        self,
        next: impl Fn(Option<StateIndex>) -> Option<StateIndex>,
    ) -> impl Iterator<Item = StateView<'m>> {
        successors(next(None), move |&last| next(Some(last)))
            .map(move |id| StateView { chart: self.chart, id })
    }
}

impl fmt::Debug for MachineView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("MachineView ")?;
        f.debug_list().entries(self.active_states().map(StateView::name)).finish()
    }
}
