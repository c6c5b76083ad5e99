//! Converts the assets of ESEngine's current releases: `.esfsm`, `.esanimator` and `.esanim`.

mod animator;
mod clips;
mod fsm;
mod motions;
mod regions;
mod value;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use kinestate_compiler::{Diagnostic, Files, Json};
use value::{AssetDocument, AssetValue};

use crate::inputs::Inputs;
use crate::json::object;
use crate::layout::Layout;
use crate::machine::Imported;
use crate::names::{ending, stem};
use crate::timelines::Timelines;
use crate::warnings::Warnings;

pub(crate) const ENDINGS: [&str; 3] = ["esfsm", "esanimator", "esanim"];

/// The members of a JSON object, in order.
type JsonMembers = Vec<(&'static str, Json)>;

/// What every step of one import shares.
struct AssetImporter<'f> {
    path: &'f Path,
    files: &'f mut dyn Files,
    warnings: Warnings,
    inputs: Inputs,
    timelines: Timelines,
    layout: Layout,
    /// The `timeline` of each `.esanim` that has been read, and whether it loops.
    clips: HashMap<PathBuf, (Json, bool)>,
}

pub(crate) fn import(path: &Path, files: &mut dyn Files) -> Result<Imported, Vec<Diagnostic>> {
    let document = AssetDocument::read(path, files)?;
    let mut importer = AssetImporter {
        path,
        files,
        warnings: Warnings::default(),
        inputs: Inputs::default(),
        timelines: Timelines::new(&stem(path)),
        layout: Layout::default(),
        clips: HashMap::new(),
    };
    let regions = match &*ending(path) {
        "esfsm" => importer.fsm(document.root()),
        "esanimator" => importer.animator(document.root()),
        _ => importer.lone_clip(document.root()),
    };
    let regions = regions.map_err(|error| vec![error])?;
    let AssetImporter { warnings, inputs, timelines, layout, .. } = importer;
    let head = [
        ("name", Json::String(stem(path))),
        ("inputs", inputs.into_json()),
        timelines.kinds_member(),
    ];
    let machine = object(head.into_iter().chain(regions).chain([layout.into_member()]));
    Imported::single(path, &machine, timelines, warnings)
}

impl AssetImporter<'_> {
    /// Reports each key of `object` that is not among the `known`.
    fn leave_out_others(&mut self, object: AssetValue<'_>, known: &[&str]) {
        for member in object.members().filter(|member| !known.contains(&member.key())) {
            let key = kinestate_compiler::text::quote(member.key());
            self.warnings.add(&member, &format!("{key} has no equivalent"), "it is left out");
        }
    }
}
