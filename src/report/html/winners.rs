//! What won, and by how much.

use indexmap::IndexMap;

use crate::base::time::{rounded, three_digits};
use crate::experiment::Summary;
use crate::measure::{Estimate, Measure};
use crate::report::plot::{Palette, legible};
use crate::report::scene::Scene;
use crate::report::tables;

const MOST_RANKS: usize = 4;

/// The algorithm with the best mean in one scenario.
pub struct Lead {
    pub algorithm: String,
    pub colour: &'static str,
    /// It beats all others beyond chance.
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
    /// An algorithm that failed cannot lead.
    pub fn of(scene: &Scene, measure: Measure, palette: &Palette) -> Option<Self> {
        let rows = scene.summaries.iter().zip(&scene.trials).filter(|(summary, _)| summary.violations == 0);
        let mut ranked: Vec<(f64, &Summary, _)> = rows
            .filter_map(|(summary, trials)| Some((summary.estimate(measure).mean?, summary, trials)))
            .collect();
        let sign = if measure.more_is_better() { -1.0 } else { 1.0 };
        ranked.sort_by(|a, b| (sign * a.0).total_cmp(&(sign * b.0)));
        let (mean, summary, trials) = ranked.first()?;
        let margin = ranked.get(1).map(|(other_mean, other, others)| match other_mean == mean {
            true => format!("level with {}", legible(&other.algorithm)),
            false => margin(trials.series(measure).over(&others.series(measure)), &legible(&other.algorithm)),
        });
        let is_clear = summary.best.contains(&measure);
        let show = if measure.is_time() { rounded } else { three_digits };
        Some(Self {
            algorithm: legible(&summary.algorithm),
            colour: palette.colour(&summary.algorithm),
            is_clear,
            is_marked: !summary.marks.is_empty(),
            value: tables::with_interval(summary.estimate(measure), show),
            doubt: match margin {
                None => "No rival",
                Some(_) if is_clear => "",
                Some(_) if summary.trials < 2 => "Too few trials to tell",
                Some(_) => "No clear winner",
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

/// One scenario's leads, in the order of [`Measure::HEADLINES`].
pub struct Leads {
    pub scenario: String,
    algorithms: Vec<String>,
    pub leads: [Option<Lead>; Measure::HEADLINES.len()],
}

impl Leads {
    pub fn of(scene: &Scene, palette: &Palette) -> Self {
        Self {
            scenario: legible(&scene.label()),
            algorithms: scene.summaries.iter().map(|summary| legible(&summary.algorithm)).collect(),
            leads: Measure::HEADLINES.map(|measure| Lead::of(scene, measure, palette)),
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
}

impl Standing {
    pub fn all(scenarios: &[Leads]) -> Vec<Self> {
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
            Self { measure, wins, others, undecided }
        };
        Measure::HEADLINES.into_iter().enumerate().map(of).collect()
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
