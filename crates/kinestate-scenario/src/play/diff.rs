//! The first call of a scenario at which two versions of a machine part.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use kinestate::{Chart, Outcome, Value};
use kinestate_compiler::scenario::{Command, Scenario};
use kinestate_compiler::{Diagnostic, Place, Reporter, Source};
use kinestate_core::Reading;
use kinestate_core::tables::Id;
use kinestate_core::time::Micros;

use super::journal::Entry;
use super::resolve::Resolver;
use super::{Call, Operation, Session};
use crate::why::Account;

/// Where two versions part. Each pair is the old one's, and then the new one's.
#[derive(Debug)]
pub struct Parting {
    /// The scenario's line, or 0 for the first start.
    pub line: usize,
    /// The words of that line.
    pub place: Place,
    /// How many updates there have been, this one included.
    pub frame: u64,
    /// The time since the start.
    pub time: Micros,
    /// Each thing that differs, such as `log` or a property, with what it is in each.
    pub differences: Vec<(String, [String; 2])>,
    /// The rounds of the call, row by row.
    pub why: [Vec<Account>; 2],
}

/// Plays a scenario on both charts, without its `expect` lines. `None` if they agree to its end.
///
/// A name that only one of them has is no error: a call that names it parts them, and any other line
/// is played on that one alone.
pub fn diff(charts: [&Chart; 2], source: &Arc<Source>) -> Result<Option<Parting>, Vec<Diagnostic>> {
    let [(old, old_errors), (new, new_errors)] = charts.map(|chart| lines(source, chart));
    let wrong_in_new: HashSet<_> = new_errors.iter().map(Diagnostic::line).collect();
    let errors: Vec<_> =
        old_errors.into_iter().filter(|error| wrong_in_new.contains(&error.line())).collect();
    if !errors.is_empty() {
        return Err(errors);
    }
    let (mut sessions, mut frame) = (charts.map(Session::new), 0);
    let start = || (0, Place::default(), Some(Session::START));
    for ((line, place, old), (_, _, new)) in
        [(start(), start())].into_iter().chain(old.into_iter().zip(new))
    {
        let differences = play(&mut sessions, [old, new], &mut frame);
        if !differences.is_empty() {
            let why = sessions.each_ref().map(|session| session.why(None));
            return Ok(Some(Parting {
                line,
                place,
                frame,
                time: sessions[0].time(),
                differences,
                why,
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
    let mut resolver = Resolver::new(chart, HashSet::new(), report);
    let commands = scenario
        .lines
        .into_iter()
        .filter(|line| !matches!(line.command, Command::Expect(_) | Command::Why(_)));
    let lines =
        commands.map(|line| (line.number, line.place, resolver.operation(line.command))).collect();
    (lines, resolver.report.finish())
}

/// Plays one line on both, up to the first call after which they differ.
fn play(
    sessions: &mut [Session; 2],
    operations: [Option<Operation>; 2],
    frame: &mut u64,
) -> Vec<(String, [String; 2])> {
    let calls = operations.each_ref().map(|operation| match operation {
        Some(Operation::Call(call, repeats)) => Some((*call, *repeats)),
        _ => None,
    });
    let Some((call, repeats)) = calls[0].or(calls[1]) else {
        for (session, operation) in sessions.iter_mut().zip(&operations) {
            operation.iter().for_each(|operation| _ = session.play(operation, &mut |_, _| Ok(())));
        }
        return Vec::new();
    };
    for _ in 0..repeats {
        *frame += u64::from(matches!(call, Call::Update(_)));
        let [old, new] = [0, 1].map(|side| {
            let session = &mut sessions[side];
            session.log.clear();
            session.journal.entries.truncate(if calls[side].is_some() { usize::MAX } else { 0 });
            let outcome = calls[side].map(|(call, _)| session.call(call));
            observe(session, call, outcome)
        });
        // An input or a property that one of them lacks is an edit, and no difference in what they do.
        let differing = old.into_iter().filter_map(|(key, old)| {
            Some((new.get(&key).filter(|&new| *new != old)?.clone(), key, old))
        });
        let differences: Vec<_> =
            differing.map(|(new, (_, what), old)| (what, [old, new])).collect();
        if !differences.is_empty() {
            return differences;
        }
    }
    sessions.iter_mut().for_each(|session| session.journal.hooks.clear());
    Vec::new()
}

/// All that can be seen after a call, keyed in the order in which it is best told.
fn observe(
    session: &Session,
    call: Call,
    outcome: Option<Outcome>,
) -> BTreeMap<(u8, String), String> {
    let (instance, chart) = (session.instance(), session.instance().chart());
    let list =
        |items: Vec<String>| if items.is_empty() { "nothing".into() } else { items.join(", ") };
    let logged = session.journal.entries.iter().filter_map(|entry| {
        if let Entry::Log(entry) = entry { Some(entry.spelled(chart)) } else { None }
    });
    let paths = |states: &mut dyn Iterator<Item = &str>| {
        list(states.map(|path| kinestate_compiler::text::printable(path).into()).collect())
    };
    let mut seen = BTreeMap::from([
        ((1, "log".into()), list(logged.collect())),
        ((2, "states".into()), paths(&mut session.innermost_states().into_iter())),
        (
            (3, "suspended".into()),
            paths(&mut instance.suspended_states().map(|state| state.name())),
        ),
        ((4, "overflows".into()), instance.overflows().to_string()),
    ]);
    if !matches!(call, Call::Update(_)) {
        seen.insert((0, "outcome".into()), outcome.map_or("no such name", Outcome::as_str).into());
    }
    for (index, name) in chart.compiled().names.inputs.iter().enumerate() {
        let value = match instance.machine().reading(Id::new(index)) {
            Reading::Number(number) => Value::Number(number),
            _ => Value::Bool(instance.machine().flag(Id::new(index))),
        };
        seen.insert((5, format!("input {name}")), value.spelled());
    }
    for property in chart.properties() {
        let value =
            instance.value(property).ok().flatten().map_or("unknown".into(), Value::spelled);
        seen.insert((6, format!("property {property}")), value);
    }
    seen
}
