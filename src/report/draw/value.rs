//! A figure to draw.

use crate::measure::Estimate;

#[derive(Clone, Copy)]
pub struct Value {
    pub estimate: Estimate,
    /// Its row in the plot's data.
    pub row: usize,
    /// It is not to be trusted, and its series' name does not say so.
    pub is_ringed: bool,
}
