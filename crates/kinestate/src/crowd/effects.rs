//! The host that a crowd gives the engine. It passes the hooks on, and notes what the call did.

use std::time::Duration;

use kinestate_core::tables::{
    CueIndex, FadeIndex, GuardIndex, Operand, PropertyIndex, StateIndex, TableIndex, Target,
};
use kinestate_core::{Eligibility, TraceEvent};

use super::event_log::EventLog;
use super::plan::{CrowdPlan, plays};
use super::{CrowdHost, InstanceId};
use crate::{Action, Context, Cue, Guard, Host, State};

reused! {
    /// What the engine did in one update, for learning a [`Step`](super::steps::Step).
    #[derive(Default)]
    pub(super) struct CallEffects {
        /// It did something whose result may differ in another instance in the same case.
        pub(super) is_instance_specific: bool,
        pub(super) guards: Vec<(GuardIndex, bool)>,
        pub(super) moves: Vec<[Option<StateIndex>; 2]>,
        /// The events that tell of transitions, and of the states that they exit and enter.
        pub(super) trace: Vec<TraceEvent>,
        pub(super) restarted: Vec<usize>,
        pub(super) refades: Vec<(PropertyIndex, Option<FadeIndex>)>,
    }
}

impl CallEffects {
    pub(super) fn clear(&mut self) {
        self.is_instance_specific = false;
        self.guards.clear();
        self.moves.clear();
        self.trace.clear();
        self.restarted.clear();
        self.refades.clear();
    }

    fn observe(&mut self, plan: &CrowdPlan, event: TraceEvent) {
        let tables = plan.tables();
        match event {
            TraceEvent::Activated(id) | TraceEvent::Deactivated(id) => {
                let (state, is_entered) = (tables.state(id), event == TraceEvent::Activated(id));
                let has_commands =
                    !if is_entered { state.on_enter } else { state.on_exit }.is_empty();
                let cools_down = !is_entered && tables.cooldown_of(id).is_some();
                self.is_instance_specific |= has_commands || cools_down || plays(tables, id);
                self.restarted.push(plan.times.of(id));
                self.trace.push(event);
            }
            TraceEvent::Asked { transition, eligibility: Eligibility::Enabled, .. } => {
                let transition = &tables.transitions[transition.index()];
                // A `__done__` may follow an exit, and a case does not cover what its transitions read.
                self.is_instance_specific |= !transition.actions.is_empty()
                    || !matches!(transition.target, Target::State(route, _) if !route.push)
                    || transition.carries;
            }
            TraceEvent::Read { operand: Operand::Guard(guard), bits } => {
                self.guards.push((guard, bits != 0));
            }
            TraceEvent::Drew { .. } => self.is_instance_specific = true,
            TraceEvent::Moving { left, target, .. } => {
                self.moves.push([left, target]);
                self.trace.push(event);
            }
            TraceEvent::FadeChanged(property, fade) => self.refades.push((property, fade)),
            // These follow from the above, or show in the mode.
            TraceEvent::Asked {
                eligibility:
                    Eligibility::InTheDraw
                    | Eligibility::Failed(_)
                    | Eligibility::AlreadyActive
                    | Eligibility::OnStack
                    | Eligibility::NothingToResume,
                ..
            }
            | TraceEvent::Read { .. }
            | TraceEvent::Round(_)
            | TraceEvent::RoundEnded(_)
            | TraceEvent::Dropped(_)
            | TraceEvent::Fields(_)
            | TraceEvent::DataTime { .. }
            | TraceEvent::Cooling { .. }
            | TraceEvent::Carried(_)
            | TraceEvent::Travelled { .. }
            | TraceEvent::Held(_)
            | TraceEvent::NotFinite(_)
            | TraceEvent::TriggerDropped { .. }
            | TraceEvent::Overflow => {}
        }
    }
}

/// Passes the hooks of one instance on to the game, and logs its transitions and cues.
pub(super) struct InstanceHost<'a, H: ?Sized> {
    plan: &'a CrowdPlan,
    game: &'a mut H,
    id: InstanceId,
    events: Option<&'a mut EventLog>,
    /// `None` unless there is something to learn from this call.
    pub(super) effects: Option<&'a mut CallEffects>,
    /// What the game has already said to the first guards of this call.
    pub(super) answers: &'a [bool],
}

impl<'a, H: ?Sized> InstanceHost<'a, H> {
    #[inline(always)]
    pub(super) fn new(
        plan: &'a CrowdPlan,
        game: &'a mut H,
        id: InstanceId,
        events: Option<&'a mut EventLog>,
    ) -> Self {
        Self { plan, game, id, events, effects: None, answers: &[] }
    }
}

macro_rules! state_hooks {
    ($($hook:ident)*) => {$(
        #[inline(always)]
        fn $hook(&mut self, state: State<'_>, context: &mut Context<'_>) {
            if self.game.has_state_hooks() {
                self.game.$hook(self.id, state, context);
            }
        }
    )*};
}

impl<H: CrowdHost + ?Sized> Host for InstanceHost<'_, H> {
    state_hooks!(enter exit suspend resume);

    #[inline(always)]
    fn update(&mut self, state: State<'_>, dt: Duration, context: &mut Context<'_>) {
        if self.plan.has_update_hooks && self.plan.update_hooks[state.index()] {
            self.game.update(self.id, state, dt, context);
        }
    }

    #[inline(always)]
    fn guard(&mut self, guard: Guard<'_>, context: &Context<'_>) -> bool {
        let known = self.answers.split_off_first().copied();
        known.unwrap_or_else(|| self.game.guard(self.id, guard, context))
    }

    #[inline(always)]
    fn action(&mut self, action: Action<'_>, context: &mut Context<'_>) {
        self.game.action(self.id, action, context);
    }

    #[inline(always)]
    fn cue(&mut self, cue: Cue<'_>, state: State<'_>, context: &mut Context<'_>) {
        if self.game.has_cue_hook() {
            self.game.cue(self.id, cue, state, context);
        }
    }

    #[inline(always)]
    fn observe_cue(&mut self, cue: CueIndex, state: StateIndex) {
        if let Some(events) = &mut self.events {
            events.cues.push((self.id, cue, state));
        }
    }

    #[inline(always)]
    fn observe(&mut self, event: TraceEvent) {
        if let (TraceEvent::Moving { left, target, .. }, Some(events)) = (event, &mut self.events) {
            events.moves.push((self.id, [left, target]));
        }
        if let Some(effects) = &mut self.effects {
            effects.observe(self.plan, event);
        }
    }
}
