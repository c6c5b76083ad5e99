//! Every image of the game, by the name that the machine, its timelines or the level use.

use std::f32::consts::TAU;

use bevy::prelude::*;
use kinestate_bevy_examples::Canvas;
use kinestate_bevy_examples::palette::*;

pub fn draw(name: &str) -> Option<Image> {
    Some(match name {
        "dummy" => dummy(),
        "saw" => saw(),
        "spikes" => spikes(),
        "heart" => heart(),
        "disc" => Canvas::new(260, 260).disc(Vec2::ZERO, 128.0, Color::WHITE).image(),
        _ => pose(name)?.paint(),
    })
}

/// The hero, facing right. Angles are in degrees, anticlockwise from straight ahead.
struct Pose {
    lean: f32,
    feet: [Vec2; 2],
    sword: f32,
    /// The angle that the sword has just swung from.
    trail: Option<f32>,
    scarf: f32,
}

fn pose(name: &str) -> Option<Pose> {
    let stand = Pose {
        lean: 0.0,
        feet: [vec2(-6.0, -26.0), vec2(6.0, -26.0)],
        sword: 40.0,
        trail: None,
        scarf: 235.0,
    };
    let run = |feet, scarf| Pose { lean: 5.0, feet, sword: 15.0, trail: None, scarf };
    let wind = |sword| Pose { lean: -4.0, sword, ..stand };
    let lunge = [vec2(-12.0, -26.0), vec2(14.0, -26.0)];
    let cut = |from, sword| Pose { lean: 6.0, feet: lunge, sword, trail: Some(from), scarf: 175.0 };
    Some(match name {
        "idle" => stand,
        "run0" => run([vec2(-15.0, -21.0), vec2(14.0, -26.0)], 172.0),
        "run1" => run([vec2(-3.0, -18.0), vec2(1.0, -26.0)], 190.0),
        "run2" => run([vec2(14.0, -26.0), vec2(-15.0, -21.0)], 172.0),
        "run3" => run([vec2(1.0, -26.0), vec2(-3.0, -18.0)], 190.0),
        "rise" => {
            Pose { lean: 2.0, feet: [vec2(-7.0, -27.0), vec2(10.0, -17.0)], sword: -25.0, ..stand }
        }
        "fall" => Pose {
            feet: [vec2(-11.0, -21.0), vec2(10.0, -24.0)],
            sword: 60.0,
            scarf: 135.0,
            ..stand
        },
        "hurt" => {
            Pose { lean: -9.0, feet: [vec2(4.0, -25.0), vec2(14.0, -19.0)], sword: 50.0, ..stand }
        }
        "slash1_wind" => wind(68.0),
        "slash1_cut" => cut(70.0, -20.0),
        "slash2_wind" => wind(-35.0),
        "slash2_cut" => cut(-30.0, 60.0),
        "slash3_wind" => wind(150.0),
        "slash3_cut" => cut(150.0, -28.0),
        _ => return None,
    })
}

fn heading(degrees: f32) -> Vec2 {
    Vec2::from_angle(degrees.to_radians())
}

impl Pose {
    fn paint(&self) -> Image {
        let (hip, neck) = (vec2(0.0, -10.0), vec2(self.lean, 6.0));
        let head = neck + vec2(self.lean * 0.4, 12.0);
        let shoulder = neck + vec2(2.0, -5.0);
        let blade = heading(self.sword);
        let hand = shoulder + blade * 15.0;
        let mut canvas = Canvas::new(160, 140);
        if let Some(from) = self.trail {
            paint_trail(&mut canvas, shoulder, from, self.sword);
        }
        canvas
            .taper((neck, 4.0), (neck + heading(self.scarf) * 25.0, 1.5), CORAL)
            .line(hip, self.feet[0], 4.0, MIST)
            .line(hip, self.feet[1], 4.0, CREAM)
            .taper((hip, 9.5), (neck - Vec2::Y * 3.0, 8.0), TEAL)
            .disc(head, 12.0, CREAM)
            .line(head + vec2(3.0, 2.5), head + vec2(3.0, -1.0), 1.5, NIGHT)
            .line(head + vec2(8.5, 2.5), head + vec2(8.5, -1.0), 1.5, NIGHT)
            .line(neck - Vec2::X * 7.0, neck + Vec2::X * 7.0, 3.0, CORAL)
            .taper((hand, 3.2), (hand + blade * 42.0, 1.2), Color::WHITE)
            .line(shoulder, hand, 3.2, CREAM)
            .line(
                hand + blade * 4.0 - blade.perp() * 6.0,
                hand + blade * 4.0 + blade.perp() * 6.0,
                1.8,
                GOLD,
            )
            .image()
    }
}

/// A crescent that widens towards the blade.
fn paint_trail(canvas: &mut Canvas, centre: Vec2, from: f32, to: f32) {
    const REACH: f32 = 58.0;
    canvas.fill(
        Rect::from_center_half_size(centre, Vec2::splat(REACH)),
        CREAM.with_alpha(0.55),
        |point| {
            let along = ((point - centre).to_angle().to_degrees() - from) / (to - from);
            let radius = point.distance(centre);
            if (0.0..=1.0).contains(&along) {
                (radius - REACH).max(REACH - 26.0 * along - radius)
            } else {
                1.0
            }
        },
    );
}

/// Its foot is at the centre, so that it rocks about its foot.
fn dummy() -> Image {
    Canvas::new(60, 150)
        .line(Vec2::ZERO, vec2(0.0, 50.0), 3.5, WOOD)
        .line(vec2(-22.0, 42.0), vec2(22.0, 42.0), 3.0, WOOD)
        .rounded_rect(vec2(0.0, 33.0), vec2(28.0, 34.0), 10.0, GOLD)
        .disc(vec2(0.0, 60.0), 10.0, GOLD)
        .disc(vec2(0.0, 33.0), 9.0, CORAL)
        .disc(vec2(0.0, 33.0), 6.0, CREAM)
        .disc(vec2(0.0, 33.0), 3.0, CORAL)
        .image()
}

fn saw() -> Image {
    let mut canvas = Canvas::new(52, 52);
    for tooth in 0..9 {
        let outward = Vec2::from_angle(tooth as f32 / 9.0 * TAU);
        canvas.taper((outward * 11.0, 6.0), (outward * 23.0 + outward.perp() * 5.0, 0.5), CORAL);
    }
    canvas.disc(Vec2::ZERO, 15.0, CORAL).disc(Vec2::ZERO, 5.0, NIGHT).image()
}

fn spikes() -> Image {
    let mut canvas = Canvas::new(72, 22);
    for x in [-28.0, -14.0, 0.0, 14.0, 28.0] {
        canvas.taper((vec2(x, -11.0), 7.0), (vec2(x, 10.0), 0.4), CORAL);
    }
    canvas.image()
}

fn heart() -> Image {
    let tip = (vec2(0.0, -9.0), 1.5);
    Canvas::new(28, 26)
        .taper((vec2(-5.5, 4.0), 6.5), tip, Color::WHITE)
        .taper((vec2(5.5, 4.0), 6.5), tip, Color::WHITE)
        .image()
}
