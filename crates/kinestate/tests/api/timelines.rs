//! Finding timelines, and what their cues bring to the host.

use std::path::PathBuf;

use kinestate::{
    Chart, Code, Context, Cue, CueKind, Host, Instance, Loader, Severity, State, Value,
};
use serde_json::json;

use crate::support::{in_memory, ms, places};

const PLAYS: &str = "{states: {\n  swing: {timeline: 'swing.estl'}}}";

/// A timeline that holds `Arm.x` at `value`.
fn steady(value: f32) -> String {
    let channel = json!({"property": "x", "keyframes": [{"time": 0, "value": value}]});
    let track = json!({"type": "property", "component": "Arm", "channels": [channel]});
    json!({"duration": 1, "tracks": [track]}).to_string()
}

fn shown(chart: &Chart, state: &str) -> Option<f32> {
    let mut machine = Instance::new(chart);
    machine.start(&mut ());
    machine.request(state, &mut ()).unwrap();
    machine.value("Arm.x").unwrap().and_then(Value::as_number)
}

#[derive(Default)]
struct Cues(Vec<String>);

impl Host for Cues {
    fn cue(&mut self, cue: Cue<'_>, state: State<'_>, _: &mut Context<'_>) {
        let detail = match cue.kind {
            CueKind::Marker { .. } => "marker".into(),
            CueKind::SpriteAnim { .. } => "sprite".into(),
            CueKind::Audio { volume, .. } => format!("audio {volume}"),
            CueKind::CustomEvent { payload, .. } => {
                format!("event {}", serde_json::from_str::<serde_json::Value>(payload).unwrap())
            }
            CueKind::Spine { duration, looping, speed, blend_in, .. } => {
                format!("spine {duration:?} {looping} {speed} {blend_in:?}")
            }
            other => panic!("{other:?} is new"),
        };
        self.0.push(format!("{state} {:?} [{}] {}: {detail}", cue.time, cue.child_path, cue.name));
    }
}

#[test]
fn cues_of_every_kind_reach_the_host_with_their_fields() {
    let timeline = r#"{version: '1.2', duration: 1, tracks: [
        {type: 'spine', childPath: 'Rig', blendIn: 0.05, clips: [
            {start: 0.6, duration: 0.25, animation: 'slash', loop: true, speed: 1.5},
            {start: 0.7, duration: 0.1, animation: 'rest'},
        ]},
        {type: 'audio', events: [{time: 0.3, clip: 'a.ogg', volume: 0.5}, {time: 0.4, clip: 'b.ogg'}]},
        {type: 'spriteAnim', childPath: 'Fx', clip: 'sparks', startTime: 0.5},
        {type: 'customEvent', childPath: 'Arm/Hand', events: [
            {time: 0.2, name: 'hit', payload: {damage: 12, /* loose */ tags: ['"é"', null,]}},
            {name: 'begin'},
        ]},
        {type: 'marker', markers: [{time: 0.1, name: 'step'}, {time: 1.5, name: 'never'}]},
    ]}"#;
    let chart = in_memory(&[("swing.estl", timeline)]).parse("m", PLAYS).unwrap();
    let (mut machine, mut cues) = (Instance::new(&chart), Cues::default());
    machine.start(&mut cues);
    assert_eq!(cues.0, ["swing 0ns [Arm/Hand] begin: event {}"]);
    machine.update(ms(2000), &mut cues);
    assert_eq!(
        cues.0[1..],
        [
            "swing 100ms [] step: marker",
            r#"swing 200ms [Arm/Hand] hit: event {"damage":12,"tags":["\"é\"",null]}"#,
            "swing 300ms [] a.ogg: audio 0.5",
            "swing 400ms [] b.ogg: audio 1",
            "swing 500ms [Fx] sparks: sprite",
            "swing 600ms [Rig] slash: spine 250ms true 1.5 50ms",
            "swing 700ms [Rig] rest: spine 100ms false 1 50ms",
        ]
    );
}

#[test]
fn supplied_files_are_searched_from_the_machines_folder_upwards() {
    let files = [
        ("pack/hero/hero.fsm.json", PLAYS.to_owned()),
        ("swing.estl", steady(1.0)),
        ("pack/swing.estl", steady(2.0)),
    ];
    let load = |files| in_memory(files).load("pack/hero/hero.fsm.json").unwrap();
    assert_eq!(shown(&load(&files[..]), "swing"), Some(2.0));
    assert_eq!(shown(&load(&files[..2]), "swing"), Some(1.0));
}

#[test]
fn a_loader_with_its_own_files_ignores_the_disk() {
    let folder = tempfile::tempdir().unwrap();
    let machine = folder.path().join("hero.fsm.json");
    std::fs::write(&machine, PLAYS).unwrap();
    std::fs::write(folder.path().join("swing.estl"), steady(1.0)).unwrap();
    assert_eq!(shown(&Chart::load(&machine).unwrap(), "swing"), Some(1.0));

    let mut loader = Loader::new().files(|_| None);
    assert_eq!(places(&loader.load(&machine).unwrap_err()), [(Code::MissingFile, 1, 1)]);
    assert_eq!(places(&loader.parse(&machine, PLAYS).unwrap_err()), [(Code::MissingFile, 2, 21)]);
}

#[test]
fn a_timeline_is_read_once_however_many_states_name_it_and_however_they_spell_it() {
    let spellings = [
        "clips/run.estl",
        r"clips\run.estl",
        "asset:clips/run.estl",
        r"asset:clips\run.estl",
        "./clips/../clips/run.estl",
    ];
    let mut machine = json!({"states": {}});
    for (index, spelling) in spellings.iter().cycle().take(50).enumerate() {
        machine["states"][format!("s{index}")] = json!({"timeline": spelling});
    }
    let mut asked = Vec::new();
    let read = |path: &std::path::Path| {
        asked.push(path.to_owned());
        Some(steady(3.0).into())
    };
    let chart = Loader::new().files(read).parse("hero.fsm.json", machine.to_string()).unwrap();
    assert_eq!(asked, [PathBuf::from("clips/run.estl")]);
    assert!(chart.states().all(|state| shown(&chart, state.name()) == Some(3.0)));
}

#[test]
fn a_broken_timeline_is_an_error_at_each_line_that_names_it_and_once_in_itself() {
    let machine = "{states: {\na: {timeline: 't.estl'},\nb: {timeline: 't.estl'}}}";
    let files = [("t.estl", "{duration: 1,\n\n\n  tracks: 7}")];
    let error = in_memory(&files).parse("m", machine).unwrap_err();
    let files: Vec<_> = error.diagnostics().iter().map(|found| found.file()).collect();
    assert_eq!(files, ["m", "m", "t.estl"]);
    let code = Code::WrongType;
    assert_eq!(places(&error), [(code, 2, 15), (code, 3, 15), (code, 4, 11)]);
}

#[test]
fn an_unknown_track_type_is_only_a_warning() {
    let files = [("swing.estl", "{duration: 1, tracks: [\n{type: 'hologram'}]}")];
    let chart = in_memory(&files).parse("m", PLAYS).unwrap();
    let [only] = chart.warnings() else { panic!("{:?}", chart.warnings()) };
    assert_eq!((only.severity(), only.line()), (Severity::Warning, 2));
    assert_eq!(only.file(), "swing.estl");
}
