//! Calling a game's hooks for a step.
//!
//! A hook sees only logic, and most hooks change nothing. So they get an update of the logic alone, and the
//! step does the rest. If a hook did set or ask for something, the whole update is made again, with a host
//! that repeats what the game did.

use std::cell::RefCell;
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
        answers: Vec<bool>,
    }
}

impl Transcript {
    /// Whether any hook set or asked for something.
    pub(super) fn has_calls(&self) -> bool {
        !self.calls.is_empty()
    }

    pub(super) fn record<'a, H: ?Sized>(&'a mut self, game: &'a mut H) -> Recording<'a, H> {
        self.calls.clear();
        self.answers.clear();
        Recording { game, transcript: self, hooks: 0 }
    }

    /// `game` must be the host that was recorded. Its hooks are not called.
    pub(super) fn replay(&self, game: &(impl CrowdHost + ?Sized)) -> Replay<'_> {
        let (calls, answers) = (&self.calls[..], self.answers.iter());
        Replay {
            calls,
            answers,
            hooks: 0,
            has_state_hooks: game.has_state_hooks(),
            has_cue_hook: game.has_cue_hook(),
        }
    }
}

pub(super) struct Recording<'a, H: ?Sized> {
    game: &'a mut H,
    transcript: &'a mut Transcript,
    hooks: usize,
}

impl<H: ?Sized> Recording<'_, H> {
    #[inline(always)]
    fn hook(&mut self, context: &mut Context<'_>, hook: impl FnOnce(&mut H, &mut Context<'_>)) {
        let (calls, number) = (RefCell::new(&mut self.transcript.calls), self.hooks);
        let listener = |call| calls.borrow_mut().push((number, call));
        hook(
            self.game,
            &mut Context { chart: context.chart, handle: context.handle.with_listener(&listener) },
        );
        self.hooks += 1;
    }
}

pub(super) struct Replay<'a> {
    calls: &'a [(usize, HookCall)],
    answers: std::slice::Iter<'a, bool>,
    hooks: usize,
    has_state_hooks: bool,
    has_cue_hook: bool,
}

impl Replay<'_> {
    fn hook(&mut self, context: &mut Context<'_>) {
        while let [(number, call), rest @ ..] = self.calls
            && *number == self.hooks
        {
            context.make_call(*call);
            self.calls = rest;
        }
        self.hooks += 1;
    }
}

macro_rules! hosts {
    ($($hook:ident($($argument:ident: $type:ty),*);)*) => {
        impl<H: CrowdHost + ?Sized> CrowdHost for Recording<'_, H> {
            fn has_state_hooks(&self) -> bool {
                self.game.has_state_hooks()
            }

            fn has_cue_hook(&self) -> bool {
                self.game.has_cue_hook()
            }

            fn guard(&mut self, id: InstanceId, guard: Guard<'_>, context: &Context<'_>) -> bool {
                *self.transcript.answers.push_mut(self.game.guard(id, guard, context))
            }

            $(
                #[inline(always)]
                fn $hook(&mut self, id: InstanceId, $($argument: $type,)* context: &mut Context<'_>) {
                    self.hook(context, |game, context| game.$hook(id, $($argument,)* context));
                }
            )*
        }

        impl CrowdHost for Replay<'_> {
            fn has_state_hooks(&self) -> bool {
                self.has_state_hooks
            }

            fn has_cue_hook(&self) -> bool {
                self.has_cue_hook
            }

            fn guard(&mut self, _: InstanceId, _: Guard<'_>, _: &Context<'_>) -> bool {
                self.answers.next() == Some(&true)
            }

            $(
                fn $hook(&mut self, _: InstanceId, $(_: $type,)* context: &mut Context<'_>) {
                    self.hook(context);
                }
            )*
        }
    };
}

hosts! {
    enter(state: State<'_>);
    exit(state: State<'_>);
    suspend(state: State<'_>);
    resume(state: State<'_>);
    update(state: State<'_>, dt: Duration);
    action(action: Action<'_>);
    cue(cue: Cue<'_>, state: State<'_>);
}
