//! The room, the pet, and a row of chips for each region.

use std::time::Duration;

use kinestate::Outcome;

use super::{Answer, Pet, PetActivity, PetExpression, PetState, World};
use crate::stage::{Canvas, Colour, Font, rgb};

const FUR: Colour = rgb(0xF2_A65A);
const BELLY: Colour = rgb(0xFD_E3BE);
const PINK: Colour = rgb(0xF0_7C8B);
const DARK: Colour = rgb(0x3A_2A26);
const PANEL: Colour = rgb(0x1B_2030);
const TEXT: Colour = rgb(0xF2_F4F8);
const FAINT: Colour = rgb(0x8E_98B0);

pub(super) fn world(world: &World, canvas: &mut Canvas) {
    room(world.clock, canvas);
    pet(&world.pet, world.clock.as_secs_f32() % 600.0, canvas);
    canvas.rectangle((0, 170), (400, 100), PANEL);
    region("activity", PetActivity::ALL.map(PetState::from), &world.pet, 178, canvas);
    region("expression", PetExpression::ALL.map(PetState::from), &world.pet, 204, canvas);
    let (line, colour) = match world.answer {
        None => ("Say hello, or leave it alone and see.".into(), FAINT),
        Some(Answer::NoAction) => ("Code 0 is no action: accepted, nothing to do.".into(), FAINT),
        Some(Answer::Accepted(event, Outcome::Taken)) => {
            (format!("{event}: taken."), rgb(0x7E_E0A3))
        }
        Some(Answer::Accepted(event, _)) => {
            (format!("{event}: accepted, but no transition has it now."), rgb(0xF5_D276))
        }
        Some(Answer::Refused(code)) => {
            (format!("Code {code} is unknown: refused before any transition is read."), PINK)
        }
    };
    canvas.text((10, 233), &line, Font::Small, colour);
    canvas.keys(
        (10, 254),
        &[
            ("1", "greet"),
            ("2", "feed"),
            ("0", "no action"),
            ("9", "bad code"),
            ("H", "skip an hour"),
        ],
    );
}

fn room(clock: Duration, canvas: &mut Canvas) {
    let (hour, minute) = (clock.as_secs() / 3_600 % 24, clock.as_secs() / 60 % 60);
    let is_day = (7..19).contains(&hour);
    canvas.rectangle((0, 0), (400, 128), rgb(0xBF_D9D2));
    canvas.rectangle((0, 128), (400, 42), rgb(0xC9_9E6E));
    canvas.rectangle((0, 124), (400, 5), rgb(0xF4_EFE6));
    canvas.rounded((36, 20), (92, 74), 4, rgb(0xF4_EFE6));
    canvas.rectangle((41, 25), (82, 64), if is_day { rgb(0x8C_CBF2) } else { rgb(0x22_2C5C) });
    let across = ((hour + 5) % 12) as i32;
    canvas.ellipse(
        (52 + across * 11 / 2, 40 + (2 * across - 11).pow(2) / 4),
        (15, 15),
        if is_day { rgb(0xFF_E27A) } else { TEXT },
    );
    canvas.rectangle((81, 25), (3, 64), rgb(0xF4_EFE6));
    canvas.rounded((304, 26), (62, 28), 5, PANEL);
    canvas.centred((335, 31), &format!("{hour:02}:{minute:02}"), Font::Title, rgb(0x7E_E0A3));
    canvas.ellipse((200, 151), (160, 26), rgb(0xB5_5A5A));
    canvas.ellipse((200, 151), (132, 18), rgb(0xD1_7A6F));
    canvas.rounded((318, 140), (38, 14), 5, rgb(0x5B_84C4));
    canvas.ellipse((337, 141), (32, 7), rgb(0x7A_4E32));
    if !is_day {
        canvas.tint((0, 0), (400, 170), rgb(0x14_1A40), 0.3);
    }
}

/// The pose shows the activity and the face the expression, so any pair of them can be seen.
fn pet(pet: &Pet, seconds: f32, canvas: &mut Canvas) {
    let wave = |speed: f32, reach: f32| ((seconds * speed).sin() * reach).round() as i32;
    let (lean, lift, ears, wag) = match pet.active() {
        Some(PetActivity::Idle) | None => (0, wave(1.8, 1.2), 6, wave(1.5, 3.0)),
        Some(PetActivity::Attentive) => (0, 9, 15, wave(13.0, 8.0)),
        Some(PetActivity::Curious) => (wave(1.3, 12.0), 4, 12, wave(4.0, 6.0)),
    };
    let (x, y) = (200 + lean, 96 - lift);
    canvas.line((222, 142), (248 + wag, 118), 8, FUR);
    canvas.ellipse((248 + wag, 117), (10, 10), BELLY);
    canvas.ellipse((200, 128 - lift / 2), (62, 52 + lift), FUR);
    canvas.ellipse((200, 134), (34, 34), BELLY);
    for side in [-1, 1] {
        canvas.ellipse((200 + 14 * side, 151), (19, 11), BELLY);
        let tip = (x + (38 - ears) * side, y - 24 - ears);
        canvas.triangle([(x + 28 * side, y - 8), (x + 7 * side, y - 23), tip], FUR);
        canvas.triangle(
            [(x + 24 * side, y - 14), (x + 14 * side, y - 21), (tip.0 - 2 * side, tip.1 + 7)],
            PINK,
        );
    }
    canvas.ellipse((x, y), (64, 52), FUR);
    face(pet, (x + lean / 3, y), canvas);
    match pet.active() {
        Some(PetActivity::Attentive) => canvas.text((x + 40, y - 44), "!", Font::Title, DARK),
        Some(PetActivity::Curious) => canvas.text((x + 40, y - 44), "?", Font::Title, DARK),
        Some(PetActivity::Idle) | None => {}
    }
}

fn face(pet: &Pet, (x, y): (i32, i32), canvas: &mut Canvas) {
    let is_happy = pet.is_active(PetExpression::Happy);
    for side in [-1, 1] {
        let eye = x + 13 * side;
        if is_happy {
            canvas.ellipse((eye, y - 1), (11, 11), DARK);
            canvas.ellipse((eye, y + 2), (12, 11), FUR);
            canvas.ellipse((x + 21 * side, y + 8), (10, 6), PINK);
        } else {
            canvas.ellipse(
                (eye, y - 2),
                (7, if pet.is_active(PetActivity::Idle) { 6 } else { 11 }),
                DARK,
            );
            canvas.rectangle((eye, y - 4), (2, 2), TEXT);
        }
    }
    if is_happy {
        canvas.ellipse((x, y + 10), (13, 15), DARK);
        canvas.ellipse((x, y + 14), (7, 6), PINK);
        canvas.rectangle((x - 7, y + 2), (15, 8), FUR);
    } else {
        canvas.line((x - 3, y + 12), (x + 3, y + 12), 1, DARK);
    }
    canvas.triangle([(x - 3, y + 4), (x + 3, y + 4), (x, y + 7)], DARK);
}

fn region<const N: usize>(
    name: &str,
    states: [PetState; N],
    pet: &Pet,
    top: i32,
    canvas: &mut Canvas,
) {
    canvas.text((10, top + 5), name, Font::Small, FAINT);
    for (state, left) in states.into_iter().zip((78..).step_by(105)) {
        let label = state.name().rsplit('/').next().unwrap_or_default().to_lowercase();
        let time = pet.time_in(state).map(|time| time.as_secs_f32());
        canvas.rounded(
            (left, top),
            (101, 20),
            5,
            if time.is_some() { rgb(0x3F_6FD1) } else { rgb(0x27_2E44) },
        );
        canvas.text(
            (left + 6, top + 5),
            &label,
            Font::Small,
            if time.is_some() { TEXT } else { FAINT },
        );
        if let Some(seconds) = time {
            let shown = if seconds < 100.0 {
                format!("{seconds:.1}s")
            } else {
                format!("{:.0}m", seconds / 60.0)
            };
            canvas.text(
                (left + 96 - Font::Small.width_of(&shown), top + 5),
                &shown,
                Font::Small,
                TEXT,
            );
        }
    }
}
