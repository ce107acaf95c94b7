//! The sizes past which a run is refused. docs/usage.md lists them.

pub const THREADS: usize = 2_000;
pub const PROCESSES: usize = 200_000;
/// Routes, and the links of an algorithm that talks to everyone, take memory for every pair.
pub const ROUTED_PROCESSES: usize = 2_000;
pub const GROUPS: usize = 1_000_000;
pub const TRIALS: u32 = 10_000;
pub const TRACE_ROWS: usize = 60_000_000;
/// Requests in one trial, where their number is known beforehand.
pub const REQUESTS: u64 = 1_000_000_000;

/// A line of a log or a network, or a row that runs over several.
pub const LINE_BYTES: u64 = 8_000_000;
/// Objects, lists or elements within each other.
pub const NESTING: usize = 127;
/// A `.gz` file unpacks to at most this many times its size, plus [`UNPACKED_ALLOWANCE`].
pub const UNPACKED_RATIO: u64 = 200;
pub const UNPACKED_ALLOWANCE: u64 = 16_000_000;
/// GML and GraphML are parsed in memory.
pub const GRAPH_BYTES: u64 = 32_000_000;
/// Their keys, or their tags and attributes.
pub const GRAPH_ITEMS: usize = 2_000_000;
/// The different attributes that links have, or keys that JSON lines have.
pub const COLUMNS: usize = 1_000;
/// Every pair of [`ROUTED_PROCESSES`].
pub const LINKS: usize = 2_000_000;

pub const PLAN_BYTES: u64 = 1_000_000;
/// The algorithms, or the measures, of one figure.
pub const PLAN_NAMES: usize = 100;
pub const SWEEP_SCENARIOS: usize = 10_000;
/// Each is kept in memory, and takes some kilobytes.
pub const SWEEP_TRIALS: usize = 200_000;

/// Processes times trials, in a run: a record has some 24 bytes for each process.
pub const RECORDED_PROCESSES: usize = 100_000_000;
/// The groups that may wait below each process of a tree, summed. Each takes a message and some 40 bytes.
pub const GROUPS_ON_PATHS: usize = 10_000_000;
/// In nanoseconds.
const YEAR: u64 = 366 * 24 * 3600 * 1_000_000_000;
pub const DURATION: u64 = 10 * YEAR;
/// The age of a trial. It leaves room in 64 bits for one more delay or hold.
pub const TRIAL_TIME: u64 = 200 * YEAR;
