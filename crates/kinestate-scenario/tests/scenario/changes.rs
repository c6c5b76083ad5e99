//! The change tracker misses nothing, and lists little.

use std::collections::BTreeMap;

use kinestate::view::MachineView;
use kinestate::{Instance, Recorder, Value};
use kinestate_core::tables::{InputIndex, PropertyIndex, TableIndex};
use kinestate_random::{Random, Style};
use kinestate_scenario::ChangeTracker;

use crate::support::{load, play, random_scenario};
use crate::whimsy::{Whimsical, play_at_random};

#[test]
fn reading_only_what_is_listed_gives_every_value() {
    for seed in 0..12 {
        let mut random = Random::new(seed, Style::Ordinary);
        let chart = random.definition().chart();
        let mut game = Recorder::new(Instance::new(&chart));
        play_at_random(&mut game, &mut random, &mut Whimsical(Random::new(seed, Style::Ordinary)));
        let scenario =
            game.scenario() + "pointer down\n" + &random_scenario(&mut random, &chart, true);
        let names = &chart.compiled().names;
        let mut tracker = ChangeTracker::default();
        let (mut inputs, mut properties) = (BTreeMap::new(), BTreeMap::new());
        play(&chart, &scenario, &mut |session, session_event| {
            let instance = session.instance();
            let input = |id: InputIndex| {
                let view = MachineView::of(instance);
                (
                    id,
                    view.input(view.chart().input(names.inputs.name(id.index())).unwrap())
                        .map(Value::spelled),
                )
            };
            let property = |id: PropertyIndex| {
                (id, instance.value(names.properties.name(id.index())).unwrap().map(Value::spelled))
            };
            tracker.observe(instance, session_event);
            inputs.extend(tracker.take_inputs(instance).into_iter().map(input));
            properties.extend(tracker.take_properties(instance).into_iter().map(property));
            let all = (0..names.inputs.iter().count()).map(TableIndex::new).map(input).collect();
            assert_eq!(inputs, all, "seed {seed}, {session_event:?}");
            let all = (0..chart.properties().count()).map(TableIndex::new).map(property).collect();
            assert_eq!(properties, all, "seed {seed}, {session_event:?}");
        });
    }
}

#[test]
fn the_values_to_read_grow_in_line_with_the_scenario() {
    let reads = |size: usize| {
        let each = |item: &dyn Fn(usize) -> String| (0..size).map(item).collect::<String>();
        let inputs = each(&|n| format!("{{name: 'i{n}', type: 'number'}},"));
        let states = each(&|n| format!("s{n}: {{properties: {{'P.p{n}': 1}}}},"));
        let chart = load(&format!("{{inputs: [{inputs}], states: {{{states}}}}}"));
        let (mut tracker, mut reads) = (ChangeTracker::default(), 0);
        play(
            &chart,
            &each(&|n| format!("set i{n} 1\nrequest s{n}\n")),
            &mut |session, session_event| {
                tracker.observe(session.instance(), session_event);
                reads += tracker.take_inputs(session.instance()).len();
                reads += tracker.take_properties(session.instance()).len();
            },
        );
        reads
    };
    assert!(reads(300) <= 11 * reads(30));
}

#[test]
fn saves_share_the_properties_that_they_have_in_common() {
    let chart = load("{states: {a: {}}}");
    let bytes = |size: usize| {
        let lines: String =
            (0..size).map(|n| format!("property P.p{n} {n}\nsave s{n}\n")).collect();
        let scenario = lines + "property P.p1 7\nrestore s1\nexpect property P.p1 1";
        allocation_counter::measure(|| _ = play(&chart, &scenario, &mut |_, _| {})).bytes_max
    };
    assert!(bytes(1000) < 15 * bytes(100));
}
