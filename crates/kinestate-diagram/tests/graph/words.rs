//! What the text formats say.

use kinestate_diagram::graph::DiagramTheme;
use serde_json::{Value, json};

use crate::diagram;

fn game() -> Value {
    json!({"inputs": [{"name": "hp", "type": "number"}], "states": {
        "title": {"transitions": [
            {"event": "Start Game", "target": "play"},
            {"event": "LOAD", "target": "play/Body/run", "after": 1, "push": true, "history": "deep"},
        ]},
        "play": {"onEnter": ["do spawn"], "transitions": [{"target": "play/Music/calm"}], "layers": [
            {"name": "Body", "states": {"run": {"transitions": [
                {"event": "HIT", "actions": ["add hp -1"]},
                {"target": "__exit__", "after": 2, "interrupt": true, "when": "hp < 1 || hp > 9",
                 "conditions": [{"inputName": "hp", "comparator": "neq", "value": 0}]},
            ]}}},
            {"name": "Music", "states": {"calm": {}}},
        ]},
        "__any__": {"transitions": [{"event": "BACK", "target": "__pop__"}]},
    }})
}

#[test]
fn mermaid_nests_regions_and_writes_edges_across_levels_outside_them() {
    let expected = r#"stateDiagram-v2
    title
    state play {
        %% layer Body
        state "run" as run
        run : (2) HIT / add hp -1
        [*] --> run
        run --> [*] : after 2s [hp != 0 && (hp < 1 || hp > 9)] / (interrupt)
        --
        %% layer Music
        calm
        [*] --> calm
    }
    note right of play : enter / do spawn
    state "Any State" as any8_
    state "pop" as pop9_
    [*] --> title
    any8_ --> pop9_ : BACK
    title --> play : Start Game
    title --> run : LOAD [after 1s] / (push, deep history)
    play --> calm
"#;
    assert_eq!(diagram(&game()).to_mermaid(DiagramTheme::Auto), expected);
}

#[test]
fn mermaid_gives_odd_and_repeated_names_an_alias_and_spells_out_signs() {
    let text = diagram(&json!({"states": {
        "note": {"states": {"twin": {}}},
        "twin": {"transitions": [{"event": "a;b %% #c <i> direction LR", "target": "note"}]},
        "\"{x}\"\n": {},
        "待機": {},
    }}))
    .to_mermaid(DiagramTheme::Auto);
    for line in [
        r#"state "note" as s0_ {"#,
        r#"state "twin" as s1_"#,
        "s2_ --> s0_ : a#59;b #37;#37; #35;c #60;i> direction#32;LR",
        r##"state "#34;#123;x#125;#34;#92;n" as s3_"##,
        r#"state "待機" as s4_"#,
    ] {
        assert!(text.lines().any(|written| written.trim() == line), "no `{line}` in:\n{text}");
    }
}

#[test]
fn dot_clips_an_edge_at_a_cluster_unless_its_other_end_is_inside() {
    let text = diagram(&game()).to_dot(DiagramTheme::Light);
    for line in [
        r#"n0 -> n1 [label="(1) Start Game", lhead=cluster_n1]"#,
        r#"n1 -> n3 [label="always"]"#,
        r#"n1 [label="play", style=rounded]"#,
    ] {
        assert!(text.lines().any(|written| written.trim() == line), "no `{line}` in:\n{text}");
    }
}

#[test]
fn dot_keeps_quotes_escapes_and_entities_as_text() {
    let text = diagram(&json!({"states": {r#""a" \N &lt;\"#: {}}})).to_dot(DiagramTheme::Light);
    assert!(text.contains(r#"n0 [label="\"a\" \\N &amp;lt;\\"]"#), "{text}");
}
