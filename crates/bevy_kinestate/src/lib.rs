//! Kinestate for Bevy: add a [`StateMachine`], and it drives the entity.
//!
//! Its properties reach the entity's components by reflection, its listeners follow the pointer, and
//! what it does comes as [events](Entered) on the entity. The plugin depends on no renderer.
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
//! The feature `link` adds `KinestateLinkPlugin`, which lets Kinestate Studio watch a running game.

#![forbid(unsafe_code)]

mod asset;
mod bind;
mod complaints;
mod component;
mod effects;
mod events;
mod guards;
mod kind;
#[cfg(feature = "link")]
mod link;
mod orders;
mod picking;
mod plugin;
mod step;

pub use asset::MachineAsset;
pub use component::{RealTime, StateMachine};
pub use events::{Acted, Cued, Entered, Exited, Label, Resumed, Suspended};
pub use kind::{Kind, Loaded};
pub use kinestate;
#[cfg(feature = "link")]
pub use link::{KinestateLinkPlugin, LinkServer};
pub use plugin::{KinestateApp, KinestatePlugin, KinestateSystems};

/// All that most games need.
pub mod prelude {
    #[cfg(feature = "link")]
    pub use crate::KinestateLinkPlugin;
    pub use crate::{
        Acted, Cued, Entered, Exited, KinestateApp, KinestatePlugin, KinestateSystems, RealTime,
        Resumed, StateMachine, Suspended,
    };
}
