//! What the screen shows, read back from its pixels.

mod common;

use std::convert::Infallible;

use common::{ENTER, ENTER_AND_SPACE, Play, RIGHT, SPACE};
use embedded_graphics::mono_font::MonoTextStyle;
use embedded_graphics::mono_font::ascii::{FONT_5X7, FONT_6X10};
use embedded_graphics::pixelcolor::{Rgb565, Rgb888};
use embedded_graphics::prelude::*;
use embedded_graphics::text::{Baseline, Text};
use kinestate_actor::{Buttons, Game};

const TIMER_BAR_ROW: i32 = 12;

struct Frame {
    pixels: Vec<Option<Rgb565>>,
    writes: usize,
}

impl Frame {
    fn blank() -> Self {
        Self { pixels: vec![None; 128 * 128], writes: 0 }
    }

    fn of(game: &Game) -> Self {
        let mut frame = Self::blank();
        let Ok(()) = game.draw(&mut frame);
        frame
    }

    fn at(&self, point: Point) -> Option<Rgb565> {
        let is_inside = self.bounding_box().contains(point);
        is_inside.then(|| self.pixels[(point.y * 128 + point.x) as usize])?
    }

    /// The top row of `text`, if it is drawn whole, with no other pixels of its colour among its letters.
    fn find(&self, text: &str) -> Option<i32> {
        [&FONT_6X10, &FONT_5X7].into_iter().find_map(|font| {
            let style = MonoTextStyle::new(font, Rgb565::WHITE);
            let text = Text::with_baseline(text, Point::zero(), style, Baseline::Top);
            let (mut stencil, area) = (Self::blank(), text.bounding_box());
            let Ok(_) = text.draw(&mut stencil);
            let is_inked = |point| stencil.at(point).is_some();
            let first_inked = area.points().find(|&point| is_inked(point))?;
            let found = self.bounding_box().points().find(|&corner| {
                let ink = self.at(corner + first_inked);
                ink.is_some()
                    && area
                        .points()
                        .all(|point| is_inked(point) == (self.at(corner + point) == ink))
            });
            found.map(|corner| corner.y)
        })
    }

    #[track_caller]
    fn assert_shows(&self, texts: &[&str]) {
        for text in texts {
            assert!(self.find(text).is_some(), "{text:?} is not on the screen");
        }
    }
}

impl OriginDimensions for Frame {
    fn size(&self) -> Size {
        Size::new(128, 128)
    }
}

impl DrawTarget for Frame {
    type Color = Rgb565;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb565>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        for Pixel(point, colour) in pixels {
            self.writes += 1;
            if self.bounding_box().contains(point) {
                self.pixels[(point.y * 128 + point.x) as usize] = Some(colour);
            }
        }
        Ok(())
    }
}

fn character_colour(game: &Game) -> Rgb565 {
    let hood = game.field().position() - Point::new(0, 4);
    Frame::of(game).at(hood).unwrap()
}

fn hue(colour: Rgb565) -> &'static str {
    let colour = Rgb888::from(colour);
    match (colour.r(), colour.g(), colour.b()) {
        (..100, 200.., 200..) => "cyan",
        (..100, 200.., ..100) => "green",
        (200.., 120..180, ..100) => "orange",
        (200.., ..100, ..100) => "red",
        _ => "another",
    }
}

#[test]
fn each_state_shows_its_name_its_colour_and_its_time() {
    for (buttons, name, colour) in [
        (Buttons::NONE, "IDLE", "cyan"),
        (RIGHT, "WALK", "green"),
        (SPACE, "ATTACK", "orange"),
        (ENTER, "HURT", "red"),
    ] {
        let mut game = Game::new();
        game.press(buttons);
        game.hold(buttons, 123);
        assert_eq!(hue(character_colour(&game)), colour);
        let frame = Frame::of(&game);
        for text in [name, "123ms"] {
            assert!(frame.find(text).is_some_and(|row| row < TIMER_BAR_ROW), "{text}");
        }
    }
}

#[test]
fn the_timer_bar_runs_out_with_its_state() {
    let bar = |game: &Game| {
        let (frame, colour) = (Frame::of(game), character_colour(game));
        (0..128).filter(|&x| frame.at(Point::new(x, TIMER_BAR_ROW)) == Some(colour)).count()
    };
    for (button, millis) in [(SPACE, 400), (ENTER, 600)] {
        let mut game = Game::new();
        game.press(button);
        let lengths = [0, millis / 2, millis / 2 - 1, 1].map(|step| {
            game.wait(step);
            bar(&game)
        });
        assert_eq!(lengths, [128, 64, 1, 0]);
    }
}

#[test]
fn it_lists_the_last_four_transitions_newest_first_with_their_dwell() {
    let mut game = Game::new();
    game.hold(RIGHT, 50);
    game.hold(Buttons { attack: true, ..RIGHT }, 1_500);
    game.wait(200);
    game.hold(SPACE, 8);
    game.hold(ENTER, 90);
    Frame::of(&game).assert_shows(&["IDLE>WALK 50ms", "WAS ATTACK", "COUNT 4"]);

    game.wait(600);
    let frame = Frame::of(&game);
    let rows = ["HURT>IDLE 600ms", "ATTACK>HURT 90ms", "ATTACK>ATTACK 208ms", "WALK>ATTACK 1.5s"]
        .map(|line| frame.find(line).expect(line));
    assert!(rows.is_sorted());
    assert_eq!(frame.find("IDLE>WALK"), None);
    frame.assert_shows(&["WAS HURT", "COUNT 5", "OVERFLOWS 0"]);
}

#[test]
fn it_counts_overflows_and_the_widest_figures_fit() {
    let mut game = Game::new();
    game.press(ENTER_AND_SPACE);
    Frame::of(&game).assert_shows(&["COUNT 8 ", "OVERFLOWS 1", "HURT>ATTACK 0ms"]);

    for _ in 0..9_000 {
        game.press(ENTER);
        game.press(ENTER_AND_SPACE);
    }
    game.wait(600);
    game.press(SPACE);
    game.wait(400);
    game.wait(99_999);
    Frame::of(&game).assert_shows(&["COUNT 65535", "OVERFLOWS 255", "WAS ATTACK", "99.9s"]);
    game.wait(1);
    Frame::of(&game).assert_shows(&["100s"]);
    game.wait(3 * 3_600_000);
    Frame::of(&game).assert_shows(&["3h"]);
}

#[test]
fn strips_send_each_pixel_of_the_same_frame_once() {
    let mut game = Game::new();
    let up_left = Buttons { up: true, left: true, ..Buttons::NONE };
    for buttons in [SPACE, ENTER, up_left, up_left, up_left, up_left, SPACE, ENTER_AND_SPACE] {
        for _ in 0..4 {
            game.hold(buttons, 170);
            let mut sent = Frame::blank();
            let Ok(()) = game.draw_in_strips(&mut sent);
            assert!(sent.pixels == Frame::of(&game).pixels);
            assert_eq!(sent.writes, 128 * 128);
        }
    }
}
