//! The one engine that all generated machines share in a debug build.
//!
//! An engine of its own for each machine is what makes it as fast as a `match`, but it takes seconds
//! to compile. This one is not generic, so it is compiled once, with this crate.

use kinestate_core::tables::{Static, Tables};
use kinestate_core::{Call, Hooks, Order, Report};

type Chart = &'static Tables<Static>;

/// Makes a call on any machine, with any host.
#[inline(never)]
pub fn make(
    chart: Chart,
    store: &mut [u8],
    hooks: &mut dyn Hooks<Chart, [u8]>,
    order: Order,
) -> Report {
    Call::new(chart, store, hooks).make(order)
}
