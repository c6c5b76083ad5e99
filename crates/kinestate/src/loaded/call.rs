//! Calls on a loaded chart.
//!
//! Sends and updates go through a copy of the engine that is made for the host, the leanest that fits
//! the chart. The other calls, and all in a debug build, share one that is compiled with this crate.

use kinestate_core::tables::{EventId, Features, Source};
use kinestate_core::time::Micros;
use kinestate_core::{Call, Hooks, Order, Report};

use super::Tables;
use super::chart::Chart;
use super::host::{Adapter, Host};

#[inline(never)]
pub(super) fn shared<'t>(
    tables: &'t Tables,
    store: &mut [u8],
    hooks: &mut dyn Hooks<&'t Tables, [u8]>,
    order: Order,
) -> Report {
    Call::new(tables, store, hooks).make(order)
}

/// Tables that are known to use no rules but `FEATURES`.
#[derive(Clone, Copy)]
struct Within<'a, const FEATURES: u16>(&'a Tables);

impl<const FEATURES: u16> Source for Within<'_, FEATURES> {
    type Lists = kinestate_compiler::Owned;
    const FEATURES: Features = Features(FEATURES);

    #[inline(always)]
    fn tables<'t>(self) -> &'t Tables
    where
        Self: 't,
    {
        self.0
    }
}

const FLAT: u16 = Features::NUMBERS.0;
const NESTED: u16 = FLAT | Features::NESTING.0;
const FADING: u16 = FLAT | Features::TRIGGERS.0 | Features::PROPERTIES.0;
const ANY: u16 = Features::ALL.0;

macro_rules! calls {
    ($($call:ident, $order:ident($argument:ty);)*) => {$(
        #[inline(always)]
        pub(super) fn $call<H: Host + ?Sized>(chart: &Chart, store: &mut [u8], argument: $argument, host: &mut H) -> Report {
            // Only as parameters are the tables and the store known not to overlap. Without that,
            // every write to the store would have the tables read again.
            #[inline(never)]
            fn within<const FEATURES: u16, H: Host + ?Sized>(tables: &Tables, store: &mut [u8], argument: $argument, chart: &Chart, host: &mut H) -> Report {
                Call::new(Within::<FEATURES>(tables), store, &mut Adapter { chart, host }).$call(argument)
            }
            let tables = chart.tables();
            if const { cfg!(debug_assertions) } {
                shared(tables, store, &mut Adapter { chart, host }, Order::$order(argument))
            } else if tables.features.within(Features(FLAT)) {
                within::<FLAT, H>(tables, store, argument, chart, host)
            } else if tables.features.within(Features(NESTED)) {
                within::<NESTED, H>(tables, store, argument, chart, host)
            } else if tables.features.within(Features(FADING)) {
                within::<FADING, H>(tables, store, argument, chart, host)
            } else {
                within::<ANY, H>(tables, store, argument, chart, host)
            }
        }
    )*};
}

calls! {
    send, Send(EventId);
    update, Update(Micros);
}
