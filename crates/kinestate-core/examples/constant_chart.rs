//! A chart written by hand as constants, with a `Copy` store, beside the same machine as a `match`.
//!
//! It shows what the macros generate, and that the one engine folds down over it.
//! `constant_chart core|match EVENTS` runs either, for counting instructions.

use std::hint::black_box;

use kinestate_core::tables::*;
use kinestate_core::{Block, Call, Counts, Handle, Hooks, Layout};

const IDLE: u16 = 0;
const WALK: u16 = 1;
const ATTACK: u16 = 2;
const HURT: u16 = 3;

const MOVE: u32 = 0;
const STOP: u32 = 1;
const STRIKE: u32 = 2;
const HIT: u32 = 3;
const DONE: u32 = 4;

const fn state(id: u16, transitions: Span<TransitionIndex>) -> StateDef {
    StateDef {
        region: RegionIndex(0),
        last_inside: StateIndex(id),
        regions: Span::EMPTY,
        lineage: Span::new(id as u32, id as u32 + 1),
        transitions: TransitionList { interrupts: Span::EMPTY, plain: transitions },
        handled_events: EventSet(u64::MAX),
        on_enter: Span::EMPTY,
        on_exit: Span::EMPTY,
    }
}

const fn transition(event: u32, target: u16) -> TransitionDef {
    let route = Route {
        top: StateIndex(target),
        target: StateIndex(target),
        history: History::None,
        push: false,
    };
    TransitionDef {
        event: EventIndex(event),
        tests: if event == STRIKE { Span::new(0, 1) } else { Span::EMPTY },
        triggers: Span::EMPTY,
        actions: Span::EMPTY,
        target: Target::State(route, Reenter::Always),
        fade: None,
        carries: false,
        has_chance: false,
    }
}

const TABLES: &Tables<Static> = &Tables {
    features: Features::NONE,
    layout: Layout::new(Counts { regions: 1, ..Counts::NONE }, Features::NONE),
    roots: Span::new(0, 1),
    chances: &[],
    cooldowns: &[],
    smoothings: &[],
    regions: &[RegionDef {
        owner: None,
        depth: 0,
        initial: StateIndex(IDLE),
        last_inside: StateIndex(HURT),
        wildcards: TransitionList { interrupts: Span::EMPTY, plain: Span::new(6, 7) },
        slots: Span::EMPTY,
    }],
    states: &[
        state(IDLE, Span::new(0, 2)),
        state(WALK, Span::new(2, 4)),
        state(ATTACK, Span::new(4, 5)),
        state(HURT, Span::new(5, 6)),
    ],
    lineages: &[StateIndex(IDLE), StateIndex(WALK), StateIndex(ATTACK), StateIndex(HURT)],
    transitions: &[
        transition(MOVE, WALK),
        transition(STRIKE, ATTACK),
        transition(STOP, IDLE),
        transition(STRIKE, ATTACK),
        transition(DONE, IDLE),
        transition(DONE, IDLE),
        transition(HIT, HURT),
    ],
    tests: &[Test::Holds(Span::new(0, 1))],
    steps: &[ExpressionStep { operator: Operator::Load, operand: Operand::Guard(GuardIndex(0)) }],
    commands: &[],
    inputs: &[],
    trigger_lists: &[],
    triggers: Span::EMPTY,
    listeners: &[],
    animation: Animation::NONE,
};

#[derive(Clone, Copy)]
struct Actor;

impl TableSource for Actor {
    type Storage = Static;
    const FEATURES: Features = TABLES.features;
    const UNROLL: Option<&'static Tables<Static>> = Some(TABLES);

    #[inline(always)]
    fn tables<'t>(self) -> &'t Tables<Static> {
        TABLES
    }
}

type Store = Block<{ TABLES.layout.size }>;

#[derive(Debug, Default, PartialEq)]
struct Game {
    entered: [u32; 4],
    exited: [u32; 4],
}

impl Game {
    fn can_strike(&self) -> bool {
        self.entered[usize::from(HURT)].is_multiple_of(2)
    }
}

impl Hooks<Actor, Store> for Game {
    fn enter(&mut self, state: StateIndex, _: Handle<'_, Actor, Store>) {
        self.entered[state.index()] += 1;
    }

    fn exit(&mut self, state: StateIndex, _: Handle<'_, Actor, Store>) {
        self.exited[state.index()] += 1;
    }

    fn guard(&mut self, _: GuardIndex, _: Handle<'_, Actor, Store>) -> bool {
        self.can_strike()
    }
}

#[inline(never)]
fn send_through_the_core(store: &mut Store, event: u32, game: &mut Game) {
    Call::new(Actor, store, game).send(EventIndex(event), kinestate_core::EventFields::NONE);
}

#[inline(never)]
fn send_through_a_match(state: &mut u16, event: u32, game: &mut Game) {
    let target = match (*state, event) {
        (IDLE, MOVE) => WALK,
        (IDLE | WALK, STRIKE) if game.can_strike() => ATTACK,
        (WALK, STOP) | (ATTACK | HURT, DONE) => IDLE,
        (_, HIT) => HURT,
        _ => return,
    };
    game.exited[usize::from(*state)] += 1;
    *state = target;
    game.entered[usize::from(target)] += 1;
}

fn play(through_the_core: bool, events: usize) -> Game {
    let (mut game, mut store, mut state) = (Game::default(), Block([0; TABLES.layout.size]), IDLE);
    Call::new(Actor, &mut store, &mut game).start();
    let mut random = 1_u32;
    for _ in 0..events {
        random = random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let event = black_box((random >> 16) % 5);
        if through_the_core {
            send_through_the_core(&mut store, event, &mut game);
        } else {
            send_through_a_match(&mut state, event, &mut game);
        }
    }
    game
}

fn main() {
    let mut arguments = std::env::args().skip(1);
    let through_the_core = arguments.next().is_none_or(|subject| subject == "core");
    let events = arguments.next().and_then(|events| events.parse().ok()).unwrap_or(1_000_000);
    println!("{:?}", play(through_the_core, events));
}

#[test]
fn the_constant_chart_does_what_the_match_does() {
    let game = play(true, 10_000);
    assert!(game.entered.iter().all(|&count| count > 100), "{game:?}");
    assert_eq!(game, play(false, 10_000));
}
