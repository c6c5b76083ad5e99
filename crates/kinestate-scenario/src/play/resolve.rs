//! Looking the names of a scenario's commands up in a chart.

use std::collections::HashSet;

use kinestate::{Chart, Instance, Save, SaveError};
use kinestate_compiler::document::{Literal, Scalar};
use kinestate_compiler::scenario::{self, Expectation, LogKind, ScenarioCommand};
use kinestate_compiler::text::quote;
use kinestate_compiler::{Code, NameTable, Placed, PlacedText, Reporter};
use kinestate_core::tables::{
    ActionIndex, EventIndex, InputIndex, InputKind, StateIndex, TableIndex, without_root,
};
use kinestate_core::{EventFields, HookCall};

use super::journal::{LogEntry, ScriptedHook};
use super::{CallKind, Operation, ResolvedExpectation, Session};

pub(super) struct NameResolver<'c> {
    chart: &'c Chart,
    /// An instance to try held values on, made when it is first needed.
    probe: Option<Instance>,
    /// The names of the chart's clips, collected when they are first needed.
    clips: Option<HashSet<&'c str>>,
    /// The session that these lines continue, whose saves they may restore.
    session: Option<&'c Session>,
    /// The names that these lines have given to `save` so far.
    saves: HashSet<String>,
    pub(super) report: Reporter,
}

impl<'c> NameResolver<'c> {
    pub(super) fn new(chart: &'c Chart, session: Option<&'c Session>, report: Reporter) -> Self {
        Self { chart, probe: None, clips: None, session, saves: HashSet::new(), report }
    }

    fn has_save(&self, name: &str) -> bool {
        self.saves.contains(name) || self.session.is_some_and(|it| it.saves.contains_key(name))
    }

    pub(super) fn operation(&mut self, command: ScenarioCommand) -> Option<Operation> {
        let (names, frame) = (&self.chart.compiled().names, self.chart.compiled().frame);
        let once = |call| Operation::Call(call, 1);
        Some(match command {
            ScenarioCommand::Set(name, value) => {
                let input = self.find(&name, "input", &names.inputs)?;
                match self.is_enum(input) {
                    true => Operation::SetEnum(input, self.enum_value(input, &value)?),
                    false => Operation::Set(input, self.scalar(input, &value)?),
                }
            }
            ScenarioCommand::Add(name, amount) => {
                let input = self.input_of(&name, "`add` needs a number", |kind| {
                    matches!(kind, InputKind::Number(_))
                })?;
                Operation::Add(input, self.scalar(input, &amount)?.to_number())
            }
            ScenarioCommand::Fire(name) => {
                let input = self.input_of(&name, "`fire` needs a trigger", |kind| {
                    matches!(kind, InputKind::Trigger(_))
                })?;
                Operation::Set(input, Scalar::Bool(true))
            }
            ScenarioCommand::Send(name, _) if let Some(event) = self.event_with_braces(&name) => {
                once(CallKind::Send(event, EventFields::NONE))
            }
            ScenarioCommand::Send(name, fields) => {
                let event = self.find(&name, "event", &names.events)?;
                once(CallKind::Send(event, self.fields(event, &fields)))
            }
            ScenarioCommand::Seed(seed) => Operation::Seed(seed),
            ScenarioCommand::Request(path) => once(CallKind::Request(self.state(&path)?)),
            ScenarioCommand::Restart(path) => once(CallKind::Restart(self.state(&path)?)),
            ScenarioCommand::Start => once(CallKind::Start),
            ScenarioCommand::Stop => once(CallKind::Stop),
            ScenarioCommand::Reset => once(CallKind::Reset),
            ScenarioCommand::Update { dt, repeats } => {
                Operation::Call(CallKind::Update(dt.at(frame)), repeats)
            }
            ScenarioCommand::Pointer(pointer) => Operation::Pointer(pointer),
            ScenarioCommand::Guard(name, answers) => {
                Operation::Guard(self.find(&name, "guard", &names.guards)?, answers)
            }
            ScenarioCommand::Hook(hook) => Operation::Hook(self.hook(hook)?),
            ScenarioCommand::Save(name) => {
                self.saves.insert(name.value.clone());
                Operation::Save(name.value)
            }
            ScenarioCommand::Restore(name) if !self.has_save(&name.value) => {
                let earlier = self.session.iter().flat_map(|session| session.saves.keys());
                let mut saves: Vec<_> =
                    self.saves.iter().chain(earlier).map(String::as_str).collect();
                saves.sort_unstable();
                self.report.unknown("earlier `save` called", &name.value, name.place, saves);
                return None;
            }
            ScenarioCommand::Restore(name) => Operation::Restore(name.value),
            ScenarioCommand::Load(text) => Operation::Load(Box::new(self.save(&text)?)),
            ScenarioCommand::Property(name, value) => {
                let value = self.held(&name, value)?;
                Operation::Hold(name.value, value)
            }
            ScenarioCommand::Why(None) => Operation::Why(None),
            ScenarioCommand::Why(Some(path)) => Operation::Why(Some(self.state(&path)?)),
            ScenarioCommand::Expect(expectation) => Operation::Expect(self.check(expectation)?),
        })
    }

    fn hook(
        &mut self,
        scenario::HookLine { turn, kind, name, command }: scenario::HookLine,
    ) -> Option<ScriptedHook> {
        let entry = self.log_entry(kind.unwrap_or(LogKind::Enter), &name);
        let call = match self.operation(*command)? {
            Operation::Set(input, Scalar::Bool(flag)) => HookCall::Flag(input, flag),
            Operation::Set(input, Scalar::Number(number)) => HookCall::Number(input, number),
            Operation::SetEnum(input, position) => HookCall::Enum(input, position),
            Operation::Call(CallKind::Send(event, fields), _) => HookCall::Send(event, fields),
            Operation::Call(CallKind::Request(state), _) => HookCall::Request(state),
            Operation::Call(CallKind::Restart(state), _) => HookCall::Restart(state),
            _ => return None,
        };
        Some(ScriptedHook { turn, kind, index: entry?.index, call })
    }

    fn save(&mut self, text: &PlacedText) -> Option<Save> {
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

    fn check(&mut self, expectation: Expectation) -> Option<ResolvedExpectation> {
        let (names, frame) = (&self.chart.compiled().names, self.chart.compiled().frame);
        Some(match expectation {
            Expectation::State { path, active } => {
                ResolvedExpectation::Active(self.state(&path)?, active)
            }
            Expectation::Time(path, time) => {
                ResolvedExpectation::Time(self.state(&path)?, time.at(frame))
            }
            Expectation::Input(name, value) => {
                let input = self.find(&name, "input", &names.inputs)?;
                let value = match self.is_enum(input) {
                    true => Literal::Text(
                        names.values[input.index()]
                            .name(self.enum_value(input, &value)?.into())
                            .into(),
                    ),
                    false => self.scalar(input, &value)?.into(),
                };
                ResolvedExpectation::Input(input, value)
            }
            Expectation::ClipWeight(name, weight) => {
                ResolvedExpectation::ClipWeight(self.clip(name)?, weight)
            }
            Expectation::ClipPosition(name, time) => {
                ResolvedExpectation::ClipPosition(self.clip(name)?, time.at(frame))
            }
            Expectation::Property(name, value) => {
                ResolvedExpectation::Property(name.value, value.value)
            }
            Expectation::Outcome(outcome) => ResolvedExpectation::Outcome(outcome),
            Expectation::Overflows(count) => ResolvedExpectation::Overflows(count),
            Expectation::Log(entries) => {
                let entries: Vec<_> =
                    entries.iter().map(|(kind, name)| self.log_entry(*kind, name)).collect();
                ResolvedExpectation::Log(entries.into_iter().collect::<Option<_>>()?)
            }
        })
    }

    fn log_entry(&mut self, kind: LogKind, name: &PlacedText) -> Option<LogEntry> {
        let compiled = self.chart.compiled();
        let index = match kind {
            LogKind::Do => self.find::<ActionIndex>(name, "action", &compiled.names.actions)?.0,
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

    fn state(&mut self, path: &PlacedText) -> Option<StateIndex> {
        let states = &self.chart.compiled().names.states;
        let plain = without_root(&path.value);
        if let Some(index) = states.find(plain) {
            return Some(StateIndex::new(index));
        }
        self.report.unknown_path(plain, path.place, states.iter());
        None
    }

    fn find<I: TableIndex>(
        &mut self,
        name: &PlacedText,
        kind: &str,
        table: &NameTable,
    ) -> Option<I> {
        let index = table.find(&name.value);
        if index.is_none() {
            self.report.unknown(kind, &name.value, name.place, table.iter());
        }
        index.map(I::new)
    }

    fn input_of(
        &mut self,
        name: &PlacedText,
        need: &str,
        fits: fn(InputKind) -> bool,
    ) -> Option<InputIndex> {
        let compiled = self.chart.compiled();
        let input: InputIndex = self.find(name, "input", &compiled.names.inputs)?;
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

    fn clip(&mut self, name: PlacedText) -> Option<String> {
        let entries = self.chart.compiled().origins.entries.iter();
        let clips = entries.filter(|it| it.timeline.is_some()).map(|it| it.clip.as_str());
        if self.clips.get_or_insert_with(|| clips.clone().collect()).contains(&*name.value) {
            return Some(name.value);
        }
        self.report.unknown("clip", &name.value, name.place, clips);
        None
    }

    /// The event whose name is the whole word that starts with `name`, such as `say{id:1}`.
    fn event_with_braces(&self, name: &PlacedText) -> Option<EventIndex> {
        let word = self.report.source().text()[name.place.start..].split_whitespace().next()?;
        self.chart
            .compiled()
            .names
            .events
            .find(word)
            .filter(|_| word.contains('{') && !name.value.contains('{'))
            .map(EventIndex::new)
    }

    fn fields(&mut self, event: EventIndex, given: &[(PlacedText, f32)]) -> EventFields {
        let names = &self.chart.compiled().names;
        let (known, mut fields) = (&names.fields[event.index()], EventFields::NONE);
        let mut places = [None; kinestate_core::MAX_FIELDS];
        for (name, value) in given {
            let Some(field) = known.find(&name.value) else {
                self.report.unknown_field(
                    names.events.name(event.index()),
                    &name.value,
                    name.place,
                    known.iter(),
                );
                continue;
            };
            if let Some(first) = places[field].replace(name.place) {
                self.report.duplicate("field", &name.value, name.place, first);
            }
            fields = fields.with(field, *value);
        }
        fields
    }

    fn is_enum(&self, input: InputIndex) -> bool {
        matches!(self.chart.compiled().tables.inputs[input.index()].kind, InputKind::Enum { .. })
    }

    /// The position of the value that `value` names.
    fn enum_value(&mut self, input: InputIndex, value: &Placed<Literal>) -> Option<u16> {
        let (names, source) = (&self.chart.compiled().names, self.report.source().clone());
        let values = &names.values[input.index()];
        let word = match &value.value {
            Literal::Text(text) => text,
            // A value may be called `01` or `Infinity`, which has been read as a number.
            Literal::Number(_) | Literal::Bool(_) => {
                &source.text()[value.place.start..value.place.end]
            }
        };
        let position = values.find(word);
        if position.is_none() {
            self.report.unknown_value(
                names.inputs.name(input.index()),
                word,
                value.place,
                values.iter(),
            );
        }
        position.map(|position| position as u16)
    }

    /// `value`, if it has the type of `input`.
    fn scalar(&mut self, input: InputIndex, value: &Placed<Literal>) -> Option<Scalar> {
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
    fn held(&mut self, name: &PlacedText, value: Placed<Literal>) -> Option<Literal> {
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
