//! A loaded instance and a generated one, seen alike by saves and the recorder.

use kinestate_core::Hooks;
use kinestate_core::tables::{Lists, Tables};

/// An [`Instance`](crate::Instance), or a machine from `machine!` or `include_machine!`.
///
/// It has nothing to call or to implement. It is the bound of what takes either, such as a save.
pub trait AnyMachine: Inspect {}

impl<M: Inspect> AnyMachine for M {}

/// The tables of names.
#[derive(Clone, Copy)]
#[expect(missing_docs, reason = "each is named by what it names")]
pub enum Table {
    States,
    Regions,
    Inputs,
    Events,
    Guards,
    Actions,
    Properties,
}

/// A machine's names.
pub trait Names {
    /// The name of an id.
    fn name(&self, table: Table, index: usize) -> &str;

    /// The id of a name.
    fn find(&self, table: Table, name: &str) -> Option<usize>;

    /// The machine's own name.
    fn machine(&self) -> Option<&str>;

    /// A number that changes when an instance moves to another chart.
    fn identity(&self) -> u64 {
        0
    }

    /// The machine file that it was read from, if any.
    #[cfg(feature = "std")]
    fn path(&self) -> Option<&std::path::Path>;

    /// Its text as a machine file.
    #[cfg(feature = "std")]
    fn json(&self) -> String;

    /// Each timeline's path as the machine file gives it, and its text.
    #[cfg(feature = "link")]
    fn timelines(&self) -> Vec<(&str, &str)>;
}

/// The names of a generated machine.
pub struct StaticNames {
    /// By [`Table`].
    pub tables: [&'static [&'static str]; 7],
    /// The machine's own name.
    pub machine: Option<&'static str>,
    /// The file that was included.
    pub path: Option<&'static str>,
    /// The text of a machine file.
    pub json: &'static str,
    /// The timelines that it names.
    pub timelines: StaticTimelines,
}

/// The paths and texts of a generated machine's timelines. Only the debug link reads them, so
/// without it they are not kept.
pub struct StaticTimelines(#[cfg(feature = "link")] &'static [(&'static str, &'static str)]);

impl StaticTimelines {
    /// Generated code cannot ask for this crate's features, so it always gives them.
    pub const fn new(_timelines: &'static [(&'static str, &'static str)]) -> Self {
        Self(
            #[cfg(feature = "link")]
            _timelines,
        )
    }
}

impl Names for StaticNames {
    fn name(&self, table: Table, index: usize) -> &str {
        self.tables[table as usize][index]
    }

    fn find(&self, table: Table, name: &str) -> Option<usize> {
        self.tables[table as usize].iter().position(|known| *known == name)
    }

    fn machine(&self) -> Option<&str> {
        self.machine
    }

    #[cfg(feature = "std")]
    fn path(&self) -> Option<&std::path::Path> {
        self.path.map(AsRef::as_ref)
    }

    #[cfg(feature = "std")]
    fn json(&self) -> String {
        self.json.into()
    }

    #[cfg(feature = "link")]
    fn timelines(&self) -> Vec<(&str, &str)> {
        self.timelines.0.into()
    }
}

/// An instance with its chart.
pub trait Inspect {
    /// How its tables are kept.
    #[doc(hidden)]
    type Lists: Lists;

    /// Its tables, its names and its store.
    #[doc(hidden)]
    fn __parts(&self) -> (&Tables<Self::Lists>, &dyn Names, &[u8]);

    /// Its tables, and its store to change.
    #[doc(hidden)]
    fn __parts_mut(&mut self) -> (&Tables<Self::Lists>, &mut [u8]);

    /// The held string of its own at `place`.
    #[doc(hidden)]
    fn __text(&self, place: usize) -> &str;

    /// Replaces its store, and its own strings.
    #[doc(hidden)]
    fn __overwrite(&mut self, store: &[u8], texts: &dyn Fn(usize) -> OwnText);
}

/// A held string that has been read from somewhere.
#[cfg(feature = "std")]
pub type OwnText = std::sync::Arc<str>;
/// Without `std` nothing reads one.
#[cfg(not(feature = "std"))]
pub type OwnText = &'static str;

/// A generated instance is `Copy`, so a string that it holds must last for good. Each is kept once.
pub fn for_good(text: OwnText) -> &'static str {
    #[cfg(feature = "std")]
    {
        use std::collections::BTreeSet;
        use std::sync::{Mutex, PoisonError};

        static KEPT: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
        let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
        let text = kept.get(&*text).copied().unwrap_or_else(|| String::from(&*text).leak());
        kept.insert(text);
        text
    }
    #[cfg(not(feature = "std"))]
    text
}

/// What a call is made with: the tables, the store, and the host as the engine's hooks.
pub type Engage<'a, L, R> =
    dyn for<'t> FnMut(&'t Tables<L>, &mut [u8], &mut dyn Hooks<&'t Tables<L>, [u8]>) -> R + 'a;

/// An instance whose calls can go to a host of type `H`.
pub trait Hosted<H: ?Sized>: Inspect {
    /// An event with its data, where events have any.
    #[doc(hidden)]
    type Event;

    /// Lets `call` make one call, which is for `event` if that is given.
    #[doc(hidden)]
    fn __engage<R>(
        &mut self,
        host: &mut H,
        event: Option<Self::Event>,
        call: &mut Engage<'_, Self::Lists, R>,
    ) -> R;
}

/// A generated instance, with the types that its calls take.
pub trait Typed: Inspect {
    /// Its events.
    #[doc(hidden)]
    type Events;
    /// Its states.
    #[doc(hidden)]
    type States;

    /// The id of `event`.
    #[doc(hidden)]
    fn __event_id(event: &Self::Events) -> kinestate_core::tables::EventId;

    /// The event of that id, unless it has data.
    #[doc(hidden)]
    fn __plain_event(id: kinestate_core::tables::EventId) -> Option<Self::Events>;

    /// The state of that id.
    #[doc(hidden)]
    fn __state_of(id: kinestate_core::tables::StateId) -> Self::States;

    /// The id of `state`.
    #[doc(hidden)]
    fn __state_id(state: Self::States) -> kinestate_core::tables::StateId;
}
