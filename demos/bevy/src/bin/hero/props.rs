//! Things in the level, with machines written in Rust.

use bevy::prelude::*;
use bevy_kinestate::prelude::*;

use crate::combat::{Bounds, Hazard};

kinestate::machine! {
    pub Dummy {
        inputs { blows: f32 }
        events { Strike }
        properties { "Art/Transform.rotation": 0 }
        Upright {
            on Strike if blows >= 2 => Down over 450ms ease_out_bounce;
            on Strike => Upright::Rocked over 60ms add blows 1;
            Still {}
            Rocked {
                properties { "Art/Transform.rotation": -0.5 }
                after 80ms => Still over 700ms ease_out_elastic;
            }
        }
        Down {
            properties { "Art/Transform.rotation": -1.35 }
            after 1.5s => Upright over 400ms ease_out_back set blows 0;
        }
    }
}

kinestate::machine! {
    pub Saw {
        Leftward {
            properties { Transform.position.x: 170, "Art/Transform.rotation": 20 }
            after 2s => Rightward over 2s ease_in_out_quad;
        }
        Rightward {
            properties { Transform.position.x: 360, "Art/Transform.rotation": 0 }
            after 2s => Leftward over 2s ease_in_out_quad;
        }
    }
}

pub fn dummy(assets: &AssetServer, foot: Vec2) -> impl Bundle {
    const SIZE: Vec2 = Vec2::new(32.0, 70.0);
    (
        StateMachine::typed(Dummy::new()),
        Bounds(SIZE),
        Transform::from_xyz(foot.x, foot.y + SIZE.y / 2.0, 1.0),
        Visibility::default(),
        children![(
            Name::new("Art"),
            Sprite::from_image(assets.load("dummy.png")),
            Transform::from_xyz(0.0, -SIZE.y / 2.0, 0.0),
        )],
    )
}

pub fn saw(assets: &AssetServer, floor: f32) -> impl Bundle {
    (
        StateMachine::typed(Saw::new()),
        Hazard,
        Bounds(Vec2::splat(36.0)),
        Transform::from_xyz(0.0, floor + 20.0, 1.0),
        Visibility::default(),
        children![(Name::new("Art"), Sprite::from_image(assets.load("saw.png")))],
    )
}

pub fn spikes(assets: &AssetServer, foot: Vec2) -> impl Bundle {
    (
        Hazard,
        Bounds(vec2(68.0, 20.0)),
        Sprite::from_image(assets.load("spikes.png")),
        Transform::from_xyz(foot.x, foot.y + 10.0, 1.0),
    )
}
