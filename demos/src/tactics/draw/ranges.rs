//! Which squares are blue and which are red, worked out on every frame from the order alone.

use crate::tactics::map::Square;
use crate::tactics::{App, TacticsState};

#[derive(Default)]
pub(in crate::tactics) struct Ranges {
    pub(in crate::tactics) blue: Vec<Square>,
    pub(in crate::tactics) red: Vec<Square>,
}

pub(in crate::tactics) fn of(app: &App) -> Ranges {
    let (board, at) = (&app.world.board, app.world.order.to);
    let (blue, stands) = match app.state() {
        TacticsState::ShowingMovement => {
            let destinations: Vec<_> = board.destinations(at).into_keys().collect();
            (destinations.clone(), destinations)
        }
        TacticsState::SelectingTarget | TacticsState::Advancing => (vec![], vec![at]),
        _ => return Ranges::default(),
    };
    let unit = board.units[&at];
    let red = Square::all()
        .filter(|square| !blue.contains(square))
        .filter(|square| board.units.get(square).is_none_or(|other| other.side != unit.side))
        .filter(|&square| stands.iter().any(|&from| unit.can_hit(from, square)))
        .collect();
    Ranges { blue, red }
}
