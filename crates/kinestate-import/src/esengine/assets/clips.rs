//! The clips that an `.esanimator` names, and `.esanim` sprite clips.

use std::path::{Path, PathBuf};

use kinestate_compiler::text::quote;
use kinestate_compiler::{Code, Json, plain_path};

use super::value::{AssetDocument, AssetValue, Read};
use super::{AssetImporter, JsonMembers};
use crate::json::object;
use crate::names::{ending, for_siblings, stem};
use crate::timelines::{SpriteFrame, event_track, playing};
use crate::warnings::Located;

/// The frames in a second of a clip that does not say.
const FPS: f32 = 12.0;
/// The seconds that a clip gets when it cannot be found.
const ASSUMED_LENGTH: f64 = 1.0;

impl AssetImporter<'_> {
    /// A machine with one state, which plays the `.esanim` that is being imported.
    pub(super) fn lone_clip(&mut self, clip: AssetValue<'_>) -> Read<JsonMembers> {
        let name = stem(self.path);
        let (timeline, loops) = self.sprite_clip(clip, &name)?;
        let state = (for_siblings(&[&name]).concat(), object(playing(timeline, loops)));
        Ok(vec![("states", Json::Object(vec![state]))])
    }

    /// The keys for playing the clip that is named `at` some place. `loops` overrides its own setting.
    pub(super) fn clip(
        &mut self,
        at: AssetValue<'_>,
        name: &str,
        loops: Option<bool>,
    ) -> Read<[(&'static str, Json); 2]> {
        let spelling = plain_path(name);
        let path = Path::new(&spelling);
        let (timeline, own_loops) = match (self.find(path), &*ending(path)) {
            (Some(file), "esanim") => self.sprite_file(file)?,
            (Some(_), "estimeline" | "estl") => ((*spelling).into(), false),
            _ => {
                let difference = format!("the clip {} is no file in the project", quote(name));
                let instead = format!("an empty clip of {ASSUMED_LENGTH} s takes its place");
                self.warnings.add(&at, &difference, &instead);
                (self.timelines.add(&stem(path), ASSUMED_LENGTH, Vec::new()), false)
            }
        };
        Ok(playing(timeline, loops.unwrap_or(own_loops)))
    }

    /// A path starts at the project's folder, which is the animator's or one above it. A sprite clip
    /// may also have been copied to lie beside the animator.
    fn find(&mut self, path: &Path) -> Option<PathBuf> {
        let beside = path.file_name().filter(|_| ending(path) == "esanim").map(Path::new);
        let candidates =
            [path].into_iter().chain(beside).flat_map(|it| self.files.candidates(self.path, it));
        let candidates: Vec<_> = candidates.collect();
        candidates
            .into_iter()
            .find(|file| self.clips.contains_key(file) || self.files.read(file).is_ok())
    }

    fn sprite_file(&mut self, file: PathBuf) -> Read<(Json, bool)> {
        if let Some(known) = self.clips.get(&file) {
            return Ok(known.clone());
        }
        let document =
            AssetDocument::read(&file, self.files).map_err(|mut errors| errors.swap_remove(0))?;
        let clip = self.sprite_clip(document.root(), &stem(&file))?;
        self.clips.insert(file, clip.clone());
        Ok(clip)
    }

    /// The `timeline` for an `.esanim`, and whether it loops.
    fn sprite_clip(&mut self, clip: AssetValue<'_>, name: &str) -> Read<(Json, bool)> {
        clip.required("frames")?;
        self.leave_out_others(
            clip,
            &["version", "type", "fps", "loop", "sheet", "frames", "events"],
        );
        let fps = clip.number("fps")?.filter(|&fps| fps > 0.0).unwrap_or(FPS);
        let (mut frames, mut end) = (Vec::new(), 0.0);
        for frame in clip.list("frames")? {
            self.leave_out_others(frame, &["texture", "cell", "duration", "atlasFrame"]);
            frames.push(sprite_frame(clip, frame, (frames.len(), end))?);
            let duration = frame.number("duration")?.filter(|&duration| duration > 0.0);
            end += duration.map_or(1.0 / f64::from(fps), f64::from);
        }
        let mut events = Vec::new();
        for event in clip.list("events")? {
            let index = event.number("frame")?.unwrap_or(0.0) as usize;
            let payload = match event.get("data") {
                Some(data) if data.is_object() => data.to_json(),
                data => object(data.map(|data| ("data", data.to_json()))),
            };
            match (frames.get(index), event.text("name")?) {
                (None, _) | (_, "") => self.warnings.add(
                    &event,
                    "this event has no frame or no name",
                    "it is left out",
                ),
                (Some(frame), name) => events.push((frame.time, name.to_owned(), payload)),
            }
        }
        let mut tracks = self.timelines.sprite_tracks("", &frames, end);
        tracks.extend(event_track(events));
        Ok((self.timelines.add(name, end, tracks), clip.flag("loop")?.unwrap_or(true)))
    }
}

fn sprite_frame(
    clip: AssetValue<'_>,
    frame: AssetValue<'_>,
    (index, time): (usize, f64),
) -> Read<SpriteFrame> {
    let (owner, cell) =
        match (clip.get("sheet").zip(frame.number("cell")?), frame.get("atlasFrame")) {
            (Some((sheet, cell)), _) => (sheet, Some((cell as usize, cell_of(sheet, cell)?))),
            (None, Some(rect)) => {
                let ([x, y], side) =
                    (rect.point()?, |key| rect.number(key).map(Option::unwrap_or_default));
                (frame, Some((index, [x, y, side("width")?, side("height")?])))
            }
            (None, None) => (frame, None),
        };
    match owner.text("texture")? {
        "" => Err(owner.error(Code::BadValue, "expected an object with `texture`")),
        texture => Ok(SpriteFrame { time, texture: texture.into(), cell }),
    }
}

/// The rectangle of a cell in a sheet's grid, which runs in rows from the top left.
fn cell_of(sheet: AssetValue<'_>, cell: f32) -> Read<[f32; 4]> {
    let side = |key| sheet.number(key).map(|side| side.filter(|&side| side > 0.0).unwrap_or(32.0));
    let gap = |key| sheet.number(key).map(|gap| gap.unwrap_or(0.0).max(0.0));
    let (width, height, margin, spacing) =
        (side("cellWidth")?, side("cellHeight")?, gap("margin")?, gap("spacing")?);
    let columns = ((gap("pageWidth")? - margin + spacing) / (width + spacing)).floor().max(1.0);
    let (column, row) = (cell % columns, (cell / columns).floor());
    Ok([margin + column * (width + spacing), margin + row * (height + spacing), width, height])
}
