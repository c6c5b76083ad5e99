//! glTF models, of which only the names and durations of the animations are read.
//!
//! A model's [`Source`] is a summary: a small glTF file with nothing else. So the model is not kept in
//! memory, and the debug link can send it.

use std::collections::HashMap;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use kinestate_core::time::Micros;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::text::{printable, quote};
use crate::{Code, Diagnostic, Source, limits};

/// The header of a `.glb`, and that of its first chunk, which is the JSON.
const HEADER: usize = 20;

/// The parts of a glTF document that lead to the durations. The parser skips the rest.
#[derive(Deserialize)]
struct Model {
    asset: ModelAsset,
    #[serde(default)]
    animations: Vec<ModelAnimation>,
    #[serde(default)]
    accessors: Vec<Accessor>,
}

#[derive(Deserialize)]
struct ModelAnimation {
    name: Option<String>,
    samplers: Vec<Sampler>,
}

#[derive(Deserialize)]
struct ModelAsset {
    version: String,
}

#[derive(Deserialize)]
struct Sampler {
    /// The index of the accessor of its times.
    input: usize,
}

#[derive(Deserialize)]
struct Accessor {
    /// Any JSON, so that the accessor of a mesh never stops the animations from being read.
    #[serde(default)]
    max: Value,
}

pub(crate) fn is_model(path: &Path) -> bool {
    super::has_ending(path, &["gltf", "glb"])
}

/// The length of the JSON, if `bytes` start as a `.glb` does.
fn json_length(bytes: &[u8]) -> Option<usize> {
    let length = bytes.strip_prefix(b"glTF")?.get(8..12)?;
    Some(u32::from_le_bytes(length.try_into().ok()?) as usize)
}

/// Reads a model up to the end of its JSON, or to just past the limit.
pub(super) fn read_json_part(mut file: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.by_ref().take(HEADER as u64).read_to_end(&mut bytes)?;
    let rest = match json_length(&bytes) {
        Some(length) if length > limits::MODEL_BYTES => 0,
        length => length.unwrap_or(limits::MODEL_BYTES),
    };
    file.take(rest as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub(super) fn summary(path: &Path, bytes: Vec<u8>) -> Result<Arc<Source>, Diagnostic> {
    let whole =
        Source::decode_within(path.to_owned(), json_part(path, bytes)?, limits::MODEL_BYTES)?;
    let (animations, accessors): (Vec<_>, Vec<_>) = (animations(&whole)?.into_iter().enumerate())
        .map(|(index, (name, duration))| {
            let end = [duration as f64 / 1e6];
            (
                json!({"name": name, "samplers": [{"input": index, "output": index}]}),
                json!({"componentType": 5126, "count": 1, "type": "SCALAR", "max": end}),
            )
        })
        .unzip();
    let summary =
        json!({"asset": {"version": "2.0"}, "animations": animations, "accessors": accessors});
    Source::new(path, summary.to_string())
}

fn json_part(path: &Path, mut bytes: Vec<u8>) -> Result<Vec<u8>, Diagnostic> {
    let refuse = |code, message: &str| Err(Diagnostic::about_file(path, code, message));
    if bytes.starts_with(b"version https://git-lfs") {
        return refuse(
            Code::BadValue,
            "this is a Git LFS pointer; `git lfs pull` fetches the model",
        );
    }
    let Some(length) = json_length(&bytes) else { return Ok(bytes) };
    if bytes[4..8] != 2_u32.to_le_bytes() {
        return refuse(Code::BadValue, OTHER_VERSION);
    }
    if length > limits::MODEL_BYTES {
        let limit = limits::MODEL_BYTES >> 20;
        return refuse(
            Code::Limit,
            &format!("the model's JSON is larger than the limit of {limit} MiB"),
        );
    }
    if bytes.len() < HEADER + length {
        return refuse(Code::Syntax, "the model is cut short");
    }
    bytes.truncate(HEADER + length);
    bytes.drain(..HEADER);
    Ok(bytes)
}

const OTHER_VERSION: &str = "this release reads version 2 of glTF";

/// The name and duration of each animation. One with no name is `Animation0`, by its index. So is one
/// whose name a later one has, since Bevy gives the name to the last.
pub(crate) fn animations(source: &Source) -> Result<Vec<(String, Micros)>, Diagnostic> {
    let refuse = |code, message: String| Diagnostic::about_file(source.path(), code, message);
    let Model { asset, animations, accessors } =
        serde_json::from_str(source.text()).map_err(|error| {
            refuse(
                Code::Syntax,
                format!("this is not a glTF model: {}", printable(&error.to_string())),
            )
        })?;
    if !asset.version.starts_with("2.") {
        return Err(refuse(Code::BadValue, OTHER_VERSION.into()));
    }
    let last: HashMap<_, _> = animations
        .iter()
        .zip(0..)
        .filter_map(|(it, index)| Some((it.name.clone()?, index)))
        .collect();
    // glTF requires the accessor of a sampler's times to state their greatest.
    let end = |sampler: &Sampler| accessors.get(sampler.input)?.max.get(0)?.as_f64();
    let animation = |(index, ModelAnimation { name, samplers }): (usize, _)| {
        let name = name.filter(|name: &String| !name.is_empty() && last[name] == index);
        let name = name.unwrap_or_else(|| format!("Animation{index}"));
        match samplers.iter().try_fold(0.0, |latest: f64, sampler| Some(latest.max(end(sampler)?)))
        {
            Some(seconds) => Ok((name, (seconds * 1e6).round() as Micros)),
            None => {
                let message = format!("the times of the animation {} have no `max`", quote(&name));
                Err(refuse(Code::BadValue, message))
            }
        }
    };
    animations.into_iter().enumerate().map(animation).collect()
}
