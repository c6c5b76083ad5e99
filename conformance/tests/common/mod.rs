//! Plays a scenario on a machine as a game would, beside the scenario player, and compares the two.

use std::any::Any;
use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

use kinestate::view::ClipView;
use kinestate::{Instance, Loader, Outcome, Pointer, Value};
use kinestate_compiler::document::{Literal, Scalar};
use kinestate_compiler::scenario::{LOG_KINDS, LogKind};
use kinestate_compiler::{Disk, Files};
use kinestate_core::tables::{InputDef, InputKind, TableIndex};
use kinestate_scenario::{CallKind, JournalEntry, Operation, Script, Session, SessionEvent};

/// All that can be seen after one call or one given value. Numbers must agree bit for bit.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Frame {
    pub(crate) outcome: Option<Outcome>,
    pub(crate) log: Vec<String>,
    pub(crate) states: Vec<(String, Option<Duration>)>,
    pub(crate) suspended: Vec<String>,
    pub(crate) inputs: Vec<Scalar>,
    pub(crate) values: Vec<String>,
    pub(crate) clips: Vec<String>,
    pub(crate) overflows: u8,
    pub(crate) checksum: u64,
}

impl Frame {
    pub(crate) fn of(instance: &Instance) -> Self {
        let input = |(index, input): (usize, &InputDef)| match input.kind {
            InputKind::Number(_) | InputKind::Enum { .. } => {
                Scalar::Number(instance.machine().number(TableIndex::new(index)))
            }
            InputKind::Bool(_) | InputKind::Trigger(_) => {
                Scalar::Bool(instance.machine().flag(TableIndex::new(index)))
            }
        };
        let value = |property| Some(format!("{property} {:?}", instance.value(property).unwrap()?));
        let chart = instance.chart();
        Self {
            states: instance
                .active_states()
                .map(|state| (state.to_string(), instance.time_in(state).unwrap()))
                .collect(),
            suspended: instance.suspended_states().map(|state| state.to_string()).collect(),
            inputs: chart.compiled().tables.inputs.iter().enumerate().map(input).collect(),
            values: chart.properties().filter_map(value).collect(),
            clips: describe(instance.clips()),
            overflows: instance.overflows(),
            checksum: instance.checksum(),
            ..Self::default()
        }
    }
}

pub(crate) fn describe<'c>(clips: impl Iterator<Item = ClipView<'c>>) -> Vec<String> {
    clips.map(|clip| format!("{} {clip:?}", clip.state())).collect()
}

/// The host of a [`Subject`].
#[derive(Default)]
pub(crate) struct Journal {
    pub(crate) log: Vec<String>,
    /// By guard.
    pub(crate) answers: Vec<bool>,
    /// The log entry of each action.
    pub(crate) actions: Vec<String>,
    snapshots: HashMap<String, Box<dyn Any>>,
}

/// The machine under test, driven by the ids of the loaded chart.
pub(crate) trait Subject {
    /// `None` if this kind of machine does not give the outcome of that call.
    fn call(&mut self, call: CallKind, journal: &mut Journal) -> Option<Outcome>;
    fn write(&mut self, input: usize, value: Scalar);
    fn choose(&mut self, input: usize, position: usize);
    fn reseed(&mut self, seed: u64);
    fn point(&mut self, pointer: Pointer);
    fn supply(&mut self, property: usize, value: Value<'static>);
    fn frame(&self) -> Frame;
    fn snapshot(&self) -> Box<dyn Any>;
    fn roll_back(&mut self, snapshot: &dyn Any);

    /// Called after each line, where it may go on as a new instance restored from its own save.
    fn renew(&mut self) {}

    /// False if only actions and cues reach its log.
    fn has_state_hooks(&self) -> bool {
        true
    }
}

pub(crate) fn script(scenario: &str) -> Script {
    Script::with_its_machine(Disk.source(Path::new(scenario)).unwrap(), &mut Loader::new()).unwrap()
}

fn give(subject: &mut dyn Subject, operation: &Operation, script: &Script, journal: &mut Journal) {
    match operation {
        Operation::Set(input, value) => subject.write(input.index(), *value),
        Operation::SetEnum(input, position) => subject.choose(input.index(), (*position).into()),
        Operation::Seed(seed) => subject.reseed(*seed),
        Operation::Add(input, amount) => {
            let sum = subject.frame().inputs[input.index()].to_number() + amount;
            subject.write(input.index(), Scalar::Number(sum));
        }
        Operation::Pointer(pointer) => subject.point(*pointer),
        Operation::Guard(guard, answers) => journal.answers[guard.index()] = answers[0],
        Operation::Save(name) => _ = journal.snapshots.insert(name.clone(), subject.snapshot()),
        Operation::Restore(name) => subject.roll_back(&*journal.snapshots[name]),
        Operation::Hook(_) | Operation::Load(_) => {
            unimplemented!("no case has a recording's commands")
        }
        Operation::Hold(name, value) => {
            let value = match value {
                Literal::Number(number) => Value::Number(*number),
                Literal::Bool(flag) => Value::Bool(*flag),
                Literal::Text(text) => Value::Text(text.clone().leak()),
            };
            if let Some(property) = script.chart.properties().find(|known| known.name() == name) {
                subject.supply(property.index(), value);
            }
        }
        Operation::Call(..) | Operation::Why(_) | Operation::Expect(_) => {}
    }
}

/// Panics at the first line after which `subject` differs from the scenario player's instance.
pub(crate) fn compare(script: &Script, subject: &mut dyn Subject) {
    let (chart, has_state_hooks) = (&script.chart, subject.has_state_hooks());
    let actions = chart.actions().map(|action| format!("do {action}")).collect();
    let mut journal =
        Journal { answers: vec![false; chart.guards().len()], actions, ..Journal::default() };
    let logged = |entry: &JournalEntry| {
        let JournalEntry::Log(entry) = entry else { return None };
        (has_state_hooks || matches!(entry.kind, LogKind::Do | LogKind::Cue))
            .then(|| format!("{} {}", LOG_KINDS.word(entry.kind), entry.name(chart)))
    };
    let mut session = Session::new(chart);
    let steps = script.steps.iter().map(|step| (step.line, &step.operation));
    for (line, operation) in [(0, &Session::START)].into_iter().chain(steps) {
        let played = session.play(operation, &mut |session, session_event| {
            let (mut expected, mut outcome) = (Frame::of(session.instance()), None);
            match session_event {
                SessionEvent::Called { call, outcome: played, entries } => {
                    outcome = subject.call(call, &mut journal);
                    expected.outcome = outcome.and(Some(played));
                    expected.log = entries.iter().filter_map(logged).collect();
                }
                SessionEvent::Given(_) | SessionEvent::Restored(_) => {
                    give(subject, operation, script, &mut journal)
                }
                SessionEvent::Calling(_) | SessionEvent::Asked(_) | SessionEvent::Checked(_) => {
                    return Ok(());
                }
            }
            let actual =
                Frame { outcome, log: std::mem::take(&mut journal.log), ..subject.frame() };
            assert_eq!(actual, expected, "after line {line} of the scenario");
            Ok(())
        });
        played.unwrap();
        subject.renew();
    }
}
