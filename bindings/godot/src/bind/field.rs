//! One property of a node, or a part of one, such as `position:x`.

use godot::prelude::*;

use super::BoundOutput;
use crate::chart::KinestateChart;
use crate::convert::{CallError, CallResult, number, type_name};

pub(super) struct NodeField {
    node: Gd<Node>,
    path: NodePath,
    holds: VariantType,
    /// Turns the machine's number into the node's.
    factor: f32,
    chart: Gd<KinestateChart>,
}

impl NodeField {
    /// `names` is the path, split at its dots.
    pub(super) fn find(
        node: &Gd<Node>,
        names: &[&str],
        chart: &Gd<KinestateChart>,
    ) -> Option<Self> {
        let (mut path, mut name, mut holds) = (String::new(), String::new(), None);
        let mut owner = node.to_variant();
        for next in names.iter().filter(|name| !name.is_empty()) {
            // A machine's path cannot have the `/` of a name such as `shader_parameter/glow`.
            name = if name.is_empty() { (*next).into() } else { format!("{name}/{next}") };
            let longer = format!("{path}:{name}");
            let value = if owner.is_nil() { Variant::nil() } else { node.get_indexed(&longer) };
            // An untyped variable or a shader's float may hold an int for now.
            holds = match (value.get_type(), owner.try_to::<Gd<Object>>()) {
                (VariantType::NIL, Ok(owner)) => declared_type(&owner, &name),
                (VariantType::INT, Ok(owner)) => {
                    declared_type(&owner, &name).or(Some(VariantType::INT))
                }
                (VariantType::NIL, Err(_)) => None,
                (holds, _) => Some(holds),
            };
            if holds.is_some() {
                (path, name, owner) = (longer, String::new(), value);
            }
        }
        let (node, path, chart) = (node.clone(), NodePath::from(&path), chart.clone());
        Some(Self { node, path, holds: holds?, factor: 1.0, chart })
    }

    pub(super) fn times(self, factor: f32) -> Self {
        Self { factor, ..self }
    }

    fn converted(&mut self, value: &Variant) -> CallResult<Variant> {
        let scaled = number(value).map(|number| number * self.factor);
        Ok(match (self.holds, scaled, value.get_type()) {
            (VariantType::FLOAT, Some(number), _) => number.to_variant(),
            (VariantType::INT, Some(number), _) => (number.floor() as i64).to_variant(),
            (VariantType::BOOL, Some(number), _) => (number != 0.0).to_variant(),
            (VariantType::STRING, Some(number), _) => number.to_string().to_variant(),
            (VariantType::VECTOR2, Some(number), _) => Vector2::splat(number).to_variant(),
            (VariantType::VECTOR3, Some(number), _) => Vector3::splat(number).to_variant(),
            (VariantType::BOOL, _, VariantType::BOOL)
            | (VariantType::STRING | VariantType::STRING_NAME, _, VariantType::STRING) => {
                value.clone()
            }
            (VariantType::OBJECT, _, VariantType::STRING) => {
                resource(&mut self.chart, &value.to_string())?.to_variant()
            }
            _ => {
                let own = godot::global::type_string(self.holds.ord().into());
                return Err(CallError(format!(
                    "is a {}, and the node's is a {own}",
                    type_name(value)
                )));
            }
        })
    }
}

/// An empty name stands for no resource.
pub(super) fn resource(
    chart: &mut Gd<KinestateChart>,
    name: &str,
) -> CallResult<Option<Gd<Resource>>> {
    if name.is_empty() {
        return Ok(None);
    }
    let missing =
        || format!("names `{name}`, which is neither in the machine's folder nor in one above it");
    chart.bind_mut().resource(name).map(Some).ok_or_else(|| CallError(missing()))
}

/// A property that may hold anything counts as a float.
fn declared_type(owner: &Gd<Object>, name: &str) -> Option<VariantType> {
    let name = name.to_variant();
    let property =
        owner.get_property_list().iter_shared().find(|it| it.get_or_nil("name") == name)?;
    let holds = VariantType::from_ord(property.get_or_nil("type").try_to().ok()?);
    Some(if holds == VariantType::NIL { VariantType::FLOAT } else { holds })
}

impl BoundOutput for NodeField {
    fn read(&self, _: usize) -> Option<Variant> {
        let own = self.node.get_indexed(&self.path);
        let number = match self.holds {
            VariantType::BOOL | VariantType::STRING => return Some(own),
            VariantType::STRING_NAME => return Some(own.stringify().to_variant()),
            VariantType::VECTOR2 => own.try_to::<Vector2>().ok()?.x,
            VariantType::VECTOR3 => own.try_to::<Vector3>().ok()?.x,
            _ => number(&own)?,
        };
        Some((number / self.factor).to_variant())
    }

    fn write(&mut self, _: usize, value: &Variant) -> CallResult<()> {
        let value = self.converted(value)?;
        self.node.set_indexed(&self.path, &value);
        Ok(())
    }
}

/// The parts of a quaternion, which are normalised together.
pub(super) struct Rotation {
    node: Gd<Node3D>,
    parts: [f32; 4],
}

impl Rotation {
    pub(super) fn new(node: Gd<Node3D>) -> Self {
        let Quaternion { x, y, z, w } = node.get_quaternion();
        Self { node, parts: [x, y, z, w] }
    }

    fn normalised(&self) -> Quaternion {
        let parts = glam::Vec4::from(self.parts).normalize_or(glam::Vec4::W);
        Quaternion::new(parts.x, parts.y, parts.z, parts.w)
    }
}

impl BoundOutput for Rotation {
    fn read(&self, part: usize) -> Option<Variant> {
        let own = self.node.get_quaternion();
        let is_ours = own.dot(self.normalised()).abs() > 1.0 - 1e-6;
        Some(if is_ours { self.parts } else { [own.x, own.y, own.z, own.w] }[part].to_variant())
    }

    fn write(&mut self, part: usize, value: &Variant) -> CallResult<()> {
        self.parts[part] = number(value).ok_or_else(|| CallError("must be a number".into()))?;
        Ok(())
    }

    fn flush(&mut self) {
        let rotation = self.normalised();
        self.node.set_quaternion(rotation);
    }
}

/// A side of a collision shape. Scenes share a shape, so the node gets a copy before the first write.
pub(super) struct ShapeSize {
    field: NodeField,
    is_shared: bool,
}

impl ShapeSize {
    pub(super) fn new(field: NodeField) -> Self {
        Self { field, is_shared: true }
    }
}

impl BoundOutput for ShapeSize {
    fn read(&self, part: usize) -> Option<Variant> {
        self.field.read(part)
    }

    fn write(&mut self, part: usize, value: &Variant) -> CallResult<()> {
        let node = &mut self.field.node;
        if std::mem::take(&mut self.is_shared)
            && let Ok(shape) = node.get("shape").try_to::<Gd<Resource>>()
        {
            node.set("shape", &shape.duplicate_resource().to_variant());
        }
        self.field.write(part, value)
    }
}
