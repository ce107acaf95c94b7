//! Records of trials, and the folders that hold them. docs/architecture.md lists its promises.

mod dataset;
mod folder;
mod format;
mod journal;
mod merge;
mod migrate;
mod passages;
mod record;

pub use dataset::{Dataset, Due, FORMAT_VERSION, Header, RowTrials, TableTrials};
pub use folder::{CAPACITIES, Folder, PASSAGES, RESULTS, Staging};
pub use format::write_sealed;
pub use journal::{Journal, load};
pub use merge::{difference, merge};
pub use passages::{PassageWriter, Passages};
pub use record::{Cause, Entry, Evidence, Failure, Key, Machine, Record, tallies, whole_tallies};
