//! The parsers of JSON lines, graphs, matrices and dates: what is written is read back, and what
//! is broken is refused.

use gme_bench::{Catalog, Comparison, Options};
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::json;

use super::{seeded, taken_or_refused, with_named_file};

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "{", "}", "[", "]", "(", ")", "\"", "'", ":", ",", " ", "\n", "\\", "#", "&#", ";", "é", "0", "1", "-", "1e400", "null",
    "\"at_s\"", "\"a.b\"", "\\ud800", "graph [", "node [", "edge [", "id ", "source ", "target ", "label ", "lat ", "lon ",
    "delay ", "<graph>", "</graph>", "<node id='1'/>", "<edge source='0' ", "target='1'", "/>", "<data key='k'>", "</data>",
    "2026", "/3/2", " 9:00", ".", "PM", "UTC", "+1", "年", "\u{202f}",
];

/// An option, a file's name, its `--link-columns` if any, and what stands round the random text.
const FRAMES: &[(&str, &str, &str, &str, &str)] = &[
    ("trace", "f.jsonl", "", "{\"at_s\": 1, \"a\": ", "}"),
    ("trace", "f.jsonl", "", "", ""),
    ("trace", "f", "", "at\n2026/3/2", ""),
    ("trace", "f", "", "at\n2026", ""),
    ("trace", "f.gz", "", "\u{1f}", ""),
    ("topology", "f.jsonl", "", "{\"from\": 1, \"to\": 2, \"delay\": ", "}"),
    ("topology", "f.gml", "", "graph [ node [ id 0 ] node [ id 1 ", " ] edge [ source 0 target 1 ] ]"),
    ("topology", "f.gml", "", "", ""),
    ("topology", "f.graphml", "", "<graphml><key id='k'/><graph><node id='0'/>", "</graph></graphml>"),
    ("topology", "f", "", "a b {", "}"),
    ("topology", "f", "delay=matrix:1ms", ",a,b\n", ""),
    ("topology", "f", "rtt=matrix:1ms", "", ""),
    ("topology", "f", "from=2,to=3,delay=1:1ms", "", ""),
];

/// The hash of what was read.
fn content(options: Options) -> Option<String> {
    let options = options.with("algorithm", "central").unwrap().with("trials", 1).unwrap();
    let results = Comparison::new(&options, &Catalog::built_in()).unwrap().run().unwrap();
    results.summaries()[0].scenario.files_hash.clone()
}

fn network(name: &str, text: String, columns: &str) -> Option<String> {
    let options = with_named_file("topology", name, text.as_bytes());
    content(options.with("link-columns", columns).unwrap().with("requests", 1).unwrap())
}

proptest! {
    #![proptest_config(seeded(3_000))]

    #[test]
    fn no_text_breaks_a_parser(frame in select(FRAMES), pieces in prop::collection::vec(select(PIECES), 0..8)) {
        let (option, name, columns, start, end) = frame;
        let options = with_named_file(option, name, format!("{start}{}{end}", pieces.concat()).as_bytes());
        taken_or_refused(&if columns.is_empty() { options } else { options.with("link-columns", columns).unwrap() })?;
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_network_is_the_same_in_every_format(delays in prop::collection::vec(1..99_999_u32, 16), n in 2..=4_usize) {
        let delay = |a: usize, b: usize| f64::from(delays[4 * a + b]) / 8.0;
        let pairs = || (0..n).flat_map(|a| (0..n).map(move |b| (a, b)));
        let links = |spell: &dyn Fn(usize, usize, f64) -> String| -> String {
            pairs().map(|(a, b)| spell(a, b, delay(a, b))).collect()
        };
        let nodes = |spell: fn(usize) -> String| String::from_iter((0..n).map(spell));
        let clean = network("f", links(&|a, b, it| format!("{a},{b},{it}\n")), "delay=3:1us");
        let gml = nodes(|id| format!("node [ id {id} ]")) + &links(&|a, b, it| format!("edge[source {a} target {b} w {it}]"));
        let graphml = nodes(|id| format!("<node id='{id}'/>"))
            + &links(&|a, b, it| format!("<edge source='{a}' target='{b}'><data key='w'>{it}</data></edge>"));
        for (name, text, column) in [
            ("f", links(&|_, b, it| format!("{it}{}", if b + 1 == n { '\n' } else { '\t' })), "matrix"),
            ("f", links(&|a, b, it| format!("{a} {b} {{'w': {it}, 'x': 'y'}}\n")), "w"),
            ("f.jsonl", links(&|a, b, it| format!("{}\n", json!({"from": a, "to": b, "w": it}))), "w"),
            ("f.gml", format!("graph [ directed 1 {gml} ]"), "w"),
            ("f.graphml", format!("<graphml><key id='w'/><graph edgedefault='directed'>{graphml}</graph></graphml>"), "w"),
        ] {
            prop_assert_eq!(&network(name, text, &format!("delay={column}:1us")), &clean, "{}", name);
        }
    }

    #[test]
    fn a_log_is_the_same_in_json_lines_and_with_any_spelling_of_its_dates(
        rows in prop::collection::vec((1..=12_u8, 1..=28_u8, 0..24_u8, 1..60_u8, "[a-z]{1,2}[\"\\\\é{,]?z", any::<String>()), 1..6),
    ) {
        let (mut table, mut lines) = (String::from("at,group\n"), String::new());
        for (month, day, hour, minute, group, noise) in rows {
            table += &format!("2026-{month:02}-{day:02}T{hour:02}:{minute:02}Z,\"{}\"\n", group.replace('"', "\"\""));
            let at = match minute % 3 {
                0 => format!("2026/{month}/{day} {hour}:{minute:02} +0000"),
                1 => format!("2026{month:02}{day:02}_{hour:02}{minute:02}00 UTC"),
                _ => format!("2026.{month}.{day} {}:{minute:02} {}M GMT", (hour + 11) % 12 + 1, ["A", "P"][usize::from(hour / 12)]),
            };
            lines += &format!("{}\n", json!({"x": {&noise: [noise], "at": 0}, "group": group, "at": at}));
        }
        let log = |name, text: String| content(with_named_file("trace", name, text.as_bytes()).with("n", 2).unwrap());
        prop_assert_eq!(log("f.jsonl", lines), log("f", table));
    }
}
