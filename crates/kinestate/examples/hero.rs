//! A hero who runs, is hit, and fades back in: `cargo run -p kinestate --example hero`.

use std::error::Error;
use std::time::Duration;

use kinestate::{Action, Chart, Context, Guard, Host, Instance, State};

/// The game's side: it answers the machine's guards and performs its actions.
struct Player {
    hearts: u32,
    has_shield: bool,
}

impl Host for Player {
    fn enter(&mut self, state: State<'_>, _: &mut Context<'_>) {
        println!("  enter {state}");
    }

    fn guard(&mut self, guard: Guard<'_>, _: &Context<'_>) -> bool {
        guard == "has_shield" && self.has_shield
    }

    fn action(&mut self, action: Action<'_>, _: &mut Context<'_>) {
        if action == "lose_heart" {
            self.hearts = self.hearts.saturating_sub(1);
            println!("  {} hearts left", self.hearts);
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    // Load once. Any number of instances share the chart.
    let chart = Chart::load(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/hero.fsm.json"))?;

    // Calls take names too, but ids are quicker, and a misspelt name fails here and not mid-game.
    let speed = chart.number("speed")?;
    let hit = chart.event("HIT")?;

    let mut player = Player { hearts: 3, has_shield: false };
    let mut hero = Instance::new(&chart);
    hero.start(&mut player);

    for frame in 0..7 {
        println!("frame {frame}");
        hero.set(speed, if frame < 2 { 4.0 } else { 0.0 })?;
        if frame == 2 {
            hero.send(hit, &mut player)?;
        }
        hero.update(Duration::from_millis(100), &mut player);

        // A game writes these to its sprites.
        for (property, value) in hero.changed() {
            println!("  {property} = {value}");
        }
    }
    Ok(())
}
