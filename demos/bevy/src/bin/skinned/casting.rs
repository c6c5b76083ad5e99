//! Guessing which of a model's animations and bones fill the machine's params.

use std::path::Path;

use bevy::prelude::Result;
use gltf::Gltf;
use kinestate::{Chart, Loader};
use serde_json::json;

/// Each param, with words that the name of its animation may have, best first.
const ROLES: [(&str, &[&str]); 9] = [
    ("idle", &["idle"]),
    ("walk", &["walk"]),
    ("run", &["run", "walk"]),
    ("back", &["backward", "back", "walk"]),
    ("left", &["strafe_left", "left", "walk"]),
    ("right", &["strafe_right", "right", "walk"]),
    ("jump", &["jump_full", "jump", "run"]),
    ("attack", &["attack", "punch"]),
    ("hit", &["hit"]),
];
const UPPER_BODY: &[&str] = &["spine", "chest", "neck"];

/// The `machine` with the animations of `model`. Each of `choices` is `PARAM=NAME`.
pub fn machine_for(
    model: &Path,
    machine: &Path,
    choices: impl Iterator<Item = String>,
) -> Result<Chart> {
    let gltf = Gltf::from_slice_without_validation(&std::fs::read(model)?)?;
    let animations: Vec<_> = (gltf.animations())
        .map(|it| it.name().map_or_else(|| format!("Animation{}", it.index()), str::to_owned))
        .collect();
    let bones: Vec<_> = gltf.nodes().filter_map(|node| Some(node.name()?.to_owned())).collect();

    let mut with = json!({"model": model, "upperBody": best(&bones, UPPER_BODY)});
    for (role, words) in ROLES {
        with[role] = best(&animations, words).into();
    }
    for choice in choices {
        let (param, name) =
            choice.split_once('=').ok_or_else(|| format!("expected PARAM=NAME, found {choice}"))?;
        with[param] = name.into();
    }
    Ok(Loader::new().parse("casting", json!({"include": machine, "with": with}).to_string())?)
}

/// The shortest name that has the first of `words` that any has, or else the first name.
fn best<'n>(names: &'n [String], words: &[&str]) -> &'n str {
    let shortest = |word: &&str| {
        names.iter().filter(|name| name.to_lowercase().contains(word)).min_by_key(|name| name.len())
    };
    words.iter().find_map(shortest).or(names.first()).map_or("", |name| name)
}
