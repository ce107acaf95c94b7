//! One of the parts into which a sweep is split.

use std::str::FromStr;

use crate::base::limits;

/// `--shard I/N`. Parse it from that text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// From 1.
    pub(crate) number: usize,
    pub(crate) count: usize,
}

impl Shard {
    pub(crate) const WHOLE: Self = Self { number: 1, count: 1 };

    /// Work is dealt out to the shards in turns, like cards.
    pub(crate) fn of_turn(turn: usize, count: usize) -> Self {
        Self { number: turn % count + 1, count }
    }

    pub(crate) fn takes(self, turn: usize) -> bool {
        Self::of_turn(turn, self.count) == self
    }
}

impl Default for Shard {
    fn default() -> Self {
        Self::WHOLE
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text.split_once('/');
        match parts.and_then(|(number, count)| Some((number.parse().ok()?, count.parse().ok()?))) {
            Some((number, count)) if (1..=count).contains(&number) && count <= limits::SWEEP_TRIALS => {
                Ok(Self { number, count })
            }
            _ => Err("give I/N with I from 1 to N, as in 2/3".into()),
        }
    }
}
