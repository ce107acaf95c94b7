//! The way from a claim or a warning to its evidence.

use crate::analysis::{Chart, Point, Row};
use crate::papers::Claim;

pub struct Link {
    pub id: String,
    /// In a plot, the point's row of its data.
    pub point: Option<usize>,
}

/// The charts that are in the page, with their ids.
#[derive(Default)]
pub struct ChartIndex<'a>(Vec<(&'a Chart<'a>, String)>);

impl<'a> ChartIndex<'a> {
    pub fn add(&mut self, chart: &'a Chart, id: String) {
        self.0.push((chart, id));
    }

    fn find(&self, chart_fits: impl Fn(&Chart) -> bool, point_fits: impl Fn(&Point) -> bool) -> Option<Link> {
        self.0.iter().filter(|(chart, _)| chart_fits(chart)).find_map(|(chart, id)| {
            let point = chart.curves.iter().flat_map(|curve| &curve.points).position(&point_fits)?;
            Some(Link { id: id.clone(), point: Some(point) })
        })
    }

    pub fn of_row(&self, row: &Row) -> Option<Link> {
        self.find(|_| true, |point| std::ptr::eq(&point.row.summary, &row.summary))
    }

    /// The point that the claim quotes, if possible in the figure that it names. For a measure that is
    /// not plotted there is none.
    pub fn of_claim(&self, claim: &Claim) -> Option<Link> {
        let source = claim.source.as_ref()?;
        let is_quoted =
            |it: &Point| it.table.task == source.task && it.row.summary.algorithm == source.algorithm;
        let has_measure = |chart: &Chart| chart.quantity == source.quantity;
        let named = Vec::from_iter(claim.claim.split([' ', ',', ':']).take(2)).join(" ");
        self.find(|chart| has_measure(chart) && chart.figure.contains(&named), is_quoted)
            .or_else(|| self.find(has_measure, is_quoted))
    }
}
