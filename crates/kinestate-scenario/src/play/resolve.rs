//! Looking the names of a scenario's commands up in a chart.

use std::collections::HashSet;

use kinestate::{Chart, Instance, Save, SaveError};
use kinestate_compiler::document::{Literal, Scalar};
use kinestate_compiler::scenario::{self, Command, Expectation, LogKind};
use kinestate_compiler::text::quote;
use kinestate_compiler::{Code, NameTable, Placed, Reporter, Text};
use kinestate_core::Ask;
use kinestate_core::tables::{ActionId, Id, InputId, InputKind, StateId};

use super::journal::{LogEntry, ScriptedHook};
use super::{Call, Check, Operation, Session};

pub(super) struct NameResolver<'c> {
    chart: &'c Chart,
    /// An instance to try held values on, made when it is first needed.
    probe: Option<Instance>,
    /// The session that these lines continue, whose saves they may restore.
    session: Option<&'c Session>,
    /// The names that these lines have given to `save` so far.
    saves: HashSet<String>,
    pub(super) report: Reporter,
}

impl<'c> NameResolver<'c> {
    pub(super) fn new(chart: &'c Chart, session: Option<&'c Session>, report: Reporter) -> Self {
        Self { chart, probe: None, session, saves: HashSet::new(), report }
    }

    fn has_save(&self, name: &str) -> bool {
        self.saves.contains(name) || self.session.is_some_and(|it| it.saves.contains_key(name))
    }

    pub(super) fn operation(&mut self, command: Command) -> Option<Operation> {
        let names = &self.chart.compiled().names;
        let once = |call| Operation::Call(call, 1);
        Some(match command {
            Command::Set(name, value) => {
                let input = self.find(&name, "input", &names.inputs)?;
                Operation::Set(input, self.scalar(input, &value)?)
            }
            Command::Add(name, amount) => {
                let input = self.input_of(&name, "`add` needs a number", |kind| {
                    matches!(kind, InputKind::Number(_))
                })?;
                Operation::Add(input, self.scalar(input, &amount)?.to_number())
            }
            Command::Fire(name) => {
                let input = self.input_of(&name, "`fire` needs a trigger", |kind| {
                    matches!(kind, InputKind::Trigger(_))
                })?;
                Operation::Set(input, Scalar::Bool(true))
            }
            Command::Send(name) => once(Call::Send(self.find(&name, "event", &names.events)?)),
            Command::Request(path) => once(Call::Request(self.state(&path)?)),
            Command::Restart(path) => once(Call::Restart(self.state(&path)?)),
            Command::Start => once(Call::Start),
            Command::Stop => once(Call::Stop),
            Command::Reset => once(Call::Reset),
            Command::Update { dt, repeats } => Operation::Call(Call::Update(dt), repeats),
            Command::Pointer(pointer) => Operation::Pointer(pointer),
            Command::Guard(name, answers) => {
                Operation::Guard(self.find(&name, "guard", &names.guards)?, answers)
            }
            Command::Hook(hook) => Operation::Hook(self.hook(hook)?),
            Command::Save(name) => {
                self.saves.insert(name.value.clone());
                Operation::Save(name.value)
            }
            Command::Restore(name) if !self.has_save(&name.value) => {
                let earlier = self.session.iter().flat_map(|session| session.saves.keys());
                let mut saves: Vec<_> =
                    self.saves.iter().chain(earlier).map(String::as_str).collect();
                saves.sort_unstable();
                self.report.unknown("earlier `save` called", &name.value, name.place, saves);
                return None;
            }
            Command::Restore(name) => Operation::Restore(name.value),
            Command::Load(text) => Operation::Load(Box::new(self.save(&text)?)),
            Command::Property(name, value) => {
                let value = self.held(&name, value)?;
                Operation::Hold(name.value, value)
            }
            Command::Why(None) => Operation::Why(None),
            Command::Why(Some(path)) => Operation::Why(Some(self.state(&path)?)),
            Command::Expect(expectation) => Operation::Expect(self.check(expectation)?),
        })
    }

    fn hook(
        &mut self,
        scenario::Hook { turn, kind, name, command }: scenario::Hook,
    ) -> Option<ScriptedHook> {
        let entry = self.log_entry(kind.unwrap_or(LogKind::Enter), &name);
        let ask = match self.operation(*command)? {
            Operation::Set(input, Scalar::Bool(flag)) => Ask::Flag(input, flag),
            Operation::Set(input, Scalar::Number(number)) => Ask::Number(input, number),
            Operation::Call(Call::Send(event), _) => Ask::Send(event),
            Operation::Call(Call::Request(state), _) => Ask::Request(state),
            Operation::Call(Call::Restart(state), _) => Ask::Restart(state),
            _ => return None,
        };
        Some(ScriptedHook { turn, kind, index: entry?.index, ask })
    }

    fn save(&mut self, text: &Text) -> Option<Save> {
        let error = match text.value.parse() {
            Ok(save) => return Some(save),
            Err(error) => error,
        };
        match &error {
            SaveError::Unreadable { cause, .. } => self.report.error(
                Code::Syntax,
                text.place,
                format!("the save cannot be read: {cause}"),
            ),
            _ => self.report.error(Code::BadValue, text.place, error.to_string()),
        };
        None
    }

    fn check(&mut self, expectation: Expectation) -> Option<Check> {
        Some(match expectation {
            Expectation::State { path, active } => Check::Active(self.state(&path)?, active),
            Expectation::Time(path, time) => Check::Time(self.state(&path)?, time),
            Expectation::Input(name, value) => {
                let input = self.find(&name, "input", &self.chart.compiled().names.inputs)?;
                Check::Input(input, self.scalar(input, &value)?)
            }
            Expectation::Property(name, value) => Check::Property(name.value, value.value),
            Expectation::Outcome(outcome) => Check::Outcome(outcome),
            Expectation::Overflows(count) => Check::Overflows(count),
            Expectation::Log(entries) => {
                let entries: Vec<_> =
                    entries.iter().map(|(kind, name)| self.log_entry(*kind, name)).collect();
                Check::Log(entries.into_iter().collect::<Option<_>>()?)
            }
        })
    }

    fn log_entry(&mut self, kind: LogKind, name: &Text) -> Option<LogEntry> {
        let compiled = self.chart.compiled();
        let index = match kind {
            LogKind::Do => self.find::<ActionId>(name, "action", &compiled.names.actions)?.0,
            LogKind::Cue => {
                let Some(index) = compiled.names.texts.find(&name.value) else {
                    let cues = compiled
                        .tables
                        .animation
                        .cues
                        .iter()
                        .map(|cue| compiled.names.texts.name(cue.name.index()));
                    self.report.unknown("cue", &name.value, name.place, cues);
                    return None;
                };
                index as u32
            }
            _ => self.state(name)?.0.into(),
        };
        Some(LogEntry { kind, index })
    }

    fn state(&mut self, path: &Text) -> Option<StateId> {
        let states = &self.chart.compiled().names.states;
        let plain = path.value.strip_prefix('/').unwrap_or(&path.value);
        if let Some(index) = states.find(plain) {
            return Some(StateId::new(index));
        }
        self.report.unknown_path(plain, path.place, states.iter());
        None
    }

    fn find<I: Id>(&mut self, name: &Text, kind: &str, table: &NameTable) -> Option<I> {
        let index = table.find(&name.value);
        if index.is_none() {
            self.report.unknown(kind, &name.value, name.place, table.iter());
        }
        index.map(I::new)
    }

    fn input_of(
        &mut self,
        name: &Text,
        need: &str,
        fits: fn(InputKind) -> bool,
    ) -> Option<InputId> {
        let compiled = self.chart.compiled();
        let input: InputId = self.find(name, "input", &compiled.names.inputs)?;
        if !fits(compiled.tables.inputs[input.index()].kind) {
            self.report.error(
                Code::WrongType,
                name.place,
                format!("{need}, and {} is not one", quote(&name.value)),
            );
            return None;
        }
        Some(input)
    }

    /// `value`, if it has the type of `input`.
    fn scalar(&mut self, input: InputId, value: &Placed<Literal>) -> Option<Scalar> {
        let compiled = self.chart.compiled();
        let is_number = matches!(compiled.tables.inputs[input.index()].kind, InputKind::Number(_));
        let scalar = value
            .value
            .unquoted()
            .filter(|scalar| matches!(scalar, Scalar::Number(_)) == is_number);
        if scalar.is_none() {
            let needed = if is_number { "a number" } else { "`true` or `false`" };
            let name = quote(compiled.names.inputs.name(input.index()));
            self.report.error(
                Code::WrongType,
                value.place,
                format!("expected {needed} for the input {name}"),
            );
        }
        scalar
    }

    /// `value`, with its quotes taken off if the property is never a string.
    fn held(&mut self, name: &Text, value: Placed<Literal>) -> Option<Literal> {
        let (Literal::Text(_), Ok(property)) = (&value.value, self.chart.property(&name.value))
        else {
            return Some(value.value);
        };
        let probe = self.probe.get_or_insert_with(|| Instance::new(self.chart));
        let Err(error) = probe.hold(property, "") else { return Some(value.value) };
        let scalar = value.value.unquoted();
        if scalar.is_none() {
            self.report.error(Code::WrongType, value.place, error.to_string());
        }
        scalar.map(Literal::from)
    }
}
