//! What the token of `adaptive` remembers, and how its holder chooses what to do next.
//!
//! Costs are in hops, the time that one message takes. No choice made here bears on safety.

use super::wants::{Demand, Want};
use crate::protocol::{Group, ProcessId};

/// A tour starts when its cost an entry is under the first multiple of gathering's, and goes on
/// while it is under the second. Both exceed 1, as a gathering waits for the slowest of several
/// paths. They differ, as each change of order sets some requests back.
const START_TOURING: f64 = 1.3;
const KEEP_TOURING: f64 = 2.0;

/// A group that is e times as cheap an entry as another gains this share of the queue on it.
const HASTE: f64 = 0.5;

/// Probes cannot tell longer holds apart.
const LONGEST_HOLD: f64 = 12.0;

/// One session in so many has a probe: at first, and once there are enough verdicts.
const EARLY_PROBE_GAP: u8 = 3;
const LATE_PROBE_GAP: u8 = 9;
const ENOUGH_VERDICTS: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Purpose {
    /// Go to the middle of those who wait for the group, and admit them all.
    Gather(Group),
    /// Go on round the tree, and admit only those at hand.
    Tour,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Token {
    /// Fixed from the end of one session to the start of the next.
    pub purpose: Option<Purpose>,
    /// The last purpose was a tour.
    touring: bool,
    /// How many gatherings each waiting group has sat out, in ascending order of group.
    ages: Vec<(Group, u32)>,
    pub gauge: Gauge,
}

/// Compares holds with hops, without a clock. A member sends a probe to a neighbour as it enters,
/// and its verdict is whether the echo came before its exit.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Gauge {
    /// The latest verdicts, a bit each.
    outlasted: u32,
    verdicts: u32,
    sessions_since_probe: u8,
}

impl Gauge {
    /// Counts a session.
    pub fn probe_is_due(&mut self) -> bool {
        let gap = if self.verdicts < ENOUGH_VERDICTS { EARLY_PROBE_GAP } else { LATE_PROBE_GAP };
        self.sessions_since_probe = (self.sessions_since_probe + 1) % gap;
        self.sessions_since_probe == 0
    }

    pub fn learn(&mut self, outlasted_echo: bool) {
        self.outlasted = self.outlasted << 1 | u32::from(outlasted_echo);
        self.verdicts = (self.verdicts + 1).min(u32::BITS);
    }

    /// A hold's length: a round trip, times the odds that it outlasts one.
    pub fn hold(&self) -> f64 {
        let longer = f64::from(self.outlasted.count_ones());
        let shorter = f64::from(self.verdicts) - longer;
        (2.0 * (longer + 1.0) / (shorter + 0.5)).min(LONGEST_HOLD)
    }
}

impl Token {
    pub fn numbers(&self) -> usize {
        3 + 2 * self.ages.len()
    }

    /// `wants` is all the demand in a tree of `n` processes, and is not empty.
    pub fn choose(&mut self, wants: &[Want], n: usize) -> Purpose {
        let hold = self.gauge.hold();
        let allowance = if self.touring { KEEP_TOURING } else { START_TOURING };
        self.touring = wants.len() > 1 && touring_is_cheaper(wants, n, hold, allowance);
        if self.touring {
            return Purpose::Tour;
        }
        let age = |want: &Want| {
            let place = self.ages.binary_search_by_key(&want.group, |(group, _)| *group);
            place.map_or(0, |place| self.ages[place].1)
        };
        let claim = |want: &Want| {
            let entries_per_hop = f64::from(want.total.count) / cost_of_gathering(want.total, hold);
            f64::from(age(want)) / wants.len() as f64 + HASTE * entries_per_hop.ln()
        };
        let claims = wants.iter().map(|want| (claim(want), want.group));
        let (_, chosen) = claims.max_by(|a, b| a.0.total_cmp(&b.0)).expect("somebody waits");
        let others = wants.iter().filter(|want| want.group != chosen);
        self.ages = others.map(|want| (want.group, age(want) + 1)).collect();
        Purpose::Gather(chosen)
    }
}

/// Out to the farthest member, the longest of their holds, and back to their middle.
fn cost_of_gathering(Demand { count, far, span }: Demand, hold: f64) -> f64 {
    let longest_hold = hold * 2.0 * f64::from(count) / f64::from(count + 1);
    1.0 + f64::from(far) + f64::from(span) / 2.0 + longest_hold
}

fn touring_is_cheaper(wants: &[Want], n: usize, hold: f64, allowance: f64) -> bool {
    let sum = |of: &dyn Fn(Demand) -> f64| wants.iter().map(|want| of(want.total)).sum::<f64>();
    let groups = wants.len() as f64;
    let waiting = sum(&|demand| demand.count.into());
    let far = sum(&|demand| demand.far.into()) / groups;
    // A group is seen halfway to the size that it will have when its turn comes.
    let session_size = 2.0 * waiting / groups - 1.0;
    let gathering = sum(&|demand| cost_of_gathering(demand, hold)) / groups / session_size;
    let touring = 2.0 * (n as f64 / waiting).min(far) + hold;
    // A tour ignores the order of asking, which is worth it only where travel takes most of the time.
    far > 2.0 + 2.0 * hold && touring < allowance * gathering
}

/// How many more turns the leaves get before a touring token moves on. A lap passes other
/// processes several times, but a leaf only once.
const ENCORES: u8 = 2;

/// How far the token has got in its stay at one process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Visit {
    /// The neighbour that sent the token, or the leaf that had the last turn.
    pub last: ProcessId,
    pub own_turn: bool,
    pub encores: u8,
}

impl Visit {
    pub fn from(sender: ProcessId) -> Self {
        Self { last: sender, own_turn: true, encores: ENCORES }
    }
}
