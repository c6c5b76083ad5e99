//! The character as a machine file, with its timelines.

use kinestate::{Chart, Loader};
use serde_json::{Map, Value, json};

use super::character::{
    ATTACK, ATTACK_GLOW, CLIPS, Clip, FADE, GLOW, IDLE, PROPERTIES, RESTING_GLOW, RUN, RUN_SPEED,
    WALK, WALK_SPEED,
};
use super::{Workload, features};

const VALID: &str = "the character is a valid machine";

pub(super) fn chart(workload: Workload) -> Chart {
    match workload {
        Workload::Character => return include_str!("soldier.fsm.json").parse().expect(VALID),
        Workload::Feature(index) => return features::chart(index),
        _ => {}
    }
    let machine = json!({
        "inputs": [{"name": "speed", "type": "number"}, {"name": "attack", "type": "trigger"}],
        "layers": [
            {"name": "Gait", "states": if workload == Workload::Clips { blend() } else { gaits() }},
            {"name": "Action", "states": actions()},
        ],
    });
    Loader::new()
        .files(|path| {
            let clip = CLIPS.iter().find(|clip| path.file_stem() == Some(clip.name.as_ref()))?;
            Some(timeline(clip).to_string().into())
        })
        .parse("character.fsm.json", machine.to_string())
        .expect(VALID)
}

fn seconds(micros: u32) -> f64 {
    f64::from(micros) / 1e6
}

fn gaits() -> Value {
    let gaits = [
        ("idle", IDLE, format!("speed < {WALK_SPEED:?}")),
        ("walk", WALK, format!("speed >= {WALK_SPEED:?} && speed < {RUN_SPEED:?}")),
        ("run", RUN, format!("speed >= {RUN_SPEED:?}")),
    ];
    let states = gaits.iter().map(|(name, pose, _)| {
        let properties: Map<_, _> =
            PROPERTIES.iter().zip(pose).map(|(&path, value)| (path.into(), json!(value))).collect();
        let transitions: Vec<_> = gaits
            .iter()
            .filter(|(target, ..)| target != name)
            .map(|(target, _, band)| json!({"target": target, "when": band, "duration": seconds(FADE)}))
            .collect();
        (*name, json!({"properties": properties, "transitions": transitions}))
    });
    states.collect()
}

fn blend() -> Value {
    let entries = CLIPS.each_ref().map(|clip| {
        let timeline = format!("{}.estl", clip.name);
        json!({"threshold": clip.threshold, "timeline": timeline, "timelineWrapMode": "loop"})
    });
    json!({"move": {"type": "blend1d", "blendInput": "speed", "blendStates": entries}})
}

fn actions() -> Value {
    json!({
        "none": {
            "properties": {PROPERTIES[GLOW]: RESTING_GLOW},
            "transitions": [{"target": "attack", "when": "attack"}],
        },
        "attack": {
            "properties": {PROPERTIES[GLOW]: ATTACK_GLOW},
            "transitions": [{"target": "none", "after": seconds(ATTACK)}],
        },
    })
}

fn timeline(clip: &Clip) -> Value {
    let tracks = PROPERTIES[..GLOW].iter().enumerate().map(|(index, path)| {
        let (component, property) = path.split_once('.').expect("a path names a component");
        let keys = clip.times.iter().zip(&clip.poses).map(|(&time, pose)| {
            json!({"time": seconds(time), "value": pose[index], "interpolation": "linear"})
        });
        let channel = json!({"property": property, "keyframes": keys.collect::<Value>()});
        json!({"type": "property", "component": component, "channels": [channel]})
    });
    let footstep =
        json!({"type": "marker", "markers": [{"time": seconds(clip.footstep()), "name": "step"}]});
    let tracks: Value = tracks.chain([footstep]).collect();
    json!({"version": "1.2", "duration": seconds(clip.duration()), "tracks": tracks})
}
