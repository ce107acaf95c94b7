//! What a figure can plot. Each goes by the name of its column in `results.csv`.

use serde::{Deserialize, Serialize};

use super::distribution::Merged;
use super::measures::Measure;
use super::statistics::{Estimate, Jackknife, Units};
use super::tally::Tally;
use crate::base::{choose_from, quoted};

const BY_ROLE: &str = "wait_ns_by_role_";
const LEVELS: [(&str, f64); 5] = [("p50", 0.5), ("p90", 0.9), ("p99", 0.99), ("p999", 0.999), ("max", 1.0)];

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
    /// Its column in `results.csv`, without the unit.
    pub fn short_name(&self) -> String {
        let units = ["_ns", "_by_role", "_per_entry", "_per_s"];
        units.iter().fold(self.key(), |key, unit| key.replace(unit, "")).replace('_', " ")
    }

    pub fn p99(time: Measure) -> Self {
        Self::Percentile(time, 2)
    }

    pub fn more_is_better(&self) -> bool {
        matches!(self, Self::Mean(measure) if measure.more_is_better())
    }

    fn all_but_roles() -> impl Iterator<Item = Self> {
        let times = Measure::ALL.into_iter().filter(|measure| measure.has_samples());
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

    /// Its value in these trials, or else its ratio to the value in a baseline's.
    pub(crate) fn estimate(&self, trials: &Units<Tally>, baseline: Option<&Units<Tally>>) -> Estimate {
        match (self, baseline) {
            (_, Some(baseline)) => self.jackknife(trials).over(&self.jackknife(baseline)).estimate(),
            (Self::Percentile(time, level), None) => {
                merged(*time, trials, |all| all.estimate(LEVELS[*level].1))
            }
            (_, None) => self.jackknife(trials).estimate(),
        }
    }

    fn jackknife(&self, trials: &Units<Tally>) -> Jackknife {
        match self {
            Self::Mean(measure) => measure.of(trials),
            Self::Percentile(time, level) => merged(*time, trials, |all| all.jackknife(LEVELS[*level].1)),
            Self::WaitAs(role) => trials.ratio(|tally| tally.waits_as(role)),
        }
    }
}

fn merged<T: Default>(time: Measure, trials: &Units<Tally>, read: impl FnOnce(Merged) -> T) -> T {
    Merged::of(&trials.field(|tally| Some(time.samples(tally)))).map(read).unwrap_or_default()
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
