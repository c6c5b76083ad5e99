//! The host trait of a generated machine, and the context that its hooks get.

/// Declares `$host` and `$context`, and joins them to the engine's hooks.
#[doc(hidden)]
#[macro_export]
macro_rules! __typed_host {
    (
        $vis:vis trait $host:ident for $machine:ident {
            state: $state:ident, event: $event:ident, context: $context:ident,
            waiting: $waiting:expr,
            guards: [$(
                $guard_id:literal $guard:ident $guard_doc:literal
                ($($guard_field:ident: $guard_type:ty),*) [$guard_event:pat]
            )*],
            actions: [$(
                $action_id:literal $action:ident $action_doc:literal
                ($($action_field:ident: $action_type:ty),*) [$action_event:pat]
            )*],
        }
    ) => {
        #[doc = ::core::concat!("What [`", ::core::stringify!($machine), "`] tells and asks the game.")]
        ///
        /// The hooks have defaults. Guards and actions have none, so none can be forgotten.
        #[allow(unused_variables, clippy::ptr_arg, clippy::borrowed_box)]
        $vis trait $host {
            /// `state` has become active, at time zero. Its own `enter` commands come next.
            fn enter(&mut self, state: $state, context: &mut $context<'_>) {}

            /// `state` is being exited, and still has its time. Its own `exit` commands come next.
            fn exit(&mut self, state: $state, context: &mut $context<'_>) {}

            /// `state` is being suspended by a `push`.
            fn suspend(&mut self, state: $state, context: &mut $context<'_>) {}

            /// `state` is active again after a `pop`.
            fn resume(&mut self, state: $state, context: &mut $context<'_>) {}

            /// `state` was active for `dt`, which its time already includes. The pass comes later.
            fn update(&mut self, state: $state, dt: ::core::time::Duration, context: &mut $context<'_>) {}

            /// A timeline of `state` has reached `cue`.
            fn cue(&mut self, cue: $crate::Cue<'static>, state: $state, context: &mut $context<'_>) {}

            $(#[doc = $guard_doc] fn $guard(&mut self, $($guard_field: &$guard_type,)* context: &$context<'_>) -> bool;)*

            $(#[doc = $action_doc] fn $action(&mut self, $($action_field: &$action_type,)* context: &mut $context<'_>);)*
        }

        #[doc = ::core::concat!("A hook's view of its [`", ::core::stringify!($machine), "`].")]
        ///
        /// Inputs change at once. Sends, requests and restarts wait, and each runs as a round of its
        /// own when the current one has ended, so a hook can never re-enter the machine.
        $vis struct $context<'a> {
            handle: $crate::__private::Handle<'a, $crate::__private::Constant<$machine>, [u8]>,
            event: Option<&'a $event>,
            waiting: &'a mut $crate::__private::EventQueue<$event, { $waiting }>,
        }

        #[allow(dead_code, unreachable_code, unused_variables)]
        impl<'a> $context<'a> {
            /// The event of the current round, with its data, if the round has one.
            #[inline]
            pub fn event(&self) -> Option<&'a $event> {
                self.event
            }

            /// The outermost state that the current transition leaves.
            #[inline]
            pub fn source(&self) -> Option<$state> {
                self.handle.source().map($state::of)
            }

            /// The state that the current transition targets or resumes.
            #[inline]
            pub fn target(&self) -> Option<$state> {
                self.handle.target().map($state::of)
            }

            /// Queues `event`. Its data is kept on the stack of the current call.
            #[inline]
            pub fn send(&mut self, event: $event) -> $crate::Queued {
                let queued = self.handle.send(event.id(), event.__fields());
                if queued == $crate::Queued::Waiting && $event::__of(event.id(), $crate::__private::EventFields::NONE).is_none() {
                    self.waiting.push(event);
                }
                queued
            }

            /// Queues a move to `state`. It replaces any queued request for the same region.
            #[inline]
            pub fn request(&mut self, state: impl Into<$state>) -> $crate::Queued {
                self.handle.request(state.into().id())
            }

            /// Queues an exit and re-entry of `state`.
            #[inline]
            pub fn restart(&mut self, state: impl Into<$state>) -> $crate::Queued {
                self.handle.restart(state.into().id())
            }

            $crate::__typed_reading!($machine, $state);

            #[inline(always)]
            fn __machine(&self) -> $crate::__private::RawMachine<$crate::__private::Constant<$machine>, &[u8]> {
                self.handle.machine()
            }

            #[inline(always)]
            fn __writer(&mut self) -> &mut $crate::__private::Handle<'a, $crate::__private::Constant<$machine>, [u8]> {
                &mut self.handle
            }
        }

        impl ::core::fmt::Debug for $context<'_> {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.write_str(::core::concat!(::core::stringify!($context), " "))?;
                f.debug_list().entries(self.active_states()).finish()
            }
        }

        #[allow(unreachable_code, unused_variables, unused_mut, non_shorthand_field_patterns)]
        const _: () = {
            use $crate::__private::{Bytes as __Bytes, Handle as __Handle, tables as __tables};

            struct __Adapter<'a, H: ?Sized> {
                host: &'a mut H,
                event: Option<$event>,
                /// Whether `event` was queued, and so is rebuilt from its fields if it can be.
                was_queued: bool,
                waiting: $crate::__private::EventQueue<$event, { $waiting }>,
            }

            impl $machine {
                #[inline(always)]
                fn __adapter<H: $host + ?Sized>(host: &mut H, event: Option<$event>) -> __Adapter<'_, H> {
                    __Adapter { host, event, was_queued: false, waiting: $crate::__private::EventQueue::EMPTY }
                }
            }

            impl<H: ?Sized> __Adapter<'_, H> {
                #[inline(always)]
                fn split<'a, T: __tables::TableSource, S: __Bytes + ?Sized>(&'a mut self, handle: __Handle<'a, T, S>) -> (&'a mut H, $context<'a>) {
                    let handle = handle.through($crate::__private::Constant::IT);
                    (self.host, $context { handle, event: self.event.as_ref(), waiting: &mut self.waiting })
                }
            }

            impl<T: __tables::TableSource, S: __Bytes + ?Sized, H: $host + ?Sized> $crate::__private::Hooks<T, S> for __Adapter<'_, H> {
                $crate::__typed_host!(@hooks $state: enter exit suspend resume);

                #[inline(always)]
                fn update(&mut self, state: __tables::StateIndex, dt: u64, handle: __Handle<'_, T, S>) {
                    let (host, mut context) = self.split(handle);
                    host.update($state::of(state), ::core::time::Duration::from_micros(dt), &mut context);
                }

                #[inline(always)]
                fn guard(&mut self, guard: __tables::GuardIndex, handle: __Handle<'_, T, S>) -> bool {
                    let (host, context) = self.split(handle);
                    match (guard.0, context.event) {
                        $(($guard_id, $guard_event) => H::$guard(host, $($guard_field,)* &context),)*
                        _ => false,
                    }
                }

                #[inline(always)]
                fn action(&mut self, action: __tables::ActionIndex, handle: __Handle<'_, T, S>) {
                    let (host, mut context) = self.split(handle);
                    match (action.0, context.event) {
                        $(($action_id, $action_event) => H::$action(host, $($action_field,)* &mut context),)*
                        _ => {}
                    }
                }

                #[inline]
                fn cue(&mut self, cue: __tables::CueIndex, state: __tables::StateIndex, handle: __Handle<'_, T, S>) {
                    let cue = $crate::Cue::of(&<$machine as $crate::__private::Definition>::TABLES.animation, cue);
                    let (host, mut context) = self.split(handle);
                    host.cue(cue, $state::of(state), &mut context);
                }

                #[inline(always)]
                fn observe(&mut self, event: $crate::__private::TraceEvent) {
                    use $crate::__private::{EventFields, EventQueue, TraceEvent, Round};
                    match event {
                        // The event that the call was made with is already set.
                        TraceEvent::Round(Round::Event(id)) if self.event.is_none() => {
                            self.event = $event::__of(id, EventFields::NONE).or_else(|| self.waiting.pop());
                            self.was_queued = true;
                        }
                        TraceEvent::Fields(fields) if self.was_queued => {
                            self.event = self.event.take().map(|it| $event::__of(it.id(), fields).unwrap_or(it));
                        }
                        TraceEvent::RoundEnded(_) => self.event = None,
                        TraceEvent::Overflow => self.waiting = EventQueue::EMPTY,
                        _ => {}
                    }
                }
            }
        };
    };
    (@hooks $state:ident: $($hook:ident)*) => {$(
        #[inline(always)]
        fn $hook(&mut self, state: __tables::StateIndex, handle: __Handle<'_, T, S>) {
            let (host, mut context) = self.split(handle);
            host.$hook($state::of(state), &mut context);
        }
    )*};
}
