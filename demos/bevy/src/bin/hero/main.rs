//! A platformer hero. The machine owns the rules and the animation: jump buffering, coyote time, the combo, when the
//! sword hits, health and the damage flash. The code here reads keys, moves boxes and reports what touches what.

mod art;
mod combat;
mod effects;
mod hero;
mod hud;
mod level;
mod physics;
mod props;

use bevy::prelude::*;
use bevy_kinestate::prelude::*;
use kinestate_bevy_examples::{DrawingsPlugin, asset_folder, default_plugins, palette};

fn main() -> AppExit {
    let folder = asset_folder("../../conformance/games");
    App::new()
        .add_plugins(DrawingsPlugin { folder: folder.clone(), draw: art::draw })
        .add_plugins((default_plugins("Kinestate hero", &folder), KinestatePlugin::default()))
        .add_state_machine::<props::Dummy>()
        .add_state_machine::<props::Saw>()
        .insert_resource(ClearColor(palette::DUSK))
        .add_systems(Startup, (level::spawn, hero::spawn, hud::spawn))
        .add_systems(
            Update,
            // Hits go before a respawn, or the hazard that killed the hero would also hurt the new one.
            (hero::steer, hero::skid, physics::move_bodies, combat::touch_hazards, hero::report)
                .chain()
                .before(KinestateSystems),
        )
        .add_systems(
            Update,
            (combat::strike, effects::drift, hud::show_health, hud::show_states)
                .after(KinestateSystems),
        )
        .add_observer(combat::outline)
        .add_observer(effects::raise_dust)
        .run()
}
