//! Lowering inputs and listeners.

use std::collections::HashMap;

use kinestate_core::tables::{
    Buffer, Features, InputDef, InputIndex, InputKind, Listener, ListenerEffect, Smoothing,
    TableIndex,
};

use super::{Compiler, NameTable, append};
use crate::document::{self, DeclaredType, ListenerAction, Literal, Scalar};
use crate::format::machine::expression::Name;
use crate::text::quote;
use crate::words::INPUT_TYPES;
use crate::{Code, Place, Placed, PlacedText, limits};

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

impl DeclaredType {
    /// Its word with the article: `an enum`.
    pub(super) fn described(self) -> String {
        format!("{} {}", if self == Self::Enum { "an" } else { "a" }, INPUT_TYPES.word(self))
    }
}

impl Compiler<'_> {
    pub(super) fn lower_inputs(&mut self) {
        let document = self.document;
        let mut declared = HashMap::new();
        for input in &document.inputs {
            if self.is_first_in_its_file("input", &input.name, &mut declared) {
                self.declare_input(input);
            }
        }
        let is_trigger = |&index: &usize| self.input_types[index] == Some(DeclaredType::Trigger);
        let triggers = (0..self.input_types.len()).filter(is_trigger).map(InputIndex::new);
        self.tables.triggers = append(&mut self.tables.trigger_lists, triggers);
        // A listener gives way to an earlier file's with the same event and input.
        let mut files = HashMap::new();
        for listener in &document.listeners {
            let file = self.report.inclusions.file_number(listener.input.place);
            let lowered = self.listener(listener);
            let stands =
                |it: &Listener| *files.entry((it.pointer, it.input)).or_insert(file) == file;
            self.tables.listeners.extend(lowered.filter(stands));
        }
    }

    /// Reports `name` if its own file has `declared` it already. Another file may declare it again.
    pub(super) fn is_first_in_its_file<'n>(
        &mut self,
        what: &str,
        name: &'n PlacedText,
        declared: &mut HashMap<(usize, &'n str), Place>,
    ) -> bool {
        let file = self.report.inclusions.file_number(name.place);
        let first = *declared.entry((file, &name.value)).or_insert(name.place);
        if first != name.place {
            self.report.duplicate(what, &name.value, name.place, first);
        }
        first == name.place
    }

    /// The table of `names`, which are the values of an enum or the fields of an event.
    pub(super) fn distinct(&mut self, what: &str, names: &[PlacedText], most: usize) -> NameTable {
        if let Some(name) = names.get(most) {
            self.report.error(
                Code::Limit,
                name.place,
                format!("this is past the limit of {most} {what}s"),
            );
        }
        let (mut table, mut declared) = (NameTable::default(), HashMap::new());
        for name in names.iter().take(most) {
            if self.is_first_in_its_file(what, name, &mut declared) {
                table.intern(&name.value);
            }
        }
        table
    }

    /// Reports that `name` is declared as something other than what `first` declares.
    pub(super) fn report_clash(
        &mut self,
        what: &str,
        name: &PlacedText,
        first: Place,
        [here, there]: [String; 2],
    ) {
        let message = format!(
            "the {what} {} has {here} here, but {there} in another file",
            quote(&name.value)
        );
        self.report
            .error(Code::WrongType, name.place, message)
            .related(first, "first declared here");
    }

    /// Checks a later file's declaration of an input against the first, which stands.
    fn join_input(&mut self, input: &document::InputDecl, values: &NameTable, first: usize) {
        let Some(kinds) = input.kind.zip(self.input_types[first]).map(<[_; 2]>::from) else {
            return;
        };
        let values = [values, &self.names.values[first]];
        let difference = if kinds[0] != kinds[1] {
            kinds.map(|kind| format!("the type `{}`", INPUT_TYPES.word(kind)))
        } else if values[0] != values[1] {
            values.map(|values| values.described("values"))
        } else {
            return;
        };
        self.report_clash("input", &input.name, self.origins.inputs[first], difference);
    }

    fn declare_input(&mut self, input: &document::InputDecl) {
        let name = &input.name;
        let values = self.distinct("value", &input.values, limits::ENUM_VALUES);
        if let Some(first) = self.names.inputs.find(&name.value) {
            return self.join_input(input, &values, first);
        }
        let (id, mut declared) =
            (InputIndex::new(self.names.inputs.intern(&name.value)), input.kind);
        match (input.kind, input.values.first()) {
            (Some(DeclaredType::Enum), None) => {
                self.report.error(Code::BadValue, name.place, "an enum needs `values`");
                declared = None;
            }
            (Some(DeclaredType::Enum) | None, _) | (_, None) => {}
            (Some(_), Some(value)) => {
                self.report.error(Code::BadValue, value.place, "only an enum can have `values`");
            }
        }
        let len = values.iter().len() as u16;
        self.names.values.push(values);
        if let Some(buffer) =
            input.buffer.filter(|_| input.kind.is_some_and(|kind| kind != DeclaredType::Trigger))
        {
            self.report.error(Code::BadValue, buffer.place, "only a trigger can have a `buffer`");
        }
        self.add_smoothing(id, input);
        let default = input.default.as_ref().zip(declared);
        let default = default.and_then(|(value, kind)| self.input_value(id, kind, value));
        let default = default.unwrap_or(Scalar::Bool(false));
        let (kind, cells) = match input.kind {
            Some(DeclaredType::Enum) => (
                InputKind::Enum { default: default.to_number() as u16, len },
                &mut self.counts.numbers,
            ),
            Some(DeclaredType::Number) => {
                (InputKind::Number(default.to_number()), &mut self.counts.numbers)
            }
            Some(DeclaredType::Bool) | None => {
                (InputKind::Bool(default.to_bool()), &mut self.counts.flags)
            }
            Some(DeclaredType::Trigger) => {
                self.require(Features::TRIGGERS);
                self.origins.buffers.extend(input.buffer);
                let buffer = input.buffer.map(|time| Buffer {
                    time: time.value.micros(),
                    cell: claim(&mut self.counts.buffers),
                });
                (InputKind::Trigger(buffer), &mut self.counts.flags)
            }
        };
        self.tables.inputs.push(InputDef { kind, cell: claim(cells) });
        self.origins.inputs.push(name.place);
        self.origins.inputs_named.push(false);
        self.input_types.push(declared);
        for former in &input.formerly {
            let other = *self.names.former_inputs.entry(former.value.clone()).or_insert(id);
            if other != id {
                let first = self.origins.inputs[other.index()];
                self.report.duplicate("former name", &former.value, former.place, first);
            }
        }
    }

    fn add_smoothing(&mut self, id: InputIndex, input: &document::InputDecl) {
        let is_number = input.kind.is_none_or(|kind| kind == DeclaredType::Number);
        match (input.smoothing, input.period) {
            (Some(Placed { place, .. }), _) | (_, Some(Placed { place, .. })) if !is_number => {
                self.report.error(
                    Code::BadValue,
                    place,
                    "only a number can have `smoothing` or a `period`",
                );
            }
            (Some(time), period) if time.value.micros() > 0 => {
                self.require(Features::SMOOTHING);
                self.counts.smoothings += 1;
                let (time, period) = (time.value.micros(), period.map(|period| period.value));
                self.tables.smoothings.push(Smoothing { input: id, time, period });
            }
            (None, Some(period)) => {
                self.report
                    .warning(
                        Code::UnknownKey,
                        period.place,
                        "without `smoothing`, `period` does nothing",
                    )
                    .help("to make a property fade the short way, list it in `propertyKinds`");
            }
            _ => {}
        }
    }

    /// A value that is given for an input. An enum's is its position.
    pub(super) fn input_value(
        &mut self,
        input: InputIndex,
        kind: DeclaredType,
        value: &Placed<Literal>,
    ) -> Option<Scalar> {
        if kind != DeclaredType::Enum {
            return self.report.scalar(value);
        }
        let (name, values) = (value.value.word(), &self.names.values[input.index()]);
        let position = values.find(&name);
        if position.is_none() {
            self.report.unknown_value(
                self.names.inputs.name(input.index()),
                &name,
                value.place,
                values.iter(),
            );
        }
        position.map(|position| Scalar::Number(position as f32))
    }

    fn listener(&mut self, listener: &document::ListenerDecl) -> Option<Listener> {
        let (input, kind) = self.input(listener.input.as_name())?;
        let action = listener.action?;
        let value = match &listener.value {
            Some(value) => self.input_value(input, kind, value)?,
            None if kind == DeclaredType::Enum && action.value == ListenerAction::Set => {
                self.report.error(Code::BadValue, action.place, "`set` on an enum needs a `value`");
                return None;
            }
            None => Scalar::Bool(action.value == ListenerAction::Set),
        };
        let write = match (action.value, kind) {
            (ListenerAction::Toggle, DeclaredType::Number | DeclaredType::Enum) => {
                let message = format!(
                    "`toggle` needs a bool, but {} is {}",
                    quote(&listener.input.value),
                    kind.described()
                );
                self.report.error(Code::WrongType, action.place, message);
                return None;
            }
            (ListenerAction::Toggle, _) => ListenerEffect::Toggle,
            (_, DeclaredType::Number | DeclaredType::Enum) => {
                ListenerEffect::Number(value.to_number())
            }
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
            let [needed, kind] = [needed, kind].map(DeclaredType::described);
            let message = format!("`{user}` needs {needed}, but {} is {kind}", quote(name.value));
            self.report.error(Code::WrongType, name.place, message);
            return None;
        }
        Some(input)
    }

    /// The input that a blend reads: a number, or an enum for its position.
    pub(super) fn blend_input(&mut self, name: Name<'_>, user: &str) -> Option<InputIndex> {
        match self.input(name)? {
            (input, DeclaredType::Enum) => Some(input),
            _ => self.input_of(name, DeclaredType::Number, user),
        }
    }
}
