//! Files of edges and traces, as people save them and as people get them wrong.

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
        (edges, "a,b\r\n\r\n# c\r\nb,b\r\n", "f, line 4: 'b' is linked to itself"),
        (edges, "a,b,1ms\nb,a,2ms\n", "f, line 2: the link between 'b' and 'a' has another delay on line 1"),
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
            && table.contains("turn"),
        "{table}"
    );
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
