//! Kinestate for Bevy: add a [`StateMachine`], and it drives the entity.
//!
//! Its properties reach the entity's components by reflection, its listeners follow the pointer, and
//! it reports what it does as [events](Entered) on the entity. The plugin needs no renderer.
//!
//! ```
//! use bevy_app::{App, Update};
//! use bevy_ecs::prelude::*;
//! use bevy_kinestate::{KinestatePlugin, StateMachine};
//! use bevy_transform::components::Transform;
//!
//! let door: kinestate::Chart = r#"{"states": {
//!     "shut": {"transitions": [{"event": "OPEN", "target": "open"}]},
//!     "open": {"properties": {"Transform.translation.y": 2}}
//! }}"#.parse()?;
//!
//! let mut app = App::new();
//! app.add_plugins(KinestatePlugin::default());
//! // With a file: StateMachine::new(asset_server.load("door.fsm.json"))
//! let entity = app.world_mut().spawn((Transform::default(), StateMachine::from_chart(&door))).id();
//! app.world_mut().get_mut::<StateMachine>(entity).unwrap().send("OPEN");
//! app.update();
//! assert_eq!(app.world().get::<Transform>(entity).unwrap().translation.y, 2.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! With the feature `gltf`, a machine on a glTF scene drives its `AnimationPlayer`.
//! The feature `link` adds `KinestateLinkPlugin`, which lets Kinestate Studio watch a running game.
//! The feature `why` adds `StateMachine::explain_step`, which says why each transition did or did not fire.

#![forbid(unsafe_code)]

mod asset;
mod bind;
mod component;
mod disabling;
mod effects;
mod engine;
mod events;
mod handlers;
mod kind;
mod label;
#[cfg(feature = "link")]
mod link;
mod picking;
mod plugin;
mod pointers;
mod queue;
mod rollback;
mod runtime;
mod scene;
mod seeds;
#[cfg(feature = "gltf")]
mod skeleton;
mod step;
mod time;
mod warnings;
#[cfg(feature = "why")]
mod why;

pub use asset::MachineAsset;
pub use component::StateMachine;
pub use events::{Acted, Cued, Entered, Exited, Resumed, Suspended};
pub use handlers::ActionContext;
pub use kind::{Kind, Loaded};
pub use kinestate;
pub use label::Label;
#[cfg(feature = "link")]
pub use link::{KinestateLinkPlugin, LinkServer};
pub use plugin::{KinestateApp, KinestateGameTimeSystems, KinestatePlugin, KinestateSystems};
pub use time::{MachineTimeScale, RealTime};

/// All that most games need.
pub mod prelude {
    #[cfg(feature = "link")]
    pub use crate::KinestateLinkPlugin;
    pub use crate::{
        Acted, ActionContext, Cued, Entered, Exited, KinestateApp, KinestateGameTimeSystems,
        KinestatePlugin, KinestateSystems, MachineTimeScale, RealTime, Resumed, StateMachine,
        Suspended,
    };
}
