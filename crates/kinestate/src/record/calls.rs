//! The calls of a recorder, which stand in for those of its machine.

use std::time::Duration;

use kinestate_core::{Order, Report, time};

use super::Recorder;
use crate::inspect::{Hosted, Typed};
use crate::{AnyMachine, Error, EventId, Host, Instance, Key, StateId};

impl<M: AnyMachine> Recorder<M> {
    /// The machine's `start`.
    pub fn start<H: ?Sized>(&mut self, host: &mut H) -> Report
    where
        M: Hosted<H>,
    {
        self.make(Order::Start, None, host)
    }

    /// The machine's `update`.
    pub fn update<H: ?Sized>(&mut self, dt: Duration, host: &mut H) -> Report
    where
        M: Hosted<H>,
    {
        self.make(Order::Update(time::delta(dt)), None, host)
    }

    /// The machine's `stop`.
    pub fn stop<H: ?Sized>(&mut self, host: &mut H)
    where
        M: Hosted<H>,
    {
        self.make(Order::Stop, None, host);
    }
}

impl Recorder<Instance> {
    /// [`Instance::send`].
    pub fn send(
        &mut self,
        event: impl Key<EventId>,
        host: &mut (impl Host + ?Sized),
    ) -> Result<Report, Error> {
        Ok(self.make(Order::Send(self.chart().resolve(event)?), None, host))
    }

    /// [`Instance::request`].
    pub fn request(
        &mut self,
        state: impl Key<StateId>,
        host: &mut (impl Host + ?Sized),
    ) -> Result<Report, Error> {
        Ok(self.make(Order::Request(self.chart().resolve(state)?), None, host))
    }

    /// [`Instance::restart`].
    pub fn restart(
        &mut self,
        state: impl Key<StateId>,
        host: &mut (impl Host + ?Sized),
    ) -> Result<Report, Error> {
        Ok(self.make(Order::Restart(self.chart().resolve(state)?), None, host))
    }
}

impl<M: Typed> Recorder<M> {
    /// The machine's `send`. The recording keeps the event's name, and not its data.
    pub fn send<H: ?Sized>(&mut self, event: M::Events, host: &mut H) -> Report
    where
        M: Hosted<H, Event = <M as Typed>::Events>,
    {
        self.make(Order::Send(M::__event_id(&event)), Some(event), host)
    }

    /// The machine's `request`.
    pub fn request<H: ?Sized>(&mut self, state: impl Into<M::States>, host: &mut H) -> Report
    where
        M: Hosted<H>,
    {
        self.make(Order::Request(M::__state_id(state.into())), None, host)
    }

    /// The machine's `restart`.
    pub fn restart<H: ?Sized>(&mut self, state: impl Into<M::States>, host: &mut H) -> Report
    where
        M: Hosted<H>,
    {
        self.make(Order::Restart(M::__state_id(state.into())), None, host)
    }
}
