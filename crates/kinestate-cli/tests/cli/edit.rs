//! `kinestate edit`, with a script in place of the editor.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::support::{Folder, assert_says, finish};

#[test]
fn it_starts_the_editor_or_says_how_to_get_it() {
    let folder = Folder::new();
    // Another process copies, since a file that this one had open for writing could not be run.
    let install = |from: &std::path::Path, name: &str| {
        assert!(Command::new("cp").arg(from).arg(folder.path(name)).status().unwrap().success());
        fs::set_permissions(folder.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    };
    install(env!("CARGO_BIN_EXE_kinestate").as_ref(), "kinestate");
    let mut edit = Command::new(folder.path("kinestate"));
    edit.args(["edit", "my door.esscene", "--entity", "front"]).env("PATH", "");
    assert_says(&finish(&mut edit, 2).err, &["the editor is not installed", "cargo install"]);

    fs::write(folder.path("script"), "#!/bin/sh\nprintf '[%s]' \"$@\"").unwrap();
    install(&folder.path("script"), "kinestate-studio");
    assert_eq!(finish(&mut edit, 0).out, "[--entity=front][--][my door.esscene]");
}
