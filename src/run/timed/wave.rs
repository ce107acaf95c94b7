//! Which timed trials run side by side. They start together, and the next ones when all have ended,
//! so saving, progress and calibration never take time from a trial.

/// A wave is filled from so many of the next trials.
const LOOK_AHEAD: usize = 256;
/// Lengths within this factor count as equal.
const LIKE_LENGTH: f64 = 1.15;

/// What a trial asks of the machine.
#[derive(Clone, Copy)]
pub struct Demand {
    /// None if it has to run alone.
    pub cores: Option<usize>,
    pub seconds: f64,
}

/// The first of the queue, and those that fit beside it on so many cores. The most alike in length
/// go first, since cores idle until the longest ends, and among equals the earliest.
pub fn fill<T>(mut queue: impl Iterator<Item = (T, Demand)>, cores: usize) -> Vec<T> {
    let Some((first, own)) = queue.next() else { return Vec::new() };
    let (mut wave, mut left) = (vec![first], cores.saturating_sub(own.cores.unwrap_or(cores)));
    let mut others = Vec::from_iter(queue.take(if left > 0 { LOOK_AHEAD } else { 0 }));
    others.sort_by_key(|(_, other)| (other.seconds / own.seconds).log(LIKE_LENGTH).abs() as u32);
    for (trial, other) in others {
        if let Some(cores) = other.cores.filter(|cores| *cores <= left) {
            left -= cores;
            wave.push(trial);
        }
    }
    wave
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wave(queue: &[(Option<usize>, f64)], cores: usize) -> Vec<usize> {
        fill(queue.iter().map(|&(cores, seconds)| Demand { cores, seconds }).enumerate(), cores)
    }

    #[test]
    fn a_wave_takes_the_earliest_trials_of_like_length_that_fit() {
        let queue =
            [(Some(1), 1.0), (Some(2), 1.0), (Some(1), 3.0), (None, 1.0), (Some(1), 0.95), (Some(1), 1.0)];
        assert_eq!(wave(&queue, 0), [0]);
        assert_eq!(wave(&queue, 1), [0]);
        assert_eq!(wave(&queue, 2), [0, 4]);
        assert_eq!(wave(&queue, 4), [0, 1, 4]);
        assert_eq!(wave(&queue, 99), [0, 1, 4, 5, 2]);
        assert_eq!(wave(&queue[1..], 2), [0]);
        assert_eq!(wave(&queue[3..], 99), [0]);
    }
}
