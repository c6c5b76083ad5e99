//! Smooth shapes painted into an image.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};

/// An image being painted. As in the world, the origin is at the centre and y points up.
pub struct Canvas {
    size: UVec2,
    pixels: Vec<Srgba>,
}

impl Canvas {
    pub fn new(width: u32, height: u32) -> Self {
        Self {
            size: UVec2::new(width, height),
            pixels: vec![Srgba::NONE; (width * height) as usize],
        }
    }

    pub fn disc(&mut self, centre: Vec2, radius: f32, color: Color) -> &mut Self {
        self.line(centre, centre, radius, color)
    }

    pub fn line(&mut self, from: Vec2, to: Vec2, radius: f32, color: Color) -> &mut Self {
        self.taper((from, radius), (to, radius), color)
    }

    /// A line whose radius changes from one end to the other.
    pub fn taper(
        &mut self,
        (from, start): (Vec2, f32),
        (to, end): (Vec2, f32),
        color: Color,
    ) -> &mut Self {
        let span = to - from;
        self.fill(Rect::from_corners(from, to).inflate(start.max(end)), color, |point| {
            let along = ((point - from).dot(span) / span.length_squared().max(f32::EPSILON))
                .clamp(0.0, 1.0);
            point.distance(from + span * along) - start.lerp(end, along)
        })
    }

    pub fn rounded_rect(
        &mut self,
        centre: Vec2,
        size: Vec2,
        radius: f32,
        color: Color,
    ) -> &mut Self {
        let core = Rect::from_center_size(centre, size - 2.0 * radius);
        self.fill(core.inflate(radius), color, |point| {
            point.distance(point.clamp(core.min, core.max)) - radius
        })
    }

    /// Paints the points within `bounds` whose `distance` from the shape's edge is negative.
    pub fn fill(
        &mut self,
        bounds: Rect,
        color: Color,
        distance: impl Fn(Vec2) -> f32,
    ) -> &mut Self {
        let (color, half) = (color.to_srgba(), self.size.as_vec2() / 2.0);
        let first = (half + vec2(bounds.min.x, -bounds.max.y) - 1.0).as_uvec2();
        let last = (half + vec2(bounds.max.x, -bounds.min.y) + 2.0).as_uvec2().min(self.size);
        for row in first.y..last.y {
            for column in first.x..last.x {
                let point = vec2(column as f32 + 0.5 - half.x, half.y - row as f32 - 0.5);
                let cover = (0.5 - distance(point)).clamp(0.0, 1.0) * color.alpha;
                if cover > 0.0 {
                    let pixel = &mut self.pixels[(row * self.size.x + column) as usize];
                    let alpha = cover + pixel.alpha * (1.0 - cover);
                    *pixel = pixel.mix(&color, cover / alpha).with_alpha(alpha);
                }
            }
        }
        self
    }

    /// The smallest rectangle of pixels, from the top left, that holds all the paint.
    pub fn painted(&self) -> URect {
        let all =
            (0..self.size.y).flat_map(|row| (0..self.size.x).map(move |column| uvec2(column, row)));
        let painted = all.zip(&self.pixels).filter(|(_, pixel)| pixel.alpha > 0.0);
        painted.fold(URect::EMPTY, |bounds, (at, _)| bounds.union_point(at).union_point(at + 1))
    }

    /// Copies the pixels of `part` of `other`, with their top left at `corner`.
    pub fn paste(&mut self, other: &Self, part: URect, corner: UVec2) {
        for row in 0..part.height() {
            let from = ((part.min.y + row) * other.size.x + part.min.x) as usize;
            let to = ((corner.y + row) * self.size.x + corner.x) as usize;
            let width = part.width() as usize;
            self.pixels[to..to + width].copy_from_slice(&other.pixels[from..from + width]);
        }
    }

    pub fn image(&self) -> Image {
        Image::new(
            Extent3d { width: self.size.x, height: self.size.y, depth_or_array_layers: 1 },
            TextureDimension::D2,
            self.pixels.iter().flat_map(|pixel| pixel.to_u8_array()).collect(),
            TextureFormat::Rgba8UnormSrgb,
            RenderAssetUsages::default(),
        )
    }
}
