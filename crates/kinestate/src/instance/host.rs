//! The game's side of a call.

use std::time::Duration;

use kinestate_core::tables::{ActionIndex, CueIndex, GuardIndex, StateIndex, TableSource};
use kinestate_core::time::Micros;
use kinestate_core::{Handle, Hooks, TraceEvent};

use super::context::Context;
use super::sleep::SleepWatch;
use crate::Cue;
use crate::chart::Chart;
use crate::chart::named::{Action, Guard, Named, State};

/// The game's callbacks for a machine. Every method has a default, and `()` is a host with only those.
///
/// A host is passed to each call and never stored, so it can borrow the whole game.
///
/// ```
/// use kinestate::{Action, Chart, Context, Guard, Host, Instance, Outcome};
///
/// struct Player { keys: u32 }
///
/// impl Host for Player {
///     fn guard(&mut self, guard: Guard<'_>, _: &Context<'_>) -> bool {
///         guard == "has_key" && self.keys > 0
///     }
///
///     fn action(&mut self, action: Action<'_>, _: &mut Context<'_>) {
///         if action == "use_key" {
///             self.keys -= 1;
///         }
///     }
/// }
///
/// let chart: Chart = r#"{"states": {
///     "locked": {"transitions": [
///         {"event": "OPEN", "when": "has_key()", "actions": ["do use_key"], "target": "open"}
///     ]},
///     "open": {}
/// }}"#.parse()?;
/// let (mut door, mut player) = (Instance::new(&chart), Player { keys: 0 });
/// door.start(&mut player);
/// assert_eq!(door.send("OPEN", &mut player)?.outcome, Outcome::ConditionDenied);
/// player.keys = 1;
/// assert_eq!(door.send("OPEN", &mut player)?.outcome, Outcome::Taken);
/// assert_eq!(door.send("OPEN", &mut player)?.outcome, Outcome::NotInTable);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[expect(unused_variables, reason = "the names document the default methods")]
pub trait Host {
    /// `state` has become active, at time zero. Its `onEnter` comes next.
    fn enter(&mut self, state: State<'_>, context: &mut Context<'_>) {}

    /// `state` is being exited, and still has its time. Its `onExit` comes next.
    fn exit(&mut self, state: State<'_>, context: &mut Context<'_>) {}

    /// `state` is being suspended by a `push`.
    fn suspend(&mut self, state: State<'_>, context: &mut Context<'_>) {}

    /// `state` is active again after a `__pop__`.
    fn resume(&mut self, state: State<'_>, context: &mut Context<'_>) {}

    /// `state` was active for `dt`, which its time already includes. The update's pass comes later.
    fn update(&mut self, state: State<'_>, dt: Duration, context: &mut Context<'_>) {}

    /// Answers `name()` in an expression. The default is false.
    fn guard(&mut self, guard: Guard<'_>, context: &Context<'_>) -> bool {
        false
    }

    /// Performs `do NAME`.
    fn action(&mut self, action: Action<'_>, context: &mut Context<'_>) {}

    /// A timeline of `state` has reached `cue`.
    fn cue(&mut self, cue: Cue<'_>, state: State<'_>, context: &mut Context<'_>) {}

    /// Receives the engine's trace events. For Kinestate's own tools. Where `update` and `send` take a
    /// shortcut, it gets only those about changes of state.
    #[doc(hidden)]
    #[inline(always)]
    fn observe(&mut self, event: TraceEvent) {}

    /// As [`cue`](Self::cue), by index. For Kinestate's own tools.
    #[doc(hidden)]
    #[inline(always)]
    fn observe_cue(&mut self, cue: CueIndex, state: StateIndex) {}
}

impl Host for () {}

/// Forwards the core's hooks to a host, turning indices into named items.
pub(crate) struct HostHooks<'a, H: ?Sized> {
    pub(crate) chart: &'a Chart,
    pub(crate) host: &'a mut H,
    /// `None` unless the call is an update after which the instance may sleep.
    pub(crate) sleep: Option<&'a mut SleepWatch>,
}

impl<'a, H: ?Sized> HostHooks<'a, H> {
    #[inline(always)]
    pub(crate) fn new(chart: &'a Chart, host: &'a mut H) -> Self {
        Self { chart, host, sleep: None }
    }

    #[inline(always)]
    fn split<'s, T: TableSource>(
        &'s mut self,
        handle: Handle<'s, T, [u8]>,
    ) -> (&'s mut H, &'s Chart, Context<'s>) {
        (
            self.host,
            self.chart,
            Context { chart: self.chart, handle: handle.through(self.chart.tables()) },
        )
    }
}

macro_rules! state_hooks {
    ($($hook:ident),*) => {$(
        #[inline(always)]
        fn $hook(&mut self, state: StateIndex, handle: Handle<'_, T, [u8]>) {
            let (host, chart, mut context) = self.split(handle);
            host.$hook(Named::new(chart, state), &mut context);
        }
    )*};
}

impl<T: TableSource, H: Host + ?Sized> Hooks<T, [u8]> for HostHooks<'_, H> {
    state_hooks!(enter, exit, suspend, resume);

    #[inline(always)]
    fn update(&mut self, state: StateIndex, dt: Micros, handle: Handle<'_, T, [u8]>) {
        let (host, chart, mut context) = self.split(handle);
        host.update(Named::new(chart, state), Duration::from_micros(dt), &mut context);
    }

    #[inline(always)]
    fn guard(&mut self, guard: GuardIndex, handle: Handle<'_, T, [u8]>) -> bool {
        let (host, chart, context) = self.split(handle);
        host.guard(Named::new(chart, guard), &context)
    }

    #[inline(always)]
    fn action(&mut self, action: ActionIndex, handle: Handle<'_, T, [u8]>) {
        let (host, chart, mut context) = self.split(handle);
        host.action(Named::new(chart, action), &mut context);
    }

    #[inline]
    fn cue(&mut self, cue: CueIndex, state: StateIndex, handle: Handle<'_, T, [u8]>) {
        let (host, chart, mut context) = self.split(handle);
        host.observe_cue(cue, state);
        host.cue(Cue::of(&chart.tables().animation, cue), Named::new(chart, state), &mut context);
    }

    #[inline(always)]
    fn observe(&mut self, event: TraceEvent) {
        if let Some(sleep) = &mut self.sleep {
            sleep.observe(self.chart.tables(), event);
        }
        self.host.observe(event);
    }
}
