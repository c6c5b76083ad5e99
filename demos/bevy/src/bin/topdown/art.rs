//! The ranger, painted in code and exported as Aseprite would: trimmed, packed and tagged.

use std::f32::consts::{FRAC_PI_4, TAU};
use std::path::Path;

use bevy::prelude::*;
use kinestate_bevy_examples::Canvas;
use kinestate_bevy_examples::palette::{CORAL, CREAM, GOLD, MIST, NIGHT, TEAL, WOOD};
use serde_json::json;

const CANVAS: u32 = 160;
const SHEET: UVec2 = uvec2(1024, 1280);
/// Anticlockwise from the south.
const DIRECTIONS: [&str; 8] = ["s", "se", "e", "ne", "n", "nw", "w", "sw"];
/// Each action, with the milliseconds of its frames.
const ACTIONS: [(&str, &[u32]); 3] =
    [("idle", &[500, 500]), ("walk", &[90; 6]), ("slash", &[110, 50, 50, 140])];

/// Writes `ranger.png` and `ranger.json`.
pub fn export(folder: &Path) -> Result {
    let (mut sheet, mut frames, mut tags) = (Canvas::new(SHEET.x, SHEET.y), Vec::new(), Vec::new());
    let (mut corner, mut row_end) = (UVec2::ONE, 0);
    for (action, durations) in ACTIONS {
        for (index, direction) in DIRECTIONS.into_iter().enumerate() {
            let (from, to) = (frames.len(), frames.len() + durations.len() - 1);
            tags.push(json!({"name": format!("{action}-{direction}"), "from": from, "to": to}));
            for (frame, duration) in durations.iter().enumerate() {
                let facing = Rot2::radians(index as f32 * FRAC_PI_4) * Vec2::NEG_Y;
                let picture = ranger(action, facing, frame as f32 / durations.len() as f32);
                let part = picture.painted();
                if corner.x + part.width() >= SHEET.x {
                    corner = uvec2(1, row_end + 2);
                }
                sheet.paste(&picture, part, corner);
                let rect = |at: UVec2| json!({"x": at.x, "y": at.y, "w": part.width(), "h": part.height()});
                frames.push(json!({
                    "frame": rect(corner),
                    "spriteSourceSize": rect(part.min),
                    "sourceSize": {"w": CANVAS, "h": CANVAS},
                    "duration": duration,
                }));
                (corner.x, row_end) =
                    (corner.x + part.width() + 2, row_end.max(corner.y + part.height()));
            }
        }
    }
    sheet.image().try_into_dynamic()?.save(folder.join("ranger.png"))?;
    let data = json!({"frames": frames, "meta": {"image": "ranger.png", "frameTags": tags}});
    Ok(std::fs::write(folder.join("ranger.json"), format!("{data:#}"))?)
}

/// One frame, `progress` of the way through `action`.
fn ranger(action: &str, facing: Vec2, progress: f32) -> Canvas {
    let stride = if action == "walk" { (progress * TAU).sin() } else { 0.0 };
    let bob = if action == "idle" { progress * 3.0 } else { stride.abs() * 2.5 };
    // The camera looks down at an angle, so the ground is squashed.
    let at = |ground: Vec2, height: f32| ground * vec2(1.0, 0.55) + Vec2::Y * (height - 30.0);
    let right = -facing.perp();
    let swing = if action == "slash" { progress * 4.0 - 1.5 } else { -0.9 };
    let blade = Rot2::radians(swing) * facing;
    let sword = |canvas: &mut Canvas| {
        let (hand, reach) = (blade * 17.0, if action == "slash" { 52.0 } else { 30.0 });
        let tip = at(blade * reach, if action == "slash" { 22.0 } else { 44.0 + bob });
        canvas.taper((at(hand, 22.0 + bob), 3.0), (tip, 1.2), MIST).disc(
            at(hand, 22.0 + bob),
            4.5,
            GOLD,
        );
    };

    let mut canvas = Canvas::new(CANVAS, CANVAS);
    let shadow = Rect::from_center_half_size(at(Vec2::ZERO, 0.0), vec2(22.0, 12.0));
    canvas.fill(shadow, NIGHT.with_alpha(0.5), |point| {
        ((point - shadow.center()) * vec2(0.5, 1.0)).length() - 10.0
    });
    if blade.y > 0.0 {
        sword(&mut canvas);
    }
    for side in [-1.0, 1.0] {
        let foot = right * side * 7.0 + facing * side * stride * 11.0;
        canvas.line(at(right * side * 6.0, 16.0), at(foot, 3.0), 4.5, WOOD);
    }
    canvas.taper((at(Vec2::ZERO, 22.0 + bob), 13.0), (at(Vec2::ZERO, 34.0 + bob), 10.0), TEAL);
    canvas.disc(at(Vec2::ZERO, 52.0 + bob), 15.0, CORAL);
    canvas.taper(
        (at(-facing * 6.0, 58.0 + bob), 8.0),
        (at(-facing * 21.0, 64.0 + bob), 2.0),
        CORAL,
    );
    if facing.y < 0.5 {
        canvas.disc(at(facing * 6.0, 52.0 + bob), 9.5, CREAM);
        for eye in [-1.0, 1.0]
            .map(|side| facing * 10.0 + right * side * 4.5)
            .into_iter()
            .filter(|eye| eye.y < 1.0)
        {
            canvas.disc(at(eye, 55.0 + bob), 1.9, NIGHT);
        }
    }
    if blade.y <= 0.0 {
        sword(&mut canvas);
    }
    canvas
}
