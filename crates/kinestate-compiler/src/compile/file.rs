//! Getting a machine file back from a compiled machine.

use std::path::Path;

use super::Compiled;
use crate::{Json, Reporter, json};

impl Compiled {
    /// The file that it was read from, unless that is a scene, which may hold others too.
    pub fn own_file(&self) -> Option<&Path> {
        (!self.origins.is_in_a_scene).then(|| self.source.path())
    }

    /// The machine as a file of its own: strict, pretty-printed JSON.
    pub fn machine_file(&self) -> String {
        let place = self.origins.definition;
        let text = &self.source.text()[place.start..place.end];
        let parsed = json::parse(text, &mut Reporter::new(self.source.clone()));
        parsed.map_or_else(|| text.to_owned(), |machine| Json::from(&machine).to_file())
    }
}
