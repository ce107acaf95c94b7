//! The room that observes a trial, and the statistics of what it saw.

mod measures;
mod room;
mod samples;
mod statistics;
mod tally;
mod window;

pub use measures::Measure;
pub use room::Room;
pub use samples::{Distribution, Hdr, Recorder, Samples};
pub use statistics::{Estimate, Series, Weighted};
pub use tally::{Arrivals, Passage, Tally, Waits};
pub use window::Window;
