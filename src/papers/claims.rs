//! The table of claims.

use super::study::{Case, Cases, Study};
use super::verdict::{Agreement, Judgement, Source};
use super::{joung, madenur_mittal};
use crate::analysis::{Analysis, Table};
use crate::config::Paper;

/// What a paper says, beside what a run found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Claim {
    /// The authors, and how the run falls short of their experiment.
    pub paper: String,
    /// What is claimed.
    pub claim: String,
    /// The paper's figure for it.
    pub papers_figure: String,
    /// The run's.
    pub ours: String,
    /// Whether it holds.
    pub verdict: String,
    pub(crate) outcome: Agreement,
    /// None for a caveat.
    pub(crate) source: Option<Source>,
}

/// Empty unless a plan names a paper. A claim that no scenario of the run bears on is left out.
/// A paper's caveats are rows too, and come first, so that no table is shown without them.
pub fn claims<'a>(analysis: &'a Analysis) -> Vec<Claim> {
    let (header, mut claims) = (&analysis.data.header, Vec::new());
    for paper in header.sweep.iter().flat_map(|manifest| &manifest.claims) {
        let study = match paper {
            Paper::Joung => joung::STUDY,
            Paper::MadenurMittal => madenur_mittal::STUDY,
        };
        let case = |table: &'a Table| Case { setup: &header.tasks[table.task].scenario, table };
        let cases =
            Cases(analysis.tables.iter().map(case).filter(|case| (study.admits)(case.setup)).collect());
        let paper = heading(&study, &cases, header.partial);
        let row = |cells: [String; 4], outcome, source| {
            let [claim, papers_figure, ours, verdict] = cells;
            Claim { paper: paper.clone(), claim, papers_figure, ours, verdict, outcome, source }
        };
        let judged = (study.claims)(&cases).into_iter().filter_map(|(claim, papers_figure, judgement)| {
            judgement.map(|Judgement { ours, verdict, outcome, source }| {
                row([claim, papers_figure, ours, verdict], outcome, Some(source))
            })
        });
        let judged: Vec<Claim> = judged.collect();
        let caveat = |&[matter, paper, ours]: &[&str; 3]| {
            row([matter, paper, ours, "a caveat"].map(String::from), Agreement::Caveat, None)
        };
        claims.extend(study.caveats.iter().filter(|_| !judged.is_empty()).map(caveat));
        claims.extend(judged);
    }
    claims
}

fn heading(study: &Study, cases: &Cases, is_partial: bool) -> String {
    let departs = cases.0.iter().any(|case| case.setup.requests != Some(study.requests));
    let caveats = [
        departs.then(|| format!(" (not at the paper's {} requests)", study.requests)),
        is_partial.then(|| " (run unfinished)".into()),
    ];
    [study.authors.into()].into_iter().chain(caveats.into_iter().flatten()).collect()
}
