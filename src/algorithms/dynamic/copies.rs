//! When to send copies. A session waits for the slowest of its Starts and Dones, so where
//! delays vary widely it pays to send each by several ways.

pub const COPIES: usize = 3;

/// A copy that comes first earns this much credit, and an original that does costs 1. So credit
/// lasts while copies win one time in four.
const CREDIT_FOR_A_WIN: u8 = 3;
const MOST_CREDIT: u8 = 128;

/// For each 2 that credit is short of this, one session goes without copies between two that
/// have them. A plain switch would make rare, long pauses, which unsettle the figures.
const ENOUGH_CREDIT: u8 = 32;

/// Copies start with this session, so that a search of a few requests stays small.
const FIRST_WITH_COPIES: u8 = 5;

/// Whether copies have lately been quicker than their originals.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Record {
    credit: u8,
    /// Until one with copies.
    sessions_left: u8,
}

impl Record {
    pub fn new() -> Self {
        Self { credit: ENOUGH_CREDIT, sessions_left: FIRST_WITH_COPIES }
    }

    pub fn note(&mut self, copy_came_first: bool) {
        self.credit = match copy_came_first {
            true => MOST_CREDIT.min(self.credit + CREDIT_FOR_A_WIN),
            false => self.credit.saturating_sub(1),
        };
    }

    pub fn begin_session(&mut self) {
        self.sessions_left = match self.sessions_left {
            0 => ENOUGH_CREDIT.saturating_sub(self.credit) / 2,
            left => left - 1,
        };
    }

    pub fn wants_copies(&self) -> bool {
        self.sessions_left == 0
    }
}
