//! A compiled machine, and looking up its names.

use std::fmt;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::mem::discriminant;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use kinestate_compiler::{Compiled, Diagnostic, NameTable};
use kinestate_core::Machine;
use kinestate_core::tables::Id;

use super::Tables;
use super::id::sealed::Identity;
use super::id::{
    ActionId, EventId, GuardId, InputId, Key, PropertyId, RegionId, Slot, StateId, Table, TriggerId,
};
use super::loader::{LoadError, Loader};
use super::named::{Action, Event, Guard, Named, Property, Region, State};
use crate::error::{Cause, Error};
use crate::inspect::Names;

/// A machine that has been checked and compiled. It is read-only, and cloning it is cheap.
///
/// ```
/// use kinestate::Chart;
///
/// let error = r#"{"states": {"idle": {"transitions": [{"target": "idel"}]}}}"#.parse::<Chart>().unwrap_err();
/// assert_eq!(error.diagnostics()[0].advice(), Some("did you mean `idle`?"));
/// ```
#[derive(Clone)]
pub struct Chart(Arc<Shared>);

struct Shared {
    compiled: Compiled,
    /// By [`Table`], and then by index.
    fingerprints: [Box<[u64]>; TABLES.len()],
    /// The store of an instance that has not started.
    blank: Box<[u8]>,
    /// How many charts were made before it.
    serial: u64,
}

const TABLES: [Table; 7] = [
    Table::States,
    Table::Regions,
    Table::Inputs,
    Table::Events,
    Table::Guards,
    Table::Actions,
    Table::Properties,
];

fn names(compiled: &Compiled, table: Table) -> &NameTable {
    let names = &compiled.names;
    match table {
        Table::States => &names.states,
        Table::Regions => &names.regions,
        Table::Inputs => &names.inputs,
        Table::Events => &names.events,
        Table::Guards => &names.guards,
        Table::Actions => &names.actions,
        Table::Properties => &names.properties,
    }
}

impl Chart {
    /// Loads a machine file with its timelines, or the one machine of an ESEngine scene or prefab.
    ///
    /// [`Loader`] has the options. For text that is in memory, use [`str::parse`].
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        Loader::new().load(path)
    }

    pub(super) fn new(compiled: Compiled) -> Self {
        let tables = &compiled.tables;
        let fingerprints = TABLES.map(|table| {
            let fingerprint = |(index, name): (usize, &str)| {
                let input_type = matches!(table, Table::Inputs)
                    .then(|| discriminant(&tables.inputs[index].kind));
                BuildHasherDefault::<DefaultHasher>::new().hash_one((name, input_type))
            };
            names(&compiled, table).iter().enumerate().map(fingerprint).collect()
        });
        let mut blank = vec![0; tables.layout.size].into_boxed_slice();
        Machine::new(tables, &mut *blank).reset();
        static MADE: AtomicU64 = AtomicU64::new(0);
        Self(Arc::new(Shared {
            compiled,
            fingerprints,
            blank,
            serial: MADE.fetch_add(1, Ordering::Relaxed),
        }))
    }

    /// The machine's `name`, if its file gives one.
    pub fn name(&self) -> Option<&str> {
        self.0.compiled.names.machine.as_deref()
    }

    /// The machine as the text of a machine file, with no comments. Its timelines stay paths.
    pub fn to_json(&self) -> String {
        self.0.compiled.machine_file()
    }

    /// What was passed over while loading, such as a track type that is not known.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.0.compiled.warnings
    }

    /// Looks up a state by its path from the root, such as `Action/attack`.
    pub fn state(&self, path: &str) -> Result<StateId, Error> {
        self.look_up(path)
    }

    /// Looks up a region: a layer by its path, the inside of a state by that state's, and a root
    /// without layers by `""`.
    pub fn region(&self, path: &str) -> Result<RegionId, Error> {
        self.look_up(path)
    }

    /// Looks up a number input.
    pub fn number(&self, name: &str) -> Result<InputId<f32>, Error> {
        self.look_up(name)
    }

    /// Looks up a bool input.
    pub fn bool(&self, name: &str) -> Result<InputId<bool>, Error> {
        self.look_up(name)
    }

    /// Looks up a trigger.
    pub fn trigger(&self, name: &str) -> Result<TriggerId, Error> {
        self.look_up(name)
    }

    /// Looks up an event.
    pub fn event(&self, name: &str) -> Result<EventId, Error> {
        self.look_up(name)
    }

    /// Looks up a guard that the machine asks.
    pub fn guard(&self, name: &str) -> Result<GuardId, Error> {
        self.look_up(name)
    }

    /// Looks up an action that the machine has performed.
    pub fn action(&self, name: &str) -> Result<ActionId, Error> {
        self.look_up(name)
    }

    /// Looks up a property that the machine or one of its timelines names.
    pub fn property(&self, path: &str) -> Result<PropertyId, Error> {
        self.look_up(path)
    }

    /// Every state in file order, each before those inside it.
    pub fn states(&self) -> impl ExactSizeIterator<Item = State<'_>> {
        self.all()
    }

    /// Every region that has states.
    pub fn regions(&self) -> impl ExactSizeIterator<Item = Region<'_>> {
        self.all()
    }

    /// Every event.
    pub fn events(&self) -> impl ExactSizeIterator<Item = Event<'_>> {
        self.all()
    }

    /// Every guard that the host must answer.
    pub fn guards(&self) -> impl ExactSizeIterator<Item = Guard<'_>> {
        self.all()
    }

    /// Every action that the host must perform.
    pub fn actions(&self) -> impl ExactSizeIterator<Item = Action<'_>> {
        self.all()
    }

    /// Every property.
    pub fn properties(&self) -> impl ExactSizeIterator<Item = Property<'_>> {
        self.all()
    }

    /// For Kinestate's own tools.
    #[doc(hidden)]
    pub fn compiled(&self) -> &Compiled {
        &self.0.compiled
    }

    fn all<I: Identity>(&self) -> impl ExactSizeIterator<Item = Named<'_, I>> {
        (0..self.fingerprints::<I>().len()).map(|index| Named::new(self, Id::new(index)))
    }

    fn look_up<I: Identity>(&self, name: &str) -> Result<I, Error> {
        Ok(self.id_at(self.resolve::<I>(name)?.index()))
    }

    #[inline]
    pub(crate) fn resolve<I: Identity>(&self, key: impl Key<I>) -> Result<I::Core, Error> {
        key.index_in(self).map(Id::new)
    }

    #[inline]
    pub(super) fn id_at<I: Identity>(&self, index: usize) -> I {
        I::from_slot(Slot { index: index as u32, fingerprint: self.fingerprints::<I>()[index] })
    }

    /// Where the thing that `id` stands for is in this chart.
    #[inline]
    pub(super) fn locate<I: Identity>(&self, id: I) -> Result<usize, Error> {
        let Slot { index, fingerprint } = id.slot();
        let fingerprints = self.fingerprints::<I>();
        if fingerprints.get(index as usize) == Some(&fingerprint) {
            return Ok(index as usize);
        }
        search(fingerprints, fingerprint).ok_or_else(|| Error::new(Cause::Foreign(I::KIND), ""))
    }

    #[inline]
    fn fingerprints<I: Identity>(&self) -> &[u64] {
        &self.0.fingerprints[I::TABLE as usize]
    }

    #[inline]
    pub(super) fn names(&self, table: Table) -> &NameTable {
        names(&self.0.compiled, table)
    }

    #[inline]
    pub(super) fn tables(&self) -> &Tables {
        &self.0.compiled.tables
    }

    /// Whether the two are clones of one chart.
    #[doc(hidden)]
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(super) fn all_names(&self) -> &dyn Names {
        &*self.0
    }

    pub(super) fn blank(&self) -> &[u8] {
        &self.0.blank
    }
}

impl Names for Shared {
    fn name(&self, table: Table, index: usize) -> &str {
        names(&self.compiled, table).name(index)
    }

    fn find(&self, table: Table, name: &str) -> Option<usize> {
        names(&self.compiled, table).find(name)
    }

    fn machine(&self) -> Option<&str> {
        self.compiled.names.machine.as_deref()
    }

    fn identity(&self) -> u64 {
        self.serial
    }

    fn path(&self) -> Option<&Path> {
        self.compiled.own_file()
    }

    fn json(&self) -> String {
        self.compiled.machine_file()
    }

    #[cfg(feature = "link")]
    fn timelines(&self) -> Vec<(&str, &str)> {
        let sources = self.compiled.timeline_sources.iter();
        sources.map(|(path, source)| (path.as_str(), source.text())).collect()
    }
}

#[cold]
fn search(fingerprints: &[u64], wanted: u64) -> Option<usize> {
    fingerprints.iter().position(|&fingerprint| fingerprint == wanted)
}

/// Compiles the text of a machine file. Its timelines are relative to the working directory.
impl FromStr for Chart {
    type Err = LoadError;

    fn from_str(text: &str) -> Result<Self, LoadError> {
        Loader::new().parse("<string>", text)
    }
}

impl fmt::Debug for Chart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = self.0.compiled.source.path();
        f.debug_struct("Chart")
            .field("file", &file)
            .field("states", &self.states().len())
            .finish_non_exhaustive()
    }
}
