//! An update of one shard.
//!
//! Only the engine decides what an update does. A crowd remembers what it saw the engine do in each case
//! of a mode, and does the same again when that case comes up in any of its instances.
//!
//! Shards share the modes. So that they can be updated at the same time, one that has something to add
//! stops at that lane with a [`Lesson`], and goes on once it has the modes to itself.

use kinestate_core::CallKind;
use kinestate_core::time::Micros;

use super::bits::{BATCH, Lanes};
use super::bundle::BundleValues;
use super::effects::{CallEffects, InstanceHost};
use super::host::CrowdHost;
use super::modes::{Case, Modes, Shared};
use super::packing::{LONGEST_TIME, Moment};
use super::plan::CrowdPlan;
use super::shard::Shard;
use super::transcript::Transcript;
use crate::Instance;

reused! {
    /// The working space of one shard.
    pub(super) struct Scratch {
        pub(super) instance: Instance,
        /// The store of a mode.
        pub(super) key: Vec<u8>,
        pub(super) transcript: Transcript,
        pub(super) effects: CallEffects,
        /// The answers that guards have already given in a poll that the engine is finishing.
        pub(super) answers: Vec<bool>,
        /// The lanes that this update has yet to visit.
        pub(super) due: Lanes,
        /// The packed lanes whose players it has advanced.
        pub(super) advanced: Lanes,
        pub(super) lesson: Option<Lesson>,
    }
}

impl Scratch {
    pub(super) fn new(plan: &CrowdPlan) -> Self {
        Self {
            instance: Instance::new(&plan.chart),
            key: Vec::new(),
            transcript: Transcript::default(),
            effects: CallEffects::default(),
            answers: Vec::new(),
            due: Lanes::NONE,
            advanced: Lanes::NONE,
            lesson: None,
        }
    }
}

/// Something to add to the modes.
#[derive(Clone, Copy)]
pub(super) enum Lesson {
    /// What the update of this lane does in this case. The lane has not been updated yet.
    Case(usize, usize),
    /// The mode of the resident in this lane, which has had its update.
    Mode(usize),
}

/// The times of one update, on the crowd's clock.
#[derive(Clone, Copy)]
pub(super) struct FrameTimes {
    pub(super) dt: Micros,
    /// When it begins and ends.
    pub(super) before: Micros,
    pub(super) now: Micros,
}

impl FrameTimes {
    pub(super) fn start(self) -> Moment {
        Moment { time: self.before, fades_ahead: self.dt }
    }
}

impl Shard {
    /// The clock time before which an update has nothing to do in this shard.
    pub(super) fn due(&self) -> Micros {
        let is_busy = !self.awake.is_empty()
            || !self.events.is_empty()
            || self.bundles.iter().any(|values| !values.fades.is_empty())
            || self.players.iter().any(|lanes| !lanes.is_empty());
        if is_busy { 0 } else { self.timers.next.min(LONGEST_TIME) }
    }

    /// Makes as much of an update as can be made without adding to the modes.
    pub(super) fn begin_update<H: CrowdHost + ?Sized>(
        &mut self,
        (plan, modes): Shared<'_>,
        scratch: &mut Scratch,
        frame: FrameTimes,
        host: &mut H,
    ) {
        (self.visited, scratch.lesson) = (0, None);
        if frame.now < self.due() {
            return;
        }
        self.events.begin_update();
        self.bundles.iter().for_each(BundleValues::prefetch_fades);
        self.timers.wake(frame.now.min(LONGEST_TIME), &mut self.awake);
        if frame.now >= LONGEST_TIME {
            for lane in 0..self.heads.len() {
                if self.is_alive(lane) {
                    self.unpack(
                        lane,
                        (plan, modes),
                        Moment::between_updates(frame.before),
                        &mut scratch.instance,
                    );
                    self.awake.insert(lane);
                }
            }
        }
        (scratch.due, scratch.advanced) =
            (std::mem::replace(&mut self.awake, Lanes::NONE), Lanes::NONE);
        let mut batch = [0; BATCH];
        let lanes = scratch.due.take_batch(&mut batch);
        // The fades advance while memory answers.
        self.prefetch(lanes, plan);
        for (index, values) in self.bundles.iter_mut().enumerate() {
            values.advance_fades((index, &self.heads), (plan, modes), frame.dt);
        }
        self.visit_batch(lanes, (plan, modes), scratch, frame, host);
        if scratch.lesson.is_none() {
            self.go_on((plan, modes), scratch, frame, host);
        }
    }

    /// Makes the rest of the update.
    pub(super) fn end_update<H: CrowdHost + ?Sized>(
        &mut self,
        (plan, modes): (&CrowdPlan, &mut Modes),
        scratch: &mut Scratch,
        frame: FrameTimes,
        host: &mut H,
    ) {
        while let Some(lesson) = scratch.lesson.take() {
            match lesson {
                Lesson::Case(lane, case) => {
                    self.learn_case(lane, case, (plan, modes), scratch, frame, host)
                }
                Lesson::Mode(lane) => {
                    if modes.find(&scratch.key, plan).is_err() {
                        modes.add(&scratch.key, plan);
                    }
                    self.rest(lane, (plan, modes), scratch, frame.now);
                }
            }
            if scratch.lesson.is_none() {
                self.go_on((plan, modes), scratch, frame, host);
            }
        }
    }

    /// Visits the lanes that are due, up to the next lesson. After the last it plays the timelines.
    fn go_on<H: CrowdHost + ?Sized>(
        &mut self,
        (plan, modes): Shared<'_>,
        scratch: &mut Scratch,
        frame: FrameTimes,
        host: &mut H,
    ) {
        while !scratch.due.is_empty() {
            let mut batch = [0; BATCH];
            let lanes = scratch.due.take_batch(&mut batch);
            self.prefetch(lanes, plan);
            self.visit_batch(lanes, (plan, modes), scratch, frame, host);
            if scratch.lesson.is_some() {
                return;
            }
        }
        for (player, lanes) in
            modes.players.iter().zip(&mut self.players).filter(|it| !it.1.is_empty())
        {
            let columns = (&mut self.playing[player.column], &mut self.bundles[..]);
            player.play((lanes, &scratch.advanced), columns, plan, frame.dt);
        }
        self.events.end_update();
        self.revision += 1;
    }

    /// Visits `lanes`. Those that come after a lesson are due again.
    #[inline(never)]
    fn visit_batch<H: CrowdHost + ?Sized>(
        &mut self,
        lanes: &[u16],
        shared: Shared<'_>,
        scratch: &mut Scratch,
        frame: FrameTimes,
        host: &mut H,
    ) {
        let mut steps = [None; BATCH];
        // Finding a step is a long chain of loads. In a loop of their own, those of several lanes overlap.
        for (&lane, step) in lanes.iter().zip(&mut steps) {
            *step = self.plain_step(lane.into(), shared, frame.now);
        }
        for (index, (&lane, step)) in lanes.iter().zip(&steps).enumerate() {
            let lane = usize::from(lane);
            if let Some(step) = step {
                if !host.has_state_hooks()
                    || self.rehearse((lane, step), shared, scratch, frame, host)
                {
                    self.take_step(lane, step, shared, frame.now);
                    self.visited += 1;
                    continue;
                }
            } else if let Some(place) = self.heads[lane].place() {
                self.visit_resident(lane, place, shared, scratch, frame, host);
            } else {
                self.visit_packed(lane, shared, scratch, frame, host);
            }
            if scratch.lesson.is_some() {
                return lanes[index + 1..].iter().for_each(|&it| scratch.due.insert(it.into()));
            }
        }
    }

    #[inline(never)]
    fn visit_packed<H: CrowdHost + ?Sized>(
        &mut self,
        lane: usize,
        (plan, modes): Shared<'_>,
        scratch: &mut Scratch,
        frame: FrameTimes,
        host: &mut H,
    ) {
        let (shared, now) = ((plan, modes), frame.now);
        let step = match self.case(lane, shared, now).map(|case| (case, modes.cases[case])) {
            Some((_, Case::Step(step))) => Some(&*modes.steps[step as usize]),
            Some((_, Case::Rest)) => None,
            Some((_, Case::Poll(poll))) => {
                return self.poll(
                    (lane, &modes.polls[poll as usize]),
                    shared,
                    scratch,
                    frame,
                    host,
                );
            }
            Some((case, Case::Unknown)) => return scratch.lesson = Some(Lesson::Case(lane, case)),
            Some((_, Case::Engine)) | None => {
                return self.visit_whole(lane, shared, scratch, frame, host);
            }
        };
        let plays = !modes.get(self.heads[lane].mode).players.is_empty();
        if plays
            && self.prepare_players(lane, shared, &mut scratch.instance, frame, host.has_cue_hook())
        {
            return self.visit_whole(lane, shared, scratch, frame, host);
        }
        if let Some(step) = step
            && host.has_state_hooks()
            && !self.rehearse((lane, step), shared, scratch, frame, host)
        {
            return;
        }
        self.visited += 1;
        if plays {
            self.advance_players(lane, shared, frame.dt);
            scratch.advanced.insert(lane);
        }
        match step {
            Some(step) => self.take_step(lane, step, shared, now),
            None => {
                self.drop_triggers(lane, plan);
                self.stay_awake_unless_resting(lane, self.case(lane, shared, now), modes);
                self.set_timer(lane, shared, now, Micros::MAX);
            }
        }
    }

    /// Updates a packed instance through the engine.
    #[inline(never)]
    pub(super) fn visit_whole<H: CrowdHost + ?Sized>(
        &mut self,
        lane: usize,
        shared: Shared<'_>,
        scratch: &mut Scratch,
        frame: FrameTimes,
        host: &mut H,
    ) {
        let place = self.unpack(lane, shared, frame.start(), &mut scratch.instance);
        self.visit_resident(lane, place, shared, scratch, frame, host);
    }

    #[inline(always)]
    fn visit_resident<H: CrowdHost + ?Sized>(
        &mut self,
        lane: usize,
        place: usize,
        (plan, modes): Shared<'_>,
        scratch: &mut Scratch,
        frame: FrameTimes,
        game: &mut H,
    ) {
        let (id, resident) = (self.id(lane), &mut self.residents.places[place]);
        let instance = resident.catch_up(frame.before);
        self.visited += usize::from(instance.__wake_in() <= frame.dt);
        let host = &mut InstanceHost::new(plan, game, id, Some(&mut self.events));
        host.answers = &scratch.answers;
        let (report, is_stale) =
            (instance.update_by(frame.dt, host), instance.machine().is_stale());
        resident.note_update(report, frame.now);
        self.residents.unreported.insert_if(place, is_stale);
        self.rest_at((lane, place), (plan, modes), scratch, frame.now);
    }

    /// Updates a resident on the copy of the engine that all hosts share.
    pub(super) fn update_slowly(
        &mut self,
        lane: usize,
        place: usize,
        plan: &CrowdPlan,
        frame: FrameTimes,
        game: &mut dyn CrowdHost,
        effects: Option<&mut CallEffects>,
    ) {
        let (id, resident) = (self.id(lane), &mut self.residents.places[place]);
        let host = &mut InstanceHost::new(plan, game, id, Some(&mut self.events));
        host.effects = effects;
        let report = resident.instance.make(CallKind::Update(frame.dt), host);
        resident.note_update(report, frame.now);
        self.visited += 1;
    }
}
