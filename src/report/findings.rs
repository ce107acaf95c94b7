//! What a table shows, in plain sentences: what won, by how much, and at what cost.

use super::cells::main_delay;
use crate::analysis::{Doubt, Summary, Table, lead};
use crate::base::{counted, rounded, shown, three_digits};
use crate::measure::Measure;

/// None unless two algorithms have figures, or a crash has blocked one.
pub fn findings(table: &Table) -> Vec<String> {
    if table.summaries().any(|row| row.blocked > 0) {
        return after_a_crash(table);
    }
    let (delay, word) = main_delay(table);
    // In an open loop all that keep up have the throughput that is offered.
    let is_open = table.summaries().any(|row| row.offered_per_s.is_some());
    let main = if is_open { delay } else { Measure::Throughput };
    let has_outages = table.first().scenario.has_outages();
    let Some((first, sentence)) = ranking(table, main, true) else { return Vec::new() };
    let p99 = |row: &Summary| if delay == Measure::Start { row.start_ns.p99 } else { row.wait_ns.p99 };
    let tail = cost(table, first, &format!("as its p99 {word}"), |row| Some(p99(row)? as f64), rounded);
    let hops = cost(table, first, "hops an entry", |row| row.hops_per_entry.mean, three_digits);
    let costs = Vec::from_iter(hops.into_iter().chain(tail)).join("; ");
    let costs = (!costs.is_empty()).then(|| format!("The cost of {}: {costs}.", first.algorithm));
    let second = if has_outages { Some(Measure::LongestStall) } else { (!is_open).then_some(delay) };
    let second = second.and_then(|measure| Some(ranking(table, measure, has_outages)?.1));
    [sentence].into_iter().chain(second).chain(costs).collect()
}

/// A blocked row's figures are those of the time before the crash, so they rank nothing.
fn after_a_crash(table: &Table) -> Vec<String> {
    let blocked = table.summaries().filter(|row| row.blocked > 0).count();
    let survivors = table.summaries().filter(|row| row.blocked == 0 && row.violations == 0);
    let stalls = survivors.filter_map(|row| Some((&row.algorithm, row.longest_stall_ns.mean?)));
    let best = stalls.min_by(|a, b| a.1.total_cmp(&b.1));
    let best =
        best.map(|(name, stall)| format!("Of those that go on, {name} stalls least: {}.", rounded(stall)));
    [format!("The crash blocks {blocked} of {}.", counted(table.rows.len(), "algorithm"))]
        .into_iter()
        .chain(best)
        .collect()
}

/// The row with the best mean, and how sure its lead is.
fn ranking<'a>(table: &'a Table, measure: Measure, with_last: bool) -> Option<(&'a Summary, String)> {
    let lead = lead(&table.rows, measure)?;
    let [first, second] = [lead.row, lead.runner_up?].map(|row| &table.rows[row].summary);
    let mean = |row: &Summary| row.estimate(measure).mean;
    let against =
        |other: &Summary| Some(format!("{} {}'s", margin(mean(first)?, mean(other)?), other.algorithm));
    let (name, value) = (&first.algorithm, shown(measure.is_time())(mean(first)?));
    let (what, value) = match measure {
        Measure::Throughput => ("the highest throughput".into(), value + " entries/s"),
        Measure::LongestStall => ("the shortest stall".into(), value),
        _ => (format!("the shortest {}", measure.label()), value),
    };
    let doubt = match lead.doubt {
        None => "",
        Some(Doubt::Marked) => ", but its row is marked",
        Some(Doubt::Tie) => ", which is a tie",
        Some(Doubt::HarnessError) => ", which is within the harness's error",
        Some(Doubt::Chance | Doubt::NoRival) => ", but its lead may be chance",
    };
    let mut sentence = format!("{name} has {what}: {value}, {}{doubt}.", against(second)?);
    let sign = if measure.more_is_better() { 1.0 } else { -1.0 };
    // An overloaded row's wait is that of the run's length.
    let sound = table.summaries().filter(|row| row.violations == 0 && row.marks.is_empty());
    let last = sound.filter_map(|row| Some((row, sign * mean(row)?))).min_by(|a, b| a.1.total_cmp(&b.1));
    if let Some((last, _)) = last.filter(|(last, _)| with_last && ![first, second].contains(last)) {
        let among =
            if table.summaries().all(|row| row.marks.is_empty()) { "" } else { " that is not marked" };
        sentence += &format!(" It is {}, the worst{among}.", against(last)?);
    }
    Some((first, sentence))
}

/// A figure of the leader's, beside the lowest of the table.
fn cost(
    table: &Table,
    leader: &Summary,
    what: &str,
    figure: impl Fn(&Summary) -> Option<f64>,
    show: fn(f64) -> String,
) -> Option<String> {
    let (own, sound) = (figure(leader)?, table.summaries().filter(|row| row.violations == 0));
    let (best, lowest) =
        sound.filter_map(|row| Some((row, figure(row)?))).min_by(|a, b| a.1.total_cmp(&b.1))?;
    let beside = if own <= lowest {
        "the lowest".into()
    } else {
        format!("{} {}'s", margin(own, lowest), best.algorithm)
    };
    Some(format!("{} {what}, {beside}", show(own)))
}

/// As in `2.3% above`, `3.46 times` or `the same as`.
fn margin(own: f64, other: f64) -> String {
    let percent = 100.0 * (own / other - 1.0);
    match percent {
        _ if own == other || percent.abs() < 0.05 => "the same as".into(),
        _ if other == 0.0 => "above".into(),
        100.0.. => format!("{} times", three_digits(own / other)),
        ..-90.0 if own > 0.0 => format!("1/{} of", three_digits(other / own)),
        _ => {
            let side = if percent > 0.0 { "above" } else { "below" };
            format!("{:.*}% {side}", usize::from(percent.abs() < 9.95), percent.abs())
        }
    }
}
