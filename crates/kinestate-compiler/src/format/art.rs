//! The files that a `timeline` can name: a timeline, an Aseprite sheet or a glTF model.

use std::sync::Arc;

use indexmap::IndexMap;
use kinestate_core::time::Micros;

use super::sheet::{self, Sheet};
use super::timeline::TimelineFile;
use crate::source::files::model;
use crate::text::quote;
use crate::{Code, Diagnostic, FrameLength, Reporter, Source, json};

pub(crate) enum AnimationFile {
    Timeline(TimelineFile),
    Sheet(Sheet),
    /// The duration of the first animation with each name.
    Model(IndexMap<String, Micros>),
}

/// The file unless it has errors, and all its diagnostics. `frame` is the machine's.
pub(crate) fn read(
    source: &Arc<Source>,
    frame: Option<FrameLength>,
) -> (Option<AnimationFile>, Vec<Diagnostic>) {
    if model::is_model(source.path()) {
        let mut durations = IndexMap::new();
        return match model::animations(source) {
            Ok(animations) => {
                for (name, duration) in animations {
                    durations.entry(name).or_insert(duration);
                }
                (Some(AnimationFile::Model(durations)), Vec::new())
            }
            Err(error) => (None, vec![error]),
        };
    }
    let mut report = Reporter::new(source.clone());
    report.frame = frame;
    let file =
        json::parse(source.text(), &mut report).and_then(|root| match sheet::is_sheet(&root) {
            true => report.sheet(&root).map(AnimationFile::Sheet),
            false => report.timeline_file(&root).map(AnimationFile::Timeline),
        });
    (file.filter(|_| !report.has_errors()), report.finish())
}

/// A tag of a sheet, or an animation of a model.
#[derive(Debug)]
pub struct Part {
    /// What follows the `#`.
    pub name: String,
    /// False for a tag that says how often it plays.
    pub may_loop: bool,
}

/// What a sheet or a model offers.
#[derive(Debug, Default)]
pub struct Parts {
    /// Whether it is a model.
    pub is_model: bool,
    /// The parts that can be played, in file order.
    pub list: Vec<Part>,
    /// Why each of the others cannot.
    pub refusals: Vec<Diagnostic>,
}

/// Whether `source` is a sheet or a model.
pub fn is_art(source: &Arc<Source>) -> bool {
    model::is_model(source.path())
        || json::parse(source.text(), &mut Reporter::new(source.clone()))
            .is_some_and(|it| sheet::is_sheet(&it))
}

/// The parts of a sheet or a model.
pub fn parts(source: &Arc<Source>) -> Result<Parts, Vec<Diagnostic>> {
    let mut parts = Parts::default();
    match read(source, None) {
        (None, errors) => return Err(errors),
        (Some(AnimationFile::Timeline(_)), _) => {}
        (Some(AnimationFile::Model(animations)), _) => {
            parts.is_model = true;
            parts.list.extend(animations.into_keys().map(|name| Part { name, may_loop: true }));
        }
        (Some(AnimationFile::Sheet(sheet)), _) => {
            for tag in &sheet.tags {
                let is_first = sheet.tag(&tag.name).is_some_and(|first| std::ptr::eq(first, tag));
                let (cause, advice) = match tag.frames {
                    Ok(_) if is_first && !tag.name.is_empty() => {
                        parts
                            .list
                            .push(Part { name: tag.name.clone(), may_loop: tag.repeat.is_none() });
                        continue;
                    }
                    Ok(_) => ("has no name of its own", "give each tag a different name"),
                    Err(unplaced) => (unplaced.cause, unplaced.advice),
                };
                let message = format!("the tag {} {cause}", quote(&tag.name));
                let refusal = Diagnostic::about_file(source.path(), Code::NotImported, message);
                parts.refusals.push_mut(refusal).help(advice);
            }
        }
    }
    Ok(parts)
}
