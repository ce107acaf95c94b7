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

pub const PLAN_BYTES: u64 = 1_000_000;
/// The algorithms, or the measures, of one figure.
pub const PLAN_NAMES: usize = 100;
pub const SWEEP_SCENARIOS: usize = 10_000;
/// Each is kept in memory, and takes some kilobytes.
pub const SWEEP_TRIALS: usize = 200_000;

/// In nanoseconds.
const YEAR: u64 = 366 * 24 * 3600 * 1_000_000_000;
pub const DURATION: u64 = 10 * YEAR;
/// The age of a trial. It leaves room in 64 bits for one more delay or hold.
pub const TRIAL_TIME: u64 = 200 * YEAR;
