//! Placing the entities of a pose, and choosing how each is drawn. Here y points up.

use std::collections::HashMap;

use egui::{Context, Pos2, Rect, Vec2, pos2, vec2};
use kinestate::view::PropertyMeaning::{
    Color, Enabled, Frame, Position, Scale, SpriteSize, Texture,
};

use super::images::{Images, Sprite};
use super::pose::{EntityPose, StagePose};
use crate::ui::colour;

const COLUMN_STEP: f32 = 32.0;

/// A 2D transform: where the two axes and the origin end up.
#[derive(Clone, Copy)]
pub(crate) struct Affine {
    x: Vec2,
    y: Vec2,
    pub(super) origin: Pos2,
}

pub(crate) struct StageEntity {
    pub(crate) path: String,
    /// From its own space to the stage's, and from its parent's.
    pub(crate) transform: Affine,
    pub(crate) parent: Affine,
    pub(crate) position: Vec2,
    pub(crate) size: Vec2,
    /// From 0 to 1 in sRGB.
    pub(super) colour: [f32; 4],
    pub(super) is_enabled: bool,
    pub(crate) look: Look,
    depth: f32,
}

pub(crate) enum Look {
    Sprite(Sprite),
    /// A rounded rectangle, with a caption if it stands in for a picture.
    Shape {
        caption: String,
        problem: Option<String>,
    },
    /// A child that is switched on and off and has nothing to draw.
    Hitbox,
    /// A parent that has nothing to draw.
    Joint,
}

impl Affine {
    pub(super) const IDENTITY: Self = Self { x: Vec2::X, y: Vec2::Y, origin: Pos2::ZERO };

    pub(super) fn new(position: Pos2, angle: f32, scale: Vec2) -> Self {
        let x = Vec2::angled(angle);
        Self { x: x * scale.x, y: vec2(-x.y, x.x) * scale.y, origin: position }
    }

    /// `inner` first, and then this.
    pub(crate) fn then_inner(self, inner: Self) -> Self {
        Self { x: self.vector(inner.x), y: self.vector(inner.y), origin: self.point(inner.origin) }
    }

    fn vector(self, vector: Vec2) -> Vec2 {
        self.x * vector.x + self.y * vector.y
    }

    pub(crate) fn point(self, point: Pos2) -> Pos2 {
        self.origin + self.vector(point.to_vec2())
    }

    /// The vector that it turns into `vector`. `None` if it flattens everything.
    pub(crate) fn inverse_vector(self, vector: Vec2) -> Option<Vec2> {
        let cross = |one: Vec2, other: Vec2| one.x * other.y - one.y * other.x;
        let inverse = vec2(cross(vector, self.y), cross(self.x, vector)) / cross(self.x, self.y);
        inverse.is_finite().then_some(inverse)
    }

    pub(super) fn corners(self, rect: Rect) -> [Pos2; 4] {
        [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom()]
            .map(|it| self.point(it))
    }
}

impl StageEntity {
    /// Its rectangle in its own space.
    pub(super) fn rect(&self) -> Rect {
        Rect::from_center_size(Pos2::ZERO, self.size)
    }

    pub(crate) fn bounds(&self, view: Affine) -> Rect {
        Rect::from_points(&view.then_inner(self.transform).corners(self.rect()))
    }

    pub(super) fn contains(&self, view: Affine, point: Pos2) -> bool {
        let transform = view.then_inner(self.transform);
        let own = transform.inverse_vector(point - transform.origin);
        own.is_some_and(|own| self.rect().contains(own.to_pos2()))
    }
}

/// The entities in the order in which they are drawn.
pub(super) fn place(ctx: &Context, pose: &StagePose, images: &mut Images) -> Vec<StageEntity> {
    let mut entities: Vec<StageEntity> = Vec::new();
    let mut indices = HashMap::<&str, usize>::new();
    let parent_of = |path: &'_ str| path.rsplit_once('/').map_or("", |it| it.0).to_owned();
    // For each parent, the children that have no height of their own.
    let mut loose = HashMap::<String, Vec<&str>>::from([(String::new(), Vec::new())]);
    for child in pose.children() {
        let is_placed = pose.entities[child].given(Position, "y").is_some();
        loose.entry(parent_of(child)).or_default().extend((!is_placed).then_some(child));
    }
    let is_parent = |path: &str| {
        if path.is_empty() { pose.children().next().is_some() } else { loose.contains_key(path) }
    };
    for (path, own) in &pose.entities {
        let look = look_of(ctx, own, images, path.is_empty(), is_parent(path));
        let parent = indices.get(&*parent_of(path)).map(|&index| &entities[index]);
        let [x, mut y, z] = own.parts(Position, ["x", "y", "z"]);
        // Shapes that the game places, such as the buttons of a menu, stand in a column and not in a heap.
        let is_loose = parent.is_some_and(|it| matches!(it.look, Look::Joint))
            && matches!(look, Look::Shape { .. });
        let siblings = &loose[&parent_of(path)];
        if let Some(place) = siblings.binary_search(&&**path).ok().filter(|_| is_loose) {
            y = ((siblings.len() - 1) as f32 / 2.0 - place as f32) * COLUMN_STEP;
        }
        let natural = match (&look, entities.first()) {
            (Look::Sprite(sprite), _) => sprite.canvas,
            (Look::Joint, _) => Vec2::ZERO,
            (Look::Hitbox, Some(root @ StageEntity { look: Look::Sprite(_), .. })) => {
                Vec2::splat(root.size.min_elem() / 2.0)
            }
            (Look::Hitbox, _) => Vec2::splat(32.0),
            _ if own.names(Texture) => Vec2::splat(96.0),
            _ => own.parts(SpriteSize, ["x", "y"]).into(),
        };
        let side = |part, natural| own.given(SpriteSize, part).map_or(natural, f32::abs);
        let above = parent.map_or(Affine::IDENTITY, |parent| parent.transform);
        let local = Affine::new(pos2(x, y), own.angle(), own.parts(Scale, ["x", "y"]).into());
        let entity = StageEntity {
            path: path.clone(),
            transform: above.then_inner(local),
            parent: above,
            position: vec2(x, y),
            size: vec2(side("x", natural.x), side("y", natural.y)),
            colour: own.parts(Color, colour::PARTS),
            is_enabled: own.is_enabled != Some(false) && parent.is_none_or(|it| it.is_enabled),
            depth: z + parent.map_or(0.0, |parent| parent.depth),
            look,
        };
        indices.insert(path, entities.len());
        entities.push(entity);
    }
    // One that is off is still outlined while its timeline is edited, so that it can be placed.
    entities.retain(|it| it.is_enabled || it.path.is_empty() || pose.entities[&it.path].is_edited);
    let is_on_top = |entity: &StageEntity| matches!(entity.look, Look::Hitbox);
    entities.sort_by(|one, other| {
        is_on_top(one).cmp(&is_on_top(other)).then(one.depth.total_cmp(&other.depth))
    });
    entities
}

fn look_of(
    ctx: &Context,
    own: &EntityPose,
    images: &mut Images,
    is_root: bool,
    is_parent: bool,
) -> Look {
    let frame = own.given(Frame, "").map(|frame| format!("frame {}", frame.floor()));
    let is_drawn = [Color, Texture, Frame].into_iter().any(|meaning| own.names(meaning));
    match own.picture().map(|picture| (images.sprite(ctx, &picture), picture)) {
        Some((Ok(sprite), _)) => Look::Sprite(sprite),
        Some((Err(problem), picture)) => {
            let name = picture.texture.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
            let caption = [name].into_iter().chain(frame).collect::<Vec<_>>().join("\n");
            Look::Shape { caption, problem: Some(problem) }
        }
        None if !is_drawn && !is_root && !is_parent && own.names(Enabled) => Look::Hitbox,
        None if !is_drawn && is_parent && !own.names(SpriteSize) => Look::Joint,
        None => Look::Shape { caption: frame.unwrap_or_default(), problem: None },
    }
}
