//! `kinestate new`.

use crate::support::{DOOR, Folder, assert_says, finish};

#[test]
fn the_starter_passes_its_own_scenario() {
    for name in ["hero", "deep/down/hero", "old man #2", "勇者"] {
        let folder = Folder::new();
        finish(folder.command("new").arg(name), 0);
        assert_says(&folder.run("test .", 0).out, &["1 passed, 0 failed"]);
        finish(folder.command("check --deny-warnings").arg(format!("{name}.fsm.json")), 0);
    }
}

#[test]
fn nothing_is_written_if_either_file_exists() {
    let folder = Folder::new().with("hero.scenario", "mine");
    assert_says(&folder.run("new door", 2).err, &["door.fsm.json exists already"]);
    assert_says(&folder.run("new hero", 2).err, &["hero.scenario exists already"]);
    assert_eq!([folder.read("door.fsm.json"), folder.read("hero.scenario")], [DOOR, "mine"]);
    assert!(!folder.path("door.scenario").exists() && !folder.path("hero.fsm.json").exists());
}

#[test]
#[cfg(unix)]
fn a_shell_reads_the_suggested_command_as_the_path_that_was_written() {
    for name in ["a$(b)", "`b`", "it's", "it's $HOME!", "-x", "~", "*", "a b;c", "{a,b}"] {
        let folder = Folder::new();
        let out = finish(folder.command("new --").arg(name), 0).out;
        let (_, argument) = out.split_once("  kinestate test ").unwrap();
        let mut shell = std::process::Command::new("sh");
        shell.arg("-c").arg(format!("printf %s {argument}")).current_dir(folder.path(""));
        assert_eq!(finish(&mut shell, 0).out.trim_start_matches("./"), format!("{name}.scenario"));
        assert!(!argument.starts_with('-'));
    }
}

#[test]
fn a_name_that_cannot_be_printed_is_refused() {
    for name in ["a\u{202e}b", "a\u{2066}b/hero", "a\x1b[2J/hero"] {
        let folder = Folder::new();
        let err = finish(folder.command("new").arg(name), 2).err;
        assert_says(&err, &["a\\u{", "cannot name a machine"]);
        assert_eq!(folder.path("").read_dir().unwrap().count(), 1);
    }
}
