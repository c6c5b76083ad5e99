//! The trace for scripts: one JSON object for each call.

use std::io::{self, Write};

use kinestate::why::{ExplainedRound, ExplainedTransition, Verdict};
use kinestate::{Instance, Value};
use kinestate_compiler::scenario::LOG_KINDS;
use kinestate_compiler::text::{printable, printable_json};
use kinestate_core::tables::{Features, StateIndex};
use serde::{Serialize, Serializer};

use crate::play::{CallKind, JournalEntry, Session, SessionEvent};

#[derive(Serialize)]
struct JsonLine<'a> {
    line: usize,
    time: f64,
    states: Vec<&'a str>,
    log: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    outcome: Option<&'static str>,
    overflows: u8,
    #[serde(serialize_with = "values")]
    properties: &'a Session,
    /// Only for a machine that has timelines.
    #[serde(skip_serializing_if = "Option::is_none")]
    clips: Option<Vec<JsonClip<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    why: Option<Vec<JsonRound>>,
}

#[derive(Serialize)]
struct JsonClip<'a> {
    state: &'a str,
    clip: &'a str,
    time: f64,
    weight: f32,
}

fn clips(instance: &Instance) -> Option<Vec<JsonClip<'_>>> {
    let clips = instance.clips().map(|clip| JsonClip {
        state: clip.state().name(),
        clip: clip.name(),
        time: clip.position().as_micros() as f64 / 1e6,
        weight: clip.weight(),
    });
    instance.chart().compiled().tables.features.has(Features::TIMELINES).then(|| clips.collect())
}

#[derive(Serialize)]
struct JsonRound {
    round: String,
    #[serde(rename = "rows")]
    transitions: Vec<JsonTransition>,
}

#[derive(Serialize)]
struct JsonTransition {
    transition: String,
    /// Only for a transition in an included file.
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    line: usize,
    fired: bool,
    reason: String,
}

fn why(session: &Session, subject: Option<StateIndex>) -> Vec<JsonRound> {
    let compiled = session.instance().chart().compiled();
    let transition = |ExplainedTransition { transition, verdict, reason, .. }| {
        let place = compiled.origins.transitions[transition.index()].place;
        let (source, line, _) = compiled.inclusions.line_and_column(place);
        JsonTransition {
            transition: printable(&transition.to_string()).into_owned(),
            file: (source.path() != compiled.source.path())
                .then(|| source.path().to_string_lossy().into()),
            line,
            fired: verdict == Verdict::Fired,
            reason,
        }
    };
    let round = |ExplainedRound { title, transitions, .. }| JsonRound {
        round: title,
        transitions: transitions.into_iter().map(transition).collect(),
    };
    session.why(subject).into_iter().map(round).collect()
}

#[derive(Serialize)]
#[serde(untagged)]
enum JsonValue<'a> {
    Number(f32),
    Bool(bool),
    Text(&'a str),
}

fn values<S: Serializer>(session: &Session, serializer: S) -> Result<S::Ok, S::Error> {
    let plain = |value: Value<'_>| {
        value.as_number().map(JsonValue::Number).or(value.as_bool().map(JsonValue::Bool))
    };
    let values = session.values().filter_map(|(property, value)| {
        Some((property.name(), plain(value).or(value.as_text().map(JsonValue::Text))?))
    });
    serializer.collect_map(values)
}

/// Writes the line for a call or a `why` on scenario line `line`. With `explained`, a call's says why too.
pub fn write_json(
    out: &mut dyn Write,
    line: usize,
    session: &Session,
    session_event: SessionEvent<'_>,
    explained: bool,
) -> io::Result<()> {
    let (entries, outcome, why) = match session_event {
        SessionEvent::Called { call, outcome, entries } => {
            let has_outcome =
                matches!(call, CallKind::Send(..) | CallKind::Request(_) | CallKind::Restart(_));
            (entries, has_outcome.then(|| outcome.as_str()), explained.then(|| why(session, None)))
        }
        SessionEvent::Asked(subject) => (&[][..], None, Some(why(session, subject))),
        _ => return Ok(()),
    };
    let chart = session.instance().chart();
    let log = entries.iter().filter_map(|entry| match entry {
        JournalEntry::Log(entry) => {
            Some(format!("{} {}", LOG_KINDS.word(entry.kind), entry.name(chart)))
        }
        JournalEntry::Trace(_) => None,
    });
    let line = JsonLine {
        line,
        time: session.time() as f64 / 1e6,
        states: session.innermost_states(),
        log: log.collect(),
        outcome,
        overflows: session.instance().overflows(),
        properties: session,
        clips: clips(session.instance()),
        why,
    };
    writeln!(out, "{}", printable_json(&serde_json::to_string(&line)?))
}
