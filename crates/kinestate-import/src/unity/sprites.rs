//! Sprite curves: which texture each key shows, and which rectangle of it.

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use super::asset::UnityField;
use super::project::file_name;
use super::{UnityImporter, meta};
use crate::timelines::SpriteFrame;

/// The `spriteMode` of a texture that is cut into several sprites.
const MULTIPLE: i64 = 2;

/// The sprites of one texture.
pub(super) struct SpriteSheet {
    /// The index and the rectangle of each, by id. Empty if the texture is one sprite.
    cells: HashMap<i64, (usize, [f32; 4])>,
    /// The image's width and height, if it can be read.
    size: Option<[f32; 2]>,
}

impl UnityImporter<'_> {
    /// The frames of a sprite curve in `clip`, whose times count from `start`.
    pub(super) fn sprite_frames(
        &mut self,
        clip: &UnityField,
        curve: &UnityField,
        start: f64,
    ) -> Vec<SpriteFrame> {
        let (mut frames, mut sizes) = (Vec::new(), Vec::new());
        for key in curve.get("curve").items() {
            let reference = key.get("value");
            let Some(id) = reference.file_id() else {
                self.warnings.add(
                    clip,
                    "a key of this clip shows no sprite",
                    "the one before it stays",
                );
                continue;
            };
            let time = f64::from(key.get("time").number()) - start;
            let Ok(file) = self.project.file_of(&reference) else {
                let difference = "a sprite of this clip is not in the project";
                self.warnings.add(clip, difference, "its guid and id stand for its texture");
                let texture = format!("{}:{id}", reference.get("guid").name());
                frames.push(SpriteFrame { time, texture, cell: None });
                sizes.push(None);
                continue;
            };
            let sheet = self.sheet(&file, clip);
            let cell = sheet.cells.get(&id).copied();
            if cell.is_none() && !sheet.cells.is_empty() {
                let difference = format!("{} lacks a sprite of this clip", file_name(&file));
                self.warnings.add(clip, &difference, "the rectangle before it stays");
            }
            sizes.push(sheet.size.filter(|_| sheet.cells.is_empty()));
            frames.push(SpriteFrame { time, texture: self.project.spelling(&file), cell });
        }
        // Among frames from a sheet, a whole image needs a rectangle too.
        if frames.iter().any(|frame| frame.cell.is_some()) {
            for (frame, size) in frames.iter_mut().zip(sizes) {
                frame.cell = frame.cell.or(size.map(|[w, h]| (0, [0.0, 0.0, w, h])));
            }
        }
        frames.sort_by(|a, b| a.time.total_cmp(&b.time));
        frames
    }

    fn sheet(&mut self, texture: &Path, clip: &UnityField) -> Rc<SpriteSheet> {
        if let Some(sheet) = self.clips.sheets.get(texture) {
            return sheet.clone();
        }
        let size = self.project.files.read(texture).ok().and_then(|bytes| png_size(&bytes));
        let cells = match self.project.meta(texture).map(|meta| meta.get("TextureImporter")) {
            Ok(importer) if importer.get("spriteMode").integer() == MULTIPLE => {
                self.cells(texture, &importer, size)
            }
            Ok(importer) if importer.exists() => HashMap::new(),
            other => {
                let cause = other.err().unwrap_or("it is not a plain texture".into());
                let difference =
                    format!("the sprites of {} cannot be read ({cause})", file_name(texture));
                self.warnings.add(clip, &difference, "its frames have no rectangles");
                HashMap::new()
            }
        };
        let sheet = Rc::new(SpriteSheet { cells, size });
        self.clips.sheets.insert(texture.to_owned(), sheet.clone());
        sheet
    }

    fn cells(
        &mut self,
        texture: &Path,
        importer: &UnityField,
        size: Option<[f32; 2]>,
    ) -> HashMap<i64, (usize, [f32; 4])> {
        let list = importer.get("spriteSheet").get("sprites");
        let sprites = list.items();
        let rect = |sprite: &UnityField| {
            ["x", "y", "width", "height"].map(|key| sprite.get("rect").get(key).number())
        };
        // Unity measures from the bottom of the image, and Kinestate from the top.
        let height = size.map(|[_, height]| height).unwrap_or_else(|| {
            let top = sprites.iter().map(rect).map(|[_, y, _, h]| y + h).fold(0.0, f32::max);
            let instead = format!("its height is taken as {top}, the top of its highest sprite");
            let difference =
                format!("the image {} is missing, or is not a PNG", file_name(texture));
            self.warnings.add(&list, &difference, &instead);
            top
        });
        let (mut cells, mut by_name) = (HashMap::new(), HashMap::new());
        for (index, sprite) in sprites.iter().enumerate() {
            let [x, y, w, h] = rect(sprite);
            let cell = (index, [x, height - y - h, w, h]);
            cells.extend(meta::ids(sprite, "Sprite").map(|id| (id, cell)));
            by_name.insert(sprite.get("name").text().to_owned(), cell);
        }
        let named = meta::names_by_id(importer).into_iter();
        cells.extend(named.filter_map(|(id, name)| Some((id, *by_name.get(&name)?))));
        cells
    }
}

fn png_size(bytes: &[u8]) -> Option<[f32; 2]> {
    let (sides, _) = bytes.strip_prefix(b"\x89PNG")?.get(12..20)?.as_chunks();
    Some([0, 1].map(|side| u32::from_be_bytes(sides[side]) as f32))
}
