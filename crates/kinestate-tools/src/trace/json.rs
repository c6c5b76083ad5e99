//! The trace for scripts: one JSON object for each call.

use std::io::{self, Write};

use kinestate::Value;
use kinestate_compiler::scenario::LOG_KINDS;
use serde::{Serialize, Serializer};

use crate::scenario::{Call, Entry, Happening, Session};

#[derive(Serialize)]
struct Line<'a> {
    line: usize,
    time: f64,
    states: Vec<&'a str>,
    log: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    outcome: Option<&'static str>,
    overflows: u8,
    #[serde(serialize_with = "values")]
    properties: &'a Session,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Plain<'a> {
    Number(f32),
    Bool(bool),
    Text(&'a str),
}

fn values<S: Serializer>(session: &Session, serializer: S) -> Result<S::Ok, S::Error> {
    let plain = |value: Value<'_>| {
        value.as_number().map(Plain::Number).or(value.as_bool().map(Plain::Bool))
    };
    let values = session.values().filter_map(|(property, value)| {
        Some((property.name(), plain(value).or(value.as_text().map(Plain::Text))?))
    });
    serializer.collect_map(values)
}

/// Writes the line for a call on scenario line `line`. Other happenings have none.
pub fn write_json(
    out: &mut dyn Write,
    line: usize,
    session: &Session,
    happening: Happening<'_>,
) -> io::Result<()> {
    let Happening::Called { call, outcome, entries } = happening else { return Ok(()) };
    let chart = session.instance().chart();
    let log = entries.iter().filter_map(|entry| match entry {
        Entry::Log(entry) => Some(format!("{} {}", LOG_KINDS.word(entry.kind), entry.name(chart))),
        Entry::Note(_) => None,
    });
    let line = Line {
        line,
        time: session.time() as f64 / 1e6,
        states: session.innermost_states(),
        log: log.collect(),
        outcome: matches!(call, Call::Send(_) | Call::Request(_) | Call::Restart(_))
            .then(|| outcome.as_str()),
        overflows: session.instance().overflows(),
        properties: session,
    };
    serde_json::to_writer(&mut *out, &line)?;
    writeln!(out)
}
