//! Giving a random machine speeds, offsets, smoothing, bindings, blend trees and cross-fading layers.

use serde_json::{Value, json};

use crate::{FADING, Random, Site, Style};

/// The keys by which a state animates.
const POSE: [&str; 4] = ["properties", "timeline", "type", "blendStates"];

impl Random {
    pub(crate) fn add_playback(&mut self, root: &mut Value, sites: &[Site]) {
        // Some machines get only a little, so that each feature is also met with few others.
        let percent = self.pick(&[5, 15, 40]);
        if self.chance(percent) {
            root["inputs"][1]["smoothing"] = self.seconds().into();
            root["inputs"][2]["smoothing"] = "5f".into();
            root["inputs"][2]["period"] = 1.5.into();
        }
        // An angle wraps and a step switches, and either would count as a jump.
        if self.style != Style::Smooth && self.chance(percent) {
            root["properties"]["Body.y"] = self.number().into();
            root["propertyKinds"] = json!({"Body.y": self.pick(&["step", "radians"])});
        }
        for site in sites {
            let state = root.pointer_mut(&site.pointer).unwrap();
            for transition in state["transitions"].as_array_mut().unwrap() {
                if transition["target"].as_str().is_some_and(|it| it.starts_with('/'))
                    && self.chance(percent / 2)
                {
                    transition["offset"] = self.pick(&[json!("sync"), json!(0.5), json!(1)]);
                }
            }
            if site.path.is_some() {
                self.add_to_state(state, percent);
            }
        }
        for layer in ["", "/layers/0", "/layers/1"] {
            if root.pointer(&format!("{layer}/states")).is_some() && self.chance(percent * 2) {
                self.make_crossfading(root, layer, sites);
            }
        }
    }

    fn add_to_state(&mut self, state: &mut Value, percent: u8) {
        let steady = [json!(2), json!(0.3), json!(-1), json!(0), json!("weight")];
        let speeds = [&steady[..], &[json!("mix * 2"), json!("1 / n")]].concat();
        // A loop that turns round at its end goes to the other end, which is a jump.
        let speeds = if self.style == Style::Smooth { &steady[..4] } else { &speeds };
        if self.chance(percent) {
            state["speed"] = self.pick(speeds);
        }
        if self.chance(percent / 2) {
            state["offset"] = self.pick(&[json!(0.25), json!(1), json!("n")]);
        }
        if self.chance(percent) && state.get("timelineWrapMode").is_some() {
            state["timelineWrapMode"] = "pingpong".into();
        }
        if self.chance(percent / 2) && state.get("properties").is_some() {
            state["properties"][self.pick(&FADING)] =
                json!({"bind": self.pick(&["mix", "weight * mix - 1"])});
        }
        if state["type"] == "blend1d" && self.chance(percent * 2) {
            let inner = state.clone();
            self.make_2d(state);
            if self.chance(50) {
                let entry = &mut state["blendStates"][1];
                for key in ["type", "blendInput", "blendStates"] {
                    entry[key] = inner[key].clone();
                }
                entry["blendMode"] = self.pick(&["smooth", "smooth", "nearest"]).into();
            }
        }
    }

    fn make_2d(&mut self, blend: &mut Value) {
        (blend["type"], blend["blendInputY"]) = ("blend2d".into(), "weight".into());
        blend["blendMode"] = self.pick(&["smooth", "directional", "nearest"]).into();
        let positions = [[0.0, 0.0], [self.number(), 1.0], [self.number(), -1.0]];
        for (entry, position) in
            blend["blendStates"].as_array_mut().unwrap().iter_mut().zip(positions)
        {
            (entry["position"], entry["speed"]) =
                (json!(position), self.pick(&[1.0, 1.0, 0.5, 3.0]).into());
        }
    }

    /// Does nothing if a state of the `layer` at that pointer has parallel layers.
    fn make_crossfading(&mut self, root: &mut Value, layer: &str, sites: &[Site]) {
        let inside =
            sites.iter().filter(|site| site.pointer.starts_with(&format!("{layer}/states/")));
        let has =
            |key| inside.clone().any(|it| root.pointer(&it.pointer).unwrap().get(key).is_some());
        // The included transitions have no duration, so they would cut a cross-fade short.
        if has("layers") || (self.style == Style::Smooth && has("include")) {
            return;
        }
        for site in inside {
            let state = root.pointer_mut(&site.pointer).unwrap().as_object_mut().unwrap();
            if site.has_regions || state.contains_key("include") {
                state.retain(|key, _| !POSE.contains(&key.as_str()));
            }
        }
        let layer = root.pointer_mut(layer).unwrap();
        (layer["crossfade"], layer["additive"]) = (true.into(), self.chance(25).into());
        layer["weight"] = self.pick(&["", "", "0.5", "weight"]).into();
    }
}
