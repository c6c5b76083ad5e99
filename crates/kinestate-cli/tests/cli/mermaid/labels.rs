//! A label gets its plain meaning where that is clear, and otherwise a warning.

use serde_json::{Value, json};

use super::import_body;

/// The transition for `label` without its target, and the warnings.
#[track_caller]
fn read(label: &str) -> (Value, String) {
    let imported = import_body(&format!("[*] --> A\nA --> B : {label}")).unwrap();
    let mut machine: Value = serde_json::from_str(&imported.machines[0].text).unwrap();
    let mut transition = machine["states"]["A"]["transitions"][0].take();
    transition.as_object_mut().unwrap().remove("target");
    (transition, imported.warnings.iter().map(|warning| warning.message()).collect())
}

#[test]
fn a_clear_label_gets_its_plain_meaning() {
    let actions = |list: &[&str]| json!({"event": "go", "actions": list});
    for (label, meaning) in [
        ("go/ on()", actions(&["do on"])),
        ("go/on()", actions(&["do on"])),
        ("go/n++", actions(&["add n 1"])),
        ("go/ <br> off() <br> beep()", actions(&["do off", "do beep"])),
        ("go / off() beep()", actions(&["do off", "do beep"])),
        ("go / n = 1<br>++m", actions(&["set n 1", "add m 1"])),
        ("go / turn the<br>lamp on", actions(&["do turn the lamp on"])),
        ("go / last = hp", actions(&["set last hp"])),
        ("go / x = 1,5", actions(&["set x 1.5"])),
        ("go / x=1,y*=2", actions(&["set x 1", "set y y * (2)"])),
        ("hp <= 0", json!({"when": "hp <= 0"})),
        ("hp ≤ 0? / die", json!({"when": "hp <= 0", "actions": ["do die"]})),
        ("hp &lt; top / 2", json!({"when": "hp < top / 2"})),
        ("!grounded", json!({"when": "!grounded"})),
        ("a && b", json!({"when": "a && b"})),
        ("if ready", json!({"when": "ready"})),
        ("when(n > 1)", json!({"when": "(n > 1)"})),
        ("hit if n > 1", json!({"event": "hit", "when": "n > 1"})),
        ("hit (n > 1)", json!({"event": "hit", "when": "n > 1"})),
        ("[n > 1] hit", json!({"event": "hit", "when": "n > 1"})),
        ("else", json!({})),
        ("after 1min", json!({"after": "60s"})),
        ("After 1 min 30 secs", json!({"after": "90s"})),
        ("after 1,5s", json!({"after": "1.5s"})),
        ("after(2, sec)", json!({"after": "2s"})),
        ("wait 250ms [ok]", json!({"after": "250ms", "when": "ok"})),
        ("\"hp <= 0\"", json!({"event": "hp <= 0"})),
    ] {
        assert_eq!(read(label), (meaning, String::new()), "{label}");
    }
}

#[test]
fn an_ordinary_event_gets_no_warning() {
    for label in
        ["on/off", "Save/Load", "timeout", "afterburner", "wait2", "Level 2", "not found", "go!"]
    {
        assert_eq!(read(label), (json!({"event": label}), String::new()));
    }
}

#[test]
fn a_doubtful_label_gets_a_warning() {
    for (words, labels) in [
        ("has no unit, and is taken as 2s", &["after 2"][..]),
        ("looks like a time", &["after 1,500s", "after 3 frames", "after a while", "5s"]),
        ("looks like a time", &["timeout(500)", "every 2 seconds", "hit after 2s", "t > 2s"]),
        ("looks like a condition", &["n = 0", "hp < 10%", "when ready", "ready?", "go [a] beep"]),
        ("looks like a condition", &["if it rains", "go [n > 1", "n += 1"]),
        ("looks like an action", &["beep()", "n++", "PRESS/beep", "coin/lamp_on"]),
        ("has a comment", &["go %% why", "go # why"]),
        ("becomes the action", &["go / x = 1,000", "go / play(3)", "go / send done", "hp / 2 > 0"]),
        ("becomes the action", &["go / x == 1", "go / beep %% why", "go / beep [loud]"]),
        ("looks like a constant", &["[hp < MAX]", "[mode == idle]", "go / hp = Full + 1"]),
    ] {
        for label in labels {
            let (_, warnings) = read(label);
            assert!(warnings.contains(words), "{label}: {warnings}");
        }
    }
}
