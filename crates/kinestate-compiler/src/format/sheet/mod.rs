//! Reading the JSON that Aseprite exports beside a sheet. Keys that Kinestate has no use for are ignored.

mod locate;
mod order;

use std::collections::HashMap;
use std::path::Path;

use kinestate_core::tables::{Interpolation, Keyframe};
use kinestate_core::time::Micros;

use super::timeline::{TimelineFile, TrackCurve};
use crate::json::{self, Fields, Value, decimal_of};
use crate::timeline_keys::TEXTURE_PROPERTY;
use crate::words::Words;
use crate::{Code, Reporter, plain_path};

/// The steps that a frame sets, in the order of [`SheetFrame::steps`].
const STEPS: [&str; 7] = [
    "Sprite.frame",
    "Sprite.rect.x",
    "Sprite.rect.y",
    "Sprite.rect.w",
    "Sprite.rect.h",
    "Sprite.trim.x",
    "Sprite.trim.y",
];

pub(crate) struct Sheet {
    /// The file name of its image, which lies beside it.
    pub(crate) image: String,
    /// At least one, in file order.
    pub(crate) frames: Vec<SheetFrame>,
    pub(crate) tags: Vec<Tag>,
    /// The index of the first tag with each name.
    by_name: HashMap<String, usize>,
    /// The indices of the tags that were found, by first frame and then longest first.
    by_start: Vec<usize>,
}

pub(crate) struct SheetFrame {
    name: String,
    /// Its `x`, `y`, `w` and `h` in the image.
    rect: [u32; 4],
    /// Where that rectangle lies on the canvas.
    trim: [u32; 2],
    pub(crate) canvas: [u32; 2],
    duration: Micros,
}

pub(crate) struct Tag {
    pub(crate) name: String,
    /// Its first and last frame, or why they cannot be found.
    pub(crate) frames: Result<[usize; 2], Unplaced>,
    direction: TagDirection,
    /// How many passes it makes. `None` if it loops.
    pub(crate) repeat: Option<u32>,
}

/// Why the frames of a tag cannot be found.
#[derive(Clone, Copy)]
pub(crate) struct Unplaced {
    /// It completes "the tag …".
    pub(crate) cause: &'static str,
    pub(crate) advice: &'static str,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct TagDirection {
    is_reversed: bool,
    is_pingpong: bool,
}

const DIRECTIONS: Words<TagDirection> = Words {
    kind: "direction",
    list: &[
        ("forward", TagDirection { is_reversed: false, is_pingpong: false }),
        ("reverse", TagDirection { is_reversed: true, is_pingpong: false }),
        ("pingpong", TagDirection { is_reversed: false, is_pingpong: true }),
        ("pingpong_reverse", TagDirection { is_reversed: true, is_pingpong: true }),
    ],
};

/// Whether `root` is a sheet, and not a timeline or a scene.
pub(crate) fn is_sheet(root: &Value<'_>) -> bool {
    Fields::peek(root).is_some_and(|it| it.get("frames").is_some() && it.get("duration").is_none())
}

impl Sheet {
    pub(crate) fn tag(&self, name: &str) -> Option<&Tag> {
        self.by_name.get(name).map(|&index| &self.tags[index])
    }

    /// The timeline that shows `frames` in turn, and then holds `last`.
    pub(crate) fn timeline(
        &self,
        frames: &[usize],
        last: Option<usize>,
        texture: String,
    ) -> TimelineFile {
        let mut steps: [Vec<Keyframe>; STEPS.len()] = Default::default();
        let mut show = |index: usize, time| {
            for (keys, value) in steps.iter_mut().zip(self.frames[index].steps(index)) {
                if keys.last().is_none_or(|key| key.value != value) {
                    let interpolation = Interpolation::Step;
                    keys.push(Keyframe {
                        time,
                        value,
                        in_tangent: 0.0,
                        out_tangent: 0.0,
                        interpolation,
                    });
                }
            }
        };
        let mut timeline = TimelineFile::default();
        for &index in frames {
            show(index, timeline.duration);
            timeline.duration += self.frames[index].duration;
        }
        if let Some(index) = last {
            show(index, timeline.duration);
        }
        timeline.curves.insert(TEXTURE_PROPERTY.into(), TrackCurve::Frames(vec![(0, texture)]));
        timeline
            .curves
            .extend(STEPS.map(String::from).into_iter().zip(steps.map(TrackCurve::Steps)));
        timeline
    }
}

impl SheetFrame {
    fn steps(&self, index: usize) -> [f32; STEPS.len()] {
        let ([x, y, w, h], [left, top]) = (self.rect, self.trim);
        [index as u32, x, y, w, h, left, top].map(|number| number as f32)
    }
}

impl Reporter {
    /// Reads the sheet at `root`, which [is one](is_sheet).
    pub(crate) fn sheet(&mut self, root: &Value<'_>) -> Option<Sheet> {
        let fields = Fields::peek(root)?.called("a sheet");
        let list = fields.get("frames")?;
        let frames: Vec<_> = match list {
            Value::Array(frames) => {
                frames.elements.iter().map(|it| self.frame_of_sheet(it, None)).collect()
            }
            Value::Object(frames) => (frames.properties.iter())
                .map(|it| self.frame_of_sheet(&it.value, Some(it.name.as_str())))
                .collect(),
            _ => return self.wrong_type(list, "a list or an object for `frames`"),
        };
        if frames.is_empty() {
            self.error(Code::BadValue, json::place(list), "the sheet has no frames");
        }
        let frames = frames.into_iter().collect::<Option<Vec<_>>>()?;
        if locate::are_sorted_as_text(&frames) {
            let message = "the frames play in file order, but a tool has sorted them by name";
            self.warning(Code::BadValue, json::place(list), message)
                .help("export the sheet as an array, which keeps its order: --format json-array");
        }
        let meta = self.optional(fields, "meta", |report, meta| report.any_object(meta, "`meta`"));
        let mut tags = meta.map_or(Vec::new(), |meta| self.list(meta, "frameTags", Self::tag));
        locate::locate(&frames, &mut tags);

        let named = meta.and_then(|meta| self.optional(meta, "image", Self::text));
        let image = named.map_or_else(
            || self.source().path().with_extension("png"),
            |it| plain_path(&it.value).into(),
        );
        let image = Path::file_name(&image).unwrap_or_default().to_string_lossy().into_owned();
        let by_name =
            tags.iter().enumerate().rev().map(|(index, tag)| (tag.name.clone(), index)).collect();
        let mut by_start: Vec<_> =
            (0..tags.len()).filter(|&index| tags[index].frames.is_ok()).collect();
        by_start.sort_by_key(|&index| {
            tags[index].frames.map(|[first, last]| (first, usize::MAX - last)).ok()
        });
        Some(Sheet { image, frames, tags, by_name, by_start })
    }

    fn frame_of_sheet(&mut self, value: &Value<'_>, key: Option<&str>) -> Option<SheetFrame> {
        let fields = self.any_object(value, "a frame")?;
        if let Some(rotated) =
            fields.get("rotated").filter(|rotated| self.flag(rotated) == Some(true))
        {
            self.error(Code::BadValue, json::place(rotated), "a rotated frame cannot be shown")
                .help("pack the sheet without rotation");
        }
        let name = self.optional(fields, "filename", Self::text).map(|name| name.value);
        let rect = self
            .required(fields, "frame", |report, it| report.whole_numbers(it, ["x", "y", "w", "h"]));
        let trim = self.optional(fields, "spriteSourceSize", |report, it| {
            report.whole_numbers(it, ["x", "y"])
        });
        let canvas =
            self.optional(fields, "sourceSize", |report, it| report.whole_numbers(it, ["w", "h"]));
        let (milliseconds, rect) =
            self.required(fields, "duration", Self::whole_number).zip(rect)?;
        Some(SheetFrame {
            name: key.map(str::to_owned).or(name).unwrap_or_default(),
            rect,
            trim: trim.unwrap_or_default(),
            canvas: canvas.unwrap_or([rect[2], rect[3]]),
            duration: Micros::from(milliseconds) * 1000,
        })
    }

    fn tag(&mut self, value: &Value<'_>) -> Option<Tag> {
        let fields = self.any_object(value, "a tag")?;
        let direction =
            self.optional(fields, "direction", |report, word| report.word(word, DIRECTIONS));
        Some(Tag {
            frames: Ok(self.whole_numbers(value, ["from", "to"])?.map(|index| index as usize)),
            name: self.required(fields, "name", Self::text)?.value,
            direction: direction.map(|direction| direction.value).unwrap_or_default(),
            repeat: self
                .optional(fields, "repeat", Self::whole_number)
                .filter(|&passes| passes > 0),
        })
    }

    fn any_object<'v>(&mut self, value: &'v Value<'v>, what: &'static str) -> Option<Fields<'v>> {
        let fields = Fields::peek(value)
            .or_else(|| self.wrong_type(value, &format!("an object for {what}")));
        fields.map(|fields| fields.called(what))
    }

    fn whole_numbers<const N: usize>(
        &mut self,
        value: &Value<'_>,
        keys: [&str; N],
    ) -> Option<[u32; N]> {
        let fields = self.any_object(value, "this")?;
        let numbers = keys.map(|key| self.required(fields, key, Self::whole_number));
        numbers.iter().all(Option::is_some).then(|| numbers.map(Option::unwrap_or_default))
    }

    /// One that an `f32` holds exactly.
    fn whole_number(&mut self, value: &Value<'_>) -> Option<u32> {
        let number =
            decimal_of(value).or_else(|| self.wrong_type(value, "a whole number"))?.to_f64();
        if number.fract() == 0.0 && (0.0..=f64::from(1 << f32::MANTISSA_DIGITS)).contains(&number) {
            return Some(number as u32);
        }
        self.error(
            Code::BadValue,
            json::place(value),
            "expected a whole number from 0 to 16777216",
        );
        None
    }
}
