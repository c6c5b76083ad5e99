//! The world as a machine's host.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use kinestate::__private::{Inspect, Table};
use kinestate_core::tables::{ActionId, CueId, GuardId, Id, StateId};
use kinestate_core::{Handle, Hooks, Note, Round};

use crate::kind::Cause;
use crate::{Acted, Cued, Entered, Exited, Kind, Resumed, StateMachine, Suspended, guards};

/// Triggers one event.
pub(super) type Announcement = Box<dyn FnOnce(&mut World)>;

pub(super) struct Host<'a, K: Kind> {
    pub(super) world: &'a mut World,
    pub(super) entity: Entity,
    /// A copy of the instance, for its names.
    pub(super) named: &'a K::Instance,
    /// The event of the round under way.
    pub(super) cause: Option<Cause<K>>,
    pub(super) announcements: &'a mut Vec<Announcement>,
}

impl<K: Kind> Host<'_, K> {
    fn announce<E: for<'t> Event<Trigger<'t>: Default>>(&mut self, event: E) {
        self.announcements.push(Box::new(|world| world.trigger(event)));
    }

    fn show_cause(&mut self, cause: Option<Cause<K>>) {
        if let Some(mut machine) = self.world.get_mut::<StateMachine<K>>(self.entity) {
            machine.bypass_change_detection().cause = cause;
        }
    }
}

macro_rules! state_hooks {
    ($($hook:ident: $event:ident),*) => {$(
        fn $hook(&mut self, state: StateId, _: Handle<'_, T, [u8]>) {
            self.announce($event::<K> { entity: self.entity, state: K::state(self.named, state) });
        }
    )*};
}

impl<K: Kind, T> Hooks<T, [u8]> for Host<'_, K> {
    state_hooks!(enter: Entered, exit: Exited, suspend: Suspended, resume: Resumed);

    fn guard(&mut self, guard: GuardId, _: Handle<'_, T, [u8]>) -> bool {
        self.show_cause(self.cause.clone());
        let answer = guards::ask(
            self.world,
            self.named.__parts().1.name(Table::Guards, guard.index()),
            self.entity,
        );
        self.show_cause(None);
        answer
    }

    fn action(&mut self, action: ActionId, _: Handle<'_, T, [u8]>) {
        let action = self.named.__parts().1.name(Table::Actions, action.index()).into();
        self.announce(Acted::<K> { entity: self.entity, action, cause: self.cause.clone() });
    }

    fn cue(&mut self, cue: CueId, state: StateId, _: Handle<'_, T, [u8]>) {
        self.announce(Cued::<K> {
            entity: self.entity,
            state: K::state(self.named, state),
            cue: (K::chart(self.named), cue),
        });
    }

    fn observe(&mut self, note: Note) {
        match note {
            // The call's own event is there already.
            Note::Round(Round::Event(id)) if self.cause.is_none() => {
                self.cause = K::plain_event(self.named, id).map(Arc::new)
            }
            Note::RoundEnded(_) => self.cause = None,
            _ => {}
        }
    }
}
