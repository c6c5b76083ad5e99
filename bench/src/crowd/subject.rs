//! What a subject does in a frame, and what consumes its changes.

use super::character::Pose;
use super::script::Inputs;

pub(super) trait Subject {
    /// Sets the inputs, updates by one frame, and gives the checksum of every value that changed.
    fn frame(&mut self, inputs: &Inputs) -> Checksum;
}

/// A sum of hashes, so that subjects may report their changes in any order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Checksum(pub(super) u64);

impl Checksum {
    #[inline]
    pub(super) fn add(&mut self, slot: usize, property: usize, value: f32) {
        let change = (slot as u64 * 4 + property as u64) << 32 | u64::from(value.to_bits());
        let hash = change.wrapping_mul(0x9E37_79B9_7F4A_7C15);
        self.0 = self.0.wrapping_add(hash ^ hash >> 32);
    }

    // These add numbers that no property has.

    #[inline]
    pub(super) fn add_footstep(&mut self, slot: usize) {
        self.add(slot, 0, f32::INFINITY);
    }

    #[inline]
    pub(super) fn add_entry(&mut self, slot: usize, state: usize) {
        self.add(slot, 1, f32::from_bits(state as u32 + 1));
    }

    #[inline]
    pub(super) fn add_exit(&mut self, slot: usize, state: usize) {
        self.add(slot, 2, f32::from_bits(state as u32 + 1));
    }

    /// What the hooks of a transition add, if there are `HOOKS`.
    #[inline]
    pub(super) fn add_move<const HOOKS: bool>(&mut self, slot: usize, from: usize, to: usize) {
        if HOOKS && from != to {
            self.add_exit(slot, from);
            self.add_entry(slot, to);
        }
    }

    /// Makes `pose` the one shown, and adds the values that differ.
    #[inline]
    pub(super) fn show(&mut self, slot: usize, shown: &mut Pose, pose: Pose) {
        for property in 0..pose.len() {
            if pose[property].to_bits() != shown[property].to_bits() {
                self.add(slot, property, pose[property]);
            }
        }
        *shown = pose;
    }
}

/// One character of a subject that is a `Vec` of them.
pub(super) trait Agent {
    fn set_speed(&mut self, speed: f32);

    fn fire(&mut self);

    /// `now` is the game's clock, after `dt`.
    fn update(&mut self, slot: usize, now: u64, dt: u32, changes: &mut Checksum);
}

pub(super) struct Agents<A> {
    pub(super) all: Vec<A>,
    now: u64,
}

impl<A: Agent + 'static> Agents<A> {
    pub(super) fn new(instances: usize, spawn: impl FnMut() -> A) -> Self {
        Self { all: std::iter::repeat_with(spawn).take(instances).collect(), now: 0 }
    }

    pub(super) fn boxed(instances: usize, spawn: impl FnMut() -> A) -> Box<dyn Subject> {
        Box::new(Self::new(instances, spawn))
    }
}

impl<A: Agent> Subject for Agents<A> {
    fn frame(&mut self, inputs: &Inputs) -> Checksum {
        // A game's delta is not a compile-time constant.
        let dt = std::hint::black_box(super::character::DT);
        self.now += u64::from(dt);
        let (now, mut changes) = (self.now, Checksum::default());
        for &slot in &inputs.attacks {
            self.all[slot].fire();
        }
        if inputs.column.is_empty() {
            for &(slot, speed) in &inputs.speeds {
                self.all[slot].set_speed(speed);
            }
            for (slot, agent) in self.all.iter_mut().enumerate() {
                agent.update(slot, now, dt, &mut changes);
            }
        } else {
            // In the same loop, so that each agent is fetched once.
            for (slot, (agent, &speed)) in self.all.iter_mut().zip(&inputs.column).enumerate() {
                agent.set_speed(speed);
                agent.update(slot, now, dt, &mut changes);
            }
        }
        changes
    }
}

#[test]
fn a_checksum_ignores_order_and_nothing_else() {
    let of = |changes: [(usize, usize, f32); 2]| {
        let mut sum = Checksum::default();
        changes.into_iter().for_each(|(slot, property, value)| sum.add(slot, property, value));
        sum
    };
    let sum = of([(1, 0, 0.3), (2, 1, 0.7)]);
    assert_eq!(sum, of([(2, 1, 0.7), (1, 0, 0.3)]));
    assert_ne!(sum, of([(2, 0, 0.3), (1, 1, 0.7)]));
    assert_ne!(sum, of([(1, 1, 0.3), (2, 0, 0.7)]));
    assert_ne!(sum, of([(1, 0, 0.7), (2, 1, 0.3)]));
}
