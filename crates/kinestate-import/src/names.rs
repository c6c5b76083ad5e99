//! Turning other tools' names into ones that a machine file allows.

use std::collections::HashSet;

use kinestate_compiler::words::{ANY, DONE, ENTRY, EXIT, POP};

/// Hands out names that differ from each other, and from those that it was made from.
pub(crate) struct UniqueNames {
    taken: HashSet<String>,
    /// Only grows, so that many clashes do not try the same suffixes again.
    clashes: usize,
}

impl<S: Into<String>> FromIterator<S> for UniqueNames {
    fn from_iter<I: IntoIterator<Item = S>>(taken: I) -> Self {
        Self { taken: taken.into_iter().map(Into::into).collect(), clashes: 0 }
    }
}

impl UniqueNames {
    /// `wanted`, with a number after it if it is taken.
    pub(crate) fn fresh(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while !self.taken.insert(name.clone()) {
            self.clashes += 1;
            name = format!("{wanted}_{}", self.clashes + 1);
        }
        name
    }

    /// `id` itself if a state can have that name, or else a fresh name close to it.
    pub(crate) fn for_state(&mut self, id: &str) -> String {
        let name = id.replace(|c: char| c == '/' || c.is_control(), "_");
        match name.trim() {
            "" => self.fresh("state"),
            name @ (ANY | DONE | ENTRY | EXIT | POP) => self.fresh(name.trim_matches('_')),
            name if name != id => self.fresh(name),
            _ => name,
        }
    }
}
