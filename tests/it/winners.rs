//! A `*`, and a winner on the page, are only what a careful person would publish.

use serde_json::Value;

use crate::report::Saved;
use crate::support::{Folder, gme_bench, json};

fn best(document: &Value, measure: &str) -> Vec<String> {
    let rows = document["results"].as_array().unwrap().iter();
    let best = rows.filter(|row| row["best"].as_array().unwrap().contains(&measure.into()));
    best.map(|row| row["algorithm"].as_str().unwrap().into()).collect()
}

#[test]
fn a_best_is_marked_only_where_it_is_beyond_chance() {
    let of =
        |algorithms| json(&mut gme_bench(&format!("--engine sim --requests 30 --algorithm {algorithms}")));
    assert_eq!(best(&of("ra1,ra2"), "throughput_per_s"), ["ra2"]);
    assert_eq!(best(&of("ra2,ra2:1"), "throughput_per_s"), [""; 0]);
}

#[test]
fn a_sure_lead_of_under_one_percent_is_a_tie() {
    let light: String = (0..100).map(|row| format!("{},1\n", 3 * row)).collect();
    let folder = Folder::new().with("t.csv", format!("at_s,hold_ms\n{light}"));
    let document =
        json(&mut folder.gme_bench("--engine sim --algorithm papers,central --delay 1ms --trace t.csv"));
    assert_eq!(best(&document, "throughput_per_s"), [""; 0]);
    assert_eq!(best(&document, "hops_per_entry").len(), 1);
}

#[test]
fn a_marked_row_does_not_win_and_has_to_be_beaten() {
    let saved = Saved::by("--engine sim --algorithm raymond,alpha --rate 2000");
    let document = serde_json::from_str(&saved.read("results.json")).unwrap();
    assert_eq!([best(&document, "wait_ns"), best(&document, "hops_per_entry")], [vec!["alpha"], vec![]]);
    let page = saved.read("report.html");
    let hops = page.split("class=\"card\"").nth(4).unwrap().split("</div>").next().unwrap();
    assert!(hops.contains("No winner") && !hops.contains("raymond"), "{hops}");
}

/// The simulated trials of a comparison, saved as if threads had run them with these errors.
fn as_timed(errors: [f64; 2]) -> Value {
    let folder = Folder::new();
    folder
        .gme_bench("--engine sim --algorithm beta,alpha --topology line --trials 20 --out sim")
        .assert()
        .success();
    let mut saved: Value = serde_json::from_str(&folder.read("sim/results.json")).unwrap();
    let machine = saved["machine"].clone();
    saved["tasks"][0]["engine"] = "threads".into();
    for record in saved["records"].as_array_mut().unwrap() {
        let error = errors[usize::from(record["algorithm"] == "alpha")];
        let twin = [record["tally"]["entries"].as_f64().unwrap() / error, 0.7];
        record["simulated"] = serde_json::json!({"throughput_per_s": twin});
        (record["engine"], record["machine"]) = ("threads".into(), machine.clone());
    }
    json(&mut folder.with("timed.json", format!("{saved:#}")).gme_bench("report timed.json"))
}

#[test]
fn a_lead_that_the_harness_could_have_made_is_no_win() {
    let exact = as_timed([1.0, 1.0]);
    let throughput = |row: usize| exact["results"][row]["throughput_per_s"]["mean"].as_f64().unwrap();
    assert!((1.01..1.05).contains(&(throughput(0) / throughput(1))), "{}", throughput(0) / throughput(1));
    assert_eq!(best(&exact, "throughput_per_s"), ["beta"]);
    assert_eq!(best(&as_timed([1.025, 0.975]), "throughput_per_s"), [""; 0]);
}
