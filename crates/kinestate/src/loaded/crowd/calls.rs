//! The calls of a crowd that make rounds.

use std::time::Duration;

use kinestate_core::time::{self, Micros};
use kinestate_core::{Order, Report};

use super::shard::Shard;
use super::update::Frame;
use super::{Crowd, CrowdHost, InstanceId};
use crate::{Error, EventId, Key, StateId};

impl Crowd {
    /// [Starts](crate::Instance::start) one instance, such as one from
    /// [`spawn_stopped`](Self::spawn_stopped). It is refused while that is running.
    pub fn start(
        &mut self,
        id: InstanceId,
        host: &mut (impl CrowdHost + ?Sized),
    ) -> Result<Report, Error> {
        self.call(id, Order::Start, host)
    }

    /// [Updates](crate::Instance::update) every instance, by slot.
    #[inline]
    pub fn update(&mut self, dt: Duration, host: &mut (impl CrowdHost + ?Sized)) {
        if let Some(frame) = self.begin_update(dt) {
            self.shards
                .iter_mut()
                .zip(&mut self.benches)
                .for_each(|(shard, bench)| shard.update(&self.plan, bench, frame, host));
            self.end_update();
        }
    }

    /// As [`update`](Self::update), on rayon's threads. The results and their order are the same;
    /// only the hooks of different instances are called in no fixed order.
    #[cfg(feature = "parallel")]
    pub fn par_update<H: Sync + ?Sized>(&mut self, dt: Duration, host: &H)
    where
        for<'h> &'h H: CrowdHost,
    {
        use rayon::prelude::*;

        if let Some(frame) = self.begin_update(dt) {
            let shards = self.shards.par_iter_mut().zip(&mut self.benches);
            shards.for_each(|(shard, bench)| shard.update(&self.plan, bench, frame, &mut &*host));
            self.end_update();
        }
    }

    /// [Sends](crate::Instance::send) `event` to one instance, at once.
    pub fn send(
        &mut self,
        id: InstanceId,
        event: impl Key<EventId>,
        host: &mut (impl CrowdHost + ?Sized),
    ) -> Result<Report, Error> {
        self.call(id, Order::Send(self.chart().resolve(event)?), host)
    }

    /// Sends `event` to every instance, by slot. Those with no transition on it sleep on.
    pub fn send_all(
        &mut self,
        event: impl Key<EventId>,
        host: &mut (impl CrowdHost + ?Sized),
    ) -> Result<(), Error> {
        let (event, tables) = (self.chart().resolve(event)?, self.plan.chart.tables());
        let hears = |state| {
            let state = tables.state(state);
            let mut wildcards = tables.region(state.region).wildcards.ids();
            state.hears.may_hold(event)
                || wildcards.any(|row| tables.rows[usize::from(row.0)].event == event)
        };
        for (shard, bench) in self.shards.iter_mut().zip(&mut self.benches) {
            for lane in 0..shard.heads.len() {
                if shard.is_alive(lane)
                    && shard
                        .modes
                        .get(shard.heads[lane].mode)
                        .facts
                        .active
                        .iter()
                        .flatten()
                        .copied()
                        .any(hears)
                {
                    shard.call(
                        lane,
                        (&self.plan, bench),
                        Order::Send(event),
                        [self.clock; 2],
                        host,
                    );
                }
            }
        }
        self.stir();
        Ok(())
    }

    /// Has one instance [go to](crate::Instance::request) `state`, whatever the table says.
    pub fn request(
        &mut self,
        id: InstanceId,
        state: impl Key<StateId>,
        host: &mut (impl CrowdHost + ?Sized),
    ) -> Result<Report, Error> {
        self.call(id, Order::Request(self.chart().resolve(state)?), host)
    }

    /// Has one instance [exit and re-enter](crate::Instance::restart) `state`.
    pub fn restart(
        &mut self,
        id: InstanceId,
        state: impl Key<StateId>,
        host: &mut (impl CrowdHost + ?Sized),
    ) -> Result<Report, Error> {
        self.call(id, Order::Restart(self.chart().resolve(state)?), host)
    }

    /// How many instances the last update looked at. The others slept, though their fades and timelines ran on.
    pub fn awake(&self) -> usize {
        self.looked_at
    }

    fn call(
        &mut self,
        id: InstanceId,
        order: Order,
        host: &mut (impl CrowdHost + ?Sized),
    ) -> Result<Report, Error> {
        let (shard, lane) = self.locate(id)?;
        self.stir();
        Ok(self.shards[shard].call(
            lane,
            (&self.plan, &mut self.benches[shard]),
            order,
            [self.clock; 2],
            host,
        ))
    }

    /// Moves the clock on. `None` if that is all there is to do.
    #[inline]
    fn begin_update(&mut self, dt: Duration) -> Option<Frame> {
        let dt = time::delta(dt);
        (self.clock, self.horizon, self.looked_at) =
            (self.clock.wrapping_add(dt), self.horizon.saturating_add(dt), 0);
        let frame = Frame { dt, now: self.clock, saturating: self.horizon == Micros::MAX };
        (frame.now >= self.due || frame.saturating).then_some(frame)
    }

    fn end_update(&mut self) {
        self.due = self.shards.iter().map(Shard::due).min().unwrap_or(Micros::MAX);
        self.looked_at = self.shards.iter().map(|shard| shard.looked_at).sum();
        self.any_changed = true;
    }
}
