//! The `animation` and `frame` of an animated sprite, which rewinds when its animation changes.

use godot::prelude::*;

use super::BoundOutput;
use super::field::NodeField;
use crate::chart::KinestateChart;
use crate::convert::CallResult;

const PARTS: [&str; 2] = ["animation", "frame"];
const FRAME: usize = 1;

pub(super) struct AnimatedSprite {
    /// One for each of the `PARTS`.
    fields: [NodeField; 2],
    /// The frame that was written since the last flush, which the old animation may be too short for.
    new_frame: Option<Variant>,
    /// Until the machine sets a frame, the sprite plays by itself, and is left to rewind.
    keeps_frame: bool,
}

impl AnimatedSprite {
    /// The output, and its part, if `names` is one of the `PARTS` of such a sprite.
    pub(super) fn find(
        node: &Gd<Node>,
        names: &[&str],
        chart: &Gd<KinestateChart>,
    ) -> Option<(Self, usize)> {
        let part = PARTS.iter().position(|&part| names == [part] || names == [part, ""])?;
        if !node.is_class("AnimatedSprite2D") && !node.is_class("AnimatedSprite3D") {
            return None;
        }
        let [animation, frame] = PARTS.map(|name| NodeField::find(node, &[name], chart));
        Some((Self { fields: [animation?, frame?], new_frame: None, keeps_frame: false }, part))
    }
}

impl BoundOutput for AnimatedSprite {
    fn read(&self, part: usize) -> Option<Variant> {
        self.fields[part].read(0)
    }

    fn write(&mut self, part: usize, value: &Variant) -> CallResult<()> {
        let [animation, frame] = &mut self.fields;
        if part == FRAME {
            frame.write(0, value)?;
            (self.new_frame, self.keeps_frame) = (Some(value.clone()), true);
            return Ok(());
        }
        let kept = self.new_frame.take().or_else(|| frame.read(0)).filter(|_| self.keeps_frame);
        animation.write(0, value)?;
        kept.map_or(Ok(()), |kept| frame.write(0, &kept))
    }

    fn flush(&mut self) {
        self.new_frame = None;
    }
}
