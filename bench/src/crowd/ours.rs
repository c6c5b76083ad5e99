//! Kinestate: instances one by one, and a crowd on one thread and on two.

use std::time::Duration;

use kinestate::{Chart, Crowd, InputId, Instance, InstanceId, TriggerId, Value};

use super::character::DT;
use super::script::Inputs;
use super::subject::{Checksum, Subject};
use super::{Workload, machine};

const FRAME: Duration = Duration::from_micros(DT as u64);
const VALID: &str = "the inputs are the chart's, and the speeds are finite";

fn inputs_of(chart: &Chart) -> (InputId<f32>, TriggerId) {
    (chart.number("speed").expect(VALID), chart.trigger("attack").expect(VALID))
}

#[inline]
fn number(value: Value<'_>) -> f32 {
    value.as_number().expect("every property is a number")
}

struct Loaded {
    instances: Vec<Instance>,
    speed: InputId<f32>,
    attack: TriggerId,
}

pub(super) fn loaded(workload: Workload, instances: usize) -> Box<dyn Subject> {
    let chart = machine::chart(workload);
    let (speed, attack) = inputs_of(&chart);
    let mut started = Instance::new(&chart);
    started.start(&mut ());
    Box::new(Loaded { instances: vec![started; instances], speed, attack })
}

impl Subject for Loaded {
    fn frame(&mut self, inputs: &Inputs) -> Checksum {
        for &(slot, speed) in &inputs.speeds {
            self.instances[slot].set(self.speed, speed).expect(VALID);
        }
        for &slot in &inputs.attacks {
            self.instances[slot].fire(self.attack).expect(VALID);
        }
        let mut changes = Checksum::default();
        for (slot, instance) in self.instances.iter_mut().enumerate() {
            if let Some(&speed) = inputs.column.get(slot) {
                instance.set(self.speed, speed).expect(VALID);
            }
            instance.update(FRAME, &mut ());
            for (property, value) in instance.changed() {
                changes.add(slot, property.index(), number(value));
            }
        }
        changes
    }
}

struct Crowded {
    crowd: Crowd,
    /// A game keeps these too, so they count towards the bytes.
    ids: Vec<InstanceId>,
    speed: InputId<f32>,
    attack: TriggerId,
    is_parallel: bool,
}

pub(super) fn crowd(workload: Workload, instances: usize) -> Box<dyn Subject> {
    Box::new(Crowded::new(workload, instances))
}

pub(super) fn crowd_on_two_threads(workload: Workload, instances: usize) -> Box<dyn Subject> {
    // This fails only when an earlier workload has built the pool.
    _ = rayon::ThreadPoolBuilder::new().num_threads(2).build_global();
    Box::new(Crowded { is_parallel: true, ..Crowded::new(workload, instances) })
}

impl Crowded {
    fn new(workload: Workload, instances: usize) -> Self {
        let chart = machine::chart(workload);
        let (speed, attack) = inputs_of(&chart);
        let mut crowd = Crowd::new(&chart);
        let ids = (0..instances).map(|_| crowd.spawn(&mut ())).collect();
        Self { crowd, ids, speed, attack, is_parallel: false }
    }
}

impl Subject for Crowded {
    fn frame(&mut self, inputs: &Inputs) -> Checksum {
        if !inputs.column.is_empty() {
            self.crowd.set_all(self.speed, &inputs.column).expect(VALID);
        }
        for &(slot, speed) in &inputs.speeds {
            self.crowd.set(self.ids[slot], self.speed, speed).expect(VALID);
        }
        for &slot in &inputs.attacks {
            self.crowd.fire(self.ids[slot], self.attack).expect(VALID);
        }
        if self.is_parallel {
            self.crowd.par_update(FRAME, &());
        } else {
            self.crowd.update(FRAME, &mut ());
        }
        let mut changes = Checksum::default();
        self.crowd.changed().for_each(|(id, property, value)| {
            changes.add(id.index(), property.index(), number(value));
        });
        changes
    }
}
