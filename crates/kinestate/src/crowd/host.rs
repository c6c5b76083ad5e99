//! The game's side of a crowd's calls.

use std::time::Duration;

use super::InstanceId;
use crate::{Action, Context, Cue, Guard, State};

/// A [`Host`](crate::Host) for a [`Crowd`](crate::Crowd): each method also receives the instance's id.
#[expect(unused_variables, reason = "the names document the default methods")]
pub trait CrowdHost {
    /// Whether `enter`, `exit`, `suspend` and `resume` are called. Without them, a crowd repeats a
    /// transition that it has seen before at a fraction of the cost, and the game can read
    /// [`transitions`](crate::Crowd::transitions) instead.
    fn has_state_hooks(&self) -> bool {
        true
    }

    /// Whether `cue` is called. Without it, a cue costs next to nothing, and the game can read
    /// [`cues`](crate::Crowd::cues) instead.
    fn has_cue_hook(&self) -> bool {
        true
    }

    /// As [`Host::enter`](crate::Host::enter).
    fn enter(&mut self, instance: InstanceId, state: State<'_>, context: &mut Context<'_>) {}

    /// As [`Host::exit`](crate::Host::exit).
    fn exit(&mut self, instance: InstanceId, state: State<'_>, context: &mut Context<'_>) {}

    /// As [`Host::suspend`](crate::Host::suspend).
    fn suspend(&mut self, instance: InstanceId, state: State<'_>, context: &mut Context<'_>) {}

    /// As [`Host::resume`](crate::Host::resume).
    fn resume(&mut self, instance: InstanceId, state: State<'_>, context: &mut Context<'_>) {}

    /// As [`Host::update`](crate::Host::update), but only for the states that were given to
    /// [`Crowd::with_update_hooks`](crate::Crowd::with_update_hooks).
    fn update(
        &mut self,
        instance: InstanceId,
        state: State<'_>,
        dt: Duration,
        context: &mut Context<'_>,
    ) {
    }

    /// As [`Host::guard`](crate::Host::guard).
    fn guard(&mut self, instance: InstanceId, guard: Guard<'_>, context: &Context<'_>) -> bool {
        false
    }

    /// As [`Host::action`](crate::Host::action).
    fn action(&mut self, instance: InstanceId, action: Action<'_>, context: &mut Context<'_>) {}

    /// As [`Host::cue`](crate::Host::cue).
    fn cue(
        &mut self,
        instance: InstanceId,
        cue: Cue<'_>,
        state: State<'_>,
        context: &mut Context<'_>,
    ) {
    }
}

impl CrowdHost for () {
    #[inline]
    fn has_state_hooks(&self) -> bool {
        false
    }

    #[inline]
    fn has_cue_hook(&self) -> bool {
        false
    }
}

impl CrowdHost for &() {
    #[inline]
    fn has_state_hooks(&self) -> bool {
        false
    }

    #[inline]
    fn has_cue_hook(&self) -> bool {
        false
    }
}
