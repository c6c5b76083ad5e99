//! Where a search stands, and the lines of a scenario that move it.

use kinestate_compiler::Owned;
use kinestate_compiler::document::Scalar;
use kinestate_core::tables::{GuardId, Id, InputId, Tables};
use kinestate_core::{Handle, Hooks, Machine, Note};

use super::Ground;
use kinestate_scenario::Call;

/// What a game can do to a machine, short of a `request`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Line {
    Set(InputId, Scalar),
    Guard(GuardId, bool),
    Call(Call),
}

/// An instance, with what its host answers.
#[derive(Clone)]
pub(crate) struct Position {
    store: Vec<u8>,
    /// The guards that are true.
    answers: Vec<GuardId>,
}

struct Listener<'a> {
    answers: &'a [GuardId],
    notes: &'a mut Vec<Note>,
}

impl<T> Hooks<T, [u8]> for Listener<'_> {
    fn guard(&mut self, guard: GuardId, _: Handle<'_, T, [u8]>) -> bool {
        self.answers.contains(&guard)
    }

    fn observe(&mut self, note: Note) {
        self.notes.push(note);
    }
}

impl Position {
    /// That of an instance which has not started.
    pub(crate) fn new(ground: &Ground<'_>) -> Self {
        let mut store = vec![0; ground.logic.layout.size];
        Machine::new(&ground.logic, &mut store[..]).reset();
        Self { store, answers: Vec::new() }
    }

    pub(crate) fn machine<'a>(
        &'a self,
        ground: &'a Ground<'_>,
    ) -> Machine<&'a Tables<Owned>, &'a [u8]> {
        Machine::new(&ground.logic, &self.store)
    }

    /// Plays `line`, and leaves in `notes` what the observer heard of it.
    pub(crate) fn play(&mut self, ground: &Ground<'_>, line: Line, notes: &mut Vec<Note>) {
        notes.clear();
        let (tables, store) = (&ground.logic, &mut self.store[..]);
        match line {
            Line::Set(input, Scalar::Bool(value)) => {
                Machine::new(tables, store).set_flag(input, value)
            }
            Line::Set(input, Scalar::Number(value)) => {
                _ = Machine::new(tables, store).set_number(input, value)
            }
            Line::Guard(guard, answer) => {
                self.answers.retain(|other| other.index() != guard.index());
                self.answers.extend(answer.then_some(guard));
            }
            Line::Call(call) => {
                _ = kinestate_core::Call::new(
                    tables,
                    store,
                    &mut Listener { answers: &self.answers, notes },
                )
                .make(call)
            }
        }
    }

    pub(super) fn size(&self) -> usize {
        size_of::<Self>() + self.store.len() + size_of_val(&self.answers[..])
    }

    /// The steps that a call takes, whatever rows it asks.
    pub(crate) fn cost(&self) -> usize {
        self.size() / 8
    }
}
