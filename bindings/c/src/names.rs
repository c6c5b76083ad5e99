//! A chart's strings as C text, made once. A pointer to one of them leads straight back to its ids.

use std::collections::HashMap;

use kinestate::Chart;
use kinestate_binding::{CueFields, Id, Key, Kind};

use crate::arguments::{self, kinestate_name};
use crate::status::CallResult;

const HEADER: usize = size_of::<u32>();

/// A chart, with its strings.
pub(crate) struct Names {
    pub(crate) chart: Chart,
    /// Each entry's index, its text and a zero byte.
    bytes: Vec<u8>,
    entries: Vec<NameEntry>,
    by_text: HashMap<Box<str>, usize>,
    /// The entries of each of [`Kind::LISTED`].
    by_index: [Vec<usize>; 7],
}

struct NameEntry {
    /// Where its text begins.
    offset: usize,
    /// One name may be that of a state and of an event.
    ids: Vec<(Kind, Id)>,
}

impl Names {
    pub(crate) fn new(chart: Chart) -> Self {
        let (bytes, entries, by_text, by_index) = Default::default();
        let mut names = Self { chart: chart.clone(), bytes, entries, by_text, by_index };
        for kind in Kind::LISTED {
            for name in kind.names(&chart) {
                let entry = names.add(name);
                names.entries[entry]
                    .ids
                    .extend(Id::look_up(&chart, kind, name).map(|id| (kind, id)));
                names.by_index[kind as usize].push(entry);
            }
        }
        let view = chart.view();
        let cues = view.timelines().flat_map(|timeline| timeline.cues()).map(CueFields::from);
        (cues
            .flat_map(|cue| [cue.name, cue.child_path, cue.kind, cue.payload.unwrap_or_default()]))
        .chain(view.timelines().map(|timeline| timeline.name()))
        .chain(view.inputs().flat_map(|input| input.values()))
        .chain(view.properties().flat_map(|property| property.texts()))
        .for_each(|text| _ = names.add(text));
        names
    }

    fn add(&mut self, text: &str) -> usize {
        if let Some(&entry) = self.by_text.get(text) {
            return entry;
        }
        let entry = self.entries.len();
        self.bytes.extend((entry as u32).to_ne_bytes());
        self.entries.push(NameEntry { offset: self.bytes.len(), ids: Vec::new() });
        self.bytes.extend(arguments::c_string(text).as_bytes_with_nul());
        self.by_text.insert(text.into(), entry);
        entry
    }

    fn pointer(&self, entry: usize) -> kinestate_name {
        kinestate_name(self.bytes[self.entries[entry].offset..].as_ptr().cast())
    }

    pub(crate) fn count(&self, kind: Kind) -> usize {
        self.by_index[kind as usize].len()
    }

    pub(crate) fn at(&self, kind: Kind, index: usize) -> kinestate_name {
        self.pointer(self.by_index[kind as usize][index])
    }

    /// Null for `None`.
    pub(crate) fn at_or_null(&self, kind: Kind, index: Option<usize>) -> kinestate_name {
        index.map_or(kinestate_name::NULL, |index| self.at(kind, index))
    }

    /// Null if the chart has no such string.
    pub(crate) fn of(&self, text: &str) -> kinestate_name {
        self.by_text.get(text).map_or(kinestate_name::NULL, |&entry| self.pointer(entry))
    }

    /// The id that `name` is, if it is one of this chart's pointers, and otherwise its text.
    pub(crate) unsafe fn key(&self, kind: Kind, name: kinestate_name) -> CallResult<Key<'_>> {
        let offset = name.0.addr().wrapping_sub(self.bytes.as_ptr().addr());
        let header =
            self.bytes.get(offset.wrapping_sub(HEADER)..offset).and_then(|it| it.try_into().ok());
        let entry = header.and_then(|it| self.entries.get(u32::from_ne_bytes(it) as usize));
        let ids = entry.filter(|entry| entry.offset == offset).map_or(&[][..], |entry| &entry.ids);
        match ids.iter().find(|(own, _)| *own == kind) {
            Some((_, id)) => Ok(Key::Id(id)),
            // SAFETY: The caller of the exported function promises text.
            None => unsafe { arguments::text(name.0) }.map(Key::Name),
        }
    }
}
