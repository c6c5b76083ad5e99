//! The names in a chart, whether it was loaded or generated.

use kinestate_core::tables::{
    EventIndex, InputIndex, LayerIndex, ListIndex, TableIndex, TestIndex, TransitionIndex,
    TransitionSource, without_root,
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

/// Selects a list of names that belongs to one item.
#[derive(Clone, Copy)]
pub enum Members {
    /// The values of an enum.
    Values(InputIndex),
    /// The fields of an event.
    Fields(EventIndex),
    /// The `mask` of a cross-fading layer.
    Mask(LayerIndex),
}

/// A chart's names and source text, which the engine never reads.
pub trait ChartNames: Sync {
    /// How many names a table has.
    fn len(&self, table: NameKind) -> usize;

    /// The name at `index`.
    fn name(&self, table: NameKind, index: usize) -> &str;

    /// The index of a name.
    fn find(&self, table: NameKind, name: &str) -> Option<usize>;

    /// The name at `index` of a list, unless the list is shorter.
    fn member(&self, list: Members, index: usize) -> Option<&str>;

    /// The index of the state or the input that once had `name`.
    fn find_former(&self, table: NameKind, name: &str) -> Option<usize>;

    /// A test as readable text, such as `speed > 3`.
    fn test(&self, test: TestIndex) -> &str;

    /// The state or `__any__` that declares a transition.
    fn source(&self, transition: TransitionIndex) -> TransitionSource;

    /// The `timeline` of an entry, as the machine file spells it.
    fn timeline_path(&self, entry: ListIndex) -> &str;

    /// The name of an entry's timeline as a clip.
    fn clip(&self, entry: ListIndex) -> &str;

    /// The canvas of each frame of the sheet that has this `Sprite.texture`.
    fn canvases(&self, texture: &str) -> Option<&[[u32; 2]]>;

    /// Where the image of that sheet lies, if the chart was loaded.
    #[cfg(feature = "std")]
    fn sheet_image(&self, _texture: &str) -> Option<&std::path::Path> {
        None
    }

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

    /// The route and the text of each timeline and included file.
    #[cfg(feature = "link")]
    fn named_files(&self) -> Vec<(&str, &str)>;
}

impl<'a> dyn ChartNames + 'a {
    /// The names of a list.
    pub fn members(&self, list: Members) -> impl Iterator<Item = &str> + Clone {
        (0..).map_while(move |index| self.member(list, index))
    }

    /// The name of an enum's value.
    pub fn enum_value(&self, input: InputIndex, position: u16) -> &str {
        self.member(Members::Values(input), position.into()).unwrap_or_default()
    }
}

/// The names of a generated machine.
pub struct StaticNames {
    /// Indexed by [`NameKind`].
    pub tables: [&'static [&'static str]; 7],
    /// By input, the values of each enum.
    pub values: &'static [&'static [&'static str]],
    /// By event, its fields.
    pub fields: &'static [&'static [&'static str]],
    /// By cross-fading layer, its `mask`.
    pub masks: &'static [&'static [&'static str]],
    /// The paths that states once had, each with the state's index.
    pub former_states: &'static [(&'static str, usize)],
    /// The same for the names of inputs.
    pub former_inputs: &'static [(&'static str, usize)],
    /// The text of each test.
    pub tests: &'static [&'static str],
    /// The source of each transition.
    pub sources: &'static [TransitionSource],
    /// The timeline path of each pose entry, or an empty string.
    pub timeline_paths: &'static [&'static str],
    /// The clip name of each pose entry, or an empty string.
    pub clips: &'static [&'static str],
    /// The texture of each sheet, with the canvas of each frame.
    pub sheets: &'static [(&'static str, &'static [[u32; 2]])],
    /// The machine's own name.
    pub machine: Option<&'static str>,
    /// The file that was included.
    pub path: Option<&'static str>,
    /// The text of a machine file.
    pub json: &'static str,
    /// The files that it names.
    pub named_files: StaticFiles,
}

/// The routes and texts of a generated machine's timelines and included files. Only the debug link reads them, so
/// without it they are not kept.
pub struct StaticFiles(#[cfg(feature = "link")] &'static [(&'static str, &'static str)]);

impl StaticFiles {
    /// Generated code cannot test this crate's features, so it always passes the files.
    pub const fn new(_files: &'static [(&'static str, &'static str)]) -> Self {
        Self(
            #[cfg(feature = "link")]
            _files,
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

    fn clip(&self, entry: ListIndex) -> &str {
        self.clips[entry.index()]
    }

    fn canvases(&self, texture: &str) -> Option<&[[u32; 2]]> {
        self.sheets.iter().find(|(known, _)| *known == texture).map(|&(_, canvases)| canvases)
    }

    fn name(&self, table: NameKind, index: usize) -> &str {
        self.tables[table as usize][index]
    }

    fn find(&self, table: NameKind, name: &str) -> Option<usize> {
        self.tables[table as usize].iter().position(|known| *known == name)
    }

    fn member(&self, list: Members, index: usize) -> Option<&str> {
        let names = match list {
            Members::Values(input) => self.values.get(input.index()),
            Members::Fields(event) => self.fields.get(event.index()),
            Members::Mask(layer) => self.masks.get(layer.index()),
        };
        names?.get(index).copied()
    }

    fn find_former(&self, table: NameKind, name: &str) -> Option<usize> {
        let former =
            if matches!(table, NameKind::Inputs) { self.former_inputs } else { self.former_states };
        former.iter().find(|(known, _)| *known == name).map(|&(_, index)| index)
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
    fn named_files(&self) -> Vec<(&str, &str)> {
        self.named_files.0.into()
    }
}
