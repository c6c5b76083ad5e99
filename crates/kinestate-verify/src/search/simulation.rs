//! An instance that a search drives in place of a game.

use std::collections::BTreeSet;

use kinestate::__private::KnownStorage;
use kinestate_compiler::Owned;
use kinestate_compiler::document::Scalar;
use kinestate_core::tables::{GuardIndex, InputIndex, InputKind, Operand, TableIndex, Tables};
use kinestate_core::{Handle, Hooks, RawMachine, TraceEvent, time};
use kinestate_scenario::CallKind;

/// One thing that a game does to a machine, and one line of a scenario.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stimulus {
    Set(InputIndex, Scalar),
    Guard(GuardIndex, bool),
    Seed(u64),
    Call(CallKind),
}

impl Stimulus {
    /// Sets a number or an enum. `None` if the input cannot have that value.
    pub(super) fn set_number(
        tables: &Tables<Owned>,
        input: InputIndex,
        value: f32,
    ) -> Option<Self> {
        let fits = match tables.inputs[input.index()].kind {
            InputKind::Enum { len, .. } => {
                (0.0..len.into()).contains(&value) && value.fract() == 0.0
            }
            InputKind::Number(_) | InputKind::Bool(_) | InputKind::Trigger(_) => value.is_finite(),
        };
        fits.then_some(Self::Set(input, Scalar::Number(value)))
    }
}

/// An instance, with the answers that its host gives to guards.
#[derive(Clone)]
pub(crate) struct Simulation<'t> {
    tables: &'t Tables<Owned>,
    store: Vec<u8>,
    true_guards: BTreeSet<GuardIndex>,
}

struct SimulatedHost<'a> {
    true_guards: &'a BTreeSet<GuardIndex>,
    trace: &'a mut Vec<TraceEvent>,
}

impl<T> Hooks<T, [u8]> for SimulatedHost<'_> {
    fn guard(&mut self, guard: GuardIndex, _: Handle<'_, T, [u8]>) -> bool {
        self.true_guards.contains(&guard)
    }

    fn observe(&mut self, event: TraceEvent) {
        self.trace.push(event);
    }
}

impl<'t> Simulation<'t> {
    /// An instance that has not started.
    pub(crate) fn new(tables: &'t Tables<Owned>) -> Self {
        let mut store = vec![0; tables.layout.size];
        RawMachine::new(tables, &mut store[..]).reset();
        Self { tables, store, true_guards: BTreeSet::new() }
    }

    pub(crate) fn machine(&self) -> RawMachine<&'t Tables<Owned>, &[u8]> {
        RawMachine::new(self.tables, &self.store)
    }

    pub(crate) fn guard(&self, guard: GuardIndex) -> bool {
        self.true_guards.contains(&guard)
    }

    /// The number that `operand` reads between two calls.
    pub(super) fn number(&self, operand: Operand) -> f32 {
        let machine = self.machine();
        match operand {
            Operand::Number(input) => machine.number(input),
            Operand::Time(state) if machine.is_active(state) => {
                machine.time_in(state).map_or(0.0, time::seconds)
            }
            Operand::Progress(state) => machine.progress(state),
            Operand::Time(_) | Operand::Dt | Operand::Field(_) => 0.0,
            // No formula asks for these as numbers.
            Operand::Constant(_)
            | Operand::Flag(_)
            | Operand::In(_)
            | Operand::Guard(_)
            | Operand::Group(_) => 0.0,
        }
    }

    /// Applies `stimulus`, and replaces `trace` with what the engine reported meanwhile.
    pub(crate) fn play(&mut self, stimulus: Stimulus, trace: &mut Vec<TraceEvent>) {
        trace.clear();
        let (tables, store) = (self.tables, &mut self.store[..]);
        match stimulus {
            Stimulus::Set(input, Scalar::Bool(value)) => {
                RawMachine::new(tables, store).set_flag(input, value)
            }
            Stimulus::Set(input, Scalar::Number(value)) => {
                _ = RawMachine::new(tables, store).set_number(input, value)
            }
            Stimulus::Seed(seed) => RawMachine::new(tables, store).seed(seed),
            Stimulus::Guard(guard, true) => _ = self.true_guards.insert(guard),
            Stimulus::Guard(guard, false) => _ = self.true_guards.remove(&guard),
            Stimulus::Call(call) => {
                let host = &mut SimulatedHost { true_guards: &self.true_guards, trace };
                KnownStorage::call(tables, store, host, call);
            }
        }
    }

    /// Roughly the bytes that it takes.
    pub(super) fn size(&self) -> usize {
        size_of::<Self>() + self.store.len() + self.true_guards.len() * size_of::<GuardIndex>()
    }

    /// The steps to charge for copying it.
    pub(crate) fn cost(&self) -> usize {
        self.size() / 8
    }
}
