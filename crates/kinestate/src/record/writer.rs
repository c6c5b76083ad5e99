//! Writing calls, names and values as scenario text.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Write;

use kinestate_compiler::scenario::{LOG_KINDS, LogKind, call_line, spell};
use kinestate_compiler::text;
use kinestate_core::tables::{
    InputIndex, InputKind, PropertyIndex, StateIndex, TableIndex, Tables,
};
use kinestate_core::{CallKind, HookCall, InputState, RawMachine, Report};

use super::hooks::{CallLog, HookId};
use crate::any::Inspect;
use crate::names::{ChartNames, Members, NameKind};
use crate::{Value, held};

pub(crate) struct ScenarioWriter<'a, M: Inspect> {
    instance: &'a M,
    pub(super) tables: &'a Tables<M::Storage>,
    names: &'a dyn ChartNames,
    machine: RawMachine<&'a Tables<M::Storage>, &'a [u8]>,
}

impl<'a, M: Inspect> ScenarioWriter<'a, M> {
    pub(crate) fn of(instance: &'a M) -> Self {
        let (tables, names, store) = instance.__parts();
        Self { instance, tables, names, machine: RawMachine::new(tables, store) }
    }

    pub(super) fn name(&self, table: NameKind, index: usize) -> Cow<'a, str> {
        spell(self.names.name(table, index), false)
    }

    pub(super) fn order(&self, kind: CallKind) -> String {
        let name = |table, index| self.names.name(table, index);
        call_line(
            kind,
            |event| {
                (
                    name(NameKind::Events, event.index()),
                    self.names.members(Members::Fields(event)).collect(),
                )
            },
            |state| name(NameKind::States, state.index()),
        )
    }

    pub(super) fn hook_call(&self, command: HookCall) -> String {
        let name = |input: InputIndex| self.name(NameKind::Inputs, input.index());
        match command {
            HookCall::Flag(input, true)
                if matches!(self.tables.inputs[input.index()].kind, InputKind::Trigger(_)) =>
            {
                format!("fire {}", name(input))
            }
            HookCall::Flag(input, flag) => format!("set {} {flag}", name(input)),
            HookCall::Number(input, number) => {
                format!("set {} {}", name(input), Value::Number(number).spelled())
            }
            HookCall::Enum(input, position) => {
                format!(
                    "set {} {}",
                    name(input),
                    spell(self.names.enum_value(input, position), false)
                )
            }
            HookCall::Send(event, fields) => self.order(CallKind::Send(event, fields)),
            HookCall::Request(state) => self.order(CallKind::Request(state)),
            HookCall::Restart(state) => self.order(CallKind::Restart(state)),
        }
    }

    pub(super) fn property(&self, property: PropertyIndex, value: Value<'_>) -> String {
        format!("{} {}", self.name(NameKind::Properties, property.index()), value.spelled())
    }

    /// What each guard answered, in turn.
    pub(super) fn answers(&self, call_log: &CallLog) -> BTreeMap<String, Vec<bool>> {
        let mut by_guard = BTreeMap::<_, Vec<_>>::new();
        for &(guard, answer) in &call_log.answers {
            by_guard
                .entry(self.name(NameKind::Guards, guard.index()).into())
                .or_default()
                .push(answer);
        }
        // A guard keeps its last answer, so trailing repeats are left out.
        for answers in by_guard.values_mut() {
            while matches!(answers[..], [.., before, last] if before == last) {
                answers.pop();
            }
        }
        by_guard
    }

    /// The lines that replay a call, independent of earlier guard answers.
    #[cfg(feature = "link")]
    pub(crate) fn call(&self, kind: CallKind, call_log: &CallLog) -> String {
        let guards: String = self
            .answers(call_log)
            .iter()
            .map(|(guard, answers)| guard_line(guard, answers))
            .collect();
        format!("{guards}{}{}\n", self.hooks(call_log), self.order(kind))
    }

    /// A `hook` line for each command that the host issued.
    pub(super) fn hooks(&self, call_log: &CallLog) -> String {
        let mut lines = String::new();
        for (index, (hook, commands)) in
            call_log.hooks.iter().enumerate().filter(|(_, (_, commands))| !commands.is_empty())
        {
            let turn = call_log.hooks[..=index].iter().filter(|(other, _)| other == hook).count();
            let turn = if turn == 1 { String::new() } else { format!("{turn} ") };
            for &command in commands {
                _ = writeln!(lines, "hook {turn}{} {}", self.hook(*hook), self.hook_call(command));
            }
        }
        lines
    }

    /// The `expect` lines for a call that has just been made.
    pub(super) fn expectations(
        &self,
        kind: CallKind,
        call_log: &CallLog,
        report: Report,
    ) -> String {
        let logged = call_log.hooks.iter().filter(|(hook, _)| hook.kind.is_some());
        let log: Vec<_> = logged.map(|&(hook, _)| format!(" {}", self.hook(hook))).collect();
        let mut lines = format!("expect log{}\n", log.join(","));
        if let CallKind::Send(..) | CallKind::Request(_) | CallKind::Restart(_) = kind {
            _ = writeln!(lines, "expect outcome {}", report.outcome);
        }
        if report.overflowed {
            _ = writeln!(lines, "expect overflows {}", self.machine.overflows());
        }
        lines
    }

    /// The `expect` lines for every active state, input and property.
    pub(super) fn everything(&self) -> String {
        let (machine, mut lines) = (self.machine, String::new());
        for state in machine.active_states() {
            let (path, time) =
                (self.path(state), text::time(machine.time_in(state).unwrap_or_default()));
            _ = writeln!(lines, "expect state {path}\nexpect time {path} {time}");
        }
        for input in (0..self.tables.inputs.len()).map(InputIndex::new) {
            let value = match machine.input_state(input) {
                InputState::Number(number) => Value::Number(number),
                InputState::Enum(position) => Value::Text(self.names.enum_value(input, position)),
                InputState::Bool(_) | InputState::Trigger(_) => Value::Bool(machine.flag(input)),
            };
            _ = writeln!(
                lines,
                "expect input {} {}",
                self.name(NameKind::Inputs, input.index()),
                value.spelled()
            );
        }
        for property in (0..self.tables.animation.properties.len()).map(PropertyIndex::new) {
            let Some(shown) = machine.shown(property) else { continue };
            let value = held::value(self.tables, |place| self.instance.__text(place), shown);
            _ = writeln!(lines, "expect property {}", self.property(property, value));
        }
        lines
    }

    fn hook(&self, HookId { kind, index }: HookId) -> String {
        let name = match kind {
            Some(LogKind::Do) => self.name(NameKind::Actions, index),
            Some(LogKind::Cue) => spell(&self.tables.animation.texts[index], false),
            _ => self.name(NameKind::States, index),
        };
        format!("{} {name}", kind.map_or("update", |kind| LOG_KINDS.word(kind)))
    }

    fn path(&self, state: StateIndex) -> Cow<'a, str> {
        self.name(NameKind::States, state.index())
    }
}

pub(super) fn guard_line(guard: &str, answers: &[bool]) -> String {
    format!("guard {guard} {}\n", answers.iter().map(bool::to_string).collect::<Vec<_>>().join(" "))
}
