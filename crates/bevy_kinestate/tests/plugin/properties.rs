//! Properties on their way to components.

use std::f32::consts::{FRAC_PI_2, PI};

use bevy_asset::{AssetApp, Handle, ReflectHandle};
use bevy_camera::visibility::Visibility;
use bevy_color::{Alpha, Color};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_image::{Image, TextureAtlas};
use bevy_math::{Quat, Vec2, Vec3};
use bevy_reflect::Reflect;
use bevy_sprite::Sprite;
use bevy_transform::components::Transform;
use bevy_ui::{BackgroundColor, Node, UiTransform, Val};

use crate::support::{Game, RESOLUTIONS, assert_warned, going_to, machine};

#[derive(Component, Reflect, Default)]
#[reflect(Component)]
struct Lamp {
    watts: f64,
    lit: bool,
    label: String,
}

fn game() -> Game {
    let mut game = Game::new();
    game.app.init_asset::<Image>().register_asset_reflect::<Image>();
    game.app
        .register_type::<Sprite>()
        .register_type::<Lamp>()
        .register_type::<Node>()
        .register_type::<UiTransform>()
        .register_type::<BackgroundColor>();
    game
}

#[test]
fn a_fade_starts_from_wherever_the_game_has_put_the_component() {
    let mut game = game();
    let entity =
        game.start(going_to("'Transform.position.x': 100"), Transform::from_xyz(20.0, 7.0, 0.0));
    game.send(entity, "GO");
    assert_eq!(game.get::<Transform>(entity).translation, Vec3::new(60.0, 7.0, 0.0));
    game.frames(1);
    game.send(entity, "GO");
    game.app.world_mut().get_mut::<Transform>(entity).unwrap().translation.x = -100.0;
    game.frames(2);
    game.send(entity, "GO");
    assert_eq!(game.get::<Transform>(entity).translation.x, 0.0);
}

#[test]
fn a_sprite_takes_esengines_spellings() {
    let mut game = game();
    let sprite = Sprite {
        texture_atlas: Some(TextureAtlas::default()),
        color: Color::srgb(0.2, 0.4, 0.6),
        ..Sprite::sized(Vec2::splat(8.0))
    };
    let properties = "'Sprite.color.a': 0.5, 'Sprite.texture': 'asset:art\\\\run.png', 'Sprite.texture_atlas.index': 3,
        'UIRect.size.y': 32, 'Transform.scale': 2, 'Transform.rotation': 1.5707964, enabled: false";
    let entity = game.start(going_to(properties), sprite);
    let server = game.app.world().resource::<bevy_asset::AssetServer>().clone();
    let ahead = server.get_handle::<Image>("art/run.png").expect("the image is loaded ahead");
    game.send(entity, "GO");
    assert_eq!(game.get::<Sprite>(entity).color.alpha(), 0.75);
    game.frames(1);
    let (sprite, transform) = (game.get::<Sprite>(entity), game.get::<Transform>(entity));
    assert_eq!(
        (sprite.color, &sprite.image, sprite.custom_size),
        (Color::srgba(0.2, 0.4, 0.6, 0.5), &ahead, Some(Vec2::new(8.0, 32.0)))
    );
    assert_eq!(
        (transform.scale, transform.rotation),
        (Vec3::splat(2.0), Quat::from_rotation_z(FRAC_PI_2))
    );
    assert_eq!(
        (sprite.texture_atlas.as_ref().unwrap().index, game.get::<Visibility>(entity)),
        (3, &Visibility::Hidden)
    );
    assert_warned(&[]);
}

#[test]
fn a_ui_node_takes_the_same_spellings() {
    let mut game = game();
    let properties = "'Sprite.color.r': 1, 'UIRect.size.x': 80, 'UIRect.size.y': 40, 'Transform.scale.x': 2, 'Transform.position.y': 5, 'Transform.rotation.angle': 1";
    let entity = game.start(
        going_to(properties),
        (Node { width: Val::Percent(20.0), ..Node::default() }, BackgroundColor(Color::BLACK)),
    );
    game.send(entity, "GO");
    assert_eq!(
        (game.get::<Node>(entity).width, game.get::<Node>(entity).height),
        (Val::Percent(50.0), Val::Px(40.0))
    );
    game.frames(1);
    let transform = game.get::<UiTransform>(entity);
    assert_eq!(
        (transform.scale.x, transform.translation.y, transform.rotation),
        (2.0, Val::Px(5.0), bevy_math::Rot2::radians(1.0))
    );
    assert_eq!(game.get::<BackgroundColor>(entity).0, Color::srgb(1.0, 0.0, 0.0));
    assert_warned(&[]);
}

#[test]
fn the_parts_of_a_quaternion_are_normalised_together() {
    let mut game = game();
    let entity = game.start(
        going_to("'Transform.rotation.z': 1, 'Transform.rotation.w': 0"),
        Transform::default(),
    );
    game.send(entity, "GO");
    assert!(
        game.get::<Transform>(entity).rotation.abs_diff_eq(Quat::from_rotation_z(FRAC_PI_2), 1e-6)
    );
}

#[test]
fn a_games_own_component_is_reached_on_a_child_that_comes_later() {
    let mut game = game();
    let properties = "'Arm/Hand/Lamp.watts': 60, 'Arm/Hand/Lamp.lit': true, 'Arm/Hand/Lamp.label': 'on', 'Arm/enabled': true";
    let entity = game.start(machine(&format!("{{properties: {{{properties}}}, states: {{a: {{}}, b: {{properties: {{'Arm/enabled': false}}}}}}}}")), ());
    game.frames(3);
    assert_warned(&["no child has the `Name` `Arm`"; 4]);
    let arm = game.app.world_mut().spawn((Name::new("Arm"), ChildOf(entity))).id();
    let hand = game.app.world_mut().spawn((Name::new("Hand"), Lamp::default(), ChildOf(arm))).id();
    game.frames(1);
    let lamp = game.get::<Lamp>(hand);
    assert_eq!((lamp.watts, lamp.lit, lamp.label.as_str()), (60.0, true, "on"));
    game.app.world_mut().despawn(hand);
    for (state, disabled) in [("b", true), ("a", false)] {
        game.machine(entity).request(state);
        game.frames(1);
        assert_eq!(game.app.world().entity(arm).contains::<Disabled>(), disabled);
    }
}

#[test]
fn a_path_that_reaches_nothing_is_reported_once_by_name() {
    let mut game = game();
    for _ in 0..2 {
        let entity = game.start(
            going_to("'Lamp.volts': 1, 'Torch.watts': 1, 'Lamp.lit': 'yes'"),
            Lamp::default(),
        );
        game.send(entity, "GO");
        game.frames(3);
    }
    assert_warned(&[
        "`Lamp.volts` reaches nothing: this `Lamp` has no field `volts`",
        "no component `Torch`",
        "`Lamp.lit` has a value",
    ]);
}

#[test]
fn change_detection_stays_quiet_while_nothing_moves() {
    let mut game = game();
    let entity = game.start(
        going_to("'Transform.position.x': 9, 'Lamp.watts': 0"),
        (Transform::default(), Lamp::default()),
    );
    let ticks = |game: &Game| {
        let entity = game.app.world().entity(entity);
        [
            entity.get_ref::<Transform>().unwrap().last_changed(),
            entity.get_ref::<Lamp>().unwrap().last_changed(),
            entity.get_ref::<bevy_kinestate::StateMachine>().unwrap().last_changed(),
        ]
    };
    let before = ticks(&game);
    game.send(entity, "GO");
    game.frames(1);
    let after = ticks(&game);
    assert_eq!([0, 1, 2].map(|index| before[index] == after[index]), [false, true, false]);
    game.frames(5);
    assert_eq!(ticks(&game), after);
}

#[test]
fn a_texture_in_an_app_with_no_images_is_a_warning() {
    let mut game = Game::new();
    game.app.register_type::<Sprite>().register_type_data::<Handle<Image>, ReflectHandle>();
    game.start(
        machine("{states: {a: {properties: {'Sprite.texture': 'a.png'}}}}"),
        Sprite::default(),
    );
    assert_warned(&["no loader for its type of asset"]);
}

#[test]
fn a_sprite_takes_the_stages_size_and_a_timelines_asset_prefix() {
    let mut game = game();
    let properties = "{'Sprite.size.x': 5, 'Sprite.texture': ' Asset:/a.png'}";
    let machine = machine(&format!("{{states: {{a: {{properties: {properties}}}}}}}"));
    let entity = game.start(machine, Sprite::sized(Vec2::ONE));
    let sprite = game.get::<Sprite>(entity);
    assert_eq!(sprite.custom_size, Some(Vec2::new(5.0, 1.0)));
    assert_eq!(sprite.image.path().unwrap().to_string(), "a.png");
}

#[test]
fn a_field_is_untouched_until_a_state_drives_it() {
    let transform =
        Transform::from_scale(Vec3::new(-1.0, 1.0, 1.0)).with_rotation(Quat::from_rotation_y(0.8));
    for properties in
        ["'Transform.scale': 0.5", "'Transform.rotation': 0.3", "'Transform.rotation.z': 1"]
    {
        let mut game = game();
        let entity = game.start(going_to(properties), transform);
        game.machine(entity).restart("rest");
        game.frames(2);
        let snapshot = game.machine(entity).instance().unwrap().snapshot();
        game.machine(entity).instance_mut().unwrap().restore(&snapshot);
        game.frames(2);
        assert_eq!(*game.get::<Transform>(entity), transform, "{properties}");
    }
}

#[test]
fn a_state_that_sets_the_held_number_sets_the_whole_field() {
    let mut game = game();
    let entity = game
        .start(going_to("'Transform.scale': 1"), Transform::from_scale(Vec3::new(1.0, 3.0, 1.0)));
    game.send(entity, "GO");
    assert_eq!(game.get::<Transform>(entity).scale, Vec3::ONE);
}

#[test]
fn an_angle_about_z_keeps_the_other_axes() {
    for (x, y) in
        [(0.0, 0.8), (0.4, -0.8), (0.0, FRAC_PI_2), (0.0, PI), (0.4, 2.5), (FRAC_PI_2, 0.0)]
    {
        let rotation =
            |z| Quat::from_rotation_z(z) * Quat::from_rotation_y(y) * Quat::from_rotation_x(x);
        let mut game = game();
        let entity = game
            .start(going_to("'Transform.rotation': 0.3"), Transform::from_rotation(rotation(0.1)));
        game.machine(entity).send("GO");
        for z in [0.2, 0.3] {
            game.frames(1);
            let found = game.get::<Transform>(entity).rotation;
            assert!(found.abs_diff_eq(rotation(z), 1e-5), "{x} {y} {z}: {found}");
        }
    }
}

#[test]
fn a_machine_that_disables_its_entity_goes_on_but_one_that_is_disabled_stops() {
    let blink = "{states: {
        off: {properties: {enabled: false}, transitions: [{after: '1s', target: 'on'}]},
        on: {properties: {enabled: true}}
    }}";
    let mut game = game();
    let by_game = game.start(machine(blink), Disabled);
    let parent = game.start(machine("{properties: {'Child/enabled': false}, states: {a: {}}}"), ());
    let fuse = machine("{states: {lit: {transitions: [{after: 0.5, target: 'out'}]}, out: {}}}");
    let by_parent = game.start(fuse, (Name::new("Child"), ChildOf(parent)));
    let by_itself = game.start(machine(blink), ());
    let disabled = |game: &Game| {
        [by_game, by_parent, by_itself].map(|it| game.app.world().entity(it).contains::<Disabled>())
    };
    game.frames(9);
    assert_eq!(disabled(&game), [true, true, true]);
    game.frames(1);
    assert_eq!(disabled(&game), [true, true, false]);
    assert!(!game.machine(by_parent).is_active("out"));
}

#[test]
fn a_machine_that_had_disabled_itself_stops_when_its_parent_or_the_game_disables_it() {
    let fuse = "{states: {
        lit: {properties: {enabled: false}, transitions: [{after: '1s', target: 'out'}]},
        out: {}
    }}";
    let mut game = game();
    let parent = game.start(going_to("'Child/enabled': false"), ());
    let by_parent = game.start(machine(fuse), (Name::new("Child"), ChildOf(parent)));
    let [by_game, by_itself] = [(); 2].map(|()| game.start(machine(fuse), ()));
    game.send(parent, "GO");
    game.app.world_mut().entity_mut(by_game).remove::<Disabled>().insert(Disabled);
    game.frames(20);
    let is_out = [by_parent, by_game, by_itself].map(|it| game.machine(it).is_active("out"));
    assert_eq!(is_out, [false, false, true]);
}

#[test]
fn paths_are_resolved_again_only_for_a_change_beneath_the_machine() {
    let mut game = game();
    let arms = [(); 20].map(|()| {
        let body =
            game.start(machine("{properties: {'Arm/Hand/Lamp.watts': 60}, states: {a: {}}}"), ());
        game.app.world_mut().spawn((Name::new("Arm"), ChildOf(body))).id()
    });
    game.frames(1);
    let resolutions = |game: &mut Game| {
        RESOLUTIONS.set(0);
        game.frames(2);
        RESOLUTIONS.get()
    };
    let bullet =
        game.app.world_mut().spawn((Name::new("Bullet"), children![Name::new("Trail")])).id();
    assert_eq!(resolutions(&mut game), 0);
    game.app.world_mut().despawn(bullet);
    assert_eq!(resolutions(&mut game), 0);

    let hand =
        game.app.world_mut().spawn((Name::new("Paw"), Lamp::default(), ChildOf(arms[3]))).id();
    assert_eq!((resolutions(&mut game), game.get::<Lamp>(hand).watts), (1, 0.0));
    game.app.world_mut().get_mut::<Name>(hand).unwrap().set("Hand");
    assert_eq!((resolutions(&mut game), game.get::<Lamp>(hand).watts), (1, 60.0));
    game.app.world_mut().entity_mut(hand).remove::<ChildOf>();
    assert_eq!(resolutions(&mut game), 1);
}
