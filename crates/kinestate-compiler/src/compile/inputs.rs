//! Lowering inputs, listeners and events.

use kinestate_core::tables::{
    Buffer, EventIndex, Features, InputDef, InputIndex, InputKind, Listener, ListenerEffect,
    TableIndex,
};

use super::{Compiler, append};
use crate::document::{self, DeclaredType, ListenerAction, Scalar};
use crate::format::machine::expression::Name;
use crate::text::quote;
use crate::words::{DONE, INPUT_TYPES};
use crate::{Code, PlacedText};

impl PlacedText {
    pub(super) fn as_name(&self) -> Name<'_> {
        Name { value: &self.value, place: self.place }
    }
}

/// Allocates the next free cell of an array.
fn claim(count: &mut u32) -> u32 {
    *count += 1;
    *count - 1
}

impl Compiler<'_> {
    pub(super) fn lower_inputs(&mut self) {
        let document = self.document;
        for input in &document.inputs {
            self.declare_input(input);
        }
        let is_trigger = |&index: &usize| self.input_types[index] == Some(DeclaredType::Trigger);
        let triggers = (0..self.input_types.len()).filter(is_trigger).map(InputIndex::new);
        self.tables.triggers = append(&mut self.tables.trigger_lists, triggers);
        for event in document.events.iter().flatten().filter(|event| event.value != DONE) {
            match self.names.events.find(&event.value) {
                Some(first) => self.report.duplicate(
                    "event",
                    &event.value,
                    event.place,
                    self.origins.events[first],
                ),
                None => _ = self.declare_event(event.as_name()),
            }
        }
        self.tables.listeners =
            document.listeners.iter().filter_map(|listener| self.listener(listener)).collect();
    }

    fn declare_input(&mut self, input: &document::InputDecl) {
        let name = &input.name;
        if let Some(first) = self.names.inputs.find(&name.value) {
            return self.report.duplicate(
                "input",
                &name.value,
                name.place,
                self.origins.inputs[first],
            );
        }
        if let Some(buffer) =
            input.buffer.filter(|_| input.kind.is_some_and(|kind| kind != DeclaredType::Trigger))
        {
            self.report.error(Code::BadValue, buffer.place, "only a trigger can have a `buffer`");
        }
        let default = input.default.unwrap_or(Scalar::Bool(false));
        let (kind, cells) = match input.kind {
            Some(DeclaredType::Number) => {
                (InputKind::Number(default.to_number()), &mut self.counts.numbers)
            }
            Some(DeclaredType::Bool) | None => {
                (InputKind::Bool(default.to_bool()), &mut self.counts.flags)
            }
            Some(DeclaredType::Trigger) => {
                self.require(Features::TRIGGERS);
                let buffer = input
                    .buffer
                    .map(|time| Buffer { time: time.value, cell: claim(&mut self.counts.buffers) });
                (InputKind::Trigger(buffer), &mut self.counts.flags)
            }
        };
        self.tables.inputs.push(InputDef { kind, cell: claim(cells) });
        self.names.inputs.intern(&name.value);
        self.origins.inputs.push(name.place);
        self.origins.inputs_named.push(false);
        self.input_types.push(input.kind);
    }

    fn listener(&mut self, listener: &document::ListenerDecl) -> Option<Listener> {
        let (input, kind) = self.input(listener.input.as_name())?;
        let action = listener.action?;
        let value = listener.value.unwrap_or(Scalar::Bool(action.value == ListenerAction::Set));
        let write = match (action.value, kind) {
            (ListenerAction::Toggle, DeclaredType::Number) => {
                let message = format!(
                    "`toggle` needs a bool, but {} is a number",
                    quote(&listener.input.value)
                );
                self.report.error(Code::WrongType, action.place, message);
                return None;
            }
            (ListenerAction::Toggle, _) => ListenerEffect::Toggle,
            (_, DeclaredType::Number) => ListenerEffect::Number(value.to_number()),
            (_, DeclaredType::Bool | DeclaredType::Trigger) => {
                ListenerEffect::Flag(value.to_bool())
            }
        };
        Some(Listener { pointer: listener.event?, input, write })
    }

    /// The input called `name`. On `None` an error has been reported, here or at its declaration.
    pub(super) fn input(&mut self, name: Name<'_>) -> Option<(InputIndex, DeclaredType)> {
        let Some(index) = self.names.inputs.find(name.value) else {
            self.report.unknown("input", name.value, name.place, self.names.inputs.iter());
            return None;
        };
        self.origins.inputs_named[index] = true;
        Some((InputIndex::new(index), self.input_types[index]?))
    }

    /// The input called `name`, which must have the type `needed`. `user` is the key or command, for
    /// errors.
    pub(super) fn input_of(
        &mut self,
        name: Name<'_>,
        needed: DeclaredType,
        user: &str,
    ) -> Option<InputIndex> {
        let (input, kind) = self.input(name)?;
        if kind != needed {
            let [needed, kind] = [needed, kind].map(|kind| INPUT_TYPES.word(kind));
            let message =
                format!("`{user}` needs a {needed}, but {} is a {kind}", quote(name.value));
            self.report.error(Code::WrongType, name.place, message);
            return None;
        }
        Some(input)
    }

    /// The event called `name`. Naming one declares it, unless the machine lists its events.
    pub(super) fn event(&mut self, name: Name<'_>) -> Option<EventIndex> {
        match self.names.events.find(name.value) {
            Some(index) => Some(EventIndex::new(index)),
            None if self.document.events.is_none() => Some(self.declare_event(name)),
            None => {
                self.report.unknown("event", name.value, name.place, self.names.events.iter());
                None
            }
        }
    }

    fn declare_event(&mut self, name: Name<'_>) -> EventIndex {
        self.origins.events.push(name.place);
        EventIndex::new(self.names.events.intern(name.value))
    }
}
