//! The one engine that all generated machines share in a debug build.
//!
//! An engine of its own for each machine is what makes it as fast as a `match`, but it takes seconds
//! to compile. Nothing here is generic, so it is compiled once, with this crate.

use kinestate_core::tables::{EventId, StateId, Static, Tables};
use kinestate_core::time::Micros;
use kinestate_core::{Call, Hooks, Report};

type Chart = &'static Tables<Static>;

/// A [`Call`] on any machine, with any host.
pub struct SharedCall<'a>(Call<'a, Chart, [u8], dyn Hooks<Chart, [u8]> + 'a>);

macro_rules! calls {
    ($($call:ident($($argument:ident: $type:ty)?) $(-> $answer:ty)?;)*) => {$(
        #[doc = concat!("As [`Call::", stringify!($call), "`].")]
        #[inline(never)]
        pub fn $call(self $(, $argument: $type)?) $(-> $answer)? {
            self.0.$call($($argument)?)
        }
    )*};
}

impl<'a> SharedCall<'a> {
    /// As [`Call::new`].
    pub fn new(
        chart: Chart,
        store: &'a mut [u8],
        hooks: &'a mut (dyn Hooks<Chart, [u8]> + 'a),
    ) -> Self {
        Self(Call::new(chart, store, hooks))
    }

    calls! {
        start() -> Report;
        update(dt: Micros) -> Report;
        send(event: EventId) -> Report;
        request(state: StateId) -> Report;
        restart(state: StateId) -> Report;
        stop();
    }
}
