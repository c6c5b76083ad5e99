//! The calls of a crowd that make rounds.

use std::time::Duration;

use kinestate_core::tables::{EventIndex, TableIndex};
use kinestate_core::time::{self, Micros};
use kinestate_core::{CallKind, EventFields, Report};

use super::effects::InstanceHost;
use super::shard::Shard;
use super::update::FrameTimes;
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
        let (report, (shard, lane)) = (self.call(id, CallKind::Start, host)?, self.locate(id)?);
        self.pack(shard, lane);
        Ok(report)
    }

    /// [Updates](crate::Instance::update) every instance, in slot order.
    #[inline]
    pub fn update(&mut self, dt: Duration, host: &mut (impl CrowdHost + ?Sized)) {
        if let Some(frame) = self.begin_update(dt) {
            for (shard, scratch) in self.shards.iter_mut().zip(&mut self.scratches) {
                shard.begin_update((&self.plan, &self.modes), scratch, frame, host);
                shard.end_update((&self.plan, &mut self.modes), scratch, frame, host);
            }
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
            let shards = self.shards.par_iter_mut().zip(&mut self.scratches);
            let shared = (&*self.plan, &self.modes);
            shards.for_each(|(shard, scratch)| {
                shard.begin_update(shared, scratch, frame, &mut &*host)
            });
            for (shard, scratch) in self.shards.iter_mut().zip(&mut self.scratches) {
                shard.end_update((&self.plan, &mut self.modes), scratch, frame, &mut &*host);
            }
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
        self.send_with(id, event, &[], host)
    }

    /// As [`send`](Self::send), [with values](crate::Instance::send_with) for the event's fields.
    pub fn send_with(
        &mut self,
        id: InstanceId,
        event: impl Key<EventId>,
        fields: &[(&str, f32)],
        host: &mut (impl CrowdHost + ?Sized),
    ) -> Result<Report, Error> {
        let (event, fields) = self.chart().resolve_event(event, fields)?;
        let (shard, lane) = self.locate(id)?;
        Ok(self.send_to_lane(shard, lane, (event, fields), host))
    }

    /// Sends `event` to every instance, in slot order. Those with no transition on it stay asleep.
    pub fn send_all(
        &mut self,
        event: impl Key<EventId>,
        host: &mut (impl CrowdHost + ?Sized),
    ) -> Result<(), Error> {
        self.send_all_with(event, &[], host)
    }

    /// As [`send_all`](Self::send_all), [with values](crate::Instance::send_with) for the event's fields.
    pub fn send_all_with(
        &mut self,
        event: impl Key<EventId>,
        fields: &[(&str, f32)],
        host: &mut (impl CrowdHost + ?Sized),
    ) -> Result<(), Error> {
        let (event, fields) = self.chart().resolve_event(event, fields)?;
        for index in 0..self.shards.len() {
            for lane in 0..self.shards[index].heads.len() {
                if self.shards[index].is_alive(lane) && self.may_hear(index, lane, event) {
                    self.send_to_lane(index, lane, (event, fields), host);
                }
            }
        }
        Ok(())
    }

    /// False only if no active state of the instance has a transition on `event`.
    fn may_hear(&self, shard: usize, lane: usize, event: EventIndex) -> bool {
        let tables = self.plan.tables();
        tables.roots.ids().any(|region| {
            let mut wildcards = tables.region(region).wildcards.ids();
            self.active_in_lane(shard, lane, region).is_some_and(|state| {
                tables.state(state).handled_events.may_hold(event)
                    || wildcards.any(|it| tables.transitions[it.index()].event == event)
            })
        })
    }

    /// Makes one instance [go to](crate::Instance::request) `state`, regardless of its transitions.
    pub fn request(
        &mut self,
        id: InstanceId,
        state: impl Key<StateId>,
        host: &mut (impl CrowdHost + ?Sized),
    ) -> Result<Report, Error> {
        self.call(id, CallKind::Request(self.chart().resolve(state)?), host)
    }

    /// Has one instance [exit and re-enter](crate::Instance::restart) `state`.
    pub fn restart(
        &mut self,
        id: InstanceId,
        state: impl Key<StateId>,
        host: &mut (impl CrowdHost + ?Sized),
    ) -> Result<Report, Error> {
        self.call(id, CallKind::Restart(self.chart().resolve(state)?), host)
    }

    /// How many instances the last update visited. The rest slept, but their fades and timelines advanced.
    pub fn awake(&self) -> usize {
        self.visited
    }

    fn call(
        &mut self,
        id: InstanceId,
        kind: CallKind,
        host: &mut (impl CrowdHost + ?Sized),
    ) -> Result<Report, Error> {
        let (shard, lane) = self.locate(id)?;
        let (instance, events, plan) = self.wake(shard, lane);
        Ok(instance.make(kind, &mut InstanceHost::new(plan, host, id, Some(events))))
    }

    fn send_to_lane(
        &mut self,
        shard: usize,
        lane: usize,
        (event, fields): (EventIndex, EventFields),
        game: &mut (impl CrowdHost + ?Sized),
    ) -> Report {
        let id = self.shards[shard].id(lane);
        let (instance, events, plan) = self.wake(shard, lane);
        instance.send_by_index(event, fields, &mut InstanceHost::new(plan, game, id, Some(events)))
    }

    /// Advances the clock. Returns `None` if no shard has work to do.
    #[inline]
    fn begin_update(&mut self, dt: Duration) -> Option<FrameTimes> {
        let (dt, before) = (time::delta(dt), self.clock);
        (self.clock, self.visited) = (before.saturating_add(dt), 0);
        (self.clock >= self.due).then_some(FrameTimes { dt, before, now: self.clock })
    }

    fn end_update(&mut self) {
        self.due = self.shards.iter().map(Shard::due).min().unwrap_or(Micros::MAX);
        self.visited = self.shards.iter().map(|shard| shard.visited).sum();
        self.any_changed = true;
    }
}
