//! What won, and by how much.

use indexmap::IndexMap;

use crate::analysis::{Doubt, Table, lead};
use crate::base::{printable, shown};
use crate::measure::{Estimate, Measure};
use crate::report::cells::with_interval;
use crate::report::plot::Palette;

const MOST_RANKS: usize = 4;

/// The algorithm with the best mean in one scenario.
pub struct Lead {
    pub algorithm: String,
    pub colour: &'static str,
    /// It has won.
    pub is_clear: bool,
    /// Its row is marked as not to be trusted.
    pub is_marked: bool,
    pub value: String,
    /// Its mean against the runner-up's.
    pub margin: String,
    /// Why the lead is not clear.
    pub doubt: &'static str,
}

impl Lead {
    pub fn of(table: &Table, measure: Measure, palette: &Palette) -> Option<Self> {
        let lead = lead(&table.rows, measure)?;
        let (summary, jackknife) =
            (&table.rows[lead.row].summary, |row: usize| table.rows[row].jackknife(measure));
        let margin = lead.runner_up.map(|other| {
            let name = printable(&table.rows[other].summary.algorithm);
            match table.rows[other].summary.estimate(measure).mean == summary.estimate(measure).mean {
                true => format!("level with {name}"),
                false => margin(jackknife(lead.row).over(&jackknife(other)).estimate(), &name),
            }
        });
        let show = shown(measure.is_time());
        Some(Self {
            algorithm: printable(&summary.algorithm),
            colour: palette.colour(&summary.algorithm),
            is_clear: lead.doubt.is_none(),
            is_marked: lead.doubt == Some(Doubt::Marked),
            value: with_interval(summary.estimate(measure), show),
            doubt: match lead.doubt {
                None => "",
                Some(Doubt::NoRival) => "No rival",
                Some(Doubt::Marked) => "No winner",
                Some(Doubt::Tie) => "A tie",
                Some(Doubt::Chance) if summary.trials < 2 => "Too few trials to tell",
                Some(Doubt::Chance) => "No clear winner",
                Some(Doubt::HarnessError) => "Within the harness's error",
            },
            margin: margin.unwrap_or_default(),
        })
    }
}

fn margin(ratio: Estimate, runner_up: &str) -> String {
    let Some(mean) = ratio.mean else { return format!("ahead of {runner_up}") };
    let interval = ratio.ci95.map(|ci95| format!(" (±{:.1})", 100.0 * ci95)).unwrap_or_default();
    let side = if mean >= 1.0 { "above" } else { "below" };
    format!("{:.1}%{interval} {side} {runner_up}", 100.0 * (mean - 1.0).abs())
}

/// One scenario's leads, in the order of the headlines.
pub struct Leads {
    pub scenario: String,
    algorithms: Vec<String>,
    pub leads: [Option<Lead>; 4],
}

impl Leads {
    pub fn of(table: &Table, headlines: [Measure; 4], palette: &Palette) -> Self {
        Self {
            scenario: printable(&table.label()),
            algorithms: table.summaries().map(|summary| printable(&summary.algorithm)).collect(),
            leads: headlines.map(|measure| Lead::of(table, measure, palette)),
        }
    }
}

/// In how many scenarios an algorithm clearly won.
pub struct Wins {
    pub algorithm: String,
    pub colour: &'static str,
    pub count: usize,
    /// The scenarios that it ran in.
    pub runs: usize,
}

/// One measure over all scenarios.
pub struct Standing {
    pub measure: Measure,
    pub wins: Vec<Wins>,
    /// The scenarios that algorithms further down won.
    pub others: usize,
    pub undecided: usize,
    /// The first has won most of all scenarios.
    pub has_leader: bool,
}

impl Standing {
    pub fn all(scenarios: &[Leads], headlines: [Measure; 4]) -> Vec<Self> {
        let of = |(column, measure): (usize, Measure)| {
            let leads = scenarios.iter().filter_map(|scenario| scenario.leads[column].as_ref());
            let mut wins: IndexMap<&str, Wins> = IndexMap::new();
            for Lead { algorithm, colour, .. } in leads.filter(|lead| lead.is_clear) {
                let runs = || scenarios.iter().filter(|leads| leads.algorithms.contains(algorithm)).count();
                let none_yet = || Wins { algorithm: algorithm.clone(), colour, count: 0, runs: runs() };
                wins.entry(algorithm).or_insert_with(none_yet).count += 1;
            }
            let mut wins: Vec<Wins> = wins.into_values().collect();
            wins.sort_by_key(|wins| std::cmp::Reverse(wins.count));
            let undecided = scenarios.len() - wins.iter().map(|wins| wins.count).sum::<usize>();
            let others = wins.drain(MOST_RANKS.min(wins.len())..).map(|wins| wins.count).sum();
            let has_leader = wins.first().is_some_and(|first| 2 * first.count > scenarios.len());
            Self { measure, wins, others, undecided, has_leader }
        };
        headlines.into_iter().enumerate().map(of).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_margin_is_in_percent_of_the_runner_up() {
        assert_eq!(margin(Estimate { mean: Some(1.37), ci95: Some(0.02) }, "b"), "37.0% (±2.0) above b");
        assert_eq!(margin(Estimate { mean: Some(0.25), ci95: None }, "b"), "75.0% below b");
        assert_eq!(margin(Estimate::default(), "b"), "ahead of b");
    }
}
