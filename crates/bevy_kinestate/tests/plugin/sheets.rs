//! A machine on a `Sprite` plays an Aseprite sheet.

use bevy::prelude::*;
use bevy::sprite::Anchor;
use bevy_kinestate::prelude::*;
use serde_json::json;

use crate::support::{Game, assert_warned, machine};

/// Two frames of a 32 × 16 canvas, trimmed differently. Both show the pixel (10, 6).
fn sheet(second_x: u32) -> String {
    let frame = |x, [left, top, w, h]: [u32; 4]| {
        json!({
            "frame": {"x": x, "y": 0, "w": w, "h": h}, "duration": 100,
            "spriteSourceSize": {"x": left, "y": top, "w": w, "h": h}, "sourceSize": {"w": 32, "h": 16},
        })
    };
    let tags = [json!({"name": "run", "from": 0, "to": 1})];
    let frames = [frame(0, [8, 4, 4, 8]), frame(second_x, [2, 6, 20, 10])];
    json!({"frames": frames, "meta": {"image": "hero.png", "frameTags": tags}}).to_string()
}

fn hero(anchor: Anchor) -> (Game, Entity) {
    let mut game = Game::new();
    game.app.init_asset::<Image>().register_asset_reflect::<Image>();
    game.write("chars/art/hero.json", &sheet(4));
    game.write(
        "chars/hero.fsm.json",
        "{states: {run: {timeline: 'art/hero.json#run', timelineWrapMode: 'loop'}}}",
    );
    let machine =
        StateMachine::new(game.app.world().resource::<AssetServer>().load("chars/hero.fsm.json"));
    let entity = game.start(machine, (Sprite::default(), anchor));
    game.until(|game| game.get::<Sprite>(entity).rect.is_some_and(|rect| rect.min.x == 0.0));
    (game, entity)
}

/// Where the sprite draws the corner of the canvas's pixel (10, 6), given the frame's trim.
fn landmark(game: &Game, entity: Entity, trim: Vec2) -> Vec2 {
    let (sprite, anchor) = (game.get::<Sprite>(entity), game.get::<Anchor>(entity));
    let size = sprite.rect.unwrap().size();
    let from_centre =
        (vec2(10.0, 6.0) - trim - size / 2.0) * vec2(if sprite.flip_x { -1.0 } else { 1.0 }, -1.0);
    (from_centre - anchor.0 * size).round()
}

#[test]
fn frames_follow_the_tag_and_the_image_lies_beside_the_sheet() {
    let (mut game, entity) = hero(Anchor::CENTER);
    assert_eq!(game.get::<Sprite>(entity).image.path().unwrap().to_string(), "chars/art/hero.png");
    assert_eq!(game.get::<Sprite>(entity).rect, Some(Rect::new(0.0, 0.0, 4.0, 8.0)));
    game.frames(1);
    assert_eq!(game.get::<Sprite>(entity).rect, Some(Rect::new(4.0, 0.0, 24.0, 10.0)));
    assert_warned(&[]);
}

#[test]
fn a_trimmed_frame_stays_where_it_was_on_the_canvas() {
    for (anchor, flip_x, expected) in [
        (Anchor::CENTER, false, vec2(-6.0, 2.0)),
        (Anchor::CENTER, true, vec2(6.0, 2.0)),
        (Anchor::BOTTOM_LEFT, false, vec2(10.0, 10.0)),
        (Anchor::BOTTOM_LEFT, true, vec2(22.0, 10.0)),
    ] {
        let (mut game, entity) = hero(anchor);
        // The game flips the sprite while the frame stays the same.
        game.app.world_mut().get_mut::<Sprite>(entity).unwrap().flip_x = flip_x;
        game.app.world_mut().run_schedule(PostUpdate);
        assert_eq!(landmark(&game, entity, vec2(8.0, 4.0)), expected);
        game.frames(1);
        assert_eq!(landmark(&game, entity, vec2(2.0, 6.0)), expected);
    }
}

#[test]
fn a_new_export_is_played() {
    let (mut game, entity) = hero(Anchor::CENTER);
    game.write("chars/art/hero.json", &sheet(40));
    game.app.world().resource::<AssetServer>().reload("chars/hero.fsm.json");
    game.until(|game| game.get::<Sprite>(entity).rect.is_some_and(|rect| rect.min.x == 40.0));
}

#[test]
fn a_frame_with_no_sheet_is_an_index_in_the_atlas() {
    let mut game = Game::new();
    let sprite = Sprite::from_atlas_image(default(), TextureAtlas::default());
    let entity = game.start(machine("{states: {a: {properties: {'Sprite.frame': 7}}}}"), sprite);
    assert_eq!(game.get::<Sprite>(entity).texture_atlas.as_ref().unwrap().index, 7);
}
