//! How each measure has changed from one run to another. docs/comparing.md has the rules.

use std::collections::{HashMap, HashSet};
use std::ptr;

use rayon::prelude::*;
use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::Serialize;

use super::row::Row;
use super::table::{Analysis, Table};
use crate::measure::{Estimate, Measure, Quantity, student};
use crate::store::tallies;

/// Up to so many rows are each judged at the 95% level. More share those rows' chance of a false alarm.
const ROWS_AT_FULL_LEVEL: f64 = 6.0;

/// One figure in both runs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// The figure in the old run.
    pub old: Option<f64>,
    /// The figure in the new run.
    pub new: Option<f64>,
    /// The new over the old, less 1.
    #[serde(flatten)]
    pub change: Estimate,
}

/// One algorithm on one scenario, in both runs.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RowChange {
    /// The algorithm's name.
    pub algorithm: String,
    /// The topology, and whatever else tells it from the run's other scenarios.
    pub scenario: String,
    /// The options that are not the same in both, as in `n=25 to 50`.
    pub differences: Vec<String>,
    /// Both had the same seed or log, so what their requests have in common cancels out.
    pub paired: bool,
    /// By their columns in `results.csv`.
    pub changes: BTreeMap<String, Change>,
    /// What has got worse past the tolerance: columns, `overload` or `failed`.
    pub worse: Vec<String>,
    /// The kinds of the marks that the row has in either run, and `failed`.
    pub marks: Vec<&'static str>,
}

/// The figures that a tolerance holds for.
pub fn judged() -> [Quantity; 3] {
    [Quantity::Mean(Measure::Throughput), Quantity::Mean(Measure::Wait), Quantity::p99(Measure::Wait)]
}

pub fn quantities() -> impl Iterator<Item = Quantity> {
    let of =
        |it: Measure| [Quantity::Mean(it)].into_iter().chain(it.has_samples().then(|| Quantity::p99(it)));
    Measure::ALL.into_iter().flat_map(of)
}

/// The rows that both runs have, and the names of the others: those of the old run, and of the new.
pub fn diff(old: &Analysis, new: &Analysis, tolerance: Option<f64>) -> (Vec<RowChange>, [Vec<String>; 2]) {
    let mut pairs = Vec::new();
    for (before, table) in counterparts(old, new) {
        let rows = table.rows.iter().filter_map(|row| Some([before.row(&row.summary.algorithm)?, row]));
        pairs.extend(rows.map(|rows| ([before, table], rows)));
    }
    let alone = |(side, analysis): (usize, &Analysis)| {
        let paired: HashSet<_> = pairs.iter().map(|(_, both)| ptr::from_ref(both[side])).collect();
        let rows = analysis.tables.iter().flat_map(|table| table.rows.iter().map(move |row| (table, row)));
        let rows = rows.filter(|(_, row)| !paired.contains(&ptr::from_ref(*row)));
        rows.map(|(table, row)| format!("{} on {}", row.summary.algorithm, table.label())).collect()
    };
    let chance = 0.05 * (ROWS_AT_FULL_LEVEL / pairs.len() as f64).min(1.0);
    let changes = pairs.par_iter().map(|(tables, rows)| RowChange::of(*tables, *rows, tolerance, chance));
    (changes.collect(), [(0, old), (1, new)].map(alone))
}

/// Each new table, after the old one of the same scenario; or else after the one in the same place of
/// its run, as when the seed or one option has changed.
fn counterparts<'a>(old: &'a Analysis<'a>, new: &'a Analysis<'a>) -> Vec<(&'a Table<'a>, &'a Table<'a>)> {
    let task = |analysis: &Analysis, table: &Table| {
        let task = &analysis.data.header.tasks[table.task];
        (task.engine, task.scenario.clone())
    };
    let is_each_alone = old.tables.len() == 1 && new.tables.len() == 1;
    let place = |table: &Table| (!is_each_alone).then(|| table.label());
    let (mut by_task, mut by_place) = (HashMap::<_, Vec<_>>::new(), HashMap::new());
    for table in &old.tables {
        by_task.entry(task(old, table)).or_default().push(table);
        by_place.entry(place(table)).or_insert(table);
    }
    let pair = |table: &'a Table<'a>| {
        let same = by_task.get(&task(new, table)).map_or(&[][..], Vec::as_slice);
        let same = same.iter().find(|it| it.machine() == table.machine()).or(same.first());
        Some((*same.or_else(|| by_place.get(&place(table)))?, table))
    };
    new.tables.iter().filter_map(pair).collect()
}

impl RowChange {
    fn of(tables: [&Table; 2], rows @ [old, new]: [&Row; 2], tolerance: Option<f64>, chance: f64) -> Self {
        let [before, after] = rows.map(|row| &row.summary.scenario);
        let is_same_log = before.trace.is_some() && before.files_hash == after.files_hash;
        let paired = before.seed() == after.seed() || is_same_log;
        let (units, counts) =
            (rows.map(|row| tallies(row.sound_records)), rows.map(|row| row.sound_records.len()));
        let mut worse = Vec::new();
        // The interval for this chance, over the one that is shown.
        let count = counts[0].min(counts[1]);
        let widening =
            student(count, chance).zip(student(count, 0.05)).map_or(1.0, |(wide, usual)| wide / usual);
        let mut change = |quantity: Quantity| {
            let [old, new] = [0, 1].map(|side| quantity.estimate(&units[side], None));
            let ratio = if paired {
                quantity.estimate(&units[1], Some(&units[0]))
            } else {
                new.over_unpaired(old, counts)
            };
            let change = Estimate { mean: ratio.mean.map(|ratio| ratio - 1.0), ..ratio };
            let sign = if quantity.more_is_better() { -1.0 } else { 1.0 };
            let least_loss = |it: Estimate| Some(sign * it.mean? - widening * it.ci95?);
            let has_risen_from_zero = old.mean == Some(0.0) && least_loss(new) > Some(0.0);
            if tolerance.is_some()
                && judged().contains(&quantity)
                && (least_loss(change) > tolerance || has_risen_from_zero)
            {
                worse.push(quantity.key());
            }
            (quantity.key(), Change { old: old.mean, new: new.mean, change })
        };
        let changes = quantities().map(&mut change).collect();
        let kinds = |row: &Row| Vec::from_iter(row.summary.warnings().map(|(kind, _)| kind));
        // Neither has figures that an interval could judge.
        let is_new =
            |kind: &&str| tolerance.is_some() && kinds(new).contains(kind) && !kinds(old).contains(kind);
        worse.extend(["overload", "failed"].into_iter().filter(is_new).map(String::from));
        let mut marks = [kinds(old), kinds(new)].concat();
        marks.sort_unstable();
        marks.dedup();
        let (algorithm, scenario) = (new.summary.algorithm.clone(), tables[1].label());
        Self { algorithm, scenario, differences: differences(tables), paired, changes, worse, marks }
    }
}

fn differences(tables: [&Table; 2]) -> Vec<String> {
    let [old, new] = tables.map(|table| IndexMap::<_, _>::from_iter(table.settings.iter().cloned()));
    let names = old.keys().chain(new.keys().filter(|name| !old.contains_key(*name)));
    let names =
        names.filter(|name| !["duration", "warmup"].contains(name) && old.get(*name) != new.get(*name));
    let value = |of: &IndexMap<_, String>, name: &&str| of.get(name).cloned().unwrap_or("none".into());
    let mut all =
        Vec::from_iter(names.map(|name| format!("{name}={} to {}", value(&old, name), value(&new, name))));
    let [before, after] = tables.map(|table| &table.first().scenario.files_hash);
    all.extend((before != after).then(|| "what the input files hold".into()));
    all
}
