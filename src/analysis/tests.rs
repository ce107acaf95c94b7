//! The charts of small sweeps.

use super::{Analysis, Chart, charts};
use crate::{Catalog, Measure, Plan, Results, Sweep};

fn run(text: &str) -> Results {
    let plan = Plan::parse("plan.toml", &format!("n = 5\nrequests = 20\nengine = 'sim'\n{text}")).unwrap();
    Sweep::new(&plan, &Catalog::built_in()).unwrap().run().unwrap()
}

fn of_charts<T>(results: &Results, read: impl Fn(&Chart) -> T) -> Vec<T> {
    charts(&Analysis::of(&results.data)).iter().map(read).collect()
}

fn places(chart: &Chart) -> Vec<Option<f64>> {
    chart.curves[0].points.iter().map(|point| point.x).collect()
}

#[test]
fn a_plan_without_figures_has_a_curve_for_each_algorithm_along_each_axis() {
    let results = run("algorithm = 'ra1,gamma'\ngroups = [5, 2, 3]\ntopology = ['star', 'line']");
    let has_both =
        |chart: &Chart| chart.curves.iter().filter_map(|it| it.algorithm.as_deref()).eq(["ra1", "gamma"]);
    assert_eq!(of_charts(&results, has_both), [true; 4 * (2 + 3)]);
    let charts = of_charts(&results, |chart| (chart.title.clone(), places(chart)));
    assert_eq!(charts[0], ("Throughput: star".into(), [2.0, 3.0, 5.0].map(Some).into()));
    assert_eq!(charts[19].1, [None, None]);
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
        assert_eq!(of_charts(&run(&format!("trials = 1\n{plan}")), places)[0], expected, "{plan}");
    }
}

#[test]
fn charts_show_the_figures_of_the_summaries() {
    let results = run("algorithm = 'ra2'\nbaseline = 'ra1'\ngroups = [2, 3]\n\
        measures = ['wait_ns_p90', 'wait_ns_by_role_captain']\nratios = 'throughput_per_s'");
    let last: Vec<_> = of_charts(&results, |chart| chart.curves[0].points[1].y);
    let summary = &results.summaries()[2];
    assert_eq!((summary.algorithm.as_str(), summary.scenario.groups()), ("ra2", 3));
    assert_eq!(last[0].mean, summary.wait_ns.p90.map(|time| time as f64));
    assert_eq!(last[1..], [summary.wait_ns_by_role["captain"], summary.ratios[&Measure::Throughput]]);
}

#[test]
fn equal_points_run_once_and_each_figure_gets_the_trials_that_it_asked_for() {
    let results = run("algorithm = 'gamma'\nmeasures = 'wait_ns'\n\
        [[figure]]\ntrials = 1\nhold = ['1ms', '2ms']\n[[figure]]\ntrials = 3\nhold = ['0.001s', '3ms']");
    assert_eq!(results.data.records.len(), 3 + 1 + 3);
    let has_interval: Vec<_> = of_charts(&results, |chart| chart.curves[0].points[0].y.ci95.is_some());
    assert_eq!(has_interval, [false, true]);
}
