//! What a hook can do to the machine that called it.

use std::fmt;

use kinestate_core::tables::InputIndex;
use kinestate_core::{Handle, HookCall, NotFinite, Queued, RawMachine, Round};

use super::reading::states_and_inputs;
use crate::chart::Chart;
use crate::chart::LoadedTables;
use crate::chart::id::{EventId, Key, StateId};
use crate::chart::named::{Event, State};
use crate::error::Error;
use crate::names::Members;

/// A hook's view of its machine.
///
/// Inputs change at once. Sends, requests and restarts wait, and each runs as a round of its own
/// when the current one has ended, so a hook can never re-enter the machine.
pub struct Context<'a> {
    pub(crate) chart: &'a Chart,
    pub(crate) handle: Handle<'a, &'a LoadedTables, [u8]>,
}

impl<'a> Context<'a> {
    states_and_inputs!();

    /// The event of the current round, if it has one.
    pub fn event(&self) -> Option<Event<'a>> {
        let Round::Event(event) = self.handle.round()? else { return None };
        Some(Event::new(self.chart, event))
    }

    /// A field of the current round's event, if it has one with this name.
    pub fn field(&self, name: &str) -> Option<f32> {
        let Round::Event(event) = self.handle.round()? else { return None };
        let field =
            self.chart.all_names().members(Members::Fields(event)).position(|it| it == name)?;
        Some(self.handle.fields().get(field))
    }

    /// The state that the current transition leaves: the outermost one that it exits or suspends.
    pub fn source(&self) -> Option<State<'a>> {
        self.handle.source().map(|state| State::new(self.chart, state))
    }

    /// The state that the current transition targets or resumes.
    pub fn target(&self) -> Option<State<'a>> {
        self.handle.target().map(|state| State::new(self.chart, state))
    }

    /// Queues `event`.
    pub fn send(&mut self, event: impl Key<EventId>) -> Result<Queued, Error> {
        self.send_with(event, &[])
    }

    /// Queues `event` with values for its fields, as in [`Instance::send_with`](crate::Instance::send_with).
    pub fn send_with(
        &mut self,
        event: impl Key<EventId>,
        fields: &[(&str, f32)],
    ) -> Result<Queued, Error> {
        let (event, fields) = self.chart.resolve_event(event, fields)?;
        Ok(self.handle.send(event, fields))
    }

    /// Queues a move to `state`. It replaces any queued request for a state of the same region.
    pub fn request(&mut self, state: impl Key<StateId>) -> Result<Queued, Error> {
        Ok(self.handle.request(self.chart.resolve(state)?))
    }

    /// Queues an exit and re-entry of `state`.
    pub fn restart(&mut self, state: impl Key<StateId>) -> Result<Queued, Error> {
        Ok(self.handle.restart(self.chart.resolve(state)?))
    }

    /// Replays a recorded hook command. For Kinestate's own tools.
    #[doc(hidden)]
    pub fn make_call(&mut self, command: HookCall) {
        match command {
            HookCall::Flag(input, flag) => self.handle.set_flag(input, flag),
            HookCall::Number(input, number) => _ = self.handle.set_number(input, number),
            HookCall::Enum(input, position) => self.handle.set_enum(input, position),
            HookCall::Send(event, fields) => _ = self.handle.send(event, fields),
            HookCall::Request(state) => _ = self.handle.request(state),
            HookCall::Restart(state) => _ = self.handle.restart(state),
        }
    }

    #[inline]
    fn machine(&self) -> RawMachine<&LoadedTables, &[u8]> {
        self.handle.machine()
    }

    #[inline]
    fn set_flag(&mut self, input: InputIndex, value: bool) {
        self.handle.set_flag(input, value);
    }

    #[inline]
    fn set_number(&mut self, input: InputIndex, value: f32) -> Result<(), NotFinite> {
        self.handle.set_number(input, value)
    }

    #[inline]
    fn set_position(&mut self, input: InputIndex, position: u16) {
        self.handle.set_enum(input, position);
    }
}

impl fmt::Debug for Context<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let active: Vec<_> = self.active_states().collect();
        f.debug_struct("Context").field("active", &active).finish_non_exhaustive()
    }
}
