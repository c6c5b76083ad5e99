//! Finding what a property's path stands for on a node.

use std::collections::HashMap;

use godot::classes::{Script, Sprite2D};
use godot::prelude::*;
use kinestate::Chart;
use kinestate::view::{PropertyMeaning, PropertyPath, PropertyView};

use super::animated_sprite::AnimatedSprite;
use super::enabled::{Enabled, is_shape};
use super::field::{NodeField, Rotation, ShapeSize};
use super::sheet::AtlasSprite;
use super::{BoundOutput, Outlet};
use crate::chart::KinestateChart;

const SPRITES: [&str; 4] = ["Sprite2D", "AnimatedSprite2D", "SpriteBase3D", "Control"];

/// An output, and the part of it.
type OutputPart = (usize, usize);

pub(super) struct Resolver<'a> {
    chart: &'a Chart,
    resource: &'a Gd<KinestateChart>,
    y_up: bool,
    pub(super) outputs: Vec<Outlet>,
    /// The outputs that have several parts, by their node and kind.
    shared: HashMap<(InstanceId, PropertyMeaning), usize>,
}

impl<'a> Resolver<'a> {
    pub(super) fn new(chart: &'a Chart, resource: &'a Gd<KinestateChart>, y_up: bool) -> Self {
        let (outputs, shared) = Default::default();
        Self { chart, resource, y_up, outputs, shared }
    }

    pub(super) fn output(
        &mut self,
        node: Gd<Node>,
        property: PropertyView<'_>,
    ) -> Result<OutputPart, String> {
        let path = property.path();
        if path.meaning == Some(PropertyMeaning::Texture) {
            // Now, so that no frame waits for a file.
            property.texts().for_each(|name| _ = self.resource.clone().bind_mut().resource(name));
        }
        let slot = self.well_known(&node, path).or_else(|| self.by_name(&node, path.field));
        slot.ok_or_else(|| {
            format!("the {} `{}` has no such property", node.get_class(), node.get_name())
        })
    }

    fn well_known(&mut self, node: &Gd<Node>, path: PropertyPath<'_>) -> Option<OutputPart> {
        let (meaning, part) = (path.meaning?, path.part);
        let is_3d = node.is_class("Node3D");
        let up = if self.y_up && !is_3d { -1.0 } else { 1.0 };
        match meaning {
            PropertyMeaning::Enabled => Some(self.add(node, Enabled::find(node)?)),
            PropertyMeaning::Position => {
                self.field(node, &["position", part], if part == "y" { up } else { 1.0 })
            }
            PropertyMeaning::Scale => self.field(node, &["scale", part], 1.0),
            PropertyMeaning::Rotation if part.is_empty() => {
                self.field(node, &["rotation", if is_3d { "z" } else { "" }], up)
            }
            PropertyMeaning::Rotation => {
                let part = ["x", "y", "z", "w"].into_iter().position(|it| it == part)?;
                let spatial = node.clone().try_cast::<Node3D>().ok()?;
                Some((self.share(node, meaning, || Rotation::new(spatial)), part))
            }
            PropertyMeaning::Color => self.field(&sprite(node), &["modulate", part], 1.0),
            PropertyMeaning::RectSize => {
                self.shape_size(node, part).or_else(|| self.size(node, part))
            }
            PropertyMeaning::SpriteSize => self.size(node, part),
            _ if self.plays_a_sheet(path) => {
                let (sprite, part) = (sprite(node), AtlasSprite::part(meaning, part)?);
                NodeField::find(&sprite, &["texture"], self.resource)?;
                let chart = (self.chart.clone(), self.resource.clone());
                let new = || AtlasSprite::new(sprite.clone(), chart);
                Some((self.share(&sprite, PropertyMeaning::FrameRect, new), part))
            }
            PropertyMeaning::Texture => self.field(&sprite(node), &["texture", part], 1.0),
            PropertyMeaning::Frame => self.field(&sprite(node), &["frame", part], 1.0),
            _ => None,
        }
    }

    fn plays_a_sheet(&self, path: PropertyPath<'_>) -> bool {
        let is_rect = |it: PropertyPath<'_>| it.meaning == Some(PropertyMeaning::FrameRect);
        let mut paths = self.chart.view().properties().map(PropertyView::path);
        paths.any(|it| it.child_path == path.child_path && is_rect(it))
    }

    /// A property by Godot's name for it. Before that may come a class, or a child that holds it.
    fn by_name(&mut self, node: &Gd<Node>, field: &str) -> Option<OutputPart> {
        let names: Vec<_> = field.split('.').collect();
        self.field(node, &names, 1.0).or_else(|| {
            let (&owner, names) = names.split_first()?;
            let children = node.get_children();
            let mut near = [node.clone()].into_iter().chain(children.iter_shared());
            let owner = match near.find(|it| is_a(it, owner) || it.get_name() == owner) {
                None if owner == "Sprite" => sprite(node),
                found => found?,
            };
            self.field(&owner, names, 1.0)
        })
    }

    fn shape_size(&mut self, node: &Gd<Node>, part: &str) -> Option<OutputPart> {
        let children = node.get_children();
        let shape = [node.clone()].into_iter().chain(children.iter_shared()).find(is_shape)?;
        let field = NodeField::find(&shape, &["shape", "size", part], self.resource)?;
        Some(self.add(&shape, ShapeSize::new(field)))
    }

    /// A sprite has no size of its own, and is scaled to it.
    fn size(&mut self, node: &Gd<Node>, part: &str) -> Option<OutputPart> {
        let sprite = sprite(node);
        self.field(&sprite, &["size", part], 1.0).or_else(|| {
            let size = sprite.clone().try_cast::<Sprite2D>().ok()?.get_rect().size;
            sprite.get("texture").booleanize().then_some(())?;
            let side = if part == "y" { size.y } else { size.x };
            self.field(&sprite, &["scale", part], side.max(1.0).recip())
        })
    }

    fn field(&mut self, node: &Gd<Node>, names: &[&str], factor: f32) -> Option<OutputPart> {
        if let Some((sprite, part)) = AnimatedSprite::find(node, names, self.resource) {
            return Some((self.share(node, PropertyMeaning::Frame, || sprite), part));
        }
        Some(self.add(node, NodeField::find(node, names, self.resource)?.times(factor)))
    }

    fn add(&mut self, node: &Gd<Node>, output: impl BoundOutput + 'static) -> OutputPart {
        self.outputs.push(Outlet(node.instance_id(), Box::new(output)));
        (self.outputs.len() - 1, 0)
    }

    fn share<O: BoundOutput + 'static>(
        &mut self,
        node: &Gd<Node>,
        kind: PropertyMeaning,
        new: impl FnOnce() -> O,
    ) -> usize {
        let key = (node.instance_id(), kind);
        let output = self.shared.get(&key).copied().unwrap_or_else(|| self.add(node, new()).0);
        *self.shared.entry(key).or_insert(output)
    }
}

/// What `Sprite` stands for: the node if it draws, or else a child of that name or that draws.
fn sprite(node: &Gd<Node>) -> Gd<Node> {
    let kind = |it: &Gd<Node>| SPRITES.into_iter().position(|class| it.is_class(class));
    let children = node.get_children();
    let ranked =
        children.iter_shared().filter_map(|it| Some(((it.get_name() != "Sprite", kind(&it)?), it)));
    let child = ranked.min_by_key(|it| it.0).filter(|_| kind(node).is_none());
    child.map_or(node.clone(), |it| it.1)
}

fn is_a(node: &Gd<Node>, class: &str) -> bool {
    let script = node.get("script").try_to::<Gd<Script>>().ok();
    let mut scripts = std::iter::successors(script, |script| script.get_base_script());
    node.is_class(class) || scripts.any(|script| script.get_global_name() == class)
}
