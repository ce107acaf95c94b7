//! Brings results of format 1 up to date.

use serde_json::{Value, json};

use crate::measure::Samples;

/// Format 1 kept tasks only for a sweep. A comparison's are read off its trials.
pub fn format_1(saved: &mut Value) -> Option<()> {
    let mut records = saved.as_object_mut()?.remove("records").unwrap_or(json!([]));
    if saved["sweep"].is_object() {
        (saved["tasks"], saved["builds"]) = (saved["sweep"]["tasks"].take(), saved["sweep"]["probes"].take());
    } else {
        let trials = records.as_array()?.iter().chain(saved["failures"].as_array()?);
        let task = |trial: &Value| {
            let mut task = json!({"engine": trial["engine"], "scenario": trial["scenario"]});
            task["algorithms"] = json!([[trial["algorithm"], trial["trial"].as_u64()? + 1]]);
            task["baseline"] = saved["baseline"].clone();
            Some(task)
        };
        let mut tasks: Vec<Value> = trials.map(task).collect::<Option<_>>()?;
        // Algorithms took turns, so the one that would have come after the last was next.
        if let Some(last) = tasks.last().filter(|_| saved["partial"] == true) {
            let count = |task: &Value| task["algorithms"][0][1].as_u64().unwrap_or(0);
            let round: Vec<Value> = tasks.iter().filter(|task| count(task) == 1).cloned().collect();
            let trials = count(last) + u64::from(tasks.len().is_multiple_of(round.len()));
            tasks.extend(round.into_iter().map(|mut task| {
                task["algorithms"][0][1] = trials.into();
                task
            }));
        }
        (saved["tasks"], saved["builds"]) = (tasks.into(), json!({}));
    }
    records.as_array_mut()?.iter_mut().try_for_each(record)?;
    saved["records"] = records;
    Some(())
}

/// Format 1 kept a twin's figure with a weight, which for throughput was 1 and not its time.
/// It did not record when holds started, which after a switch is later than their entries.
pub fn record(record: &mut Value) -> Option<()> {
    if record["scenario"]["switch_cost"] != "0" {
        record.get_mut("tally")?.as_object_mut()?.insert("start".into(), json!(Samples::default()));
    }
    let (entries, span) = (record["tally"]["entries"].as_f64()?, record["tally"]["span_ns"].as_f64()? / 1e9);
    let has_window = record["scenario"]["duration"].is_string();
    for (key, twin) in record["simulated"].as_object_mut()? {
        let value = twin["value"].as_f64()?;
        let weight = match key.as_str() {
            "throughput_per_s" if has_window => span,
            "throughput_per_s" => entries / value,
            _ => twin["weight"].as_f64()?,
        };
        *twin = json!([value * weight, weight]);
    }
    Some(())
}
