//! Giving a random machine frames, times from data, enums, fields, chance, cooldowns and includes.

use serde_json::{Value, json};

use crate::{Random, Site, Style};

/// The fields of the event `A`.
pub(crate) const FIELDS: [&str; 2] = ["x", "y"];
/// The name of the file that states include.
pub(crate) const PART: &str = "part.fsm.json";

pub(crate) fn part() -> Value {
    json!({
        "params": {"wait": "3f", "step": 0.25},
        "inputs": [{"name": "n", "type": "number"}],
        "states": {
            "wind": {"transitions": [{"after": "${wait}", "carry": true, "target": "/hit"}]},
            "hit": {
                "cooldown": "${wait}",
                "onEnter": ["add n ${step}"],
                "transitions": [{"event": "B", "target": "wind"}, {"event": "C", "push": true, "target": "wind"}],
            },
        },
    })
}

impl Random {
    pub(crate) fn add_gameplay(&mut self, root: &mut Value, sites: &[Site]) {
        root["frameRate"] = self.pick(&[30, 60]).into();
        root["events"][0] = json!({"name": "A", "fields": FIELDS});
        root["inputs"][0]["formerly"] = json!(["count"]);
        let states: Vec<_> = sites.iter().filter_map(|site| site.path.as_deref()).collect();
        // Some machines get only a little, so that each feature is also met with few others.
        let percent = self.pick(&[4, 12, 25]);
        for (index, site) in sites.iter().enumerate() {
            let state = root.pointer_mut(&site.pointer).unwrap();
            let draws = self.chance(percent);
            for transition in state["transitions"].as_array_mut().unwrap() {
                self.add_to_transition(transition, &states, percent);
                if draws && transition.get("target").is_some() {
                    transition["chance"] = self.pick(&[0.5, 1.0, 3.0]).into();
                }
            }
            if site.path.is_none() {
                continue;
            }
            if self.chance(percent) {
                state["cooldown"] = self.pick(&[json!("5f"), json!(0.25), json!(1)]);
                state["formerly"] = json!([format!("former{index}")]);
            }
            if !site.has_regions && self.style != Style::Plain && self.chance(percent / 2) {
                state["include"] = PART.into();
                state["with"] = self.pick(&[json!({}), json!({"wait": 0.1, "step": -1})]);
            }
        }
    }

    fn add_to_transition(&mut self, transition: &mut Value, states: &[&str], percent: u8) {
        let has_fields = transition["event"] == "A";
        let [time, progress] =
            ["time", "progress"].map(|name| format!("{name}(/{})", self.pick(states)));
        let mut numbers = vec![
            "n",
            "abs(n) % 0.75",
            "clamp(n, 0, 1)",
            "floor(sqrt(n))",
            "dt * 8",
            &time,
            &progress,
        ];
        if has_fields {
            numbers.extend(["x", "max(x, y)", "x - n", "y"]);
        }
        if self.chance(percent) {
            let number = self.pick(&numbers);
            let tests = [
                &format!("{number} > 0.4"),
                &format!("{number} <= 0.25"),
                "stance == low",
                "high != stance",
            ];
            transition["when"] = self.pick(&tests).into();
        }
        if self.chance(percent) {
            let number = self.pick(&numbers);
            let times = [
                json!("7f"),
                json!({"seconds": number}),
                json!({"frames": format!("({number}) * 12")}),
            ];
            transition[self.pick(&["after", "after", "before"])] = self.pick(&times);
        }
        let may_carry = transition["target"].as_str().is_some_and(|it| it.starts_with('/'))
            && transition.get("after").or(transition.get("exitTime")).is_some()
            && transition.get("event").is_none();
        if may_carry && self.chance(percent * 3) {
            transition["carry"] = true.into();
        }
        if self.chance(percent)
            && let Some(actions) = transition["actions"].as_array_mut()
        {
            let number = self.pick(&numbers);
            let commands = [
                &format!("set n {number}"),
                &format!("send A {{ x: {number}, y: random(0, 1) }}"),
                "set n random(-1, 1)",
                "set stance mid",
                "set stance low",
            ];
            actions.push(self.pick(&commands).into());
        }
    }
}
