//! Logs in the shapes in which they are kept.

use serde_json::Value;

use super::advice::{advised, follow, gzip, refused, run};
use crate::support::{Folder, json, refusal};

#[test]
fn the_samples_are_read_as_they_are() {
    let folder = Folder::new();
    let pending = "13-pending-row.csv --columns at=created,group=model,hold=seconds:1s";
    for (line, note) in [
        ("04-date-and-time.csv --columns at=Date+Time", "12 requests over 55.0s"),
        ("12-requests.jsonl --columns at=timestamp:1ms,hold=output_length:20ms", "12 requests over 7.70s"),
        (&format!("{pending} --to 2026-03-03"), "6 of the file's 12 requests over 20.0s"),
        (&format!("{pending} --where status=SUCCEED"), "--where leaves out 1 of 12 rows"),
        ("14-requests.csv.gz", "12 requests over 11.0s"),
        ("17-no-header.csv --columns at=1:1ns,hold=3:1ns", "12 requests over 1.10s"),
        ("18-epoch-ms.csv --columns at=timeStamp:1ms,hold=elapsed:1ms --from 10s", "7 of the file's 12"),
        ("23-dates.csv", "3 requests over 3660s"),
    ] {
        run(&folder, &format!("--n 3 --trace {line}")).noting(note);
    }
    let pids = run(&folder, "--trace 16-pids.csv --columns process=pid,group=table").noting("12 requests");
    assert_eq!(pids.0["scenario"]["n"], 3);
    run(&folder, "--trace 16-pids.csv --columns process=pid --n 5").noting("41207 is no place");
    let ends = "--trace 19-end-times.csv --columns end=finished_s,hold=took_s,group=model";
    assert_eq!(run(&folder, &format!("{ends} --algorithm ra2 --delay 0")).wait_ms(), 2500.0);
    refused(&folder, "--trace 20-thousands.csv --columns hold=Tokens:20ms", "thousands separator");
    refused(&folder, "--trace 21-rounded-epoch.csv", "digits are lost");
}

#[test]
fn advice_on_the_samples_works() {
    let folder = Folder::new();
    follow(&folder, "--trace 04-date-and-time.csv --columns at=Date", "--columns at=Date+Time")
        .noting("55.0s");
    let pending = "--trace 13-pending-row.csv --columns at=created,group=model,hold=seconds:1s";
    follow(&folder, pending, "--where 'model!='").noting("11 of the file's 12");
    let k6 = "--trace 15-empty-group.csv --columns at=timestamp,hold=metric_value:1ms";
    let k6 = advised(&folder, k6, "--columns at=timestamp:1s,hold=metric_value:1ms");
    follow(&folder, &k6, "--columns at=timestamp:1s,hold=metric_value:1ms,group=")
        .noting("12 requests over 11.0s");
    let vegeta = advised(&folder, "--trace 17-no-header.csv", "--columns at=1");
    follow(&folder, &vegeta, "--columns at=1:1ns").noting("12 requests over 1.10s");
    let folder = folder.with("f", "at_s,at_ms,done_s,hold_s\n1,2,3,4\n");
    let line = advised(&folder, "--trace f --columns end=done_s,at=1", "--columns end=done_s,at=1,hold=");
    assert_eq!(run(&folder, &format!("{line} --delay 0")).0["response_ns"]["mean"], 2e9);
    follow(&folder, "--trace f", "--columns at=at_s").noting("1 requests");
}

#[test]
fn where_columns_go_by_number_a_first_row_of_words_is_a_header() {
    let line = "--n 2 --trace f --columns at=1:1s";
    run(&Folder::new().with("f", "t,code\n1,200\n2,200\n"), line).noting("line 1 is taken for a header");
    follow(&Folder::new().with("f", "n/a,200\n1,200\n"), line, "--where '1!=n/a'")
        .noting("1 of the file's 2");
}

#[test]
fn every_format_gives_the_same_requests() {
    let clean = "at_ns,hold_ms,group\n0,250,a\n1000000001,2000,\"b \"\"é\"\"\"\n";
    let clean = run(&Folder::new().with("f", clean), "--n 2 --trace f");
    let lines = concat!(
        "\u{feff}{\"t\": 1772442000.000000001, \"use\": {\"took\": {\"ms\": 250}, \"by\": [{}]}, \"group\": \"a\"}\r\n\r\n",
        "{\"t\": null, \"error\": \"late\"}\n",
        "{\"group\": \"b \\\"\\u00e9\\\"\", \"use.took\": {\"ms\": \"2s\"}, \"\\u0074\": 1772442001.000000002}"
    );
    let dated = "a;2026/3/2;9:00:00,000000000;2026/3/2;9:00:00,25\nb \"é\";2026/3/2;9:00:01,000000001;2026/3/2;9:00:03,000000001\n";
    for (name, content, options) in [
        ("f.ndjson", lines, "--columns at=t:1s,hold=use.took.ms:1ms --where error="),
        ("f", dated, "--columns group=1,at=2+3,end=4+5"),
        ("f", "group,done_ns,hold_s\nb \"é\",3000000001,2\na,250000000,0.25\n", "--columns end=done_ns"),
    ] {
        let (start, rest) = content.as_bytes().split_at(content.len() / 2);
        let folder =
            Folder::new().with(name, content).with(&format!("{name}.gz"), [gzip(start), gzip(rest)].concat());
        for name in [name.into(), format!("{name}.gz")] {
            assert_eq!(
                run(&folder, &format!("--n 2 --trace {name} {options}")).content(),
                clean.content(),
                "{name}"
            );
            let line = format!("--engine sim --algorithm ra1 --n 2 --trace -{} {options}", &name[1..]);
            let piped = json(folder.gme_bench(&line).pipe_stdin(folder.path(&name)).unwrap());
            assert_eq!(piped["results"][0]["scenario"]["files_hash"], clean.content(), "{name}");
        }
    }
}

#[test]
fn what_is_wrong_in_json_lines_or_gzip_is_named() {
    let packed = gzip("at_s\n1\n2\n");
    for (name, content, cause) in [
        (
            "f.jsonl",
            &b"{\"at_s\": 1}\n\n{\"at_s\": 2"[..],
            "line 3: '{\"at_s\": 2' is not one whole JSON object",
        ),
        ("f.jsonl", b"[{\"at_s\": 1}]", "line 1: '[{\"at_s\": 1}]' is not one whole JSON object"),
        ("f.jsonl", b"{\"a\": {\"b\": 1}}", "there is no column 'at' among 'a.b'"),
        ("f.jsonl --where typo!=0", b"{\"at_s\": 1}", "there is no column 'typo' among 'at_s'"),
        ("f.jsonl", b"{\"at_s\": NaN}", "write null for NaN"),
        ("f.jsonl", b"", "the file is empty"),
        ("f.log", b"{\"at_s\": 1}", "end the file's name in .jsonl"),
        ("f.gz", &packed[..packed.len() - 4], "cannot read f.gz"),
        ("f.gz", b"at_s\n1\n2\n3\n4\n", "gzip header"),
    ] {
        let folder = Folder::new().with(name.split(' ').next().unwrap(), content);
        refused(&folder, &format!("--trace {name}"), cause);
    }
}

#[test]
fn a_key_that_first_comes_late_in_a_long_log_is_found() {
    let early = format!("{{\"at_s\": 1, \"text\": \"{}\"}}\n", "x".repeat(100_000)).repeat(11);
    let folder = Folder::new().with("f.jsonl", early + "{\"at_s\": 2, \"error\": 1}\n");
    run(&folder, "--n 2 --trace f.jsonl --where error=").noting("leaves out 1 of 12");
    refused(&folder, "--n 2 --trace f.jsonl --where eror=", "there is no column 'eror'");
}

#[test]
fn conditions_compare_numbers_by_value_and_the_rest_as_text() {
    let log =
        "at_s;status;tokens;id\n1;200;0,0;9007199254740993\n2;200;5;9007199254740992\n3;ok;12;1\n4;404;;2\n";
    let folder = Folder::new().with("f", log);
    for (conditions, kept) in [
        ("status=200", 2),
        ("STATUS = 200.0, tokens != 0", 1),
        ("status==OK", 1),
        ("tokens>0", 2),
        ("tokens<=5", 2),
        ("tokens=", 1),
        ("status!=ok,2>=300", 1),
        ("id=9007199254740993", 1),
    ] {
        run(&folder, &format!("--n 2 --trace f --where '{conditions}'"))
            .noting(&format!("{kept} of the file's 4"));
    }
    follow(&folder, "--trace f --where 'status<300'", "--where 'status!=ok,status<300'")
        .noting("2 of the file's");
    for (conditions, cause) in [
        ("status=no", "leaves out all 4 rows"),
        ("status", "is no condition"),
        ("status>ok", "takes a plain number"),
        ("state=1", "there is no column 'state'"),
    ] {
        refused(&folder, &format!("--trace f --where '{conditions}'"), cause);
    }
}

#[test]
fn bad_rows_are_reported_together() {
    let row = |at: usize| match at % 10 {
        3 => format!("{at},,a,1\n"),
        5 => format!("{at},-{at},a,1\n"),
        7 => format!("{at},it's late,a,1\n"),
        8 => format!("{at},1,a,#N/A\n"),
        _ => format!("{at},1,a,{}\n", at % 2),
    };
    let folder =
        Folder::new().with("f", format!("at_s,hold_ms,group,ok\n{}", String::from_iter((0..30).map(row))));
    let line = "--n 2 --trace f --where ok!=0";
    let cause =
        "f, line 5: the cell under 'hold_ms' is empty; 12 rows are bad, at lines 5, 7, 9, 10, 15 and more";
    refused(&folder, line, cause);
    let advice = r#"--where 'ok!=0,hold_ms!=,hold_ms!=it'"'s late,ok"'!=#N/A,hold_ms>=0'"#;
    follow(&folder, line, advice).noting("6 of the file's 30");
    run(&folder, "--n 2 --trace f --from 9s --to 13s").noting("4 of the file's 30");
    refused(
        &folder,
        "--trace f --from 9s --to 14s",
        "line 15: the cell under 'hold_ms' is empty; 1 row is bad",
    );
    // Nobody knows when a row without a time came.
    follow(&folder.with("f", "at_s,x\n1,a\n,b\n9,c\n"), "--trace f --to 5s", "--where 'at_s!='");
}

#[test]
fn a_bound_without_a_zone_takes_that_of_the_log() {
    let log = "at\n2024-05-10 23:30:00 +0100\n2024-05-11 00:30:00 +0100\n";
    let (folder, line) = (Folder::new().with("f", log), "--n 2 --trace f --to 2024-05-11");
    run(&folder, line).noting("1 of the file's 2").noting("takes the log's, +01");
    let folder = folder.with("f", log.replacen("+0100", "+0200", 1));
    refused(&folder, line, "needs a zone");
    run(&folder, &format!("{line}T00:00+01:00")).noting("1 of the file's 2");
}

#[test]
fn standard_input_serves_every_scenario_and_no_other_data_passes_for_it() {
    let plan = "engine = 'sim'\nalgorithm = 'ra1'\ntrials = 1\ntrace = '-'\nn = [2, 3, 4, 5, 6]\nto = ['2s', '3s']\n";
    let (folder, log, other) = (Folder::new(), "at_s\n0\n1\n2\n3\n", "at_s\n0\n1.5\n2\n3\n");
    std::fs::create_dir(folder.path("plans")).unwrap();
    let folder = folder.with("plans/p.toml", plan);
    let sweep = || folder.gme_bench("sweep plans/p.toml --out out");
    let entries =
        |results: Value| Vec::from_iter(results.as_array().unwrap().iter().map(|it| it["entries"].clone()));
    assert_eq!(entries(json(sweep().write_stdin(log))["results"].take()), [2, 3].repeat(5));
    let resumed = refusal(sweep().write_stdin(other));
    assert!(resumed.contains("a different version of an input file"), "{resumed}");
    let first = json(folder.gme_bench("--engine sim --algorithm ra1 --trace -").write_stdin(log));
    let again = first["command"].as_str().unwrap().strip_prefix("gme-bench").unwrap();
    assert_eq!(json(folder.gme_bench(again).write_stdin(log))["results"], first["results"]);
    let checked = refusal(folder.gme_bench(again).write_stdin(other));
    assert!(checked.contains("other requests than that run had"), "{checked}");
}
