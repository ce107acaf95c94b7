//! What the system says of a core.

/// A hardware thread.
pub struct Core {
    pub id: usize,
    /// Higher is faster. All are equal where the system does not say.
    pub speed: u64,
    /// The others of its physical core.
    pub siblings: Vec<usize>,
}
