//! `include`: reading a machine's files, and putting each included one in its place.

use std::collections::HashSet;
use std::sync::Arc;

use super::params::Params;
use super::size::{Nesting, SizeCounter};
use crate::document::{
    Document, EntryDecl, IncludeDecl, Param, ParamValue, RegionDecl, StateDecl, StateType,
};
use crate::json::{self, Fields, Value};
use crate::source::files::NamedFiles;
use crate::text::{printable, quote};
use crate::{Code, Json, Place, Reporter, Source, limits, normalise};

impl Reporter {
    /// The `include` of a state or the root. `clashes` are the keys that cannot stand beside it.
    pub(super) fn include<'k>(
        &mut self,
        fields: Fields<'_>,
        clashes: impl IntoIterator<Item = &'k str>,
        advice: &str,
    ) -> Option<IncludeDecl> {
        let values = self.params(fields, "with").unwrap_or_default();
        if fields.get("include").is_none() {
            if let Some(with) = fields.filled("with") {
                self.error(Code::BadValue, json::place(with), "`with` needs an `include`");
            }
            return None;
        }
        for key in clashes {
            if let Some(value) = fields.filled(key) {
                self.error(
                    Code::BadValue,
                    json::place(value),
                    format!("`{key}` cannot stand beside `include`"),
                )
                .help(advice);
            }
        }
        let path = self.optional(fields, "include", Self::text)?;
        Some(IncludeDecl { path, values, frame: self.frame })
    }
}

/// Reads the machine at `root`, with every file that it includes. `None` if a file is so wrong that
/// more errors would not help.
pub(crate) fn read_machine(
    root: Value<'_>,
    files: &mut NamedFiles<'_>,
    report: &mut Reporter,
) -> Option<Document> {
    let (size, joined) = (SizeCounter::default(), Document::default());
    let mut reader = MachineReader { files, report, size, joined };
    let Document { name, properties, regions, frame, .. } =
        reader.file(root, &[], Nesting::default())?;
    Some(Document { name, properties, regions, frame, ..reader.joined })
}

struct MachineReader<'a, 'f> {
    files: &'a mut NamedFiles<'f>,
    report: &'a mut Reporter,
    size: SizeCounter,
    /// The inputs, events, listeners and property kinds of the files so far.
    joined: Document,
}

impl MachineReader<'_, '_> {
    fn file(&mut self, root: Value<'_>, given: &[Param], nesting: Nesting) -> Option<Document> {
        let params = Params::of(&root, given, &mut self.size, self.report)?;
        // The filled tree borrows from `params`, so it needs a shorter lifetime.
        let mut root = root;
        if let Some(params) = &params {
            params.fill(&mut root, &mut self.size, self.report)?;
        }
        let mut document = self.report.document(&root, &mut self.size, nesting)?;
        self.joined.inputs.append(&mut document.inputs);
        self.joined.events.append(&mut document.events);
        self.joined.listeners.append(&mut document.listeners);
        self.joined.property_kinds.append(&mut document.property_kinds);
        self.joined.event_lists.append(&mut document.event_lists);
        if let Some(include) = document.include.take() {
            let whole = self.included(include, nesting)?;
            return Some(Document { name: document.name.or(whole.name), ..whole });
        }
        self.expand(&mut document.regions, nesting)?;
        Some(document)
    }

    /// Expands every `include` inside `regions`.
    fn expand(&mut self, regions: &mut [RegionDecl], nesting: Nesting) -> Option<()> {
        for region in regions {
            let path = nesting.path + region.layer.as_ref().map_or(0, |name| name.value.len() + 1);
            for state in &mut region.states {
                let inside =
                    Nesting { depth: nesting.depth + 1, path: path + state.name.value.len() + 1 };
                match state.include.take() {
                    Some(include) => adopt(state, self.included(include, inside)?),
                    None => self.expand(&mut state.regions, inside)?,
                }
            }
        }
        Some(())
    }

    fn included(&mut self, include: IncludeDecl, nesting: Nesting) -> Option<Document> {
        let IncludeDecl { path, values, frame } = include;
        let (route, found) =
            self.files.find(&path.value, self.report.inclusions.referrer(path.place));
        let source = found
            .map_err(|error| {
                error.report("the included file", &path.value, path.place, self.report)
            })
            .ok()?;
        self.check_route(&source, path.place)?;
        self.size.add_text(source.text().len() + route.len(), path.place, self.report)?;
        let base = self.report.inclusions.add(source.clone(), path.place, describe(&values), route);
        let root = json::parse_at(&source, base, self.report)?;
        self.report.frame = frame;
        self.file(root, &values, nesting)
    }

    /// Refuses to include `source` at `site` if that makes a cycle, or goes too deep.
    fn check_route(&mut self, source: &Arc<Source>, site: Place) -> Option<()> {
        let inclusions = &self.report.inclusions;
        let includers = || inclusions.outwards(site).map(|site| inclusions.locate(site).0.path());
        let file = normalise(source.path());
        let (code, message) = if includers().any(|includer| normalise(includer) == file) {
            (Code::BadValue, format!("{} includes itself", quote(&file.to_string_lossy())))
        } else if includers().count() > limits::INCLUDE_DEPTH {
            (
                Code::Limit,
                format!("this is past the limit of {} levels of includes", limits::INCLUDE_DEPTH),
            )
        } else {
            return Some(());
        };
        self.report.error(code, site, message);
        None
    }
}

/// Gives `state` the regions of the file that it includes, and its root's properties beneath its own.
fn adopt(state: &mut StateDecl, Document { mut properties, regions, .. }: Document) {
    state.regions = regions;
    for region in &mut state.regions {
        region.is_included = true;
    }
    if state.pose.kind != StateType::Standard || properties.is_empty() {
        return;
    }
    if state.pose.entries.is_empty() {
        state.pose.entries.push(EntryDecl { place: state.name.place, ..EntryDecl::default() });
    }
    let own = &mut state.pose.entries[0].properties;
    let overridden: HashSet<_> = own.iter().map(|property| &property.name.value).collect();
    properties.retain(|property| !overridden.contains(&property.name.value));
    own.append(&mut properties);
}

/// The words that follow "included here" in a message.
fn describe(values: &[Param]) -> String {
    const LONGEST: usize = 200;
    let each = values.iter().map(|Param { name, value }| match value {
        ParamValue::Text(text) => format!("{} = {}", name.value, Json::from(text.as_str())),
        ParamValue::Number(_) | ParamValue::Bool(_) => format!("{} = {}", name.value, value.text()),
    });
    let all = each.collect::<Vec<_>>().join(", ");
    let (shown, rest) = all.split_at(all.floor_char_boundary(LONGEST));
    let more = if rest.is_empty() { "" } else { "…" };
    if all.is_empty() { all } else { format!(", with {}{more}", printable(shown)) }
}
