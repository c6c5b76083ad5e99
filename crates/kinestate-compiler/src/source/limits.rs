//! Size limits on files. A file past one is rejected early, with an error that names the limit.

/// The bytes of one file, and of a machine with its params filled in and each inclusion counted.
pub const FILE_BYTES: usize = 16 << 20;
/// The bytes of JSON in a glTF model. The meshes of a `.glb` lie outside that, and are not read.
pub const MODEL_BYTES: usize = 256 << 20;
/// How deep blends nest, counting the state's.
pub const BLEND_DEPTH: usize = 4;
/// How long a chain of timelines with a `base` is.
pub const BASE_DEPTH: usize = 32;
/// The frames that one tag of a sheet plays, with its repeats.
pub const TAG_FRAMES: usize = 100_000;
/// The keys that all tags come to, and the channels and cues that all timelines take from a `base`.
pub const DERIVED_ENTRIES: usize = 4_000_000;
/// The states of a machine.
pub const STATES: usize = 20_000;
/// The transitions of a machine.
pub const TRANSITIONS: usize = 60_000;
/// How deep states nest.
pub const STATE_DEPTH: usize = 32;
/// How deep files include each other.
pub const INCLUDE_DEPTH: usize = 32;
/// The values of an enum.
pub const ENUM_VALUES: usize = 4096;
/// How deep parentheses and prefix operators nest in an expression.
pub const EXPRESSION_DEPTH: usize = 64;
/// The total bytes of all paths in one file. Each repeats its ancestors' names, so this can far exceed
/// the file's size.
pub const PATH_BYTES: usize = 64 << 20;
/// The channels of each region's timelines, summed over the regions.
pub const REGION_CHANNELS: usize = 4_000_000;
/// The repeats of one `update` line in a scenario.
pub const REPEATS: u32 = 10_000_000;
/// The errors, and the warnings, reported for one file.
pub const DIAGNOSTICS: usize = 10_000;
