//! What a frame of a headless Bevy app costs, with a machine on each entity.

use std::time::{Duration, Instant};

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_kinestate::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::components::Transform;
use kinestate::Chart;

use crate::measure::{Figure, heap_growth, median};

const ENTITIES: usize = 10_000;
const FRAME: Duration = Duration::from_micros(15_625);
/// One second, so that every fading entity changes direction once in each sample.
const FRAMES: usize = 64;

const SWING: &str = r#"{
    "inputs": [{"name": "swinging", "type": "bool"}],
    "states": {
        "left": {
            "properties": {"Transform.translation.x": -1},
            "transitions": [{"when": "swinging", "after": 1, "target": "right", "duration": 1}]
        },
        "right": {
            "properties": {"Transform.translation.x": 1},
            "transitions": [{"when": "swinging", "after": 1, "target": "left", "duration": 1}]
        }
    }
}"#;

pub(crate) fn measure(fading: bool, samples: usize) -> Result<Vec<Figure>, String> {
    let chart = SWING.parse::<Chart>().map_err(|error| error.to_string())?;
    let mut app = App::new();
    app.add_plugins((TimePlugin, KinestatePlugin::default()))
        .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
    app.update();
    let ((), bytes) = heap_growth(|| {
        for _ in 0..ENTITIES {
            let mut machine = StateMachine::from_chart(&chart);
            machine.set("swinging", fading);
            app.world_mut().spawn((Transform::default(), machine));
        }
        (0..FRAMES * 3 / 2).for_each(|_| app.update());
    });

    let mut times = Vec::new();
    for _ in 0..samples {
        let start = Instant::now();
        (0..FRAMES).for_each(|_| app.update());
        times.push(start.elapsed().as_nanos() as f64 / FRAMES as f64);
    }
    let moved = moved_by_a_frame(&mut app);
    if moved != if fading { ENTITIES } else { 0 } {
        return Err(format!("a frame moved {moved} of {ENTITIES} entities"));
    }
    let frame_ns = median(&mut times);
    Ok(vec![Figure {
        subject: "plugin",
        ns: frame_ns / ENTITIES as f64,
        bytes: bytes.unsigned_abs() / ENTITIES,
        frame_ns: Some(frame_ns),
    }])
}

fn moved_by_a_frame(app: &mut App) -> usize {
    let places = |world: &mut World| -> Vec<_> {
        world.query::<&Transform>().iter(world).map(|transform| transform.translation.x).collect()
    };
    let before = places(app.world_mut());
    app.update();
    before.into_iter().zip(places(app.world_mut())).filter(|(old, new)| old != new).count()
}
