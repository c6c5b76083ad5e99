//! Finding a clip, in an `.anim`, a controller or a model, and making its timeline.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::rc::Rc;

use kinestate_compiler::Json;
use kinestate_compiler::text::quote;

use super::asset::UnityField;
use super::graph::GraphNode;
use super::project::file_name;
use super::sprites::SpriteSheet;
use super::{UnityImporter, class, meta};
use crate::json::{object, unless};
use crate::names::stem;
use crate::timelines::event_track;

/// The seconds that a clip gets when its length cannot be found.
const ASSUMED_LENGTH: f64 = 1.0;

pub(super) struct UnityClip {
    pub(super) name: String,
    /// The value of a state's `timeline`.
    pub(super) timeline: Json,
    pub(super) length: f64,
    pub(super) loops: bool,
}

/// A clip's file, or its guid if that is not found, and its id there.
type ClipKey = (PathBuf, i64);

/// What has been learnt from the clips so far.
#[derive(Default)]
pub(super) struct Clips {
    read: HashMap<ClipKey, Result<Rc<UnityClip>, UnmeasuredClip>>,
    /// A reference to the clip that an override controller puts in the place of each.
    overrides: HashMap<ClipKey, UnityField>,
    pub(super) sheets: HashMap<PathBuf, Rc<SpriteSheet>>,
    /// For each `enabled` property, its first curve, and whether any turns it on.
    pub(super) activations: BTreeMap<String, (UnityField, bool)>,
}

/// A clip whose length cannot be found.
#[derive(Clone)]
struct UnmeasuredClip {
    name: Option<String>,
    cause: String,
}

impl UnityImporter<'_> {
    fn clip_key(&mut self, reference: &UnityField) -> ClipKey {
        let file = match reference.get("guid").text() {
            "" => reference.asset.path().to_owned(),
            guid => self.project.file_of(reference).unwrap_or_else(|_| guid.into()),
        };
        (file, reference.file_id().unwrap_or(0))
    }

    /// Notes the clips of an override controller. One that was noted earlier lies on top, and wins.
    pub(super) fn note_overrides(&mut self, controller: &UnityField) {
        for pair in controller.get("m_Clips").items() {
            let replacement = pair.get("m_OverrideClip");
            if replacement.file_id().is_some() {
                let key = self.clip_key(&pair.get("m_OriginalClip"));
                self.clips.overrides.entry(key).or_insert(replacement);
            }
        }
    }

    /// The clip that `state` plays for `reference`. One that cannot be read gets a stand-in.
    pub(super) fn clip(&mut self, reference: &UnityField, state: &GraphNode) -> Rc<UnityClip> {
        let key = self.clip_key(reference);
        let reference = &self.clips.overrides.get(&key).unwrap_or(reference).clone();
        let key = self.clip_key(reference);
        let read = self.clips.read.get(&key).cloned();
        let read = read.unwrap_or_else(|| self.read_clip(reference, key.1).map(Rc::new));
        self.clips.read.insert(key, read.clone());
        read.unwrap_or_else(|UnmeasuredClip { name, cause }| {
            let difference =
                format!("a clip of {} has no known length ({cause})", quote(&state.name));
            let instead =
                format!("an empty clip of {ASSUMED_LENGTH} s takes its place, and does not loop");
            self.warnings.add(&state.object, &difference, &instead);
            let name = name.unwrap_or_else(|| state.name.clone());
            Rc::new(self.finished_clip(name, ASSUMED_LENGTH, false, Vec::new()))
        })
    }

    fn finished_clip(
        &mut self,
        name: String,
        length: f64,
        loops: bool,
        tracks: Vec<Json>,
    ) -> UnityClip {
        UnityClip { timeline: self.timelines.add(&name, length, tracks), name, length, loops }
    }

    fn read_clip(&mut self, reference: &UnityField, id: i64) -> Result<UnityClip, UnmeasuredClip> {
        let file = self
            .project
            .file_of(reference)
            .map_err(|cause| UnmeasuredClip { name: None, cause })?;
        // Of `hero@run.fbx`, Unity names the clip `run`.
        let by_file = stem(&file).rsplit('@').next().map(str::to_owned);
        if reference.get("type").integer() != 3 {
            let clip = self.project.object_of(class::CLIP, reference);
            return clip
                .map(|clip| self.own_clip(&clip))
                .map_err(|cause| UnmeasuredClip { name: by_file, cause });
        }
        let settings = self
            .project
            .meta(&file)
            .map_err(|cause| UnmeasuredClip { name: by_file.clone(), cause })?;
        let importer = settings.get("ModelImporter");
        let name = meta::names_by_id(&importer).remove(&id);
        let takes = importer.get("animations").get("clipAnimations").items();
        let is_it = |take: &&UnityField| {
            let own = take.get("name");
            name.as_deref() == Some(own.text()) || meta::has_id(take, "AnimationClip", id)
        };
        match takes
            .iter()
            .find(is_it)
            .or(takes.first().filter(|_| takes.len() == 1 && name.is_none()))
        {
            Some(take) => Ok(self.model_clip(take)),
            None => {
                let cause = format!("the settings of {} do not list its frames", file_name(&file));
                Err(UnmeasuredClip {
                    name: name.filter(|name| name != "mixamo.com").or(by_file),
                    cause,
                })
            }
        }
    }

    /// A clip inside a model, from its entry in the model's settings.
    fn model_clip(&mut self, take: &UnityField) -> UnityClip {
        let (name, rate) = (take.get("name"), self.options.model_frame_rate);
        let difference =
            "Unity's text files have neither the frame rate nor the curves of a model's clips";
        let instead = format!(
            "each gives its name, its events, and a length at {rate} frames a second, which `--model-fps` sets"
        );
        self.warnings.add_once(&name, difference, &instead);
        self.report_clip_settings(&name, [take.get("mirror"), take.get("cycleOffset")]);
        let frames =
            f64::from(take.get("lastFrame").number()) - f64::from(take.get("firstFrame").number());
        let length = frames.max(0.0) / f64::from(rate);
        // Here the time of an event is a fraction of the clip.
        let cues = self.cues(&take.get("events"), |time| time * length);
        let loops = Some(take.get("loopTime"))
            .filter(UnityField::exists)
            .unwrap_or_else(|| take.get("loop"))
            .flag();
        self.finished_clip(name.name().into(), length, loops, cues.into_iter().collect())
    }

    /// A clip that is an object in a text file.
    fn own_clip(&mut self, clip: &UnityField) -> UnityClip {
        let settings = clip.get("m_AnimationClipSettings");
        let [start, stop] =
            ["m_StartTime", "m_StopTime"].map(|key| f64::from(settings.get(key).number()));
        let length = (stop - start).max(0.0);
        self.report_clip_settings(clip, [settings.get("m_Mirror"), settings.get("m_CycleOffset")]);
        let mut tracks = self.tracks(clip, start, length);
        tracks.extend(self.cues(&clip.get("m_Events"), |time| (time - start).min(length)));
        let name = match clip.get("m_Name").name() {
            "" => stem(clip.asset.path()),
            name => name.into(),
        };
        self.finished_clip(name, length, settings.get("m_LoopTime").flag(), tracks)
    }

    fn report_clip_settings(&mut self, clip: &UnityField, [mirror, offset]: [UnityField; 2]) {
        if mirror.flag() {
            self.warnings.add(clip, "this clip is mirrored", "it plays unmirrored");
        }
        if offset.number() != 0.0 {
            self.warnings.add(clip, "this clip has a cycle offset", "it plays from its start");
        }
    }

    fn cues(&mut self, events: &UnityField, seconds: impl Fn(f64) -> f64) -> Option<Json> {
        let mut cues = Vec::new();
        for event in events.items() {
            let name = event.get("functionName");
            if name.name().trim().is_empty() {
                self.warnings.add(&event, "this event names no function", "it is left out");
                continue;
            }
            if event.get("objectReferenceParameter").file_id().is_some() {
                self.warnings.add(
                    &event,
                    "this event passes an object",
                    "its cue comes without it",
                );
            }
            let whole = event.get("intParameter").integer();
            let payload = object([
                ("string", event.get("data").text().into()),
                ("float", unless(0.0, event.get("floatParameter").number())),
                ("int", if whole == 0 { "".into() } else { Json::Bare(whole.to_string()) }),
            ]);
            cues.push((seconds(event.get("time").number().into()), name.name().into(), payload));
        }
        event_track(cues)
    }
}
