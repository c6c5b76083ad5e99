//! `--watch`. These wait for output, and never for a length of time.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use crate::support::{Folder, project};

/// So that a test which would hang fails instead.
const PATIENCE: Duration = Duration::from_secs(60);

struct Watching {
    child: Child,
    lines: Receiver<String>,
}

impl Watching {
    fn start(folder: &Folder, line: &str) -> Self {
        let (output, printed) = std::io::pipe().unwrap();
        let child = folder
            .command(line)
            .stdin(Stdio::piped())
            .stdout(printed.try_clone().unwrap())
            .stderr(printed)
            .spawn()
            .unwrap();
        let (sender, lines) = channel();
        std::thread::spawn(move || {
            BufReader::new(output)
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        Self { child, lines }
    }

    fn type_in(&mut self, lines: &str) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{lines}").unwrap();
    }

    #[track_caller]
    fn await_line(&self, part: &str) {
        let mut passed = Vec::new();
        while !passed.last().is_some_and(|line: &String| line.contains(part)) {
            passed.push(
                self.lines
                    .recv_timeout(PATIENCE)
                    .unwrap_or_else(|_| panic!("no `{part}` in {passed:#?}")),
            );
        }
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

fn machine(wait: &str) -> String {
    format!(
        "{{states: {{a: {{timeline: 'anim/t.estl', transitions: [{{{wait}, target: 'b'}}]}}, b: {{}}}}}}"
    )
}

fn folder() -> Folder {
    Folder::new()
        .with("m.json", machine("after: 9"))
        .with("anim/t.estl", "{duration: 5, tracks: []}")
}

#[test]
fn a_running_machine_moves_to_each_edit_and_outlasts_a_broken_one() {
    let folder = folder();
    let mut run = Watching::start(&folder, "run m.json --watch");
    run.type_in("update 1s");
    run.await_line("update 1s");
    fs::write(folder.path("m.json"), machine("aftr: 2")).unwrap();
    run.await_line("did you mean `after`?");
    run.type_in("update 1s\nwhy");
    run.await_line("7s to go");

    fs::write(folder.path("new"), machine("exitTime: 1")).unwrap();
    fs::rename(folder.path("new"), folder.path("m.json")).unwrap();
    run.await_line("reloaded m.json");
    fs::write(folder.path("anim/t.estl"), "{duration: 3, tracks: []}").unwrap();
    run.await_line("reloaded m.json");
    run.type_in("update 1s");
    run.await_line("a lasted 3s");
}

#[test]
fn tests_and_scenarios_run_again_after_a_change() {
    let folder = folder().with("s/one.scenario", "machine ../m.json\nupdate 2s\nexpect state b");
    let (test, run) = (
        Watching::start(&folder, "test s --watch"),
        Watching::start(&folder, "run s/one.scenario --watch"),
    );
    test.await_line("0 passed, 1 failed");
    run.await_line("Waiting for a change");
    fs::write(folder.path("m.json"), machine("after: 2")).unwrap();
    test.await_line("1 passed, 0 failed");
    run.await_line("a → b");
    let folder = folder.with("s/deeper/two.scenario", "machine ../../later.json");
    test.await_line("1 passed, 1 failed");
    fs::write(folder.path("later.json"), "{}").unwrap();
    test.await_line("2 passed, 0 failed");
}

#[test]
fn a_new_export_of_a_model_is_reloaded() {
    let model = fs::read_to_string(project("machines/art/runner.gltf")).unwrap();
    let machine = machine("exitTime: 1").replace("anim/t.estl", "anim/m.gltf#Idle");
    let folder = Folder::new().with("m.json", machine).with("anim/m.gltf", &model);
    let mut run = Watching::start(&folder, "run m.json --watch");
    run.type_in("update 1s");
    run.await_line("update 1s");
    fs::write(folder.path("anim/m.gltf"), model.replace("[2.0]", "[1.25]")).unwrap();
    run.await_line("reloaded m.json");
    run.type_in("update 250ms");
    run.await_line("a lasted 1.25s");
}
