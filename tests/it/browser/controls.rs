//! The page's controls, used by mouse, touch and keyboard. What they bring up is held against the CSV files.

use gme_bench::{Algorithm, Catalog, Reach};

use super::chromium::Page;
use super::{DESKTOP, PHONE, audit};
use crate::report::{NAMES, Saved, Table, gpu, number, swept, with_hostile_names};
use crate::support::run_with;

const SHAPES: &str = "--engine sim --algorithm ra1,ra2,beta,optimal --topology star,line --n 8 --requests 60";

fn open(saved: &Saved, width: u32) -> Page {
    Page::open(&saved.read("report.html"), width, true)
}

/// A selector within a plot.
fn within(plot: &str, selector: &str) -> String {
    format!("[id='plots/{plot}'] {selector}")
}

/// Of "... mean 1.5 ms ± 20 µs", in nanoseconds if they are times.
fn mean_and_interval(reading: &str) -> Vec<f64> {
    let estimate = reading.split(" · ").find(|part| part.contains('±')).expect(reading);
    let value = |text: &str| {
        let (count, unit) = text.split_once(' ').unwrap_or((text, "ns"));
        count.parse::<f64>().unwrap()
            * 1e3f64.powi(["ns", "µs", "ms", "s"].iter().position(|it| *it == unit).unwrap() as i32)
    };
    estimate.split_once(' ').unwrap().1.split(" ± ").map(value).collect()
}

#[track_caller]
fn assert_reads(reading: &str, results: &Table, keys: &[(&str, &str)], column: &str) {
    let row = results
        .iter()
        .find(|row| keys.iter().all(|(key, value)| row[*key].trim_start_matches('\'') == *value))
        .unwrap();
    assert!(reading.starts_with(&format!("{} · ", keys[0].1)), "{reading}");
    for (read, column) in
        mean_and_interval(reading).into_iter().zip([column.into(), format!("{column}_ci95")])
    {
        let saved = number(row, &column);
        assert!((read - saved).abs() <= 5e-4 * saved, "{reading}: {column} is {saved}");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn bars_dots_and_percentiles_show_the_values_of_the_results() {
    let saved = Saved::by(SHAPES);
    let (mut page, results) = (open(&saved, DESKTOP), saved.csv("results.csv"));
    for name in ["ra1", "ra2", "beta", "optimal"] {
        let keys = |topology| [("algorithm", name), ("topology", topology)];
        for (plot, column) in [("throughput-star", "throughput_per_s"), ("waiting-time-star", "wait_ns")] {
            let bar = within(plot, &format!("[data-of={name}] path"));
            assert_reads(
                &page.reading(&within(plot, "output"), |page| page.hover(&bar)),
                &results,
                &keys("star"),
                column,
            );
        }
    }
    page.evaluate("document.getElementById('plots/shapes-hops').focus()");
    for name in ["ra1", "ra2", "beta", "optimal"] {
        for topology in ["star", "line"] {
            let reading = page.reading(&within("shapes-hops", "output"), |page| page.press("ArrowRight"));
            assert_reads(
                &reading,
                &results,
                &[("algorithm", name), ("topology", topology)],
                "hops_per_entry",
            );
        }
    }
    let output = within("waiting-time-percentiles-star", "output");
    page.evaluate("document.getElementById('plots/waiting-time-percentiles-star').focus()");
    let mut readings = ["ArrowDown"; 2]
        .into_iter()
        .chain(["ArrowRight"; 40])
        .map(|key| page.reading(&output, |page| page.press(key)));
    let p99 = readings.find(|reading| reading.contains("percentile 99 ")).unwrap();
    assert_reads(&p99, &results, &[("algorithm", "ra2"), ("topology", "star")], "wait_ns_p99");
}

#[test]
#[ignore = "needs Chromium"]
fn choosing_algorithms_narrows_all_plots_and_their_axes_stay_true() {
    let saved = Saved::by(SHAPES);
    let (mut page, results) = (open(&saved, DESKTOP), saved.csv("results.csv"));
    let (all, _) = audit(&mut page);
    let ticks = |page: &mut Page| page.each(&within("hops-line", "[data-stretch] text"), "it.textContent");
    let (before, original) = (ticks(&mut page), page.each("figure svg", "it.outerHTML"));
    page.click("#chooser summary");
    page.click("#chooser [value=trees]");
    // Each algorithm has a timeline and a tree in each scenario.
    assert_eq!(audit(&mut page), (all - 2 * 2 * 2, Vec::new()));
    assert!(
        page.each("figure svg", "it.textContent")
            .iter()
            .all(|text| !text.contains("ra1") && !text.contains("ra2"))
    );
    let end: f64 = ticks(&mut page).last().unwrap().parse().unwrap();
    assert!(end <= before.last().unwrap().parse::<f64>().unwrap() / 2.0);
    let places = page.each(&within("hops-line", "[data-stretch] text"), "it.getAttribute('x')");
    let length = places.last().unwrap().parse::<f64>().unwrap() - places[0].parse::<f64>().unwrap();
    for row in results.iter().filter(|row| row["topology"] == "line" && !row["algorithm"].starts_with("ra")) {
        let bar = within("hops-line", &format!("[data-of={}] path", row["algorithm"]));
        let drawn: f64 = page.each(&bar, "it.getBBox().width")[0].parse().unwrap();
        assert!((drawn - length * number(row, "hops_per_entry") / end).abs() < 1.0, "{drawn}");
        let reading = page.reading(&within("hops-line", "output"), |page| page.hover(&bar));
        assert_reads(
            &reading,
            &results,
            &[("algorithm", &row["algorithm"]), ("topology", "line")],
            "hops_per_entry",
        );
    }
    page.click(&within("hops-line", "button:last-child"));
    let whole = saved.read("plots/hops-line.csv");
    let chosen = whole.lines().filter(|line| !line.starts_with("ra"));
    assert!(page.downloaded("hops-line.csv").lines().eq(chosen));
    page.click("#chooser [value=all]");
    assert!(page.each("figure svg", "it.outerHTML") == original);
}

#[test]
#[ignore = "needs Chromium"]
fn hostile_names_of_algorithms_can_be_chosen_read_and_saved() {
    let names = [NAMES[0], NAMES[1], NAMES[2], "__proto__"];
    let add = |catalog: Catalog, name| {
        let model = catalog.find("ra2").unwrap();
        catalog.with(Algorithm::new(name, Reach::Everyone, move |site| model.build(site)))
    };
    let saved = Saved::of(&run_with(
        &names.into_iter().fold(Catalog::built_in(), add),
        "--engine sim --n 4 --requests 20",
    ));
    let (mut page, results) = (open(&saved, PHONE), saved.csv("results.csv"));
    for (place, name) in (7..).zip(names) {
        page.click("#chooser summary");
        page.click("#chooser [value=none]");
        page.click(&format!("#chooser label:nth-child({place}) input"));
        page.click("#chooser summary");
        let reading = page.reading(&within("waiting-time-binary", "output"), |page| {
            page.tap(&within("waiting-time-binary", ".series path"))
        });
        assert_reads(&reading, &results, &[("algorithm", name)], "wait_ns");
        page.click(&within("waiting-time-binary", "button"));
        let svg = page.downloaded("waiting-time-binary.svg");
        let svg = roxmltree::Document::parse(&svg).unwrap();
        assert!(svg.descendants().filter_map(|node| node.attribute("data-of")).eq([name]));
    }
}

#[test]
#[ignore = "needs Chromium"]
fn the_page_alone_saves_every_plot_and_its_data() {
    let saved = with_hostile_names();
    let mut page = open(&saved, DESKTOP);
    audit(&mut page);
    let texts = |svg: &str| {
        let svg = roxmltree::Document::parse(svg).unwrap();
        Vec::from_iter(
            svg.descendants()
                .filter(|node| node.has_tag_name("text"))
                .map(|node| node.text().unwrap().to_owned()),
        )
    };
    let mut index = saved.csv("paper/index.csv");
    index.retain(|row| row["data"].ends_with("-b.csv"));
    assert!(index.len() > 10);
    for row in index {
        let name = row["data"].strip_prefix("plots/").unwrap().strip_suffix(".csv").unwrap();
        let files = [
            (".svg", format!("plots/{name}.svg")),
            ("-untitled.svg", row["file"].clone()),
            (".csv", row["data"].clone()),
        ];
        for (button, (ending, file)) in (1..).zip(files) {
            page.click(&within(name, &format!("button:nth-of-type({button})")));
            let [got, wanted] = [page.downloaded(&format!("{name}{ending}")), saved.read(&file)];
            assert!(
                if ending == ".csv" { got == wanted } else { texts(&got) == texts(&wanted) },
                "{file}: {got}"
            );
        }
    }
    let reading = page.reading(&within("timeline-ra2-b", "output"), |page| {
        page.evaluate("document.getElementById('plots/timeline-ra2-b').focus()");
        page.evaluate("document.activeElement.querySelector('output').value = ''");
        page.press("ArrowRight");
    });
    assert!(reading.ends_with(&format!("group {0}, 1 inside: {0}", NAMES[0])), "{reading}");
}

#[test]
#[ignore = "needs Chromium"]
fn who_was_inside_is_told_at_any_time_on_the_logs_clock() {
    let saved = gpu("--passages");
    let (mut page, passages) = (open(&saved, DESKTOP), saved.csv("passages.csv"));
    page.until("document.querySelector('.moment') !== null");
    let mut inside = 0;
    for second in (20..820).step_by(57) {
        let clock = format!("09:{:02}:{:02}", second / 60, second % 60);
        // The log's first request is at 09:00:00.586.
        let time = f64::from(second) * 1e9 - 586e6;
        for algorithm in ["ra2", "optimal"] {
            let output = within(&format!("timeline-{algorithm}-sites"), "output");
            let reading = page.reading(&output, |page| page.fill(".moment [type=text]", &clock));
            let own = passages.iter().filter(|row| row["algorithm"] == algorithm && row["trial"] == "0");
            let rows = Vec::from_iter(
                own.filter(|row| (number(row, "enter_ns")..number(row, "exit_ns")).contains(&time)),
            );
            let names = Vec::from_iter(rows.iter().map(|row| row["process"].as_str())).join(", ");
            let who =
                rows.first().map(|row| format!("group {}, {} inside: {names}", row["group"], rows.len()));
            assert_eq!(
                reading,
                format!("2026-03-02 {clock}.000 · {}", who.unwrap_or("nobody is inside".into()))
            );
            inside += rows.len();
        }
    }
    assert!(inside > 20);
    page.tab_to("[type=range]");
    let last = page.reading(&within("timeline-ra2-sites", "output"), |page| page.press("End"));
    assert!(last.starts_with("2026-03-02 09:13:"), "{last}");
    let holder = page.reading(&within("holders-sites", "output"), |page| {
        page.hover(&within("holders-sites", "[data-of=ra2] path"))
    });
    assert!(holder.starts_with("ra2 · from 2026-03-02 09:0") && holder.ends_with(": 100%"), "{holder}");
}

#[test]
#[ignore = "needs Chromium"]
fn the_keyboard_soon_reaches_the_second_scenario_and_every_control() {
    let saved = Saved::by(SHAPES);
    let mut page = open(&saved, DESKTOP);
    assert!(page.tab_to("[href='#scenario-2']") <= 10);
    page.tab_to("#chooser summary");
    page.press("Enter");
    page.tab_to("[value=ra1]");
    page.press(" ");
    assert_eq!(page.each("#chooser output", "it.value"), ["3 of 4"]);
    page.evaluate("document.querySelector('[href=\"#scenario-2\"]').focus()");
    page.press("Enter");
    assert!(page.tab_to("[id='plots/throughput-line']") <= 3);
    assert_eq!(page.tab_to("[id='plots/waiting-time-line']"), 1);
    ["Enter", "Tab", "Tab", "Enter"].into_iter().for_each(|key| page.press(key));
    assert_eq!(page.downloaded("waiting-time-line.csv").lines().count(), 1 + 3);
    let labels = page.each("figure button", "it.ariaLabel");
    assert_eq!(labels.len(), std::collections::BTreeSet::from_iter(&labels).len());
}

/// Whether the link's target has come into view, and is not covered.
fn follow(page: &mut Page, link: &str) {
    page.click(link);
    page.until(
        "{ const it = document.querySelector(':target'), box = it?.getBoundingClientRect();
           Boolean(it?.contains(document.elementFromPoint(box.x + 20, box.y + 10))) }",
    );
}

#[test]
#[ignore = "needs Chromium"]
fn a_warning_names_every_row_and_leads_to_it() {
    let saved = Saved::by(
        "--engine sim --algorithm ra1,raymond --topology star,line --n 4 --duration 20ms --trials 2",
    );
    let mut page = open(&saved, PHONE);
    let names = ["ra1 on star", "raymond on star", "ra1 on line", "raymond on line"];
    assert_eq!(page.each("#warnings details:first-of-type a", "it.textContent"), names);
    follow(&mut page, "#warnings li:nth-child(4) a");
    assert_eq!(
        page.each(":target", "it.cells[0].textContent + it.closest('details').firstElementChild.id"),
        ["raymond !scenario-2"]
    );
    let name = "document.querySelector(':target td').getBoundingClientRect().x";
    let before = page.evaluate(name);
    assert_eq!(page.evaluate("{ const it = document.querySelector(':target').closest('.scroll'); it.scrollLeft = 200; it.scrollLeft }"), 200);
    assert_eq!(page.evaluate(name), before, "a scrolled table keeps its names");
}

#[test]
#[ignore = "needs Chromium"]
fn every_claim_leads_to_its_point_and_failed_ones_look_different() {
    let saved = Saved::by("reproduce --requests 2 --trials 2");
    let (mut page, results) = (open(&saved, DESKTOP), saved.csv("results.csv"));
    let unlinked = page.each(".claims tr:is(.holds, .fails, .open):not(:has(a))", "it.cells[0].textContent");
    assert_eq!(unlinked, ["RA1's messages over n-1"], "only what no figure plots");
    let [holds, fails] = [".holds", ".fails"]
        .map(|rows| page.each(rows, "getComputedStyle(it).backgroundColor + it.cells[3].textContent[0]"));
    assert!(holds[0].ends_with('✓') && fails[0].ends_with('✗') && holds[0][..8] != fails[0][..8]);
    page.click("#chooser summary");
    page.click("#chooser [value=none]");
    page.evaluate("[...document.querySelectorAll('.claims tr')].find((it) => it.textContent.includes('throughput over gamma')).id = 'best'");
    let quoted = page.each("#best a", "it.textContent").remove(0);
    follow(&mut page, "#best a");
    page.until("document.querySelector(':target output').value.includes('±')");
    let read = mean_and_interval(&page.each(":target output", "it.value")[0])[0];
    let rows = results.iter().filter(|row| row["algorithm"] == "optimal" && row["topology"] == "binary");
    let best = rows.map(|row| number(row, "ratios_throughput_per_s")).fold(0.0, f64::max);
    assert!((read - best).abs() < 1e-3 && quoted.contains(&format!("{best:.3}")), "{read} {quoted}");
}

#[test]
#[ignore = "needs Chromium"]
fn the_command_and_the_plan_are_copied() {
    let saved = swept("\n# </pre><script>alert(1)</script> &amp;\n\talgorithm = 'ra1'\nn = [2, 3]");
    let mut page = open(&saved, PHONE);
    for (what, text) in
        [("the command", "gme-bench sweep plan.toml".into()), ("the plan", saved.read("../plan.toml"))]
    {
        let after = format!("[data-copy='{what}'] + p");
        assert_eq!(
            page.reading(&format!("{after} output"), |page| page.click(&format!("{after} button"))),
            "Copied."
        );
        assert_eq!(page.evaluate("navigator.clipboard.readText()"), text);
    }
}
