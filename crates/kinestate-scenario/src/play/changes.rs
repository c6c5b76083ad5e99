//! Narrowing down which inputs and properties may have changed, so that a trace or a diff does
//! not read all of them after every call.

use std::collections::BTreeSet;

use kinestate::{Chart, Instance};
use kinestate_compiler::scenario::LogKind;
use kinestate_core::tables::{Command, Id, InputId, PropertyId, StateId};
use kinestate_core::{Ask, Reading};

use super::{Call, Entry, Happening, Operation};

/// Follows a session's happenings. It may list a value that is unchanged, but never misses a change.
#[derive(Debug, Default)]
pub struct ChangeTracker {
    /// The chart that the ids belong to.
    chart: Option<Chart>,
    inputs: BTreeSet<InputId>,
    /// The inputs that an action or a hook may write in any call.
    written_in_calls: BTreeSet<InputId>,
    properties: BTreeSet<PropertyId>,
}

impl ChangeTracker {
    /// Takes in something that has happened to `instance`.
    pub fn observe(&mut self, instance: &Instance, happening: Happening<'_>) {
        self.follow_chart(instance.chart());
        match happening {
            Happening::Called { call: Call::Start | Call::Stop | Call::Reset, .. }
            | Happening::Restored(_) => self.add_everything(instance.chart()),
            Happening::Called { entries, .. } => {
                for entry in entries {
                    if let Entry::Log(entry) = entry
                        && let LogKind::Enter | LogKind::Resume = entry.kind
                    {
                        self.add_state(instance, StateId::new(entry.index as usize));
                    }
                }
            }
            Happening::Given(Ok(operation)) => self.add_operation(instance.chart(), operation),
            Happening::Given(Err(_))
            | Happening::Calling(_)
            | Happening::Asked(_)
            | Happening::Checked(_) => {}
        }
    }

    /// The inputs that may have changed since the last time, in order.
    pub fn take_inputs(&mut self, instance: &Instance) -> Vec<InputId> {
        self.follow_chart(instance.chart());
        let changed = self.inputs.union(&self.written_in_calls).copied().collect();
        // A fired trigger drops by itself.
        self.inputs.retain(|&input| match instance.machine().reading(input) {
            Reading::Trigger(fired) => fired.is_some(),
            Reading::Bool(_) | Reading::Number(_) => false,
        });
        changed
    }

    /// The properties that may have changed since the last time, in order.
    pub fn take_properties(&mut self, instance: &Instance) -> Vec<PropertyId> {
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
                Command::Send(_) | Command::Request(_) | Command::Do(_) => None,
            });
        (self.chart, self.written_in_calls) = (Some(chart.clone()), written.collect());
        self.add_everything(chart);
    }

    fn add_everything(&mut self, chart: &Chart) {
        let tables = &chart.compiled().tables;
        self.inputs = (0..tables.inputs.len()).map(Id::new).collect();
        self.properties = (0..tables.animation.properties.len()).map(Id::new).collect();
    }

    fn add_state(&mut self, instance: &Instance, state: StateId) {
        let animation = &instance.chart().compiled().tables.animation;
        let entries = instance.machine().entries(state);
        self.properties.extend(entries.iter().flat_map(|entry| animation.named_by(entry)));
    }

    fn add_operation(&mut self, chart: &Chart, operation: &Operation) {
        let compiled = chart.compiled();
        match operation {
            Operation::Set(input, _) | Operation::Add(input, _) => _ = self.inputs.insert(*input),
            Operation::Pointer(_) => {
                self.inputs.extend(compiled.tables.listeners.iter().map(|listener| listener.input));
            }
            Operation::Hook(hook) => match hook.ask {
                Ask::Flag(input, _) | Ask::Number(input, _) => {
                    self.written_in_calls.insert(input);
                }
                Ask::Send(_) | Ask::Request(_) | Ask::Restart(_) => {}
            },
            Operation::Hold(name, _) => {
                self.properties.extend(compiled.names.properties.find(name).map(PropertyId::new));
            }
            Operation::Call(..)
            | Operation::Guard(..)
            | Operation::Save(_)
            | Operation::Restore(_)
            | Operation::Load(_)
            | Operation::Why(_)
            | Operation::Expect(_) => {}
        }
    }
}
