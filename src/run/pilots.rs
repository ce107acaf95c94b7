//! What some pilot trials of one length say about that length.
//!
//! An interval over a few trials holds if a trial's figure has no bias from its start, and is not
//! much skewed. Each pilot is counted in parts, which show both.

use statrs::statistics::Statistics;

use crate::base::seconds;
use crate::measure::{LEAST_GROWTH, Measure, Ratio, Sums, Tally, student};
use crate::store::Cause;

pub const PARTS: usize = 20;

const FEWEST_ENTRIES: f64 = 200.0;
const FEWEST_ROUNDS: f64 = 30.0;
/// A window lasts at least this many mean response times.
const FEWEST_RESPONSES: f64 = 10.0;
/// Under a light load hardly any round has a synchronization delay, and no window would do.
const FEWEST_SYNC_DELAYS: f64 = 30.0;
/// Parts that resemble their neighbours more than this may hide slow swings, as near capacity.
const MOST_CORRELATION: f64 = 0.25;
/// That is harmless where trials differ by less than this share.
const MOST_SPREAD: f64 = 0.1;
/// Of a trial's figure. An interval over 5 trials then covers about 94% of the time.
const MOST_SKEW: f64 = 0.5;
/// Pilots cannot show a skew above the root of their number, so fewer are held to a lower one.
const FEWEST_FOR_SKEW: usize = 8;
/// Pilots that vary this many times more than their parts explain remember their start.
const MOST_INFLATION: f64 = 3.0;
/// In deviations between trials.
const MOST_BIAS: f64 = 0.25;
/// A smaller share of a figure does not show in its three digits.
const NEGLIGIBLE: f64 = 0.001;
/// How much longer the next pilots are, where these cannot tell.
const STRIDE: f64 = 10.0;

/// A cause, and about how many times longer the window has to be.
pub type Shortfall = (Cause, f64);

pub struct Pilots(pub Vec<Tally>);

impl Pilots {
    pub fn mean(&self, of: impl Fn(&Tally) -> f64) -> f64 {
        self.0.iter().map(of).mean()
    }

    fn figure(&self, ratio: impl Fn(&Tally) -> Ratio) -> Option<f64> {
        Ratio::total(self.0.iter().map(ratio))?.value()
    }

    /// What a pilot costs, in its window.
    pub fn events(&self) -> f64 {
        let backlog = self.mean(backlog_growth).max(0.0);
        self.mean(|tally| (tally.messages + 2 * tally.entries) as f64) + backlog
    }

    /// How long a window with this many events is.
    pub fn length_of(&self, events: f64) -> f64 {
        self.0[0].span_ns as f64 * events / self.events()
    }

    /// From asking to the exit, so without the time behind one's own process.
    pub fn mean_service(&self) -> f64 {
        let queueing = |tally: &Tally| tally.arrivals.as_ref().map_or(0.0, |arrivals| arrivals.queueing.sum);
        self.figure(|tally| Ratio(tally.response.sum - queueing(tally), tally.response.count as f64))
            .unwrap_or(0.0)
    }

    /// Whether enough happens in the window to judge it by. One pilot tells that.
    pub fn scarcity(&self, has_rivals: bool) -> Option<Shortfall> {
        let lack = |fewest: f64, count: fn(&Tally) -> u64| {
            Some(fewest / self.mean(|tally| count(tally) as f64))
                .filter(|it| it.is_finite())
                .unwrap_or(STRIDE)
        };
        let rounds = if has_rivals { lack(FEWEST_ROUNDS, |tally| tally.rounds).min(STRIDE) } else { 0.0 };
        let entries = lack(FEWEST_ENTRIES, |tally| tally.entries).min(STRIDE * STRIDE);
        let waits = FEWEST_RESPONSES * self.mean_service() / self.0[0].span_ns as f64;
        worst([(Cause::FewEntries, entries), (Cause::FewRounds, rounds), (Cause::LongWaits, waits)])
    }

    fn deviations(&self) -> Vec<Deviations> {
        use Measure::{Hops, Response, RoundSize, SyncDelay, Throughput, Wait};
        let has_sync_delays = self.mean(|tally| tally.sync_delay.count as f64) >= FEWEST_SYNC_DELAYS;
        let measures = [Throughput, Wait, Response, Hops, RoundSize].into_iter();
        let measures = measures.chain(has_sync_delays.then_some(SyncDelay));
        measures.filter_map(|measure| Deviations::of(self, measure)).collect()
    }

    /// Whether each pilot keeps a level of its own. Then a drift may be too slow to show in it.
    pub fn have_memory(&self) -> bool {
        let has_memory = |of: &Deviations| {
            of.spread() > NEGLIGIBLE
                && of.spread().powi(2) > MOST_INFLATION * of.powers(2) / of.0.len() as f64
        };
        self.deviations().iter().any(has_memory)
    }

    /// Drift comes last, since whatever else is wrong calls for a longer warm-up too.
    pub fn shortfall(&self) -> Option<Shortfall> {
        let response = self.figure(|tally| tally.response.ratio()).unwrap_or(0.0);
        let waits = match self.mean(|tally| tally.unserved as f64) {
            0.0 => FEWEST_RESPONSES * response / self.0[0].span_ns as f64,
            _ => STRIDE,
        };
        let all = self.deviations();
        worst(all.iter().flat_map(Deviations::shortfall).chain([(Cause::LongWaits, waits)]))
            .or_else(|| all.iter().any(Deviations::drift).then_some((Cause::Drift, 1.0)))
    }

    /// By how many requests a second the backlog grows, if it does so steadily and in every pilot.
    /// Even at the very edge of capacity, chance alone gives about one deviation.
    pub fn steady_growth(&self) -> Option<f64> {
        let growths = || self.0.iter().map(backlog_growth);
        let late = self.mean(|tally| tally.parts[PARTS / 2..].iter().map(backlog_growth).sum());
        let growth = growths().mean();
        (growth > LEAST_GROWTH && growth > 3.0 * growths().std_dev() && late > 0.45 * growth)
            .then(|| growth / seconds(self.0[0].span_ns))
    }
}

fn backlog_growth(tally: &Tally) -> f64 {
    tally.arrivals.as_ref().map_or(0.0, |arrivals| arrivals.offered as f64 - tally.entries as f64)
}

fn worst(shortfalls: impl IntoIterator<Item = Shortfall>) -> Option<Shortfall> {
    shortfalls.into_iter().filter(|(_, factor)| *factor > 1.0).max_by(|a, b| a.1.total_cmp(&b.1))
}

/// For each pilot and part: the share by which it moves that pilot's figure from the mean of all.
struct Deviations(Vec<Vec<f64>>);

impl Deviations {
    fn of(pilots: &Pilots, measure: Measure) -> Option<Self> {
        let figure = pilots.figure(|tally| measure.ratio(tally)).filter(|figure| *figure > 0.0)?;
        let sum = pilots.mean(|tally| measure.ratio(tally).0);
        let of_part = |Ratio(above, below)| (above - figure * below) / sum;
        let of_pilot = |tally: &Tally| tally.parts.iter().map(|part| of_part(measure.ratio(part))).collect();
        Some(Self(pilots.0.iter().map(of_pilot).collect()))
    }

    /// The deviation between pilots.
    fn spread(&self) -> f64 {
        self.0.iter().map(|parts| parts.iter().sum::<f64>()).std_dev()
    }

    fn powers(&self, power: i32) -> f64 {
        self.0.iter().flatten().map(|part| part.powi(power)).sum()
    }

    fn shortfall(&self) -> Option<Shortfall> {
        let neighbours: f64 =
            self.0.iter().flat_map(|parts| parts.windows(2)).map(|two| two[0] * two[1]).sum();
        // Both the spread and the skew fall with the root of the window's length.
        let swings = (self.spread() / MOST_SPREAD).powi(2).min(STRIDE);
        if neighbours > MOST_CORRELATION * self.powers(2) && swings > 1.0 {
            return Some((Cause::SlowSwings, swings));
        }
        let skew =
            self.powers(3) / self.powers(2).powf(1.5) * (self.0.len().max(FEWEST_FOR_SKEW) as f64).sqrt();
        (self.spread() > NEGLIGIBLE).then_some((Cause::RareEvents, (skew / MOST_SKEW).powi(2)))
    }

    fn drift(&self) -> bool {
        [1, 3, PARTS / 2].into_iter().any(|parts| self.is_biased_by_first(parts))
    }

    /// Whether the first parts differ from the second half, beyond chance and by enough to matter.
    fn is_biased_by_first(&self, count: usize) -> bool {
        let bias = |parts: &Vec<f64>| count as f64 * (parts[..count].mean() - parts[PARTS / 2..].mean());
        let biases = || self.0.iter().map(bias);
        // Few pilots mean a large system, where a start shows plainly.
        let errors = student(self.0.len(), 0.001).unwrap_or(0.0).min(6.0);
        let chance = errors * biases().std_dev() / (self.0.len() as f64).sqrt();
        biases().mean().abs() > chance.max(MOST_BIAS * self.spread()).max(NEGLIGIBLE)
    }
}
