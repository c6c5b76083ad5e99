//! Calls that a game has made on a machine, and that wait for its next step.

use std::collections::VecDeque;
use std::mem::discriminant;
use std::sync::Arc;

use kinestate::{InputValue, Pointer};

use crate::engine::{
    self, CatchUp, HookCall, InputIndex, InputScalar, InputState, Inspect, Members, NameKind,
    RestoreReport, TableIndex, quote,
};
use crate::kind::SharedEvent;
use crate::{Kind, Label};

/// Limits the queue of a machine that does not step, such as one whose file is missing.
const MAX_QUEUED: usize = 1024;

/// The fields of an event, by name.
#[derive(Clone, Default)]
pub(crate) struct NamedFields(pub(crate) Vec<(Label, f32)>);

impl NamedFields {
    pub(crate) fn of(fields: &[(&str, f32)]) -> Self {
        Self(fields.iter().map(|&(name, value)| (name.into(), value)).collect())
    }

    pub(crate) fn get(&self, name: &str) -> Option<f32> {
        self.0.iter().find(|(own, _)| **own == *name).map(|&(_, value)| value)
    }
}

#[derive(Clone)]
pub(crate) enum InputWrite {
    Bool(bool),
    Number(f32),
    Enum(Label),
    Fire,
}

impl InputWrite {
    pub(crate) fn of(value: impl InputValue) -> Self {
        match value.scalar() {
            InputScalar::Flag(flag) => Self::Bool(flag),
            InputScalar::Number(number) => Self::Number(number),
        }
    }

    /// True if the machine would accept both or neither.
    fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Number(one), Self::Number(other)) => one.is_finite() == other.is_finite(),
            (Self::Enum(one), Self::Enum(other)) => one == other,
            _ => discriminant(self) == discriminant(other),
        }
    }

    /// Looks the input up and checks its type. The error is a warning's text.
    pub(crate) fn resolve(&self, instance: &impl Inspect, name: &str) -> Result<HookCall, String> {
        let input = engine::names(instance).find(NameKind::Inputs, name).map(InputIndex::new);
        match (self, input.map(|input| (input, engine::read(instance).input_state(input)))) {
            (Self::Number(number), _) if !number.is_finite() => {
                Err(format!("{} can be set only to a bool or a finite number", quote(name)))
            }
            (Self::Number(number), Some((input, InputState::Number(_)))) => {
                Ok(HookCall::Number(input, *number))
            }
            (Self::Bool(flag), Some((input, InputState::Bool(_) | InputState::Trigger(_)))) => {
                Ok(HookCall::Flag(input, *flag))
            }
            (Self::Fire, Some((input, InputState::Trigger(_)))) => Ok(HookCall::Flag(input, true)),
            (Self::Enum(value), Some((input, InputState::Enum(_)))) => {
                let position = engine::names(instance)
                    .members(Members::Values(input))
                    .position(|it| it == &**value);
                let missing = || format!("its enum {} has no value {}", quote(name), quote(value));
                Ok(HookCall::Enum(input, position.ok_or_else(missing)? as u16))
            }
            (Self::Enum(_), _) => Err(format!("it has no enum input {}", quote(name))),
            (Self::Number(_), _) => Err(format!("it has no number input {}", quote(name))),
            (Self::Bool(_), _) => Err(format!("it has no bool input {}", quote(name))),
            (Self::Fire, _) => Err(format!("it has no trigger {}", quote(name))),
        }
    }
}

/// A call whose names have not been looked up yet.
#[derive(Clone)]
pub(crate) enum NamedCall<K: Kind> {
    Set(Label, InputWrite),
    Send(SharedEvent<K>, NamedFields),
    Request(K::State),
    Restart(K::State),
}

impl<K: Kind> NamedCall<K> {
    /// Looks the names up. The error is a warning's text.
    pub(crate) fn resolve(&self, instance: &K::Instance) -> Result<HookCall, String> {
        let state_id = |state| {
            K::state_id(instance, state).ok_or_else(|| format!("it has no state {state:?}"))
        };
        match self {
            Self::Set(name, write) => write.resolve(instance, name),
            Self::Send(event, NamedFields(given)) => {
                let (id, mut fields) = K::event_id(instance, event)
                    .map_err(|name| format!("it has no event {}", quote(name)))?;
                let names = engine::names(instance);
                for (name, value) in given {
                    let field = names.members(Members::Fields(id)).position(|it| it == &**name);
                    let event = names.name(NameKind::Events, id.index());
                    let missing =
                        || format!("its event {} has no field {}", quote(event), quote(name));
                    fields = fields.with(field.ok_or_else(missing)?, *value);
                }
                Ok(HookCall::Send(id, fields))
            }
            Self::Request(state) => state_id(state).map(HookCall::Request),
            Self::Restart(state) => state_id(state).map(HookCall::Restart),
        }
    }

    pub(crate) fn into_event(self) -> Option<SharedEvent<K>> {
        match self {
            Self::Send(event, _) => Some(event),
            Self::Set(..) | Self::Request(_) | Self::Restart(_) => None,
        }
    }
}

#[derive(Clone)]
pub(crate) enum QueuedCall<K: Kind> {
    Named(NamedCall<K>),
    Pointer(Pointer),
    CatchUp(Arc<CatchUp>),
}

impl<K: Kind> QueuedCall<K> {
    pub(crate) fn only_writes_inputs(&self) -> bool {
        matches!(self, Self::Named(NamedCall::Set(..)) | Self::Pointer(_))
    }

    fn input_write(&self) -> Option<(&Label, &InputWrite)> {
        if let Self::Named(NamedCall::Set(name, write)) = self { Some((name, write)) } else { None }
    }
}

#[derive(Clone)]
pub(crate) struct CallQueue<K: Kind> {
    calls: VecDeque<QueuedCall<K>>,
    /// True if calls were dropped because it was full.
    pub(crate) overflowed: bool,
}

impl<K: Kind> Default for CallQueue<K> {
    fn default() -> Self {
        Self { calls: VecDeque::new(), overflowed: false }
    }
}

impl<K: Kind> CallQueue<K> {
    pub(crate) fn is_empty(&self) -> bool {
        self.calls.is_empty()
    }

    pub(crate) fn len(&self) -> usize {
        self.calls.len()
    }

    pub(crate) fn push(&mut self, call: QueuedCall<K>) {
        // A game that sets an input on every frame of a long load needs only its last value.
        if let Some((name, write)) = call.input_write()
            && let Some((index, (_, earlier))) = (self.calls.iter().enumerate().rev())
                .map_while(|(index, earlier)| Some((index, earlier.input_write()?)))
                .find(|(_, (earlier, _))| *earlier == name)
            && write.is_like(earlier)
        {
            self.calls[index] = call;
        } else if self.calls.len() < MAX_QUEUED {
            self.calls.push_back(call);
        } else {
            self.overflowed = true;
        }
    }

    /// Makes the next step begin by catching up with the edit that `report` tells of, if any.
    pub(crate) fn catch_up(&mut self, instance: &K::Instance, report: RestoreReport) {
        if !report.dropped.is_empty() {
            self.calls.push_front(QueuedCall::CatchUp(CatchUp::new(instance, report).into()));
        }
    }

    /// Takes all but the pointer events, which need an update to see them.
    pub(crate) fn take_while_frozen(&mut self) -> VecDeque<QueuedCall<K>> {
        let (pointers, others) =
            self.calls.drain(..).partition(|call| matches!(call, QueuedCall::Pointer(_)));
        self.calls = pointers;
        others
    }

    /// Takes the calls for one step. Pointer events after a press or a release stay for the next
    /// step, so that an update sees each half of a quick click.
    pub(crate) fn take_one_step(&mut self) -> VecDeque<QueuedCall<K>> {
        let mut pointers = (self.calls.iter().enumerate())
            .filter(|(_, call)| matches!(call, QueuedCall::Pointer(_)));
        pointers.find(|(_, call)| matches!(call, QueuedCall::Pointer(Pointer::Down | Pointer::Up)));
        let end = pointers.next().map_or(self.calls.len(), |(index, _)| index);
        self.calls.drain(..end).collect()
    }
}
