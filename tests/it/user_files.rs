//! Files of edges and traces, as people save them and as people get them wrong.

mod advice;
#[cfg(target_os = "linux")]
mod limits;
mod logs;
mod networks;

use serde_json::Value;

use crate::support::{Folder, json, number, refusal, stdout};

const RUN: &str = "--engine sim --algorithm ra2,optimal --trials 2";

/// The results, without the names of the files.
fn figures(folder: &Folder, line: &str) -> Value {
    let mut results = json(&mut folder.gme_bench(&format!("{RUN} {line}")))["results"].clone();
    for result in results.as_array_mut().unwrap() {
        result["topology"].take();
        for key in ["topology", "trace", "columns", "from", "to", "notes"] {
            result["scenario"][key].take();
        }
    }
    results
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn untidy_edges_give_the_result_of_clean_ones() {
    let folder = Folder::new();
    let clean = figures(&folder, "--topology sites.csv --requests 20");
    assert_eq!(clean[0]["scenario"]["n"], 6);
    let text = folder.read("sites.csv");
    let reordered: String = text
        .lines()
        .map(|line| line.rsplit_once(',').unwrap())
        .map(|(ends, law)| format!("{law},x,{ends}\n"))
        .collect();
    for variant in [
        folder.read("sites-spreadsheet.csv").into_bytes(),
        utf16(&text.replace(',', "\t")),
        text.replace('\n', "\r").into(),
        format!("sep=,\n{}", text.replacen('ü', "u\u{308}", 1)).into(),
        folder.read("sites-spreadsheet.csv").replace(';', "; ").into(),
        text.replace("new york", "\"new york\"").replace(',', "   ").replace("2ms", "2 ms # near").into(),
        text.replace("new york", "\"new york\"").replace(',', ", ").into(),
        format!("# it's a \"map\n\n{}", text.trim_end().replace(',', ";").replace("4ms", "4,0ms")).into(),
        format!("Our links, 2026\nDELAY,Owner,Source,Target\n{reordered}").into(),
    ] {
        let folder = Folder::new().with("edges", &variant);
        assert_eq!(
            figures(&folder, "--topology edges --requests 20"),
            clean,
            "{}",
            String::from_utf8_lossy(&variant)
        );
    }
}

#[test]
fn untidy_traces_give_the_result_of_clean_ones() {
    let folder = Folder::new();
    let clean = figures(&folder, "--topology sites.csv --trace requests.csv");
    assert_eq!((&clean[0]["entries"], &clean[0]["scenario"]["groups"]), (&10.into(), &2.into()));
    let text = folder.read("requests.csv");
    let quoted: String = text
        .lines()
        .map(|line| format!("\"{}\",\"a; \"\"b\"\",\nc\"\r\n", line.replace(',', "\",\"")))
        .collect();
    for variant in [
        folder.read("requests-spreadsheet.csv").into_bytes(),
        folder.read("requests-dated.tsv").into(),
        utf16(&text),
        quoted.into(),
        format!("sep=;\n{}", text.replace(',', ";").replace('.', ",")).into(),
        format!("Exported,today\n\n{}", text.replace("at_ms", "AT [ms]").replace('\n', ",,\n\n")).into(),
    ] {
        let folder = Folder::new().with("trace", &variant);
        assert_eq!(
            figures(&folder, "--topology sites.csv --trace trace"),
            clean,
            "{}",
            String::from_utf8_lossy(&variant)
        );
    }
}

#[test]
fn links_take_their_own_delay_or_the_default() {
    let folder = Folder::new()
        .with("pair.csv", "from,to,delay_ms\na,b,1.5\nb,c,\n")
        .with("t.csv", "at,process\n0,a\n");
    let line = "--engine sim --algorithm ra1 --topology pair.csv --delay 4ms --trace t.csv";
    assert_eq!(number(&json(&mut folder.gme_bench(line)), "/results/0/wait_ns/mean"), 11e6);
    let ring =
        json(&mut folder.gme_bench("--engine sim --algorithm ra1,raymond --topology ring.txt --requests 5"));
    // Two others are neighbours, and the third is two hops away.
    assert_eq!(number(&ring, "/results/0/hops_per_entry/mean"), 8.0);
    assert_eq!(ring["results"][1]["entries"], 100);
}

#[test]
fn what_is_wrong_in_a_file_is_named_with_its_line() {
    let edges = "--topology f";
    let trace = "--topology sites.csv --trace f";
    for (options, content, message) in [
        (edges, "a,b\nc,d\n", "f, line 2: 'c', 'd' cannot be reached from 'a'"),
        (edges, "a,b\r\n\r\n# c\r\nc,c\r\n", "f, line 4: 'c' cannot be reached"),
        (edges, "a,b,1ms\na,b,exp:2ms\n", "f, line 2: the link from 'a' to 'b' has another delay on line 1"),
        (edges, "a,b\nB,a\n", "f, line 2: 'B' may be 'b' of line 1"),
        (trace, "at_s,group\n0,llama\n1,llama.\n", "f, line 3: 'llama.' may be 'llama' of line 2"),
        (edges, "a,b,4\n", "f, line 1: the delay '4' has no unit"),
        (edges, "a,b\nb c\nb,d", "f, line 2: a link needs two names"),
        (edges, "a,b\nb,\"c\nc,d\n", "f, line 2: a quote is opened and never closed"),
        (edges, "from,to,delay_ms\na,b,1,5\n", "f, line 2: the row has more cells"),
        (edges, "# nothing\n", "f: there are no links"),
        ("--topology f --n 3", "a,b\n", "--n '3': f has 2 processes"),
        (trace, "at,group,hold\n0,llama,120\n", "f, line 2: 120 under 'hold' has no unit"),
        (trace, "at_s,process\n0,paris\n1,oslo\n", "f, line 3: the process 'oslo' is not in the topology"),
        ("--n 3 --trace f", "at_s,process\n0,3\n", "f, line 2: the process '3' is not in the topology"),
        (trace, "at_s,hold_s\n0,1\n1,\n", "f, line 3: the cell under 'hold_s' is empty"),
        (trace, "at_s,hold_s\n0,-1\n", "f, line 2: a time cannot be negative"),
        (trace, "at_ms\thold_ms\n0\t1,200\n", "f, line 2: '1,200' may have a thousands separator"),
        (trace, "at_ms;hold_ms\n1.200;1\n3;2,5\n", "f, line 3: '1.200' may have a thousands separator"),
        (trace, "at,group\n01/02/2026 09:00,a\n", "f, line 2: under 'at', '01/02/2026 09:00' is not a time"),
        (trace, "at\n2026-01-02 09:00\n5s\n", "f, line 3: times are written in more than one way"),
        (trace, "at_s,note\n0,\"open\n1,lost\n", "f, line 2: a quote is opened"),
        (trace, "time,model\n0,a\n", "f, line 1: there is no column 'at' among 'time', 'model'"),
        (trace, "at_s,at_ms\n0,0\n", "f, line 1: both 'at_s' and 'at_ms' could be at"),
        ("--trace f --columns group=Model", "at_s,name\n0,a\n", "f, line 1: there is no column 'Model'"),
        ("--trace f --from 9s", "at_s\n1\n2\n", "the log runs from 1s to 2s"),
        ("--trace f --hold 1ms", "at_s,hold_s\n1,1\n", "the trace has its own holds"),
        (trace, "at_s\n", "f: there are no requests"),
    ] {
        let found = refusal(&mut Folder::new().with("f", content).gme_bench(&format!("{RUN} {options}")));
        assert!(found.contains(message), "{content:?} gives {found}");
    }
    let latin = refusal(&mut Folder::new().with("f", b"a,b\nb,z\xfcrich\n").gme_bench(edges));
    assert!(latin.contains("f, line 2: the text is not UTF-8"), "{latin}");
}

#[test]
fn public_logs_are_read_as_they_are() {
    let folder = Folder::new()
        .with("plain.csv", "at_s,group,hold_ms\n0,ChatGPT,360\n40,GPT-4,0\n113,ChatGPT,2000\n")
        .with("groupless.csv", "at_s,hold_ms\n0,360\n40,0\n113,2000\n")
        .with(
            "burst.csv",
            "Timestamp,Model,Request tokens,Response tokens,Total tokens,Log Type\n2,GPT-3,1,1,2,API log\n\
             5,ChatGPT,472,18,490,Conversation log\n45,GPT-4,10,0,10,API log\n118,ChatGPT,9,100,109,API log\n\
             120,GPT-4,1,1,2,API log\n",
        )
        .with(
            "azure.csv",
            "TIMESTAMP,ContextTokens,GeneratedTokens\n2023-11-16 23:59:50.9799600,4808,18\n\
             2023-11-17 00:00:30.9799600,3180,0\n2023-11-17 00:01:43.9799600,110,100\n2023-11-17 00:02:00.0000000,1,1\n",
        );
    let burst = "--trace burst.csv --columns 'at=Timestamp:1s,group=Model,hold=Response tokens:20ms' --from 5s --to 2min";
    assert_eq!(figures(&folder, burst), figures(&folder, "--trace plain.csv"));
    for to in ["2min", "'2023-11-17 00:02'"] {
        let azure = format!("--trace azure.csv --columns at=TIMESTAMP,hold=GeneratedTokens:20ms --to {to}");
        assert_eq!(figures(&folder, &azure), figures(&folder, "--trace groupless.csv"));
    }
    let table = stdout(&mut folder.gme_bench(&format!("{RUN} --trace azure.csv --columns at=timestamp")));
    assert!(
        ["from --choice", "from --hold"].iter().all(|source| table.contains(source))
            && table.contains("1 at each site"),
        "{table}"
    );
}

/// What a run on the file `f` is refused with.
fn refusal_of(options: &str, content: &str) -> String {
    refusal(&mut Folder::new().with("f", content).gme_bench(&format!("{RUN} {options}")))
}

/// The mean wait in milliseconds of a run on the file `f`, and its notes.
fn wait_and_notes(options: &str, content: &str) -> (f64, String) {
    let folder = Folder::new().with("f", content).with("a-asks.csv", "at,process\n0,a\n");
    let line = format!("--engine sim --algorithm ricart-agrawala --trials 1 {options}");
    let result = &json(&mut folder.gme_bench(&line))["results"][0];
    (number(result, "/wait_ns/mean") / 1e6, result["scenario"]["notes"].to_string())
}

/// The one request waits for a round trip to the farthest process.
const NETWORK: &str = "--topology f --trace a-asks.csv";
/// A request waits only for the holds of others.
const TRACE: &str = "--n 2 --delay 0 --trace f";

fn assert_refused(options: &str, cases: &[(&str, &str)]) {
    for (content, message) in cases {
        let found = refusal_of(options, content);
        assert!(found.contains(message), "{content:?} gives {found}");
    }
}

fn assert_read(options: &str, cases: &[(&str, f64, &str)]) {
    for (content, wait_ms, note) in cases {
        // `--delay` is refused where no link takes it.
        let takes_default = options == NETWORK && !wait_and_notes(options, content).1.contains(", 0 of them");
        let delay = if takes_default { " --delay 1ms" } else { "" };
        let (found, notes) = wait_and_notes(&format!("{options}{delay}"), content);
        assert!(found == *wait_ms && notes.contains(note), "{content:?} gives {found} ms and {notes}");
    }
}

#[test]
fn a_statistic_in_a_heading_is_no_unit() {
    let pings = "source,destination,latency_min,latency_avg,latency_max\na,b,4,5,9\n";
    assert_refused(
        "--topology f",
        &[
            (
                pings,
                "line 1: min in 'latency_min' may be a statistic and not a unit; name the column to read and its unit",
            ),
            ("from,to,Latency (min)\na,b,4\n", "may be a statistic"),
            ("from,to,delay_x,delay_y\na,b,4,5\n", "y in 'delay_y' may be a statistic"),
            ("from,to,rtt_min,rtt_avg\na,b,4ms,5ms\n", "--link-columns rtt=rtt_avg:1ms"),
        ],
    );
    assert_read(
        NETWORK,
        &[
            (
                &pings.replace("latency_avg", "delay_ms"),
                10.0,
                "the columns 'latency_min', 'latency_max' are not read",
            ),
            ("from,to,latency_min,rtt_ms\na,b,1,8\n", 8.0, "'latency_min' is not read"),
            ("from,to,latency_max,latency_ms\na,b,9,5\n", 10.0, "'latency_max' is not read"),
            ("from,to,delay_minutes\na,b,1\n", 120e3, ""),
        ],
    );
    let holds = |headings: &str| format!("at_s,{headings}\n0,2,2\n0,2,2\n");
    for headings in
        ["hold_min,x", "hold_m,x", "hold_y,x", "Hold (min),Hold (max)", "hold_h,hold_l", "hold_d,hold_p99"]
    {
        assert_refused(TRACE, &[(&holds(headings), "may be a statistic and not a unit")]);
    }
    for (headings, wait_ms) in [("Hold (min),x", 60e3), ("hold_h,holder", 3600e3), ("hold_ms,hold_max", 1.0)]
    {
        assert_read(TRACE, &[(&holds(headings), wait_ms, "")]);
    }
    assert_refused(TRACE, &[(&holds("hold_min,x"), "hold=hold_min:1min or --columns hold=hold_min:1ms")]);
    assert_read(&format!("{TRACE} --columns hold=hold_min:1min"), &[(&holds("hold_min,x"), 60e3, "")]);
    assert_read(TRACE, &[("at_min,hold_s\n0,1\n1,1\n", 0.0, "2 requests over 60.0s")]);
}

#[test]
fn round_trips_are_halved() {
    for heading in ["rtt_ms", "Ping (ms)", "round trip ms", "Round-trip time [ms]"] {
        let content = format!("source,target,{heading}\na,b,8\nb,c,22\nc,d,0.024s\n");
        assert_read(NETWORK, &[(&content, 54.0, "holds round trips, so a link's delay is half")]);
    }
    assert_read(
        NETWORK,
        &[
            ("site,peer,rtt\na,b,8ms\n", 8.0, "round trips"),
            ("from,to,rtt_ms,delay_ms\na,b,8,3\n", 6.0, "'rtt_ms' is not read"),
            ("a,ping,2ms\nping,pong,3ms\n", 10.0, "3 processes"),
        ],
    );
    assert_refused(
        "--topology f",
        &[
            ("from,to,rtt\na,b,8\n", "has no unit; write 8ms, or give its column one"),
            ("from,to,rtt\na,b,exp:8ms\n", "a round trip is one time"),
        ],
    );
}

#[test]
fn no_column_of_numbers_is_passed_over_in_silence() {
    assert_refused(
        "--topology f",
        &[
            (
                "from,to,km,weight\na,b,300,\nb,c,300,4\n",
                "line 3: '4' in column 'weight' may be the link's delay",
            ),
            ("from;to;latency_avg_ms\na;b;4,5\n", "--link-columns delay=latency_avg_ms:1ms"),
            ("from,to,lag\na,b,exp:4ms\n", "if not, give --link-columns delay="),
            ("from,to,distance_ms\na,b,4\n", "may be the link's delay"),
            ("from,to,\na,b,4\n", "'4' in column 3 may be"),
            ("from to\na b 4ms\n", "'4ms' in column 3 may be"),
            ("a,b,,4ms\n", "'4ms' in column 4 may be"),
            ("a,b,0,5ms\n", "with a decimal point"),
            ("a b 4.5\n", "--link-columns delay=3:1ms"),
        ],
    );
    assert_read(
        NETWORK,
        &[
            ("from,to,weight,delay\na,b,4\n", 2.0, "the column 'weight' is not read"),
            (
                ",from,to,owner,Bandwidth (Mbps),link_id\n0,a,b,me,100,7\n",
                2.0,
                "columns 1, 'Bandwidth (Mbps)', 'link_id' are not",
            ),
            ("a,b,4ms,100\n", 8.0, "the column 4 is not read"),
            ("from to delay_ms\na b 4.5\n", 9.0, ""),
        ],
    );
}

#[test]
fn dates_need_their_times_of_day() {
    let log = Folder::new().read("requests-date-and-time.csv");
    let at = |columns: &str| format!("{TRACE} --columns at={columns}");
    for log in [log.clone(), log.replace("-02,", "-02 00:00:00,")] {
        assert_refused(&at("Date"), &[(&log, "have no time of day"), (&log, "as in --columns at=Date+Time")]);
        assert_read(&at("Date+Time"), &[(&log, 0.0, "12 requests over 55.0s")]);
    }
    let folder = Folder::new().with(
        "f",
        log.replace("Date,Time", "at")
            .replace(",\"", " ")
            .replace("\",", ",")
            .replace(",2", ".2")
            .replace(".2026", ",2026"),
    );
    assert_eq!(
        figures(&folder, "--trace requests-date-and-time.csv --columns at=Date+Time"),
        figures(&folder, "--trace f")
    );
    assert_refused(&at("Date+Time"), &[("Date,Time\n2026-03-02,10\n", "line 2: '10' is not a time of day")]);
    assert_read(&at("Date+Time"), &[("Date+Time\n2026-03-02 09:00\n2026-03-02 09:01\n", 0.0, "over 60.0s")]);
    assert_read(TRACE, &[("at\n2026-03-02\n2026-03-02 00:00:05\n", 0.0, "2 requests over 5.00s")]);
}

#[test]
fn bounds_are_placed_on_the_clock_of_the_log() {
    let log =
        |row: fn(u64) -> String| format!("at_ms\n{}", (0..12).map(|n| row(2 * n) + "\n").collect::<String>());
    let unix = log(|seconds| (1_772_442_000_000 + 1000 * seconds).to_string());
    let dated = log(|seconds| format!("2026-03-02 09:00:{seconds:02}"));
    let uptime = log(|seconds| (500_000 + 1000 * seconds).to_string());
    for (log, bounds, note) in [
        (&unix, "--from 10s", "7 of the file's 12"),
        (&unix, "--to 10s", "5 of the file's 12"),
        (&unix, "--from 1772442010s", "7 of the file's 12"),
        (&unix, "--from 2026-03-02T10:00:10+01:00", "7 of the file's 12"),
        (&unix, "--from '2026-03-02 09:00:10'", "7 of the file's 12"),
        (&unix, "--from '2026-03-02 09:00:10'", "taken as UTC"),
        (
            &unix,
            "--to 1h",
            "--to cuts nothing; the log runs from 0s to 22s, counted from 2026-03-02 09:00:00 UTC",
        ),
        (&dated, "--to 1772442010s", "5 of the file's 12"),
        (&uptime, "--from 510s", "7 of the file's 12"),
        (&uptime, "--from 10s", "--from cuts nothing; the log runs from 500s to 522s"),
    ] {
        assert_read(&format!("{TRACE} {bounds}"), &[(log, 0.0, note)]);
    }
    for bound in ["2026-03-02", "1772442010s"] {
        assert_refused(
            &format!("{TRACE} --to {bound}"),
            &[(&uptime, "--to is a date or a Unix time, and the log has neither")],
        );
    }
}

#[test]
fn a_point_beside_semicolons_must_be_shown_to_be_decimal() {
    let doubt = "line 3: '1.250' may have a thousands separator, since semicolons go with decimal commas; write such numbers as '1250' or as '1,250'";
    assert_refused(
        &format!("{TRACE} --columns hold=Tokens:20ms"),
        &[("at_s;Tokens\n0;950\n100;1.250\n200;2.048\n", doubt)],
    );
    assert_refused("--topology f", &[("from;to;delay_ms\na;b;1\nb;c;1.250\n", doubt)]);
    assert_read(
        NETWORK,
        &[
            ("from;to;delay_ms\na;b;1,250\n", 2.5, ""),
            ("from;to;delay_ms\na;b;1.250\nb;c;0.5\n", 3.5, ""),
            ("from;to;delay_ms\na;b;0.250\nb;c;1.250\n", 3.0, ""),
            ("from,to,delay_ms\na,b,1.250\n", 2.5, ""),
        ],
    );
}

#[test]
fn times_that_have_lost_digits_are_refused() {
    assert_refused(
        TRACE,
        &[
            (
                "at_ms\n1.77244E+12\n1.77245E+12\n",
                "line 2: '1.77244E+12' is rounded, and its other digits are lost",
            ),
            ("at_ms;x\n1772442000000;a\n1,77245E+12;a\n", "line 3: '1,77245E+12' is rounded"),
            ("at_s\n1.77244e+09\n1.77245e+09\n", "line 2: '1.77244e+09' is rounded"),
            ("at_s,hold_ns\n0,1.23457E+11\n", "is rounded"),
        ],
    );
    assert_read(
        TRACE,
        &[
            ("at_s\n1e-3\n2.5e3\n", 0.0, "over 2500s"),
            ("at_ns\n1e9\n2.5E+09\n", 0.0, "over 1.50s"),
            ("at_ms\n1.772442000000000000e+12\n1.772442002000000000e+12\n", 0.0, "over 2.00s"),
            // The shortest spelling of a round number, as R and Go write it.
            ("at_s\n1.772442e+09\n1.772442002e+09\n", 0.0, "over 2.00s"),
        ],
    );
}

#[test]
fn errors_of_spreadsheets_are_neither_comments_nor_names() {
    for error in ["#N/A", "#DIV/0!", "#VALUE!", "#NAME?", "#NV", "#¡VALOR!", "Err:502"] {
        let message = format!("f, line 3: '{error}' is a spreadsheet's error");
        for (options, start, row) in [
            ("--topology f", "from,to,delay_ms\na,b,1", "b,c,?"),
            ("--topology f", "from;to;owner;delay_ms\na;b;me;1", "b;c;?;1"),
            ("--topology f", "# links\na,b", "?,b"),
            ("--topology f", "a b\nb c", "c ?"),
            (TRACE, "at_s,group\n0,a", "?,a"),
            (TRACE, "at_s,group\n0,a", "1,?"),
        ] {
            assert_refused(options, &[(&format!("{start}\n{}\n", row.replace('?', error)), &message)]);
        }
    }
    assert_read(NETWORK, &[("#links, \"old\n# #N/A\na b 2ms # was #N/A\n#b c\n", 4.0, "2 processes")]);
    assert_read(TRACE, &[("at_s,group\n0,#general\n1,#1\n", 0.0, "for 2 groups")]);
}

#[test]
fn a_time_scale_shortens_the_run_and_not_its_results() {
    let folder = Folder::new().with("t.csv", "at_s,hold_s\n0,600\n3000,600\n");
    let line = "--algorithm ra1 --n 2 --delay 10s --trace t.csv --trials 1 --time-scale 36000";
    let result = &json(&mut folder.gme_bench(line))["results"][0];
    assert!(number(result, "/response_ns/mean") >= 620e9);
    assert_eq!(result["scenario"]["time_scale"], "36000");
}

#[test]
fn names_appear_in_reports_and_stay_text() {
    let folder = Folder::new().with("t.csv", "at_s,process,group\n0,=1+1,<b>|[x](y)\n");
    let markdown =
        stdout(&mut folder.gme_bench(&format!("{RUN} --trace t.csv --format markdown --out out --passages")));
    assert!(markdown.contains(r"\<b\>\|\[x\](y)"), "{markdown}");
    for file in ["out/results.csv", "out/passages.csv"] {
        assert!(folder.read(file).contains(",'=1+1,"), "{file}");
    }
}
