//! Finding the timelines that states name, with their bases and parts. Each file is read once.

use std::collections::HashMap;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use kinestate_core::tables::TimelineIndex;

use super::tracks::Tracks;
use super::{Compiler, SheetImage};
use crate::document::{TimelineDecl, TimelineSource};
use crate::format::art::{self, AnimationFile};
use crate::format::sheet::Sheet;
use crate::format::timeline::{TimelineFile, TrackCurve};
use crate::source::files::{NamedFiles, Referrer, Unreadable};
use crate::text::quote;
use crate::{
    Code, Diagnostic, FrameLength, Placed, Reporter, Severity, Source, limits, normalise,
    plain_path, split_part,
};

/// A file, and the frame length of the machine that names it. A timeline with no `frameRate` follows that.
type FileKey = (PathBuf, NonZeroU32);

#[derive(Default)]
pub(super) struct TimelineCache {
    parsed: HashMap<PathBuf, HashMap<NonZeroU32, Result<Rc<AnimationFile>, Unreadable>>>,
    /// By file and part.
    lowered: HashMap<(FileKey, Option<String>), Result<Rc<Tracks>, Unreadable>>,
    /// The files whose bases are being looked for, outermost first.
    open: Vec<PathBuf>,
    /// The bytes that have been read again for another frame length.
    repeated: usize,
    /// The entries so far that count towards [`limits::DERIVED_ENTRIES`].
    derived: usize,
}

/// A timeline's file, as one spelling leads to it.
struct FoundFile<'a> {
    source: Arc<Source>,
    route: String,
    part: Option<&'a str>,
}

/// Tracks, with the name of their file without its ending.
type LoadedTracks = (Rc<Tracks>, Option<String>);

impl Compiler<'_> {
    /// The timeline, and its name as a clip if it has one of its own.
    pub(super) fn timeline(
        &mut self,
        written: &Placed<TimelineDecl>,
        files: &mut NamedFiles<'_>,
    ) -> Option<(TimelineIndex, Option<String>)> {
        let Referrer { path, route } = self.report.inclusions.referrer(written.place);
        let (path, route, frame) = (path.to_owned(), route.to_owned(), written.value.frame);
        let mut load = |what, spelling: &str, place| {
            let loaded = self.load(spelling, Referrer { path: &path, route: &route }, frame, files);
            loaded.map_err(|error| error.report(what, spelling, place, &mut self.report)).ok()
        };
        let (tracks, stem) = match &written.value.source {
            TimelineSource::Path(spelling) => load("the timeline", spelling, written.place)?,
            TimelineSource::Inline(timeline) => {
                let (base, stem) = match &timeline.base {
                    Some(base) => load("the base", &base.value, base.place)?,
                    None => LoadedTracks::default(),
                };
                let tracks = self.derive(timeline, &base).map_err(|error| {
                    let base = timeline.base.as_ref().map_or("", |base| &base.value);
                    error.report("the base", base, written.place, &mut self.report);
                });
                (tracks.ok()?, stem)
            }
        };
        Some((self.timeline_index(&tracks), tracks.clip.clone().or(stem)))
    }

    fn load(
        &mut self,
        spelling: &str,
        from: Referrer<'_>,
        frame: Option<FrameLength>,
        files: &mut NamedFiles<'_>,
    ) -> Result<LoadedTracks, Unreadable> {
        let found = find(spelling, from, files)?;
        let (path, file) = (found.source.path(), self.parse(&found.source, frame)?);
        let key =
            ((path.to_owned(), frame.unwrap_or_default().micros), found.part.map(str::to_owned));
        if let Some(Err(error)) = self.timelines.lowered.get(&key) {
            return Err(error.clone());
        }
        // The base is looked for each time, so that every route to it is recorded.
        let base = self.base_of(&file, &found, frame, files);
        let tracks = self.timelines.lowered.get(&key).cloned().unwrap_or_else(|| {
            let tracks = base.and_then(|base| self.lower_part(&file, &found, &base));
            self.timelines.lowered.insert(key, tracks.clone());
            tracks
        });
        let stem =
            Path::new(&found.route).file_stem().map(|stem| stem.to_string_lossy().into_owned());
        Ok((tracks?, stem))
    }

    fn parse(
        &mut self,
        source: &Arc<Source>,
        frame: Option<FrameLength>,
    ) -> Result<Rc<AnimationFile>, Unreadable> {
        let (path, length) = (source.path(), frame.unwrap_or_default().micros);
        if let Some(by_length) = self.timelines.parsed.get(path) {
            if let Some(known) = by_length.get(&length) {
                return known.clone();
            }
            self.timelines.repeated += source.text().len();
            if self.timelines.repeated > limits::FILE_BYTES {
                return Err(Unreadable::Failed(
                    "timelines are named at too many frame rates; use fewer".into(),
                ));
            }
        }
        let (file, diagnostics) = art::read(source, frame);
        let file = file.map(Rc::new).ok_or(self.adopt(diagnostics));
        self.timelines
            .parsed
            .entry(path.to_owned())
            .or_default()
            .entry(length)
            .or_insert(file)
            .clone()
    }

    /// Takes over the diagnostics of a named file. Returns what to say of it if it has errors.
    fn adopt(&mut self, diagnostics: Vec<Diagnostic>) -> Unreadable {
        let first_error = diagnostics.iter().find(|it| it.severity() == Severity::Error);
        let failure = Unreadable::HasErrors(first_error.map_or(Code::BadValue, Diagnostic::code));
        self.report.adopt(diagnostics);
        failure
    }

    /// The tracks that a file starts with: those of its `base`, or none.
    fn base_of(
        &mut self,
        file: &AnimationFile,
        found: &FoundFile<'_>,
        frame: Option<FrameLength>,
        files: &mut NamedFiles<'_>,
    ) -> Result<Rc<Tracks>, Unreadable> {
        let AnimationFile::Timeline(TimelineFile { base: Some(base), .. }) = file else {
            return Ok(Rc::default());
        };
        let (path, open) = (found.source.path(), &mut self.timelines.open);
        if open.iter().any(|outer| outer == path) {
            return Err(Unreadable::Refused(Code::BadValue, "is its own base".into(), None));
        }
        if open.len() == limits::BASE_DEPTH {
            return Err(past_the_limit(format!("{} bases in a chain", limits::BASE_DEPTH)));
        }
        open.push(path.to_owned());
        let loaded = self.load(&base.value, Referrer { path, route: &found.route }, frame, files);
        self.timelines.open.pop();
        loaded.map(|(tracks, _)| tracks).map_err(|error| {
            let mut report = Reporter::new(found.source.clone());
            error.report("the base", &base.value, base.place, &mut report);
            self.adopt(report.finish())
        })
    }

    fn lower_part(
        &mut self,
        file: &AnimationFile,
        found: &FoundFile<'_>,
        base: &Tracks,
    ) -> Result<Rc<Tracks>, Unreadable> {
        let mut timeline = match (file, found.part) {
            (AnimationFile::Timeline(timeline), None) => return self.derive(timeline, base),
            (AnimationFile::Timeline(_), Some(_)) => {
                let cause = "has a `#`, but its file is neither an Aseprite sheet nor a glTF model";
                return Err(Unreadable::Refused(Code::BadValue, cause.into(), None));
            }
            (AnimationFile::Sheet(sheet), _) => self.timeline_of_sheet(sheet, found)?,
            (AnimationFile::Model(animations), part) => {
                let Some(&duration) = part.and_then(|name| animations.get(name)) else {
                    return Err(self.unknown_part("animation", "model", part, animations.keys()));
                };
                TimelineFile { duration, ..TimelineFile::default() }
            }
        };
        timeline.name = found.part.map(str::to_owned);
        self.derive(&timeline, base)
    }

    fn timeline_of_sheet(
        &mut self,
        sheet: &Sheet,
        found: &FoundFile<'_>,
    ) -> Result<TimelineFile, Unreadable> {
        self.count_derived(0)?;
        let (frames, last) = match found.part.map(|name| sheet.tag(name)) {
            None => ((0..sheet.frames.len()).collect(), None),
            Some(None) => {
                return Err(self.unknown_part(
                    "tag",
                    "sheet",
                    found.part,
                    sheet.tags.iter().map(|tag| &tag.name),
                ));
            }
            Some(Some(tag)) => {
                if let Err(unplaced) = tag.frames {
                    let cause = format!("is a tag that {}", unplaced.cause);
                    return Err(Unreadable::Refused(
                        Code::BadValue,
                        cause,
                        Some(unplaced.advice.into()),
                    ));
                }
                // A refusal has cost as much as the longest tag.
                let lap = sheet.lap(tag);
                self.count_derived(
                    lap.as_ref().map_or(limits::TAG_FRAMES, |(frames, _)| frames.len()),
                )?;
                lap.ok_or_else(|| {
                    past_the_limit(format!("{} frames in a tag", limits::TAG_FRAMES))
                })?
            }
        };
        // The texture is spelled as the sheet is, so it is the same wherever the files lie.
        let beside = |file: &Path| normalise(file).with_file_name(&sheet.image);
        let texture = plain_path(&beside(found.route.as_ref()).to_string_lossy());
        self.names.sheets.entry(texture.clone()).or_insert_with(|| SheetImage {
            path: beside(found.source.path()),
            canvases: sheet.frames.iter().map(|frame| frame.canvas).collect(),
        });
        let timeline = sheet.timeline(&frames, last, texture);
        let keys =
            |curve: &TrackCurve| if let TrackCurve::Steps(keys) = curve { keys.len() } else { 0 };
        self.count_derived(timeline.curves.values().map(keys).sum())?;
        Ok(timeline)
    }

    fn derive(&mut self, timeline: &TimelineFile, base: &Tracks) -> Result<Rc<Tracks>, Unreadable> {
        if base.len() > 0 {
            self.count_derived(base.len())?;
        }
        Ok(Rc::new(self.lower_tracks(timeline, base)))
    }

    fn count_derived(&mut self, entries: usize) -> Result<(), Unreadable> {
        self.timelines.derived += entries;
        if self.timelines.derived > limits::DERIVED_ENTRIES {
            return Err(past_the_limit(format!(
                "{} keys, channels and cues from tags and bases",
                limits::DERIVED_ENTRIES
            )));
        }
        Ok(())
    }

    fn unknown_part<'n>(
        &mut self,
        what: &str,
        file: &str,
        part: Option<&str>,
        known: impl ExactSizeIterator<Item = &'n String>,
    ) -> Unreadable {
        let cause = match part {
            _ if known.len() == 0 => format!("names a {file} that has no {what}s"),
            Some(name) => format!("names no {what}: the {file} has no {}", quote(name)),
            None => format!("needs a `#` and the name of an {what}"),
        };
        let advice = self.report.list_near(part.unwrap_or_default(), known.map(String::as_str));
        Unreadable::Refused(Code::UnknownName, cause, advice)
    }
}

/// The file that has the whole of `spelling` as its name, or else the one before its `#`.
fn find<'a>(
    spelling: &'a str,
    from: Referrer<'_>,
    files: &mut NamedFiles<'_>,
) -> Result<FoundFile<'a>, Unreadable> {
    let ((route, source), part) = match (files.find(spelling, from), split_part(spelling)) {
        ((_, Err(Unreadable::Missing | Unreadable::Failed(_))), Some((file, part))) => {
            (files.find(file, from), Some(part))
        }
        (whole, _) => (whole, None),
    };
    Ok(FoundFile { source: source?, route, part })
}

fn past_the_limit(limit: String) -> Unreadable {
    Unreadable::Refused(Code::Limit, format!("is past the limit of {limit}"), None)
}
