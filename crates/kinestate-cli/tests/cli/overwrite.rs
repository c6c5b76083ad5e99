//! No command destroys an input or a read-only file, and no save is lost.

use std::fs::{self, File};

use kinestate::Save;

use crate::support::{DOOR, Folder, assert_says, finish};

const TIMELINE: &str = r#"{"version": "1.2", "duration": 1, "tracks": []}"#;
const STEPS: &str = "machine door.fsm.json\nupdate 1s\n";

#[test]
fn no_command_replaces_what_it_reads() {
    let files = [
        ("door.fsm.json", DOOR),
        ("steps", STEPS),
        ("steps.svg", STEPS),
        ("named.scenario", STEPS),
        ("walk.svg", TIMELINE),
        ("walker", r#"{"states": {"walk": {"timeline": "walk.svg"}}}"#),
        ("diagram.json", "stateDiagram-v2\n[*] --> a\n"),
    ];
    let folder = files.iter().fold(Folder::new(), |folder, (name, text)| folder.with(name, text));
    fs::hard_link(folder.path("door.fsm.json"), folder.path("hard")).unwrap();
    for line in [
        "run door.fsm.json steps --save door.fsm.json",
        "run door.fsm.json steps --save ./steps",
        "run door.fsm.json steps --save hard",
        "run door.fsm.json steps --save missing/../steps",
        "run door.fsm.json --save steps",
        "run door.fsm.json --watch --save steps",
        "run named.scenario --save door.fsm.json",
        "run walker steps --save walk.svg",
        "graph door.fsm.json --format dot -o door.fsm.json",
        "graph walker -o walk.svg",
        "plot door.fsm.json steps.svg -o steps.svg",
        "import diagram.json --force -o diagram.json",
    ] {
        let stdin = File::open(folder.path("steps")).unwrap();
        let printed = finish(folder.command(line).stdin(stdin), 2);
        assert_says(&printed.err, &["cannot write", "this command reads that file"]);
        assert_eq!(printed.out, "", "{line}");
        assert_eq!(files.map(|(name, _)| folder.read(name)), files.map(|(_, text)| text));
    }
}

#[test]
fn a_save_replaces_a_save_but_no_other_scenario_or_machine() {
    let folder = Folder::new().with("a.scenario", STEPS).with("other", DOOR);
    for (file, text) in [("a.scenario", STEPS), ("other", DOOR)] {
        let printed = folder.run(&format!("run door.fsm.json --save {file}"), 2);
        assert_says(&printed.err, &["something other than a save"]);
        assert_eq!(folder.read(file), text);
    }
    folder.run("run a.scenario --save slot", 0);
    folder.run("run a.scenario --restore slot --save slot", 0);
    assert_eq!(folder.read("slot").parse::<Save>().unwrap().scenario().0, 2_000_000);
}

#[test]
fn a_read_only_file_is_kept() {
    let folder = Folder::new().with("kept.svg", "kept").with("steps", STEPS);
    let mut permissions = folder.path("kept.svg").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path("kept.svg"), permissions).unwrap();
    for line in
        ["graph door.fsm.json -o", "plot door.fsm.json steps -o", "run door.fsm.json --save"]
    {
        assert_says(&folder.run(&format!("{line} kept.svg"), 2).err, &["it is read-only"]);
        assert_eq!(folder.read("kept.svg"), "kept");
    }
}

#[test]
#[cfg(unix)]
fn symbolic_links_are_followed() {
    let folder = Folder::new().with("deep/down/file", "");
    for (link, target) in [
        ("input.svg", "door.fsm.json"),
        ("down", "deep/down"),
        ("dangling.svg", "later.svg"),
        ("loop.svg", "loop.svg"),
    ] {
        std::os::unix::fs::symlink(target, folder.path(link)).unwrap();
    }
    for output in ["input.svg", "down/../../input.svg", "loop.svg"] {
        folder.run(&format!("graph door.fsm.json -o {output}"), 2);
    }
    assert_eq!(folder.read("door.fsm.json"), DOOR);
    folder.run("graph door.fsm.json -o dangling.svg", 0);
    assert!(folder.path("dangling.svg").is_symlink());
    assert_says(&folder.read("later.svg"), &["<svg"]);
}

#[test]
fn a_dash_is_a_standard_stream() {
    let folder = Folder::new().with("steps", STEPS);
    assert_says(&folder.run("graph door.fsm.json --format dot -o -", 0).out, &["digraph"]);
    assert_says(&folder.run("plot door.fsm.json steps -o -", 0).out, &["<svg"]);
    let printed = folder.run("run door.fsm.json steps --save -", 0);
    assert_says(&printed.err, &["update 1s"]);
    let folder = folder.with("slot", printed.out);
    let mut restore = folder.command("run door.fsm.json steps --restore - --json");
    restore.stdin(File::open(folder.path("slot")).unwrap());
    assert_eq!(finish(&mut restore, 0).json_lines()[0]["time"], 2.0);
    assert!(!folder.path("-").exists());
}

#[test]
fn a_closed_pipe_changes_neither_the_save_nor_the_status() {
    let folder = Folder::new().with("steps", "update 1ms\n".repeat(2000) + "expect state open\n");
    folder.run("run door.fsm.json steps --save read", 1);
    for (options, saves) in [
        ("steps", false),
        ("steps --save unread", true),
        ("steps --json --save unread", true),
        ("--watch --save unread", true),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = folder.command(&format!("run door.fsm.json {options}"));
        finish(command.stdin(File::open(folder.path("steps")).unwrap()).stdout(writer), 1);
        if saves {
            assert_eq!(folder.read("unread"), folder.read("read"));
            fs::remove_file(folder.path("unread")).unwrap();
        }
    }
}

#[test]
#[cfg(unix)]
fn ctrl_c_saves_what_has_been_played() {
    use std::io::{self, Read, Write};
    use std::process::{Command, Stdio};

    let endless = "update 1ms x1000000\n".repeat(1000);
    // The first is interrupted in an update, and the second while it waits for a line.
    for options in ["endless", "--watch"] {
        let folder = Folder::new().with("endless", &endless);
        let mut command =
            folder.command(&format!("run door.fsm.json {options} --json --save slot"));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut stdin, mut stdout) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
        stdin.write_all(b"update 1ms x100\n").unwrap();
        stdout.read_exact(&mut [0; 1000]).unwrap();
        finish(Command::new("sh").arg("-c").arg(format!("kill -INT {}", child.id())), 0);
        io::copy(&mut stdout, &mut io::sink()).unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(130));
        assert!(folder.read("slot").parse::<Save>().unwrap().scenario().0 >= 1000);
    }
}
