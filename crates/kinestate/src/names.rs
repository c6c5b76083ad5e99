//! The names in a chart, whether it was loaded or generated.

use kinestate_core::tables::{
    ListIndex, TableIndex, TestIndex, TransitionIndex, TransitionSource, without_root,
};

/// Selects one of a chart's name tables.
#[derive(Clone, Copy)]
#[expect(missing_docs, reason = "each is named by what it names")]
pub enum NameKind {
    States,
    Regions,
    Inputs,
    Events,
    Guards,
    Actions,
    Properties,
}

impl NameKind {
    /// `name` as the table stores it: a path loses its optional leading `/`.
    pub(crate) fn plain_name(self, name: &str) -> &str {
        let is_path = matches!(self, Self::States | Self::Regions);
        if is_path { without_root(name) } else { name }
    }
}

/// A chart's names and source text, which the engine never reads.
pub trait ChartNames: Sync {
    /// How many names a table has.
    fn len(&self, table: NameKind) -> usize;

    /// The name at `index`.
    fn name(&self, table: NameKind, index: usize) -> &str;

    /// The index of a name.
    fn find(&self, table: NameKind, name: &str) -> Option<usize>;

    /// A test as readable text, such as `speed > 3`.
    fn test(&self, test: TestIndex) -> &str;

    /// The state or `__any__` that declares a transition.
    fn source(&self, transition: TransitionIndex) -> TransitionSource;

    /// The `timeline` of an entry, as the machine file spells it.
    fn timeline_path(&self, entry: ListIndex) -> &str;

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
    /// Indexed by [`NameKind`].
    pub tables: [&'static [&'static str]; 7],
    /// The text of each test.
    pub tests: &'static [&'static str],
    /// The source of each transition.
    pub sources: &'static [TransitionSource],
    /// The timeline path of each pose entry, or an empty string.
    pub timeline_paths: &'static [&'static str],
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
    /// Generated code cannot test this crate's features, so it always passes the timelines.
    pub const fn new(_timelines: &'static [(&'static str, &'static str)]) -> Self {
        Self(
            #[cfg(feature = "link")]
            _timelines,
        )
    }
}

impl ChartNames for StaticNames {
    fn len(&self, table: NameKind) -> usize {
        self.tables[table as usize].len()
    }

    fn test(&self, test: TestIndex) -> &str {
        self.tests[test.index()]
    }

    fn source(&self, transition: TransitionIndex) -> TransitionSource {
        self.sources[transition.index()]
    }

    fn timeline_path(&self, entry: ListIndex) -> &str {
        self.timeline_paths[entry.index()]
    }

    fn name(&self, table: NameKind, index: usize) -> &str {
        self.tables[table as usize][index]
    }

    fn find(&self, table: NameKind, name: &str) -> Option<usize> {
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
