//! What a restore reports after an edit of the machine, and how it catches up with one.

use kinestate::{Dropped, Instance, Save, Value};

use crate::support::{Log, chart, in_memory, ms, names, started};

/// The machine `text` after the event `GO`.
fn after_go(text: &str) -> Instance {
    let mut machine = started(text);
    machine.send("GO", &mut ()).unwrap();
    machine
}

fn restored(old: &Instance, text: &str) -> (Instance, Vec<Dropped>) {
    let mut machine = Instance::new(&chart(text));
    let dropped = Save::of(old).to_string().parse::<Save>().unwrap().restore(&mut machine);
    (machine, dropped)
}

/// The log and the report of [`Save::restore_with`].
fn caught_up(old: &Instance, text: &str) -> (Vec<String>, Vec<Dropped>) {
    let mut log = Log::default();
    let dropped = Save::of(old).restore_with(&mut Instance::new(&chart(text)), &mut log);
    (log.take(), dropped)
}

const LAYERS: &str = "{layers: [
    {name: 'A', states: {a: {transitions: [{event: 'GO', target: '__exit__'}]}}},
    {name: 'B', states: {b: {transitions: [{event: 'X', target: '__exit__'}]}}}
]}";

#[test]
fn a_finished_region_starts_afresh_only_if_it_can_no_longer_finish() {
    let (machine, dropped) = restored(&after_go(LAYERS), &LAYERS.replacen("__exit__", "a", 1));
    assert_eq!(names(machine.active_states()), ["A/a", "B/b"]);
    assert_eq!(dropped, [Dropped::Finished("A".into())]);

    let by_wildcard = LAYERS.replace("{a: {", "{a: {}, __any__: {");
    let (machine, dropped) = restored(&after_go(LAYERS), &by_wildcard);
    assert_eq!((names(machine.active_states()), dropped), (vec!["B/b"], vec![]));
}

#[test]
fn a_layer_with_the_path_of_an_inactive_state_has_not_finished() {
    let old = after_go(
        "{states: {A: {states: {a: {}}, transitions: [{event: 'GO', target: 'z'}]}, z: {}}}",
    );
    let (machine, dropped) = restored(&old, LAYERS);
    assert_eq!(names(machine.active_states()), ["A/a", "B/b"]);
    assert!(dropped.contains(&Dropped::NewRegion("A".into())), "{dropped:?}");
}

/// A machine whose state `intro` finishes on `GO`, and has `transitions`.
fn intro(transitions: &str) -> String {
    format!(
        "{{inputs: [{{name: 'ready', type: 'bool'}}], states: {{
            intro: {{states: {{logo: {{transitions: [{{event: 'GO', target: '__exit__'}}]}}}}, transitions: [{transitions}]}},
            menu: {{}}
        }}}}"
    )
}

#[test]
fn a_done_transition_that_was_added_is_reported_and_can_be_taken() {
    let (old, edited) = (after_go(&intro("")), intro("{event: '__done__', target: 'menu'}"));
    let (machine, dropped) = restored(&old, &edited);
    assert_eq!(names(machine.active_states()), ["intro"]);
    assert_eq!(dropped, [Dropped::Done("intro".into())]);
    assert_eq!(caught_up(&old, &edited), (vec!["exit intro".into(), "enter menu".into()], dropped));
}

#[test]
fn a_done_is_sent_after_a_reload_that_adds_its_condition_but_never_twice() {
    let guarded = intro("{event: '__done__', when: 'ready', target: 'menu'}");
    for (before, state) in [(intro(""), "menu"), (guarded.clone(), "intro")] {
        let mut machine = after_go(&before);
        machine.set("ready", true).unwrap();
        let dropped = machine.reload_with(&chart(&guarded), &mut ());
        assert_eq!(names(machine.active_states()), [state]);
        assert_eq!(dropped.is_empty(), state == "intro");
    }
}

#[test]
fn a_state_whose_last_unfinished_region_is_removed_is_done() {
    let text = |more| {
        format!(
            "{{states: {{intro: {{
                layers: [{{name: 'A', states: {{a: {{transitions: [{{event: 'GO', target: '__exit__'}}]}}}}}}{more}],
                transitions: [{{event: '__done__', actions: ['do cheer']}}]
            }}}}}}"
        )
    };
    let (log, dropped) = caught_up(&after_go(&text(", {name: 'B', states: {b: {}}}")), &text(""));
    assert_eq!(log, ["do cheer"]);
    assert_eq!(dropped, [Dropped::State("intro/B/b".into()), Dropped::Done("intro".into())]);
}

#[test]
fn a_value_of_a_type_that_its_property_no_longer_has_is_dropped() {
    let text = "{states: {a: {properties: {p: true, q: 5, r: 'a.png', s: 2}, transitions: [{event: 'GO', target: 'b'}]}, b: {}}}";
    let edited = text.replace("true", "1").replace('5', "'x.png'").replace("'a.png'", "false");
    let mut stopped = started(text);
    stopped.stop(&mut ());
    for old in [after_go(text), stopped] {
        let (machine, dropped) = restored(&old, &edited);
        assert_eq!(dropped, ["p", "q", "r"].map(|path| Dropped::Held(path.into())));
        let values = ["p", "q", "r", "s"].map(|path| machine.value(path).unwrap());
        assert_eq!(values, [None, None, None, Some(Value::Number(2.0))]);
    }
}

#[test]
fn the_fade_of_a_property_that_is_no_longer_a_number_is_dropped() {
    let text = "{states: {a: {properties: {p: 7}, transitions: [{event: 'GO', target: 'b', duration: 1}]}, b: {properties: {p: 8}}}}";
    let (_, dropped) = restored(&after_go(text), &text.replace(['7', '8'], "true"));
    assert_eq!(dropped, [Dropped::Fade("p".into())]);
}

#[test]
fn a_trigger_that_has_outlived_its_new_buffer_is_dropped() {
    let text = |buffer| {
        format!("{{inputs: [{{name: 'jump', type: 'trigger'{buffer}}}], states: {{a: {{}}}}}}")
    };
    let mut old = started(&text(", buffer: 1"));
    old.fire("jump").unwrap();
    old.update(ms(500), &mut ());
    for (buffer, kept) in [("", false), (", buffer: 0.4", false), (", buffer: 0.5", true)] {
        let (machine, dropped) = restored(&old, &text(buffer));
        assert_eq!((machine.get("jump"), dropped.is_empty()), (Ok(kept), kept), "{buffer}");
    }
}

#[test]
fn the_phase_of_a_state_that_no_longer_blends_is_dropped() {
    let text = "{inputs: [{name: 'v', type: 'number'}], states: {run: {type: 'blend1d', blendInput: 'v', blendStates: [{timeline: 'run.estl'}]}}}";
    let files = [("run.estl", r#"{"duration": 1, "tracks": []}"#)];
    let mut old = Instance::new(&in_memory(&files).parse("hero.json", text).unwrap());
    old.start(&mut ());
    old.update(ms(300), &mut ());
    assert_eq!(
        restored(&old, "{inputs: [{name: 'v', type: 'number'}], states: {run: {}}}").1,
        [Dropped::Phase("run".into())]
    );
}

const UNARMED: &str = "{layers: [{name: 'Body', states: {Idle: {}}}]}";
const ARMED: &str = "{inputs: [{name: 'ammo', type: 'number'}], layers: [
    {name: 'Body', states: {Idle: {}}},
    {name: 'Gun', states: {loaded: {onEnter: ['set ammo 6', 'send ARM'], states: {safe: {}}}}},
    {name: 'Hud', states: {off: {transitions: [{event: 'ARM', target: 'on'}]}, on: {}}}
]}";

#[test]
fn new_regions_are_reported_and_are_entered_together_on_request() {
    let (machine, dropped) = restored(&started(UNARMED), ARMED);
    assert_eq!(dropped, ["Gun", "Hud"].map(|path| Dropped::NewRegion(path.into())));
    assert_eq!(machine.get("ammo"), Ok(0.0));

    let (mut machine, mut log) = (started(UNARMED), Log::default());
    assert_eq!(machine.reload_with(&chart(ARMED), &mut log), dropped);
    assert_eq!(
        log.take(),
        [
            "enter Gun/loaded",
            "enter Gun/loaded/safe",
            "enter Hud/off",
            "exit Hud/off",
            "enter Hud/on"
        ]
    );
    assert_eq!(machine.checksum(), started(ARMED).checksum());
    assert_eq!(caught_up(&machine, ARMED), (vec![], vec![]));
}

#[test]
fn a_region_whose_state_is_gone_is_entered_on_request() {
    let (log, dropped) = caught_up(&started(UNARMED), &UNARMED.replace("Idle", "Stand"));
    assert_eq!(log, ["enter Body/Stand"]);
    assert_eq!(dropped, [Dropped::State("Body/Idle".into())]);
}

#[test]
fn a_typed_machine_catches_up_too() {
    kinestate::machine! { Lamp { Dark {} Lit {} } }
    struct Entered(Vec<LampState>);
    impl LampHost for Entered {
        fn enter(&mut self, state: LampState, _: &mut LampContext<'_>) {
            self.0.push(state);
        }
    }
    let (mut lamp, mut entered) = (Lamp::new(), Entered(Vec::new()));
    let dropped = Save::of(&started(UNARMED)).restore_with(&mut lamp, &mut entered);
    assert_eq!(dropped, [Dropped::NewRegion(String::new()), Dropped::State("Body/Idle".into())]);
    assert_eq!(entered.0, [LampState::Dark]);
}
