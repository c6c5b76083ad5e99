//! A robot of boxes on a skeleton, written as a `.glb` file.

mod moves;

use std::borrow::Cow;

use bevy::mesh::VertexAttributeValues;
use bevy::prelude::*;
use kinestate_bevy_examples::palette::{CORAL, CREAM, GOLD, MIST, NIGHT, TEAL};
use serde_json::{Value, json};

/// Each bone's name, the index of its parent, and where it lies in that. The robot faces +Z.
const BONES: [(&str, usize, Vec3); 11] = [
    ("Hips", 0, vec3(0.0, 0.9, 0.0)),
    ("Spine", 0, vec3(0.0, 0.1, 0.0)),
    ("Head", 1, vec3(0.0, 0.52, 0.0)),
    ("Arm.L", 1, vec3(0.31, 0.42, 0.0)),
    ("Forearm.L", 3, vec3(0.0, -0.3, 0.0)),
    ("Arm.R", 1, vec3(-0.31, 0.42, 0.0)),
    ("Forearm.R", 5, vec3(0.0, -0.3, 0.0)),
    ("Thigh.L", 0, vec3(0.12, -0.05, 0.0)),
    ("Shin.L", 7, vec3(0.0, -0.42, 0.0)),
    ("Thigh.R", 0, vec3(-0.12, -0.05, 0.0)),
    ("Shin.R", 9, vec3(0.0, -0.42, 0.0)),
];

/// Each box's bones, its centre in them, its size and its colour.
const BOXES: [(&[usize], Vec3, Vec3, Color); 10] = [
    (&[0], Vec3::ZERO, vec3(0.4, 0.18, 0.24), MIST),
    (&[1], vec3(0.0, 0.25, 0.0), vec3(0.48, 0.48, 0.3), TEAL),
    (&[2], vec3(0.0, 0.17, 0.0), vec3(0.34, 0.32, 0.32), CREAM),
    (&[2], vec3(0.0, 0.2, 0.16), vec3(0.26, 0.09, 0.04), NIGHT),
    (&[3, 5], vec3(0.0, -0.12, 0.0), vec3(0.13, 0.34, 0.13), MIST),
    (&[4, 6], vec3(0.0, -0.15, 0.0), vec3(0.15, 0.3, 0.15), CORAL),
    (&[6], vec3(0.0, -0.28, 0.3), vec3(0.04, 0.08, 0.7), GOLD),
    (&[7, 9], vec3(0.0, -0.21, 0.0), vec3(0.15, 0.42, 0.16), MIST),
    (&[8, 10], vec3(0.0, -0.19, 0.0), vec3(0.17, 0.38, 0.18), TEAL),
    (&[8, 10], vec3(0.0, -0.39, 0.05), vec3(0.19, 0.08, 0.3), CORAL),
];

const KEYS: usize = 24;

/// The binary chunk of the file, with an accessor for each list of numbers in it.
#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Buffer {
    /// Returns the index of the new accessor. `component` is glTF's code for the type of each number.
    fn add(&mut self, bytes: Vec<u8>, component: u32, kind: &str, count: usize) -> usize {
        self.accessors.push(json!({"bufferView": self.views.len(), "componentType": component, "type": kind, "count": count}));
        self.views
            .push(json!({"buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len()}));
        self.bytes.extend(bytes);
        self.accessors.len() - 1
    }

    fn floats<const N: usize>(&mut self, items: &[[f32; N]]) -> usize {
        let kind = match N {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{N}"),
        };
        let index = self.add(
            items.as_flattened().iter().flat_map(|it| it.to_le_bytes()).collect(),
            5126,
            &kind,
            items.len(),
        );
        let bound = |pick: fn(f32, f32) -> f32| -> Value {
            (0..N).map(|axis| items.iter().map(|item| item[axis]).reduce(pick)).collect()
        };
        (self.accessors[index]["min"], self.accessors[index]["max"]) =
            (bound(f32::min), bound(f32::max));
        index
    }
}

pub fn glb() -> Result<Vec<u8>> {
    let mut buffer = Buffer::default();
    let bind_poses: Vec<_> =
        (0..BONES.len()).map(|bone| Mat4::from_translation(-place(bone)).to_cols_array()).collect();
    let joints: Vec<_> = (0..BONES.len()).collect();
    let skin = json!({"joints": joints, "inverseBindMatrices": buffer.floats(&bind_poses)});
    let mut nodes: Vec<_> = BONES
        .iter()
        .map(|(name, _, at)| json!({"name": name, "translation": at.to_array()}))
        .collect();
    for (parent, node) in nodes.iter_mut().enumerate() {
        let children: Vec<_> = (1..BONES.len()).filter(|&bone| BONES[bone].1 == parent).collect();
        if !children.is_empty() {
            node["children"] = children.into();
        }
    }
    nodes.push(json!({"name": "Body", "mesh": 0, "skin": 0}));
    nodes.push(json!({"name": "Robot", "children": [0, BONES.len()]}));
    let attributes = mesh(&mut buffer);
    let animations: Vec<_> = moves::ALL.iter().map(|it| animation(it, &mut buffer)).collect();
    let document = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [BONES.len() + 1]}],
        "nodes": nodes,
        "skins": [skin],
        "meshes": [{"primitives": [{"attributes": attributes, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"metallicFactor": 0}}],
        "animations": animations,
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{"byteLength": buffer.bytes.len()}],
    });
    // Writing works the length out.
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    let json = Cow::Owned(document.to_string().into_bytes());
    Ok(gltf::Glb { header, json, bin: Some(buffer.bytes.into()) }.to_vec()?)
}

/// Where `bone` lies in the whole robot, at rest.
fn place(bone: usize) -> Vec3 {
    let (_, parent, offset) = BONES[bone];
    if bone == 0 { offset } else { place(parent) + offset }
}

fn mesh(buffer: &mut Buffer) -> Value {
    let (mut positions, mut normals, mut colours, mut joints) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (bones, centre, size, colour) in BOXES {
        for &bone in bones {
            let shape = Mesh::from(Cuboid::from_size(size))
                .translated_by(place(bone) + centre)
                .with_duplicated_vertices();
            let read = |attribute| {
                shape
                    .attribute(attribute)
                    .and_then(VertexAttributeValues::as_float3)
                    .unwrap_or_default()
            };
            positions.extend(read(Mesh::ATTRIBUTE_POSITION));
            normals.extend(read(Mesh::ATTRIBUTE_NORMAL));
            colours.resize(positions.len(), colour.to_linear().to_f32_array());
            joints.resize(positions.len(), [bone as u8, 0, 0, 0]);
        }
    }
    json!({
        "POSITION": buffer.floats(&positions),
        "NORMAL": buffer.floats(&normals),
        "COLOR_0": buffer.floats(&colours),
        "JOINTS_0": buffer.add(joints.concat(), 5121, "VEC4", joints.len()),
        "WEIGHTS_0": buffer.floats(&vec![[1.0, 0.0, 0.0, 0.0]; joints.len()]),
    })
}

fn animation(&(name, duration, pose): &moves::Move, buffer: &mut Buffer) -> Value {
    let progress = || (0..=KEYS).map(|key| key as f32 / KEYS as f32);
    let poses: Vec<_> = progress().map(pose).collect();
    let times = buffer.floats(&progress().map(|it| [it * duration]).collect::<Vec<_>>());
    let hips: Vec<_> =
        poses.iter().map(|pose| (place(0) + Vec3::Y * pose.lift).to_array()).collect();
    let mut tracks = vec![(0, "translation", buffer.floats(&hips))];
    for bone in 0..BONES.len() {
        let turns: Vec<_> =
            poses.iter().map(|pose| Quat::from_scaled_axis(pose.turns[bone]).to_array()).collect();
        tracks.push((bone, "rotation", buffer.floats(&turns)));
    }
    let track = |(index, (bone, path, values))| {
        (
            json!({"input": times, "output": values}),
            json!({"sampler": index, "target": {"node": bone, "path": path}}),
        )
    };
    let (samplers, channels): (Vec<_>, Vec<_>) = tracks.into_iter().enumerate().map(track).unzip();
    json!({"name": name, "samplers": samplers, "channels": channels})
}
