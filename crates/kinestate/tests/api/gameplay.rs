//! Enums, fields, chance, cooldowns and `formerly`, in instances and in crowds.

use std::collections::HashSet;

use kinestate::{
    Chart, Crowd, CrowdSave, Dropped, ErrorKind, Instance, InstanceId, Save, SaveError,
};

use crate::support::{chart, ms, names, started};

#[test]
fn a_mistake_says_what_is_allowed() {
    let inputs =
        "inputs: [{name: 'n', type: 'number'}, {name: 'e', type: 'enum', values: ['low', 'high']}],
        events: [{name: 'HIT', fields: ['damage']}]";
    for (transition, says) in [
        ("when: 'cos(n) > 0'", "`clamp`"),
        ("when: 'min(n) > 0'", "min(a, b)"),
        ("when: 'n > 7f'", "frames"),
        ("when: 'random(0, 1) > 0'", "commands only"),
        ("when: 'e == hihg'", "`high`"),
        ("when: 'e > 0'", "`==`"),
        ("when: 'damage > 0'", "a field of `HIT`"),
        ("actions: ['send HIT { damge: 1 }']", "`damage`"),
        ("after: '1.5f'", "whole"),
        ("after: {seconds: 'n', frames: 'n'}", "`seconds`"),
        ("chance: 0, target: 'a'", "above 0"),
        ("carry: true, target: 'a'", "needs an `after`"),
    ] {
        let text = format!("{{{inputs}, states: {{a: {{transitions: [{{{transition}}}]}}}}}}");
        let error = text.parse::<Chart>().unwrap_err();
        assert!(
            error.diagnostics().len() == 1 && error.to_string().contains(says),
            "{says} in {error}"
        );
    }
}

#[test]
fn an_unknown_value_or_field_changes_nothing() {
    let mut machine = started(
        "{inputs: [{name: 'e', type: 'enum', values: ['a', 'b']}], events: ['GO'],
        states: {x: {transitions: [{event: 'GO', target: 'y'}]}, y: {}}}",
    );
    let before = machine.checksum();
    let refusals = [
        machine.set_enum("e", "c"),
        machine.set("e", 1.0),
        machine.send_with("GO", &[("f", 1.0)], &mut ()).map(drop),
    ];
    assert_eq!(
        refusals.map(|it| it.unwrap_err().kind()),
        [ErrorKind::UnknownName, ErrorKind::WrongType, ErrorKind::UnknownName]
    );
    assert_eq!(machine.checksum(), before);
}

#[test]
fn a_save_is_of_version_2_only_if_it_needs_to_be() {
    let version = |machine: &Instance| {
        serde_json::to_value(Save::of(machine)).unwrap()["kinestateSave"].clone()
    };
    let mut dash = started(
        "{states: {dash: {cooldown: 1, transitions: [{after: '2f', target: 'run'}]}, run: {}}}",
    );
    assert_eq!(version(&dash), 1);
    dash.update(ms(100), &mut ());
    assert_eq!(version(&dash), 2);
    assert_eq!(version(&started("{inputs: [{name: 'e', type: 'enum', values: ['a']}]}")), 2);
}

#[test]
fn an_enum_is_saved_by_name_and_a_cooldown_is_cut_to_its_new_length() {
    let text = |values, cooldown| {
        format!(
            "{{inputs: [{{name: 'e', type: 'enum', values: {values}}}], states: {{a: {{cooldown: {cooldown}}}, b: {{}}}}}}"
        )
    };
    let mut machine = started(&text("['x', 'y']", 2));
    machine.set_enum("e", "y").unwrap();
    machine.request("b", &mut ()).unwrap();
    assert_eq!(machine.reload(&chart(&text("['y', 'z', 'x']", 3))), []);
    assert_eq!((machine.get_enum("e"), machine.cooldown_left("a")), (Ok("y"), Ok(ms(2000))));
    let dropped = machine.reload(&chart(&text("['z']", 1)));
    assert!(
        dropped.len() == 2
            && dropped.contains(&Dropped::Input("e".into()))
            && dropped.contains(&Dropped::Cooldown("a".into()))
    );
    assert_eq!((machine.get_enum("e"), machine.cooldown_left("a")), (Ok("z"), Ok(ms(1000))));
}

#[test]
fn formerly_follows_a_state_with_what_lay_inside_it() {
    let mut old = started(
        "{inputs: [{name: 'health', type: 'number'}], states: {idle: {}, attack: {states: {wind: {}, hit: {}}}}}",
    );
    old.set("health", 7.0).unwrap();
    old.request("attack/hit", &mut ()).unwrap();
    old.update(ms(30), &mut ());
    let inside = "formerly: ['attack'], states: {wind: {}, hit: {}}";
    for (states, active) in [
        (format!("melee: {{{inside}}}"), &["melee", "melee/hit"][..]),
        (
            format!("fight: {{states: {{guard: {{}}, melee: {{{inside}}}}}}}"),
            &["fight", "fight/melee", "fight/melee/hit"],
        ),
        (
            "attack: {states: {wind: {}, strike: {formerly: ['attack/hit']}}}".into(),
            &["attack", "attack/strike"],
        ),
        // A name that is still in use means what has it now.
        (
            format!("melee: {{{inside}}}, attack: {{states: {{wind: {{}}, hit: {{}}}}}}"),
            &["attack", "attack/hit"],
        ),
    ] {
        let mut new = old.clone();
        let edited = chart(&format!(
            "{{inputs: [{{name: 'hp', type: 'number', formerly: ['health']}}], states: {{idle: {{}}, {states}}}}}"
        ));
        assert_eq!(new.reload(&edited), [], "{states}");
        assert_eq!((names(new.active_states()), new.get("hp")), (active.into(), Ok(7.0)));
        assert!(active.iter().all(|&state| new.time_in(state) == Ok(Some(ms(30)))));
    }
}

#[test]
fn formerly_keeps_a_history_that_now_lies_deeper() {
    let machine = |inside: &str| {
        format!(
            "{{states: {{z: {{transitions: [{{event: 'BACK', target: 'p', history: 'deep'}}]}}, p: {{{inside}}}}}}}"
        )
    };
    let mut old = started(&machine("states: {a: {}, b: {}}"));
    ["p/b", "z"].into_iter().for_each(|state| _ = old.request(state, &mut ()));
    for (inside, state) in [
        ("states: {a: {}, w: {states: {first: {}, b: {formerly: ['p/b']}}}}", "p/w/b"),
        ("layers: [{name: 'L', states: {a: {}, b: {formerly: ['p/b']}}}]", "p/L/b"),
    ] {
        let mut new = old.clone();
        assert_eq!(new.reload(&chart(&machine(inside))), []);
        new.send("BACK", &mut ()).unwrap();
        assert_eq!(new.is_active(state), Ok(true));
    }
}

#[test]
fn a_new_state_around_several_has_the_longest_of_their_times() {
    let push = "transitions: [{event: 'P', target: 'm', push: true}]";
    let mut machine = started(&format!("{{states: {{g: {{{push}}}, m: {{}}}}}}"));
    machine.update(ms(10), &mut ());
    machine.send("P", &mut ()).unwrap();
    machine.update(ms(20), &mut ());
    let wrapped = format!(
        "{{states: {{w: {{states: {{g: {{formerly: ['g'], {push}}}, m: {{formerly: ['m']}}}}}}}}}}"
    );
    assert_eq!(machine.reload(&chart(&wrapped)), []);
    assert_eq!(
        ["w", "w/g", "w/m"].map(|it| machine.time_in(it).unwrap()),
        [20, 10, 20].map(|it| Some(ms(it)))
    );
}

const SHEEP: &str = "{inputs: [{name: 'wait', type: 'number'}], states: {
    graze: {onEnter: ['set wait random(1, 2)'], transitions: [{after: {seconds: 'wait'}, target: 'bleat'}]},
    bleat: {cooldown: 5, transitions: [{after: '1f', target: 'graze'}]}
}}";

fn herd(count: usize) -> (Crowd, Vec<InstanceId>) {
    let mut crowd = Crowd::new(&chart(SHEEP));
    let ids = (0..count).map(|_| crowd.spawn(&mut ())).collect();
    (crowd, ids)
}

#[test]
fn each_instance_has_its_own_seed_and_gets_it_again_after_a_rollback() {
    let (mut crowd, ids) = herd(100);
    let wait = |crowd: &Crowd, id| crowd.get::<f32>(id, "wait").unwrap().to_bits();
    let mut waits: HashSet<_> = ids.iter().map(|&id| wait(&crowd, id)).collect();
    crowd.despawn(ids[3]);
    let snapshot = crowd.snapshot();
    let [first, again] = [(); 2].map(|()| {
        crowd.restore(&snapshot);
        let heir = crowd.spawn(&mut ());
        wait(&crowd, heir)
    });
    waits.insert(first);
    assert_eq!((waits.len(), first), (101, again));
}

#[test]
fn an_instance_sleeps_through_a_time_from_data_and_a_cooldown() {
    let (mut crowd, _) = herd(100);
    let (mut awake, mut bleats) = (0, 0);
    for _ in 0..800 {
        crowd.update(ms(10), &mut ());
        awake += crowd.awake();
        bleats += crowd
            .transitions()
            .filter(|it| it.target.is_some_and(|it| it.name() == "bleat"))
            .count();
    }
    assert!(bleats == 200 && awake < 100 * 20, "{bleats} bleats, {awake} awake");
}

#[test]
fn a_restored_crowd_goes_on_as_the_saved_one_does() {
    let (mut crowd, ids) = herd(5000);
    crowd.update(ms(1500), &mut ());
    ids.iter().step_by(7).for_each(|&id| _ = crowd.despawn(id));
    let text = CrowdSave::of(&crowd).to_string();
    let (mut later, _) = herd(3);
    assert_eq!(text.parse::<CrowdSave>().unwrap().restore(&mut later), []);
    for _ in 0..8 {
        assert_eq!(later.spawn(&mut ()), crowd.spawn(&mut ()));
        let before = crowd.checksum();
        [&mut crowd, &mut later].into_iter().for_each(|it| it.update(ms(900), &mut ()));
        assert!(later.checksum() == crowd.checksum() && crowd.checksum() != before);
        assert!(
            later
                .ids_in("bleat")
                .unwrap()
                .eq(crowd.ids().filter(|&id| crowd.is_active(id, "bleat").unwrap()))
        );
    }
    assert!(
        !later.contains(ids[0]) && later.contains(InstanceId::from_bits(ids[1].to_bits()).unwrap())
    );
}

#[test]
fn an_edit_that_adds_a_draw_gives_each_instance_its_own_seed() {
    let mut reloaded = Crowd::new(&chart("{states: {bleat: {}}}"));
    let ids = [(); 20].map(|()| reloaded.spawn(&mut ()));
    let (save, (mut restored, _)) = (CrowdSave::of(&reloaded), herd(0));
    save.restore(&mut restored);
    reloaded.reload(restored.chart());
    assert_eq!(reloaded.checksum(), restored.checksum());
    reloaded.update(ms(20), &mut ());
    let waits = ids.map(|id| reloaded.get::<f32>(id, "wait").unwrap().to_bits());
    assert_eq!(HashSet::from(waits).len(), 20);
}

#[test]
fn an_update_hook_follows_a_state_whose_parent_is_renamed() {
    struct Count(usize);
    impl kinestate::CrowdHost for Count {
        fn update(
            &mut self,
            _: InstanceId,
            _: kinestate::State<'_>,
            _: std::time::Duration,
            _: &mut kinestate::Context<'_>,
        ) {
            self.0 += 1;
        }
    }
    let mut crowd =
        Crowd::with_update_hooks(&chart("{states: {a: {states: {walk: {}}}}}"), ["a/walk"])
            .unwrap();
    crowd.spawn(&mut ());
    crowd.reload(&chart("{states: {b: {formerly: ['a'], states: {walk: {}}}}}"));
    let mut count = Count(0);
    crowd.update(ms(1), &mut count);
    assert_eq!(count.0, 1);
}

#[test]
fn files_that_use_the_new_syntax_in_another_sense_still_load() {
    assert!(chart("{states: {a: {onEnter: ['send fx{1}']}}}").event("fx{1}").is_ok());
    let timeline = [("t", "{duration: 1, frameRate: 'auto', clip: {id: 3}}")];
    let chart =
        crate::support::in_memory(&timeline).parse("m", "{states: {a: {timeline: 't'}}}").unwrap();
    assert_eq!(chart.warnings().len(), 2);
}

#[test]
fn a_damaged_crowd_save_is_refused() {
    let (mut crowd, ids) = herd(2);
    crowd.despawn(ids[0]);
    let save = CrowdSave::of(&crowd);
    let text = save.to_string();
    for at in 0..text.len() {
        assert!(
            matches!(text[..at].parse::<CrowdSave>(), Err(SaveError::Unreadable { .. })),
            "{at}"
        );
        let mut bytes = text.clone().into_bytes();
        bytes[at] ^= 1;
        let read = String::from_utf8(bytes).unwrap().parse::<CrowdSave>();
        assert!(read.is_err() || read.as_ref() == Ok(&save), "{at}");
    }
}
