//! Usage: `kinestate-calls OUT FOLDER…`
//!
//! Plays each scenario in the folders, and writes the calls that it makes with what Rust gets for
//! each: `cases.json` for JavaScript and Python, and `cases.h` for C. So no binding parses a scenario.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use kinestate::{Chart, Loader, Value};
use kinestate_binding::{Kind, POINTERS};
use kinestate_compiler::document::{Literal, Scalar};
use kinestate_compiler::scenario::LOG_KINDS;
use kinestate_compiler::{Disk, Files};
use kinestate_core::tables::TableIndex;
use kinestate_scenario::{CallKind, JournalEntry, Operation, Script, Session, SessionEvent};
use serde_json::{Value as Json, json};

/// One call of a binding, and what must hold after it.
#[derive(Default)]
struct ScriptedCall {
    call: &'static str,
    name: String,
    /// A number, a bool or a string.
    value: Json,
    fields: Vec<f32>,
    /// Empty for a call that has none.
    outcome: &'static str,
    /// The hooks that were called, each with a `;` after it.
    log: String,
    /// What `changed` gives, each as `NAME=VALUE;`. A number is its bits.
    changes: String,
    checksum: u64,
}

fn step(call: &'static str, name: &str, value: impl Into<Json>) -> ScriptedCall {
    ScriptedCall { call, name: name.into(), value: value.into(), ..ScriptedCall::default() }
}

fn of_call(call: CallKind, chart: &Chart) -> ScriptedCall {
    let name = |kind: Kind, index: usize| kind.names(chart)[index];
    match call {
        CallKind::Start => step("start", "", ()),
        CallKind::Stop => step("stop", "", ()),
        CallKind::Reset => step("reset", "", ()),
        CallKind::Update(dt) => step("update", "", dt as f64 / 1e6),
        CallKind::Request(state) => step("request", name(Kind::State, state.index()), ()),
        CallKind::Restart(state) => step("restart", name(Kind::State, state.index()), ()),
        CallKind::Send(event, values) => {
            let event = name(Kind::Event, event.index());
            let fields =
                (0..chart.view().event_fields(event).count()).map(|field| values.get(field));
            ScriptedCall { fields: fields.collect(), ..step("send", event, ()) }
        }
    }
}

/// `None` for what a game would not ask of an instance. `session` has just played `operation`.
fn of_operation(operation: &Operation, session: &Session) -> Option<ScriptedCall> {
    let chart = session.instance().chart();
    let input = |index: usize| chart.view().inputs().nth(index);
    Some(match operation {
        Operation::Set(id, Scalar::Bool(flag)) => step("set", input(id.index())?.name(), *flag),
        Operation::Set(id, Scalar::Number(_)) | Operation::Add(id, _) => {
            let name = input(id.index())?.name();
            step("set", name, session.instance().get::<f32>(name).ok()?)
        }
        Operation::SetEnum(id, position) => {
            let input = input(id.index())?;
            step("set", input.name(), input.values().nth((*position).into())?)
        }
        Operation::Seed(seed) => step("seed", "", seed.to_string()),
        Operation::Pointer(pointer) => {
            let index = POINTERS.iter().position(|it| it.1 == *pointer)?;
            step("pointer", POINTERS[index].0, index)
        }
        Operation::Guard(guard, answers) => {
            step("guard", chart.view().guards().nth(guard.index())?, answers[0])
        }
        Operation::Save(name) => step("snapshot", name, ()),
        Operation::Restore(name) => step("restore", name, ()),
        Operation::Hold(name, value) => {
            chart.property(name).ok()?;
            match value {
                Literal::Number(number) => step("hold", name, *number),
                Literal::Bool(flag) => step("hold", name, *flag),
                Literal::Text(text) => step("hold", name, &**text),
            }
        }
        Operation::Hook(_) | Operation::Load(_) => {
            unimplemented!("no case has a recording's commands")
        }
        Operation::Call(..) | Operation::Why(_) | Operation::Expect(_) => return None,
    })
}

fn steps(script: &Script) -> Vec<ScriptedCall> {
    let (chart, mut steps) = (&script.chart, Vec::new());
    let (mut session, mut reported) = (Session::new(chart), vec![None; chart.properties().len()]);
    for operation in
        [&Session::START].into_iter().chain(script.steps.iter().map(|it| &it.operation))
    {
        _ = session.play(operation, &mut |session, event| {
            let step = match event {
                SessionEvent::Called { call, outcome, entries } => {
                    let logged = entries.iter().filter_map(|entry| match entry {
                        JournalEntry::Log(it) => {
                            Some(format!("{} {};", LOG_KINDS.word(it.kind), it.name(chart)))
                        }
                        JournalEntry::Trace(_) => None,
                    });
                    let has_outcome = !matches!(call, CallKind::Stop | CallKind::Reset);
                    Some(ScriptedCall {
                        outcome: if has_outcome { outcome.as_str() } else { "" },
                        log: logged.collect(),
                        ..of_call(call, chart)
                    })
                }
                SessionEvent::Given(Ok(_)) | SessionEvent::Restored(_) => {
                    of_operation(operation, session)
                }
                _ => None,
            };
            steps.extend(step.map(|step| {
                let changes = changes(session, &mut reported, step.call == "restore");
                ScriptedCall { checksum: session.instance().checksum(), changes, ..step }
            }));
            Ok(())
        });
    }
    steps
}

/// The known values that differ from those `reported`, which are then brought up to date.
fn changes(session: &Session, reported: &mut [Option<String>], is_restored: bool) -> String {
    let (instance, mut changes) = (session.instance(), String::new());
    for (property, last) in instance.chart().properties().zip(reported) {
        let now = instance.value(property).ok().flatten().map(|value| match value {
            Value::Number(number) => number.to_bits().to_string(),
            other => other.to_string(),
        });
        if is_restored || now.is_none() {
            *last = None;
        }
        if let Some(value) = now.filter(|now| last.as_ref() != Some(now)) {
            _ = write!(changes, "{property}={};", last.insert(value));
        }
    }
    changes
}

/// A C string literal, with every byte that could mean something to a compiler in octal.
fn literal(text: &str) -> String {
    let spell = |byte: u8| match byte {
        b'"' | b'\\' | b'?' | ..b' ' | 127.. => format!("\\{byte:03o}"),
        _ => char::from(byte).into(),
    };
    format!("\"{}\"", text.bytes().map(spell).collect::<String>())
}

impl ScriptedCall {
    fn json(&self) -> Json {
        let Self { call, name, value, fields, outcome, log, changes, checksum } = self;
        json!({
            "call": call, "name": name, "value": value, "fields": fields,
            "outcome": outcome, "log": log, "changes": changes, "checksum": checksum.to_string(),
        })
    }

    fn c(&self) -> String {
        let (kind, number) = match &self.value {
            Json::Bool(flag) => ('b', f64::from(*flag)),
            Json::String(_) => ('t', 0.0),
            other => ('n', other.as_f64().unwrap_or_default()),
        };
        let texts = [
            self.call,
            &self.name,
            self.value.as_str().unwrap_or_default(),
            self.outcome,
            &self.log,
            &self.changes,
        ];
        let fields: Vec<_> =
            self.fields.iter().chain(&[0.0; 4]).take(4).map(|it| format!("{it:?}f")).collect();
        let (texts, fields, count) =
            (texts.map(literal).join(", "), fields.join(", "), self.fields.len());
        format!("  {{{texts}, '{kind}', {number:?}, {count}, {{{fields}}}, {}u}},\n", self.checksum)
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args_os().skip(1).map(PathBuf::from);
    let out = arguments.next().ok_or("give a folder to write in")?;
    let (mut cases, mut c) = (Vec::new(), String::new());
    for entry in arguments.flat_map(|folder| walkdir::WalkDir::new(folder).sort_by_file_name()) {
        let path = entry?.into_path();
        if path.extension() != Some("scenario".as_ref()) {
            continue;
        }
        let source = Disk.source(&path).map_err(|error| error.to_string())?;
        let machine = Script::machine_named_by(&source).ok_or("a case names its machine")?;
        let script = Script::with_its_machine(source, &mut Loader::new())
            .map_err(|errors| errors[0].to_string())?;
        let (steps, name) = (steps(&script), |path: &Path| path.to_string_lossy().into_owned());
        c += &step("load", &name(&machine), name(&path)).c();
        c.extend(steps.iter().map(ScriptedCall::c));
        cases.push(json!({"scenario": name(&path), "machine": name(&machine), "steps": steps.iter().map(ScriptedCall::json).collect::<Json>()}));
    }
    println!("{} cases, {} steps", cases.len(), c.lines().count() - cases.len());
    Disk::write(&out.join("cases.json"), Json::from(cases).to_string().as_bytes(), true)?;
    Ok(Disk::write(&out.join("cases.h"), c.as_bytes(), true)?)
}
