//! Algorithms in which a coordinator admits the others.

mod central;
mod concierge;
mod queue;

use super::family::Family;
use crate::engine::Algorithm;
pub use central::algorithm as central;
pub use concierge::algorithm as concierge;

/// One coordinator, with each order of admission.
pub fn policies() -> Vec<Algorithm> {
    vec![central()]
}

pub fn families() -> Vec<Family> {
    Vec::new()
}
