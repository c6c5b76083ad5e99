//! Calls on a loaded chart.
//!
//! Sends and updates use a copy of the engine that is specialised for the host and for the features
//! the chart needs. Other calls, and all calls in a debug build, share one copy compiled with this crate.

use kinestate_core::tables::{EventIndex, Features, TableSource};
use kinestate_core::time::Micros;
use kinestate_core::{Call, CallKind, EventFields, Report};

use super::host::{Host, HostHooks};
use crate::any::KnownStorage;
use crate::chart::{Chart, LoadedTables};

/// Tables that are known to use only `FEATURES`, so that the code for the rest is compiled out.
#[derive(Clone, Copy)]
struct LimitedTables<'a, const FEATURES: u64>(&'a LoadedTables);

impl<const FEATURES: u64> TableSource for LimitedTables<'_, FEATURES> {
    type Storage = kinestate_compiler::Owned;
    const FEATURES: Features = Features(FEATURES);

    #[inline(always)]
    fn tables<'t>(self) -> &'t LoadedTables
    where
        Self: 't,
    {
        self.0
    }
}

const FLAT: u64 = Features::NUMBERS.0;
const NESTED: u64 = FLAT | Features::NESTING.0;
const FADING: u64 = FLAT | Features::TRIGGERS.0 | Features::PROPERTIES.0;
const ANY: u64 = Features::ALL.0;

macro_rules! calls {
    ($($call:ident, $kind:ident($($argument:ident: $type:ty),*);)*) => {$(
        #[inline(always)]
        pub(crate) fn $call<H: Host + ?Sized>(chart: &Chart, store: &mut [u8], $($argument: $type,)* host: &mut H) -> Report {
            // The compiler knows that the tables and the store do not alias only if they are parameters.
            // Otherwise it reloads the tables after every write to the store.
            #[inline(never)]
            fn within<const FEATURES: u64, H: Host + ?Sized>(tables: &LoadedTables, store: &mut [u8], $($argument: $type,)* chart: &Chart, host: &mut H) -> Report {
                Call::new(LimitedTables::<FEATURES>(tables), store, &mut HostHooks { chart, host }).$call($($argument),*)
            }
            let tables = chart.tables();
            if const { cfg!(debug_assertions) } {
                KnownStorage::call(tables, store, &mut HostHooks { chart, host }, CallKind::$kind($($argument),*))
            } else if tables.features.within(Features(FLAT)) {
                within::<FLAT, H>(tables, store, $($argument,)* chart, host)
            } else if tables.features.within(Features(NESTED)) {
                within::<NESTED, H>(tables, store, $($argument,)* chart, host)
            } else if tables.features.within(Features(FADING)) {
                within::<FADING, H>(tables, store, $($argument,)* chart, host)
            } else {
                within::<ANY, H>(tables, store, $($argument,)* chart, host)
            }
        }
    )*};
}

calls! {
    send, Send(event: EventIndex, fields: EventFields);
    update, Update(dt: Micros);
}
