//! Who stands where, and the rules of moving and fighting. It knows nothing of modes or turns.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::map::{self, Square};
use super::unit::Kind::{Archer, Knight};
use super::unit::Side::{self, Blue, Red};
use super::unit::Unit;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Board {
    pub(super) units: BTreeMap<Square, Unit>,
}

/// Health that the unit on a square lost.
#[derive(Clone, Copy)]
pub(super) struct Blow {
    pub(super) square: Square,
    pub(super) damage: u32,
}

impl Board {
    pub(super) fn deployed() -> Self {
        let armies = [
            (Square(2, 2), Blue, Knight),
            (Square(1, 3), Blue, Archer),
            (Square(1, 5), Blue, Archer),
            (Square(2, 6), Blue, Knight),
            (Square(9, 2), Red, Knight),
            (Square(10, 3), Red, Archer),
            (Square(10, 5), Red, Archer),
            (Square(9, 6), Red, Knight),
        ];
        Self { units: armies.map(|(square, side, kind)| (square, Unit::new(side, kind))).into() }
    }

    pub(super) fn army(&self, side: Side) -> impl Iterator<Item = Square> {
        self.units.iter().filter(move |(_, unit)| unit.side == side).map(|(&square, _)| square)
    }

    /// The units of a side that have not acted.
    pub(super) fn ready(&self, side: Side) -> impl Iterator<Item = Square> {
        self.army(side).filter(|square| !self.units[square].spent)
    }

    pub(super) fn enemies_of(&self, unit: Square) -> impl Iterator<Item = Square> {
        self.army(if self.units[&unit].side == Blue { Red } else { Blue })
    }

    /// The enemies that a unit can hit from where it stands.
    pub(super) fn targets(&self, unit: Square) -> impl Iterator<Item = Square> {
        self.enemies_of(unit).filter(move |&enemy| self.units[&unit].can_hit(unit, enemy))
    }

    /// Where a unit can end its move, and at what cost. It can pass friends, but not enemies.
    pub(super) fn destinations(&self, unit: Square) -> BTreeMap<Square, u32> {
        let movement = self.units[&unit].kind.stats().movement;
        let mut costs = map::walks([unit], |square| self.enemies_of(unit).any(|at| at == square));
        costs.retain(|square, cost| {
            *cost <= movement && (*square == unit || !self.units.contains_key(square))
        });
        costs
    }

    /// The nearest destination from which a unit can hit `enemy`. Ties go to the best cover.
    pub(super) fn approach(&self, unit: Square, enemy: Square) -> Option<Square> {
        self.enemies_of(unit).find(|&square| square == enemy)?;
        self.destinations(unit)
            .into_iter()
            .filter(|&(from, _)| self.units[&unit].can_hit(from, enemy))
            .min_by_key(|&(from, cost)| (cost, Reverse(from.terrain().cover())))
            .map(|(from, _)| from)
    }

    pub(super) fn relocate(&mut self, from: Square, to: Square) {
        if let Some(unit) = self.units.remove(&from) {
            self.units.insert(to, unit);
        }
    }

    /// A defender that survives, and has the attacker in range, strikes back for half.
    pub(super) fn fight(&mut self, attacker: Square, defender: Square) -> Vec<Blow> {
        let mut blows = vec![self.hurt(defender, self.units[&attacker].damage_to(defender))];
        if let Some(&survivor) = self.units.get(&defender)
            && survivor.can_hit(defender, attacker)
        {
            blows.push(self.hurt(attacker, survivor.damage_to(attacker) / 2));
        }
        blows
    }

    fn hurt(&mut self, square: Square, damage: u32) -> Blow {
        let damage = damage.min(self.units[&square].health);
        self.units.entry(square).and_modify(|unit| unit.health -= damage);
        self.units.retain(|_, unit| unit.health > 0);
        Blow { square, damage }
    }
}
