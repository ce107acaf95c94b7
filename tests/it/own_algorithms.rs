//! The targets of docs/own-algorithms.md, on parts of plans/own-algorithms.toml with shorter runs.

use gme_bench::Summary;

use crate::support::simulate;

const GRID: &str = "--n 25 --requests 250 --trials 2 --think exp:4ms";
const GROUPS: [usize; 5] = [2, 5, 10, 25, 100];
const SLOW_LINKS: &str = "--delay exp:4ms --hold uniform:0..4ms";
const LONG_HOLDS: &str = "--delay exp:1ms --hold uniform:0..40ms";

fn throughput(row: &Summary) -> f64 {
    row.throughput_per_s.mean.unwrap()
}

fn messages(row: &Summary) -> f64 {
    row.messages_per_entry.mean.unwrap()
}

fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}

/// Holds `adaptive` to the limits for every cell, and returns its throughput over OptimalGME's.
fn adaptive_over_optimal(load: &str, groups: usize, topology: &str) -> f64 {
    let cell = format!("{GRID} {load} --groups {groups} --topology {topology}");
    let rows = simulate(&format!("--algorithm adaptive,optimal,alpha,beta,gamma,raymond {cell}"));
    let (adaptive, optimal) = (&rows[0], &rows[1]);
    let best = rows[1..].iter().map(throughput).fold(0.0, f64::max);
    assert!(throughput(adaptive) >= 0.95 * best, "{} against {best}: {cell}", throughput(adaptive));
    let (ours, theirs) = (&adaptive.wait_ns, &optimal.wait_ns);
    assert!(4 * ours.p99.unwrap() <= 5 * theirs.p99.unwrap(), "{ours:?} against {theirs:?}: {cell}");
    assert!(ours.max.unwrap() <= 2 * theirs.max.unwrap(), "{ours:?} against {theirs:?}: {cell}");
    throughput(adaptive) / throughput(optimal)
}

#[test]
fn adaptive_keeps_up_with_the_best_everywhere_and_doubles_optimal_on_slow_links() {
    let mut gains = Vec::new();
    for topology in ["binary", "star", "fork", "line"] {
        for groups in GROUPS {
            adaptive_over_optimal(LONG_HOLDS, groups, topology);
            let gain = adaptive_over_optimal(SLOW_LINKS, groups, topology);
            gains.extend((groups >= 10).then_some(gain));
        }
    }
    assert!(geometric_mean(&gains) >= 2.0, "{gains:?}");
}

#[test]
fn adaptive_reports_a_crowd_on_a_long_path_in_few_messages() {
    let rows = simulate("--algorithm adaptive --topology line --n 3000 --groups 10 --requests 3 --trials 1");
    assert!(messages(&rows[0]) < 50.0, "{}", messages(&rows[0]));
}

const SLOW_NETWORK: &str = "--delay exp:4ms";
const FAST_NETWORK: &str = "--delay exp:250us --handling 20us";

/// `dynamic`'s row, and then the rivals'.
fn dynamic_and(rivals: &str, cell: &str) -> Vec<Summary> {
    simulate(&format!("--algorithm dynamic,{rivals} --topology complete {cell}"))
}

fn assert_keeps_up(rows: &[Summary], cell: &str) {
    let best = rows[1..].iter().max_by(|one, other| throughput(one).total_cmp(&throughput(other))).unwrap();
    let speed = throughput(&rows[0]) / throughput(best);
    let tail = rows[0].wait_ns.p99.unwrap() as f64 / best.wait_ns.p99.unwrap() as f64;
    assert!(speed >= 0.95 && tail <= 1.2, "{speed} and {tail} of {}: {cell}", best.algorithm);
}

#[test]
fn dynamic_keeps_up_with_the_best_among_25_processes() {
    for network in [SLOW_NETWORK, FAST_NETWORK] {
        for hold in ["exp:1ms", "exp:10ms"] {
            for groups in [2, 10, 100] {
                let cell = format!("{GRID} {network} --hold {hold} --groups {groups}");
                assert_keeps_up(&dynamic_and("token-gme,ra2,balanced", &cell), &cell);
            }
        }
    }
}

#[test]
fn dynamic_keeps_up_with_token_gme_on_a_tenth_of_its_messages() {
    let cell =
        format!("--n 200 --groups 10 --hold exp:1ms --think exp:4ms {SLOW_NETWORK} --requests 30 --trials 1");
    let rows = dynamic_and("token-gme", &cell);
    assert_keeps_up(&rows, &cell);
    assert!(messages(&rows[0]) <= 0.1 * messages(&rows[1]), "{}", messages(&rows[0]));
}

#[test]
fn dynamic_goes_past_a_saturated_coordinator() {
    let cell =
        format!("--n 1000 --groups 2 --hold exp:1ms --think exp:4ms {FAST_NETWORK} --requests 50 --trials 1");
    let rows = dynamic_and("central", &cell);
    let speed = throughput(&rows[0]) / throughput(&rows[1]);
    assert!(speed >= 2.5, "{speed}");
}

#[test]
fn dynamic_sends_few_copies_where_they_do_not_pay() {
    for network in ["--delay 1ms", "--delay exp:100us --handling 100us"] {
        let cell = format!(
            "--topology complete --n 100 --groups 10 --hold exp:1ms {network} --requests 100 --trials 1"
        );
        let sent = messages(&simulate(&format!("--algorithm dynamic {cell}"))[0]);
        assert!(sent < 5.0, "{sent}: {cell}");
    }
}

#[test]
fn dynamic_matches_ra2_on_joungs_workloads() {
    let joung = "--n 30 --requests 250 --trials 1 --delay exp:2ms --hold exp:250ms";
    for think in ["0", "exp:250ms", "exp:4s"] {
        for groups in ["2", "2 --choice fixed", "5", "5 --choice fixed", "30"] {
            let rows = dynamic_and("ra2", &format!("{joung} --think {think} --groups {groups}"));
            let speed = throughput(&rows[0]) / throughput(&rows[1]);
            assert!(speed >= 0.95, "{speed}: think {think}, groups {groups}");
        }
    }
}

#[test]
fn under_light_load_dynamic_sends_logarithmically_many_messages_of_a_steady_size() {
    let light = "--algorithm dynamic --topology complete --think exp:1000s --requests 50 --trials 1";
    let [small, medium, large] = [32, 128, 512].map(|n| simulate(&format!("{light} --n {n}")).remove(0));
    let steps = (messages(&medium) - messages(&small), messages(&large) - messages(&medium));
    // Growth as the square root would double the step.
    assert!(steps.1 < 1.2 * steps.0, "{steps:?}");
    assert!(messages(&large) < 1.5 * 512_f64.log2(), "{}", messages(&large));
    assert!(large.bytes_per_message.mean.unwrap() < 30.0, "{:?}", large.bytes_per_message);
}
