//! Recording what a game does in its hooks, so that a call can be made again without calling them twice.

use std::cell::RefCell;
use std::ops::Range;
use std::time::Duration;

use kinestate_core::HookCall;

use super::{CrowdHost, InstanceId};
use crate::{Action, Context, Cue, Guard, State};

reused! {
    /// What a game did in the hooks of one call.
    #[derive(Default)]
    pub(super) struct Transcript {
        /// Each with the number of hooks that came before its own.
        calls: Vec<(usize, HookCall)>,
        /// How many hooks there were.
        hooks: usize,
    }
}

impl Transcript {
    /// Whether any hook set or asked for something.
    pub(super) fn has_calls(&self) -> bool {
        !self.calls.is_empty()
    }

    pub(super) fn record<'a, H: ?Sized>(&'a mut self, game: &'a mut H) -> RecordingHost<'a, H> {
        self.calls.clear();
        self.hooks = 0;
        RecordingHost { game, transcript: self }
    }

    /// `game` must be the host that was recorded. Only its hooks after the recorded ones are called.
    pub(super) fn replay<'a, H: ?Sized>(&'a self, game: &'a mut H) -> Replay<'a, H> {
        Replay { game, calls: &self.calls, hooks: 0..self.hooks }
    }
}

pub(super) struct RecordingHost<'a, H: ?Sized> {
    game: &'a mut H,
    transcript: &'a mut Transcript,
}

impl<H: ?Sized> RecordingHost<'_, H> {
    #[inline(always)]
    fn hook(&mut self, context: &mut Context<'_>, hook: impl FnOnce(&mut H, &mut Context<'_>)) {
        let (calls, number) = (RefCell::new(&mut self.transcript.calls), self.transcript.hooks);
        let listener = |call| calls.borrow_mut().push((number, call));
        hook(
            self.game,
            &mut Context { chart: context.chart, handle: context.handle.with_listener(&listener) },
        );
        self.transcript.hooks += 1;
    }
}

pub(super) struct Replay<'a, H: ?Sized> {
    game: &'a mut H,
    calls: &'a [(usize, HookCall)],
    /// The numbers of the recorded hooks that are still to come.
    hooks: Range<usize>,
}

impl<H: ?Sized> Replay<'_, H> {
    fn hook(&mut self, context: &mut Context<'_>, hook: impl FnOnce(&mut H, &mut Context<'_>)) {
        let Some(current) = self.hooks.next() else { return hook(self.game, context) };
        while let [(number, call), rest @ ..] = self.calls
            && *number == current
        {
            context.make_call(*call);
            self.calls = rest;
        }
    }
}

macro_rules! host {
    ($host:ident) => {
        host! {
            $host:
            enter(state: State<'_>);
            exit(state: State<'_>);
            suspend(state: State<'_>);
            resume(state: State<'_>);
            update(state: State<'_>, dt: Duration);
            action(action: Action<'_>);
            cue(cue: Cue<'_>, state: State<'_>);
        }
    };
    ($host:ident: $($hook:ident($($argument:ident: $type:ty),*);)*) => {
        impl<H: CrowdHost + ?Sized> CrowdHost for $host<'_, H> {
            fn has_state_hooks(&self) -> bool {
                self.game.has_state_hooks()
            }

            fn has_cue_hook(&self) -> bool {
                self.game.has_cue_hook()
            }

            // A step asks no guard, so none comes among the hooks that are replayed.
            fn guard(&mut self, id: InstanceId, guard: Guard<'_>, context: &Context<'_>) -> bool {
                self.game.guard(id, guard, context)
            }

            $(
                #[inline(always)]
                fn $hook(&mut self, id: InstanceId, $($argument: $type,)* context: &mut Context<'_>) {
                    self.hook(context, |game, context| game.$hook(id, $($argument,)* context));
                }
            )*
        }
    };
}

host!(RecordingHost);
host!(Replay);
