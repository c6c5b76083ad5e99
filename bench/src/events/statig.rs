//! statig, with its macro, and initialised ahead so that no event pays for the check.

#![allow(unreachable_pub, reason = "its macro makes the state enums public")]

use statig::prelude::*;

use super::{Event, stream};
use crate::measure::Subject;

macro_rules! subject {
    ($workload:ident) => {
        pub(super) fn $workload(len: usize) -> Subject {
            let events = stream(Event::ALL, len);
            let run = move || {
                let mut actor = $workload::Actor::default().uninitialized_state_machine().init();
                events.iter().for_each(|event| actor.handle(event));
                actor.0.checksum()
            };
            Subject { name: "statig", bytes: size_of::<$workload::State>(), run: Box::new(run) }
        }
    };
}

subject!(flat);
subject!(nested);

mod flat {
    use ::statig::prelude::*;

    use crate::events::{ATTACK, Counters, Event, HURT, IDLE, WALK};

    #[derive(Default)]
    pub(super) struct Actor(pub(super) Counters);

    #[state_machine(initial = "State::idle()")]
    impl Actor {
        #[state(entry_action = "enter_idle", exit_action = "exit_idle")]
        fn idle(&mut self, event: &Event) -> Outcome<State> {
            match event {
                Event::Move => Transition(State::walk()),
                Event::Attack if self.0.has_stamina() => Transition(State::attack()),
                Event::Hit => Transition(State::hurt()),
                _ => Handled,
            }
        }

        #[state(entry_action = "enter_walk", exit_action = "exit_walk")]
        fn walk(&mut self, event: &Event) -> Outcome<State> {
            match event {
                Event::Stop => Transition(State::idle()),
                Event::Attack if self.0.has_stamina() => Transition(State::attack()),
                Event::Hit => Transition(State::hurt()),
                _ => Handled,
            }
        }

        #[state(entry_action = "enter_attack", exit_action = "exit_attack")]
        fn attack(event: &Event) -> Outcome<State> {
            match event {
                Event::Hit => Transition(State::hurt()),
                Event::Done => Transition(State::idle()),
                _ => Handled,
            }
        }

        #[state(entry_action = "enter_hurt", exit_action = "exit_hurt")]
        fn hurt(event: &Event) -> Outcome<State> {
            match event {
                Event::Done => Transition(State::idle()),
                _ => Handled,
            }
        }

        #[action]
        fn enter_idle(&mut self) {
            self.0.count_entry(IDLE);
        }

        #[action]
        fn exit_idle(&mut self) {
            self.0.count_exit(IDLE);
        }

        #[action]
        fn enter_walk(&mut self) {
            self.0.count_entry(WALK);
        }

        #[action]
        fn exit_walk(&mut self) {
            self.0.count_exit(WALK);
        }

        #[action]
        fn enter_attack(&mut self) {
            self.0.count_entry(ATTACK);
        }

        #[action]
        fn exit_attack(&mut self) {
            self.0.count_exit(ATTACK);
        }

        #[action]
        fn enter_hurt(&mut self) {
            self.0.count_entry(HURT);
        }

        #[action]
        fn exit_hurt(&mut self) {
            self.0.count_exit(HURT);
        }
    }
}

mod nested {
    use ::statig::prelude::*;

    use crate::events::{ALIVE, ATTACK, Counters, Event, HURT, IDLE, MOVING, WALK};

    #[derive(Default)]
    pub(super) struct Actor(pub(super) Counters);

    #[state_machine(initial = "State::idle()")]
    impl Actor {
        #[state(superstate = "moving", entry_action = "enter_idle", exit_action = "exit_idle")]
        fn idle(event: &Event) -> Outcome<State> {
            match event {
                Event::Move => Transition(State::walk()),
                _ => Super,
            }
        }

        #[state(superstate = "moving", entry_action = "enter_walk", exit_action = "exit_walk")]
        fn walk(event: &Event) -> Outcome<State> {
            match event {
                Event::Stop => Transition(State::idle()),
                _ => Super,
            }
        }

        #[superstate(
            superstate = "alive",
            entry_action = "enter_moving",
            exit_action = "exit_moving"
        )]
        fn moving(&mut self, event: &Event) -> Outcome<State> {
            match event {
                Event::Attack if self.0.has_stamina() => Transition(State::attack()),
                _ => Super,
            }
        }

        #[state(superstate = "alive", entry_action = "enter_attack", exit_action = "exit_attack")]
        fn attack(event: &Event) -> Outcome<State> {
            match event {
                Event::Done => Transition(State::idle()),
                _ => Super,
            }
        }

        #[superstate(entry_action = "enter_alive", exit_action = "exit_alive")]
        fn alive(event: &Event) -> Outcome<State> {
            match event {
                Event::Hit => Transition(State::hurt()),
                _ => Handled,
            }
        }

        #[state(entry_action = "enter_hurt", exit_action = "exit_hurt")]
        fn hurt(event: &Event) -> Outcome<State> {
            match event {
                Event::Done => Transition(State::idle()),
                _ => Handled,
            }
        }

        #[action]
        fn enter_idle(&mut self) {
            self.0.count_entry(IDLE);
        }

        #[action]
        fn exit_idle(&mut self) {
            self.0.count_exit(IDLE);
        }

        #[action]
        fn enter_walk(&mut self) {
            self.0.count_entry(WALK);
        }

        #[action]
        fn exit_walk(&mut self) {
            self.0.count_exit(WALK);
        }

        #[action]
        fn enter_attack(&mut self) {
            self.0.count_entry(ATTACK);
        }

        #[action]
        fn exit_attack(&mut self) {
            self.0.count_exit(ATTACK);
        }

        #[action]
        fn enter_hurt(&mut self) {
            self.0.count_entry(HURT);
        }

        #[action]
        fn exit_hurt(&mut self) {
            self.0.count_exit(HURT);
        }

        #[action]
        fn enter_moving(&mut self) {
            self.0.count_entry(MOVING);
        }

        #[action]
        fn exit_moving(&mut self) {
            self.0.count_exit(MOVING);
        }

        #[action]
        fn enter_alive(&mut self) {
            self.0.count_entry(ALIVE);
        }

        #[action]
        fn exit_alive(&mut self) {
            self.0.count_exit(ALIVE);
        }
    }
}
