//! The schema that editors complete the format with.

use std::path::Path;

use boon::{Compiler, Schemas};
use serde_json::{Value, json};

use crate::support::{DOOR, Folder, assert_says, files_in, project};

/// Validates against what `kinestate schema` prints.
fn validator() -> impl Fn(&Value) -> Result<(), String> {
    let schema = serde_json::from_str(&Folder::new().run("schema", 0).out).unwrap();
    let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
    compiler.add_resource("urn:kinestate:machine", schema).unwrap();
    let index = compiler.compile("urn:kinestate:machine", &mut schemas).unwrap();
    move |machine| schemas.validate(machine, index).map_err(|error| format!("{error:#}"))
}

fn assert_all_valid(folder: &Path) {
    let validate = validator();
    let complaint = |path: &Path| {
        let parsed = serde_json::from_slice(&std::fs::read(path).unwrap());
        let error = parsed.map_err(|error| error.to_string()).and_then(|json| validate(&json));
        Some(format!("{}: {}", path.display(), error.err()?))
    };
    let files = files_in(folder, ".fsm.json");
    let complaints: Vec<_> = files.iter().filter_map(|path| complaint(path)).collect();
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
}

#[test]
fn every_conformance_machine_is_valid() {
    assert_all_valid(&project("conformance"));
}

#[test]
fn every_example_machine_is_valid() {
    assert_all_valid(&project("machines"));
}

#[test]
fn the_librarys_example_is_valid() {
    assert_all_valid(&project("crates/kinestate/examples"));
}

#[test]
fn the_starter_is_valid() {
    let folder = Folder::new();
    folder.run("new fresh/hero", 0);
    assert_all_valid(&folder.path("fresh"));
}

#[test]
fn a_misspelt_key_is_invalid_at_every_level_and_a_free_one_is_not() {
    let validate = validator();
    for place in ["", "/inputs/0", "/states/shut", "/states/shut/transitions/0"] {
        let with = |key: &str| {
            let mut door: Value = serde_json::from_str(DOOR).unwrap();
            door.pointer_mut(place).unwrap()[key] = json!("text");
            validate(&door)
        };
        assert_says(&with("descriptoin").unwrap_err(), &["descriptoin"]);
        assert_eq!(["description", "_note", "$note"].map(with), [Ok(()), Ok(()), Ok(())]);
    }
}
