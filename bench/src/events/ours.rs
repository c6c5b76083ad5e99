//! Kinestate: `machine!`, and the same machine loaded at run time.

use kinestate::{Chart, Context, Guard, Host, Instance, State};

use super::{ALIVE, ATTACK, Counters, HURT, IDLE, MOVING, WALK, stream};
use crate::measure::{Subject, bytes_of};

kinestate::machine! {
    Flat {
        events { Move, Stop, Attack, Hit, Done }
        Idle   { on Move => Walk; on Attack if can_attack() => Attack; on Hit => Hurt; }
        Walk   { on Stop => Idle; on Attack if can_attack() => Attack; on Hit => Hurt; }
        Attack { on Hit => Hurt;  on Done => Idle; }
        Hurt   { on Done => Idle; }
    }
}

kinestate::machine! {
    Nested {
        events { Move, Stop, Attack, Hit, Done }
        Alive {
            on Hit => Hurt;
            Moving {
                on Attack if can_attack() => Attack;
                Idle { on Move => Walk; }
                Walk { on Stop => Idle; }
            }
            Attack { on Done => Moving; }
        }
        Hurt { on Done => Alive; }
    }
}

macro_rules! subjects {
    ($typed:ident, $loaded:ident: $machine:ident, $host:ident, $state:ident, $event:ident, $context:ident, $counters:expr) => {
        impl $host for Counters {
            fn enter(&mut self, state: $state, _: &mut $context<'_>) {
                self.count_entry($counters[state as usize]);
            }

            fn exit(&mut self, state: $state, _: &mut $context<'_>) {
                self.count_exit($counters[state as usize]);
            }

            fn can_attack(&mut self, _: &$context<'_>) -> bool {
                self.has_stamina()
            }
        }

        pub(super) fn $typed(len: usize) -> Subject {
            let events = stream($event::ALL, len);
            let run = move || {
                let (mut actor, mut counters) = ($machine::new(), Counters::default());
                actor.start(&mut counters);
                events.iter().for_each(|&event| _ = actor.send(event, &mut counters));
                counters.checksum()
            };
            Subject { name: "macro", bytes: size_of::<$machine>(), run: Box::new(run) }
        }

        pub(super) fn $loaded(len: usize) -> Subject {
            loaded($machine::JSON, &$counters, len)
        }
    };
}

subjects!(flat_macro, flat_loaded: Flat, FlatHost, FlatState, FlatEvent, FlatContext, [IDLE, WALK, ATTACK, HURT]);
subjects!(nested_macro, nested_loaded: Nested, NestedHost, NestedState, NestedEvent, NestedContext, [ALIVE, MOVING, IDLE, WALK, ATTACK, HURT]);

struct LoadedHost {
    counters: Counters,
    /// The counter of each state.
    places: &'static [usize],
}

impl Host for LoadedHost {
    fn enter(&mut self, state: State<'_>, _: &mut Context<'_>) {
        self.counters.count_entry(self.places[state.index()]);
    }

    fn exit(&mut self, state: State<'_>, _: &mut Context<'_>) {
        self.counters.count_exit(self.places[state.index()]);
    }

    fn guard(&mut self, _: Guard<'_>, _: &Context<'_>) -> bool {
        self.counters.has_stamina()
    }
}

fn loaded(json: &str, places: &'static [usize], len: usize) -> Subject {
    let chart: Chart = json.parse().expect("the macro has compiled this text");
    let ids: Vec<_> = chart.events().map(|event| event.id()).collect();
    let events = stream([0_u8, 1, 2, 3, 4], len);
    let bytes = bytes_of(|| Instance::new(&chart));
    let run = move || {
        let (mut actor, mut host) =
            (Instance::new(&chart), LoadedHost { counters: Counters::default(), places });
        actor.start(&mut host);
        events.iter().for_each(|&event| _ = actor.send(ids[usize::from(event)], &mut host));
        host.counters.checksum()
    };
    Subject { name: "loaded", bytes, run: Box::new(run) }
}
