//! Random streams. Each process has one for each purpose, so that a change to one law, or a
//! different algorithm, leaves all the other draws as they were.

use rand::SeedableRng;
use xxhash_rust::xxh3::xxh3_64;

/// Unlike `StdRng`, this generator will not change with a new version of `rand`.
pub type Stream = rand::rngs::Xoshiro256PlusPlus;

#[derive(Clone, Copy)]
pub enum Purpose {
    Shape,
    Arrival,
    Choice,
    Hold,
    Delay,
    Schedule,
    Handling,
    Client,
}

#[derive(Clone, Copy, Debug)]
pub struct Seed {
    pub seed: u64,
    pub trial: u32,
}

impl Seed {
    pub fn stream(self, process: usize, purpose: Purpose) -> Stream {
        let key = [self.seed, self.trial.into(), process as u64, purpose as u64];
        Stream::seed_from_u64(xxh3_64(key.map(u64::to_le_bytes).as_flattened()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::Rng;
    use std::collections::BTreeSet;

    #[test]
    fn every_part_of_the_key_gives_another_stream() {
        let first = |seed, trial, process, purpose| Seed { seed, trial }.stream(process, purpose).next_u64();
        let draws = BTreeSet::from([
            first(0, 0, 0, Purpose::Hold),
            first(1, 0, 0, Purpose::Hold),
            first(0, 1, 0, Purpose::Hold),
            first(0, 0, 1, Purpose::Hold),
            first(0, 0, 0, Purpose::Delay),
        ]);
        assert_eq!(draws.len(), 5);
    }
}
