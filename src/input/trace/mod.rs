//! A log of requests: its columns and times, and the stretch of it that is run.

pub mod bad_rows;
pub mod columns;
pub mod dates;
pub mod filter;
pub mod log;
pub mod moments;
pub mod reading;
pub mod stretch;
