//! Fixed steps, real time, and the pointer.

use std::time::Duration;

use bevy_app::FixedUpdate;
use bevy_camera::NormalizedRenderTarget;
use bevy_ecs::prelude::*;
use bevy_kinestate::prelude::*;
use bevy_math::Vec2;
use bevy_picking::Pickable;
use bevy_picking::backend::HitData;
use bevy_picking::events::{DragEnd, Enter, Leave, Pointer, Press, Release};
use bevy_picking::pointer::{Location, PointerButton, PointerId};
use bevy_time::{Fixed, Time, Virtual};
use bevy_transform::components::Transform;

use crate::support::{Game, machine};

const BUTTON: &str = include_str!("../../../../machines/hover-button.fsm.json");

#[derive(Resource, Default)]
struct Actions(usize);

/// A game of 100 ms frames that steps its machines every `step` ms, and counts their actions.
fn fixed(step: u64) -> Game {
    let mut game = Game::with(KinestatePlugin::in_schedule(FixedUpdate));
    game.app
        .insert_resource(Time::<Fixed>::from_duration(Duration::from_millis(step)))
        .init_resource::<Actions>();
    game.app.add_observer(|_: On<Acted>, mut actions: ResMut<Actions>| actions.0 += 1);
    game
}

const NOWHERE: Location =
    Location { target: NormalizedRenderTarget::None { width: 1, height: 1 }, position: Vec2::ZERO };

fn point<E: std::fmt::Debug + Clone + bevy_reflect::Reflect>(
    game: &mut Game,
    entity: Entity,
    event: impl FnOnce(HitData) -> E,
) {
    let event = event(HitData::new(Entity::PLACEHOLDER, 0.0, None, None));
    game.app.world_mut().trigger(Pointer::new(PointerId::Mouse, NOWHERE, event, entity));
}

fn click(game: &mut Game, entity: Entity, button: PointerButton) {
    point(game, entity, |hit| Press { button, hit, count: 1 });
    point(game, entity, |hit| Release { button, hit });
}

#[test]
fn a_trigger_is_neither_lost_nor_doubled_by_frames_with_no_step_or_two() {
    for step in [50, 300] {
        let mut game = fixed(step);
        let entity = game.start(machine("{inputs: [{name: 'jump', type: 'trigger'}], states: {a: {transitions: [{when: 'jump', actions: ['do hop']}]}}}"), ());
        for _ in 0..5 {
            game.machine(entity).fire("jump");
            game.frames(4);
        }
        assert_eq!(game.app.world().resource::<Actions>().0, 5, "{step}");
    }
}

#[test]
fn clicks_within_one_frame_each_count_once() {
    for step in [50, 300] {
        let mut game = fixed(step);
        let entity = game.start(machine(BUTTON), Transform::default());
        point(&mut game, entity, |hit| Enter { hit, is_in_bounds: true });
        game.frames(3);
        [PointerButton::Primary, PointerButton::Secondary, PointerButton::Primary]
            .into_iter()
            .for_each(|button| click(&mut game, entity, button));
        game.frames(20);
        assert_eq!(game.app.world().resource::<Actions>().0, 2, "{step}");
    }
}

#[test]
fn the_hover_button_follows_the_pointer_and_lets_go_of_a_press_that_ends_elsewhere() {
    let mut game = Game::new();
    let entity = game.start(machine(BUTTON), Transform::default());
    // Pointer events bubble only in a world that knows of windows.
    game.app.world_mut().register_component::<bevy_window::Window>();
    let label = game.app.world_mut().spawn(ChildOf(entity)).id();
    assert!(game.app.world().entity(entity).contains::<Pickable>());
    let scale = |game: &mut Game| {
        game.frames(4);
        game.get::<Transform>(entity).scale.x
    };
    point(&mut game, entity, |hit| Enter { hit, is_in_bounds: true });
    assert_eq!(scale(&mut game), 1.2);
    point(&mut game, label, |hit| Press { button: PointerButton::Primary, hit, count: 1 });
    assert_eq!(scale(&mut game), 0.9);
    point(&mut game, entity, |hit| Leave { hit, was_in_bounds: true });
    point(&mut game, entity, |_| DragEnd { button: PointerButton::Primary, distance: Vec2::X });
    assert_eq!(scale(&mut game), 1.0);
    point(&mut game, entity, |hit| Enter { hit, is_in_bounds: true });
    assert_eq!(scale(&mut game), 1.2);
}

#[test]
fn a_tap_whose_release_reaches_no_entity_is_let_go_by_its_own_pointer() {
    use bevy_picking::pointer::{PointerAction, PointerInput};

    let mut game = Game::new();
    let entity = game.start(machine(BUTTON), Transform::default());
    point(&mut game, entity, |hit| Enter { hit, is_in_bounds: true });
    point(&mut game, entity, |hit| Press { button: PointerButton::Primary, hit, count: 1 });
    let [press, release] =
        [PointerAction::Press, PointerAction::Release].map(|act| act(PointerButton::Primary));
    let mut scale_after = |pointer, actions: &[PointerAction]| {
        let inputs = actions.iter().map(|&action| PointerInput::new(pointer, NOWHERE, action));
        game.app.world_mut().write_message_batch(inputs);
        game.frames(4);
        game.get::<Transform>(entity).scale.x
    };
    assert_eq!(scale_after(PointerId::Touch(1), &[release]), 0.9);
    assert_eq!(scale_after(PointerId::Mouse, &[release, press]), 0.9);
    assert_eq!(scale_after(PointerId::Mouse, &[release]), 1.2);
}

#[test]
fn real_time_goes_on_while_the_game_is_paused() {
    for mut game in [Game::new(), fixed(100)] {
        let fuse =
            || machine("{states: {lit: {transitions: [{after: 1, target: 'out'}]}, out: {}}}");
        let entities = [game.start(fuse(), ()), game.start(fuse(), RealTime)];
        game.app.world_mut().resource_mut::<Time<Virtual>>().pause();
        game.frames(12);
        assert_eq!(entities.map(|entity| game.machine(entity).is_active("out")), [false, true]);
    }
}
