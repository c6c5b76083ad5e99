//! Every scenario meets its `expect` lines, and gives the same trace through a game's calls and a crowd.
//!
//! No machine is compiled by a macro here, so this is the quick test to run after changing a rule.

mod common;

use std::any::Any;
use std::time::Duration;

use common::{Frame, Journal, Subject, compare, script};
use kinestate::{
    Action, Chart, Context, Crowd, CrowdHost, Cue, Guard, Host, Instance, InstanceId, Outcome,
    Pointer, State, Value,
};
use kinestate_compiler::document::Scalar;
use kinestate_core::EventFields;
use kinestate_core::tables::{EventIndex, TableIndex};
use kinestate_scenario::{CallKind, Session, SessionEvent};

/// Panics with each `expect` that fails, under the comment in which the scenario states its rule.
fn check_expectations(scenario: &str) {
    let script = script(scenario);
    let (mut session, mut failures) = (Session::new(&script.chart), String::new());
    session.play(&Session::START, &mut |_, _| Ok(())).unwrap();
    for step in &script.steps {
        let played = session.play(&step.operation, &mut |_, session_event| {
            if let SessionEvent::Checked(Err(failure)) = session_event {
                failures += &format!("{}\n", failure.at(&script, step));
            }
            Ok(())
        });
        played.unwrap();
    }
    let text = std::fs::read_to_string(scenario).unwrap();
    let rule: Vec<_> = text.lines().take_while(|line| line.starts_with('#')).collect();
    assert!(failures.is_empty(), "{}\n{failures}", rule.join("\n"));
}

macro_rules! state_hooks {
    (Host: $($hook:ident)*) => {$(
        fn $hook(&mut self, state: State<'_>, _: &mut Context<'_>) {
            self.log.push(format!("{} {state}", stringify!($hook)));
        }
    )*};
    (CrowdHost: $($hook:ident)*) => {$(
        fn $hook(&mut self, id: InstanceId, state: State<'_>, context: &mut Context<'_>) {
            self.journal_of(id).$hook(state, context);
        }
    )*};
}

impl Host for Journal {
    state_hooks!(Host: enter exit suspend resume);

    fn guard(&mut self, guard: Guard<'_>, _: &Context<'_>) -> bool {
        self.answers[guard.index()]
    }

    fn action(&mut self, action: Action<'_>, _: &mut Context<'_>) {
        self.log.push(self.actions[action.index()].clone());
    }

    fn cue(&mut self, cue: Cue<'_>, _: State<'_>, _: &mut Context<'_>) {
        self.log.push(format!("cue {}", cue.name));
    }
}

fn event(chart: &Chart, id: impl TableIndex) -> kinestate::EventId {
    chart.events().nth(id.index()).unwrap().id()
}

fn fields(chart: &Chart, event: EventIndex, values: EventFields) -> Vec<(&str, f32)> {
    let names = chart.compiled().names.fields[event.index()].iter();
    names.enumerate().map(|(index, name)| (name, values.get(index))).collect()
}

/// The names of an enum input and of one of its values.
fn enum_value(chart: &Chart, input: usize, position: usize) -> (&str, &str) {
    let names = &chart.compiled().names;
    (names.inputs.name(input), names.values[input].name(position))
}

fn state(chart: &Chart, id: impl TableIndex) -> kinestate::StateId {
    chart.states().nth(id.index()).unwrap().id()
}

/// Without debug assertions, `send` and `update` run copies of the engine that the scenario player does not.
impl Subject for Instance {
    fn call(&mut self, call: CallKind, journal: &mut Journal) -> Option<Outcome> {
        let report = match call {
            CallKind::Start => self.start(journal),
            CallKind::Send(id, EventFields::NONE) => {
                self.send(event(self.chart(), id), journal).unwrap()
            }
            CallKind::Send(id, values) => {
                let chart = self.chart().clone();
                self.send_with(event(&chart, id), &fields(&chart, id, values), journal).unwrap()
            }
            CallKind::Request(id) => self.request(state(self.chart(), id), journal).unwrap(),
            CallKind::Restart(id) => self.restart(state(self.chart(), id), journal).unwrap(),
            CallKind::Update(dt) => self.update(Duration::from_micros(dt), journal),
            CallKind::Stop | CallKind::Reset => {
                if call == CallKind::Stop {
                    self.stop(journal)
                } else {
                    self.reset()
                }
                return None;
            }
        };
        Some(report.outcome)
    }

    fn write(&mut self, input: usize, value: Scalar) {
        let chart = self.chart().clone();
        let name = chart.compiled().names.inputs.name(input);
        _ = match value {
            Scalar::Bool(flag) => self.set(name, flag),
            Scalar::Number(number) => self.set(name, number),
        };
    }

    fn choose(&mut self, input: usize, position: usize) {
        let chart = self.chart().clone();
        let (input, value) = enum_value(&chart, input, position);
        self.set_enum(input, value).unwrap();
    }

    fn reseed(&mut self, seed: u64) {
        self.seed(seed);
    }

    fn point(&mut self, pointer: Pointer) {
        self.pointer(pointer);
    }

    fn supply(&mut self, property: usize, value: Value<'static>) {
        let property = self.chart().properties().nth(property).unwrap().id();
        _ = match (value.as_number(), value.as_bool()) {
            (Some(number), _) => self.hold(property, number),
            (_, Some(flag)) => self.hold(property, flag),
            _ => self.hold(property, value.as_text().unwrap()),
        };
    }

    fn frame(&self) -> Frame {
        Frame::of(self)
    }

    fn snapshot(&self) -> Box<dyn Any> {
        Box::new(Instance::snapshot(self))
    }

    fn roll_back(&mut self, snapshot: &dyn Any) {
        self.restore(snapshot.downcast_ref().unwrap());
    }
}

/// Two instances of a crowd that get the same calls. The second is the one that is compared, because
/// it repeats what the crowd has learned from the first.
struct Twins {
    crowd: Crowd,
    ids: [InstanceId; 2],
    has_state_hooks: bool,
    /// True from setting a number until the next update, at which a crowd's blends follow it.
    blends_may_lag: bool,
}

struct TwinHost<'a> {
    /// By slot.
    journals: [&'a mut Journal; 2],
    has_state_hooks: bool,
}

impl TwinHost<'_> {
    fn journal_of(&mut self, id: InstanceId) -> &mut Journal {
        self.journals[id.index()]
    }
}

impl CrowdHost for TwinHost<'_> {
    state_hooks!(CrowdHost: enter exit suspend resume);

    fn has_state_hooks(&self) -> bool {
        self.has_state_hooks
    }

    fn guard(&mut self, _: InstanceId, guard: Guard<'_>, context: &Context<'_>) -> bool {
        self.journals[1].guard(guard, context)
    }

    fn action(&mut self, id: InstanceId, action: Action<'_>, _: &mut Context<'_>) {
        self.journal_of(id).log.push(format!("do {action}"));
    }

    fn cue(&mut self, id: InstanceId, cue: Cue<'_>, state: State<'_>, context: &mut Context<'_>) {
        self.journal_of(id).cue(cue, state, context);
    }
}

impl Twins {
    fn new(chart: &Chart, has_state_hooks: bool) -> Self {
        let mut crowd = Crowd::new(chart);
        let ids = [crowd.spawn_stopped(), crowd.spawn_stopped()];
        let mut twins = Self { crowd, ids, has_state_hooks, blends_may_lag: false };
        twins.reseed(0);
        twins
    }

    fn edit(&mut self, edit: impl Fn(&mut Instance)) {
        for id in self.ids {
            self.crowd.edit(id, &edit).unwrap();
        }
    }
}

impl Subject for Twins {
    fn call(&mut self, call: CallKind, journal: &mut Journal) -> Option<Outcome> {
        let (crowd, ids, has_state_hooks) = (&mut self.crowd, self.ids, self.has_state_hooks);
        let (chart, mut ignored) = (crowd.chart().clone(), Journal::default());
        ignored.actions.clone_from(&journal.actions);
        ignored.answers.clone_from(&journal.answers);
        let host = &mut TwinHost { journals: [&mut ignored, journal], has_state_hooks };
        let [_, report] = match call {
            CallKind::Start => ids.map(|id| crowd.start(id, host)),
            CallKind::Send(sent, values) => ids.map(|id| {
                crowd.send_with(id, event(&chart, sent), &fields(&chart, sent, values), host)
            }),
            CallKind::Request(to) => ids.map(|id| crowd.request(id, state(&chart, to), host)),
            CallKind::Restart(to) => ids.map(|id| crowd.restart(id, state(&chart, to), host)),
            CallKind::Update(dt) => {
                crowd.update(Duration::from_micros(dt), host);
                self.blends_may_lag = false;
                return None;
            }
            CallKind::Stop | CallKind::Reset => {
                for id in ids {
                    let journal = host.journal_of(id);
                    crowd.edit(id, |instance| instance.call(call, journal)).unwrap();
                    // A lent instance calls every hook.
                    journal.log.retain(|entry| has_state_hooks || entry.starts_with("do "));
                }
                return None;
            }
        };
        Some(report.unwrap().outcome)
    }

    fn write(&mut self, input: usize, value: Scalar) {
        let chart = self.crowd.chart().clone();
        let name = chart.compiled().names.inputs.name(input);
        self.blends_may_lag |= matches!(value, Scalar::Number(_));
        for id in self.ids {
            _ = match value {
                Scalar::Bool(flag) => self.crowd.set(id, name, flag),
                Scalar::Number(number) => self.crowd.set(id, name, number),
            };
        }
    }

    fn choose(&mut self, input: usize, position: usize) {
        let chart = self.crowd.chart().clone();
        let (input, value) = enum_value(&chart, input, position);
        self.blends_may_lag = true;
        self.ids.into_iter().for_each(|id| self.crowd.set_enum(id, input, value).unwrap());
    }

    fn reseed(&mut self, seed: u64) {
        self.ids.into_iter().for_each(|id| self.crowd.seed(id, seed).unwrap());
    }

    fn point(&mut self, pointer: Pointer) {
        self.edit(|instance| instance.point(pointer));
    }

    fn supply(&mut self, property: usize, value: Value<'static>) {
        self.edit(|instance| instance.supply(property, value));
    }

    /// The values are the crowd's own, which it works out apart from the engine.
    fn frame(&self) -> Frame {
        let (crowd, id) = (&self.crowd, self.ids[1]);
        let frame = Frame::of(&crowd.instance(id).unwrap());
        if self.blends_may_lag {
            return frame;
        }
        let value =
            |property| Some(format!("{property} {:?}", crowd.value(id, property).unwrap()?));
        let values = crowd.chart().properties().filter_map(value).collect();
        Frame { values, ..frame }
    }

    fn renew(&mut self) {
        let expected = self.frame().clips;
        assert_eq!(common::describe(self.crowd.clips(self.ids[1]).unwrap()), expected);
    }

    fn snapshot(&self) -> Box<dyn Any> {
        Box::new(self.crowd.snapshot())
    }

    fn roll_back(&mut self, snapshot: &dyn Any) {
        self.crowd.restore(snapshot.downcast_ref().unwrap());
    }

    fn has_state_hooks(&self) -> bool {
        self.has_state_hooks
    }
}

macro_rules! case {
    ($name:ident, $scenario:literal, $($for_typed_machines:tt)*) => {
        mod $name {
            use super::*;

            #[test]
            fn expectations() {
                check_expectations($scenario);
            }

            #[test]
            fn instance() {
                let script = script($scenario);
                compare(&script, &mut Instance::new(&script.chart));
            }

            #[test]
            fn crowd() {
                let script = script($scenario);
                compare(&script, &mut Twins::new(&script.chart, true));
                compare(&script, &mut Twins::new(&script.chart, false));
            }
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/cases.rs"));
