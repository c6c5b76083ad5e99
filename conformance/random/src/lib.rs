//! Random machines with their timelines. The same seed always gives the same machine.

mod gameplay;
mod playback;

use std::time::Duration;

use fastrand::Rng;
use kinestate::{Chart, Loader};
use serde_json::{Value, json};

/// Every machine has these events.
pub const EVENTS: [&str; 3] = ["A", "B", "C"];
/// Every machine has these number inputs. Only blends read the last two.
pub const NUMBERS: [&str; 3] = ["n", "mix", "weight"];
/// The values of `stance`, the enum input that every machine has.
pub const STANCES: [&str; 3] = ["low", "mid", "high"];
const FADING: [&str; 3] = ["Body.x", "Body.y", "Body.z"];
const TIMELINES: [&str; 3] = ["0.estl", "1.estl", "2.estl"];
const EXTREMES: [f32; 6] = [f32::MAX, f32::MIN, 1e30, -1e30, f32::MIN_POSITIVE, 1e-45];
const EASINGS: &str = "linear easeInQuad easeOutQuad easeInOutQuad easeInCubic easeOutCubic \
    easeInOutCubic easeInBack easeOutBack easeInOutBack easeInElastic easeOutElastic \
    easeInOutElastic easeOutBounce";

/// What kind of machines and numbers to make.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    /// Every rule, with everyday numbers.
    Ordinary,
    /// Numbers and times at the ends of their ranges.
    Extreme,
    /// Every transition fades, and no command requests a state or moves a blend.
    Smooth,
    /// Like most crowd machines: transitions wait for inputs and times, and few states have commands or cues.
    Plain,
}

/// The files of one machine.
pub struct Definition {
    /// The machine file.
    pub text: String,
    /// The name and text of each timeline and included file.
    pub files: Vec<(&'static str, String)>,
    /// The regions with an `__exit__`. Only these may have no active state.
    pub finishing: Vec<String>,
}

impl Definition {
    /// Loads the machine.
    pub fn chart(&self) -> Chart {
        let files = |wanted: &std::path::Path| {
            Some(self.files.iter().find(|(name, _)| wanted == *name)?.1.clone().into())
        };
        Loader::new().files(files).parse("random.fsm.json", &*self.text).unwrap()
    }
}

/// A state or an `__any__` that is still to be filled in.
struct Site {
    pointer: String,
    region: String,
    /// `None` for an `__any__`.
    path: Option<String>,
    has_regions: bool,
}

/// A generator of machines, and of inputs for them.
pub struct Random {
    rng: Rng,
    style: Style,
}

impl Random {
    /// A generator with this seed.
    pub fn new(seed: u64, style: Style) -> Self {
        Self { rng: Rng::with_seed(seed), style }
    }

    /// True with a probability of `percent`.
    pub fn chance(&mut self, percent: u8) -> bool {
        self.rng.u8(..100) < percent
    }

    /// One of `choices`.
    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.u32(..choices.len() as u32) as usize].clone()
    }

    /// A value for an input or a property.
    pub fn number(&mut self) -> f32 {
        if self.style == Style::Extreme && self.chance(50) {
            return self.pick(&EXTREMES);
        }
        f32::from(self.rng.i8(-8..=12)) / 8.0
    }

    /// Fields to send `event` with, for a machine of this `chart`.
    pub fn fields(&mut self, chart: &Chart, event: &str) -> Vec<(&'static str, f32)> {
        let names = &chart.compiled().names;
        let has_fields =
            names.events.find(event).is_some_and(|it| names.fields[it].find("x").is_some());
        gameplay::FIELDS
            .into_iter()
            .filter(|_| has_fields)
            .map(|name| (name, self.number()))
            .collect()
    }

    /// A delta for an update.
    pub fn delta(&mut self) -> Duration {
        if self.style == Style::Extreme && self.chance(15) {
            return self.pick(&[Duration::MAX, Duration::from_secs(1 << 40), Duration::new(0, 1)]);
        }
        Duration::from_millis(self.pick(&[0, 1, 16, 16, 33, 100, 700]))
    }

    fn seconds(&mut self) -> f64 {
        if self.style == Style::Extreme && self.chance(20) {
            return self.pick(&[0.0, 1e-6, 1e12]);
        }
        self.pick(&[0.02, 0.05, 0.1, 0.25, 0.6])
    }

    fn some(&mut self, most: u8, mut make: impl FnMut(&mut Self) -> Value) -> Value {
        (0..self.rng.u8(..=most)).map(|_| make(self)).collect()
    }

    /// A machine.
    pub fn definition(&mut self) -> Definition {
        let mut sites = Vec::new();
        let mut root = self.regions("", "", 0, &mut sites);
        let layered = root.get("layers").is_some();
        let states: Vec<_> = sites.iter().filter_map(|site| site.path.clone()).collect();
        let mut finishing = Vec::new();
        for site in &sites {
            // A target may not lie in another layer of the root.
            let layer = if layered { &site.region[.."L0".len()] } else { "" };
            let targets: Vec<_> = states.iter().filter(|path| path.starts_with(layer)).collect();
            let state = root.pointer_mut(&site.pointer).unwrap();
            let count = if site.path.is_some() { self.rng.u8(1..=4) } else { 1 };
            let transitions: Vec<_> = (0..count).map(|_| self.transition(site, &targets)).collect();
            if transitions.iter().any(|transition| transition["target"] == "__exit__") {
                finishing.push(site.region.clone());
            }
            state["transitions"] = transitions.into();
            if site.path.is_some() {
                self.furnish(state, &targets);
            }
        }
        root["events"] = json!(EVENTS);
        root["inputs"] = json!([
            {"name": "n", "type": "number"},
            {"name": "mix", "type": "number", "defaultValue": self.number()},
            {"name": "weight", "type": "number", "defaultValue": 0.5},
            {"name": "flag", "type": "bool"},
            {"name": "tap", "type": "trigger"},
            {"name": "jump", "type": "trigger", "buffer": self.seconds()},
            {"name": "stance", "type": "enum", "values": STANCES},
        ]);
        root["listeners"] =
            json!([{"event": "pointerDown", "inputName": "flag", "action": "toggle"}]);
        let style = self.style;
        root["properties"] = match style {
            Style::Plain => json!({"Body.x": 0, "Body.y": -0.0, "Body.z": 1, "Sprite.flip": false}),
            _ if self.chance(30) => self.properties(),
            _ => json!({}),
        };
        let mut files: Vec<_> = TIMELINES.map(|name| (name, self.timeline().to_string())).into();
        if self.chance(60) {
            self.add_gameplay(&mut root, &sites);
            files.push((gameplay::PART, gameplay::part().to_string()));
        }
        if self.chance(50) {
            self.add_playback(&mut root, &sites);
        }
        Definition { text: format!("{root:#}"), files, finishing }
    }

    fn regions(&mut self, pointer: &str, path: &str, depth: u8, sites: &mut Vec<Site>) -> Value {
        if self.chance(65) {
            return self.region(pointer, path, depth, sites);
        }
        let layer = |index| {
            let (pointer, name) = (format!("{pointer}/layers/{index}"), format!("L{index}"));
            let mut layer = self.region(&pointer, &join(path, &name), depth, sites);
            layer["name"] = name.into();
            layer
        };
        json!({"layers": (0..2).map(layer).collect::<Value>()})
    }

    fn region(&mut self, pointer: &str, path: &str, depth: u8, sites: &mut Vec<Site>) -> Value {
        let mut states = json!({});
        let count = self.rng.u8(2..=3);
        for name in (0..count).map(|index| format!("s{index}")) {
            let (pointer, own) = (format!("{pointer}/states/{name}"), join(path, &name));
            let has_regions = depth < 2 && self.chance(30);
            states[&name] = if has_regions {
                self.regions(&pointer, &own, depth + 1, sites)
            } else {
                json!({})
            };
            sites.push(Site { pointer, region: path.into(), path: Some(own), has_regions });
        }
        if self.chance(35) {
            states["__any__"] = json!({});
            let pointer = format!("{pointer}/states/__any__");
            sites.push(Site { pointer, region: path.into(), path: None, has_regions: false });
        }
        json!({"states": states, "initialState": format!("s{}", self.rng.u8(..count))})
    }

    fn transition(&mut self, site: &Site, targets: &[&String]) -> Value {
        if self.style == Style::Plain && self.chance(90) {
            return self.plain_transition(targets);
        }
        let mut transition = json!({"actions": self.commands(targets)});
        if site.has_regions && self.chance(25) {
            transition["event"] = "__done__".into();
        } else if self.chance(55) {
            transition["event"] = self.pick(&EVENTS).into();
        }
        if self.chance(if transition.get("event").is_some() { 25 } else { 75 }) {
            let inside = format!("in(/{})", self.pick(targets));
            let tests = ["flag", "!flag", "tap", "jump", "n > 0.5", "1 / n < 0", "asks()", &inside];
            transition["when"] = self.pick(&tests).into();
        }
        for (key, percent) in [("after", 25), ("before", 5)] {
            if self.chance(percent) && transition.get("after").is_none() {
                transition[key] = self.seconds().into();
            }
        }
        match self.rng.u8(..100) {
            0..8 => return transition,
            8..16 => transition["target"] = "__exit__".into(),
            16..32 => transition["target"] = "__pop__".into(),
            roll => {
                transition["target"] = format!("/{}", self.pick(targets)).into();
                transition["push"] = (roll >= 80).into();
                transition["history"] = self.pick(&["", "", "shallow", "deep"]).into();
            }
        }
        transition["interrupt"] = self.chance(15).into();
        if self.chance(15) {
            transition["reenter"] = self.chance(50).into();
        }
        if self.chance(15) {
            transition["exitTime"] = self.pick(&[0.0, 0.5, 1.0]).into();
        }
        if self.style == Style::Smooth || self.chance(50) {
            transition["duration"] = self.seconds().into();
            transition["easing"] = self.pick(&EASINGS.split(' ').collect::<Vec<_>>()).into();
        }
        transition
    }

    fn plain_transition(&mut self, targets: &[&String]) -> Value {
        let tests = [
            "n > 0.5",
            "n <= 0",
            "n == 0.25",
            "1 <= n",
            "flag && n < 0",
            "tap",
            "!flag && mix > 1",
            "tap || n < -0.5",
        ];
        let (target, easing) =
            (format!("/{}", self.pick(targets)), self.pick(&["linear", "linear", "easeOutBack"]));
        let mut transition =
            json!({"target": target, "duration": self.pick(&[0.0, 0.25, 0.25]), "easing": easing});
        if self.chance(75) {
            transition["when"] = self.pick(&tests).into()
        } else {
            transition["after"] = self.seconds().into()
        }
        transition
    }

    fn commands(&mut self, targets: &[&String]) -> Value {
        let request = format!("request /{}", self.pick(targets));
        let gentle =
            ["do act", "set flag !flag", "add n 0.25", "set n n * n / n", "fire tap", "send A"];
        let abrupt = [&request, "add mix n", "set weight 1 / n"];
        let abrupt = if self.style == Style::Smooth { &[][..] } else { &abrupt };
        let most = if self.chance(if self.style == Style::Plain { 3 } else { 30 }) { 2 } else { 0 };
        self.some(most, |random| random.pick(&[&gentle, abrupt].concat()).into())
    }

    fn furnish(&mut self, state: &mut Value, targets: &[&String]) {
        state["onEnter"] = self.commands(targets);
        state["onExit"] = self.commands(targets);
        if self.chance(if self.style == Style::Plain { 85 } else { 65 }) {
            return self.pose(state);
        }
        state["type"] = self.pick(&["blend1d", "blendDirect"]).into();
        state["blendInput"] = "mix".into();
        let wrap = self.pick(&["once", "loop"]);
        let entry = |_| {
            let mut entry = json!({"threshold": self.number(), "mixValue": self.number()});
            entry["mixInput"] = self.pick(&["", "weight"]).into();
            self.pose(&mut entry);
            // A phase held at its end wraps once a looping entry is the heavier: a jump with no transition.
            if self.style == Style::Smooth {
                entry["timelineWrapMode"] = wrap.into();
            }
            entry
        };
        state["blendStates"] = (0..3).map(entry).collect();
    }

    fn pose(&mut self, owner: &mut Value) {
        owner["properties"] = self.properties();
        let is_entry = owner.get("threshold").is_some();
        if self.chance(match self.style {
            Style::Plain if is_entry => 90,
            Style::Plain => 15,
            _ => 40,
        }) {
            owner["timeline"] = self.pick(&TIMELINES).into();
            owner["timelineWrapMode"] = self.pick(&["once", "loop"]).into();
        }
    }

    fn properties(&mut self) -> Value {
        let mut properties = json!({});
        for _ in 0..self.rng.u8(..=3) {
            match self.rng.u8(..6) {
                0 => properties["Sprite.texture"] = self.pick(&["a.png", "b.png"]).into(),
                1 => properties["Sprite.flip"] = self.chance(50).into(),
                _ => properties[self.pick(&FADING)] = self.number().into(),
            }
        }
        properties
    }

    fn timeline(&mut self) -> Value {
        let keys = self.some(4, |random| {
            let curves = ["linear", "step", "easeIn", "easeOut", "easeInOut", "hermite"];
            json!({
                "time": random.seconds(), "value": random.number(), "interpolation": random.pick(&curves),
                "inTangent": random.number(), "outTangent": random.number(),
            })
        });
        let markers = self.some(3, |random| json!({"time": random.seconds(), "name": "step"}));
        let channel = json!({"property": self.pick(&["x", "y"]), "keyframes": keys});
        if self.style == Style::Plain && self.chance(85) {
            let channels =
                ["x", "y"].map(|property| json!({"property": property, "keyframes": keys}));
            return json!({"duration": self.seconds(), "tracks": [{"type": "property", "component": "Body", "channels": channels}]});
        }
        json!({"version": "1.2", "duration": self.seconds(), "tracks": [
            {"type": "property", "component": "Body", "channels": [channel]},
            {"type": "marker", "markers": markers},
            {"type": "customEvent", "events": [{"name": "begin", "payload": {"n": 1}}]},
            {"type": "activation", "childPath": "Hitbox", "ranges": [{"start": 0.01, "end": 0.1}]},
            {"type": "animFrames", "animFrames": [{"texture": "a.png"}, {"texture": "c.png"}]},
        ]})
    }
}

fn join(path: &str, name: &str) -> String {
    if path.is_empty() { name.into() } else { format!("{path}/{name}") }
}
