//! Once an instance exists, no call on it allocates.

use std::hint::black_box;
use std::sync::Arc;
use std::time::Duration;

use allocation_counter::measure;
use kinestate::{Action, Context, Cue, Guard, Host, Instance, State};

use crate::invariants::{for_each_case, require_at_least};
use crate::support::{chart, started};
use kinestate_random::Style;

/// A host that uses its context, and keeps only counts.
#[derive(Default)]
struct Busy {
    resumes: usize,
    cues: usize,
    actions: usize,
}

impl Host for Busy {
    fn enter(&mut self, state: State<'_>, context: &mut Context<'_>) {
        black_box((state.name(), context.source(), context.target(), context.event()));
    }

    fn resume(&mut self, _: State<'_>, context: &mut Context<'_>) {
        self.resumes += 1;
        black_box(context.suspended_states().count());
    }

    fn update(&mut self, state: State<'_>, _: Duration, context: &mut Context<'_>) {
        black_box(context.time_in(state).unwrap());
        assert!(context.request("nope").is_err());
    }

    fn guard(&mut self, _: Guard<'_>, context: &Context<'_>) -> bool {
        context.get("flag").unwrap()
    }

    fn action(&mut self, _: Action<'_>, context: &mut Context<'_>) {
        self.actions += 1;
        context.send("B").unwrap();
        context.fire("jump").unwrap();
    }

    fn cue(&mut self, cue: Cue<'_>, state: State<'_>, context: &mut Context<'_>) {
        self.cues += 1;
        if black_box(cue).name == "step" {
            context.restart(state).unwrap();
        }
    }
}

fn read_everything(machine: &Instance) {
    let chart = machine.chart();
    black_box((machine.is_running(), machine.is_finished(), machine.overflows()));
    black_box((machine.active_states().count(), machine.suspended_states().count()));
    black_box((machine.get::<f32>("n").unwrap(), machine.get::<bool>("tap").unwrap()));
    for state in chart.states() {
        black_box((machine.is_active(state.name()).unwrap(), machine.time_in(state).unwrap()));
    }
    for region in chart.regions() {
        black_box((machine.active(region).unwrap(), machine.previous(region).unwrap()));
    }
    for property in chart.properties() {
        black_box(machine.value(property).unwrap());
    }
}

#[test]
fn the_counter_sees_an_instance_being_made() {
    let chart = chart("{states: {idle: {}}}");
    assert!(measure(|| drop(black_box(Instance::new(&chart)))).count_total > 0);
}

#[test]
fn no_call_on_a_random_machine_allocates() {
    let (mut host, mut overflows, mut changes) = (Busy::default(), 0, 0);
    for_each_case(&[Style::Ordinary, Style::Extreme], |_, chart, calls| {
        let mut machine = Instance::new(chart);
        for call in calls {
            let counted = measure(|| {
                let report = call.make(&mut machine, &mut host);
                overflows += usize::from(report.is_some_and(|report| report.overflowed));
                changes += machine.changed().count();
                read_everything(&machine);
            });
            assert_eq!(counted.count_total, 0, "{call:?}");
        }
    });
    require_at_least(200, "resumes", host.resumes);
    require_at_least(5_000, "cues", host.cues);
    require_at_least(1_000, "actions", host.actions);
    require_at_least(50, "overflows", overflows);
    require_at_least(20_000, "changes", changes);
}

#[test]
fn neither_a_refused_call_nor_a_held_string_allocates() {
    let mut machine = started(
        r#"{inputs: [{name: "n", type: "number"}], states: {a: {properties: {x: 1, label: "a"}}}}"#,
    );
    let foreign = chart("{states: {elsewhere: {}}}").state("elsewhere").unwrap();
    let (long, shared) = ("name".repeat(100), Arc::<str>::from("shared"));
    let counted = measure(|| {
        let errors = [
            machine.send(&long, &mut ()).err(),
            machine.request(foreign, &mut ()).err(),
            machine.restart("nope", &mut ()).err(),
            machine.set("n", f32::NAN).err(),
            machine.set("n", true).err(),
            machine.get::<bool>("n").err(),
            machine.fire("n").err(),
            machine.hold("x", f32::INFINITY).err(),
            machine.hold("x", "text").err(),
            machine.value("nope").err(),
            machine.time_in("nope").err(),
            machine.active("nope").err(),
        ];
        assert!(errors.iter().all(Option::is_some));
        machine.hold("label", shared.clone()).unwrap();
        machine.hold("label", "static").unwrap();
    });
    assert_eq!(counted.count_total, 0);
}
