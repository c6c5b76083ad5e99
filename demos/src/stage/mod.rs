//! What the games share, and what has nothing to do with state machines: a window, input, pixels.

mod canvas;
mod input;

use std::time::{Duration, Instant};

pub(crate) use canvas::{Canvas, Colour, Font, rgb};
pub(crate) use input::{Input, Key};
use minifb::{Window, WindowOptions};

/// A game that a window, or a test with none, can play.
pub(crate) trait Game {
    const TITLE: &'static str;
    /// The width and height of its canvas.
    const SIZE: (usize, usize);
    /// Window pixels per canvas pixel.
    const SCALE: usize;

    fn update(&mut self, input: &Input, dt: Duration);

    fn draw(&self, canvas: &mut Canvas);

    fn has_quit(&self) -> bool {
        false
    }
}

/// Plays `game` until it quits or its window is closed.
pub(crate) fn play<G: Game>(mut game: G) -> minifb::Result<()> {
    let (width, height) = G::SIZE;
    let mut window =
        Window::new(G::TITLE, width * G::SCALE, height * G::SCALE, WindowOptions::default())?;
    window.set_target_fps(60);
    let mut keys = input::Keyboard::of(&mut window);
    let (mut canvas, mut last_frame) = (Canvas::new(G::SIZE), Instant::now());
    while window.is_open() && !game.has_quit() {
        let dt = std::mem::replace(&mut last_frame, Instant::now()).elapsed();
        game.update(keys.read(&window, G::SCALE), dt);
        game.draw(&mut canvas);
        window.update_with_buffer(canvas.pixels(), width, height)?;
    }
    Ok(())
}
