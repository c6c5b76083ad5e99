//! Every scenario, through `include_machine!` and through the loaded chart, gives the same trace.
//!
//! The typed side uses only what a game would: the generated methods, enums and host trait.
//! After every line it is saved, and goes on as a new instance.

use std::any::Any;
use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

use kinestate::{Loader, Outcome, Pointer, Save, Value};
use kinestate_compiler::document::{Literal, Scalar};
use kinestate_compiler::scenario::LOG_KINDS;
use kinestate_compiler::{Disk, Files};
use kinestate_core::tables::{Id, InputKind};
use kinestate_scenario::{Call, Entry, Happening, Operation, Script, Session};

/// All that can be seen after one call or one given value. Numbers must agree bit for bit.
#[derive(Debug, Default, PartialEq)]
struct Frame {
    outcome: Option<Outcome>,
    log: Vec<String>,
    states: Vec<(String, Option<Duration>)>,
    suspended: Vec<String>,
    inputs: Vec<Scalar>,
    values: Vec<String>,
    overflows: u8,
    checksum: u64,
}

/// The host of a typed machine.
#[derive(Default)]
struct Journal {
    log: Vec<String>,
    answers: Vec<bool>,
    actions: Vec<String>,
    saves: HashMap<String, Box<dyn Typed>>,
}

/// A typed machine, driven by the ids of the loaded chart.
trait Typed: Any {
    fn call(&mut self, call: Call, journal: &mut Journal) -> Outcome;
    fn write(&mut self, input: usize, value: Scalar);
    fn point(&mut self, pointer: Pointer);
    fn supply(&mut self, property: usize, value: Value<'static>);
    fn frame(&self) -> Frame;
    fn copy(&self) -> Box<dyn Typed>;
    fn restore_from(&mut self, snapshot: &dyn Typed);
    /// Becomes a new instance, restored from the text of its own save.
    fn renew(&mut self);
}

fn loaded_frame(session: &Session) -> Frame {
    let instance = session.instance();
    let input = |(index, input): (usize, &kinestate_core::tables::Input)| match input.kind {
        InputKind::Number(_) => Scalar::Number(instance.machine().number(Id::new(index))),
        _ => Scalar::Bool(instance.machine().flag(Id::new(index))),
    };
    Frame {
        states: instance
            .active_states()
            .map(|state| (state.to_string(), instance.time_in(state).unwrap()))
            .collect(),
        suspended: instance.suspended_states().map(|state| state.to_string()).collect(),
        inputs: instance.chart().compiled().tables.inputs.iter().enumerate().map(input).collect(),
        values: session.values().map(|(property, value)| format!("{property} {value:?}")).collect(),
        overflows: instance.overflows(),
        checksum: instance.checksum(),
        ..Frame::default()
    }
}

fn give(typed: &mut dyn Typed, operation: &Operation, script: &Script, journal: &mut Journal) {
    match operation {
        Operation::Set(input, value) => typed.write(input.index(), *value),
        Operation::Add(input, amount) => {
            typed.write(
                input.index(),
                Scalar::Number(typed.frame().inputs[input.index()].to_number() + amount),
            );
        }
        Operation::Pointer(pointer) => typed.point(*pointer),
        Operation::Guard(guard, answers) => journal.answers[guard.index()] = answers[0],
        Operation::Save(name) => _ = journal.saves.insert(name.clone(), typed.copy()),
        Operation::Restore(name) => typed.restore_from(&*journal.saves[name]),
        Operation::Hook(_) | Operation::Load(_) => {
            unimplemented!("no case has a recording's commands")
        }
        Operation::Hold(name, value) => {
            let value = match value {
                Literal::Number(number) => Value::Number(*number),
                Literal::Bool(flag) => Value::Bool(*flag),
                Literal::Text(text) => Value::Text(text.clone().leak()),
            };
            script
                .chart
                .properties()
                .filter(|known| known.name() == name)
                .for_each(|known| typed.supply(known.index(), value));
        }
        Operation::Call(..) | Operation::Why(_) | Operation::Expect(_) => {}
    }
}

fn compare(scenario: &str, typed: &mut dyn Typed) {
    let script =
        Script::with_its_machine(Disk.source(Path::new(scenario)).unwrap(), &mut Loader::new())
            .unwrap();
    let chart = &script.chart;
    let actions = chart.actions().map(|action| format!("do {action}")).collect();
    let mut journal =
        Journal { answers: vec![false; chart.guards().len()], actions, ..Journal::default() };
    let mut session = Session::new(chart);
    let steps = script.steps.iter().map(|step| (step.line, &step.operation));
    for (line, operation) in [(0, &Session::START)].into_iter().chain(steps) {
        let played = session.play(operation, &mut |session, happening| {
            let (mut expected, mut outcome) = (loaded_frame(session), None);
            match happening {
                Happening::Called { call, outcome: loaded, entries } => {
                    let log = entries.iter().filter_map(|entry| {
                        if let Entry::Log(entry) = entry { Some(entry) } else { None }
                    });
                    expected.log = log
                        .map(|entry| {
                            format!("{} {}", LOG_KINDS.word(entry.kind), entry.name(chart))
                        })
                        .collect();
                    expected.outcome = Some(loaded);
                    outcome = Some(typed.call(call, &mut journal));
                }
                Happening::Given(_) | Happening::Restored(_) => {
                    give(typed, operation, &script, &mut journal)
                }
                Happening::Calling(_) | Happening::Asked(_) | Happening::Checked(_) => {
                    return Ok(());
                }
            }
            let actual = Frame { outcome, log: std::mem::take(&mut journal.log), ..typed.frame() };
            assert_eq!(actual, expected, "{scenario}:{line}");
            Ok(())
        });
        played.unwrap();
        typed.renew();
    }
}

macro_rules! input {
    (get number $read:expr) => {
        Scalar::Number($read)
    };
    (get $kind:ident $read:expr) => {
        Scalar::Bool($read)
    };
    (set number $setter:ident) => {
        |machine, value| _ = machine.$setter(value.to_number())
    };
    (set $kind:ident $setter:ident) => {
        |machine, value| machine.$setter(value.to_bool())
    };
}

macro_rules! state_hooks {
    ($($hook:ident)*) => {$(
        fn $hook(&mut self, state: CaseState, _: &mut CaseContext<'_>) {
            self.log.push(format!("{} {state}", stringify!($hook)));
        }
    )*};
}

macro_rules! case {
    (
        $test:ident, $scenario:literal, $machine:literal, [$($kind:ident $getter:ident $setter:ident,)*],
        [$($guard_index:literal $guard:ident,)*], [$($action_index:literal $action:ident,)*]
    ) => {
        #[test]
        #[allow(unreachable_code, non_local_definitions, reason = "each case has types of its own, some of them empty")]
        fn $test() {
            kinestate::include_machine!(Case = $machine);

            impl CaseHost for Journal {
                state_hooks!(enter exit suspend resume);

                fn cue(&mut self, cue: kinestate::Cue<'static>, _: CaseState, _: &mut CaseContext<'_>) {
                    self.log.push(format!("cue {}", cue.name));
                }

                $(fn $guard(&mut self, _: &CaseContext<'_>) -> bool {
                    self.answers[$guard_index]
                })*

                $(fn $action(&mut self, _: &mut CaseContext<'_>) {
                    self.log.push(self.actions[$action_index].clone());
                })*
            }

            impl Typed for Case {
                fn call(&mut self, call: Call, journal: &mut Journal) -> Outcome {
                    let report = match call {
                        Call::Start => self.start(journal),
                        Call::Send(event) => self.send(CaseEvent::ALL[event.index()], journal),
                        Call::Request(state) => self.request(CaseState::ALL[state.index()], journal),
                        Call::Restart(state) => self.restart(CaseState::ALL[state.index()], journal),
                        Call::Update(dt) => self.update(Duration::from_micros(dt), journal),
                        Call::Stop | Call::Reset => {
                            if call == Call::Stop { self.stop(journal) } else { self.reset() }
                            return Outcome::Taken;
                        }
                    };
                    report.outcome
                }

                fn write(&mut self, input: usize, value: Scalar) {
                    let setters: &[fn(&mut Self, Scalar)] = &[$(input!(set $kind $setter)),*];
                    setters[input](self, value);
                }

                fn point(&mut self, pointer: Pointer) {
                    self.pointer(pointer);
                }

                fn supply(&mut self, property: usize, value: Value<'static>) {
                    _ = self.hold(CaseProperty::ALL[property], value);
                }

                fn copy(&self) -> Box<dyn Typed> {
                    Box::new(*self)
                }

                fn restore_from(&mut self, snapshot: &dyn Typed) {
                    self.restore((snapshot as &dyn Any).downcast_ref().unwrap());
                }

                fn renew(&mut self) {
                    let save: Save = Save::of(&std::mem::take(self)).to_string().parse().unwrap();
                    assert_eq!(save.restore(self), []);
                }

                fn frame(&self) -> Frame {
                    let value = |property: CaseProperty| Some(format!("{property} {:?}", self.value(property)?));
                    Frame {
                        states: self.active_states().map(|state| (state.to_string(), self.time_in(state))).collect(),
                        suspended: self.suspended_states().map(|state| state.to_string()).collect(),
                        inputs: vec![$(input!(get $kind self.$getter())),*],
                        values: CaseProperty::ALL.into_iter().filter_map(value).collect(),
                        overflows: self.overflows(),
                        checksum: self.checksum(),
                        ..Frame::default()
                    }
                }
            }

            compare($scenario, &mut Case::new());
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/cases.rs"));
