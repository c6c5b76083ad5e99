//! Narrowing down which inputs and properties may have changed, so that a trace or a diff does
//! not read all of them after every call.

use std::collections::BTreeSet;

use kinestate::{Chart, Instance};
use kinestate_compiler::scenario::LogKind;
use kinestate_core::tables::{Command, InputIndex, PropertyIndex, StateIndex, TableIndex};
use kinestate_core::{HookCall, InputState};

use super::{CallKind, JournalEntry, Operation, SessionEvent};

/// Follows a session's happenings. It may list a value that is unchanged, but never misses a change.
#[derive(Debug, Default)]
pub struct ChangeTracker {
    /// The chart that the ids belong to.
    chart: Option<Chart>,
    inputs: BTreeSet<InputIndex>,
    /// The inputs that an action or a hook may write in any call.
    written_in_calls: BTreeSet<InputIndex>,
    properties: BTreeSet<PropertyIndex>,
}

impl ChangeTracker {
    /// Takes in something that has happened to `instance`.
    pub fn observe(&mut self, instance: &Instance, session_event: SessionEvent<'_>) {
        self.follow_chart(instance.chart());
        match session_event {
            SessionEvent::Called {
                call: CallKind::Start | CallKind::Stop | CallKind::Reset,
                ..
            }
            | SessionEvent::Restored(_) => self.add_everything(instance.chart()),
            SessionEvent::Called { entries, .. } => {
                for entry in entries {
                    if let JournalEntry::Log(entry) = entry
                        && let LogKind::Enter | LogKind::Resume = entry.kind
                    {
                        self.add_state(instance, StateIndex::new(entry.index as usize));
                    }
                }
            }
            SessionEvent::Given(Ok(operation)) => self.add_operation(instance.chart(), operation),
            SessionEvent::Given(Err(_))
            | SessionEvent::Calling(_)
            | SessionEvent::Asked(_)
            | SessionEvent::Checked(_) => {}
        }
    }

    /// The inputs that may have changed since the last time, in order.
    pub fn take_inputs(&mut self, instance: &Instance) -> Vec<InputIndex> {
        self.follow_chart(instance.chart());
        let changed = self.inputs.union(&self.written_in_calls).copied().collect();
        // A fired trigger drops by itself.
        self.inputs.retain(|&input| match instance.machine().input_state(input) {
            InputState::Trigger(fired) => fired.is_some(),
            InputState::Bool(_) | InputState::Number(_) | InputState::Enum(_) => false,
        });
        changed
    }

    /// The properties that may have changed since the last time, in order.
    pub fn take_properties(&mut self, instance: &Instance) -> Vec<PropertyIndex> {
        self.follow_chart(instance.chart());
        let changed = self.properties.iter().copied().collect();
        self.properties.retain(|&property| instance.machine().is_driven(property));
        changed
    }

    /// Starts afresh on first use, and after a reload.
    fn follow_chart(&mut self, chart: &Chart) {
        if self.chart.as_ref().is_some_and(|own| std::ptr::eq(own.compiled(), chart.compiled())) {
            return;
        }
        let written =
            chart.compiled().tables.commands.iter().filter_map(|command| match *command {
                Command::SetFlag(input, _) | Command::SetNumber(input, _) => Some(input),
                Command::Send(..) | Command::Request(_) | Command::Do(_) => None,
            });
        (self.chart, self.written_in_calls) = (Some(chart.clone()), written.collect());
        self.add_everything(chart);
    }

    fn add_everything(&mut self, chart: &Chart) {
        let tables = &chart.compiled().tables;
        self.inputs = (0..tables.inputs.len()).map(TableIndex::new).collect();
        self.properties = (0..tables.animation.properties.len()).map(TableIndex::new).collect();
    }

    fn add_state(&mut self, instance: &Instance, state: StateIndex) {
        let animation = &instance.chart().compiled().tables.animation;
        let entries = animation.pose(state).entries.of(&animation.entries);
        self.properties.extend(entries.iter().flat_map(|entry| animation.named_by(entry)));
    }

    fn add_operation(&mut self, chart: &Chart, operation: &Operation) {
        let compiled = chart.compiled();
        match operation {
            Operation::Set(input, _) | Operation::SetEnum(input, _) | Operation::Add(input, _) => {
                _ = self.inputs.insert(*input)
            }
            Operation::Pointer(_) => {
                self.inputs.extend(compiled.tables.listeners.iter().map(|listener| listener.input));
            }
            Operation::Hook(hook) => match hook.call {
                HookCall::Flag(input, _)
                | HookCall::Number(input, _)
                | HookCall::Enum(input, _) => {
                    self.written_in_calls.insert(input);
                }
                HookCall::Send(..) | HookCall::Request(_) | HookCall::Restart(_) => {}
            },
            Operation::Hold(name, _) => {
                self.properties
                    .extend(compiled.names.properties.find(name).map(PropertyIndex::new));
            }
            Operation::Call(..)
            | Operation::Seed(_)
            | Operation::Guard(..)
            | Operation::Save(_)
            | Operation::Restore(_)
            | Operation::Load(_)
            | Operation::Why(_)
            | Operation::Expect(_) => {}
        }
    }
}
