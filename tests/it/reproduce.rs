//! `reproduce`, at a fraction of the papers' size.

use serde_json::Value;

use crate::support::{Folder, json, number, refusal, stdout};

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
    assert_eq!(claims.lines().filter(|line| line.starts_with('|') && line.contains('±')).count(), 46 + 21);
    assert!(row(claims, "RA1's messages")[2].starts_with("worst of 90: 2.000 ±0.000"));
    assert_eq!(row(claims, "RA1's messages")[3], "holds");

    let saved: Value = serde_json::from_str(&folder.read("out/results.json")).unwrap();
    let rows = saved["results"].as_array().unwrap().iter();
    let optimal: Vec<&Value> = rows.filter(|row| row["algorithm"] == "optimal").collect();
    for (trees, shapes) in [("the binary tree", &["binary"][..]), ("any", &["binary", "star", "fork"])] {
        let points = optimal.iter().filter(|row| shapes.iter().any(|shape| row["topology"] == *shape));
        let gains: Vec<f64> = points.map(|row| number(row, "/ratios/throughput_per_s/mean")).collect();
        let best = format!("best of {}: {:.3} ±", gains.len(), gains.iter().copied().fold(0.0, f64::max));
        let claim = format!("Fig. 2: OptimalGME's throughput over gamma's, on {trees}");
        assert!(row(claims, &claim)[2].starts_with(&best), "{best}");
    }
    for caveat in ["captions and not the figures", "UTDCS-24-06", "fork is our guess"] {
        assert!(claims.contains(caveat), "{caveat}");
    }

    let page = folder.read("out/report.html");
    for figure in [4, 5, 7, 8, 9, 10] {
        assert!(page.contains(&format!("Joung Fig. {figure}:")));
    }
    assert!(!claims.contains("m=") && !claims.contains("fora"));
    assert!(folder.path("out/plots/joung-fig-10-waiting-time-as-captain.svg").exists());
}

/// The claims of a plan at Joung's parameters, with these further lines.
fn joungs_claims(lines: &str) -> String {
    let common = "claims = 'joung'\nengine = 'sim'\ntopology = 'complete'\nn = 30\nhold = 'exp:250ms'\n\
        delay = 'exp:2ms'\nrequests = 100\ntrials = 4\nbaseline = 'ricart-agrawala'\n";
    let folder = Folder::new().with("plan.toml", format!("{common}{lines}"));
    stdout(&mut folder.gme_bench("sweep plan.toml --format markdown"))
}

#[test]
fn figure_10s_sparse_case_is_judged_though_it_disagrees() {
    let claims =
        joungs_claims("algorithm = ['ra2:1', 'ra2:10']\nchoice = 'fixed'\ngroups = 5\nthink = 'exp:1s'");
    for (measure, ratio) in [("round size", 1.33), ("forum switches", 0.68)] {
        let cells = row(
            &claims,
            &format!("Fig. 10: k above 1 over k=1 with 5 groups, fixed choice and think 1s: {measure}"),
        );
        let ours: f64 = cells[2].split(' ').next().unwrap().parse().unwrap();
        assert!((ours / ratio - 1.0).abs() < 0.08 && cells[3] == "over 10% off at 1 of 1", "{cells:?}");
    }
}

#[test]
fn figure_8_against_5_is_judged_in_both_readings() {
    let claims = joungs_claims("algorithm = ['ra1', 'ra2']\ngroups = [2, 10]\nthink = '0'");
    assert_eq!(row(&claims, "Fig. 8 against 5: RA2 declines")[3], "fails at 1 of 1");
    assert_eq!(row(&claims, "Fig. 8 against 5: the same")[3], "holds");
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
