//! The panel beside the field: the state, what a click will do, and what is under the pointer.

use super::{CARD, END_TURN, END_TURN_SIZE, FAINT, GOLD, TEXT, terrain, units};
use super::{PANEL_LEFT as LEFT, PANEL_WIDTH as WIDTH};
use crate::stage::{Canvas, Font, rgb};
use crate::tactics::hint::Hint;
use crate::tactics::map::Terrain;
use crate::tactics::unit::Unit;
use crate::tactics::{App, TacticsState};

pub(super) fn draw(app: &App, hint: Option<Hint>, canvas: &mut Canvas) {
    canvas.text((LEFT, 6), &format!("Turn {}", app.tactics.turn()), Font::Title, TEXT);
    canvas.text((LEFT, 28), &format!("state: {:?}", app.state()), Font::Small, FAINT);

    canvas.rounded((LEFT, 44), (WIDTH, 36), 4, CARD);
    canvas.text((LEFT + 6, 49), "A CLICK WILL", Font::Small, FAINT);
    match hint {
        Some(hint) => canvas.text((LEFT + 6, 62), &words(hint), Font::Bold, GOLD),
        None => canvas.text((LEFT + 6, 62), "do nothing", Font::Bold, FAINT),
    }

    canvas.rounded((LEFT, 85), (WIDTH, 56), 4, CARD);
    let selected = app.tactics.is_active(TacticsState::Ordering).then_some(app.world.order.to);
    let mut squares = [app.hovered(), selected].into_iter().flatten();
    match squares.find_map(|square| app.world.board.units.get(&square)) {
        Some(&unit) => unit_card(unit, 85, canvas),
        None => canvas.centred((LEFT + WIDTH / 2, 108), "Point at a unit", Font::Small, FAINT),
    }

    let legend = [Terrain::Grass, Terrain::Forest, Terrain::Hill, Terrain::Water];
    for (terrain, top) in legend.into_iter().zip((148..).step_by(35)) {
        legend_row(terrain, top, canvas);
    }
    end_turn_button(app, hint, canvas);
}

fn words(hint: Hint) -> String {
    match hint {
        Hint::Select => "select this unit".into(),
        Hint::Stay => "stay here".into(),
        Hint::Move => "move here".into(),
        Hint::Approach { .. } => "get it in range".into(),
        Hint::Attack { dealt, taken } => format!("deal {dealt} and take {taken}"),
        Hint::Wait => "wait here".into(),
        Hint::EndTurn => "end your turn".into(),
        Hint::PlayAgain => "play again".into(),
    }
}

fn unit_card(unit: Unit, top: i32, canvas: &mut Canvas) {
    let stats = unit.kind.stats();
    let range = match stats.range.into_inner() {
        (near, far) if near == far => format!("range {near}"),
        (near, far) => format!("range {near}-{far}"),
    };
    canvas.rounded((LEFT + 5, top + 10), (34, 35), 4, rgb(0x56_6284));
    units::draw_figure(unit, (LEFT + 6, top + 13), canvas);
    let title = format!("{:?} {}/{}", unit.kind, unit.health, stats.health);
    canvas.text((LEFT + 45, top + 8), &title, Font::Bold, TEXT);
    let line = format!("power {}  move {}", stats.power, stats.movement);
    canvas.text((LEFT + 45, top + 25), &line, Font::Small, FAINT);
    canvas.text((LEFT + 45, top + 37), &range, Font::Small, FAINT);
}

fn legend_row(terrain: Terrain, top: i32, canvas: &mut Canvas) {
    let line = match (terrain.cost(), terrain.cover()) {
        (None, _) => "cross by a bridge".into(),
        (Some(cost), 0) => format!("costs {cost}"),
        (Some(cost), cover) => format!("costs {cost}, cover {cover}"),
    };
    terrain::draw_ground(terrain, (LEFT + 6, top), 4, canvas);
    terrain::draw_scenery(terrain, (LEFT + 6, top), canvas);
    canvas.text((LEFT + 45, top + 4), &format!("{terrain:?}"), Font::Bold, TEXT);
    canvas.text((LEFT + 45, top + 18), &line, Font::Small, FAINT);
}

fn end_turn_button(app: &App, hint: Option<Hint>, canvas: &mut Canvas) {
    let (fill, ink) = match hint {
        Some(Hint::EndTurn) => (rgb(0x56_6284), GOLD),
        _ if app.tactics.is_active(TacticsState::Idle) => (rgb(0x3B_4560), TEXT),
        _ => (CARD, rgb(0x56_6284)),
    };
    canvas.rounded(END_TURN, END_TURN_SIZE, 4, fill);
    canvas.centred((LEFT + WIDTH / 2, END_TURN.1 + 6), "End turn", Font::Bold, ink);
}
