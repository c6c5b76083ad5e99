//! A four-state actor in a game's loop. It is only built, to measure what Kinestate adds.

#![no_std]
#![no_main]

use core::time::Duration;

use kinestate_cortex_m0::{read, show};

kinestate::machine! {
    Actor {
        inputs { moving: bool }
        events { Strike, Hit { damage: u8 } }
        Idle   { when moving => Walk;  on Strike => Attack; }
        Walk   { when !moving => Idle; on Strike => Attack; }
        Attack { after 400ms => Idle;  on Strike => Attack; }
        Hurt   { after 600ms => Idle; }
        _      { on Hit if vulnerable() => Hurt do take_damage; }
    }
}

struct Board;

impl ActorHost for Board {
    fn enter(&mut self, state: ActorState, _: &mut ActorContext<'_>) {
        show(state as u32);
    }

    fn exit(&mut self, state: ActorState, _: &mut ActorContext<'_>) {
        show(!(state as u32));
    }

    fn vulnerable(&mut self, _: &ActorContext<'_>) -> bool {
        read() != 0
    }

    fn take_damage(&mut self, actor: &mut ActorContext<'_>) {
        if let Some(&ActorEvent::Hit { damage }) = actor.event() {
            show(damage.into());
        }
    }
}

#[cortex_m_rt::entry]
fn main() -> ! {
    // The entry macro turns this into a `&mut`. It is a static so that it counts as RAM.
    static mut ACTOR: Actor = Actor::new();
    let actor = core::hint::black_box(ACTOR);
    actor.start(&mut Board);
    loop {
        let buttons = read();
        actor.set_moving(buttons & 1 != 0);
        if buttons & 6 != 0 {
            let event = if buttons & 2 != 0 {
                ActorEvent::Strike
            } else {
                ActorEvent::Hit { damage: read() as u8 }
            };
            actor.send(event, &mut Board);
        }
        actor.update(Duration::from_micros(read().into()), &mut Board);
    }
}
