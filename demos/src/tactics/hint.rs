//! What a click would do. It is tried on a copy of the game, so it cannot disagree with the table.

use kinestate::{Outcome, Recorder};

use super::App;
use super::TacticsState::{ComputerTurn, Idle, SelectingTarget, ShowingMovement};
use super::map::Square;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Hint {
    Select,
    Stay,
    Move,
    Approach { to: Square },
    Attack { dealt: u32, taken: u32 },
    Wait,
    EndTurn,
    PlayAgain,
}

pub(super) fn of(app: &App) -> Option<Hint> {
    // A clone of the recorder would publish the trial to an attached editor.
    let tactics = Recorder::off(*app.tactics);
    let mut after = App { tactics, world: app.world.clone(), pointer: app.pointer };
    if after.tactics.send(app.click_event()?, &mut after.world).outcome != Outcome::Taken {
        return None;
    }
    let Some(square) = app.hovered() else {
        return after.tactics.is_active(ComputerTurn).then_some(Hint::EndTurn);
    };
    let order = after.world.order;
    let health = |app: &App, square| app.world.board.units.get(&square).map_or(0, |u| u.health);
    let loss = |square| health(app, square) - health(&after, square);
    Some(match app.state() {
        Idle => Hint::Select,
        ShowingMovement if square == order.from => Hint::Stay,
        ShowingMovement if square == order.to => Hint::Move,
        ShowingMovement => Hint::Approach { to: order.to },
        SelectingTarget if square == order.to => Hint::Wait,
        SelectingTarget => Hint::Attack { dealt: loss(square), taken: loss(order.to) },
        _ => Hint::PlayAgain,
    })
}
