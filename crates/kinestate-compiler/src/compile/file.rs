//! The files behind a compiled machine.

use std::collections::BTreeSet;
use std::path::Path;

use super::Compiled;
use crate::{Code, Json, Place, Reporter, json};

impl Compiled {
    /// The file that it was read from, unless that is a scene, which may hold others too.
    pub fn own_file(&self) -> Option<&Path> {
        (!self.origins.is_in_a_scene).then(|| self.source.path())
    }

    /// Its timelines and included files.
    pub fn named_files(&self) -> BTreeSet<&Path> {
        self.named_sources.values().map(|source| source.path()).collect()
    }

    /// Whether an `$allow` silences `code` at `place`, or at an `include` that leads there.
    pub fn allows(&self, code: Code, place: Place) -> bool {
        self.origins.allowances.iter().any(|&(allowed, scope)| {
            let covers = |place: Place| (scope.start..scope.end).contains(&place.start);
            allowed == code && self.inclusions.outwards(place).any(covers)
        })
    }

    /// The machine as a file of its own: strict, pretty-printed JSON.
    pub fn machine_file(&self) -> String {
        let place = self.origins.definition;
        let text = &self.source.text()[place.start..place.end];
        let parsed = json::parse(text, &mut Reporter::new(self.source.clone()));
        parsed.map_or_else(|| text.to_owned(), |machine| Json::from(&machine).to_file())
    }
}
