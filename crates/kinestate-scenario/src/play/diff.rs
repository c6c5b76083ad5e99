//! Finding the first call of a scenario at which two versions of a machine behave differently.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use kinestate::view::MachineView;
use kinestate::{Chart, Outcome};
use kinestate_compiler::scenario::{Scenario, ScenarioCommand};
use kinestate_compiler::text::{self, printable};
use kinestate_compiler::{Diagnostic, Place, Reporter, Source};
use kinestate_core::tables::TableIndex;
use kinestate_core::time::{self, Micros};

use super::resolve::NameResolver;
use super::{CallKind, ChangeTracker, Operation, Session, SessionEvent};

/// Where two versions first differ. Each pair holds the old version's value, then the new one's.
#[derive(Debug)]
pub struct Divergence {
    /// The scenario's line, or 0 for the first start.
    pub line: usize,
    /// Where that line's text is.
    pub place: Place,
    /// How many updates there have been, this one included.
    pub frame: u64,
    /// The time since the start.
    pub time: Micros,
    /// Each thing that differs, such as `log` or a property, with what it is in each.
    pub differences: Vec<(String, [String; 2])>,
    /// The sessions just after the call, which can explain it.
    pub sessions: [Session; 2],
}

/// Plays a scenario on both charts, without its `expect` lines. `None` if they agree to its end.
///
/// A name that only one of them has is no error: a call that names it is a difference, and any
/// other line is played on that one alone.
pub fn diff(
    charts: [&Chart; 2],
    source: &Arc<Source>,
) -> Result<Option<Divergence>, Vec<Diagnostic>> {
    let [(old, old_errors), (new, new_errors)] = charts.map(|chart| lines(source, chart));
    let wrong_in_new: HashSet<_> = new_errors.iter().map(Diagnostic::line).collect();
    let errors: Vec<_> =
        old_errors.into_iter().filter(|error| wrong_in_new.contains(&error.line())).collect();
    if !errors.is_empty() {
        return Err(errors);
    }
    let (mut versions, mut frame) = (charts.map(ComparedMachine::new), 0);
    let start = || (0, Place::default(), Some(Session::START));
    for ((line, place, old), (_, _, new)) in
        [(start(), start())].into_iter().chain(old.into_iter().zip(new))
    {
        let differences = play(&mut versions, [old, new], &mut frame);
        if !differences.is_empty() {
            return Ok(Some(Divergence {
                line,
                place,
                frame,
                time: versions[0].session.time(),
                differences,
                sessions: versions.map(|version| version.session),
            }));
        }
    }
    Ok(None)
}

/// Each line with its number and place, and what it does unless it is wrong for `chart`.
type Lines = Vec<(usize, Place, Option<Operation>)>;

fn lines(source: &Arc<Source>, chart: &Chart) -> (Lines, Vec<Diagnostic>) {
    let mut report = Reporter::new(source.clone());
    let scenario = Scenario::read(&mut report);
    let mut resolver = NameResolver::new(chart, None, report);
    let commands = scenario.lines.into_iter().filter(|line| {
        !matches!(line.command, ScenarioCommand::Expect(_) | ScenarioCommand::Why(_))
    });
    let lines =
        commands.map(|line| (line.number, line.place, resolver.operation(line.command))).collect();
    (lines, resolver.report.finish())
}

/// Plays one line on both versions, up to the first call after which they differ.
fn play(
    versions: &mut [ComparedMachine; 2],
    operations: [Option<Operation>; 2],
    frame: &mut u64,
) -> Vec<(String, [String; 2])> {
    let calls = operations.each_ref().map(|operation| match operation {
        Some(Operation::Call(call, repeats)) => Some((*call, *repeats)),
        _ => None,
    });
    let Some((call, repeats)) = calls[0].or(calls[1]) else {
        for (ComparedMachine { session, changes }, operation) in
            versions.iter_mut().zip(&operations)
        {
            let Some(operation) = operation else { continue };
            _ = session.play(operation, &mut |session, session_event| {
                changes.observe(session.instance(), session_event);
                Ok(())
            });
        }
        return Vec::new();
    };
    for _ in 0..repeats {
        *frame += u64::from(matches!(call, CallKind::Update(_)));
        let outcomes = [0, 1].map(|side| versions[side].call(calls[side].map(|(call, _)| call)));
        let differences = compare(versions, call, outcomes);
        if !differences.is_empty() {
            return differences;
        }
    }
    versions.iter_mut().for_each(|version| version.session.journal.hooks.clear());
    Vec::new()
}

/// Everything that differs after a call, in the order in which it is printed.
fn compare(
    versions: &mut [ComparedMachine; 2],
    call: CallKind,
    outcomes: [Option<Outcome>; 2],
) -> Vec<(String, [String; 2])> {
    let (mut inputs, mut properties) = (BTreeSet::new(), BTreeSet::new());
    for ComparedMachine { session, changes } in versions.iter_mut() {
        let (instance, names) = (session.instance(), &session.instance().chart().compiled().names);
        let changed = changes.take_inputs(instance).into_iter();
        inputs.extend(changed.map(|input| names.inputs.name(input.index()).to_owned()));
        let changed = changes.take_properties(instance).into_iter();
        properties.extend(changed.map(|id| names.properties.name(id.index()).to_owned()));
    }
    let (versions, mut differences) = (versions.each_ref(), Vec::new());
    let mut add = |what: &str, values: [String; 2]| {
        if values[0] != values[1] {
            differences.push((what.to_owned(), values));
        }
    };
    if !matches!(call, CallKind::Update(_)) {
        add("outcome", outcomes.map(|it| it.map_or("no such name", Outcome::as_str).into()));
    }
    add("time", versions.map(|it| text::time(it.session.time())));
    add("log", versions.map(ComparedMachine::log));
    add("states", versions.map(|it| list(it.session.innermost_states().into_iter())));
    let instances = versions.map(|version| version.session.instance());
    add("suspended", instances.map(|it| list(it.suspended_states().map(|state| state.name()))));
    add("overflows", instances.map(|it| it.overflows().to_string()));
    add("clips", versions.map(ComparedMachine::clips));
    for name in inputs {
        // An input that only one version has matters only through what it causes.
        if let [Some(old), Some(new)] = versions.map(|version| version.input(&name)) {
            add(&format!("input {name}"), [old, new]);
        }
    }
    for name in properties {
        let values = instances.map(|instance| instance.value(name.as_str()));
        // A property that only one version has differs from the moment that it has a value.
        if values.iter().any(|value| matches!(value, Ok(Some(_)))) {
            let values = values.map(|value| match value {
                Ok(Some(value)) => value.spelled(),
                Ok(None) => "unknown".into(),
                Err(_) => "no such property".into(),
            });
            add(&format!("property {name}"), values);
        }
    }
    differences
}

/// One of the two machines that are compared.
struct ComparedMachine {
    session: Session,
    changes: ChangeTracker,
}

impl ComparedMachine {
    fn new(chart: &Chart) -> Self {
        Self { session: Session::new(chart), changes: ChangeTracker::default() }
    }

    /// Makes a call. `None` stands for one that names something which this version lacks.
    fn call(&mut self, call: Option<CallKind>) -> Option<Outcome> {
        let Self { session, changes } = self;
        session.log.clear();
        let Some(call) = call else {
            session.forget_last_call();
            return None;
        };
        let outcome = session.call(call);
        let entries = &session.journal.entries;
        changes.observe(session.instance(), SessionEvent::Called { call, outcome, entries });
        Some(outcome)
    }

    fn log(&self) -> String {
        let chart = self.session.instance().chart();
        list(self.session.log.iter().map(|entry| entry.spelled(chart)))
    }

    /// The clips that a host plays. The others show in their properties.
    fn clips(&self) -> String {
        let machine = MachineView::of(self.session.instance());
        let clips = machine.clips().filter(|clip| {
            clip.layer().is_crossfading() || clip.timeline().properties().next().is_none()
        });
        list(clips.map(|clip| {
            let position = text::time(time::delta(clip.position()));
            let weight = clip.weight() * machine.layer_weight(clip.layer());
            format!("{} at {position} × {weight}", clip.name())
        }))
    }

    fn input(&self, name: &str) -> Option<String> {
        let machine = MachineView::of(self.session.instance());
        Some(machine.input(machine.chart().input(name)?)?.spelled())
    }
}

fn list(items: impl Iterator<Item = impl AsRef<str>>) -> String {
    let items: Vec<_> = items.map(|item| printable(item.as_ref()).into_owned()).collect();
    if items.is_empty() { "nothing".into() } else { items.join(", ") }
}
