//! The methods of a generated instance.

/// Declares the instance type `$machine`.
#[doc(hidden)]
#[macro_export]
macro_rules! __typed_instance {
    (
        $(#[$attribute:meta])*
        $vis:vis struct $machine:ident {
            state: $state:ident, event: $event:ident, property: $property:ident, host: $host:ident,
            size: $size:literal, texts: $texts:literal, blank: $blank:expr,
            transitions: $transitions:literal, file: $file:literal, names: $names:expr,
        }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Copy)]
        $vis struct $machine {
            store: $crate::__private::Block<$size>,
            texts: [&'static str; $crate::__private::places($texts)],
        }

        #[allow(dead_code, unreachable_code, unused_variables)]
        impl $machine {
            /// The machine as the text of a machine file, which every `kinestate` command takes.
            /// Like every name, it is linked only if it is used.
            pub const JSON: &'static str = $file;

            /// The most transitions that one round can inspect.
            pub const MAX_ROWS_PER_ROUND: usize = $transitions;

            /// The most transitions that one call can inspect: an update is two full chains.
            pub const MAX_ROWS_PER_CALL: usize = 2 * $crate::__private::MAX_ROUNDS * $transitions;

            /// An instance that has not started, with its inputs at their defaults.
            pub const fn new() -> Self {
                Self { store: $crate::__private::Block($blank), texts: [""; $crate::__private::places($texts)] }
            }

            /// Enters the initial states. It is refused while running.
            #[inline]
            pub fn start(&mut self, host: &mut (impl $host + ?Sized)) -> $crate::Report {
                $crate::__typed_call!(self, Self::__adapter(host, None), start, Start)
            }

            /// Advances time by `dt`, reports cues, calls the `update` hooks, and makes one pass.
            #[inline]
            pub fn update(&mut self, dt: ::core::time::Duration, host: &mut (impl $host + ?Sized)) -> $crate::Report {
                $crate::__typed_call!(self, Self::__adapter(host, None), update, Update($crate::__private::time::delta(dt)))
            }

            /// Makes one pass for `event`, at once. An event that no transition takes is not kept.
            #[inline]
            pub fn send(&mut self, event: $event, host: &mut (impl $host + ?Sized)) -> $crate::Report {
                let (id, fields) = (event.id(), event.__fields());
                $crate::__typed_call!(self, Self::__adapter(host, Some(event)), send, Send(id, fields))
            }

            /// Goes to `state` regardless of the transitions, unless it is already active.
            #[inline]
            pub fn request(&mut self, state: impl Into<$state>, host: &mut (impl $host + ?Sized)) -> $crate::Report {
                $crate::__typed_call!(self, Self::__adapter(host, None), request, Request(state.into().id()))
            }

            /// Exits and re-enters `state` with its time back at zero, if it is active.
            #[inline]
            pub fn restart(&mut self, state: impl Into<$state>, host: &mut (impl $host + ?Sized)) -> $crate::Report {
                $crate::__typed_call!(self, Self::__adapter(host, None), restart, Restart(state.into().id()))
            }

            /// Exits every state, with hooks, and then [resets](Self::reset). Anything that the
            /// hooks queue is discarded.
            #[inline]
            pub fn stop(&mut self, host: &mut (impl $host + ?Sized)) {
                $crate::__typed_call!(self, Self::__adapter(host, None), stop, Stop);
            }

            /// Tears down with no hooks: states, history, times and inputs are as new, and `start`
            /// works again. The overflow counter and the values shown stay.
            #[inline]
            pub fn reset(&mut self) {
                self.__writer().reset();
            }

            /// Runs the machine's listeners for a pointer event. They only write inputs.
            #[inline]
            pub fn pointer(&mut self, pointer: $crate::Pointer) {
                self.__writer().pointer(pointer);
            }

            /// Whether it has been started, and not stopped or reset since.
            #[inline]
            pub fn is_running(&self) -> bool {
                self.__machine().is_running()
            }

            /// Whether it is running, and every layer has taken `exit`.
            #[inline]
            pub fn is_finished(&self) -> bool {
                self.__machine().is_finished()
            }

            $crate::__typed_reading!($machine, $state);

            /// The value that `property` shows, or `None` if nothing has given it one.
            #[inline]
            pub fn value(&self, property: $property) -> Option<$crate::Value<'static>> {
                let shown = self.__machine().shown(property.id())?;
                Some($crate::__private::value(<Self as $crate::__private::Definition>::TABLES, |place| self.texts[place], shown))
            }

            /// The properties whose value has changed since this method last reported them.
            #[inline]
            pub fn changed(&mut self) -> impl Iterator<Item = ($property, $crate::Value<'static>)> + '_ {
                let mut next = 0;
                ::core::iter::from_fn(move || {
                    let (property, value) = self.__writer().next_change(next)?;
                    next = property.0 as usize + 1;
                    let tables = <Self as $crate::__private::Definition>::TABLES;
                    Some(($property::of(property), $crate::__private::value(tables, |place| self.texts[place], value)))
                })
            }

            /// Supplies the held value of `property`: its value while no state sets it.
            #[inline]
            pub fn hold(&mut self, property: $property, value: impl Into<$crate::Value<'static>>) -> ::core::result::Result<(), $crate::Error> {
                $crate::__private::hold::<Self>(&mut self.store, &mut self.texts, (property.id(), || property.name()), value.into())
            }

            /// Goes back to `snapshot`, which is any copy of an instance. Unlike an assignment, it makes
            /// [`changed`](Self::changed) give every value again. No hook runs.
            #[inline]
            pub fn restore(&mut self, snapshot: &Self) {
                *self = *snapshot;
                self.__writer().forget_all_reported();
            }

            /// A hash of its whole state, for detecting a desync. It is the same on every platform,
            /// and the same as for a loaded instance of this machine.
            pub fn checksum(&self) -> u64 {
                $crate::__private::checksum(self.__machine(), |place| self.texts[place])
            }

            #[inline(always)]
            fn __machine(&self) -> $crate::__private::RawMachine<$crate::__private::Constant<Self>, &$crate::__private::Block<$size>> {
                $crate::__private::RawMachine::new($crate::__private::Constant::IT, &self.store)
            }

            #[inline(always)]
            fn __writer(&mut self) -> $crate::__private::RawMachine<$crate::__private::Constant<Self>, &mut $crate::__private::Block<$size>> {
                $crate::__private::RawMachine::new($crate::__private::Constant::IT, &mut self.store)
            }

            /// Everything that affects its behaviour, without the record of what `changed` has reported.
            #[inline]
            fn __state(&self) -> (&[u8], &[&'static str]) {
                (&self.store.0[<Self as $crate::__private::Definition>::TABLES.layout.state()], &self.texts)
            }
        }

        impl $crate::__private::Inspect for $machine {
            type Storage = $crate::__private::tables::Static;

            #[inline]
            fn __parts(&self) -> (&$crate::__private::tables::Tables<Self::Storage>, &dyn $crate::__private::ChartNames, &[u8]) {
                const NAMES: $crate::__private::StaticNames = $names;
                (<Self as $crate::__private::Definition>::TABLES, &NAMES, &self.store.0)
            }

            #[inline]
            fn __parts_mut(&mut self) -> (&$crate::__private::tables::Tables<Self::Storage>, &mut [u8]) {
                (<Self as $crate::__private::Definition>::TABLES, &mut self.store.0)
            }

            #[inline]
            fn __text(&self, place: usize) -> &str {
                self.texts[place]
            }

            #[inline]
            fn __overwrite(&mut self, store: &[u8], texts: &dyn Fn(usize) -> $crate::__private::OwnText) {
                self.store.0.copy_from_slice(store);
                self.texts = ::core::array::from_fn(|place| $crate::__private::intern(texts(place)));
            }
        }

        #[allow(unreachable_code, unused_variables)]
        impl $crate::__private::Typed for $machine {
            type Events = $event;
            type States = $state;

            #[inline]
            fn __event_id(event: &$event) -> $crate::__private::tables::EventIndex {
                event.id()
            }

            #[inline]
            fn __event_fields(event: &$event) -> $crate::__private::EventFields {
                event.__fields()
            }

            #[inline]
            fn __event_of(id: $crate::__private::tables::EventIndex, fields: $crate::__private::EventFields) -> Option<$event> {
                $event::__of(id, fields)
            }

            #[inline]
            fn __state_of(id: $crate::__private::tables::StateIndex) -> $state {
                $state::of(id)
            }

            #[inline]
            fn __state_id(state: $state) -> $crate::__private::tables::StateIndex {
                state.id()
            }
        }

        impl<H: $host + ?Sized> $crate::__private::Hosted<H> for $machine {
            type Event = $event;

            fn __with_hooks<R>(&mut self, host: &mut H, event: Option<$event>, call: &mut $crate::__private::EngineCall<'_, Self::Storage, R>) -> R {
                call(<Self as $crate::__private::Definition>::TABLES, &mut self.store.0, &mut Self::__adapter(host, event))
            }
        }

        impl ::core::default::Default for $machine {
            fn default() -> Self {
                Self::new()
            }
        }

        impl ::core::cmp::PartialEq for $machine {
            fn eq(&self, other: &Self) -> bool {
                // A string that is no longer held stays in `texts`, and only the checksum ignores it.
                self.__state() == other.__state() || ($texts > 0 && self.checksum() == other.checksum())
            }
        }

        impl ::core::cmp::Eq for $machine {}

        impl ::core::hash::Hash for $machine {
            fn hash<H: ::core::hash::Hasher>(&self, hasher: &mut H) {
                hasher.write_u64(self.checksum());
            }
        }

        impl ::core::fmt::Debug for $machine {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.write_str(::core::concat!(::core::stringify!($machine), " "))?;
                f.debug_list().entries(self.active_states()).finish()
            }
        }
    };
}

/// Makes a call through the machine's own engine, or through the shared one.
#[doc(hidden)]
#[macro_export]
macro_rules! __typed_call {
    ($instance:ident, $hooks:expr, $call:ident, $kind:ident $(($($argument:expr),*))?) => {{
        let mut hooks = $hooks;
        if const { <Self as $crate::__private::Definition>::OWN_ENGINE } {
            $crate::__private::Call::new($crate::__private::Constant::<Self>::IT, &mut $instance.store, &mut hooks).$call($($($argument),*)?)
        } else {
            let tables = <Self as $crate::__private::Definition>::TABLES;
            $crate::__private::KnownStorage::call(tables, &mut $instance.store.0, &mut hooks, $crate::__private::CallKind::$kind $(($($argument),*))?)
        }
    }};
}

/// The methods that an instance shares with the context of a hook.
#[doc(hidden)]
#[macro_export]
macro_rules! __typed_reading {
    ($machine:ident, $state:ident) => {
        /// The active state of the region whose enum is `R`, which a `match` on the result infers.
        /// `None` if the region has finished, or its owner is not active.
        #[inline]
        pub fn active<R: $crate::RegionState<Machine = $machine>>(&self) -> Option<R> {
            R::from_id(self.__machine().active(R::REGION)?)
        }

        /// The state that the region whose enum is `R` left last.
        #[inline]
        pub fn previous<R: $crate::RegionState<Machine = $machine>>(&self) -> Option<R> {
            R::from_id(self.__machine().previous(R::REGION)?)
        }

        /// Whether `state` is active. A suspended state is not.
        #[inline]
        pub fn is_active(&self, state: impl Into<$state>) -> bool {
            self.__machine().is_active(state.into().id())
        }

        /// The time in `state`, or `None` if it is neither active nor suspended.
        #[inline]
        pub fn time_in(&self, state: impl Into<$state>) -> Option<::core::time::Duration> {
            self.__machine().time_in(state.into().id()).map(::core::time::Duration::from_micros)
        }

        /// Every active state in entry order: outer before inner, earlier layer before later.
        #[inline]
        pub fn active_states(&self) -> impl Iterator<Item = $state> + '_ {
            self.__machine().active_states().map($state::of)
        }

        /// Every suspended state, bottom first, and each before those inside it.
        #[inline]
        pub fn suspended_states(&self) -> impl Iterator<Item = $state> + '_ {
            self.__machine().suspended_states().map($state::of)
        }

        /// How many chains have overflowed, up to 255. A reset keeps the count.
        #[inline]
        pub fn overflows(&self) -> u8 {
            self.__machine().overflows()
        }
    };
}
