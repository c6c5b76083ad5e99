//! A plain `match`, with each transition's exits and entries written out.

use super::{ALIVE, ATTACK, Counters, Event, HURT, IDLE, MOVING, WALK, stream};
use crate::measure::Subject;

#[derive(Clone, Copy)]
enum State {
    Idle,
    Walk,
    Attack,
    Hurt,
}

#[inline(always)]
fn go<const OUT: usize, const IN: usize>(
    counters: &mut Counters,
    exits: [usize; OUT],
    entries: [usize; IN],
    to: State,
) -> State {
    exits.into_iter().for_each(|state| counters.count_exit(state));
    entries.into_iter().for_each(|state| counters.count_entry(state));
    to
}

fn subject(
    len: usize,
    initial: &'static [usize],
    step: impl Fn(State, Event, &mut Counters) -> State + 'static,
) -> Subject {
    let events = stream(Event::ALL, len);
    let run = move || {
        let mut counters = Counters::default();
        initial.iter().for_each(|&state| counters.count_entry(state));
        events.iter().fold(State::Idle, |state, &event| step(state, event, &mut counters));
        counters.checksum()
    };
    Subject { name: "hand", bytes: size_of::<State>(), run: Box::new(run) }
}

pub(super) fn flat(len: usize) -> Subject {
    subject(len, &[IDLE], |state, event, counters| match (state, event) {
        (State::Idle, Event::Move) => go(counters, [IDLE], [WALK], State::Walk),
        (State::Walk, Event::Stop) => go(counters, [WALK], [IDLE], State::Idle),
        (State::Idle | State::Walk, Event::Attack) if counters.has_stamina() => {
            go(counters, [state as usize], [ATTACK], State::Attack)
        }
        (State::Idle | State::Walk | State::Attack, Event::Hit) => {
            go(counters, [state as usize], [HURT], State::Hurt)
        }
        (State::Attack | State::Hurt, Event::Done) => {
            go(counters, [state as usize], [IDLE], State::Idle)
        }
        _ => state,
    })
}

pub(super) fn nested(len: usize) -> Subject {
    subject(len, &[ALIVE, MOVING, IDLE], |state, event, counters| match (state, event) {
        (State::Idle, Event::Move) => go(counters, [IDLE], [WALK], State::Walk),
        (State::Walk, Event::Stop) => go(counters, [WALK], [IDLE], State::Idle),
        (State::Idle | State::Walk, Event::Attack) if counters.has_stamina() => {
            go(counters, [state as usize, MOVING], [ATTACK], State::Attack)
        }
        (State::Idle | State::Walk, Event::Hit) => {
            go(counters, [state as usize, MOVING, ALIVE], [HURT], State::Hurt)
        }
        (State::Attack, Event::Hit) => go(counters, [ATTACK, ALIVE], [HURT], State::Hurt),
        (State::Attack, Event::Done) => go(counters, [ATTACK], [MOVING, IDLE], State::Idle),
        (State::Hurt, Event::Done) => go(counters, [HURT], [ALIVE, MOVING, IDLE], State::Idle),
        _ => state,
    })
}
