//! What is plotted along the axes of a sweep.

use super::results::Results;
use crate::measure::Estimate;

/// One measure along one axis.
#[derive(Clone, Debug, PartialEq)]
pub struct Chart {
    /// The heading under which it is grouped. The charts of one figure stand together.
    pub figure: String,
    pub title: String,
    /// Unique among the charts, but not yet safe as a file name.
    pub name: String,
    pub x_label: String,
    /// The numbers along x are nanoseconds.
    pub x_is_time: bool,
    pub y_label: String,
    /// The values are nanoseconds.
    pub y_is_time: bool,
    /// The values are over a baseline's, so 1 means no difference.
    pub is_ratio: bool,
    pub curves: Vec<Curve>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    pub label: String,
    /// Set when the chart's curves differ by algorithm alone, so that each takes its colour.
    pub algorithm: Option<String>,
    /// In rising order of x, or in the plan's order for categories.
    pub points: Vec<Point>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Point {
    pub x_text: String,
    /// None for categories. Within a chart, all points have it or none does.
    pub x: Option<f64>,
    pub y: Estimate,
}

/// What a paper says, beside what a run found.
#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    pub paper: String,
    pub claim: String,
    pub papers_figure: String,
    pub ours: String,
    pub verdict: String,
}

impl Results {
    /// Empty unless these are the results of a sweep.
    pub(crate) fn curves(&self) -> Vec<Chart> {
        Vec::new()
    }

    /// Empty unless a plan names a paper.
    pub(crate) fn claims(&self) -> Vec<Claim> {
        Vec::new()
    }
}
