//! The host of a crowd, and the hooks that record what the engine did in a call.

use std::time::Duration;

use kinestate_core::tables::{
    ActionIndex, CueIndex, Dependency, FadeIndex, GuardIndex, Operand, PropertyIndex, StateIndex,
    TableIndex, Target,
};
use kinestate_core::time::Micros;
use kinestate_core::{Eligibility, Handle, Hooks, TraceEvent};

use super::InstanceId;
use super::event_log::EventLog;
use super::plan::CrowdPlan;
use crate::chart::LoadedTables;
use crate::{Action, Context, Cue, Guard, Named, State};

/// A [`Host`](crate::Host) for a [`Crowd`](crate::Crowd): each method also receives the instance's id.
#[expect(unused_variables, reason = "the names document the default methods")]
pub trait CrowdHost {
    /// Whether `enter`, `exit`, `suspend` and `resume` are called. Without them, a crowd can repeat a
    /// transition that it has seen before at a tenth of the cost, and the game can read
    /// [`transitions`](crate::Crowd::transitions) instead.
    fn has_state_hooks(&self) -> bool {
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
}

impl CrowdHost for &() {
    #[inline]
    fn has_state_hooks(&self) -> bool {
        false
    }
}

reused! {
    /// What the engine did in one call.
    #[derive(Default)]
    pub(super) struct CallEffects {
        /// It took a transition, called the host, or failed a test that time alone can make pass again.
        pub(super) had_effect: bool,
        /// It did something whose result may differ in another instance in the same case.
        pub(super) instance_specific: bool,
        /// How soon a cooldown or a time from data can change the result of a test.
        pub(super) wake_in: Option<Micros>,
        /// The times from data of the transition that is being asked.
        limits: Vec<Micros>,
        pub(super) restarted: Vec<usize>,
        pub(super) refades: Vec<(PropertyIndex, Option<FadeIndex>)>,
    }
}

impl CallEffects {
    pub(super) fn clear(&mut self) {
        (self.had_effect, self.instance_specific, self.wake_in) = (false, false, None);
        self.limits.clear();
        self.restarted.clear();
        self.refades.clear();
    }
}

/// Forwards the engine's hooks to a host.
pub(super) struct CrowdHooks<'a, H: ?Sized> {
    pub(super) plan: &'a CrowdPlan,
    pub(super) host: &'a mut H,
    pub(super) instance: InstanceId,
    pub(super) events: &'a mut EventLog,
    pub(super) effects: &'a mut CallEffects,
}

type CrowdHandle<'a, 't> = Handle<'a, &'t LoadedTables, [u8]>;

impl<'a, H: ?Sized> CrowdHooks<'a, H> {
    /// Makes the context for a host call, and marks the update as one that cannot be replayed.
    fn consult<'h>(&mut self, handle: CrowdHandle<'h, '_>) -> Context<'h>
    where
        'a: 'h,
    {
        (self.effects.had_effect, self.effects.instance_specific) = (true, true);
        Context { chart: &self.plan.chart, handle: handle.through(self.plan.chart.tables()) }
    }
}

macro_rules! state_hooks {
    ($($hook:ident: $instance_specific:expr;)*) => {$(
        fn $hook(&mut self, id: StateIndex, handle: CrowdHandle<'_, 't>) {
            let (plan, state) = (self.plan, self.plan.chart.tables().state(id));
            let instance_specific: fn(&kinestate_core::tables::StateDef) -> bool = $instance_specific;
            // A replayed step cannot store a suspended state's time, or start or stop playback.
            self.effects.instance_specific |= instance_specific(state) || !handle.machine().is_active(id) || plan.plays_until(id) > 0;
            self.effects.restarted.push(state.region.index());
            if self.host.has_state_hooks() {
                let mut context = self.consult(handle);
                self.host.$hook(self.instance, Named::new(&plan.chart, id), &mut context);
            }
        }
    )*};
}

impl<'t, H: CrowdHost + ?Sized> Hooks<&'t LoadedTables, [u8]> for CrowdHooks<'_, H> {
    state_hooks! {
        enter: |state| !state.on_enter.is_empty();
        exit: |state| !state.on_exit.is_empty();
        suspend: |_| true;
        resume: |_| true;
    }

    fn update(&mut self, state: StateIndex, dt: Micros, handle: CrowdHandle<'_, 't>) {
        if self.plan.update_hooks[state.index()] {
            let mut context = self.consult(handle);
            self.host.update(
                self.instance,
                Named::new(&self.plan.chart, state),
                Duration::from_micros(dt),
                &mut context,
            );
        }
    }

    fn guard(&mut self, guard: GuardIndex, handle: CrowdHandle<'_, 't>) -> bool {
        let context = self.consult(handle);
        self.host.guard(self.instance, Named::new(&self.plan.chart, guard), &context)
    }

    fn action(&mut self, action: ActionIndex, handle: CrowdHandle<'_, 't>) {
        let mut context = self.consult(handle);
        self.host.action(self.instance, Named::new(&self.plan.chart, action), &mut context);
    }

    fn cue(&mut self, cue: CueIndex, state: StateIndex, handle: CrowdHandle<'_, 't>) {
        self.events.cues.push((self.instance, cue, state));
        let (mut context, chart) = (self.consult(handle), &self.plan.chart);
        self.host.cue(
            self.instance,
            Cue::of(&chart.tables().animation, cue),
            Named::new(chart, state),
            &mut context,
        );
    }

    fn observe(&mut self, event: TraceEvent) {
        let (tables, effects) = (self.plan.chart.tables(), &mut *self.effects);
        if let TraceEvent::Asked { time, .. } = event {
            let to_go =
                effects.limits.drain(..).filter(|&limit| limit > time).map(|limit| limit - time);
            effects.wake_in = to_go.chain(effects.wake_in).min();
        }
        match event {
            TraceEvent::DataTime { limit, .. } => effects.limits.push(limit),
            TraceEvent::Cooling { left, .. } => {
                effects.wake_in = Some(effects.wake_in.map_or(left, |it| it.min(left)))
            }
            TraceEvent::Read {
                operand: Operand::Time(_) | Operand::Progress(_) | Operand::Dt,
                ..
            } => {
                effects.had_effect = true;
            }
            TraceEvent::Deactivated(state) => {
                effects.instance_specific |= tables.cooldown_of(state).is_some()
            }
            TraceEvent::Asked { transition, eligibility: Eligibility::Enabled, .. } => {
                let transition = &tables.transitions[transition.index()];
                effects.had_effect = true;
                // A `__done__` may follow an exit, and a case does not cover what its transitions read.
                effects.instance_specific |= !transition.actions.is_empty()
                    || transition.target == Target::Exit
                    || transition.carries;
            }
            TraceEvent::Asked { state, eligibility: Eligibility::Failed(test), .. } => {
                tables.test_reads(tables.tests[test.index()], &mut |dependency| {
                    if let Dependency::ExitTime(fraction) = dependency {
                        effects.had_effect |=
                            tables.animation.exit_window(state, fraction).recurs();
                    }
                });
            }
            TraceEvent::Moving { left, target, .. } => {
                self.events.moves.push((self.instance, [left, target]))
            }
            TraceEvent::FadeChanged(property, fade) => effects.refades.push((property, fade)),
            TraceEvent::Held(_) | TraceEvent::Drew { .. } => effects.instance_specific = true,
            // What follows from a transition or a command is covered by the arms above.
            TraceEvent::Asked { .. }
            | TraceEvent::Round(_)
            | TraceEvent::RoundEnded(_)
            | TraceEvent::Read { .. }
            | TraceEvent::Dropped(_)
            | TraceEvent::Activated(_)
            | TraceEvent::Fields(_)
            | TraceEvent::Carried(_)
            | TraceEvent::Travelled { .. }
            | TraceEvent::NotFinite(_)
            | TraceEvent::TriggerDropped { .. }
            | TraceEvent::Overflow => {}
        }
    }
}
