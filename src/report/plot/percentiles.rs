//! HdrHistogram's percentile curves: each further nine gets as much room as the one before.

use super::data::{Data, Plot};
use super::plotter::Plotter;
use super::warnings;
use crate::analysis::Row;
use crate::measure::{Estimate, Merged, Samples, Units};
use crate::report::draw::axis::{Axis, Variable};
use crate::report::draw::lines::{Line, Lines};

const STEPS_PER_NINE: f64 = 12.0;

fn quantile(nines: f64) -> f64 {
    1.0 - 10f64.powf(-nines)
}

/// The time at each step, with an interval at the whole nines. The curve ends where no sample
/// would be left above it.
fn curve(trials: &Units<Samples>) -> Vec<(f64, Estimate)> {
    let Some(merged) = Merged::of(trials) else { return Vec::new() };
    let point = |nines: f64| {
        let mean = Some(merged.percentile(quantile(nines))? as f64);
        let ci95 = (nines > 0.0 && nines.fract() == 0.0).then(|| merged.estimate(quantile(nines)).ci95);
        Some((nines, Estimate { mean, ci95: ci95.flatten() }))
    };
    (0..).map(|step| f64::from(step) / STEPS_PER_NINE).map_while(point).collect()
}

fn percentile_axis(most_nines: f64) -> Axis {
    let text =
        |nines: u32| format!("{:.*}%", nines.saturating_sub(2) as usize, 100.0 * quantile(nines.into()));
    let end = most_nines.max(1.0) * 1.02;
    let mut ticks: Vec<_> = (0..=end as u32).map(|nines| (f64::from(nines), text(nines))).collect();
    if end < 3.5 {
        ticks.insert(1, (2f64.log10(), "50%".into()));
    }
    Axis::with_ticks("percentile", 0.0, end, ticks)
}

pub fn plot(
    plotter: &Plotter,
    title: &str,
    short_name: &str,
    samples: impl for<'a> Fn(&'a Row) -> Units<'a, Samples>,
) -> Plot {
    let mut data = Data::with_columns(&["algorithm", "percentile", "value_ns", "ci95_ns", "marks"]);
    let (mut lines, mut unsampled) = (Vec::new(), Vec::new());
    for (row, label) in plotter.rows() {
        let (algorithm, marks) = (&row.summary.algorithm, warnings::kinds([row]));
        let owner = Some(algorithm.as_str());
        let add = |(nines, time): (f64, Estimate)| {
            let percentile = (quantile(nines) * 1e12).round() / 1e10;
            (nines, data.add_value(owner, &[algorithm], &[Some(percentile)], time, &marks))
        };
        let points: Vec<_> = curve(&samples(row)).into_iter().map(add).collect();
        match points.is_empty() {
            true => unsampled.push(algorithm.as_str()),
            false => lines.push(Line { label, owner, style: plotter.palette.style(algorithm), points }),
        }
    }
    // The few shortest times would stretch a logarithmic axis over many empty decades,
    // and the interval of a rare percentile would flatten the curves.
    let upper_halves = lines.iter().flat_map(|line| &line.points[line.points.len().min(4) - 1..]);
    let label = title.to_lowercase();
    let times = upper_halves.clone().map(|point| Estimate { ci95: None, ..point.1.estimate });
    let y = Axis::of_estimates(Variable { label: &label, is_time: true }, times);
    let x = percentile_axis(upper_halves.map(|point| point.0).fold(0.0, f64::max));
    let mut canvas = plotter.canvas(&format!("{title} by percentile"));
    Lines { x, y, lines, reference: None, bands: Vec::new() }.draw(&mut canvas);
    if !unsampled.is_empty() {
        canvas.remark(&format!("No samples: {}.", unsampled.join(", ")));
    }
    plotter.finish(&format!("{label} percentiles"), &format!("{short_name} percentiles"), canvas, data)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::measure::Recorder;

    #[test]
    fn the_curve_passes_through_the_percentiles_and_ends_with_the_samples() {
        let mut recorder = Recorder::with_histogram();
        (1..=2_000).for_each(|time| recorder.record(time));
        let points = curve(&Units::of_trials([(0, &recorder.finish())]));
        let at = |nines| points.iter().find(|point| point.0 == nines).and_then(|point| point.1.mean);
        assert_eq!([0.0, 1.0, 2.0, 3.0].map(at), [1.0, 1_800.0, 1_980.0, 1_998.0].map(Some));
        assert_eq!(at(4.0), None);
        assert_eq!(curve(&Units::of_trials([(0, &Samples::default())])), []);
    }
}
