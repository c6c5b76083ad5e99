//! What several modules need, here and in the tests of `kinestate-verify`.

use std::path::{Path, PathBuf};

use kinestate::{Chart, Loader};
use kinestate_compiler::{Source, text};
use kinestate_random::{EVENTS, Random, STANCES};
use kinestate_scenario::{Script, Session, SessionEvent};

/// A folder at the top of the repository.
pub(crate) fn project(folder: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder)
}

/// Loads a machine whose timelines last a second. `jab.estl` opens a hitbox for 20ms, and `swing.estl` for 34ms.
#[track_caller]
pub(crate) fn load(text: &str) -> Chart {
    let timeline = |path: &Path| {
        let end = if path == "jab.estl" { 0.12 } else { 0.134 };
        let track = format!(
            r#"{{"type": "activation", "childPath": "Hitbox", "ranges": [{{"start": 0.1, "end": {end}}}]}}"#
        );
        Some(format!(r#"{{"version": "1.2", "duration": 1, "tracks": [{track}]}}"#).into_bytes())
    };
    Loader::new().files(timeline).parse("test.fsm.json", text).unwrap()
}

/// A machine with these states, and with inputs that it may leave unused: the numbers `x` and `y`,
/// the bools `on` and `up`, the trigger `tap`, and the buffered trigger `jump`.
#[track_caller]
pub(crate) fn with_inputs(regions: &str) -> Chart {
    let input =
        |(name, kind)| format!("{{name: '{name}', type: '{kind}', $allow: ['unused-input']}}");
    let plain =
        [("x", "number"), ("y", "number"), ("on", "bool"), ("up", "bool"), ("tap", "trigger")]
            .map(input)
            .join(",");
    load(&format!(
        "{{inputs: [{plain}, {{name: 'jump', type: 'trigger', buffer: '100ms', $allow: 'unused-input'}}],\n{regions}}}"
    ))
}

/// Plays a scenario, in which every `expect` must hold.
#[track_caller]
pub(crate) fn play(
    chart: &Chart,
    scenario: &str,
    watch: &mut dyn FnMut(&Session, SessionEvent<'_>),
) -> Session {
    let script = Script::new(Source::new("test.scenario", scenario).unwrap(), chart).unwrap();
    let mut session = Session::new(chart);
    for operation in
        [&Session::START].into_iter().chain(script.steps.iter().map(|step| &step.operation))
    {
        let played = session.play(operation, &mut |session, session_event| {
            assert!(
                !matches!(session_event, SessionEvent::Checked(Err(_))),
                "{session_event:?} in\n{scenario}\non\n{}",
                chart.to_json()
            );
            watch(session, session_event);
            Ok(())
        });
        played.unwrap();
    }
    session
}

/// A long scenario for a random machine. With `requests` it also jumps to states directly.
pub(crate) fn random_scenario(random: &mut Random, chart: &Chart, requests: bool) -> String {
    let states: Vec<_> = chart.states().map(|state| state.name()).collect();
    let line = |_| match random.pick(&[0, 0, 0, 1, 1, 1, 2, 3, 4, 5, 6, 7]) {
        0 => format!("update {}", text::time(random.delta().as_micros() as u64)),
        1 => {
            let event = random.pick(&EVENTS);
            let fields = random
                .fields(chart, event)
                .into_iter()
                .map(|(name, value)| format!("{name}: {value},"));
            format!("send {event} {{ {} }}", fields.collect::<String>())
        }
        7 => format!("set stance {}", random.pick(&STANCES)),
        2 => format!("set {} {}", random.pick(&["n", "mix"]), random.number()),
        3 => format!("set {} {}", random.pick(&["flag", "tap", "jump"]), random.chance(70)),
        4 if chart.guards().len() > 0 => format!("guard asks {}", random.chance(50)),
        5 if requests => format!("request {}", random.pick(&states)),
        _ if random.chance(25) => "reset\nstart".into(),
        _ => String::new(),
    };
    (0..1500).map(line).collect::<Vec<_>>().join("\n")
}
