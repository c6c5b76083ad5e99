//! The table says all that a file can about logic and standard properties.

use kinestate::Chart;
use serde_json::json;

kinestate::machine! {
    /// Every form of the syntax.
    pub(crate) Everything {
        inputs { hp: f32 = 3, armed: bool = true, jump: trigger, dash: trigger(1.5s), }
        events { Go, Back }
        listeners { pointer_enter => set armed; pointer_up => reset hp 0.5; pointer_down => toggle armed }
        properties { Sprite.color.a: 1, "Arm/Sprite.texture": "a \"b\".png", Body.solid: false }
        layer Body {
            initial Fight;
            Menu { on Back => pop; => exit }
            /// Its own docs.
            Fight {
                enter set hp -(hp - 1) * 2, do roar;
                exit fire jump, add hp 1_0;
                interrupt on Go if hp <= -1.5 || !in(::Side::Calm) && sees() => push Menu over 200ms ease_out_back;
                on done => Fight::Legs::Step history deep reenter false send Back, request Side::Calm;
                layer Legs { Step { properties { Sprite.color.a: -0.5 } after 1s before 2s exit_time 0.5 => exit; } }
            }
            _ { when dash do dodge; }
        }
        layer Side { Calm {} }
    }
}

#[test]
fn a_table_writes_itself_out_as_the_file_that_says_the_same() {
    let fight = json!({
        "onEnter": ["set hp -(hp - 1) * 2", "do roar"],
        "onExit": ["fire jump", "add hp 1_0"],
        "transitions": [
            {
                "interrupt": true, "event": "Go", "when": "hp <= -1.5 || !in(/Side/Calm) && sees()",
                "target": "Menu", "push": true, "duration": "200ms", "easing": "easeOutBack",
            },
            {
                "event": "__done__", "target": "Fight/Legs/Step", "history": "deep", "reenter": false,
                "actions": ["send Back", "request Side/Calm"],
            },
        ],
        "layers": [{"name": "Legs", "states": {"Step": {
            "properties": {"Sprite.color.a": -0.5},
            "transitions": [{"after": "1s", "before": "2s", "exitTime": 0.5, "target": "__exit__"}],
        }}}],
    });
    let expected = json!({
        "version": 1,
        "name": "Everything",
        "inputs": [
            {"name": "hp", "type": "number", "defaultValue": 3},
            {"name": "armed", "type": "bool", "defaultValue": true},
            {"name": "jump", "type": "trigger"},
            {"name": "dash", "type": "trigger", "buffer": "1.5s"},
        ],
        "events": ["Go", "Back"],
        "listeners": [
            {"event": "pointerEnter", "inputName": "armed", "action": "set"},
            {"event": "pointerUp", "inputName": "hp", "action": "reset", "value": 0.5},
            {"event": "pointerDown", "inputName": "armed", "action": "toggle"},
        ],
        "properties": {"Sprite.color.a": 1, "Arm/Sprite.texture": "a \"b\".png", "Body.solid": false},
        "layers": [
            {"name": "Body", "initialState": "Fight", "states": {
                "Menu": {"transitions": [{"event": "Back", "target": "__pop__"}, {"target": "__exit__"}]},
                "Fight": fight,
                "__any__": {"transitions": [{"when": "dash", "actions": ["do dodge"]}]},
            }},
            {"name": "Side", "states": {"Calm": {}}},
        ],
    });
    assert_eq!(serde_json::from_str::<serde_json::Value>(Everything::JSON).unwrap(), expected);
    assert_eq!(Everything::JSON.parse::<Chart>().unwrap().to_json(), Everything::JSON);
}
