//! The papers' quantitative claims, judged by the results of a sweep.

mod joung;
mod madenur_mittal;
mod verdict;

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::record::Record;
use super::results::{Results, Trials};
use super::setup::Setup;
use super::sweep::Quantity;
use crate::base::error::quoted;
use crate::base::law::Law;
use crate::measure::{Estimate, Measure};
use verdict::{Finding, Reading, Test};

/// What a paper says, beside what a run found.
#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    pub paper: String,
    pub claim: String,
    pub papers_figure: String,
    pub ours: String,
    pub verdict: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Paper {
    Joung,
    MadenurMittal,
}

/// How a paper is judged.
struct Study {
    authors: &'static str,
    /// Whether a scenario keeps to the parameters that the paper gives.
    admits: fn(&Setup) -> bool,
    /// What each process makes in the paper.
    requests: u64,
    /// What a reader must know to weigh the verdicts: the matter, what the paper has, and what we do.
    caveats: &'static [[&'static str; 3]],
    claims: fn(&Scenes) -> Vec<Judged>,
}

/// A claim, the paper's figure, and what was found if the run bears on it.
type Judged = (String, String, Option<Finding>);

/// Judges a claim about every scenario.
fn judge(claim: impl Into<String>, test: Test, readings: Vec<Reading>) -> Judged {
    (claim.into(), test.words(), test.everywhere(readings))
}

impl Paper {
    pub const ALL: [Self; 2] = [Self::Joung, Self::MadenurMittal];

    pub fn name(self) -> &'static str {
        match self {
            Self::Joung => "joung",
            Self::MadenurMittal => "madenur-mittal",
        }
    }

    fn study(self) -> Study {
        match self {
            Self::Joung => joung::STUDY,
            Self::MadenurMittal => madenur_mittal::STUDY,
        }
    }
}

impl FromStr for Paper {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let paper = Self::ALL.into_iter().find(|paper| paper.name().eq_ignore_ascii_case(name));
        paper.ok_or_else(|| format!("there is no paper {}; choose joung or madenur-mittal", quoted(name)))
    }
}

impl Results {
    /// Empty unless a plan names a paper. A claim that no scenario of the run bears on is left out.
    /// A paper's caveats are rows too, and come first, so that no table is shown without them.
    pub(crate) fn claims(&self) -> Vec<Claim> {
        let tables = self.sound_tables_by_task();
        let mut claims = Vec::new();
        for study in self.sweep.iter().flat_map(|outline| &outline.claims).map(|paper| paper.study()) {
            let all = tables.iter().flatten().map(|table| Scene { setup: &table[0].row.scenario, table });
            let scenes = Scenes(all.filter(|scene| (study.admits)(scene.setup)).collect());
            let paper = self.heading(&study, &scenes);
            let row = |[claim, papers_figure, ours, verdict]: [String; 4]| Claim {
                paper: paper.clone(),
                claim,
                papers_figure,
                ours,
                verdict,
            };
            let judged = (study.claims)(&scenes).into_iter().filter_map(|(claim, papers_figure, finding)| {
                finding.map(|Finding { ours, verdict }| row([claim, papers_figure, ours, verdict]))
            });
            let judged: Vec<Claim> = judged.collect();
            let caveat =
                |&[matter, paper, ours]: &[&str; 3]| row([matter, paper, ours, "a caveat"].map(String::from));
            claims.extend(study.caveats.iter().filter(|_| !judged.is_empty()).map(caveat));
            claims.extend(judged);
        }
        claims
    }

    /// The authors, and how the run falls short of their experiment.
    fn heading(&self, study: &Study, scenes: &Scenes) -> String {
        let departs = scenes.0.iter().any(|scene| scene.setup.requests != Some(study.requests));
        let caveats = [
            departs.then(|| format!(" (not at the paper's {} requests)", study.requests)),
            self.partial.then(|| " (run unfinished)".into()),
        ];
        [study.authors.into()].into_iter().chain(caveats.into_iter().flatten()).collect()
    }
}

/// The scenarios that bear on a paper.
struct Scenes<'a>(Vec<Scene<'a>>);

/// The algorithms that ran side by side on one scenario.
struct Scene<'a> {
    setup: &'a Setup,
    table: &'a [Trials<'a>],
}

impl Scenes<'_> {
    /// A reading from each scenario that is `wanted` and gives one.
    fn read(
        &self,
        wanted: impl Fn(&Scene) -> bool,
        value: impl Fn(&Scene) -> Option<Estimate>,
        place: fn(&Scene) -> String,
    ) -> Vec<Reading> {
        let reading = |scene: &Scene| {
            let Estimate { mean, ci95 } = value(scene)?;
            Some(Reading { mean: mean?, ci95, place: place(scene) })
        };
        self.0.iter().filter(|scene| wanted(scene)).filter_map(reading).collect()
    }

    /// The scenario that `change` makes of this one, on the same machine.
    fn beside(&self, scene: &Scene, change: impl Fn(&mut Setup)) -> Option<&Scene<'_>> {
        let mut setup = scene.setup.clone();
        change(&mut setup);
        let machine = &scene.table[0].row.machine;
        self.0.iter().find(|other| *other.setup == setup && other.table[0].row.machine == *machine)
    }
}

impl Scene<'_> {
    fn trials(&self, algorithm: &str) -> Option<&[&Record]> {
        Some(&self.table.iter().find(|trials| trials.row.algorithm == algorithm)?.records)
    }

    /// An algorithm's mean, over a number.
    fn mean_over(&self, measure: Measure, algorithm: &str, unit: f64) -> Option<Estimate> {
        let Estimate { mean, ci95 } = Quantity::Mean(measure).estimate(self.trials(algorithm)?, None);
        Some(Estimate { mean: mean.map(|mean| mean / unit), ci95: ci95.map(|ci95| ci95 / unit) })
    }

    fn ratio(&self, quantity: &Quantity, above: &str, below: &str) -> Option<Estimate> {
        Some(quantity.estimate(self.trials(above)?, Some(self.trials(below)?)))
    }
}

/// The two intervals are added as if the runs were independent.
fn quotient(above: Estimate, below: Estimate) -> Option<Estimate> {
    let divisor = below.mean.filter(|mean| *mean > 0.0)?;
    let mean = above.mean? / divisor;
    let ci95 = above.ci95.zip(below.ci95).map(|(above, below)| above.hypot(mean * below) / divisor);
    Some(Estimate { mean: Some(mean), ci95 })
}

/// The mean of a scenario's law, in nanoseconds.
fn mean_of(law: &Option<String>) -> f64 {
    law.as_ref().and_then(|law| law.parse().ok()).map_or(0.0, |law: Law| law.mean())
}
