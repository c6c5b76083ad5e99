//! A small machine for each feature of the format, to show whether one makes a crowd slower than its
//! instances are one by one.

use kinestate::Chart;

/// A name, and what replaces `ROOT`, `INPUT`, `CALM` and `LEAVE` in [`MACHINE`].
#[rustfmt::skip]
pub(crate) const FEATURES: [(&str, [&str; 4]); 26] = [
    ("guard", ["", "", "", "when: 'speed > 2 && !sees()'"]),
    ("polled-guard", ["", "", "", "when: 'sees() || speed > 2'"]),
    ("arithmetic", ["", "", "", "when: 'speed * speed > 4'"]),
    ("clock", ["", "", "", "when: 'time(calm) > 0.1 && speed > 2'"]),
    ("commands", ["", "", "onEnter: ['add count 1'],", "when: 'speed > 2'"]),
    ("data-time", ["", "", "", "when: 'speed > 2', after: {seconds: 'speed / 10'}"]),
    ("carry", ["", "", "", "when: 'speed > 2', after: 0.1, carry: true"]),
    ("cooldown", ["", "", "cooldown: 0.5,", "when: 'speed > 2'"]),
    ("chance", ["", "", "", "when: 'speed > 2', chance: 1"]),
    ("buffer", ["", "", "", "when: 'speed > 2 && attack'"]),
    ("stack", ["", "", "", "when: 'speed > 2', push: true"]),
    ("history", ["", "", "states: {a: {}, b: {}},", "when: 'speed > 2', history: 'deep'"]),
    ("finishing", ["", "", "states: {a: {transitions: [{when: 'speed > 2', target: '__exit__'}]}},", "event: '__done__'"]),
    ("bind", ["properties: {y: {bind: 'speed * 2'}},", "", "", "when: 'speed > 2'"]),
    ("smoothing", ["", ", smoothing: 0.2", "LINE", "when: 'speed > 4'"]),
    ("angle", ["propertyKinds: {x: 'degrees'},", "", "", "when: 'speed > 2'"]),
    ("timeline", ["", "", "WAVE,", "when: 'speed > 2'"]),
    ("steps", ["propertyKinds: {'Body.y': 'step'},", "", "WAVE,", "when: 'speed > 2'"]),
    ("exit-time", ["", "", "WAVE,", "when: 'speed > 2', exitTime: 0.9"]),
    ("speed", ["", "", "WAVE, speed: 'speed - 1', offset: 0.3,", "when: 'speed > 4'"]),
    ("blend-1d", ["", "", "LINE", "when: 'speed > 4'"]),
    ("blend-exit-time", ["", "", "LINE", "exitTime: 1, when: 'speed > 4'"]),
    ("blend-2d", ["", "", "PLANE", "when: 'speed > 4'"]),
    ("blend-direct", ["", "", "type: 'blendDirect', blendStates: [{WAVE, mixInput: 'speed'}],", "when: 'speed > 4'"]),
    ("crossfade", ["crossfade: true,", "", "WAVE,", "when: 'speed > 2'"]),
    ("layer-weight", ["crossfade: true, additive: true, weight: 'speed / 5',", "", "WAVE,", "when: 'speed > 2'"]),
];

const MACHINE: &str = "{
    ROOT
    inputs: [
        {name: 'speed', type: 'number' INPUT}, {name: 'count', type: 'number'},
        {name: 'attack', type: 'trigger', buffer: 0.1},
    ],
    states: {
        calm: {CALM properties: {x: 0}, transitions: [{LEAVE, target: 'busy', duration: 0.2}]},
        busy: {properties: {x: 1}, transitions: [{when: 'speed < 2', target: 'calm', duration: 0.2}]},
    },
}";

/// What the other words in capitals stand for.
const PARTS: [(&str, &str); 3] = [
    ("LINE", "type: 'blend1d', blendInput: 'speed', blendStates: [{WAVE}, {WAVE, threshold: 5, speed: 2}],"),
    (
        "PLANE",
        "type: 'blend2d', blendInput: 'speed', blendInputY: 'count',
        blendStates: [{WAVE, position: [0, 0]}, {WAVE, position: [5, 1]}, {WAVE, position: [2, -1]}],",
    ),
    (
        "WAVE",
        "timelineWrapMode: 'loop', timeline: {duration: 1, tracks: [
            {type: 'marker', markers: [{time: 0.3, name: 'step'}]},
            {type: 'property', component: 'Body', channels: [{property: 'y', keyframes: [
                {time: 0, value: 0}, {time: 0.5, value: 1}, {time: 1, value: 0},
            ]}]},
        ]}",
    ),
];

pub(super) fn chart(index: usize) -> Chart {
    let words = ["ROOT", "INPUT", "CALM", "LEAVE"].into_iter().zip(FEATURES[index].1).chain(PARTS);
    let text = words.fold(MACHINE.to_owned(), |text, (word, part)| text.replace(word, part));
    text.parse().expect("each feature's machine is valid")
}
