//! smlang. It has no nested states, so in `nested` actions count the outer ones.

#![allow(unreachable_pub, missing_docs, reason = "its macro makes public items")]

use super::{ALIVE, ATTACK, Counters, HURT, IDLE, MOVING, WALK, stream};
use crate::measure::Subject;

smlang::statemachine! {
    name: Flat,
    derive_events: [Clone],
    transitions: {
        *Idle + Move = Walk,
        Walk + Stop = Idle,
        Idle | Walk + Attack [can_attack] = Attack,
        Idle | Walk | Attack + Hit = Hurt,
        Attack | Hurt + Done = Idle,
    }
}

smlang::statemachine! {
    name: Nested,
    derive_events: [Clone],
    transitions: {
        *Idle + Move = Walk,
        Walk + Stop = Idle,
        Idle | Walk + Attack [can_attack] / leave_moving = Attack,
        Idle | Walk + Hit / leave_moving_and_alive = Hurt,
        Attack + Hit / leave_alive = Hurt,
        Attack + Done / enter_moving = Idle,
        Hurt + Done / enter_alive_and_moving = Idle,
    }
}

macro_rules! hooks {
    () => {
        fn can_attack(&self) -> Result<bool, ()> {
            Ok(self.has_stamina())
        }

        hooks!(on_entry_idle on_exit_idle IDLE, on_entry_walk on_exit_walk WALK, on_entry_attack on_exit_attack ATTACK, on_entry_hurt on_exit_hurt HURT);
    };
    ($($entry:ident $exit:ident $state:ident),*) => {$(
        fn $entry(&mut self) {
            self.count_entry($state);
        }

        fn $exit(&mut self) {
            self.count_exit($state);
        }
    )*};
}

macro_rules! actions {
    ($($action:ident: $count:ident $($state:ident)*;)*) => {$(
        fn $action(&mut self) -> Result<(), ()> {
            $(self.$count($state);)*
            Ok(())
        }
    )*};
}

impl FlatStateMachineContext for Counters {
    hooks!();
}

impl NestedStateMachineContext for Counters {
    hooks!();
    actions! {
        leave_moving: count_exit MOVING;
        leave_moving_and_alive: count_exit MOVING ALIVE;
        leave_alive: count_exit ALIVE;
        enter_moving: count_entry MOVING;
        enter_alive_and_moving: count_entry ALIVE MOVING;
    }
}

macro_rules! subject {
    ($workload:ident, $machine:ident, $states:ident, $events:ident, $($initial:ident)*) => {
        pub(super) fn $workload(len: usize) -> Subject {
            let events = stream([$events::Move, $events::Stop, $events::Attack, $events::Hit, $events::Done], len);
            let run = move || {
                let mut actor = $machine::new(Counters::default());
                $(actor.context_mut().count_entry($initial);)*
                events.iter().for_each(|event| _ = actor.process_event(event.clone()));
                actor.context().checksum()
            };
            Subject { name: "smlang", bytes: size_of::<$states>(), run: Box::new(run) }
        }
    };
}

subject!(flat, FlatStateMachine, FlatStates, FlatEvents, IDLE);
subject!(nested, NestedStateMachine, NestedStates, NestedEvents, ALIVE MOVING IDLE);
