//! What a machine did, as events on its entity. They are triggered in order, after all machines have stepped.

use std::fmt;

use bevy_ecs::prelude::*;
use kinestate::Cue;

use crate::engine::CueIndex;
use crate::kind::SharedEvent;
use crate::{Kind, Label, Loaded};

macro_rules! state_events {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(EntityEvent, Clone, Debug)]
        #[non_exhaustive]
        pub struct $name<K: Kind = Loaded> {
            /// The entity with the machine.
            pub entity: Entity,
            /// The state.
            pub state: K::State,
        }
    )*};
}

state_events! {
    /// A state has been entered.
    Entered;
    /// A state has been exited.
    Exited;
    /// A state has been suspended by a `push`.
    Suspended;
    /// A state is active again after a `__pop__`.
    Resumed;
}

/// The machine has run `do NAME`.
#[derive(EntityEvent, Clone)]
pub struct Acted<K: Kind = Loaded> {
    /// The entity with the machine.
    pub entity: Entity,
    /// The action's name.
    pub action: Label,
    pub(crate) cause: Option<SharedEvent<K>>,
}

impl<K: Kind> Acted<K> {
    /// The event that was being handled, with its data.
    pub fn cause(&self) -> Option<&K::Event> {
        self.cause.as_deref()
    }
}

/// A timeline has reached a cue.
#[derive(EntityEvent, Clone)]
pub struct Cued<K: Kind = Loaded> {
    /// The entity with the machine.
    pub entity: Entity,
    /// The state that plays the timeline.
    pub state: K::State,
    pub(crate) cue: (K::Chart, CueIndex),
}

impl<K: Kind> Cued<K> {
    /// The cue, with its name and its payload.
    pub fn cue(&self) -> Cue<'_> {
        K::cue(&self.cue.0, self.cue.1)
    }
}

impl<K: Kind> fmt::Debug for Acted<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Acted")
            .field("entity", &self.entity)
            .field("action", &self.action)
            .finish_non_exhaustive()
    }
}

impl<K: Kind> fmt::Debug for Cued<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cued")
            .field("entity", &self.entity)
            .field("state", &self.state)
            .field("cue", &self.cue())
            .finish()
    }
}
