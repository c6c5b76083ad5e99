//! Running the command in a folder of its own.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub(crate) const DOOR: &str = r#"{
  "inputs": [{"name": "keys", "type": "number"}],
  "events": ["OPEN", "KNOCK"],
  "states": {
    "shut": {
      "properties": {"Door.angle": 0},
      "transitions": [{"event": "OPEN", "when": "keys > 0", "target": "open", "duration": "200ms"}]
    },
    "open": {
      "onEnter": ["do creak"],
      "properties": {"Door.angle": 90, "Door.label": "ajar", "Door.solid": false},
      "transitions": [{"after": "1s", "target": "shut"}]
    }
  }
}"#;

/// A folder at the top of the repository.
pub(crate) fn project(folder: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder)
}

/// The files in `folder`, at any depth, whose names have this ending. There is at least one.
pub(crate) fn files_in(folder: &Path, ending: &str) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
    let files: Vec<_> = entries.filter(|path| path.to_string_lossy().ends_with(ending)).collect();
    assert!(!files.is_empty(), "there is no {ending} in {}", folder.display());
    files
}

pub(crate) struct Folder(TempDir);

impl Folder {
    /// A folder that holds [`DOOR`] as `door.fsm.json`.
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap()).with("door.fsm.json", DOOR)
    }

    pub(crate) fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    #[track_caller]
    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The command with the words of `line`, and with none of the caller's colour settings.
    pub(crate) fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_kinestate"));
        command.args(line.split_whitespace()).current_dir(&self.0).stdin(Stdio::null());
        command.env_remove("NO_COLOR").env_remove("CLICOLOR").env_remove("CLICOLOR_FORCE");
        command
    }

    /// Runs `line`, which must end with `status`.
    #[track_caller]
    pub(crate) fn run(&self, line: &str, status: i32) -> Printed {
        finish(&mut self.command(line), status)
    }
}

pub(crate) struct Printed {
    pub(crate) out: String,
    pub(crate) err: String,
}

impl Printed {
    pub(crate) fn json_lines(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

#[track_caller]
pub(crate) fn finish(command: &mut Command, status: i32) -> Printed {
    let output = command.output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(status), "{command:?}\n{out}\n{err}");
    Printed { out, err }
}

#[track_caller]
pub(crate) fn assert_says(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}
