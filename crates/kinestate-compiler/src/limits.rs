//! How large an input may be. Past a limit the refusal is quick, and names it.

/// The bytes of one file.
pub const FILE_BYTES: usize = 16 << 20;
/// The states of a machine.
pub const STATES: usize = 20_000;
/// The transitions of a machine.
pub const TRANSITIONS: usize = 60_000;
/// How deep states nest.
pub const STATE_DEPTH: usize = 32;
/// How deep parentheses and prefix operators nest in an expression.
pub const EXPRESSION_DEPTH: usize = 64;
/// The bytes of all paths in one file, which repeat the names of what lies around them.
pub const PATH_BYTES: usize = 64 << 20;
/// The channels of each region's timelines, summed over the regions.
pub const REGION_CHANNELS: usize = 4_000_000;
/// The repeats of one `update` line in a scenario.
pub const REPEATS: u32 = 10_000_000;
/// The errors, and the warnings, reported for one file.
pub const DIAGNOSTICS: usize = 10_000;
