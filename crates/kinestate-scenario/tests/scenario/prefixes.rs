//! The example files, cut short at every byte.

use std::fs;
use std::path::{Path, PathBuf};

use kinestate::{Code, Diagnostic, Loader, Save, SaveError};
use kinestate_compiler::Source;
use kinestate_scenario::{Script, Session};

use crate::support::project;

/// The path and bytes of each file in `folder` with this extension. There is at least one.
fn files(folder: &str, extension: &str) -> Vec<(PathBuf, Vec<u8>)> {
    let paths = fs::read_dir(project(folder)).unwrap().map(|entry| entry.unwrap().path());
    let wanted = paths.filter(|path| path.extension().is_some_and(|end| end == extension));
    let files: Vec<_> = wanted.map(|path| (path.clone(), fs::read(path).unwrap())).collect();
    assert!(!files.is_empty());
    files
}

fn prefixes(whole: &[u8]) -> impl Iterator<Item = &[u8]> {
    (0..whole.trim_ascii_end().len()).map(|length| &whole[..length])
}

/// The error must lie in what is left of the file.
#[track_caller]
fn assert_one_syntax_error(errors: &[Diagnostic], path: &Path, prefix: &[u8]) {
    let [error] = errors else { panic!("{errors:?}") };
    assert_eq!((error.code(), error.file().file_name()), (Code::Syntax, path.file_name()));
    assert!(error.place().end <= prefix.len(), "{error}");
    assert!(error.to_string().contains(error.message()));
}

#[test]
fn a_machine_that_is_cut_short_is_a_syntax_error() {
    for (path, whole) in files("machines", "json") {
        for prefix in prefixes(&whole) {
            let error = Loader::new().parse(&path, prefix).unwrap_err();
            assert_one_syntax_error(error.diagnostics(), &path, prefix);
        }
    }
}

#[test]
fn a_timeline_that_is_cut_short_is_a_syntax_error() {
    for (path, whole) in files("machines/timelines", "estl") {
        let machine = format!("{{states: {{a: {{timeline: {:?}}}}}}}", path.file_name().unwrap());
        for prefix in prefixes(&whole) {
            let error = Loader::new().files(|_| Some(prefix.into())).parse("m", &*machine);
            // The first error is the machine's, at the timeline's path.
            assert_one_syntax_error(&error.unwrap_err().diagnostics()[1..], &path, prefix);
        }
    }
}

#[test]
fn a_scenario_that_is_cut_short_plays_or_is_refused_at_its_last_line() {
    let (mut played, mut refused) = (0, 0);
    for (path, whole) in files("machines", "scenario") {
        let chart = Loader::new().load(path.with_extension("fsm.json")).unwrap();
        for prefix in prefixes(&whole) {
            match Script::new(Source::decode(&path, prefix.into()).unwrap(), &chart) {
                Ok(script) => {
                    let mut session = Session::new(&chart);
                    let steps = script.steps.iter().map(|step| &step.operation);
                    for operation in [&Session::START].into_iter().chain(steps) {
                        session.play(operation, &mut |_, _| Ok(())).unwrap();
                    }
                    played += 1;
                }
                Err(errors) => {
                    let last = prefix.split(|&byte| byte == b'\n').count();
                    for error in errors {
                        assert_eq!(error.line(), last, "{error}");
                        assert!(error.to_string().contains(error.message()));
                    }
                    refused += 1;
                }
            }
        }
    }
    assert!(played > 200 && refused > 200, "{played} played, {refused} refused");
}

#[test]
fn a_save_that_is_cut_short_is_said_to_be() {
    for (path, whole) in files("compatibility/formats/save-1", "json") {
        if path.ends_with("machine.fsm.json") {
            continue;
        }
        for prefix in prefixes(&whole) {
            let read = String::from_utf8_lossy(prefix).parse::<Save>();
            assert!(
                matches!(&read, Err(SaveError::Unreadable { cause, .. }) if cause == "it is cut short"),
                "{} bytes of {path:?}: {read:?}",
                prefix.len()
            );
        }
    }
}
