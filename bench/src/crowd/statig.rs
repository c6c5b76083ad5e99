//! statig, with a machine for each layer. It has no fades or blends, so it uses the hand-written ones.

#![allow(unreachable_pub, reason = "its macro makes the state enums public")]

use std::mem::discriminant;

use statig::blocking::InitializedStateMachine;
use statig::prelude::*;

use super::Workload;
use super::character::{ATTACK_GLOW, ATTACKING, GLOW, IDLE, NO_ACTION, RESTING_GLOW, RUN, WALK};
use super::pose::{Blend, Fade};
use super::subject::{Agent, Agents, Checksum, Subject};

pub(super) fn spawn(workload: Workload, instances: usize) -> Box<dyn Subject> {
    match workload {
        Workload::Clips => {
            Agents::boxed(instances, || Blending { blend: Blend::new(), weapon: Weapon::new() })
        }
        Workload::Hooks => Agents::boxed(instances, Fading::<true>::new),
        _ => Agents::boxed(instances, Fading::<false>::new),
    }
}

mod gait {
    use ::statig::prelude::*;

    use crate::crowd::character::{RUN_SPEED, WALK_SPEED};

    pub(super) struct Gait;

    /// The event is a new speed.
    #[state_machine(initial = "State::idle()")]
    impl Gait {
        #[state]
        fn idle(event: &f32) -> Outcome<State> {
            match *event {
                RUN_SPEED.. => Transition(State::run()),
                WALK_SPEED.. => Transition(State::walk()),
                _ => Handled,
            }
        }

        #[state]
        fn walk(event: &f32) -> Outcome<State> {
            match *event {
                RUN_SPEED.. => Transition(State::run()),
                WALK_SPEED.. => Handled,
                _ => Transition(State::idle()),
            }
        }

        #[state]
        fn run(event: &f32) -> Outcome<State> {
            match *event {
                RUN_SPEED.. => Handled,
                WALK_SPEED.. => Transition(State::walk()),
                _ => Transition(State::idle()),
            }
        }
    }
}

mod action {
    use ::statig::prelude::*;

    use crate::crowd::character::ATTACK;

    pub(super) struct Action;

    pub struct Tick {
        pub(super) dt: u32,
        pub(super) triggered: bool,
    }

    #[state_machine(initial = "State::none()")]
    impl Action {
        #[state]
        fn none(event: &Tick) -> Outcome<State> {
            if event.triggered { Transition(State::attack(0)) } else { Handled }
        }

        #[state]
        fn attack(elapsed: &mut u32, event: &Tick) -> Outcome<State> {
            *elapsed += event.dt;
            if *elapsed >= ATTACK { Transition(State::none()) } else { Handled }
        }
    }
}

struct Weapon {
    action: InitializedStateMachine<action::Action>,
    triggered: bool,
}

impl Weapon {
    fn new() -> Self {
        let action = action::Action.uninitialized_state_machine().init();
        Self { action, triggered: false }
    }

    #[inline]
    fn update<const HOOKS: bool>(&mut self, slot: usize, dt: u32, changes: &mut Checksum) {
        let tick = action::Tick { dt, triggered: std::mem::take(&mut self.triggered) };
        let before = discriminant(self.action.state());
        self.action.handle(&tick);
        if discriminant(self.action.state()) != before {
            let (glow, from, to) = match self.action.state() {
                action::State::None {} => (RESTING_GLOW, ATTACKING, NO_ACTION),
                action::State::Attack { .. } => (ATTACK_GLOW, NO_ACTION, ATTACKING),
            };
            changes.add_move::<HOOKS>(slot, from, to);
            changes.add(slot, GLOW, glow);
        }
    }
}

struct Fading<const HOOKS: bool> {
    gait: InitializedStateMachine<gait::Gait>,
    /// A speed that has not been sent to the machine yet. Other frames send it nothing.
    speed: Option<f32>,
    fade: Fade,
    weapon: Weapon,
}

impl<const HOOKS: bool> Fading<HOOKS> {
    fn new() -> Self {
        let gait = gait::Gait.uninitialized_state_machine().init();
        Self { gait, speed: None, fade: Fade::AT_REST, weapon: Weapon::new() }
    }

    #[inline]
    fn gait(&self) -> usize {
        match self.gait.state() {
            gait::State::Idle {} => 0,
            gait::State::Walk {} => 1,
            gait::State::Run {} => 2,
        }
    }
}

impl<const HOOKS: bool> Agent for Fading<HOOKS> {
    #[inline]
    fn set_speed(&mut self, speed: f32) {
        self.speed = Some(speed);
    }

    #[inline]
    fn fire(&mut self) {
        self.weapon.triggered = true;
    }

    #[inline(always)]
    fn update(&mut self, slot: usize, _: u64, dt: u32, changes: &mut Checksum) {
        if self.fade.is_under_way() {
            self.fade.advance(&[IDLE, WALK, RUN][self.gait()], slot, dt, changes);
        }
        if let Some(speed) = self.speed.take() {
            let before = self.gait();
            self.gait.handle(&speed);
            self.fade.restart_if(self.gait() != before);
            changes.add_move::<HOOKS>(slot, before, self.gait());
        }
        self.weapon.update::<HOOKS>(slot, dt, changes);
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
    fn update(&mut self, slot: usize, _: u64, dt: u32, changes: &mut Checksum) {
        self.blend.advance(slot, dt, changes);
        self.weapon.update::<false>(slot, dt, changes);
    }
}
