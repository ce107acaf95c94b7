//! The room that observes a trial, and the statistics of what it saw.

mod backlog;
mod counter;
mod distribution;
mod measures;
mod outages;
mod quantity;
mod room;
mod samples;
mod statistics;
mod tally;
mod window;

pub use backlog::{FEWEST_ROUNDS, LEAST_GROWTH, Overload};
pub use counter::Counter;
pub use distribution::{Distribution, Merged};
pub use measures::Measure;
pub use outages::OutageRecord;
pub use quantity::Quantity;
pub use room::{Admission, PassageSink, Room};
pub use samples::{Hdr, Recorder, Samples};
pub use statistics::{Estimate, Jackknife, Ratio, Sums, Units, student};
pub use tally::{Busiest, OpenLoop, Passage, Tally, Waits};
pub use window::Window;
