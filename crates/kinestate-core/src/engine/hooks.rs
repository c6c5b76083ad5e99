//! Callbacks into the game, by id. `kinestate` and generated code add names and types.

use crate::engine::chain::Chain;
use crate::engine::fields::FieldQueue;
use crate::tables::{
    ActionIndex, CueIndex, EventIndex, Features, GuardIndex, InputIndex, StateIndex, TableSource,
};
use crate::time::Micros;
use crate::{Bytes, EventFields, NotFinite, Queued, RawMachine, Round, Store, TraceEvent};

/// The callbacks that the engine makes into the game.
#[expect(unused_variables, reason = "the names document the default methods")]
pub trait Hooks<T, S: ?Sized> {
    /// `state` has become active, at time zero. Its `onEnter` comes next.
    fn enter(&mut self, state: StateIndex, handle: Handle<'_, T, S>) {}

    /// `state` is being exited, and still has its time. Its `onExit` comes next.
    fn exit(&mut self, state: StateIndex, handle: Handle<'_, T, S>) {}

    /// `state` is being suspended by a `push`.
    fn suspend(&mut self, state: StateIndex, handle: Handle<'_, T, S>) {}

    /// `state` is active again after a `__pop__`.
    fn resume(&mut self, state: StateIndex, handle: Handle<'_, T, S>) {}

    /// Called on each update for each active `state`. Its time in state already includes `dt`.
    fn update(&mut self, state: StateIndex, dt: Micros, handle: Handle<'_, T, S>) {}

    /// Evaluates the guard `name()`.
    fn guard(&mut self, guard: GuardIndex, handle: Handle<'_, T, S>) -> bool {
        false
    }

    /// Performs `do NAME`.
    fn action(&mut self, action: ActionIndex, handle: Handle<'_, T, S>) {}

    /// A timeline of `state` has reached `cue`.
    fn cue(&mut self, cue: CueIndex, state: StateIndex, handle: Handle<'_, T, S>) {}

    /// Receives every trace event. With the default body, tracing compiles to nothing.
    #[inline(always)]
    fn observe(&mut self, event: TraceEvent) {}
}

impl<T, S: ?Sized> Hooks<T, S> for () {}

/// What a hook may do: read the machine, set inputs, and queue rounds. It cannot run a round.
pub struct Handle<'a, T, S: ?Sized> {
    pub(crate) machine: RawMachine<T, &'a mut S>,
    pub(crate) chain: &'a mut Chain,
    pub(crate) fields: Option<&'a mut FieldQueue>,
    pub(crate) moment: HookPhase,
    pub(crate) listener: Option<&'a dyn Fn(HookCall)>,
}

/// A call that a hook made on its [`Handle`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "each is named by its method")]
pub enum HookCall {
    Flag(InputIndex, bool),
    Number(InputIndex, f32),
    Enum(InputIndex, u16),
    Send(EventIndex, EventFields),
    Request(StateIndex),
    Restart(StateIndex),
}

/// The round and the transition in progress when a hook is called.
#[derive(Clone, Copy, Default)]
pub(crate) struct HookPhase {
    pub(crate) round: Option<Round>,
    pub(crate) source: Option<StateIndex>,
    pub(crate) target: Option<StateIndex>,
}

impl<'a, T: TableSource, S: Store + ?Sized> Handle<'a, T, S> {
    /// A read-only view of the machine.
    #[inline(always)]
    pub fn machine(&self) -> RawMachine<T, &S> {
        RawMachine::new(self.machine.source, self.machine.store)
    }

    /// The store as it is in the middle of the call.
    #[inline(always)]
    pub fn store(&self) -> &S {
        self.machine.store
    }

    /// The same handle on plain bytes, through another [`TableSource`] of the same tables.
    #[inline(always)]
    pub fn through<U: TableSource>(self, source: U) -> Handle<'a, U, [u8]>
    where
        S: Bytes,
    {
        Handle {
            machine: RawMachine::new(source, self.machine.store.bytes()),
            chain: self.chain,
            fields: self.fields,
            moment: self.moment,
            listener: self.listener,
        }
    }

    /// The same handle, but it also passes each [`HookCall`] to `listener`, for recording.
    #[inline(always)]
    pub fn with_listener<'l>(&'l mut self, listener: &'l dyn Fn(HookCall)) -> Handle<'l, T, S> {
        Handle {
            machine: RawMachine::new(self.machine.source, self.machine.store),
            chain: self.chain,
            fields: self.fields.as_deref_mut(),
            moment: self.moment,
            listener: Some(listener),
        }
    }

    #[inline(always)]
    fn notify(&mut self, call: HookCall) {
        self.chain.inputs_were_set |= match call {
            HookCall::Flag(..) | HookCall::Number(..) | HookCall::Enum(..) => true,
            HookCall::Send(..) | HookCall::Request(_) | HookCall::Restart(_) => false,
        };
        if let Some(listener) = self.listener {
            listener(call);
        }
    }

    /// The current round. `None` in `update` hooks, which run outside any round.
    #[inline(always)]
    pub fn round(&self) -> Option<Round> {
        self.moment.round
    }

    /// The fields of the round's event. All are zero in any other round.
    #[inline(always)]
    pub fn fields(&self) -> EventFields {
        match (self.moment.round, &self.fields) {
            (Some(Round::Event(_)), Some(fields)) => fields.current,
            _ => EventFields::NONE,
        }
    }

    /// The outermost state that the current transition leaves.
    #[inline(always)]
    pub fn source(&self) -> Option<StateIndex> {
        self.moment.source
    }

    /// The state that the current transition targets or resumes.
    #[inline(always)]
    pub fn target(&self) -> Option<StateIndex> {
        self.moment.target
    }

    /// Writes a bool or trigger. A trigger fired during a round is true from the end of it.
    #[inline(always)]
    pub fn set_flag(&mut self, input: InputIndex, value: bool) {
        self.notify(HookCall::Flag(input, value));
        if self.moment.round.is_some() {
            self.machine.set_flag_in_round(input, value);
        } else {
            self.machine.set_flag(input, value);
        }
    }

    /// Writes a number, if it is finite.
    #[inline(always)]
    pub fn set_number(&mut self, input: InputIndex, value: f32) -> Result<(), NotFinite> {
        self.notify(HookCall::Number(input, value));
        self.machine.set_number(input, value)
    }

    /// Writes an enum, which must have a value at `position`.
    #[inline(always)]
    pub fn set_enum(&mut self, input: InputIndex, position: u16) {
        self.notify(HookCall::Enum(input, position));
        self.machine.set_enum(input, position);
    }

    /// Queues a pass for `event`.
    #[inline(always)]
    pub fn send(&mut self, event: EventIndex, fields: EventFields) -> Queued {
        self.notify(HookCall::Send(event, fields));
        let queued = self.chain.push(Round::Event(event));
        if self.machine.uses(Features::FIELDS)
            && let (Queued::Waiting, Some(queue)) = (queued, &mut self.fields)
        {
            queue.push(fields);
        }
        queued
    }

    /// Queues a move to `state`. It replaces a queued request for a state of the same region.
    #[inline]
    pub fn request(&mut self, state: StateIndex) -> Queued {
        self.notify(HookCall::Request(state));
        if self.machine.is_active(state) {
            return Queued::Unchanged;
        }
        let region_of = |state| self.machine.tables().state(state).region;
        self.chain.remove(
            |round| matches!(round, Round::Request(other) if region_of(other) == region_of(state)),
        );
        self.chain.push(Round::Request(state))
    }

    /// Queues an exit and re-entry of `state`.
    #[inline]
    pub fn restart(&mut self, state: StateIndex) -> Queued {
        self.notify(HookCall::Restart(state));
        self.chain.push(Round::Restart(state))
    }
}
