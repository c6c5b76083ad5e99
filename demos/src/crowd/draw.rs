//! The agents as points of light, above a panel with the frame's cost.

use super::{FIELD, World};
use crate::stage::{Canvas, Colour, Font, rgb};

const NIGHT: Colour = rgb(0x06_0814);
const PANEL: Colour = rgb(0x1B_2030);
const TRACK: Colour = rgb(0x2B_3248);
const TEXT: Colour = rgb(0xF2_F4F8);
const FAINT: Colour = rgb(0x8E_98B0);

const LEGEND: [(&str, Colour); 4] = [
    ("calm", rgb(0x3C_8CF0)),
    ("curious", rgb(0xF5_BE3C)),
    ("fleeing", rgb(0xF0_4650)),
    ("recovering", rgb(0xA0_5AF0)),
];

const FRAME_MILLIS: f32 = 1e3 / 60.0;

pub(super) fn world(world: &World, canvas: &mut Canvas) {
    canvas.rectangle((0, 0), FIELD, NIGHT);
    let [red, green, blue] =
        ["Glow.red", "Glow.green", "Glow.blue"].map(|path| world.shown.column(path));
    let places = world.bodies.x.iter().zip(&world.bodies.y);
    for ((&x, &y), ((&red, &green), &blue)) in places.zip(red.iter().zip(green).zip(blue)) {
        canvas.lighten((x as i32, y as i32), Colour::new(red as u8, green as u8, blue as u8));
    }
    canvas.rectangle((0, FIELD.1), (FIELD.0, 80), PANEL);
    census(world, (16, FIELD.1 + 12), canvas);
    costs(world, (470, FIELD.1 + 12), canvas);
    canvas.keys(
        (16, FIELD.1 + 60),
        &[("Mouse", "draw them in"), ("Click", "startle"), ("Space", "soothe them all")],
    );
}

fn census(world: &World, (left, top): (i32, i32), canvas: &mut Canvas) {
    let (agents, awake) = (grouped(world.ids.len()), grouped(world.crowd.awake()));
    canvas.text((left, top - 3), &format!("{agents} agents, {awake} awake"), Font::Title, TEXT);
    let mut x = left;
    for (mode, colour) in LEGEND {
        canvas.ellipse((x + 4, top + 30), (9, 9), colour);
        canvas.text((x + 14, top + 24), mode, Font::Bold, FAINT);
        x += Font::Bold.width_of(mode) + 32;
    }
}

/// A bar for each part, against the length of a frame at 60 Hz.
fn costs(world: &World, (left, top): (i32, i32), canvas: &mut Canvas) {
    const WIDTH: i32 = 320;
    let parts = [
        ("Kinestate", &world.costs.kinestate, rgb(0x7E_E0A3)),
        ("game", &world.costs.game, FAINT),
        ("drawing", &world.costs.drawing, FAINT),
    ];
    let (bar_left, mut y) = (left + 150, top);
    for (name, meter, colour) in parts {
        let millis = meter.millis();
        canvas.text((left, y), &format!("{name:9}{millis:7.2} ms"), Font::Bold, colour);
        canvas.rectangle((bar_left, y + 2), (WIDTH, 9), TRACK);
        let length = ((millis / FRAME_MILLIS).min(1.0) * WIDTH as f32).ceil() as i32;
        canvas.rectangle((bar_left, y + 2), (length, 9), colour);
        y += 16;
    }
    let scale = format!("a frame at 60 Hz: {FRAME_MILLIS:.1} ms");
    canvas.text((bar_left + WIDTH - Font::Small.width_of(&scale), y), &scale, Font::Small, FAINT);
}

fn grouped(number: usize) -> String {
    match number {
        ..1_000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1_000), number % 1_000),
    }
}
