//! Converts Unity's Animator controllers to machine files.
//!
//! `asset` and `project` read Unity's files, and follow references between them. `layers` turns
//! each layer's `graph` into `states` and `transitions`. What a state plays is a `motion`: a `clip`,
//! or a tree that `blends` writes. `docs/unity.md` lists what is kept and what differs.

mod asset;
mod blends;
mod clip;
mod curves;
mod graph;
mod layers;
mod meta;
mod motion;
mod project;
mod routes;
mod sprites;
mod states;
mod tracks;
mod transitions;
mod weights;
mod yaml;

use std::collections::HashSet;
use std::path::Path;

use asset::{UnityAsset, UnityField};
use clip::Clips;
use kinestate_compiler::{Code, Diagnostic, Files, Json, Severity};
use project::Project;

use crate::AssetOptions;
use crate::inputs::{ImportedInputKind, Inputs};
use crate::json::{object, optional};
use crate::layout::Layout;
use crate::machine::Imported;
use crate::names::stem;
use crate::timelines::Timelines;
use crate::warnings::{Located, Warnings};

pub(crate) const ENDINGS: [&str; 2] = ["controller", "overridecontroller"];

/// Unity's numbers for its types of object.
mod class {
    pub(super) const CLIP: u32 = 74;
    pub(super) const CONTROLLER: u32 = 91;
    pub(super) const SCRIPT: u32 = 114;
    pub(super) const BLEND_TREE: u32 = 206;
    pub(super) const OVERRIDE_CONTROLLER: u32 = 221;
    pub(super) const MASK: u32 = 319;
    pub(super) const STATE: u32 = 1102;
    pub(super) const MACHINE: u32 = 1107;
}

/// How deep blend trees, override controllers and chains of entry and exit transitions go.
const DEPTH: usize = 32;
/// The states, transitions, conditions and motions of a machine, each counted wherever it is used.
const PARTS: usize = 500_000;

/// What every step of one import shares.
struct UnityImporter<'f> {
    project: Project<'f>,
    options: AssetOptions,
    warnings: Warnings,
    inputs: Inputs,
    clips: Clips,
    timelines: Timelines,
    layout: Layout,
    /// The identity of each machine whose Entry node a transition has led to.
    entered: HashSet<usize>,
    parts_left: usize,
}

pub(crate) fn import(
    path: &Path,
    files: &mut dyn Files,
    options: AssetOptions,
) -> Result<Imported, Vec<Diagnostic>> {
    let asset = UnityAsset::read(path, files).map_err(|error| vec![error])?;
    let mut importer = UnityImporter {
        project: Project::around(&asset, files),
        options,
        warnings: Warnings::default(),
        inputs: Inputs::default(),
        clips: Clips::default(),
        timelines: Timelines::new(&stem(path)),
        layout: Layout::default(),
        entered: HashSet::new(),
        parts_left: PARTS,
    };
    let main = asset.first_of(&[class::CONTROLLER, class::OVERRIDE_CONTROLLER]).ok_or_else(|| {
        Diagnostic::about_file(path, Code::BadValue, "this file holds no Animator controller")
    });
    let controller = main.and_then(|main| importer.base_controller(main));
    let layers = controller.clone().and_then(|controller| {
        importer.parameters(&controller);
        importer.layers(&controller)
    });

    // An error in a controller stops the import. One in a clip spoils only that clip.
    let base = controller.ok().map(|controller| controller.asset.path().to_owned());
    let is_fatal = |fault: &Diagnostic| {
        fault.severity() == Severity::Error
            && (fault.file() == path || Some(fault.file()) == base.as_deref())
    };
    let (errors, flaws): (Vec<_>, Vec<_>) =
        importer.project.take_faults().into_iter().partition(is_fatal);
    if !errors.is_empty() {
        return Err(errors);
    }
    let layers = layers.map_err(|error| vec![error])?;
    for mut flaw in flaws {
        if flaw.severity() == Severity::Error {
            flaw.help("that part of the file is not used");
        }
        importer.warnings.adopt(flaw);
    }

    let base = base.filter(|base| base != path);
    let base = base.map(|base| format!("{}, with other clips", stem(&base)));
    let resting = importer.resting_values();
    let UnityImporter { warnings, inputs, timelines, layout, .. } = importer;
    let head = [
        ("name", Json::String(stem(path))),
        ("description", optional(base.map(Json::String))),
        ("inputs", inputs.into_json()),
        ("properties", resting),
        timelines.kinds_member(),
    ];
    let machine = object(head.into_iter().chain(layers).chain([layout.into_member()]));
    Imported::single(path, &machine, timelines, warnings)
}

impl UnityImporter<'_> {
    /// Counts `parts` towards the limit. References can make a small file stand for a huge machine.
    fn spend(&mut self, at: &UnityField, parts: usize) -> Result<(), Diagnostic> {
        let limit =
            || at.past_limit(&format!("{PARTS} states, transitions, conditions and motions"));
        self.parts_left = self.parts_left.checked_sub(parts).ok_or_else(limit)?;
        Ok(())
    }

    /// The controller beneath any override controllers, whose clips are noted on the way.
    fn base_controller(
        &mut self,
        (mut class, mut object): (u32, UnityField),
    ) -> Result<UnityField, Diagnostic> {
        for _ in 0..DEPTH {
            let base = object.get("m_Controller");
            match class {
                class::CONTROLLER => return Ok(object),
                class::OVERRIDE_CONTROLLER => self.note_overrides(&object),
                _ => return Err(object.error(Code::WrongType, "this is no controller to override")),
            }
            (class, object) = self.project.object(&base).map_err(|cause| {
                base.error(
                    Code::MissingFile,
                    format!("the base controller cannot be used: {cause}"),
                )
            })?;
        }
        Err(object.past_limit(&format!("{DEPTH} controllers that override one another")))
    }

    fn parameters(&mut self, controller: &UnityField) {
        for parameter in controller.get("m_AnimatorParameters").items() {
            let (kind, default) = match parameter.get("m_Type").integer() {
                1 => (ImportedInputKind::Number, "m_DefaultFloat"),
                3 => (ImportedInputKind::Number, "m_DefaultInt"),
                4 => (ImportedInputKind::Bool, "m_DefaultBool"),
                9 => (ImportedInputKind::Trigger, "m_DefaultBool"),
                _ => {
                    let difference = "this parameter's type is unknown";
                    self.warnings.add(&parameter, difference, "it becomes a number");
                    (ImportedInputKind::Number, "m_DefaultFloat")
                }
            };
            let (name, default) = (parameter.get("m_Name"), parameter.get(default).number());
            if kind == ImportedInputKind::Trigger && default != 0.0 {
                self.warnings.add(&name, "this trigger starts set", "here it waits to be fired");
            }
            self.inputs.declare(&name, (name.name(), kind, default), &mut self.warnings);
        }
    }

    /// The name of the script that a `MonoBehaviour` or a curve refers to, if its file is found.
    fn script_name(&mut self, reference: &UnityField) -> Option<String> {
        reference.file_id()?;
        let file = self.project.file_of(reference).ok()?;
        (crate::names::ending(&file) == "cs").then(|| stem(&file))
    }
}
