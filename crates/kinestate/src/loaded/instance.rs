//! One running copy of a chart.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::time::Duration;

use kinestate_compiler::Owned;
use kinestate_core::tables::Id;
use kinestate_core::{Call, Machine, Order, Pointer, Report, time};

use super::chart::Chart;
use super::held::{Held, Text};
use super::host::{Adapter, Host};
use super::id::{EventId, Key, PropertyId, StateId, Table};
use super::named::Property;
use super::reading::states_and_inputs;
use super::{Tables, call};
use crate::error::Error;
use crate::inspect::{Engage, Hosted, Inspect, Names, OwnText};
use crate::{Value, held};

/// One running copy of a [`Chart`]: plain data, with no pointers into the game.
///
/// Once it exists, no call on it allocates, panics, or does work that grows with the delta. The
/// calls that make rounds answer [`Outcome::Refused`](crate::Outcome::Refused) while it is not
/// running. Inputs and held values can be set at any time.
pub struct Instance {
    pub(super) chart: Chart,
    pub(super) store: Box<[u8]>,
    /// The held strings that the chart lacks.
    pub(super) texts: Box<[Text]>,
}

impl Instance {
    /// An instance that has not started, with its inputs at their defaults.
    pub fn new(chart: &Chart) -> Self {
        let texts =
            vec![Text::Static(""); held::places(chart.tables().animation.text_properties.len())];
        Self { chart: chart.clone(), store: chart.blank().into(), texts: texts.into() }
    }

    /// Enters the initial states. It is refused while running.
    pub fn start(&mut self, host: &mut (impl Host + ?Sized)) -> Report {
        self.make(Order::Start, host)
    }

    /// Lets `dt` go by, reports cues, calls the `update` hooks, and makes one pass over the table.
    ///
    /// `dt` rounds up to a microsecond. However large it is, a region takes one transition at most.
    pub fn update(&mut self, dt: Duration, host: &mut (impl Host + ?Sized)) -> Report {
        call::update(&self.chart, &mut self.store, time::delta(dt), host)
    }

    /// Makes one pass for `event`, at once. An event that no transition takes is not kept.
    #[inline]
    pub fn send(
        &mut self,
        event: impl Key<EventId>,
        host: &mut (impl Host + ?Sized),
    ) -> Result<Report, Error> {
        let event = self.chart.resolve(event)?;
        Ok(call::send(&self.chart, &mut self.store, event, host))
    }

    /// Goes to `state` whatever the table says, unless it is active already.
    pub fn request(
        &mut self,
        state: impl Key<StateId>,
        host: &mut (impl Host + ?Sized),
    ) -> Result<Report, Error> {
        let state = self.chart.resolve(state)?;
        Ok(self.make(Order::Request(state), host))
    }

    /// Exits and re-enters `state` with its time back at zero, if it is active.
    pub fn restart(
        &mut self,
        state: impl Key<StateId>,
        host: &mut (impl Host + ?Sized),
    ) -> Result<Report, Error> {
        let state = self.chart.resolve(state)?;
        Ok(self.make(Order::Restart(state), host))
    }

    /// Exits every state, with hooks, and then does as [`reset`](Self::reset). What the hooks ask
    /// for is discarded.
    pub fn stop(&mut self, host: &mut (impl Host + ?Sized)) {
        self.make(Order::Stop, host);
    }

    /// Tears down with no hooks: states, history, times and inputs are as new, and `start` works
    /// again. The overflow counter and the values shown stay.
    pub fn reset(&mut self) {
        self.writer().reset();
    }

    /// Runs the machine's listeners for a pointer event. They only write inputs.
    pub fn pointer(&mut self, pointer: Pointer) {
        self.writer().pointer(pointer);
    }

    /// Whether it has been started, and not stopped or reset since.
    #[inline]
    pub fn is_running(&self) -> bool {
        self.machine().is_running()
    }

    /// Whether it is running, and every layer has taken `__exit__`.
    pub fn is_finished(&self) -> bool {
        self.machine().is_finished()
    }

    states_and_inputs!();

    /// The value that `property` shows, or `None` if nothing has given it one.
    #[inline]
    pub fn value(&self, property: impl Key<PropertyId>) -> Result<Option<Value<'_>>, Error> {
        let shown = self.machine().shown(self.chart.resolve(property)?);
        Ok(shown.map(|shown| {
            held::value(self.chart.tables(), |place| self.texts[place].as_ref(), shown)
        }))
    }

    /// The properties whose value is not the one that this last gave for them.
    ///
    /// Call it once a frame and apply each. The first time it gives every known value, and while
    /// nothing moves it costs one comparison.
    #[inline]
    pub fn changed(&mut self) -> impl Iterator<Item = (Property<'_>, Value<'_>)> {
        let Self { chart, store, texts } = self;
        let (chart, texts) = (&*chart, &*texts);
        let mut machine = Machine::new(chart.tables(), &mut **store);
        let mut next = 0;
        std::iter::from_fn(move || {
            let (property, value) = machine.next_change(next)?;
            next = property.index() + 1;
            Some((
                Property::new(chart, property),
                held::value(chart.tables(), |place| texts[place].as_ref(), value),
            ))
        })
    }

    /// Supplies the held value of `property`: what it is while no state sets it, and so where the
    /// first fade starts from and what blends mix with.
    pub fn hold(
        &mut self,
        property: impl Key<PropertyId>,
        value: impl Into<Held>,
    ) -> Result<(), Error> {
        let property = self.chart.resolve(property)?;
        let Self { chart, store, texts } = self;
        let known = |text: &str| chart.compiled().names.texts.find(text);
        held::hold(
            Machine::new(chart.tables(), &mut **store),
            texts,
            property,
            value.into().0,
            known,
        )
        .map_err(|cause| Error::new(cause, chart.names(Table::Properties).name(property.index())))
    }

    /// Makes any call, by the chart's own ids. For Kinestate's own tools.
    #[doc(hidden)]
    pub fn make(&mut self, order: Order, host: &mut (impl Host + ?Sized)) -> Report {
        let Self { chart, store, .. } = self;
        call::shared(chart.tables(), store, &mut Adapter { chart, host }, order)
    }

    /// Lets `dt` go by with no pass. For Kinestate's own tools, which look between two frames.
    #[doc(hidden)]
    pub fn coast(&mut self, dt: Duration) {
        Call::new(self.chart.tables(), &mut *self.store, &mut ()).coast(time::delta(dt));
    }

    /// The bytes that an instance of `chart` keeps on the heap. For Kinestate's own tools.
    #[doc(hidden)]
    pub fn heap_bytes(chart: &Chart) -> usize {
        let instance = Self::new(chart);
        size_of_val(&*instance.store) + size_of_val(&*instance.texts)
    }

    /// For Kinestate's own tools.
    #[doc(hidden)]
    #[inline]
    pub fn machine(&self) -> Machine<&Tables, &[u8]> {
        Machine::new(self.chart.tables(), &self.store)
    }

    #[inline]
    pub(super) fn writer(&mut self) -> Machine<&Tables, &mut [u8]> {
        Machine::new(self.chart.tables(), &mut self.store)
    }
}

impl Clone for Instance {
    fn clone(&self) -> Self {
        Self { chart: self.chart.clone(), store: self.store.clone(), texts: self.texts.clone() }
    }

    /// Between instances of one chart, this allocates nothing.
    fn clone_from(&mut self, source: &Self) {
        self.chart.clone_from(&source.chart);
        self.store.clone_from(&source.store);
        self.texts.clone_from(&source.texts);
    }
}

/// Hashes the [checksum](Instance::checksum).
impl Hash for Instance {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.checksum().hash(hasher);
    }
}

impl fmt::Debug for Instance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let active: Vec<_> = self.active_states().collect();
        f.debug_struct("Instance")
            .field("chart", &self.chart)
            .field("active", &active)
            .finish_non_exhaustive()
    }
}

impl Inspect for Instance {
    type Lists = Owned;

    fn __parts(&self) -> (&Tables, &dyn Names, &[u8]) {
        (self.chart.tables(), self.chart.all_names(), &self.store)
    }

    fn __parts_mut(&mut self) -> (&Tables, &mut [u8]) {
        (self.chart.tables(), &mut self.store)
    }

    fn __text(&self, place: usize) -> &str {
        self.texts[place].as_ref()
    }

    fn __overwrite(&mut self, store: &[u8], texts: &dyn Fn(usize) -> OwnText) {
        self.store.copy_from_slice(store);
        self.texts
            .iter_mut()
            .enumerate()
            .for_each(|(place, text)| *text = Text::Shared(texts(place)));
    }
}

impl<H: Host + ?Sized> Hosted<H> for Instance {
    type Event = ();

    fn __engage<R>(&mut self, host: &mut H, _: Option<()>, call: &mut Engage<'_, Owned, R>) -> R {
        let Self { chart, store, .. } = self;
        call(chart.tables(), store, &mut Adapter { chart, host })
    }
}
