//! The machine's host: the guards that its table asks, and the actions that it runs.

use std::time::Duration;

use super::board::{Blow, Board};
use super::map::Square;
use super::unit::Side::{Blue, Red};
use super::{TacticsContext, TacticsHost, opponent};

/// The order being given, shared between states. Ranges are recomputed, so none can be stale.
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

impl TacticsHost for World {
    // The battle and its turns.

    fn deploy(&mut self, _: &mut TacticsContext<'_>) {
        *self = Self { board: Board::deployed(), ..Self::default() };
    }

    fn rest(&mut self, _: &mut TacticsContext<'_>) {
        for unit in self.board.units.values_mut() {
            unit.spent = false;
        }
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

    fn is_ready_unit(&mut self, &square: &Square, _: &TacticsContext<'_>) -> bool {
        self.board.ready(Blue).any(|unit| unit == square)
    }

    fn is_destination(&mut self, &square: &Square, _: &TacticsContext<'_>) -> bool {
        self.board.destinations(self.order.from).contains_key(&square)
    }

    fn is_enemy_in_reach(&mut self, &square: &Square, _: &TacticsContext<'_>) -> bool {
        self.board.approach(self.order.from, square).is_some()
    }

    fn is_enemy_in_range(&mut self, &square: &Square, _: &TacticsContext<'_>) -> bool {
        self.board.targets(self.order.to).any(|enemy| enemy == square)
    }

    fn is_the_unit_itself(&mut self, &square: &Square, _: &TacticsContext<'_>) -> bool {
        square == self.order.to
    }

    // The player's orders.

    fn select(&mut self, &square: &Square, _: &mut TacticsContext<'_>) {
        self.pick_up(square);
    }

    fn move_there(&mut self, &square: &Square, _: &mut TacticsContext<'_>) {
        self.move_to(square);
    }

    fn approach(&mut self, &square: &Square, _: &mut TacticsContext<'_>) {
        if let Some(beside) = self.board.approach(self.order.from, square) {
            self.move_to(beside);
        }
    }

    fn fight(&mut self, &square: &Square, _: &mut TacticsContext<'_>) {
        self.attack(square);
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
