//! Listeners, driven by `bevy_picking`.

use bevy_camera::NormalizedRenderTarget;
use bevy_ecs::prelude::*;
use bevy_kinestate::MachineTimeScale;
use bevy_math::Vec2;
use bevy_picking::backend::{HitData, PointerHits};
use bevy_picking::events::{DragEnd, Enter, Leave, Pointer, Press, Release};
use bevy_picking::pointer::{
    Location, PointerAction, PointerButton, PointerId, PointerInput, PointerLocation,
};
use bevy_picking::{InteractionPlugin, Pickable, PickingPlugin};
use bevy_transform::components::Transform;

use crate::support::{Game, machine};
use crate::timing::{Actions, fixed};

const BUTTON: &str = include_str!("../../../../machines/hover-button.fsm.json");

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
fn a_click_during_hit_stop_counts_when_it_is_over() {
    let mut game = fixed(100);
    let entity = game.start(machine(BUTTON), Transform::default());
    point(&mut game, entity, |hit| Enter { hit, is_in_bounds: true });
    game.frames(3);
    game.app.world_mut().entity_mut(entity).insert(MachineTimeScale(0.0));
    click(&mut game, entity, PointerButton::Primary);
    game.frames(5);
    game.app.world_mut().entity_mut(entity).remove::<MachineTimeScale>();
    game.frames(5);
    assert_eq!(game.app.world().resource::<Actions>().0, 1);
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

/// A button under Bevy's own picking, which every finger hits.
struct Touchscreen {
    game: Game,
    button: Entity,
}

impl Touchscreen {
    fn new() -> Self {
        let mut game = fixed(100);
        game.app.add_plugins((PickingPlugin, InteractionPlugin));
        let button = game.start(machine(BUTTON), Transform::default());
        Self { game, button }
    }

    fn frame(&mut self) {
        let world = self.game.app.world_mut();
        let pointers: Vec<_> = world.query::<&PointerId>().iter(world).copied().collect();
        for pointer in pointers {
            let hit = HitData::new(Entity::PLACEHOLDER, 0.0, None, None);
            world.write_message(PointerHits::new(pointer, vec![(self.button, hit)], 0.0));
        }
        self.game.frames(1);
    }

    fn press(&mut self, finger: u64) -> Entity {
        let (world, pointer) = (self.game.app.world_mut(), PointerId::Touch(finger));
        let press = PointerAction::Press(PointerButton::Primary);
        world.write_message(PointerInput::new(pointer, NOWHERE, press));
        world.spawn((pointer, PointerLocation::new(NOWHERE))).id()
    }

    /// Bevy despawns a finger's pointer at the end of the frame in which it is lifted.
    fn end(&mut self, finger: Entity, action: PointerAction) {
        let pointer = *self.game.get::<PointerId>(finger);
        self.game.app.world_mut().write_message(PointerInput::new(pointer, NOWHERE, action));
        self.frame();
        self.game.app.world_mut().despawn(finger);
    }

    /// The state that the button comes to rest in, and its clicks so far.
    fn settle(&mut self) -> (&'static str, usize) {
        (0..5).for_each(|_| self.frame());
        let is_active = |state: &&str| self.game.machine(self.button).is_active(state);
        let state = ["idle", "hover", "pressed"].into_iter().find(is_active).unwrap();
        (state, self.game.app.world().resource::<Actions>().0)
    }
}

const LIFT: PointerAction = PointerAction::Release(PointerButton::Primary);

#[test]
fn a_lifted_finger_clicks_and_a_cancelled_one_does_not_and_both_let_go() {
    for (action, clicks) in [(LIFT, 1), (PointerAction::Cancel, 0)] {
        let mut screen = Touchscreen::new();
        let finger = screen.press(1);
        assert_eq!(screen.settle(), ("pressed", 0));
        screen.end(finger, action);
        assert_eq!(screen.settle(), ("idle", clicks));
    }
}

#[test]
fn a_tap_within_one_frame_and_a_pointer_that_vanishes_let_go() {
    let mut screen = Touchscreen::new();
    let finger = screen.press(1);
    screen.end(finger, LIFT);
    assert_eq!(screen.settle().0, "idle");

    let finger = screen.press(2);
    assert_eq!(screen.settle().0, "pressed");
    screen.game.app.world_mut().despawn(finger);
    assert_eq!(screen.settle().0, "idle");
}

#[test]
fn a_button_is_held_until_the_last_finger_is_lifted() {
    let mut screen = Touchscreen::new();
    let fingers = [screen.press(1), screen.press(2)];
    screen.settle();
    screen.end(fingers[1], LIFT);
    assert_eq!(screen.settle(), ("pressed", 0));
    screen.end(fingers[0], LIFT);
    assert_eq!(screen.settle(), ("idle", 1));
}
