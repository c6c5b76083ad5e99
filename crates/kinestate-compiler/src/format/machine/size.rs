//! Refusing a machine that is past a limit, before any work is spent on it.

use crate::json::{self, Fields, Value};
use crate::words::{ANY, ENTRY, EXIT};
use crate::{Code, Place, Reporter, limits};

/// What a machine has so far, over all its files.
#[derive(Default)]
pub(super) struct SizeCounter {
    states: usize,
    transitions: usize,
    path_bytes: usize,
    text_bytes: usize,
}

/// Where the root of a file lies in the whole machine.
#[derive(Clone, Copy, Default)]
pub(super) struct Nesting {
    /// How many states are around it.
    pub(super) depth: usize,
    /// The length of the path that leads to it.
    pub(super) path: usize,
}

/// Where a limit was passed, and which.
type LimitExceeded = (Place, String);

impl Reporter {
    fn within_limits(&mut self, counted: Result<(), LimitExceeded>) -> Option<()> {
        let Err((place, limit)) = counted else { return Some(()) };
        self.error(Code::Limit, place, format!("this is past the limit of {limit}"));
        None
    }
}

impl SizeCounter {
    /// Counts the states and transitions of a file, apart from what it includes.
    pub(super) fn add_file(
        &mut self,
        root: &Value<'_>,
        nesting: Nesting,
        report: &mut Reporter,
    ) -> Option<()> {
        report.within_limits(self.regions(root, nesting.depth + 1, nesting.path))
    }

    /// Counts the text of an inclusion, or of a param that is filled in.
    pub(super) fn add_text(
        &mut self,
        bytes: usize,
        place: Place,
        report: &mut Reporter,
    ) -> Option<()> {
        self.text_bytes += bytes;
        if self.text_bytes <= limits::FILE_BYTES {
            return Some(());
        }
        let limit =
            format!("{} MiB for included files and the values of params", limits::FILE_BYTES >> 20);
        report.within_limits(Err((place, limit)))
    }

    /// Counts the regions of the root or a state. `path` is the length of the path that leads to them.
    fn regions(
        &mut self,
        owner: &Value<'_>,
        depth: usize,
        path: usize,
    ) -> Result<(), LimitExceeded> {
        let Some(fields) = Fields::peek(owner) else { return Ok(()) };
        let Some(layers) = super::state::layers(fields) else {
            return self.states(fields, depth, path);
        };
        layers.iter().filter_map(Fields::peek).try_for_each(|layer| {
            let name = layer.get("name").and_then(Value::as_string_lit);
            self.states(layer, depth, path + name.map_or(0, |name| name.value.len() + 1))
        })
    }

    fn states(
        &mut self,
        region: Fields<'_>,
        depth: usize,
        path: usize,
    ) -> Result<(), LimitExceeded> {
        let states = region.get("states").and_then(Value::as_object);
        for state in states.iter().flat_map(|states| &states.properties) {
            let name = state.name.as_str();
            if [EXIT, ENTRY].contains(&name) {
                continue;
            }
            let transitions =
                Fields::peek(&state.value).and_then(|fields| fields.get("transitions")?.as_array());
            let transitions = transitions.map_or(&[][..], |transitions| &transitions.elements);
            if let Some(transition) = transitions.get(limits::TRANSITIONS - self.transitions) {
                return Err((
                    json::place(transition),
                    format!("{} transitions", limits::TRANSITIONS),
                ));
            }
            self.transitions += transitions.len();
            if name == ANY {
                continue;
            }
            let path = path + name.len() + 1;
            self.states += 1;
            self.path_bytes += path;
            let limit = if self.states > limits::STATES {
                format!("{} states", limits::STATES)
            } else if depth > limits::STATE_DEPTH {
                format!("{} levels of nested states", limits::STATE_DEPTH)
            } else if self.path_bytes > limits::PATH_BYTES {
                format!("{} MiB for the paths of all states", limits::PATH_BYTES >> 20)
            } else {
                self.regions(&state.value, depth + 1, path)?;
                continue;
            };
            return Err((json::key(state).place, limit));
        }
        Ok(())
    }
}
