//! The game's side of a call, by ids. `kinestate` and generated code put names and types on it.

use crate::engine::chain::Chain;
use crate::tables::{ActionId, CueId, EventId, GuardId, InputId, Source, StateId};
use crate::time::Micros;
use crate::{Bytes, Machine, NotFinite, Note, Queued, Round, Store};

/// What the engine tells and asks the game.
#[expect(unused_variables, reason = "the names document the default methods")]
pub trait Hooks<T, S: ?Sized> {
    /// `state` has become active, at time zero. Its `onEnter` comes next.
    fn enter(&mut self, state: StateId, handle: Handle<'_, T, S>) {}

    /// `state` is being exited, and still has its time. Its `onExit` comes next.
    fn exit(&mut self, state: StateId, handle: Handle<'_, T, S>) {}

    /// `state` is being suspended by a `push`.
    fn suspend(&mut self, state: StateId, handle: Handle<'_, T, S>) {}

    /// `state` is active again after a `__pop__`.
    fn resume(&mut self, state: StateId, handle: Handle<'_, T, S>) {}

    /// `state` was active for `dt`, which its time includes already.
    fn update(&mut self, state: StateId, dt: Micros, handle: Handle<'_, T, S>) {}

    /// Answers `name()`.
    fn guard(&mut self, guard: GuardId, handle: Handle<'_, T, S>) -> bool {
        false
    }

    /// Performs `do NAME`.
    fn action(&mut self, action: ActionId, handle: Handle<'_, T, S>) {}

    /// A timeline of `state` has reached `cue`.
    fn cue(&mut self, cue: CueId, state: StateId, handle: Handle<'_, T, S>) {}

    /// Receives the observer's stream. Left as it is, the stream compiles to nothing.
    #[inline(always)]
    fn observe(&mut self, note: Note) {}
}

impl<T, S: ?Sized> Hooks<T, S> for () {}

/// What a hook may do: read the machine, set inputs, and queue rounds. It cannot make one.
pub struct Handle<'a, T, S: ?Sized> {
    pub(crate) machine: Machine<T, &'a mut S>,
    pub(crate) chain: &'a mut Chain,
    pub(crate) moment: Moment,
    pub(crate) listener: Option<&'a dyn Fn(Ask)>,
}

/// Something that a hook did through its [`Handle`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "each is named by its method")]
pub enum Ask {
    Flag(InputId, bool),
    Number(InputId, f32),
    Send(EventId),
    Request(StateId),
    Restart(StateId),
}

/// What is under way when a hook is called.
#[derive(Clone, Copy, Default)]
pub(crate) struct Moment {
    pub(crate) round: Option<Round>,
    pub(crate) source: Option<StateId>,
    pub(crate) target: Option<StateId>,
}

impl<'a, T: Source, S: Store + ?Sized> Handle<'a, T, S> {
    /// The machine, to read.
    #[inline(always)]
    pub fn machine(&self) -> Machine<T, &S> {
        Machine::new(self.machine.source, self.machine.store)
    }

    /// The same handle on plain bytes, through another [`Source`] of the same tables.
    #[inline(always)]
    pub fn through<U: Source>(self, source: U) -> Handle<'a, U, [u8]>
    where
        S: Bytes,
    {
        Handle {
            machine: Machine::new(source, self.machine.store.bytes()),
            chain: self.chain,
            moment: self.moment,
            listener: self.listener,
        }
    }

    /// The same handle, which also tells `listener` what it is asked. A recorder listens so.
    pub fn overheard_by<'l>(self, listener: &'l dyn Fn(Ask)) -> Handle<'l, T, S>
    where
        'a: 'l,
    {
        Handle {
            machine: self.machine,
            chain: self.chain,
            moment: self.moment,
            listener: Some(listener),
        }
    }

    #[inline(always)]
    fn tell(&self, ask: Ask) {
        if let Some(listener) = self.listener {
            listener(ask);
        }
    }

    /// The round under way. The `update` hooks are none.
    #[inline(always)]
    pub fn round(&self) -> Option<Round> {
        self.moment.round
    }

    /// The outermost state that the transition under way leaves.
    #[inline(always)]
    pub fn source(&self) -> Option<StateId> {
        self.moment.source
    }

    /// The state that the transition under way aims at or resumes.
    #[inline(always)]
    pub fn target(&self) -> Option<StateId> {
        self.moment.target
    }

    /// Writes a bool or trigger. A trigger fired during a round is true from the end of it.
    #[inline(always)]
    pub fn set_flag(&mut self, input: InputId, value: bool) {
        self.tell(Ask::Flag(input, value));
        if self.moment.round.is_some() {
            self.machine.set_flag_in_round(input, value);
        } else {
            self.machine.set_flag(input, value);
        }
    }

    /// Writes a number, if it is finite.
    #[inline(always)]
    pub fn set_number(&mut self, input: InputId, value: f32) -> Result<(), NotFinite> {
        self.tell(Ask::Number(input, value));
        self.machine.set_number(input, value)
    }

    /// Queues a pass for `event`.
    #[inline]
    pub fn send(&mut self, event: EventId) -> Queued {
        self.tell(Ask::Send(event));
        self.chain.push(Round::Event(event))
    }

    /// Queues a move to `state`, in place of one that waits for a state of the same region.
    #[inline]
    pub fn request(&mut self, state: StateId) -> Queued {
        self.tell(Ask::Request(state));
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
    pub fn restart(&mut self, state: StateId) -> Queued {
        self.tell(Ask::Restart(state));
        self.chain.push(Round::Restart(state))
    }
}
