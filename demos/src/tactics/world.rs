//! The machine's host: the guards that its table asks, and the actions that it runs.

use std::time::Duration;

use super::board::{Blow, Board};
use super::map::Square;
use super::unit::Side::{Blue, Red};
use super::{TacticsContext, TacticsEvent, TacticsHost, opponent};

/// All that one state leaves for the next. Ranges are worked out afresh, so none can be stale.
#[derive(Clone, Copy, Default)]
pub(super) struct Order {
    /// Where the unit stood when it was selected.
    pub(super) from: Square,
    /// Where it stands now.
    pub(super) to: Square,
}

/// All of the game but its mode.
#[derive(Clone, Default)]
pub(super) struct World {
    pub(super) board: Board,
    pub(super) order: Order,
    /// The latest fight's blows and their age, which only the drawing reads.
    pub(super) wounds: Vec<Blow>,
    pub(super) wounds_age: Duration,
}

impl World {
    pub(super) fn age_wounds(&mut self, dt: Duration) {
        self.wounds_age = self.wounds_age.saturating_add(dt);
    }

    fn pick_up(&mut self, unit: Square) {
        self.order = Order { from: unit, to: unit };
    }

    fn move_to(&mut self, square: Square) {
        self.board.relocate(self.order.to, square);
        self.order.to = square;
    }

    fn attack(&mut self, enemy: Square) {
        self.wounds = self.board.fight(self.order.to, enemy);
        self.wounds_age = Duration::ZERO;
    }
}

fn clicked(tactics: &TacticsContext<'_>) -> Square {
    match tactics.event() {
        Some(&TacticsEvent::Click(square)) => square,
        _ => unreachable!("only rows with `on Click` ask for the square"),
    }
}

impl TacticsHost for World {
    // The battle and its turns.

    fn deploy(&mut self, _: &mut TacticsContext<'_>) {
        *self = Self { board: Board::deployed(), ..Self::default() };
    }

    fn rest(&mut self, _: &mut TacticsContext<'_>) {
        self.board.units.values_mut().for_each(|unit| unit.spent = false);
    }

    fn spend(&mut self, _: &mut TacticsContext<'_>) {
        self.board.units.entry(self.order.to).and_modify(|unit| unit.spent = true);
    }

    fn blue_can_act(&mut self, _: &TacticsContext<'_>) -> bool {
        self.board.ready(Blue).next().is_some()
    }

    fn red_can_act(&mut self, _: &TacticsContext<'_>) -> bool {
        self.board.ready(Red).next().is_some()
    }

    fn blue_is_beaten(&mut self, _: &TacticsContext<'_>) -> bool {
        self.board.army(Blue).next().is_none()
    }

    fn red_is_beaten(&mut self, _: &TacticsContext<'_>) -> bool {
        self.board.army(Red).next().is_none()
    }

    // What the player clicked on.

    fn is_ready_unit(&mut self, tactics: &TacticsContext<'_>) -> bool {
        self.board.ready(Blue).any(|unit| unit == clicked(tactics))
    }

    fn is_destination(&mut self, tactics: &TacticsContext<'_>) -> bool {
        self.board.destinations(self.order.from).contains_key(&clicked(tactics))
    }

    fn is_enemy_in_reach(&mut self, tactics: &TacticsContext<'_>) -> bool {
        self.board.approach(self.order.from, clicked(tactics)).is_some()
    }

    fn is_enemy_in_range(&mut self, tactics: &TacticsContext<'_>) -> bool {
        self.board.targets(self.order.to).any(|enemy| enemy == clicked(tactics))
    }

    fn is_the_unit_itself(&mut self, tactics: &TacticsContext<'_>) -> bool {
        clicked(tactics) == self.order.to
    }

    // The player's orders.

    fn select(&mut self, tactics: &mut TacticsContext<'_>) {
        self.pick_up(clicked(tactics));
    }

    fn move_there(&mut self, tactics: &mut TacticsContext<'_>) {
        self.move_to(clicked(tactics));
    }

    fn approach(&mut self, tactics: &mut TacticsContext<'_>) {
        if let Some(square) = self.board.approach(self.order.from, clicked(tactics)) {
            self.move_to(square);
        }
    }

    fn fight(&mut self, tactics: &mut TacticsContext<'_>) {
        self.attack(clicked(tactics));
    }

    fn put_back(&mut self, _: &mut TacticsContext<'_>) {
        self.move_to(self.order.from);
    }

    // The computer's orders.

    fn choose_unit(&mut self, _: &mut TacticsContext<'_>) {
        let first = self.board.ready(Red).next();
        if let Some(unit) = first {
            self.pick_up(unit);
        }
    }

    fn choose_move(&mut self, _: &mut TacticsContext<'_>) {
        self.move_to(opponent::destination(&self.board, self.order.from));
    }

    fn choose_fight(&mut self, _: &mut TacticsContext<'_>) {
        if let Some(enemy) = opponent::target(&self.board, self.order.to) {
            self.attack(enemy);
        }
    }
}
