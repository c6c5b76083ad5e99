//! By hand: a `Vec` of structs, and a `match`.
//!
//! An agent with nothing to do is only read, and takes no branch that depends on its state,
//! because over a mixed crowd such a branch cannot be predicted.

use super::Workload;
use super::character::{
    ATTACK, ATTACK_GLOW, ATTACKING, GLOW, IDLE, NO_ACTION, Pose, RESTING_GLOW, RUN, RUN_SPEED,
    WALK, WALK_SPEED,
};
use super::pose::{Blend, Fade};
use super::subject::{Agent, Agents, Checksum, Subject};

pub(super) fn spawn(workload: Workload, instances: usize) -> Box<dyn Subject> {
    match workload {
        Workload::Clips => {
            Agents::boxed(instances, || Blending { blend: Blend::new(), weapon: Weapon::AT_REST })
        }
        Workload::Hooks => Agents::boxed(instances, Fading::<true>::new),
        _ => Agents::boxed(instances, Fading::<false>::new),
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Gait {
    Idle,
    Walk,
    Run,
}

impl Gait {
    #[inline]
    fn at(speed: f32) -> Self {
        match u8::from(speed >= WALK_SPEED) + u8::from(speed >= RUN_SPEED) {
            0 => Self::Idle,
            1 => Self::Walk,
            _ => Self::Run,
        }
    }

    #[inline]
    fn pose(self) -> &'static Pose {
        &[IDLE, WALK, RUN][self as usize]
    }
}

#[derive(Clone, Copy)]
enum Action {
    None,
    Attack,
}

/// Packed, because aligning the deadline would make every agent larger.
#[repr(Rust, packed)]
struct Weapon {
    deadline: u64,
    action: Action,
    triggered: bool,
}

impl Weapon {
    const AT_REST: Self = Self { deadline: u64::MAX, action: Action::None, triggered: false };

    #[inline]
    fn is_due(&self, now: u64) -> bool {
        self.triggered | (now >= self.deadline)
    }

    #[inline]
    fn update<const HOOKS: bool>(&mut self, slot: usize, now: u64, changes: &mut Checksum) {
        if !self.is_due(now) {
            return;
        }
        self.triggered = false;
        match self.action {
            Action::None => {
                (self.action, self.deadline) = (Action::Attack, now + u64::from(ATTACK));
                changes.add(slot, GLOW, ATTACK_GLOW);
                changes.add_move::<HOOKS>(slot, NO_ACTION, ATTACKING);
            }
            Action::Attack if now >= self.deadline => {
                *self = Self::AT_REST;
                changes.add(slot, GLOW, RESTING_GLOW);
                changes.add_move::<HOOKS>(slot, ATTACKING, NO_ACTION);
            }
            Action::Attack => {}
        }
    }
}

pub(super) struct Fading<const HOOKS: bool = false> {
    fade: Fade,
    weapon: Weapon,
    pub(super) gait: Gait,
    /// Only the speed's band matters, so the speed itself is not stored.
    wanted: Gait,
}

impl<const HOOKS: bool> Fading<HOOKS> {
    pub(super) fn new() -> Self {
        Self { fade: Fade::AT_REST, weapon: Weapon::AT_REST, gait: Gait::Idle, wanted: Gait::Idle }
    }

    #[cfg(feature = "fyrox")]
    pub(super) fn shown(&self) -> [f32; 4] {
        let [bob, lean, stride] = self.fade.shown;
        match self.weapon.action {
            Action::None => [bob, lean, stride, RESTING_GLOW],
            Action::Attack => [bob, lean, stride, ATTACK_GLOW],
        }
    }
}

impl<const HOOKS: bool> Agent for Fading<HOOKS> {
    #[inline]
    fn set_speed(&mut self, speed: f32) {
        self.wanted = Gait::at(speed);
    }

    #[inline]
    fn fire(&mut self) {
        self.weapon.triggered = true;
    }

    #[inline(always)]
    fn update(&mut self, slot: usize, now: u64, dt: u32, changes: &mut Checksum) {
        let is_at_rest =
            !self.fade.is_under_way() & (self.wanted == self.gait) & !self.weapon.is_due(now);
        if is_at_rest {
            return;
        }
        // Keeps the loop over resting agents short, with its values in registers.
        std::hint::cold_path();
        if self.fade.is_under_way() {
            self.fade.advance(self.gait.pose(), slot, dt, changes);
        }
        self.fade.restart_if(self.wanted != self.gait);
        changes.add_move::<HOOKS>(slot, self.gait as usize, self.wanted as usize);
        self.gait = self.wanted;
        self.weapon.update::<HOOKS>(slot, now, changes);
    }
}

struct Blending {
    blend: Blend,
    weapon: Weapon,
}

impl Agent for Blending {
    #[inline]
    fn set_speed(&mut self, speed: f32) {
        self.blend.set_speed(speed);
    }

    #[inline]
    fn fire(&mut self) {
        self.weapon.triggered = true;
    }

    #[inline(always)]
    fn update(&mut self, slot: usize, now: u64, dt: u32, changes: &mut Checksum) {
        self.blend.advance(slot, dt, changes);
        self.weapon.update::<false>(slot, now, changes);
    }
}
