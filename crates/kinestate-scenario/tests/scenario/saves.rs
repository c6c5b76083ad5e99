//! A machine that is saved and restored at every step does what it would have done anyway.

use kinestate::{Instance, Loader, Save};
use kinestate_compiler::{Disk, Files, Source};
use kinestate_random::{Random, Style};
use kinestate_scenario::trace::write_json;
use kinestate_scenario::{CallKind, Operation, Script, Session, SessionEvent};

use crate::support::{project, random_scenario};

/// The JSON trace with each checksum, where `renew` replaces the instance after every single call.
fn trace(script: &Script, renew: impl Fn(&Instance) -> Instance) -> Vec<u8> {
    let (mut session, mut trace) = (Session::new(&script.chart), Vec::new());
    for operation in
        [&Session::START].into_iter().chain(script.steps.iter().map(|step| &step.operation))
    {
        let (single, repeats) = match *operation {
            Operation::Call(call @ CallKind::Update(_), repeats) => {
                (&Operation::Call(call, 1), repeats)
            }
            _ => (operation, 1),
        };
        for _ in 0..repeats {
            let played = session.play(single, &mut |session, session_event: SessionEvent<'_>| {
                trace.extend(session.instance().checksum().to_le_bytes());
                write_json(&mut trace, 0, session, session_event, false)
            });
            played.unwrap();
            *session.instance_mut() = renew(session.instance());
        }
    }
    trace
}

#[track_caller]
fn assert_unchanged_by_saving(script: &Script, name: &str) {
    let by_snapshot = |old: &Instance| {
        let mut fresh = Instance::new(old.chart());
        fresh.restore(&old.snapshot());
        fresh
    };
    let by_text = |old: &Instance| {
        let mut fresh = Instance::new(old.chart());
        assert_eq!(Save::of(old).to_string().parse::<Save>().unwrap().restore(&mut fresh), []);
        fresh
    };
    let expected = trace(script, Instance::clone);
    assert!(trace(script, by_snapshot) == expected, "snapshots change {name}");
    assert!(trace(script, by_text) == expected, "saves change {name}");
}

#[test]
fn every_conformance_scenario_keeps_its_trace() {
    let files = walkdir::WalkDir::new(project("conformance"))
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    let scenarios: Vec<_> =
        files.filter(|path| path.extension().is_some_and(|ending| ending == "scenario")).collect();
    assert!(scenarios.len() > 90);
    for path in scenarios {
        let script =
            Script::with_its_machine(Disk.source(&path).unwrap(), &mut Loader::new()).unwrap();
        assert_unchanged_by_saving(&script, &path.to_string_lossy());
    }
}

#[test]
fn random_machines_keep_their_traces() {
    for seed in 0..40 {
        let mut random = Random::new(seed, Style::Ordinary);
        let chart = random.definition().chart();
        let lines = random_scenario(&mut random, &chart, true);
        let lines: Vec<_> = lines.lines().take(300).collect();
        assert_unchanged_by_saving(
            &Script::new(Source::new("random", lines.join("\n")).unwrap(), &chart).unwrap(),
            &seed.to_string(),
        );
    }
}

#[test]
fn an_instance_moved_to_any_other_machine_is_one_that_it_could_be() {
    for seed in 0..60 {
        let mut random = Random::new(seed, Style::Ordinary);
        let charts = [(); 3].map(|()| random.definition().chart());
        let mut session = Session::new(&charts[0]);
        for chart in charts.iter().cycle().take(9) {
            session.reload(chart);
            let text = session.save().to_string();
            let mut copy = Instance::new(chart);
            assert_eq!(text.parse::<Save>().unwrap().restore(&mut copy), [], "seed {seed}");
            assert_eq!(copy.checksum(), session.instance().checksum(), "seed {seed}");

            let lines = format!("start\n{}", random_scenario(&mut random, chart, false));
            for step in Script::new(Source::new("random", lines).unwrap(), chart)
                .unwrap()
                .steps
                .iter()
                .take(60)
            {
                session.play(&step.operation, &mut |_, _| Ok(())).unwrap();
            }
        }
    }
}
