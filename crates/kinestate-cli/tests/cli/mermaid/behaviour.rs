//! What imported machines do.

use serde_json::json;

use super::machine;
use crate::support::{Folder, assert_says};

/// Imports a diagram, plays a scenario whose lines are joined by `; `, and gives the warnings.
#[track_caller]
fn play(body: &str, scenario: &str) -> String {
    let folder = Folder::new()
        .with("m.mmd", format!("stateDiagram-v2\n{body}"))
        .with("s", scenario.replace("; ", "\n"));
    let warnings = folder.run("import m.mmd", 0).err;
    folder.run("run m.fsm.json s", 0);
    warnings
}

#[test]
fn labels_are_events_and_arrows_cross_levels() {
    let warnings = play(
        "Over --> Menu : on/off
        [*] --> Menu
        Menu --> Game : Start Game
        Menu --> Boss : \"Skip [debug]\"
        state Game {
            [*] --> Level
            state Level {
                [*] --> 探索
                探索 --> Boss : 見つけた
            }
            Level --> Menu : quit
        }
        Boss --> Over : die
        state Over { [*] --> Score }",
        "expect state Menu; send \"Start Game\"; expect state Game/Level/探索; send quit; \
         send \"Skip [debug]\"; expect state Game/Level/Boss; send die; expect state Over/Score; \
         send on/off; expect state Menu",
    );
    assert_eq!(warnings, "");
}

#[test]
fn an_unlabelled_arrow_waits_for_every_region_to_end() {
    let warnings = play(
        "[*] --> Load
        state Load {
            [*] --> Art
            Art --> [*] : drawn
            --
            [*] --> Sound
            Sound --> [*] : heard
        }
        Load --> Play
        Play --> [*]",
        "send drawn; update 1s; expect state Load/region2/Sound; send heard; expect state Play; \
         update 1s; expect not state Play",
    );
    assert_eq!(warnings, "");
}

#[test]
fn guards_actions_and_times_work() {
    let warnings = play(
        "[*] --> Idle
        Idle --> Hurt : hit [hp / 2 > 0 and not shielded] / hp -= 1 + 1; flinch(), hits++
        Hurt : entry / flash
        Hurt : exit / shielded = true
        Hurt --> Idle : after 400 ms
        Idle --> Idle : [can_heal()] / hp = 9",
        "send hit; expect outcome condition-denied; set hp 5; send hit; \
         expect log exit Idle, do flinch, enter Hurt, do flash; expect input hp 3; \
         expect input hits 1; update 399ms; expect state Hurt; update 1ms; send hit; \
         expect state Idle; guard can_heal true; update 1ms; expect input hp 9",
    );
    assert_eq!(warnings, "");
}

#[test]
fn a_guard_in_prose_is_asked_of_the_game() {
    play(
        "[*] --> Shut\nShut --> Open : push [has the key]",
        "send push; expect state Shut; guard \"has the key\" true; send push; expect state Open",
    );
}

#[test]
fn a_choice_asks_its_else_last() {
    play(
        "state roll <<choice>>
        [*] --> Aim
        Aim --> roll : shoot
        roll --> Miss : else
        roll --> Hit : if luck #gt; 3
        Miss --> Aim : again",
        "send shoot; update 1ms; expect state Miss; send again; set luck 4; send shoot; \
         update 1ms; expect state Hit",
    );
}

#[test]
fn the_branches_of_a_fork_run_together_until_they_join() {
    let warnings = play(
        "state split <<fork>>; state meet <<join>>; state inner <<fork>>; state both <<join>>
        [*] --> split
        split --> A; split --> inner
        inner --> B; inner --> C
        B --> both : b
        C --> both : c
        both --> meet
        A --> meet : a
        meet --> Done",
        "expect state split/region1/A; send a; send b; update 1s; \
         expect state split/region2/inner/region2/C; send c; expect state Done",
    );
    assert_eq!(warnings, "");
}

#[test]
fn history_returns_to_the_state_that_was_left() {
    play(
        "[*] --> Game
        state Game {
            [*] --> One
            One --> Two : next
        }
        Game --> Pause : pause
        Pause --> Game[H] : resume
        Pause --> Game : restart",
        "send next; send pause; send resume; expect state Game/Two; send pause; send restart; \
         expect state Game/One",
    );
}

#[test]
fn an_inner_state_can_start_and_end_the_machine() {
    play(
        "state Game {\nOne --> Two : next\nTwo\n}\n[*] --> Two\nTwo --> [*] : quit",
        "expect state Game/Two; send quit; update 1ms; expect not state Game; expect not state end",
    );
}

#[test]
fn renamed_states_stay_apart() {
    play(
        "[*] --> a/b\na/b --> a_b : x\na_b --> __exit__ : x",
        "expect state a_b_2; send x; expect state a_b; send x; expect state exit",
    );
}

#[test]
fn aliases_notes_and_accessible_text_are_descriptions() {
    let machine = machine(
        "accTitle: A door
        accDescr {
            It opens.
        }
        state \"Wide open\" as Note
        Note : lets in<br/>air; and light
        note left of Note : draughty
        note right of Note
            a --> b
        end note",
    );
    assert_eq!(machine["description"], "A door\nIt opens.");
    let description = "Wide open\nlets in\nair; and light\ndraughty\na --> b";
    assert_eq!(machine["states"], json!({"Note": {"description": description}}));
}

#[test]
fn parts_that_nothing_connects_run_in_parallel() {
    play(
        "[*] --> On
        state On {
            [*] --> Radio
            [*] --> Dark
            state Radio { [*] --> Quiet; Quiet --> Loud : play }
            Radio --> [*] : mute
            Dark --> Lit : flip
            Lit --> [*] : flip
        }
        On --> Off",
        "send play; send flip; expect state On/region1/Radio/Loud; expect state On/region2/Lit; \
         send mute; expect state On; send flip; expect state Off",
    );
}

#[test]
fn constants_differ_from_each_other_and_from_a_new_input() {
    let warnings = play(
        "[*] --> Read
        Read --> Boot : [cmd == CMD_BOOT]
        Read --> Erase : [CMD_ERASE == cmd]
        Read --> Read : wipe / cmd = CMD_ERASE",
        "update 1s; expect state Read; send wipe; update 1s; expect state Erase",
    );
    assert_says(&warnings, &["`CMD_BOOT` looks like a constant", "`CMD_ERASE` looks like"]);
}

#[test]
fn entry_and_exit_actions_may_be_spelled_in_several_ways() {
    let warnings = play(
        "[*] --> A
        A --> B : go
        A : on_exit/ shut()
        state \"Entry / Hall<br>enter / greet\" as B
        B : onEntry /<br>flash()<br>beep()<br>A hall",
        "send go; expect log exit A, do shut, enter B, do greet, do flash, do beep",
    );
    assert_eq!(warnings, "");
}
