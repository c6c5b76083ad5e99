//! Showing one frame of a sheet, on any node that has a `texture`.

use godot::classes::{AtlasTexture, Texture2D};
use godot::prelude::*;
use kinestate::Chart;
use kinestate::view::PropertyMeaning;

use super::BoundOutput;
use super::field::resource;
use crate::chart::KinestateChart;
use crate::convert::{CallError, CallResult, number};

const PARTS: [(PropertyMeaning, &str); 8] = [
    (PropertyMeaning::FrameRect, "x"),
    (PropertyMeaning::FrameRect, "y"),
    (PropertyMeaning::FrameRect, "w"),
    (PropertyMeaning::FrameRect, "h"),
    (PropertyMeaning::FrameTrim, "x"),
    (PropertyMeaning::FrameTrim, "y"),
    (PropertyMeaning::Frame, ""),
    (PropertyMeaning::Texture, ""),
];

/// The sprite shows an atlas texture of its own, whose margin puts a trimmed frame back on its
/// canvas. So its offset, centring and flips stay the game's.
pub(super) struct AtlasSprite {
    sprite: Gd<Node>,
    atlas: Gd<AtlasTexture>,
    /// All of the `PARTS` but the last.
    numbers: [Option<f32>; 7],
    texture: String,
    image: Option<Gd<Texture2D>>,
    has_new_image: bool,
    is_plain: bool,
    chart: (Chart, Gd<KinestateChart>),
}

impl AtlasSprite {
    pub(super) fn part(meaning: PropertyMeaning, part: &str) -> Option<usize> {
        PARTS.into_iter().position(|it| it == (meaning, part))
    }

    pub(super) fn new(sprite: Gd<Node>, chart: (Chart, Gd<KinestateChart>)) -> Self {
        let own = sprite.get("texture").try_to::<Gd<Texture2D>>().ok();
        // The rectangles count on the whole image, also where the sprite shows a part of it now.
        let image = own
            .and_then(|own| own.try_cast::<AtlasTexture>().map_or_else(Some, |it| it.get_atlas()));
        let (atlas, texture) = (AtlasTexture::new_gd(), String::new());
        Self {
            sprite,
            atlas,
            numbers: [None; 7],
            texture,
            image,
            has_new_image: true,
            is_plain: false,
            chart,
        }
    }

    /// Whether the machine plays sheets, and the texture is of none.
    fn shows_no_sheet(&self) -> bool {
        let chart = self.chart.0.view();
        let is_sheet = |name| chart.sheet(name).is_some();
        !is_sheet(&self.texture) && chart.properties().flat_map(|it| it.texts()).any(is_sheet)
    }

    fn canvas(&self, frame: Option<f32>) -> Option<Vector2> {
        let [width, height] = self.chart.0.view().sheet(&self.texture)?.canvas(frame? as usize)?;
        Some(Vector2::new(width as f32, height as f32))
    }
}

impl BoundOutput for AtlasSprite {
    fn read(&self, _: usize) -> Option<Variant> {
        None
    }

    fn write(&mut self, part: usize, value: &Variant) -> CallResult<()> {
        if let Some(slot) = self.numbers.get_mut(part) {
            *slot = number(value);
            return Ok(());
        }
        self.texture = value.to_string();
        let image = resource(&mut self.chart.1, &self.texture)?.map(Gd::try_cast).transpose();
        self.image =
            image.map_err(|_| CallError(format!("names `{value}`, which is no texture")))?;
        (self.has_new_image, self.is_plain) = (true, self.shows_no_sheet());
        Ok(())
    }

    fn flush(&mut self) {
        // The rectangle stays where a sheet left it, and means nothing on a plain texture.
        let numbers = if self.is_plain { [None; 7] } else { self.numbers };
        let [Some(x), Some(y), Some(w), Some(h), trim_x, trim_y, frame] = numbers else {
            self.sprite.set("texture", &self.image.to_variant());
            return;
        };
        let region = Rect2::from_components(x, y, w, h);
        let trim = Vector2::new(trim_x.unwrap_or(0.0), trim_y.unwrap_or(0.0));
        let canvas = self.canvas(frame).unwrap_or(region.size);
        self.atlas.set_region(region);
        self.atlas.set_margin(Rect2::new(trim, canvas - region.size));
        if std::mem::take(&mut self.has_new_image) {
            for (name, whole) in [("hframes", 1), ("vframes", 1), ("region_enabled", 0)] {
                self.sprite.set(name, &whole.to_variant());
            }
            self.atlas.set_atlas(self.image.as_ref());
            self.sprite.set("texture", &self.atlas.to_variant());
        }
    }
}
