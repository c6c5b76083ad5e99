//! Kinestate: instances one by one, and a crowd on one thread and on two.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use kinestate::view::ClipView;
use kinestate::{
    Chart, Context, Crowd, CrowdHost, Cue, Host, InputId, Instance, InstanceId, State, TriggerId,
    Value,
};

use super::character::DT;
use super::script::Inputs;
use super::subject::{Checksum, Subject};
use super::{Workload, machine};

const FRAME: Duration = Duration::from_micros(DT as u64);
const VALID: &str = "the inputs are the chart's, and the speeds are finite";

struct InputIds {
    speed: InputId<f32>,
    attack: TriggerId,
    /// The soldier's sideways speed and threat.
    others: Option<[InputId<f32>; 2]>,
}

impl InputIds {
    fn of(chart: &Chart) -> Self {
        let others = chart.number("strafe").ok().zip(chart.number("threat").ok()).map(Into::into);
        Self {
            speed: chart.number("speed").expect(VALID),
            attack: chart.trigger("attack").expect(VALID),
            others,
        }
    }

    /// Calls `set` for each number that `inputs` gives a single slot.
    #[inline]
    fn each_number(&self, inputs: &Inputs, mut set: impl FnMut(usize, InputId<f32>, f32)) {
        let Some([strafe, threat]) = self.others else {
            for &(slot, speed) in &inputs.speeds {
                set(slot, self.speed, speed);
            }
            return;
        };
        for (&(slot, speed), &[heading, level]) in inputs.speeds.iter().zip(&inputs.bearings) {
            for (input, value) in [
                (self.speed, speed * heading.cos()),
                (strafe, speed * heading.sin()),
                (threat, level),
            ] {
                set(slot, input, value);
            }
        }
    }
}

fn started(chart: &Chart, slot: usize) -> Instance {
    let mut instance = Instance::new(chart);
    instance.seed(slot as u64);
    instance.start(&mut ());
    instance
}

#[inline]
fn number(value: Value<'_>) -> f32 {
    value.as_number().expect("every property is a number")
}

#[inline]
fn add_clips<'c>(changes: &mut Checksum, slot: usize, clips: impl Iterator<Item = ClipView<'c>>) {
    clips.for_each(|clip| {
        changes.add(
            slot,
            clip.state().index(),
            clip.weight() + clip.position().subsec_micros() as f32,
        )
    });
}

struct Loaded {
    instances: Vec<Instance>,
    ids: InputIds,
    workload: Workload,
}

pub(super) fn loaded(workload: Workload, instances: usize) -> Box<dyn Subject> {
    let chart = machine::chart(workload);
    let instances = (0..instances).map(|slot| started(&chart, slot)).collect();
    Box::new(Loaded { instances, ids: InputIds::of(&chart), workload })
}

struct LoadedHost<const HOOKS: bool> {
    slot: usize,
    changes: Checksum,
}

impl<const HOOKS: bool> Host for LoadedHost<HOOKS> {
    fn enter(&mut self, state: State<'_>, _: &mut Context<'_>) {
        if HOOKS {
            self.changes.add_entry(self.slot, state.index());
        }
    }

    fn exit(&mut self, state: State<'_>, _: &mut Context<'_>) {
        if HOOKS {
            self.changes.add_exit(self.slot, state.index());
        }
    }

    fn cue(&mut self, _: Cue<'_>, _: State<'_>, _: &mut Context<'_>) {
        self.changes.add_footstep(self.slot);
    }
}

impl Loaded {
    fn update_all<const HOOKS: bool>(&mut self, column: &[f32]) -> Checksum {
        let mut host = LoadedHost::<HOOKS> { slot: 0, changes: Checksum::default() };
        for (slot, instance) in self.instances.iter_mut().enumerate() {
            if let Some(&speed) = column.get(slot) {
                instance.set(self.ids.speed, speed).expect(VALID);
            }
            host.slot = slot;
            instance.update(FRAME, &mut host);
            for (property, value) in instance.changed() {
                host.changes.add(slot, property.index(), number(value));
            }
            if self.workload == Workload::Character {
                add_clips(&mut host.changes, slot, instance.clips());
            }
        }
        host.changes
    }
}

impl Subject for Loaded {
    fn frame(&mut self, inputs: &Inputs) -> Checksum {
        self.ids.each_number(
            inputs,
            #[inline(always)]
            |slot, input, value| self.instances[slot].set(input, value).expect(VALID),
        );
        for &slot in &inputs.attacks {
            self.instances[slot].fire(self.ids.attack).expect(VALID);
        }
        match self.workload {
            Workload::Hooks => self.update_all::<true>(&inputs.column),
            _ => self.update_all::<false>(&inputs.column),
        }
    }
}

struct Crowded {
    crowd: Crowd,
    /// A game keeps these too, so they count towards the bytes.
    instances: Vec<InstanceId>,
    ids: InputIds,
    workload: Workload,
    is_parallel: bool,
    /// Whether it calls `set` for each instance, where `set_each` would do.
    sets_singly: bool,
}

pub(super) fn crowd(workload: Workload, instances: usize) -> Box<dyn Subject> {
    Box::new(Crowded::new(workload, instances))
}

pub(super) fn crowd_set_singly(workload: Workload, instances: usize) -> Box<dyn Subject> {
    Box::new(Crowded { sets_singly: true, ..Crowded::new(workload, instances) })
}

pub(super) fn crowd_on_two_threads(workload: Workload, instances: usize) -> Box<dyn Subject> {
    // This fails only when an earlier workload has built the pool.
    _ = rayon::ThreadPoolBuilder::new().num_threads(2).build_global();
    Box::new(Crowded { is_parallel: true, ..Crowded::new(workload, instances) })
}

impl Crowded {
    fn new(workload: Workload, instances: usize) -> Self {
        let chart = machine::chart(workload);
        let mut crowd = Crowd::new(&chart);
        let instances = (0..instances).map(|slot| crowd.insert(&started(&chart, slot))).collect();
        Self {
            crowd,
            instances,
            ids: InputIds::of(&chart),
            workload,
            is_parallel: false,
            sets_singly: false,
        }
    }

    /// Returns what the hooks have added.
    fn update(&mut self) -> Checksum {
        let (mut own, shared) = (Checksum::default(), SharedChecksum::default());
        match (self.workload == Workload::Hooks, self.is_parallel) {
            (false, false) => self.crowd.update(FRAME, &mut ()),
            (false, true) => self.crowd.par_update(FRAME, &()),
            (true, false) => self.crowd.update(FRAME, &mut own),
            (true, true) => self.crowd.par_update(FRAME, &shared),
        }
        Checksum(own.0 | shared.0.into_inner())
    }
}

impl CrowdHost for Checksum {
    fn enter(&mut self, id: InstanceId, state: State<'_>, _: &mut Context<'_>) {
        self.add_entry(id.index(), state.index());
    }

    fn exit(&mut self, id: InstanceId, state: State<'_>, _: &mut Context<'_>) {
        self.add_exit(id.index(), state.index());
    }
}

#[derive(Default)]
struct SharedChecksum(AtomicU64);

impl SharedChecksum {
    fn add(&self, add: impl FnOnce(&mut Checksum)) {
        let mut part = Checksum::default();
        add(&mut part);
        self.0.fetch_add(part.0, Ordering::Relaxed);
    }
}

impl CrowdHost for &SharedChecksum {
    fn enter(&mut self, id: InstanceId, state: State<'_>, context: &mut Context<'_>) {
        self.add(|part| part.enter(id, state, context));
    }

    fn exit(&mut self, id: InstanceId, state: State<'_>, context: &mut Context<'_>) {
        self.add(|part| part.exit(id, state, context));
    }
}

impl Subject for Crowded {
    fn frame(&mut self, inputs: &Inputs) -> Checksum {
        if !inputs.column.is_empty() {
            self.crowd.set_all(self.ids.speed, &inputs.column).expect(VALID);
        }
        if self.sets_singly || self.ids.others.is_some() {
            self.ids.each_number(
                inputs,
                #[inline(always)]
                |slot, input, value| {
                    self.crowd.set(self.instances[slot], input, value).expect(VALID)
                },
            );
        } else if !inputs.speeds.is_empty() {
            let speeds = inputs.speeds.iter().map(|&(slot, speed)| (self.instances[slot], speed));
            self.crowd.set_each(self.ids.speed, speeds).expect(VALID);
        }
        for &slot in &inputs.attacks {
            self.crowd.fire(self.instances[slot], self.ids.attack).expect(VALID);
        }
        let hooked = self.update();
        let mut changes =
            self.crowd.changed().fold(hooked, |mut changes, (id, property, value)| {
                changes.add(id.index(), property.index(), number(value));
                changes
            });
        self.crowd.cues().for_each(|(id, ..)| changes.add_footstep(id.index()));
        if self.workload == Workload::Character {
            for (slot, &id) in self.instances.iter().enumerate() {
                add_clips(&mut changes, slot, self.crowd.clips(id).expect(VALID));
            }
        }
        changes
    }
}
