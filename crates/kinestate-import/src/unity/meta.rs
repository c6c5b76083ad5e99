//! The ids that Unity gives to the clips of a model and the sprites of a texture.

use std::collections::HashMap;

use xxhash_rust::xxh64::xxh64;

use super::asset::UnityField;

/// The names in an importer's tables, of which each version of Unity writes another.
pub(super) fn names_by_id(importer: &UnityField) -> HashMap<i64, String> {
    let mut names = HashMap::new();
    for (id, name) in importer.get("fileIDToRecycleName").members() {
        names.extend(id.parse().ok().map(|id| (id, name.name().to_owned())));
    }
    for (key, name) in importer.get("internalIDToNameTable").pairs() {
        names.extend(key.members().map(|(_class, id)| (id.integer(), name.name().to_owned())));
    }
    for (name, id) in importer.get("spriteSheet").get("nameFileIdTable").members() {
        names.insert(id.integer(), name.to_owned());
    }
    names
}

/// The ids that may stand for an entry of an importer's settings: its own, and the hash of its name.
pub(super) fn ids(entry: &UnityField, kind: &str) -> [i64; 2] {
    let hashed = xxh64(format!("Type:{kind}->{}0", entry.get("name").text()).as_bytes(), 0);
    [entry.get("internalID").integer(), hashed.cast_signed()]
}

pub(super) fn has_id(entry: &UnityField, kind: &str, id: i64) -> bool {
    ids(entry, kind).contains(&id)
}
