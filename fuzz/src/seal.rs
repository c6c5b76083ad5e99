//! Fixing the checksum of a mutated save, so that the fuzzer reaches the code behind that check.

#![expect(dead_code, reason = "only the checksum is needed of the library's private modules")]

#[path = "../../crates/kinestate/src/save/contents.rs"]
mod contents;
#[path = "../../crates/kinestate/src/save/validate.rs"]
mod validate;
#[path = "../../crates/kinestate/src/value.rs"]
pub(crate) mod value;

#[derive(serde::Deserialize)]
struct Envelope {
    instance: contents::SavedInstance,
}

pub fn seal(save: &str) -> Option<String> {
    let Envelope { instance } = serde_json::from_str(save).ok()?;
    let (checksum, instance) = (instance.checksum(), serde_json::to_string(&instance).ok()?);
    Some(format!(r#"{{"kinestateSave":1,"checksum":"{checksum:016x}","instance":{instance}}}"#))
}

/// `lines` with a correct checksum in the save of each `load`.
pub fn seal_loads(lines: &str) -> String {
    let sealed = |line: &str| Some(format!("load {}\n", seal(line.strip_prefix("load ")?)?));
    lines.split_inclusive('\n').map(|line| sealed(line).unwrap_or_else(|| line.into())).collect()
}
