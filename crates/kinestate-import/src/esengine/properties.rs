//! Repairing `properties`, whose values could be anything in ESEngine.

use std::collections::HashSet;

use kinestate_compiler::{Code, limits};

use super::refusals::Refusals;
use super::tree::{JsonShape, SceneValue};
use crate::machine::report_file_limit;

/// Splits objects and lists into one path for each part, and removes other refused values.
///
/// `path_bytes` counts the new paths of the whole machine. Returns `None` after reporting an error.
pub(super) fn repair(
    owner: &mut SceneValue,
    path_bytes: &mut usize,
    refusals: &mut Refusals<'_>,
) -> Option<()> {
    let properties = owner.get_mut("properties").filter(|all| all.shape == JsonShape::Object);
    let Some(properties) = properties else { return Some(()) };
    let mut flat = Vec::new();
    let errors: Vec<_> = properties.children.iter().map(|it| refusals.of(it)).collect();
    let has_duplicates = errors.iter().flatten().any(|error| error.code() == Code::Duplicate);
    for (property, error) in std::mem::take(&mut properties.children).into_iter().zip(errors) {
        let (place, is_whole) = (property.place, property.children.is_empty());
        match error {
            None if !has_duplicates => {
                flat.push(property);
                continue;
            }
            None => {}
            Some(error) if is_whole && error.code() == Code::Duplicate => {
                refusals.warn(place, "this replaces the earlier value", error);
            }
            Some(error) if is_whole || property.key.is_empty() => {
                refusals.warn(place, "this property is left out", error);
                continue;
            }
            Some(error) => {
                refusals.warn(place, "this becomes one property for each of its parts", error);
            }
        }
        flatten(property, path_bytes, &mut flat)
            .or_else(|| report_file_limit(place, refusals.report))?;
    }
    // Properties were applied in order, so of `color: {a: 1}` and `color.a` the later one wins.
    let mut seen = HashSet::new();
    flat.reverse();
    flat.retain(|property| seen.insert(property.key.clone()));
    flat.reverse();
    properties.children = flat;
    // Its errors are dealt with, and must not count against `owner`.
    properties.written = Default::default();
    Some(())
}

/// Returns `None` if the paths, which repeat their parent's, would not fit in a file.
fn flatten(value: SceneValue, path_bytes: &mut usize, flat: &mut Vec<SceneValue>) -> Option<()> {
    if let JsonShape::Scalar(_) = value.shape {
        flat.push(value);
        return Some(());
    }
    for (index, part) in value.children.into_iter().enumerate() {
        let name = if value.shape == JsonShape::List { index.to_string() } else { part.key };
        let key = format!("{}.{name}", value.key);
        *path_bytes += key.len();
        if *path_bytes > limits::FILE_BYTES {
            return None;
        }
        flatten(SceneValue { key, ..part }, path_bytes, flat)?;
    }
    Some(())
}
