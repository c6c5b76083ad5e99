//! Working out what a game did to a machine between two calls, by comparing snapshots.

use std::sync::Arc;

use kinestate_core::tables::{InputIndex, PropertyIndex, TableIndex, TableStorage, Tables};
use kinestate_core::{HookCall, InputState, RawMachine};

use super::writer::ScenarioWriter;
use crate::any::Inspect;
use crate::held::{self, Supplied};
use crate::{Save, Value};

/// A copy of a machine's store and strings.
#[derive(Clone)]
pub(crate) struct StoreSnapshot {
    store: Vec<u8>,
    texts: Vec<Arc<str>>,
}

impl StoreSnapshot {
    pub(crate) fn of(machine: &impl Inspect) -> Self {
        let (tables, _, store) = machine.__parts();
        let places = 0..held::places(tables.animation.text_properties.len());
        Self {
            store: store.into(),
            texts: places.map(|place| machine.__text(place).into()).collect(),
        }
    }

    /// The snapshot of an instance that has not started.
    pub(super) fn new<L: TableStorage>(tables: &Tables<L>) -> Self {
        let mut store = vec![0; tables.layout.size];
        RawMachine::new(tables, &mut store[..]).reset();
        Self { store, texts: vec!["".into(); held::places(tables.animation.text_properties.len())] }
    }

    fn reset(mut self, machine: &impl Inspect) -> Self {
        RawMachine::new(machine.__parts().0, &mut self.store[..]).reset();
        self
    }

    pub(super) fn checksum<L: TableStorage>(&self, tables: &Tables<L>) -> u64 {
        held::checksum(RawMachine::new(tables, &self.store[..]), |place| &self.texts[place])
    }

    /// The line that puts a replay in this state.
    pub(crate) fn load(&self, machine: &impl Inspect) -> String {
        let (tables, names, _) = machine.__parts();
        format!(
            "load {}\n",
            Save::of_parts((tables, names, &self.store), &|place| &self.texts[place])
        )
    }

    /// The lines that take a replay from `last` to this snapshot, or a whole save if nothing shorter does.
    pub(crate) fn lines_from(&self, last: Option<Self>, machine: &impl Inspect) -> String {
        let by_inputs = last.clone().and_then(|last| last.lines_to(self, machine));
        let by_reset = || Some(format!("reset\n{}", last?.reset(machine).lines_to(self, machine)?));
        by_inputs.or_else(by_reset).unwrap_or_else(|| self.load(machine))
    }

    /// The lines that take a replay from this snapshot to `now`, if inputs, held values and a seed are enough.
    fn lines_to(mut self, now: &Self, machine: &impl Inspect) -> Option<String> {
        let (writer, mut lines) = (ScenarioWriter::of(machine), String::new());
        let tables = writer.tables;
        let goal = RawMachine::new(tables, &now.store[..]);
        for input in (0..tables.inputs.len()).map(InputIndex::new) {
            let mut replay = RawMachine::new(tables, &mut self.store[..]);
            let call = match goal.input_state(input) {
                InputState::Number(number)
                    if number.to_bits() != replay.number(input).to_bits() =>
                {
                    replay.set_number(input, number).ok()?;
                    HookCall::Number(input, number)
                }
                InputState::Number(_) => continue,
                now if now == replay.input_state(input) => continue,
                InputState::Enum(position) => {
                    replay.set_enum(input, position);
                    HookCall::Enum(input, position)
                }
                InputState::Bool(_) | InputState::Trigger(_) => {
                    replay.set_flag(input, goal.flag(input));
                    HookCall::Flag(input, goal.flag(input))
                }
            };
            lines += &(writer.hook_call(call) + "\n");
        }
        let mut replay = RawMachine::new(tables, &mut self.store[..]);
        if let Some(seed) = goal.generator().filter(|&seed| Some(seed) != replay.generator()) {
            replay.seed(seed);
            lines += &format!("seed {seed}\n");
        }
        for property in (0..tables.animation.properties.len()).map(PropertyIndex::new) {
            let Some(value) = now
                .held(tables, property)
                .filter(|&value| Some(value) != self.held(tables, property))
            else {
                continue;
            };
            let supplied = match value {
                Value::Number(number) => Supplied::Number(number),
                Value::Bool(flag) => Supplied::Bool(flag),
                Value::Text(text) => Supplied::Text(Arc::from(text)),
            };
            let known =
                |text: &str| tables.animation.texts.iter().position(|known| **known == *text);
            held::hold(
                RawMachine::new(tables, &mut self.store[..]),
                &mut self.texts,
                property,
                supplied,
                known,
            )
            .ok()?;
            lines += &format!("property {}\n", writer.property(property, value));
        }
        (self.checksum(tables) == now.checksum(tables)).then_some(lines)
    }

    fn held<'a, L: TableStorage>(
        &'a self,
        tables: &'a Tables<L>,
        property: PropertyIndex,
    ) -> Option<Value<'a>> {
        let value = RawMachine::new(tables, &self.store[..]).held(property)?;
        Some(held::value(tables, |place| &self.texts[place], value))
    }
}
