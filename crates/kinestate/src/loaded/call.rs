//! Sends and updates on a loaded chart, each through the leanest copy of the engine that fits it.

use kinestate_core::tables::{EventId, Features, Source};
use kinestate_core::time::Micros;
use kinestate_core::{Call, Report};

use super::Tables;
use super::chart::Chart;
use super::host::{Adapter, Host};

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
const ANY: u16 = Features::ALL.0;

macro_rules! calls {
    ($($call:ident($argument:ty);)*) => {$(
        #[inline(always)]
        pub(super) fn $call<H: Host + ?Sized>(chart: &Chart, store: &mut [u8], argument: $argument, host: &mut H) -> Report {
            // Only as parameters are the tables and the store known not to overlap. Without that,
            // every write to the store would have the tables read again.
            #[inline(never)]
            fn within<const FEATURES: u16, H: Host + ?Sized>(tables: &Tables, store: &mut [u8], argument: $argument, chart: &Chart, host: &mut H) -> Report {
                Call::new(Within::<FEATURES>(tables), store, &mut Adapter { chart, host }).$call(argument)
            }
            let tables = chart.tables();
            if tables.features.within(Features(FLAT)) {
                within::<FLAT, H>(tables, store, argument, chart, host)
            } else if tables.features.within(Features(NESTED)) {
                within::<NESTED, H>(tables, store, argument, chart, host)
            } else {
                within::<ANY, H>(tables, store, argument, chart, host)
            }
        }
    )*};
}

calls! {
    send(EventId);
    update(Micros);
}
