//! report.html and plots/: their numbers are those of the results, and users' names stay text.

use std::collections::BTreeMap;
use std::fs;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::gme_bench;

pub type Table = Vec<BTreeMap<String, String>>;

/// A command's `--out` folder.
pub struct Saved(TempDir);

impl Saved {
    pub fn by(line: &str) -> Self {
        Self::with_files(&[], line)
    }

    pub fn with_files(files: &[(&str, &str)], line: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, content) in files {
            fs::write(folder.path().join(name), content).unwrap();
        }
        gme_bench(line).args(["--out", "out"]).current_dir(&folder).assert().success();
        Self(folder)
    }

    pub fn of(results: &gme_bench::Results) -> Self {
        let folder = tempfile::tempdir().unwrap();
        results.save(folder.path().join("out"), false).unwrap();
        Self(folder)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join("out").join(name)).expect(name)
    }

    pub fn plots(&self, extension: &str) -> Vec<String> {
        let entries = fs::read_dir(self.0.path().join("out/plots")).unwrap();
        let names = entries.map(|entry| format!("plots/{}", entry.unwrap().file_name().to_str().unwrap()));
        names.filter(|name| name.ends_with(extension)).collect()
    }

    fn table(&self, plot: &str) -> Table {
        self.csv(&format!("plots/{plot}.csv"))
    }

    pub fn csv(&self, name: &str) -> Table {
        let text = self.read(name);
        csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
    }

    fn results(&self) -> Vec<Value> {
        serde_json::from_str::<Value>(&self.read("results.json")).unwrap()["results"]
            .as_array()
            .unwrap()
            .clone()
    }
}

pub fn number(row: &BTreeMap<String, String>, column: &str) -> f64 {
    row[column].parse().unwrap()
}

pub const NAMES: [&str; 9] = [
    "<script>alert(1)</script>",
    "=1+cmd|' /C calc'!A0",
    "\"><img src=x onerror=alert(1)>",
    "@SUM(1)&amp;]]>",
    "../../up",
    "-2+3",
    "$x^2$ \u{202e}rev\u{ffff}",
    "東京都の非常に長い名前のデータセンター第二号館",
    "WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW",
];

/// Processes, groups and the file of edges all have such names.
pub fn with_hostile_names() -> Saved {
    let cell = |index: usize| format!("\"{}\"", NAMES[index % NAMES.len()].replace('"', "\"\""));
    let edges: String =
        (1..NAMES.len()).map(|child| format!("{},{}\n", cell((child - 1) / 2), cell(child))).collect();
    let rows = (0..60).map(|row| format!("{row}ms,{},1ms,{}\n", cell(row / 3), cell(row)));
    let trace: String = std::iter::once("at,group,hold,process\n".into()).chain(rows).collect();
    let file = format!("=<img src=x>&{}.csv", "M".repeat(180));
    let star: String = (1..NAMES.len()).map(|leaf| format!("{},{}\n", cell(0), cell(leaf))).collect();
    let files = [(file.as_str(), edges.as_str()), ("+b.csv", &star), ("trace.csv", &trace)];
    let options = "--engine sim --algorithm ra2,optimal --trials 2 --trace trace.csv";
    Saved::with_files(&files, &format!("{options} --topology '{file},+b.csv'"))
}

#[test]
fn users_names_stay_text() {
    let saved = with_hostile_names();
    let page = saved.read("report.html");
    assert!(page.matches("<script").count() == 1 && !page.contains("<img") && !page.contains('\u{202e}'));
    let mut texts = Vec::new();
    for name in saved.plots("svg") {
        let svg = saved.read(&name);
        for node in roxmltree::Document::parse(&svg).unwrap().descendants().filter(|node| node.is_element()) {
            assert!(
                ["svg", "g", "title", "rect", "path", "text"].contains(&node.tag_name().name()),
                "{name}"
            );
            texts.extend(node.text().map(String::from));
        }
    }
    for name in ["../../up", "-2+3", "<script>", "@SUM(1)&amp;]]>", "$x^2$"] {
        assert!(texts.iter().any(|text| text.contains(name)), "{name}");
    }
    let mut cells = Vec::new();
    for name in saved.plots("csv") {
        let text = saved.read(&name);
        for row in csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes()).records() {
            cells.extend(row.unwrap().iter().map(String::from));
        }
    }
    assert_eq!(cells.iter().find(|cell| cell.starts_with(['=', '+', '-', '@'])), None);
    assert!(cells.contains(&format!("'{}", NAMES[1])) && cells.contains(&NAMES[0].into()));
    for name in saved.plots("") {
        let stem = &name["plots/".len()..name.len() - ".svg".len()];
        assert!(stem.len() < 200 && stem.chars().all(|c| c.is_alphanumeric() || "-_".contains(c)), "{name}");
        assert!(page.contains(&format!("id=\"plots/{stem}\"")), "{name}");
    }
}

#[test]
fn the_plots_hold_the_numbers_of_the_results() {
    let saved = Saved::by("--engine sim --algorithm ra1,beta --topology star,line --n 6 --requests 50");
    let shapes = saved.table("shapes-throughput");
    for result in saved.results() {
        let [algorithm, topology] = ["algorithm", "topology"].map(|key| result[key].as_str().unwrap());
        let own = |plot: &str| -> Table {
            let rows = saved.table(&format!("{plot}-{topology}")).into_iter();
            rows.filter(|row| row["algorithm"] == algorithm).collect()
        };
        let (bar, wait) = (&own("waiting-time")[0], &result["wait_ns"]);
        assert_eq!(
            [wait["mean"].as_f64(), wait["ci95"].as_f64()],
            ["mean_ns", "ci95_ns"].map(|key| Some(number(bar, key)))
        );
        let p99 = own("waiting-time-percentiles").into_iter().find(|row| row["percentile"] == "99").unwrap();
        assert_eq!(wait["p99"], number(&p99, "value_ns") as u64);
        let dot = shapes.iter().find(|row| row["curve"] == algorithm && row["topology"] == topology).unwrap();
        assert_eq!(result["throughput_per_s"]["mean"], number(dot, "mean"));
        let load = saved.table(&format!("load-{algorithm}-{topology}"));
        let loads = || load.iter().map(|row| number(row, "messages_per_entry"));
        assert!((loads().sum::<f64>() - result["hops_per_entry"]["mean"].as_f64().unwrap()).abs() < 1e-9);
        assert_eq!(loads().fold(0.0, f64::max), number(&own("busiest-process")[0], "mean"));
    }
}

#[test]
fn a_bars_length_is_its_value_on_the_axis() {
    let saved = Saved::by("--engine sim --algorithm ra1 --topology complete --n 6 --requests 5");
    let svg = saved.read("plots/messages-complete.svg");
    let svg = roxmltree::Document::parse(&svg).unwrap();
    let tick = |text| -> f64 {
        let tick =
            svg.descendants().find(|node| node.has_tag_name("text") && node.text().unwrap().trim() == text);
        tick.unwrap().attribute("x").unwrap().parse().unwrap()
    };
    let bar = svg.descendants().find(|node| node.attribute("stroke") == Some("#e69f00")).unwrap();
    let end: f64 = bar.attribute("d").unwrap().split(['L', ' ']).nth(2).unwrap().parse().unwrap();
    // 2(n-1) messages.
    assert!((end - tick("10")).abs() < 0.2);
}

#[test]
fn the_page_names_a_winner_only_beyond_chance_and_gives_the_command() {
    let line = "--algorithm ra1,ra2 --n 8 --groups 2 --requests 50";
    let page = Saved::by(&format!("{line} --engine sim")).read("report.html");
    let card = page.split("class=\"card\"").nth(1).unwrap();
    assert!(card.contains("Throughput") && card.contains("ra2</p>") && card.contains("above ra1"), "{card}");
    assert!(page.contains("<p>The cost of ra2: ") && page.contains("<dt>sync delay</dt>"));
    assert!(page.contains(&format!("gme-bench {line} --engine sim")));
    let page = Saved::by(&format!("{line} --engine sim --trials 1")).read("report.html");
    assert!(page.contains("Too few trials") && !page.contains("class=\"leader\""));
}

#[test]
fn a_warning_goes_with_the_plot() {
    let saved = Saved::by("--engine sim --algorithm ra1 --duration 30ms");
    assert!(saved.read("report.html").contains("marked “short-window”"));
    assert!(saved.read("plots/throughput-binary.svg").contains("short-window"));
}

#[test]
fn a_timeline_starts_where_nobody_from_the_warm_up_is_inside() {
    let saved =
        Saved::by("--engine sim --algorithm optimal --duration 100ms --warmup 20ms --trials 1 --passages");
    let shown = saved.table("timeline-optimal-binary");
    let (start, end) = (number(&shown[0], "enter_ns"), number(shown.last().unwrap(), "enter_ns"));
    let all = saved.csv("passages.csv");
    let inside = all.iter().filter(|row| number(row, "exit_ns") > start && number(row, "enter_ns") <= end);
    assert!(shown.len() > 100);
    assert_eq!(inside.count(), shown.len());
}

pub fn swept(plan: &str) -> Saved {
    let plan = format!("engine = 'sim'\ntrials = 2\nrequests = 2\n{plan}");
    Saved::with_files(&[("plan.toml", &plan)], "sweep plan.toml")
}

#[test]
fn a_large_sweep_has_a_small_page_that_says_what_it_leaves_out() {
    let values: Vec<u32> = (2..15).collect();
    let saved = swept(&format!(
        "algorithm = 'alpha,beta,gamma,optimal'\nn = {values:?}\ngroups = {values:?}\nseed = [1, 2]"
    ));
    let page = saved.read("report.html");
    assert!(page.len() < 3_000_000, "{}", page.len());
    for note in ["first 300 of 338 scenarios", "of the 338 scenarios are drawn in detail", "Left out to keep"]
    {
        assert!(page.contains(note), "{note}");
    }
    assert!(saved.plots("svg").iter().all(|name| page.contains(name)));
}

/// The example of docs/policies.md.
pub fn gpu(options: &str) -> Saved {
    let files = [
        ("sites.csv", include_str!("../../examples/gpu/sites.csv")),
        ("requests.csv", include_str!("../../examples/gpu/requests.csv")),
    ];
    let log =
        "--trace requests.csv --columns at=Time,process=Site,group=Model,hold=Tokens:20ms --switch-cost 2s";
    Saved::with_files(
        &files,
        &format!("--engine sim --algorithm ra2,optimal --trials 2 --topology sites.csv {log} {options}"),
    )
}

#[test]
fn a_traces_timeline_is_whole_and_on_the_logs_clock() {
    let saved = gpu("");
    assert_eq!(saved.table("timeline-ra2-sites").len(), 600);
    for plot in ["timeline-ra2-sites", "holders-sites"] {
        let svg = saved.read(&format!("plots/{plot}.svg"));
        assert!(svg.contains(">09:10<") && svg.contains("from 2026-03-02 09:00:00"), "{svg}");
    }
}

#[test]
fn each_groups_share_of_the_whole_window_is_that_of_the_passages() {
    for (duration, periods) in [("20ms", 5..256), ("1s", 32..65)] {
        let saved = Saved::by(&format!(
            "--engine sim --algorithm gamma --n 6 --groups 3 --duration {duration} --warmup 7ms --trials 1 --passages"
        ));
        let (slices, passages) = (saved.table("holders-binary"), saved.csv("passages.csv"));
        assert!(periods.contains(&slices.len()), "{}", slices.len());
        for group in ["0", "1", "2"] {
            let own = passages.iter().filter(|row| row["group"] == group);
            let own = Vec::from_iter(own.map(|row| [number(row, "enter_ns"), number(row, "exit_ns")]));
            for slice in &slices {
                let [from, to] = ["from_ns", "to_ns"].map(|column| number(slice, column));
                let add = |(held, until): (f64, f64), [enter, exit]: &[f64; 2]| {
                    (held + (exit.min(to) - enter.max(until)).max(0.0), until.max(*exit))
                };
                let share = own.iter().fold((0.0, from), add).0 / (to - from);
                assert!(
                    (share - number(slice, &format!("share of group {group}"))).abs() < 6e-4,
                    "{slice:?}"
                );
            }
        }
    }
}

#[test]
fn only_the_marked_point_of_a_curve_is_ringed_and_the_csv_says_why() {
    let plan = "engine = 'sim'\nalgorithm = 'raymond'\nn = 1\nhold = '1ms'\nrate = [100, 2000]\ntrials = 2\nmeasures = ['wait_ns']";
    let saved = Saved::with_files(&[("plan.toml", plan)], "sweep plan.toml");
    let points = saved.table("plan-waiting-time-by-rate");
    assert!(points[0]["marks"].is_empty() && points[1]["marks"].contains("overload"));
    let svg = saved.read("paper/plan-wait.svg");
    assert!(
        svg.matches("m-6 0a6").count() == 1 && svg.contains("Ringed points") && !svg.contains(" !<"),
        "{svg}"
    );
}

#[test]
fn plots_for_a_paper_have_short_names_and_no_title() {
    let saved = swept(
        "title = 'A very long title for a figure of ours'\nalgorithm = 'ra1,ra2'\nn = [2, 3]\ndelay = ['exp:1ms', 'uniform:1ms..2ms']",
    );
    let index = saved.csv("paper/index.csv");
    assert_eq!(index.len(), 4 * 2 * 2);
    for row in index {
        let titled = saved.read(&row["data"].replace(".csv", ".svg"));
        let [titled, untitled] =
            [titled, saved.read(&row["file"])].map(|svg| svg.contains("bold") || svg.contains("engine=sim"));
        assert!(titled && !untitled && row["file"].len() <= "paper/-99.svg".len() + 40, "{row:?}");
    }
}

#[test]
fn a_table_sets_algorithms_against_shapes_and_a_card_enlarges_only_a_majority() {
    let saved = Saved::by("--engine sim --algorithm ra2,beta --topology star,line --n 8 --requests 50");
    let page = saved.read("report.html");
    let table =
        page.split("As a table: Hops by tree shape").nth(1).unwrap().split("</table>").next().unwrap();
    let cells = table.split("<td").skip(1).map(|cell| {
        cell.split(['>', '<', ' ']).find_map(|it| it.trim_start_matches('*').parse::<f64>().ok())
    });
    let mut results = saved.csv("results.csv");
    results.sort_by_key(|row| row["algorithm"] == "beta");
    let cells = Vec::from_iter(cells.flatten());
    assert_eq!(cells.len(), 4);
    for (cell, row) in cells.into_iter().zip(&results) {
        assert!((cell / number(row, "hops_per_entry") - 1.0).abs() < 5e-3, "{table}");
    }
    let cards =
        Vec::from_iter(page.split("class=\"card\"").skip(1).map(|card| card.split("</div>").next().unwrap()));
    assert!(
        cards.iter().any(|card| card.contains("1 of 2")) && cards.iter().any(|card| card.contains("2 of 2"))
    );
    assert!(cards.iter().all(|card| card.contains("class=\"leader\"") == card.contains("2 of 2")));
}

#[test]
fn entries_over_time_stop_for_a_pause_and_add_up_to_the_throughput() {
    let saved = Saved::by(
        "--engine sim --algorithm ricart-agrawala --n 4 --pause 3@200ms+100ms --duration 500ms --warmup 0 --trials 3",
    );
    let slices = saved.table("entries-over-time-binary");
    let mean = |from: f64, to: f64| {
        let within = slices.iter().filter(|it| number(it, "from_ns") >= from && number(it, "to_ns") <= to);
        within.clone().map(|it| number(it, "mean")).sum::<f64>() / within.count() as f64
    };
    assert!(mean(220e6, 300e6) == 0.0 && mean(0.0, 200e6) > 500.0 && mean(320e6, 500e6) > 500.0);
    assert!((mean(0.0, 500e6) / number(&saved.csv("results.csv")[0], "throughput_per_s") - 1.0).abs() < 0.01);
    assert!(
        saved.read("plots/entries-over-time-binary.svg").contains("pause of process 3 at 200ms, until 300ms")
    );
}
