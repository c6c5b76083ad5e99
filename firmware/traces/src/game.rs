//! The actor game on scripted buttons, with the frames that it draws.

use core::convert::Infallible;

use embedded_graphics::pixelcolor::Rgb565;
use embedded_graphics::prelude::*;
use kinestate_actor::{Buttons, Game, SCREEN};

use crate::Trace;

const NONE: Buttons = Buttons::NONE;

/// Buttons, and for how many frames they are held. A frame is drawn at the end of each step.
const SCRIPT: [(Buttons, u32); 11] = [
    (NONE, 10),
    (Buttons { attack: true, ..NONE }, 12),
    (NONE, 1),
    (Buttons { attack: true, ..NONE }, 6),
    (Buttons { up: true, left: true, ..NONE }, 50),
    (Buttons { attack: true, ..NONE }, 8),
    (Buttons { hurt: true, ..NONE }, 15),
    (Buttons { hurt: true, ..NONE }, 30),
    (Buttons { hurt: true, attack: true, ..NONE }, 5),
    (Buttons { down: true, ..NONE }, 200),
    (Buttons { attack: true, ..NONE }, 10),
];

/// The game as the script leaves it, and the hash of every pixel that it drew.
pub(crate) fn run() -> (Game, u64) {
    play(&SCRIPT)
}

fn play(script: &[(Buttons, u32)]) -> (Game, u64) {
    let (mut game, mut trace) = (Game::new(), Trace::new());
    for &(buttons, frames) in script {
        for _ in 0..frames {
            game.update(buttons, trace.frame());
        }
        let Ok(()) = game.draw_in_strips(&mut trace);
    }
    (game, trace.hash)
}

impl OriginDimensions for Trace {
    fn size(&self) -> Size {
        SCREEN
    }
}

impl DrawTarget for Trace {
    type Color = Rgb565;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb565>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        for Pixel(point, colour) in pixels {
            self.note(&[point.x as u8, point.y as u8]);
            self.note(&colour.into_storage().to_le_bytes());
        }
        Ok(())
    }
}

#[test]
fn the_script_cuts_a_bush_and_overflows_a_chain() {
    let (game, _) = run();
    assert!(game.field().score() > 0);
    assert_eq!(game.actor().overflows(), 1);
}

#[test]
fn the_hash_tells_frames_apart() {
    assert_ne!(play(&[(NONE, 1)]).1, play(&[(NONE, 2)]).1);
}
