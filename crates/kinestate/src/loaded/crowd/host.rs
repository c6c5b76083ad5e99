//! The game's side of a crowd's calls, and what the crowd notes of them for itself.

use std::time::Duration;

use kinestate_core::tables::{
    ActionId, CueId, FadeId, GuardId, Id, PropertyId, StateId, Target, Test,
};
use kinestate_core::time::Micros;
use kinestate_core::{Gate, Handle, Hooks, Note, Verdict};

use super::InstanceId;
use super::news::News;
use super::plan::Plan;
use crate::loaded::Tables;
use crate::{Action, Context, Cue, Guard, Named, State};

/// A [`Host`](crate::Host) for a [`Crowd`](crate::Crowd): each method is also told the instance.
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
    pub(super) struct Witness {
        /// It took a row, or called the host, or asked a test that time alone can open at any moment.
        pub(super) stirred: bool,
        /// It did something that may come out otherwise in another instance of the same case.
        pub(super) particular: bool,
        pub(super) restarted: Vec<usize>,
        pub(super) refades: Vec<(PropertyId, Option<FadeId>)>,
    }
}

/// Joins the engine's hooks to a host's.
pub(super) struct Adapter<'a, H: ?Sized> {
    pub(super) plan: &'a Plan,
    pub(super) host: &'a mut H,
    pub(super) instance: InstanceId,
    pub(super) news: &'a mut News,
    pub(super) witness: &'a mut Witness,
}

type Running<'a, 't> = Handle<'a, &'t Tables, [u8]>;

impl<'a, H: ?Sized> Adapter<'a, H> {
    /// Notes that the host is about to have its say.
    fn consult<'h>(&mut self, handle: Running<'h, '_>) -> Context<'h>
    where
        'a: 'h,
    {
        (self.witness.stirred, self.witness.particular) = (true, true);
        Context { chart: &self.plan.chart, handle: handle.through(self.plan.chart.tables()) }
    }
}

macro_rules! state_hooks {
    ($($hook:ident: $particular:expr;)*) => {$(
        fn $hook(&mut self, id: StateId, handle: Running<'_, 't>) {
            let (plan, state) = (self.plan, self.plan.chart.tables().state(id));
            let particular: fn(&kinestate_core::tables::State) -> bool = $particular;
            // A suspended state keeps its time elsewhere, and a timeline has a player to start or stop.
            self.witness.particular |= particular(state) || !handle.machine().is_active(id) || plan.plays_until(id) > 0;
            self.witness.restarted.push(state.region.index());
            if self.host.has_state_hooks() {
                let mut context = self.consult(handle);
                self.host.$hook(self.instance, Named::new(&plan.chart, id), &mut context);
            }
        }
    )*};
}

impl<'t, H: CrowdHost + ?Sized> Hooks<&'t Tables, [u8]> for Adapter<'_, H> {
    state_hooks! {
        enter: |state| !state.on_enter.is_empty();
        exit: |state| !state.on_exit.is_empty();
        suspend: |_| true;
        resume: |_| true;
    }

    fn update(&mut self, state: StateId, dt: Micros, handle: Running<'_, 't>) {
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

    fn guard(&mut self, guard: GuardId, handle: Running<'_, 't>) -> bool {
        let context = self.consult(handle);
        self.host.guard(self.instance, Named::new(&self.plan.chart, guard), &context)
    }

    fn action(&mut self, action: ActionId, handle: Running<'_, 't>) {
        let mut context = self.consult(handle);
        self.host.action(self.instance, Named::new(&self.plan.chart, action), &mut context);
    }

    fn cue(&mut self, cue: CueId, state: StateId, handle: Running<'_, 't>) {
        self.news.cues.push((self.instance, cue, state));
        let (mut context, chart) = (self.consult(handle), &self.plan.chart);
        self.host.cue(
            self.instance,
            Cue::of(&chart.tables().animation, cue),
            Named::new(chart, state),
            &mut context,
        );
    }

    fn observe(&mut self, note: Note) {
        let (tables, witness) = (self.plan.chart.tables(), &mut *self.witness);
        match note {
            Note::Asked { row, verdict: Verdict::Enabled, .. } => {
                let row = &tables.rows[row.index()];
                witness.stirred = true;
                // A `__done__` may follow an exit, and its rows read what no case tells apart.
                witness.particular |= !row.actions.is_empty() || row.target == Target::Exit;
            }
            Note::Asked { state, verdict: Verdict::Failed(test), .. } => {
                if let Test::ExitTime(fraction) = tables.tests[test.index()] {
                    witness.stirred |= matches!(
                        tables.animation.gate(state, fraction),
                        Gate::EachLap { .. } | Gate::Phase(_)
                    );
                }
            }
            Note::Moving { left, target, .. } => {
                self.news.moves.push((self.instance, [left, target]))
            }
            Note::Refaded(property, fade) => witness.refades.push((property, fade)),
            Note::Held(_) => witness.particular = true,
            _ => {}
        }
    }
}
