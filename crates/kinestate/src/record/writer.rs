//! Writing calls, ids and values as scenario text.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Write;

use kinestate_compiler::scenario::{LOG_KINDS, LogKind, call_line, spell};
use kinestate_compiler::text;
use kinestate_core::tables::{Id, InputId, InputKind, PropertyId, StateId, Tables};
use kinestate_core::{Ask, Machine, Order, Reading, Report};

use super::hooks::{CallLog, HookId};
use crate::inspect::{Inspect, Names, Table};
use crate::{Value, held};

pub(crate) struct ScenarioWriter<'a, M: Inspect> {
    instance: &'a M,
    pub(super) tables: &'a Tables<M::Lists>,
    names: &'a dyn Names,
    machine: Machine<&'a Tables<M::Lists>, &'a [u8]>,
}

impl<'a, M: Inspect> ScenarioWriter<'a, M> {
    pub(crate) fn of(instance: &'a M) -> Self {
        let (tables, names, store) = instance.__parts();
        Self { instance, tables, names, machine: Machine::new(tables, store) }
    }

    pub(super) fn name(&self, table: Table, index: usize) -> Cow<'a, str> {
        spell(self.names.name(table, index), false)
    }

    pub(super) fn order(&self, order: Order) -> String {
        let name = |table, index| self.names.name(table, index);
        call_line(
            order,
            |event| name(Table::Events, event.index()),
            |state| name(Table::States, state.index()),
        )
    }

    pub(super) fn ask(&self, ask: Ask) -> String {
        let name = |input: InputId| self.name(Table::Inputs, input.index());
        match ask {
            Ask::Flag(input, true)
                if matches!(self.tables.inputs[input.index()].kind, InputKind::Trigger(_)) =>
            {
                format!("fire {}", name(input))
            }
            Ask::Flag(input, flag) => format!("set {} {flag}", name(input)),
            Ask::Number(input, number) => {
                format!("set {} {}", name(input), Value::Number(number).spelled())
            }
            Ask::Send(event) => self.order(Order::Send(event)),
            Ask::Request(state) => self.order(Order::Request(state)),
            Ask::Restart(state) => self.order(Order::Restart(state)),
        }
    }

    pub(super) fn property(&self, property: PropertyId, value: Value<'_>) -> String {
        format!("{} {}", self.name(Table::Properties, property.index()), value.spelled())
    }

    /// What each guard answered, in turn.
    pub(super) fn answers(&self, call_log: &CallLog) -> BTreeMap<String, Vec<bool>> {
        let mut by_guard = BTreeMap::<_, Vec<_>>::new();
        for &(guard, answer) in &call_log.answers {
            by_guard
                .entry(self.name(Table::Guards, guard.index()).into())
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
    pub(crate) fn call(&self, order: Order, call_log: &CallLog) -> String {
        let guards: String = self
            .answers(call_log)
            .iter()
            .map(|(guard, answers)| guard_line(guard, answers))
            .collect();
        format!("{guards}{}{}\n", self.hooks(call_log), self.order(order))
    }

    /// A `hook` line for each command that the host issued.
    pub(super) fn hooks(&self, call_log: &CallLog) -> String {
        let mut lines = String::new();
        for (index, (hook, asks)) in
            call_log.hooks.iter().enumerate().filter(|(_, (_, asks))| !asks.is_empty())
        {
            let turn = call_log.hooks[..=index].iter().filter(|(other, _)| other == hook).count();
            let turn = if turn == 1 { String::new() } else { format!("{turn} ") };
            asks.iter().for_each(|&ask| {
                _ = writeln!(lines, "hook {turn}{} {}", self.hook(*hook), self.ask(ask))
            });
        }
        lines
    }

    /// The `expect` lines for a call that has just been made.
    pub(super) fn expectations(&self, order: Order, call_log: &CallLog, report: Report) -> String {
        let logged = call_log.hooks.iter().filter(|(hook, _)| hook.kind.is_some());
        let log: Vec<_> = logged.map(|&(hook, _)| format!(" {}", self.hook(hook))).collect();
        let mut lines = format!("expect log{}\n", log.join(","));
        if let Order::Send(_) | Order::Request(_) | Order::Restart(_) = order {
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
        for input in (0..self.tables.inputs.len()).map(InputId::new) {
            let value = match machine.reading(input) {
                Reading::Number(number) => Value::Number(number),
                _ => Value::Bool(machine.flag(input)),
            };
            _ = writeln!(
                lines,
                "expect input {} {}",
                self.name(Table::Inputs, input.index()),
                value.spelled()
            );
        }
        for property in (0..self.tables.animation.properties.len()).map(PropertyId::new) {
            let Some(shown) = machine.shown(property) else { continue };
            let value = held::value(self.tables, |place| self.instance.__text(place), shown);
            _ = writeln!(lines, "expect property {}", self.property(property, value));
        }
        lines
    }

    fn hook(&self, HookId { kind, index }: HookId) -> String {
        let name = match kind {
            Some(LogKind::Do) => self.name(Table::Actions, index),
            Some(LogKind::Cue) => spell(&self.tables.animation.texts[index], false),
            _ => self.name(Table::States, index),
        };
        format!("{} {name}", kind.map_or("update", |kind| LOG_KINDS.word(kind)))
    }

    fn path(&self, state: StateId) -> Cow<'a, str> {
        self.name(Table::States, state.index())
    }
}

pub(super) fn guard_line(guard: &str, answers: &[bool]) -> String {
    format!("guard {guard} {}\n", answers.iter().map(bool::to_string).collect::<Vec<_>>().join(" "))
}
