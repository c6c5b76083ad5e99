//! Terrain, ranges and damage, as a player meets them.

use super::*;

const BYSTANDER: (Square, Side, Kind) = (FAR_ENEMY, Red, Archer);

fn can_move(app: &App, unit: Square, to: Square) -> bool {
    let app = app.clone().after_clicks(&[unit, to]);
    app.state() == SelectingTarget && app.world.order.to == to
}

#[test]
fn terrain_costs_movement() {
    let walks = [
        ("four of grass", Knight, Square(0, 2), Square(4, 2), true),
        ("five of grass", Knight, Square(0, 2), Square(5, 2), false),
        ("three of grass", Archer, Square(0, 2), Square(3, 2), true),
        ("four of grass", Archer, Square(0, 2), Square(4, 2), false),
        ("two of grass and a forest", Knight, Square(0, 3), Square(3, 3), true),
        ("two of grass and a forest", Archer, Square(0, 3), Square(3, 3), false),
        ("grass and a hill", Knight, Square(3, 4), Square(1, 4), true),
        ("grass and a hill", Archer, Square(3, 4), Square(1, 4), false),
        ("into water", Knight, Square(4, 4), Square(5, 4), false),
        ("across water", Knight, Square(4, 4), Square(6, 4), false),
        ("over a bridge", Knight, Square(4, 2), Square(8, 2), true),
    ];
    for (walk, kind, from, to, expected) in walks {
        let app = App::with(&[(from, Blue, kind), BYSTANDER]);
        assert_eq!(can_move(&app, from, to), expected, "{kind:?}: {walk}");
    }
}

#[test]
fn a_friend_on_the_bridge_can_be_passed_and_an_enemy_cannot() {
    let (bridge, far_bank) = (Square(6, 2), Square(7, 2));
    for (side, expected) in [(Blue, true), (Red, false)] {
        let app = App::with(&[(BESIDE_ENEMY, Blue, Knight), (bridge, side, Archer), BYSTANDER]);
        assert_eq!(can_move(&app, BESIDE_ENEMY, far_bank), expected);
        assert!(!can_move(&app, BESIDE_ENEMY, bridge));
    }
}

#[test]
fn an_archer_shoots_over_water_unanswered_and_steps_back_from_a_neighbour() {
    let (archer, across, neighbour) = (Square(4, 4), Square(6, 4), Square(3, 4));
    let app = App::with(&[(archer, Blue, Archer), (across, Red, Knight), (neighbour, Red, Knight)]);
    let shot = app.clone().after_clicks(&[archer, across, across]);
    assert_eq!((shot.health(archer), shot.health(across)), (Some(7), Some(6)));

    assert_eq!(app.clone().after_clicks(&[archer, archer]).click(neighbour), SelectingTarget);
    let stepped = app.after_clicks(&[archer, neighbour]);
    assert_eq!(stepped.world.order.to.distance(neighbour), 2);
}

#[test]
fn cover_softens_a_blow() {
    let knight = Square(2, 4);
    for (enemy, health) in [(Square(3, 4), 2), (Square(3, 3), 3), (Square(1, 4), 4)] {
        let app = App::with(&[(knight, Blue, Knight), (enemy, Red, Archer)]);
        assert_eq!(app.after_clicks(&[knight, enemy, enemy]).health(enemy), Some(health));
    }
}

#[test]
fn a_fallen_unit_leaves_the_field_and_does_not_strike_back() {
    let mut app = in_state(SelectingTarget);
    app.set_health(NEAR_ENEMY, 5);
    app.click(NEAR_ENEMY);
    assert_eq!((app.health(BESIDE_ENEMY), app.health(NEAR_ENEMY)), (Some(10), None));
}
