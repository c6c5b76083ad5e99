//! One running copy of a chart.

mod any;
pub(crate) mod call;
pub(crate) mod context;
pub(crate) mod held_value;
pub(crate) mod host;
mod reading;
pub(crate) mod rollback;
mod sleep;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::time::Duration;

use kinestate_core::tables::{EventIndex, InputDef, InputIndex, PropertyIndex, TableIndex};
use kinestate_core::time::Micros;
use kinestate_core::{
    Call, CallKind, EventFields, NotFinite, Outcome, Pointer, RawMachine, Report, time,
};

use self::held_value::{Held, HeldText};
use self::host::{Host, HostHooks};
use self::reading::states_and_inputs;
use self::sleep::Sleep;
use crate::any::KnownStorage;
use crate::chart::Chart;
use crate::chart::LoadedTables;
use crate::chart::event_table::{EventEntry, Row};
use crate::chart::id::{EventId, Key, NameKind, PropertyId, StateId};
use crate::chart::named::Property;
use crate::error::Error;
use crate::view::ClipView;
use crate::{Value, held};

/// One running copy of a [`Chart`]: plain data, with no pointers into the game.
///
/// Once it exists, no call on it allocates, panics, or does work that grows with the delta. The
/// calls that make rounds return [`Outcome::Refused`](crate::Outcome::Refused) while it is not
/// running. Inputs and held values can be set at any time.
pub struct Instance {
    pub(crate) chart: Chart,
    /// Whatever writes to it must call [`disturb`](Self::disturb), or keep the last three fields true.
    store: Box<[u8]>,
    /// The held strings that the chart lacks.
    pub(crate) texts: Box<[HeldText]>,
    /// How long it can [`sleep`]. Zero while it is awake.
    wake_in: Micros,
    /// Whether any change of a number wakes it.
    follows_pace: bool,
    /// Its row of the chart's event table.
    row: Row,
}

impl Instance {
    /// An instance that has not started, with its inputs at their defaults.
    pub fn new(chart: &Chart) -> Self {
        let texts = vec![
            HeldText::Static("");
            held::places(chart.tables().animation.text_properties.len())
        ];
        Self {
            chart: chart.clone(),
            store: chart.blank().into(),
            texts: texts.into(),
            wake_in: 0,
            follows_pace: false,
            row: Row::UNKNOWN,
        }
    }

    /// Enters the initial states. It is refused while running.
    pub fn start(&mut self, host: &mut (impl Host + ?Sized)) -> Report {
        self.make(CallKind::Start, host)
    }

    /// Advances time by `dt`, reports cues, calls the `update` hooks, and makes one pass over the table.
    ///
    /// `dt` rounds up to a microsecond. However large it is, a region takes one transition at most.
    #[inline]
    pub fn update(&mut self, dt: Duration, host: &mut (impl Host + ?Sized)) -> Report {
        self.update_by(time::delta(dt), host)
    }

    #[inline]
    pub(crate) fn update_by(&mut self, dt: Micros, host: &mut (impl Host + ?Sized)) -> Report {
        let report;
        if dt < self.wake_in {
            let Some(woken) = call::update_asleep(&self.chart, &mut self.store, dt, host) else {
                self.wake_in -= dt;
                return Report::of(Outcome::Unchanged);
            };
            (report, self.wake_in) = (woken, 0);
        } else {
            (report, Sleep { wake_in: self.wake_in, follows_pace: self.follows_pace }) =
                call::update(&self.chart, &mut self.store, dt, host);
        }
        // Any round that changes a state leaves it awake.
        if self.wake_in == 0 {
            self.row = Row::UNKNOWN;
        }
        report
    }

    /// Makes one pass for `event`, at once. An event that no transition takes is not kept.
    #[inline]
    pub fn send(
        &mut self,
        event: impl Key<EventId>,
        host: &mut (impl Host + ?Sized),
    ) -> Result<Report, Error> {
        Ok(self.send_by_index(self.chart.resolve(event)?, EventFields::NONE, host))
    }

    #[inline(always)]
    pub(crate) fn send_by_index(
        &mut self,
        event: EventIndex,
        fields: EventFields,
        host: &mut (impl Host + ?Sized),
    ) -> Report {
        let table = self.chart.event_table();
        match table.entry(self.row, event) {
            Some(EventEntry::Nothing) => Report::of(Outcome::NotInTable),
            Some(EventEntry::Move(recorded)) if fields == EventFields::NONE => {
                let plain = (event, table.plain_move(recorded));
                let (report, has_chained) = call::replay(&self.chart, &mut self.store, plain, host);
                let is_taken = report.outcome == Outcome::Taken;
                self.row = if has_chained {
                    Row::UNKNOWN
                } else if is_taken {
                    recorded.next
                } else {
                    self.row
                };
                self.wake_in = 0;
                report
            }
            _ => self.send_to_engine((event, fields), host),
        }
    }

    #[inline(never)]
    fn send_to_engine(
        &mut self,
        event: (EventIndex, EventFields),
        host: &mut (impl Host + ?Sized),
    ) -> Report {
        let report = call::send(&self.chart, &mut self.store, event, host);
        if report.outcome != Outcome::NotInTable {
            self.wake_in = 0;
        }
        self.row = self.chart.event_table().row(self.machine());
        report
    }

    /// As [`send`](Self::send), with values for the event's fields. One that is left out, or is not
    /// finite, is 0.
    ///
    /// ```
    /// use kinestate::{Chart, Instance};
    ///
    /// let chart: Chart = r#"{
    ///     "inputs": [{"name": "hp", "type": "number", "defaultValue": 10}],
    ///     "events": [{"name": "HIT", "fields": ["damage"]}],
    ///     "states": {"idle": {"transitions": [{"event": "HIT", "actions": ["add hp -damage"]}]}}
    /// }"#.parse()?;
    /// let mut orc = Instance::new(&chart);
    /// orc.start(&mut ());
    /// orc.send_with("HIT", &[("damage", 3.0)], &mut ())?;
    /// assert_eq!(orc.get("hp"), Ok(7.0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn send_with(
        &mut self,
        event: impl Key<EventId>,
        fields: &[(&str, f32)],
        host: &mut (impl Host + ?Sized),
    ) -> Result<Report, Error> {
        let (event, fields) = self.chart.resolve_event(event, fields)?;
        Ok(self.send_by_index(event, fields, host))
    }

    /// Seeds the generator behind `chance` and `random`. A new instance has the seed 0, so give each
    /// its own. [`stop`](Self::stop) and [`reset`](Self::reset) leave the generator as it is.
    ///
    /// ```
    /// use kinestate::{Chart, Instance};
    ///
    /// let chart: Chart = r#"{"inputs": [{"name": "wait", "type": "number"}],
    ///     "states": {"idle": {"onEnter": ["set wait random(1, 3)"]}}}"#.parse()?;
    /// let waits = [7, 8, 7].map(|seed| {
    ///     let mut guard = Instance::new(&chart);
    ///     guard.seed(seed);
    ///     guard.start(&mut ());
    ///     guard.get::<f32>("wait")
    /// });
    /// assert!(waits[0] != waits[1] && waits[0] == waits[2]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn seed(&mut self, seed: u64) {
        self.writer().seed(seed);
    }

    /// Goes to `state` regardless of the transitions, unless it is already active.
    pub fn request(
        &mut self,
        state: impl Key<StateId>,
        host: &mut (impl Host + ?Sized),
    ) -> Result<Report, Error> {
        let state = self.chart.resolve(state)?;
        Ok(self.make(CallKind::Request(state), host))
    }

    /// Exits and re-enters `state` with its time back at zero, if it is active.
    pub fn restart(
        &mut self,
        state: impl Key<StateId>,
        host: &mut (impl Host + ?Sized),
    ) -> Result<Report, Error> {
        let state = self.chart.resolve(state)?;
        Ok(self.make(CallKind::Restart(state), host))
    }

    /// Exits every state, with hooks, and then [resets](Self::reset). Anything that the hooks queue
    /// is discarded.
    pub fn stop(&mut self, host: &mut (impl Host + ?Sized)) {
        self.make(CallKind::Stop, host);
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

    /// Every timeline that has weight, for a game that poses a skeleton itself. They come in entry
    /// order, with the outgoing ones of a cross-fading layer first. [`ClipView`] has an example.
    pub fn clips(&self) -> impl Iterator<Item = ClipView<'_>> {
        let chart = self.chart.view();
        self.machine().clips().map(move |playing| ClipView { chart, playing })
    }

    /// The value that `property` shows, or `None` if nothing has given it one.
    #[inline]
    pub fn value(&self, property: impl Key<PropertyId>) -> Result<Option<Value<'_>>, Error> {
        Ok(self.shown(self.chart.resolve(property)?))
    }

    #[inline]
    pub(crate) fn shown(&self, property: PropertyIndex) -> Option<Value<'_>> {
        let shown = self.machine().shown(property)?;
        Some(held::value(self.chart.tables(), |place| self.texts[place].as_ref(), shown))
    }

    /// The properties whose value has changed since this method last reported them.
    ///
    /// Call it once a frame and apply each. The first time it gives every known value, and while
    /// nothing changes it costs one comparison.
    #[inline]
    pub fn changed(&mut self) -> impl Iterator<Item = (Property<'_>, Value<'_>)> {
        let Self { chart, store, texts, .. } = self;
        let (chart, texts) = (&*chart, &*texts);
        let mut next = 0;
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let (property, value) = call::next_change(chart.tables(), store, next)?;
                next = property.index() + 1;
                Some((
                    Property::new(chart, property),
                    held::value(chart.tables(), |place| texts[place].as_ref(), value),
                ))
            },
        )
    }

    /// Supplies the held value of `property`: its value while no state sets it. The first fade
    /// starts from it, and blends mix with it.
    pub fn hold(
        &mut self,
        property: impl Key<PropertyId>,
        value: impl Into<Held>,
    ) -> Result<(), Error> {
        let property = self.chart.resolve(property)?;
        let Self { chart, store, texts, .. } = self;
        let known = |text: &str| chart.compiled().names.texts.find(text);
        held::hold(
            RawMachine::new(chart.tables(), &mut **store),
            texts,
            property,
            value.into().0,
            known,
        )
        .map_err(|cause| {
            Error::new(cause, chart.names(NameKind::Properties).name(property.index()))
        })
    }

    /// Makes any call, by table indices. For Kinestate's own tools.
    #[doc(hidden)]
    pub fn make(&mut self, kind: CallKind, host: &mut (impl Host + ?Sized)) -> Report {
        let (chart, store) = self.disturb();
        KnownStorage::call(chart.tables(), store, &mut HostHooks::new(chart, host), kind)
    }

    /// Advances time by `dt` with no pass. For Kinestate's own tools, to sample between two frames.
    #[doc(hidden)]
    pub fn advance_time(&mut self, dt: Duration) {
        self.advance_by(time::delta(dt));
    }

    pub(crate) fn advance_by(&mut self, dt: Micros) {
        Call::new(self.chart.tables(), &mut *self.store, &mut ()).advance_time(dt);
        self.wake_in = self.wake_in.saturating_sub(dt);
    }

    /// How long its updates can leave out their pass. For Kinestate's own tools.
    #[doc(hidden)]
    #[inline]
    pub fn __wake_in(&self) -> Micros {
        self.wake_in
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
    pub fn machine(&self) -> RawMachine<&LoadedTables, &[u8]> {
        RawMachine::new(self.chart.tables(), &self.store)
    }

    #[inline]
    pub(crate) fn writer(&mut self) -> RawMachine<&LoadedTables, &mut [u8]> {
        let (chart, store) = self.disturb();
        RawMachine::new(chart.tables(), store)
    }

    #[cfg(feature = "crowd")]
    #[inline]
    pub(crate) fn bytes(&self) -> &[u8] {
        &self.store
    }

    /// Makes [`changed`](Self::changed) give every value again.
    pub(crate) fn forget_reported(&mut self) {
        RawMachine::new(self.chart.tables(), &mut *self.store).forget_all_reported();
    }

    /// The store, to change in any way. That wakes the instance.
    #[inline]
    pub(crate) fn disturb(&mut self) -> (&Chart, &mut [u8]) {
        (self.wake_in, self.row) = (0, Row::UNKNOWN);
        (&self.chart, &mut self.store)
    }

    #[inline]
    pub(crate) fn set_number(&mut self, input: InputIndex, value: f32) -> Result<(), NotFinite> {
        let mut machine = RawMachine::new(self.chart.tables(), &mut *self.store);
        let (old, cell) = (machine.number(input), self.chart.tables().inputs[input.index()].cell);
        machine.set_number(input, value)?;
        if self.chart.wakers().numbers[cell as usize].are_crossed(old, value)
            || (self.follows_pace && old != value)
        {
            self.wake_in = 0;
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn set_flag(&mut self, input: InputIndex, value: bool) {
        let mut machine = RawMachine::new(self.chart.tables(), &mut *self.store);
        let InputDef { kind, cell } = self.chart.tables().inputs[input.index()];
        if machine.flag(input) != value && self.chart.wakers().wakes_for_flag(kind, cell) {
            self.wake_in = 0;
        }
        machine.set_flag(input, value);
    }

    #[inline]
    fn set_position(&mut self, input: InputIndex, position: u16) {
        _ = self.set_number(input, position.into());
    }
}

impl Clone for Instance {
    fn clone(&self) -> Self {
        Self {
            chart: self.chart.clone(),
            store: self.store.clone(),
            texts: self.texts.clone(),
            ..*self
        }
    }

    /// Between instances of one chart, this allocates nothing.
    fn clone_from(&mut self, source: &Self) {
        self.chart.clone_from(&source.chart);
        self.store.clone_from(&source.store);
        self.texts.clone_from(&source.texts);
        (self.wake_in, self.follows_pace) = (source.wake_in, source.follows_pace);
        self.row = source.row;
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
