//! Declaring events and their fields, and looking them up.

use std::collections::{HashMap, HashSet};

use kinestate_core::MAX_FIELDS;
use kinestate_core::tables::{EventIndex, Features, TableIndex};

use super::{Compiler, NameTable};
use crate::document::EventDecl;
use crate::format::machine::expression::Name;
use crate::mention::Mentioned;
use crate::text::quote;
use crate::words::DONE;
use crate::{Code, Place};

/// What is needed to tell a declared event from a misspelt one. A file that lists its events may name
/// one that only a later file brings, so that is decided at the end.
#[derive(Default)]
pub(super) struct EventUses<'d> {
    /// The numbers of the files that list their events.
    listing_files: HashSet<usize>,
    /// The events that only such files have named so far, with each place.
    unlisted: HashMap<EventIndex, Vec<Place>>,
    /// The events with a `{` in their name, which a `send` must not take for the start of fields.
    pub(super) with_braces: HashSet<&'d str>,
}

impl Compiler<'_> {
    pub(super) fn declare_events(&mut self) {
        let (document, inclusions) = (self.document, &self.report.inclusions);
        self.events.listing_files =
            document.event_lists.iter().map(|&it| inclusions.file_number(it)).collect();
        let own = self.outline.states.iter().map(|state| &state.written.transitions);
        let wildcards = self.outline.regions.iter().map(|region| &region.written.wildcards);
        let handled = own.chain(wildcards).flatten().filter_map(|it| it.event.as_ref());
        let names = document.events.iter().map(|event| &event.name).chain(handled);
        self.events.with_braces =
            names.map(|name| &*name.value).filter(|name| name.contains('{')).collect();

        let mut declared = HashMap::new();
        for event in document.events.iter().filter(|event| event.name.value != DONE) {
            if self.is_first_in_its_file("event", &event.name, &mut declared) {
                self.declare_event(event);
            }
        }
    }

    fn declare_event(&mut self, event: &EventDecl) {
        let fields = self.distinct("field", &event.fields, MAX_FIELDS);
        if let Some(first) = self.names.events.find(&event.name.value) {
            let both = [&fields, &self.names.fields[first]];
            if both[0] != both[1] {
                let difference = both.map(|fields| fields.described("fields"));
                self.report_clash("event", &event.name, self.origins.events[first], difference);
            }
            return;
        }
        for field in &event.fields {
            self.require(Features::FIELDS);
            if let Some(input) = self.names.inputs.find(&field.value) {
                let message = format!("the field {} is named like an input", quote(&field.value));
                self.report
                    .error(Code::Duplicate, field.place, message)
                    .related(self.origins.inputs[input], "the input")
                    .help("an expression could not tell them apart");
            } else if Mentioned::Input.spell(&field.value) != field.value {
                self.report
                    .error(
                        Code::BadValue,
                        field.place,
                        format!("{} cannot be the name of a field", quote(&field.value)),
                    )
                    .help("use letters, digits and `_`, as in `knock_back`");
            }
        }
        self.add_event(event.name.as_name(), fields);
    }

    fn add_event(&mut self, name: Name<'_>, fields: NameTable) -> EventIndex {
        self.origins.events.push(name.place);
        self.names.fields.push(fields);
        EventIndex::new(self.names.events.intern(name.value))
    }

    /// The event called `name`. Naming one declares it, unless the file lists its events.
    pub(super) fn event(&mut self, name: Name<'_>) -> EventIndex {
        let known = self.names.events.find(name.value).map(EventIndex::new);
        let event = known.unwrap_or_else(|| self.add_event(name, NameTable::default()));
        let file = self.report.inclusions.file_number(name.place);
        if !self.events.listing_files.contains(&file) {
            self.events.unlisted.remove(&event);
        } else if known.is_none() || self.events.unlisted.contains_key(&event) {
            self.events.unlisted.entry(event).or_default().push(name.place);
        }
        event
    }

    pub(super) fn report_unlisted_events(&mut self) {
        let unlisted = &self.events.unlisted;
        let all = || (0..).map(EventIndex).zip(self.names.events.iter());
        let listed: Vec<_> = all().filter(|(event, _)| !unlisted.contains_key(event)).collect();
        for (event, name) in all() {
            for &place in unlisted.get(&event).into_iter().flatten() {
                self.report.unknown("event", name, place, listed.iter().map(|&(_, name)| name));
            }
        }
    }

    /// The position of the field called `name` in `event`.
    pub(super) fn field(&self, event: Option<EventIndex>, name: &str) -> Option<u8> {
        Some(self.names.fields.get(event?.index())?.find(name)? as u8)
    }
}
