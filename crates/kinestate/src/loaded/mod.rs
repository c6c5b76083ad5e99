//! Charts that are compiled at run time, and their instances.

mod call;
pub(crate) mod chart;
pub(crate) mod context;
#[cfg(feature = "crowd")]
pub(crate) mod crowd;
pub(crate) mod held;
pub(crate) mod host;
pub(crate) mod id;
pub(crate) mod instance;
pub(crate) mod loader;
pub(crate) mod named;
mod reading;
pub(crate) mod rollback;

type Tables = kinestate_core::tables::Tables<kinestate_compiler::Owned>;
