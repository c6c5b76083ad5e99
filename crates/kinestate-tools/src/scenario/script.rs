//! A scenario whose names have been looked up in a chart.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use kinestate::{Chart, Instance, Loader, Outcome, Pointer};
use kinestate_compiler::document::{Literal, Scalar};
use kinestate_compiler::scenario::{Command, Expectation, LogKind, Scenario};
use kinestate_compiler::text::quote;
use kinestate_compiler::{Code, Diagnostic, NameTable, Place, Placed, Reporter, Source, Text};
use kinestate_core::tables::{ActionId, GuardId, Id, InputId, InputKind, StateId};
use kinestate_core::time::Micros;

use super::Call;
use super::journal::LogEntry;

/// A scenario that is ready to play on one chart.
#[derive(Debug)]
pub struct Script {
    /// The machine.
    pub chart: Chart,
    /// The scenario's text.
    pub source: Arc<Source>,
    /// Its commands.
    pub steps: Vec<Step>,
}

/// One line of a [`Script`].
#[derive(Debug)]
pub struct Step {
    /// Its line number, from 1.
    pub line: usize,
    /// Its words.
    pub place: Place,
    /// What it does.
    pub operation: Operation,
}

/// What a [`Step`] does.
#[derive(Debug)]
pub enum Operation {
    /// A call that the trace has a line for, and how often it is made.
    Call(Call, u32),
    /// `set` or `fire`.
    Set(InputId, Scalar),
    /// `add`.
    Add(InputId, f32),
    /// `pointer`.
    Pointer(Pointer),
    /// `guard`.
    Guard(GuardId, bool),
    /// `property`, whose name the machine may lack.
    Hold(String, Literal),
    /// `why`.
    Why(Option<StateId>),
    /// `expect`.
    Expect(Check),
}

/// What an `expect` line asks.
#[derive(Debug)]
#[expect(missing_docs, reason = "each is named by its word")]
pub enum Check {
    Active(StateId, bool),
    Time(StateId, Micros),
    Input(InputId, Scalar),
    Property(String, Literal),
    Outcome(Outcome),
    Log(Vec<LogEntry>),
    Overflows(u8),
}

impl Script {
    /// Checks a scenario against `chart`, whatever its `machine` line says.
    pub fn new(source: Arc<Source>, chart: &Chart) -> Result<Self, Vec<Diagnostic>> {
        let mut report = Reporter::new(source);
        let scenario = Scenario::read(&mut report);
        Self::resolve(scenario, chart, report)
    }

    /// Loads the machine that a scenario names, and checks the scenario against it.
    pub fn with_its_machine(
        source: Arc<Source>,
        loader: &mut Loader<'_>,
    ) -> Result<Self, Vec<Diagnostic>> {
        let mut report = Reporter::new(source.clone());
        let scenario = Scenario::read(&mut report);
        let Some(machine) = &scenario.machine else {
            // With no line that can be read, it is some other kind of file.
            if scenario.lines.is_empty() && report.has_errors() {
                return Err(report.finish());
            }
            report
                .error(
                    Code::MissingFile,
                    Place::default(),
                    "this scenario does not name its machine",
                )
                .help("add a line such as `machine hero.fsm.json`");
            return Err(report.finish());
        };
        let path: PathBuf = source.path().parent().unwrap_or(Path::new("")).join(&machine.value);
        // Only a plain file is read, because a pipe or a device may never end.
        if !path.is_file() {
            let message = format!("there is no file {}", quote(&path.to_string_lossy()));
            report
                .error(Code::MissingFile, machine.place, message)
                .help("the path is relative to the scenario");
            return Err(report.finish());
        }
        match loader.load(&path) {
            Ok(chart) => Self::resolve(scenario, &chart, report),
            Err(error) => Err(error.diagnostics().iter().cloned().chain(report.finish()).collect()),
        }
    }

    /// The text of a step.
    pub fn text(&self, step: &Step) -> &str {
        &self.source.text()[step.place.start..step.place.end]
    }

    fn resolve(
        scenario: Scenario,
        chart: &Chart,
        report: Reporter,
    ) -> Result<Self, Vec<Diagnostic>> {
        let mut resolver = Resolver { chart, probe: Instance::new(chart), report };
        let step = |line: kinestate_compiler::scenario::Line| {
            Some(Step {
                line: line.number,
                place: line.place,
                operation: resolver.operation(line.command)?,
            })
        };
        let steps = scenario.lines.into_iter().filter_map(step).collect();
        let report = resolver.report;
        if report.has_errors() {
            return Err(report.finish());
        }
        Ok(Self { chart: chart.clone(), source: report.source().clone(), steps })
    }
}

struct Resolver<'c> {
    chart: &'c Chart,
    /// An instance to try held values on.
    probe: Instance,
    report: Reporter,
}

impl Resolver<'_> {
    fn operation(&mut self, command: Command) -> Option<Operation> {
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
            Command::Guard(name, answer) => {
                Operation::Guard(self.find(&name, "guard", &names.guards)?, answer)
            }
            Command::Property(name, value) => {
                let value = self.held(&name, value)?;
                Operation::Hold(name.value, value)
            }
            Command::Why(None) => Operation::Why(None),
            Command::Why(Some(path)) => Operation::Why(Some(self.state(&path)?)),
            Command::Expect(expectation) => Operation::Expect(self.check(expectation)?),
        })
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
        let Err(error) = self.probe.hold(property, "") else { return Some(value.value) };
        let scalar = value.value.unquoted();
        if scalar.is_none() {
            self.report.error(Code::WrongType, value.place, error.to_string());
        }
        scalar.map(Literal::from)
    }
}
