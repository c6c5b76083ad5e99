//! The calls of a crowd that make rounds.

use std::time::Duration;

use kinestate_core::time::{self, Micros};
use kinestate_core::{CallKind, Report};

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
        self.call(id, CallKind::Start, host)
    }

    /// [Updates](crate::Instance::update) every instance, in slot order.
    #[inline]
    pub fn update(&mut self, dt: Duration, host: &mut (impl CrowdHost + ?Sized)) {
        if let Some(frame) = self.begin_update(dt) {
            for (shard, scratch) in self.shards.iter_mut().zip(&mut self.scratches) {
                shard.update(&self.plan, scratch, frame, host);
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
            shards
                .for_each(|(shard, scratch)| shard.update(&self.plan, scratch, frame, &mut &*host));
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
        self.call(id, CallKind::Send(event, fields), host)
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
        let ((event, fields), tables) =
            (self.chart().resolve_event(event, fields)?, self.plan.chart.tables());
        let handled_events = |state| {
            let state = tables.state(state);
            let mut wildcards = tables.region(state.region).wildcards.ids();
            state.handled_events.may_hold(event)
                || wildcards
                    .any(|transition| tables.transitions[usize::from(transition.0)].event == event)
        };
        for (shard, scratch) in self.shards.iter_mut().zip(&mut self.scratches) {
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
                        .any(handled_events)
                {
                    shard.call(
                        lane,
                        (&self.plan, scratch),
                        CallKind::Send(event, fields),
                        [self.clock; 2],
                        host,
                    );
                }
            }
        }
        self.mark_dirty();
        Ok(())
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
        self.mark_dirty();
        Ok(self.shards[shard].call(
            lane,
            (&self.plan, &mut self.scratches[shard]),
            kind,
            [self.clock; 2],
            host,
        ))
    }

    /// Advances the clock. Returns `None` if no shard has work to do.
    #[inline]
    fn begin_update(&mut self, dt: Duration) -> Option<Frame> {
        let dt = time::delta(dt);
        (self.clock, self.horizon, self.visited) =
            (self.clock.wrapping_add(dt), self.horizon.saturating_add(dt), 0);
        let frame = Frame { dt, now: self.clock, saturating: self.horizon == Micros::MAX };
        (frame.now >= self.due || frame.saturating).then_some(frame)
    }

    fn end_update(&mut self) {
        self.due = self.shards.iter().map(Shard::due).min().unwrap_or(Micros::MAX);
        self.visited = self.shards.iter().map(|shard| shard.visited).sum();
        self.any_changed = true;
    }
}
