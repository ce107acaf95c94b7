//! What takes an algorithm of one's own, or a look at the charts, to test.

use std::path::Path;

use super::{Plan, Shard, Sweep};
use crate::experiment::{Algorithm, Catalog, Chart, Results};
use crate::protocol::{Group, Outbox, ProcessId, Protocol, Reach};

/// Enters without asking anyone.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Reckless;

impl Protocol for Reckless {
    type Message = ();

    fn on_request(&mut self, _: Group, out: &mut Outbox<()>) {
        out.enter();
    }

    fn on_exit(&mut self, _: &mut Outbox<()>) {}

    fn on_message(&mut self, _: ProcessId, (): (), _: &mut Outbox<()>) {}

    fn numbers_in(&self, (): &()) -> usize {
        0
    }
}

fn sweep(text: &str, catalog: &Catalog) -> Sweep {
    let text = format!("n = 5\nrequests = 20\n{text}");
    Sweep::new(&[Plan::parse(Path::new("plan.toml"), &text).unwrap()], catalog).unwrap()
}

fn run(text: &str) -> Results {
    let catalog = Catalog::built_in().with(Algorithm::new("reckless", Reach::Everyone, |_| Reckless));
    let sweep = sweep(text, &catalog);
    let mut results = sweep.blank_results(String::new(), Shard::WHOLE);
    sweep.run(&mut results, Shard::WHOLE, &|_| Ok(()), &|_| {}).unwrap();
    assert!(!results.partial);
    results
}

fn charts(text: &str) -> Vec<Chart> {
    run(&format!("engine = 'sim'\n{text}")).curves()
}

fn places(chart: &Chart) -> Vec<Option<f64>> {
    chart.curves[0].points.iter().map(|point| point.x).collect()
}

#[test]
fn a_fault_costs_only_its_own_row_on_both_engines() {
    let results =
        run("engine = ['sim', 'threads']\nalgorithm = ['reckless', 'gamma']\ngroups = [1, 3]\ntrials = 2");
    let rows: Vec<_> = results.summaries().iter().map(|row| (row.trials, row.violations)).collect();
    assert_eq!(rows, [(2, 0), (2, 0), (2, 0), (0, 2), (2, 0), (2, 0), (2, 0), (0, 1)]);
    assert!(results.failures.iter().all(|failure| failure.replay.contains("--algorithm reckless")));
    for chart in
        results.curves().iter().filter(|chart| chart.x_label == "groups" && chart.name.contains("throughput"))
    {
        let reckless = chart.curves.iter().find(|curve| curve.label == "reckless").unwrap();
        assert_eq!(
            reckless.points.iter().map(|point| point.y.mean.is_some()).collect::<Vec<_>>(),
            [true, false]
        );
    }
}

#[test]
fn an_algorithm_that_has_changed_makes_another_sweep() {
    let blank = |like: &str| {
        let mine = Algorithm { name: "mine".into(), ..Catalog::built_in().find(like).unwrap() };
        sweep("algorithm = 'mine'", &Catalog::built_in().with(mine))
            .blank_results(String::new(), Shard::WHOLE)
    };
    assert_eq!(blank("gamma").difference_from(&blank("gamma")), None);
    assert!(blank("gamma").difference_from(&blank("optimal")).unwrap().contains("mine behaves differently"));
}

#[test]
fn a_plan_without_figures_has_a_curve_for_each_algorithm_along_each_axis() {
    let charts = charts("algorithm = 'ra1,gamma'\ngroups = [5, 2, 3]\ntopology = ['star', 'line']");
    assert_eq!(charts.len(), 4 * (2 + 3));
    assert!(
        charts.iter().all(|chart| chart
            .curves
            .iter()
            .filter_map(|it| it.algorithm.as_deref())
            .eq(["ra1", "gamma"]))
    );
    assert_eq!(
        (charts[0].title.as_str(), places(&charts[0])),
        ("Throughput: star", [2.0, 3.0, 5.0].map(Some).into())
    );
    assert_eq!(places(&charts[19]), [None, None]);
}

#[test]
fn an_axis_is_numeric_where_each_value_has_its_own_number() {
    for (plan, expected) in [
        ("x = 'think'\nthink = ['exp:2ms', 0]", [Some(0.0), Some(2e6)]),
        ("x = 'think'\nthink = ['exp:2ms', '2ms']", [None, None]),
        ("x = 'contention'\nhold = '1ms'\nthink = [0, 'exp:3ms']", [Some(25.0), Some(100.0)]),
        ("x = 'choice'\nchoice = ['zipf:0.5', 'zipf:2']", [Some(0.5), Some(2.0)]),
        ("x = 'choice'\nchoice = ['zipf:0.5', 'sticky:0.9']", [None, None]),
        ("x = 'algorithm'\nalgorithm = ['ra2:10', 'ra2:2']", [Some(2.0), Some(10.0)]),
    ] {
        assert_eq!(places(&charts(&format!("trials = 1\n{plan}"))[0]), expected, "{plan}");
    }
}

#[test]
fn charts_show_the_figures_of_the_summaries() {
    let results = run("engine = 'sim'\nalgorithm = 'ra2'\nbaseline = 'ra1'\ngroups = [2, 3]\n\
        measures = ['wait_ns_p90', 'wait_ns_by_role_captain']\nratios = 'throughput_per_s'");
    let last: Vec<_> = results.curves().iter().map(|chart| chart.curves[0].points[1].y).collect();
    let summary = &results.summaries()[2];
    assert_eq!((summary.algorithm.as_str(), summary.scenario.groups), ("ra2", 3));
    assert_eq!(last[0].mean, summary.wait_ns.p90.map(|time| time as f64));
    assert_eq!(
        last[1..],
        [summary.wait_ns_by_role["captain"], summary.ratios[&crate::measure::Measure::Throughput]]
    );
}

#[test]
fn equal_points_run_once_and_each_figure_gets_the_trials_that_it_asked_for() {
    let results = run("engine = 'sim'\nalgorithm = 'gamma'\nmeasures = 'wait_ns'\n\
        [[figure]]\ntrials = 1\nhold = ['1ms', '2ms']\n[[figure]]\ntrials = 3\nhold = ['0.001s', '3ms']");
    assert_eq!(results.records.len(), 3 + 1 + 3);
    let has_interval: Vec<_> =
        results.curves().iter().map(|chart| chart.curves[0].points[0].y.ci95.is_some()).collect();
    assert_eq!(has_interval, [false, true]);
}
