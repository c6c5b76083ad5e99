//! The random inputs of each workload, a frame at a time.

use std::f32::consts::TAU;

use super::Workload;
use super::character::TOP_SPEED;

/// How far `crowd-jitter` moves a speed, either way.
const JITTER: f32 = 0.005;

/// What the game sets before one update.
#[derive(Default)]
pub(super) struct Inputs {
    /// A speed for every slot, or for none.
    pub(super) column: Vec<f32>,
    /// Slots and their speeds, in no order. A frame with a column has none.
    pub(super) speeds: Vec<(usize, f32)>,
    /// In `crowd-character`, a heading and a threat for each of those.
    pub(super) bearings: Vec<[f32; 2]>,
    /// The slots whose trigger fires.
    pub(super) attacks: Vec<usize>,
}

/// Never repeats, because a second lap would give instances the speeds that they have already.
pub(super) struct Script {
    workload: Workload,
    random: fastrand::Rng,
    /// Each slot's speed, before jitter.
    speeds: Vec<f32>,
    has_begun: bool,
    inputs: Inputs,
}

impl Script {
    /// Scripts made with the same arguments give the same frames.
    pub(super) fn new(workload: Workload, instances: usize) -> Self {
        let mut random = fastrand::Rng::with_seed(1);
        let speeds = (0..instances).map(|_| random.f32() * TOP_SPEED).collect();
        Self { workload, random, speeds, has_begun: false, inputs: Inputs::default() }
    }

    pub(super) fn next_frame(&mut self) -> &Inputs {
        let Self { workload, random, speeds, has_begun, inputs } = self;
        inputs.column.clear();
        inputs.speeds.clear();
        inputs.bearings.clear();
        inputs.attacks.clear();
        // At 1% a frame, the states would take hundreds of frames to mix.
        if !std::mem::replace(has_begun, true) {
            inputs.column.extend(&*speeds);
            return inputs;
        }
        match workload {
            Workload::Idle => return inputs,
            Workload::Chaos => {
                inputs.column.extend(speeds.iter().map(|_| random.f32() * TOP_SPEED));
                return inputs;
            }
            _ => {}
        }
        for _ in 0..speeds.len().div_ceil(100) {
            let slot = random.usize(..speeds.len());
            speeds[slot] = random.f32() * TOP_SPEED;
            inputs.speeds.push((slot, speeds[slot]));
            if *workload == Workload::Character {
                inputs.bearings.push([random.f32() * TAU, random.f32()]);
            }
            if random.u8(..4) == 0 {
                inputs.attacks.push(slot);
            }
        }
        if *workload == Workload::Jitter {
            inputs.speeds.clear();
            let jittered = |speed: &f32| speed + (random.f32() * 2.0 - 1.0) * JITTER;
            inputs.column.extend(speeds.iter().map(jittered));
        }
        inputs
    }
}
