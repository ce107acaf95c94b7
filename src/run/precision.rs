//! `--precision`: how many trials a scenario needs. All its rows get the same, so they stay paired.

use std::collections::BTreeMap;

use super::options::{Progress, RunOptions};
use crate::base::limits;
use crate::config::{Engine, Experiment};
use crate::measure::{Estimate, Measure, student};
use crate::store::{Dataset, Evidence, Header, Record, tallies, whole_tallies};

const MOST_SIMULATED: u32 = 1_000;
const MOST_TIMED: u32 = 100;
/// A few trials tell their spread only roughly, so their number grows at most so much at once.
const MOST_GROWTH: f64 = 4.0;

/// Raises the trials of each task whose intervals are too wide. False if none is raised, and then
/// it tells of those that stay too wide.
pub fn raise_trials(data: &mut Dataset, experiment: &Experiment, options: &RunOptions) -> bool {
    let (tables, mut raised, mut short) = (data.tables(), Vec::new(), Vec::new());
    let one_each = data
        .header
        .tasks
        .iter()
        .zip(&experiment.record_sizes)
        .map(|(task, size)| task.algorithms.len() * size);
    let within_memory =
        u32::try_from(limits::RECORDED_PROCESSES / one_each.sum::<usize>().max(1)).unwrap_or(u32::MAX);
    for (&task, &share) in &experiment.precisions {
        let most = if data.header.tasks[task].engine == Engine::Sim { MOST_SIMULATED } else { MOST_TIMED }
            .min(within_memory);
        let rows = tables[task].last().into_iter().flat_map(|table| &table.rows);
        for (name, row) in rows.filter(|(_, row)| row.failures.is_empty() && !is_overloaded(row.records)) {
            let (count, [whole, of_trials]) = (row.records.len() as u32, widths(row.records));
            if whole <= share {
                continue;
            }
            // What is left then is the log's own variation.
            if count >= most || of_trials <= share / 2.0 {
                let cause = if count >= most { "at the cap" } else { "since the log itself varies" };
                short.push(format!("{name} stays at ±{:.2}% after {count} trials, {cause}", 100.0 * whole));
                continue;
            }
            let errors = student(count as usize, 0.05).unwrap_or(f64::MAX);
            let growth = (whole.min(2.0 * of_trials) / share * 2.1 / errors).powi(2).clamp(1.2, MOST_GROWTH);
            raised.push((task, ((count as f64 * growth).ceil() as u32).max(count + 2).min(most)));
        }
    }
    drop(tables);
    raised.iter().for_each(|(task, trials)| want(&mut data.header, *task, *trials));
    if let Some(first) = short.first().filter(|_| raised.is_empty()) {
        let others = if short.len() > 1 {
            format!("; {} more rows fall short", short.len() - 1)
        } else {
            String::new()
        };
        options.tell(Progress::Note(&format!("note: --precision is not reached: {first}{others}")));
    }
    !raised.is_empty()
}

/// A run that goes on keeps the trials that it had come to want.
pub fn keep_raised(header: &mut Header, saved: &Header, precisions: &BTreeMap<usize, f64>) {
    for &task in precisions.keys() {
        let own = &header.tasks[task];
        let same = saved.tasks.iter().find(|it| it.engine == own.engine && it.scenario == own.scenario);
        let trials = same.iter().flat_map(|it| &it.algorithms).map(|(_, trials)| *trials).max();
        want(header, task, trials.unwrap_or(0));
    }
}

fn want(header: &mut Header, task: usize, trials: u32) {
    let cells = header.sweep.iter_mut().flat_map(|sweep| &mut sweep.figures).flat_map(|it| &mut it.cells);
    let of_figures = cells.filter(|cell| cell.task == task).map(|cell| &mut cell.trials);
    let of_rows = header.tasks[task].algorithms.iter_mut().map(|(_, count)| count);
    of_rows.chain(of_figures).for_each(|count| *count = trials.max(*count));
}

/// Its waits are those of the run's length, so precision in them is worth nothing.
fn is_overloaded(records: &[Record]) -> bool {
    records.iter().any(|it| matches!(it.evidence, Some(Evidence::Overloaded { .. })))
}

/// The wider interval of throughput and mean wait, as a share: in all, and from the trials alone.
fn widths(records: &[Record]) -> [f64; 2] {
    [tallies(records), whole_tallies(records)].map(|units| {
        let share = |measure: Measure| match measure.of(&units).estimate() {
            Estimate { mean: None | Some(0.0), .. } => 0.0,
            Estimate { mean: Some(mean), ci95 } => ci95.map_or(f64::MAX, |ci95| ci95 / mean),
        };
        share(Measure::Throughput).max(share(Measure::Wait))
    })
}
