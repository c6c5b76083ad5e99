//! What a game reads from an instance, and what it may not write.

use std::sync::Arc;

use kinestate::{Chart, ErrorKind, Instance, Outcome, Value};

use crate::support::{chart, ms, names, started};

const SCREENS: &str = r#"{states: {
    menu: {transitions: [{event: "BACK", target: "__pop__"}, {event: "QUIT", target: "__exit__"}]},
    map: {transitions: [{event: "MENU", target: "menu", push: true}]},
    game: {
        states: {walk: {}, fight: {}},
        transitions: [{event: "MAP", target: "map", push: true}],
    },
}, initialState: "game"}"#;

const LAMP: &str = r#"{
    inputs: [
        {name: "power", type: "number", defaultValue: 2},
        {name: "lit", type: "bool"},
        {name: "tap", type: "trigger"},
    ],
    properties: {size: 3},
    states: {
        off: {transitions: [{event: "ON", target: "on", duration: "100ms"}]},
        on: {properties: {glow: 1, label: "on"}},
    },
}"#;

fn changes(machine: &mut Instance) -> Vec<String> {
    let mut all: Vec<_> =
        machine.changed().map(|(path, value)| format!("{path}={value}")).collect();
    all.sort();
    all
}

#[test]
fn active_states_come_outer_before_inner_and_layer_by_layer() {
    let hero = started(
        r#"{layers: [
            {name: "Legs", states: {air: {states: {rise: {}, fall: {}}}, ground: {}}},
            {name: "Arms", states: {rest: {}}},
        ]}"#,
    );
    assert_eq!(names(hero.active_states()), ["Legs/air", "Legs/air/rise", "Arms/rest"]);
    assert_eq!(hero.active("Legs").unwrap().unwrap(), "Legs/air");
    assert_eq!(hero.active("Legs/air").unwrap().unwrap(), "Legs/air/rise");
    assert_eq!(hero.is_active("Legs/air/fall"), Ok(false));
}

#[test]
fn suspended_states_come_bottom_first_with_those_inside_them() {
    let mut screens = started(SCREENS);
    screens.send("MAP", &mut ()).unwrap();
    screens.send("MENU", &mut ()).unwrap();
    assert_eq!(names(screens.suspended_states()), ["game", "game/walk", "map"]);
    assert_eq!(names(screens.active_states()), ["menu"]);
    assert_eq!(screens.active("game"), Ok(None));
    screens.send("BACK", &mut ()).unwrap();
    assert_eq!(names(screens.suspended_states()), ["game", "game/walk"]);
}

#[test]
fn each_state_has_its_own_time_which_stands_still_while_suspended() {
    let mut screens = started(SCREENS);
    screens.update(ms(100), &mut ());
    screens.request("game/fight", &mut ()).unwrap();
    screens.update(ms(20), &mut ());
    screens.send("MAP", &mut ()).unwrap();
    screens.update(ms(3), &mut ());
    let times = ["game", "game/fight", "game/walk", "map"].map(|s| screens.time_in(s).unwrap());
    assert_eq!(times, [Some(ms(120)), Some(ms(20)), None, Some(ms(3))]);
}

#[test]
fn previous_is_the_state_that_each_region_left_last() {
    let mut screens = started(SCREENS);
    assert_eq!(screens.previous("game"), Ok(None));
    screens.request("game/fight", &mut ()).unwrap();
    assert_eq!(screens.previous("game").unwrap().unwrap(), "game/walk");
    assert_eq!(screens.previous(""), Ok(None));
    screens.restart("game/fight", &mut ()).unwrap();
    assert_eq!(screens.previous("game").unwrap().unwrap(), "game/fight");
    screens.request("menu", &mut ()).unwrap();
    assert_eq!(screens.previous("").unwrap().unwrap(), "game");
}

#[test]
fn a_machine_is_finished_once_every_layer_has_exited() {
    let mut quest = started(
        r#"{layers: [
            {name: "A", states: {open: {transitions: [{event: "A", target: "__exit__"}]}}},
            {name: "B", states: {open: {transitions: [{event: "B", target: "__exit__"}]}}},
        ]}"#,
    );
    quest.send("A", &mut ()).unwrap();
    assert!(!quest.is_finished());
    quest.send("B", &mut ()).unwrap();
    assert!(quest.is_finished() && quest.is_running());
    quest.request("A/open", &mut ()).unwrap();
    assert!(!quest.is_finished());
}

#[test]
fn changed_gives_only_what_changed_since_it_was_last_asked() {
    let mut lamp = started(LAMP);
    lamp.hold("glow", 0.0).unwrap();
    assert_eq!(changes(&mut lamp), ["glow=0", "size=3"]);
    lamp.update(ms(16), &mut ());
    assert_eq!(changes(&mut lamp), [""; 0]);
    lamp.send("ON", &mut ()).unwrap();
    assert_eq!(changes(&mut lamp), ["label=on"]);
    lamp.update(ms(50), &mut ());
    assert_eq!(changes(&mut lamp), ["glow=0.5"]);
    lamp.update(ms(500), &mut ());
    assert_eq!(changes(&mut lamp), ["glow=1"]);
    assert_eq!(changes(&mut lamp), [""; 0]);
}

#[test]
fn changed_keeps_what_was_not_taken_from_it() {
    let mut lamp = started(LAMP);
    lamp.send("ON", &mut ()).unwrap();
    assert!(lamp.changed().next().is_some());
    assert_eq!(lamp.changed().count(), 2);
}

#[test]
fn changed_follows_held_strings_by_their_text() {
    let mut lamp = started(LAMP);
    lamp.hold("label", "dark").unwrap();
    assert_eq!(changes(&mut lamp), ["label=dark", "size=3"]);
    lamp.hold("label", Arc::<str>::from("dark")).unwrap();
    assert_eq!(changes(&mut lamp), [""; 0]);
    lamp.hold("label", Arc::<str>::from("dim")).unwrap();
    assert_eq!(changes(&mut lamp), ["label=dim"]);
    lamp.hold("label", "on").unwrap();
    assert_eq!(changes(&mut lamp), ["label=on"]);
    lamp.send("ON", &mut ()).unwrap();
    assert_eq!(changes(&mut lamp), ["glow=1"]);
}

#[test]
fn nan_and_the_infinities_are_refused_and_change_nothing() {
    let mut lamp = started(LAMP);
    lamp.hold("glow", 0.25).unwrap();
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        assert_eq!(lamp.set("power", bad).unwrap_err().kind(), ErrorKind::NotFinite);
        assert_eq!(lamp.hold("glow", bad).unwrap_err().kind(), ErrorKind::NotFinite);
    }
    assert_eq!(lamp.get("power"), Ok(2.0));
    assert_eq!(lamp.value("glow"), Ok(Some(Value::Number(0.25))));
}

#[test]
fn an_unknown_name_is_refused_and_quoted() {
    let mut lamp = started(LAMP);
    let errors = [
        lamp.send("nope", &mut ()).unwrap_err(),
        lamp.request("nope", &mut ()).unwrap_err(),
        lamp.restart("nope", &mut ()).unwrap_err(),
        lamp.set("nope", true).unwrap_err(),
        lamp.fire("nope").unwrap_err(),
        lamp.hold("nope", 1.0).unwrap_err(),
        lamp.value("nope").unwrap_err(),
        lamp.is_active("nope").unwrap_err(),
        lamp.previous("nope").unwrap_err(),
    ];
    for error in errors {
        assert_eq!(error.kind(), ErrorKind::UnknownName);
        assert!(error.to_string().contains("`nope`"), "{error}");
    }
    let long = lamp.fire(&"é".repeat(99)).unwrap_err().to_string();
    assert!(long.contains("é…"), "{long}");
}

#[test]
fn a_value_of_the_wrong_type_is_refused() {
    let mut lamp = started(LAMP);
    let errors = [
        lamp.set("power", true).unwrap_err(),
        lamp.set("lit", 1.0).unwrap_err(),
        lamp.get::<f32>("tap").unwrap_err(),
        lamp.fire("lit").unwrap_err(),
        lamp.hold("glow", "bright").unwrap_err(),
        lamp.chart().bool("power").unwrap_err(),
    ];
    assert_eq!(errors.map(|error| error.kind()), [ErrorKind::WrongType; 6]);
    assert_eq!((lamp.get("power"), lamp.get("lit")), (Ok(2.0), Ok(false)));
}

#[test]
fn an_id_from_another_chart_goes_by_its_name_or_is_refused() {
    let other = chart(
        r#"{
            inputs: [{name: "lit", type: "number"}, {name: "power", type: "number"}],
            events: ["BREAK", "ON"],
            states: {on: {}, broken: {}},
        }"#,
    );
    let mut lamp = started(LAMP);
    lamp.set(other.number("power").unwrap(), 7.0).unwrap();
    assert_eq!(lamp.get("power"), Ok(7.0));
    assert_eq!(lamp.send(other.event("ON").unwrap(), &mut ()).unwrap().outcome, Outcome::Taken);
    assert_eq!(lamp.is_active(other.state("on").unwrap()), Ok(true));

    let errors = [
        lamp.set(other.number("lit").unwrap(), 1.0).unwrap_err(),
        lamp.send(other.event("BREAK").unwrap(), &mut ()).unwrap_err(),
        lamp.request(other.state("broken").unwrap(), &mut ()).unwrap_err(),
    ];
    assert_eq!(errors.map(|error| error.kind()), [ErrorKind::UnknownName; 3]);
}

#[test]
fn a_clone_goes_its_own_way_on_another_thread() {
    fn share<T: Clone + Send + Sync + 'static>(value: &T) -> T {
        value.clone()
    }
    let lamp = Instance::new(&share::<Chart>(&chart(LAMP)));
    let mut copy = share(&lamp);
    let thread = std::thread::spawn(move || {
        copy.start(&mut ());
        copy
    });
    assert!(thread.join().unwrap().is_running());
    assert!(!lamp.is_running());
}
