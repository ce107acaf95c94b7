//! What a figure can plot. Each goes by the name of its column in `results.csv`.

use serde::{Deserialize, Serialize};

use super::plan::choose_from;
use crate::base::error::quoted;
use crate::experiment::record::Record;
use crate::measure::{Distribution, Estimate, Measure, Series};

const BY_ROLE: &str = "wait_ns_by_role_";
type Level = (&'static str, fn(&Distribution) -> Option<u64>);
const LEVELS: [Level; 5] = [
    ("p50", |times| times.p50),
    ("p90", |times| times.p90),
    ("p99", |times| times.p99),
    ("p999", |times| times.p999),
    ("max", |times| times.max),
];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Quantity {
    Mean(Measure),
    /// Of a time, at this place in `LEVELS`, over the merged trials.
    Percentile(Measure, usize),
    /// The mean wait of the entries that the algorithm gave this role.
    WaitAs(String),
}

impl Quantity {
    fn all_but_roles() -> impl Iterator<Item = Self> {
        let times = Measure::ALL.into_iter().filter(|measure| measure.is_time());
        let percentiles = times.flat_map(|time| (0..LEVELS.len()).map(move |at| Self::Percentile(time, at)));
        Measure::ALL.into_iter().map(Self::Mean).chain(percentiles)
    }

    pub fn key(&self) -> String {
        match self {
            Self::Mean(measure) => measure.key().into(),
            Self::Percentile(measure, level) => format!("{}_{}", measure.key(), LEVELS[*level].0),
            Self::WaitAs(role) => format!("{BY_ROLE}{role}"),
        }
    }

    /// Its name in a heading.
    pub fn title(&self) -> String {
        match self {
            Self::Mean(measure) => measure.title().into(),
            Self::Percentile(measure, level) => {
                format!("{} {}", measure.title(), LEVELS[*level].0.replace("999", "99.9"))
            }
            Self::WaitAs(role) => format!("{} as {role}", Measure::Wait.title()),
        }
    }

    /// What its numbers count.
    pub fn label(&self) -> String {
        match self {
            Self::Mean(measure) => measure.label().into(),
            Self::Percentile(..) => self.title().to_lowercase(),
            Self::WaitAs(role) => format!("{} as {role}", Measure::Wait.label()),
        }
    }

    pub fn is_time(&self) -> bool {
        !matches!(self, Self::Mean(measure) if !measure.is_time())
    }

    /// Its value in these trials, or else its ratio to the value in a baseline's. A percentile
    /// has no interval.
    pub fn estimate(&self, trials: &[&Record], baseline: Option<&[&Record]>) -> Estimate {
        let series = |trials: &[&Record]| -> Series {
            let value = |record: &Record| match self {
                Self::Mean(measure) | Self::Percentile(measure, _) => measure.of(&record.tally),
                Self::WaitAs(role) => record.tally.waits_by_role.get(role)?.weighted(),
            };
            trials.iter().map(|record| (record.trial, value(record))).collect()
        };
        match (self, baseline) {
            (Self::Percentile(measure, level), _) => {
                let of = |trials| LEVELS[*level].1(&distribution(*measure, trials)).map(|time| time as f64);
                let divisor = baseline.map_or(Some(1.0), of).filter(|divisor| *divisor > 0.0);
                Estimate { mean: of(trials).zip(divisor).map(|(time, divisor)| time / divisor), ci95: None }
            }
            (_, Some(baseline)) => series(trials).over(&series(baseline)),
            (_, None) => series(trials).estimate(),
        }
    }
}

fn distribution(time: Measure, trials: &[&Record]) -> Distribution {
    Distribution::of(trials.iter().map(|Record { tally, .. }| match time {
        Measure::Response => &tally.response,
        Measure::SyncDelay => &tally.sync_delay,
        _ => &tally.wait,
    }))
}

impl TryFrom<String> for Quantity {
    type Error = String;

    fn try_from(key: String) -> Result<Self, String> {
        if let Some(role) = key.strip_prefix(BY_ROLE) {
            return Ok(Self::WaitAs(role.into()));
        }
        Self::all_but_roles().find(|quantity| quantity.key() == key).ok_or_else(|| {
            let known: Vec<String> = Self::all_but_roles().map(String::from).collect();
            let way_out = choose_from(&key, known.iter().map(String::as_str));
            format!("there is no measure {}; {way_out}", quoted(&key))
        })
    }
}

impl From<Quantity> for String {
    fn from(quantity: Quantity) -> Self {
        quantity.key()
    }
}
