//! `enabled`: whether a node takes part in the game.

use godot::prelude::*;

use super::BoundOutput;
use crate::convert::CallResult;

/// The bool properties that switch a node, each with the value that means on.
const SWITCHES: [(&str, bool); 3] = [("disabled", false), ("enabled", true), ("visible", true)];

pub(super) struct Enabled {
    node: Gd<Node>,
    switch: (StringName, bool),
}

pub(super) fn is_shape(node: &Gd<Node>) -> bool {
    ["CollisionShape2D", "CollisionPolygon2D", "CollisionShape3D", "CollisionPolygon3D"]
        .into_iter()
        .any(|class| node.is_class(class))
}

impl Enabled {
    pub(super) fn find(node: &Gd<Node>) -> Option<Self> {
        // A button's `disabled` is the game's to set.
        let mut switches = SWITCHES.into_iter().skip(if is_shape(node) { 0 } else { 1 });
        let (name, on) = switches.find(|it| node.get(it.0).get_type() == VariantType::BOOL)?;
        Some(Self { node: node.clone(), switch: (name.into(), on) })
    }
}

impl BoundOutput for Enabled {
    fn read(&self, _: usize) -> Option<Variant> {
        let (name, on) = &self.switch;
        Some((self.node.get(name).booleanize() == *on).to_variant())
    }

    fn write(&mut self, _: usize, value: &Variant) -> CallResult<()> {
        let (is_on, (name, on)) = (value.booleanize(), &self.switch);
        for mut shape in self.node.get_children().iter_shared().filter(is_shape) {
            shape.set("disabled", &(!is_on).to_variant());
        }
        self.node.set(name, &(is_on == *on).to_variant());
        Ok(())
    }
}
