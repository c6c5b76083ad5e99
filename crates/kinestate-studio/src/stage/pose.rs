//! The values of the well-known properties at one moment, by entity.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::time::Duration;

use egui::{Rect, Vec2, pos2, vec2};
use kinestate::view::{MachineView, PropertyMeaning, PropertyPath, TimelineView};
use kinestate::{Chart, Instance, Value};
use kinestate_core::time::Micros;

/// Bevy's spelling of a frame in an atlas, whose layout only the game knows.
const ATLAS_INDEX: &str = "Sprite.texture_atlas.index";

#[derive(Clone, Default)]
pub(crate) struct StagePose {
    /// By child path, so a parent comes before its children. The machine's own entity has "".
    pub(super) entities: BTreeMap<String, EntityPose>,
}

#[derive(Clone, Default)]
pub(super) struct EntityPose {
    /// What the machine animates in it, whether or not that has a value now.
    named: HashSet<PropertyMeaning>,
    numbers: Vec<ShownNumber>,
    /// With the chart that knows its sheet.
    texture: Option<(String, Chart)>,
    pub(super) is_enabled: Option<bool>,
    /// Whether the timeline that is being edited animates it.
    pub(super) is_edited: bool,
    /// Which of the default colours it has.
    shade: usize,
}

#[derive(Clone)]
struct ShownNumber {
    meaning: PropertyMeaning,
    part: String,
    value: f32,
    is_driven: bool,
}

/// An image, or a frame of a sheet.
#[derive(Clone, PartialEq)]
pub(crate) struct Picture {
    /// `Sprite.texture`.
    pub(crate) texture: String,
    /// The image's file, if it is a sheet's.
    pub(super) file: Option<PathBuf>,
    /// The pixels to show. `None` for all.
    pub(super) rect: Option<Rect>,
    pub(super) trim: Vec2,
    /// The size that the frame was trimmed from.
    pub(super) canvas: Option<Vec2>,
}

/// What the stage makes of a path. A sprite and a UI element have one size between them.
pub(crate) fn meaning(path: PropertyPath<'_>) -> Option<PropertyMeaning> {
    match path.meaning {
        Some(PropertyMeaning::RectSize) => Some(PropertyMeaning::SpriteSize),
        None if path.field == ATLAS_INDEX => Some(PropertyMeaning::Frame),
        meaning => meaning,
    }
}

impl StagePose {
    pub(crate) fn of(instance: &Instance) -> Self {
        let (mut pose, machine) = (Self::default(), MachineView::of(instance));
        if machine.chart().has_listeners() {
            pose.entity("").named.insert(PropertyMeaning::SpriteSize);
        }
        for property in machine.chart().properties() {
            let value = machine.value(property);
            pose.set(instance.chart(), property.path(), value, machine.is_driven(property));
        }
        pose
    }

    /// The entities of `chart`, with no values but their defaults.
    pub(crate) fn declared_by(chart: &Chart) -> Self {
        Self::of(&Instance::new(chart))
    }

    /// The machine as it is on entering `state`, or on starting.
    pub(crate) fn in_state(chart: &Chart, state: Option<&str>) -> Self {
        let mut instance = Instance::new(chart);
        instance.start(&mut ());
        if let Some(state) = state {
            _ = instance.request(state, &mut ());
        }
        Self::of(&instance)
    }

    /// This pose, with what a `timeline` of `chart` gives at `time` on top.
    pub(crate) fn playing(
        mut self,
        chart: &Chart,
        timeline: TimelineView<'_>,
        time: Micros,
    ) -> Self {
        for property in timeline.properties() {
            let value = timeline.value_at(property, Duration::from_micros(time));
            if let Some(entity) = self.set(chart, property.path(), value, true) {
                entity.is_edited = true;
            }
        }
        self
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.entities.is_empty()
    }

    /// The child paths of its entities, but for the machine's own.
    pub(crate) fn children(&self) -> impl Iterator<Item = &str> {
        self.entities.keys().map(String::as_str).filter(|path| !path.is_empty())
    }

    pub(crate) fn picture(&self, child: &str) -> Option<Picture> {
        self.entities.get(child)?.picture()
    }

    /// The number that the stage shows for a property, which is a default if nothing gives one.
    pub(crate) fn number(&self, path: PropertyPath<'_>) -> Option<f32> {
        let blank = EntityPose { shade: shade_of(path.child_path), ..EntityPose::default() };
        self.entities.get(path.child_path).unwrap_or(&blank).number(meaning(path)?, path.part)
    }

    fn entity(&mut self, path: &str) -> &mut EntityPose {
        let parents = path.match_indices('/').map(|(at, _)| &path[..at]);
        for path in parents.chain(["", path]) {
            let blank = || EntityPose { shade: shade_of(path), ..EntityPose::default() };
            self.entities.entry(path.into()).or_insert_with(blank);
        }
        self.entities.get_mut(path).expect("it has just been added")
    }

    fn set(
        &mut self,
        chart: &Chart,
        path: PropertyPath<'_>,
        value: Option<Value<'_>>,
        is_driven: bool,
    ) -> Option<&mut EntityPose> {
        let (meaning, part) = (meaning(path)?, path.part);
        let entity = self.entity(path.child_path);
        entity.named.insert(meaning);
        match (meaning, value) {
            (PropertyMeaning::Enabled, Some(Value::Bool(flag))) => entity.is_enabled = Some(flag),
            (PropertyMeaning::Texture, Some(Value::Text(texture))) => {
                entity.texture = Some((texture.into(), chart.clone()));
            }
            (_, Some(Value::Number(value))) => {
                let value = value.clamp(-1e5, 1e5);
                entity.numbers.push(ShownNumber { meaning, part: part.into(), value, is_driven });
            }
            _ => {}
        }
        Some(entity)
    }
}

/// The machine's own entity has the first colour, and a child one of the others.
fn shade_of(path: &str) -> usize {
    if path.is_empty() {
        0
    } else {
        1 + path.bytes().map(usize::from).sum::<usize>() % (SHADES.len() - 1)
    }
}

const SHADES: [[f32; 3]; 5] =
    [[0.25, 0.5, 1.0], [1.0, 0.6, 0.3], [0.3, 0.8, 0.55], [0.85, 0.5, 0.85], [0.3, 0.8, 0.85]];

impl EntityPose {
    pub(super) fn names(&self, meaning: PropertyMeaning) -> bool {
        self.named.contains(&meaning)
    }

    /// The value of one part. One number for a whole vector goes to every axis, and is not
    /// multiplied with an axis's own: of the two, the one that a state drives counts.
    pub(super) fn given(&self, meaning: PropertyMeaning, part: &str) -> Option<f32> {
        let is_vector = !matches!(meaning, PropertyMeaning::Rotation);
        let fits = |it: &&ShownNumber| {
            it.meaning == meaning && (it.part == part || (is_vector && it.part.is_empty()))
        };
        let best =
            self.numbers.iter().filter(fits).max_by_key(|it| (it.is_driven, it.part == part));
        best.map(|it| it.value)
    }

    fn number(&self, meaning: PropertyMeaning, part: &str) -> Option<f32> {
        use PropertyMeaning::{Color, Frame, Position, Rotation, Scale, SpriteSize, Texture};
        let [r, g, b] =
            if self.names(Texture) || self.names(Frame) { [1.0; 3] } else { SHADES[self.shade] };
        let [width, height] = if self.shade == 0 { [120.0, 48.0] } else { [64.0, 24.0] };
        self.given(meaning, part).or(match (meaning, part) {
            (Color, "r") => Some(r),
            (Color, "g") => Some(g),
            (Color, "b") => Some(b),
            (Color | Scale, _) | (Rotation, "w") => Some(1.0),
            (Position | Rotation, _) => Some(0.0),
            // A picture has a size of its own.
            (SpriteSize, _) if self.names(Texture) => None,
            (SpriteSize, "y") => Some(height),
            (SpriteSize, _) => Some(width),
            _ => None,
        })
    }

    pub(super) fn parts<const N: usize>(
        &self,
        meaning: PropertyMeaning,
        parts: [&str; N],
    ) -> [f32; N] {
        parts.map(|part| self.number(meaning, part).unwrap_or_default())
    }

    /// Radians about Z.
    pub(super) fn angle(&self) -> f32 {
        let [angle, z, w] = self.parts(PropertyMeaning::Rotation, ["", "z", "w"]);
        angle + 2.0 * z.atan2(w)
    }

    pub(super) fn picture(&self) -> Option<Picture> {
        let (texture, chart) = self.texture.as_ref().filter(|(texture, _)| !texture.is_empty())?;
        let sheet = chart.view().sheet(texture);
        let rect =
            match ["x", "y", "w", "h"].map(|part| self.given(PropertyMeaning::FrameRect, part)) {
                [Some(x), Some(y), Some(w), Some(h)] => {
                    Some(Rect::from_min_size(pos2(x, y), vec2(w, h)))
                }
                _ => None,
            };
        let frame = self.given(PropertyMeaning::Frame, "");
        let canvas = sheet.zip(frame).and_then(|(sheet, frame)| sheet.canvas(frame as usize));
        Some(Picture {
            texture: texture.clone(),
            file: sheet.map(|sheet| sheet.image().into()),
            rect,
            trim: self.parts(PropertyMeaning::FrameTrim, ["x", "y"]).into(),
            canvas: canvas.map(|[width, height]| vec2(width as f32, height as f32)),
        })
    }
}
