//! `reproduce`, at a fraction of the papers' size.

use serde_json::Value;

use crate::support::{Folder, json, refusal, stdout};

const QUICK: &str = "--requests 2 --trials 2";

/// The cells of the row of claims that starts with `claim`.
fn row<'a>(markdown: &'a str, claim: &str) -> Vec<&'a str> {
    let line = markdown.lines().find(|line| line.starts_with(&format!("| {claim}"))).expect(claim);
    line.trim_matches('|').split('|').map(str::trim).collect()
}

#[test]
fn every_figure_is_drawn_and_every_claim_is_judged() {
    let folder = Folder::new();
    let markdown = stdout(&mut folder.gme_bench(&format!("reproduce {QUICK} --format markdown --out out")));
    let claims =
        &markdown[markdown.find("## The claims of Joung (not at the paper's 500 requests)").unwrap()..];
    assert_eq!(claims.lines().filter(|line| line.starts_with('|') && line.contains('±')).count(), 17 + 9);
    assert!(row(claims, "RA1's messages")[2].starts_with("worst of 90: 2.000 ±0.000"));
    assert_eq!(row(claims, "RA1's messages")[3], "holds");

    let saved: Value = serde_json::from_str(&folder.read("out/results.json")).unwrap();
    let rows = saved["results"].as_array().unwrap().iter();
    let on_binary = rows.filter(|row| row["algorithm"] == "optimal" && row["topology"] == "binary");
    let gains = on_binary.map(|row| row["ratios"]["throughput_per_s"]["mean"].as_f64().unwrap());
    let best = format!(": {:.3} ±", gains.fold(0.0, f64::max));
    assert!(row(claims, "Fig. 2: OptimalGME's throughput")[2].contains(&best), "{best}");

    let page = folder.read("out/report.html");
    for figure in [4, 5, 7, 8, 9, 10] {
        assert!(page.contains(&format!("Joung Fig. {figure}:")));
    }
    assert!(folder.path("out/plots/joung-fig-10-waiting-time-as-captain.svg").exists());
}

#[test]
fn a_printed_plan_runs_as_the_built_in_one_does_and_an_algorithm_joins_every_figure() {
    let folder = Folder::new();
    let plan = stdout(&mut folder.gme_bench("reproduce madenur-mittal --print-plan"));
    let folder = folder.with("plan.toml", plan.replace("[\"optimal\"]", "[\"optimal\", \"raymond\"]"));
    let edited = json(&mut folder.gme_bench("sweep plan.toml --requests 1 --trials 1"));
    let added =
        json(&mut folder.gme_bench("reproduce madenur-mittal --algorithm raymond --requests 1 --trials 1"));
    assert!(edited["results"] == added["results"]);
    let figures = added["sweep"]["figures"].as_array().unwrap();
    assert!(figures.len() == 5 && figures.iter().all(|figure| figure["algorithms"][1] == "raymond"));
    assert!(
        refusal(&mut folder.gme_bench("reproduce joung --algorithm mine")).contains("no algorithm 'mine'")
    );
    assert!(refusal(&mut folder.gme_bench("reproduce lamport")).contains("choose joung or madenur-mittal"));
}

#[test]
fn the_subsets_run_on_threads_faster_than_real_time() {
    let folder = Folder::new();
    let results = json(
        &mut folder
            .gme_bench("reproduce --engine threads --requests 1 --trials 1 --time-scale 25 --shard 2/6"),
    );
    let rows = results["results"].as_array().unwrap();
    assert_eq!(rows.len(), 3 + 2);
    assert!(rows.iter().all(|row| row["engine"] == "threads" && row["scenario"]["time_scale"].is_string()));
}

#[test]
fn no_claim_is_judged_on_other_parameters_than_the_papers() {
    let plan = "claims = 'joung'\nengine = 'sim'\nalgorithm = 'ra1'\ntopology = 'complete'\nrequests = 2\n\
        hold = 'exp:250ms'\ndelay = 'exp:2ms'\n";
    for (n, is_judged) in [(30, true), (29, false)] {
        let folder = Folder::new().with("plan.toml", format!("{plan}n = {n}"));
        assert_eq!(stdout(&mut folder.gme_bench("sweep plan.toml")).contains("The claims of"), is_judged);
    }
}
