//! An update of one shard.
//!
//! Only the engine decides what an update does. A crowd remembers what it saw the engine do in each case
//! of a mode, and does the same again when that case comes up in any of its instances.
//!
//! Shards share the modes. So that they can be updated at the same time, one that has something to add
//! stops at that lane with a [`Lesson`], and goes on once it has the modes to itself.

use kinestate_core::CallKind;
use kinestate_core::time::Micros;

use super::bits::{Lanes, ones};
use super::effects::{CallEffects, InstanceHost};
use super::host::CrowdHost;
use super::modes::{Case, Modes, Shared};
use super::packing::{LONGEST_TIME, Moment};
use super::plan::CrowdPlan;
use super::rehearsal::Transcript;
use super::shard::Shard;
use crate::Instance;
use crate::instance::call;

reused! {
    /// The working space of one shard.
    pub(super) struct Scratch {
        pub(super) instance: Instance,
        /// The store of a mode.
        pub(super) key: Vec<u8>,
        pub(super) transcript: Transcript,
        pub(super) effects: CallEffects,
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
            due: Lanes::NONE,
            advanced: Lanes::NONE,
            lesson: None,
        }
    }
}

/// Something to add to the modes.
#[derive(Clone, Copy)]
pub(super) enum Lesson {
    /// What the update of this lane does in this case. It has not had it.
    Case(usize, usize),
    /// The mode of the resident in this lane, which has had its update.
    Mode(usize),
}

/// The times of one update, on the crowd's clock.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub(super) dt: Micros,
    /// When it begins and ends.
    pub(super) before: Micros,
    pub(super) now: Micros,
}

impl Frame {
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
        frame: Frame,
        host: &mut H,
    ) {
        (self.visited, scratch.lesson) = (0, None);
        if frame.now < self.due() {
            return;
        }
        self.events.begin_update();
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
        for (index, values) in self.bundles.iter_mut().enumerate() {
            values.advance_fades(index, modes, &plan.tables().animation.fades, frame.dt);
        }
        (scratch.due, scratch.advanced) =
            (std::mem::replace(&mut self.awake, Lanes::NONE), Lanes::NONE);
        self.prefetch(&scratch.due, (plan, modes));
        self.go_on((plan, modes), scratch, frame, host);
    }

    /// Makes the rest of the update.
    pub(super) fn end_update<H: CrowdHost + ?Sized>(
        &mut self,
        (plan, modes): (&CrowdPlan, &mut Modes),
        scratch: &mut Scratch,
        frame: Frame,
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
        frame: Frame,
        host: &mut H,
    ) {
        let mut steps = [0; 64];
        while let Some((first, mut lanes)) = scratch.due.take_word() {
            while lanes != 0 {
                if !host.has_state_hooks() {
                    lanes =
                        self.take_plain_steps(first, lanes, &mut steps, (plan, modes), frame.now);
                }
                let Some(lane) = ones(lanes).next().map(|bit| first + bit) else { break };
                lanes &= lanes - 1;
                match self.heads[lane].place() {
                    None => self.visit_packed(lane, (plan, modes), scratch, frame, host),
                    Some(place) => {
                        self.visit_resident(lane, place, (plan, modes), scratch, frame, host)
                    }
                }
                if scratch.lesson.is_some() {
                    return scratch.due.insert_mask(first, lanes);
                }
            }
        }
        for (player, lanes) in
            modes.players.iter().zip(&mut self.players).filter(|it| !it.1.is_empty())
        {
            let columns = (&mut self.playing[player.region], &mut self.bundles[..]);
            player.play((lanes, &scratch.advanced), columns, plan, frame.dt);
        }
        self.events.end_update();
        self.revision += 1;
    }

    #[inline(never)]
    fn visit_packed<H: CrowdHost + ?Sized>(
        &mut self,
        lane: usize,
        (plan, modes): Shared<'_>,
        scratch: &mut Scratch,
        frame: Frame,
        host: &mut H,
    ) {
        let (shared, now) = ((plan, modes), frame.now);
        let step = match self.case(lane, shared, now).map(|case| (case, modes.cases[case])) {
            Some((_, Case::Step(step))) => Some(&*modes.steps[step as usize]),
            Some((_, Case::Rest)) => None,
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
        if step.is_some()
            && host.has_state_hooks()
            && !self.rehearse(lane, shared, scratch, frame, host)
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
    fn visit_whole<H: CrowdHost + ?Sized>(
        &mut self,
        lane: usize,
        shared: Shared<'_>,
        scratch: &mut Scratch,
        frame: Frame,
        host: &mut H,
    ) {
        let place = self.unpack(lane, shared, frame.start(), &mut scratch.instance);
        self.visit_resident(lane, place, shared, scratch, frame, host);
    }

    /// Calls the hooks of a step. If they change anything, it makes the whole update, and returns false.
    #[inline(never)]
    fn rehearse<H: CrowdHost + ?Sized>(
        &mut self,
        lane: usize,
        shared: Shared<'_>,
        scratch: &mut Scratch,
        frame: Frame,
        host: &mut H,
    ) -> bool {
        let (plan, game) = (shared.0, &mut scratch.transcript.record(host));
        self.copy_logic(lane, shared, frame.before, &mut scratch.instance);
        let (chart, store) = scratch.instance.disturb();
        call::update_logic(
            chart,
            store,
            frame.dt,
            &mut InstanceHost { plan, game, id: self.id(lane), events: None, effects: None },
        );
        if !scratch.transcript.has_calls() {
            return true;
        }
        let place = self.unpack(lane, shared, frame.start(), &mut scratch.instance);
        self.update_slowly(lane, place, plan, frame, &mut scratch.transcript.replay(host), None);
        self.rest(lane, shared, scratch, frame.now);
        false
    }

    #[inline(never)]
    fn visit_resident<H: CrowdHost + ?Sized>(
        &mut self,
        lane: usize,
        place: usize,
        (plan, modes): Shared<'_>,
        scratch: &mut Scratch,
        frame: Frame,
        game: &mut H,
    ) {
        let (id, resident) = (self.id(lane), &mut self.residents.places[place]);
        let instance = resident.catch_up(frame.before);
        self.visited += usize::from(instance.wake_in() <= frame.dt);
        instance.update_by(
            frame.dt,
            &mut InstanceHost { plan, game, id, events: Some(&mut self.events), effects: None },
        );
        resident.updated = frame.now;
        self.residents.unreported.insert(place);
        self.rest(lane, (plan, modes), scratch, frame.now);
    }

    /// Updates a resident on the copy of the engine that all hosts share.
    pub(super) fn update_slowly(
        &mut self,
        lane: usize,
        place: usize,
        plan: &CrowdPlan,
        frame: Frame,
        game: &mut dyn CrowdHost,
        effects: Option<&mut CallEffects>,
    ) {
        let (id, resident) = (self.id(lane), &mut self.residents.places[place]);
        let host = &mut InstanceHost { plan, game, id, events: Some(&mut self.events), effects };
        resident.instance.make(CallKind::Update(frame.dt), host);
        (resident.updated, self.visited) = (frame.now, self.visited + 1);
    }
}
