//! Colour, pipes, and the shell.

use serde_json::json;

use crate::support::{Folder, Printed, assert_says, finish};

const COMMANDS: [&str; 8] =
    ["run", "test", "check", "new", "plot", "import", "schema", "completions"];

#[test]
fn a_pipe_gets_colour_only_when_forced_and_no_color_wins() {
    let folder = Folder::new().with("s", "machine door.fsm.json\nsend OPEN\n");
    for line in ["run door.fsm.json s", "test s", "check door.fsm.json"] {
        let with = |variables: &[&str]| {
            finish(folder.command(line).envs(variables.iter().map(|name| (name, "1"))), 0).out
        };
        assert!(!with(&[]).contains('\x1b'), "{line}");
        assert!(with(&["CLICOLOR_FORCE"]).contains("\x1b["), "{line}");
        assert_eq!(with(&["CLICOLOR_FORCE", "NO_COLOR"]), with(&[]));
    }
}

#[test]
fn a_closed_pipe_is_quiet_and_keeps_the_exit_status() {
    let folder = Folder::new()
        .with("long", "update 1ms x100000\n")
        .with("bad", "machine door.fsm.json\nexpect state open\n")
        .with("broken.fsm.json", "{");
    for (line, status) in [
        ("run door.fsm.json long", 0),
        ("run door.fsm.json long --json", 0),
        ("schema", 0),
        ("completions bash", 0),
        ("test bad", 1),
        ("check broken.fsm.json", 1),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(finish(folder.command(line).stdout(writer), status).err, "", "{line}");
    }
}

#[test]
fn control_characters_in_names_reach_the_terminal_as_text() {
    let name = "odd\x1b[2J\x07\u{9b}\u{202e}name";
    let state =
        json!({"properties": {name: name}, "transitions": [{"event": "GO", "target": "b"}]});
    let folder = Folder::new()
        .with("m", json!({"states": {name: state, "b": {}}}).to_string())
        .with("broken", format!("{{'{name}': 1, states: {{a: {{}}}}}}"))
        .with("s", "expect state b\nsend GO\n");
    for line in [
        "run m s",
        "run m s --json --save -",
        "test s --machine m",
        "check broken",
        "check broken --json",
    ] {
        // Without forced colour, escapes would be stripped on the way out whatever the command did.
        let Printed { out, err } = finish(folder.command(line).env("CLICOLOR_FORCE", "1"), 1);
        let all = out + &err;
        assert_says(&all, &["odd", "[2J"]);
        assert!(
            !all.contains("\x1b[2J") && !all.contains(['\x07', '\u{9b}', '\u{202e}']),
            "{line}: {all:?}"
        );
    }
}

#[test]
fn completions_know_every_command() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = Folder::new().run(&format!("completions {shell}"), 0).out;
        assert_says(&script, &COMMANDS);
        assert_says(&script, &["deny-warnings", "entity"]);
    }
}

#[test]
fn the_help_of_every_command_has_an_example() {
    for command in COMMANDS {
        let help = Folder::new().run(&format!("{command} --help"), 0).out;
        let (_, examples) = help.split_once("Example").expect(command);
        assert_says(examples, &[&format!("kinestate {command}")]);
    }
}

#[test]
fn a_usage_error_escapes_the_argument_that_it_repeats() {
    let err = Folder::new().run("run --a\u{202e}b", 2).err;
    assert_says(&err, &["--a\\u{202e}b"]);
    assert!(!err.contains('\u{202e}'), "{err:?}");
}
