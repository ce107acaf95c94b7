//! Networks in the shapes in which they are published.

use super::advice::{advised, follow, gzip, refused, run};
use crate::support::{Folder, json, number, refusal, simulate};

/// The one request waits for the round trip from `oak` to `gum`.
fn oak_on(file: &str) -> String {
    format!("--trace oak-asks.csv --topology {file}")
}

fn with_a_asking(name: &str, content: impl AsRef<[u8]>) -> (Folder, String) {
    let folder = Folder::new().with(name, content).with("a.csv", "at,process\n0,a\n");
    (folder, format!("--trace a.csv --topology {name}"))
}

#[test]
fn the_samples_run_with_the_columns_that_their_refusals_advise() {
    let folder = Folder::new();
    for (file, advice, wait_ms) in [
        ("01-latency-min.csv", "--link-columns delay=latency_avg:1ms", 60.0),
        ("05-weighted.edgelist", "--link-columns delay=3:1ms", 57.0),
        ("07-dicts.edgelist", "--link-columns delay=weight:1ms", 54.0),
    ] {
        let ran = follow(&folder, &oak_on(file), advice).noting("11 processes and 10 links, 0 of them");
        assert_eq!(ran.wait_ms(), wait_ms, "{file}");
    }
    follow(&folder, &oak_on("07-dicts.edgelist"), "--link-columns delay=").noting("10 of them with");
    let folder = folder.with("oak-asks.csv", "at,process\n0,\"Oak+Town,+Nowhere3\"\n");
    let ran = follow(&folder, &oak_on("06-commas-in-names.intra"), "--link-columns delay=3:1ms");
    assert_eq!(ran.noting("11 processes and 10 links").wait_ms(), 54.0);
}

#[test]
fn the_samples_that_need_no_advice_run_as_they_are() {
    let folder = Folder::new();
    assert_eq!(run(&folder, &oak_on("02-rtt.csv")).wait_ms(), 54.0);
    let sweep = json(&mut folder.gme_bench("sweep 02-rtt.toml"));
    assert!(sweep["results"][0]["scenario"]["notes"].to_string().contains("half of it"));
    let void = refusal(&mut folder.gme_bench("sweep 03-void-delay.toml"));
    assert!(void.contains("every link has a delay of its own"), "{void}");
    let on = |file: &str| run(&folder, &format!("--requests 2 --topology {file}"));
    on("08-both-ways.csv")
        .noting("4 processes and 6 links")
        .noting("6 links with a delay for each direction");
    on("10-self-links.csv").noting("4 processes and 6 links").noting("4 self-links left out");
    on("11-graph.graphml").noting("4 processes and 3 links, 3 of them");
    let folder = folder.with("t.csv", "at,process\n0,0\n");
    assert_eq!(run(&folder, "--trace t.csv --topology 11-graph.gml").noting("2 processes").wait_ms(), 20.0);
    refused(&folder, "--topology 22-spreadsheet-error.csv", "line 3: '#N/A' is a spreadsheet's error");
}

#[test]
fn a_format_that_is_not_read_is_refused_with_those_that_are() {
    let folder = Folder::new();
    let dot = folder.read("11-graph.dot");
    let folder = folder.with("dot.txt", dot).with("packed.csv", gzip("a,b\n")).with("one.txt", "a\nb\n");
    for file in ["11-graph.dot", "11-graph.sndlib.txt", "dot.txt", "packed.csv", "one.txt"] {
        refused(&folder, &format!("--topology {file}"), "GML (.gml) and GraphML (.graphml)");
    }
    refused(&folder, "--trace 11-graph.gml", "a graph is no log; the formats read are");
    refused(&folder, "--trace log.json.gz", "ends in .json is not read; the formats read are");
}

#[test]
fn every_format_gives_the_same_network() {
    let (folder, line) = with_a_asking("f", "a,b,4ms\nb,c,1.5ms\n");
    let clean = run(&folder, &line);
    let gml = r#"# two links
        Creator "me" graph [ node [ id 7 label "&#97;" graphics [ x 1 ] ] node [ id 8 label "b" ] node [ id 9 label "c" ]
        node [ id 10 ] edge [ source 7 target 8 lag 4 ] edge [ source 9 target 8 lag 1.5 ] ]"#;
    let graphml = r#"<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
        <key id="d0" for="edge" attr.name="lag"><default>4</default></key><key id="d1" for="node" attr.name="label"/>
        <graph><node id="n"><data key="d1">a</data></node><node id="b"/><node id="c"/><edge source="n" target="b"/>
        <edge source="b" target="c"><data key="d0"> 1.<!-- so -->5 </data></edge></graph></graphml>"#;
    let lines = "{\"src\": \"a\", \"dst\": \"b\", \"t\": {\"lag\": 4}}\n{\"dst\": \"c\", \"t.lag\": 1.5, \"src\": \"b\"}";
    for (name, content, columns) in [
        ("f.gml", gml, "delay=lag:1ms"),
        ("f.GraphML", graphml, "delay=lag:1ms"),
        ("f.jsonl", lines, "delay=t.lag:1ms"),
        (
            "f",
            "a b {'w': (1, 2), 'lag': 4}\nb c {'note': 'x, y: z', 'lag': np.float64(1.5)}\n",
            "delay=lag:1ms",
        ),
        ("f", "a,b,{'lag': 4, 'w': 1}\nb,c,{'w': 2, 'lag': 1.5}\n", "delay=lag:1ms"),
        ("f", "8 x a b\n3 y b c\n", "from=3,to=4,rtt=1:1ms"),
        ("f", "here,there,lag\na,b,4\nb,c,1.5\n", "delay=3:1ms"),
        ("f", "Links\nid;B;A;km\n1;b;a;800\n2;c;b;300\n", "from=A,to=B,delay=km:5us"),
        ("f", "\ta\tb\tc\na\t\t4\t\nb\t4\t\t1.5\nc\t\t1.5\t\n", "delay=matrix:1ms"),
        ("f", "   a  b  c\na  0  8  -\nb  8  0  3\nc  -  3  0\n", "rtt=matrix:1ms"),
        ("f", "Pings\nfrom \\ to;a;b;c\na;;4 ms;N/A\nb;;;1,5 ms\n", "delay=matrix"),
    ] {
        for (name, content) in [(name.into(), content.into()), (format!("{name}.gz"), gzip(content))] {
            let (folder, line) = with_a_asking(&name, content);
            let ran = run(&folder, &format!("{line} --link-columns {columns}"));
            assert_eq!((ran.content(), ran.wait_ms()), (clean.content(), 11.0), "{name} {columns}");
        }
    }
}

#[test]
fn a_matrix_has_a_link_in_each_cell() {
    let folder = Folder::new().with("t.csv", "at,process\n0,r0\n");
    let line = advised(&folder, "--trace t.csv --topology 09-matrix.csv", "--link-columns delay=matrix:1ms");
    assert_eq!(run(&folder, &line).noting("10 processes and 45 links").wait_ms(), 38.0);
    assert_eq!(run(&folder, &line.replace("delay=", "rtt=")).wait_ms(), 19.0);
    assert_eq!(follow(&folder, &line.replace(":1ms", ""), "--link-columns delay=matrix:1ms").wait_ms(), 38.0);
    let line = "--trace t.csv --topology f --link-columns delay=matrix:1ms";
    let folder = |content| Folder::new().with("t.csv", "at,process\n0,0\n").with("f", content);
    for content in ["0 1 5\n2 0 1\n4 1 0\n", ",0,1,2\n0,,1,5\n1,2,,1\n2,4,1,\n"] {
        assert_eq!(run(&folder(content), line).wait_ms(), 9.0);
    }
    for (content, cause) in [
        (",11,12\n11,,13\n12,13,\n", "may be names or delays"),
        ("0,1,2\n1,0,2\n", "2 rows and 3 columns"),
        (",0,1\n0,,1\n1,1,\nTotal,1,1\n", "'Total' may be a summary"),
        ("x a b c\na 1 2\n", "write - where there is none"),
        ("a b c\na 1 2\n", "'a' stands over the rows' names"),
    ] {
        refused(&folder(content), line, cause);
    }
    // As those refusals advise.
    for (content, wait_ms) in
        [("site,0,7\n0,,2\n7,3,\n", 5.0), ("0,11,12\n11,,13\n12,13,\n", 24.0), ("from 0 b\n0 - 2\n", 4.0)]
    {
        assert_eq!(run(&folder(content), line).wait_ms(), wait_ms, "{content}");
    }
    let bare = folder("0 1 2 3\n1 0 1 1\n2 1 0 1\n3 1 1 0\n");
    assert_eq!(follow(&bare, "--trace t.csv --topology f", "--link-columns delay=matrix:1ms").wait_ms(), 6.0);
}

#[test]
fn measurements_of_one_direction_give_their_mean() {
    let (folder, line) = with_a_asking("f", "from,to,delay_ms\na,b,1\na,b,1\na,b,\na,b,7\nb,a,10\nb,b,x\n");
    let ran = run(&folder, &line).noting("1 link with the mean").noting("1 row without a delay left out");
    assert_eq!(ran.noting("1 self-link left out").wait_ms(), 13.0);
    let (folder, line) = with_a_asking("f", "from,to,rtt_ms\na,b,1\na,b,1\nb,a,7\n");
    assert_eq!(run(&folder, &line).wait_ms(), 3.0);
}

#[test]
fn each_direction_keeps_its_delay_on_both_engines() {
    // `a` waits for the end of the hold at `b`, and then for the way from there.
    let log = "at_ms,process,group,hold_ms\n0,b,x,400\n5,a,y,0\n";
    let wait_ms = |links: &str, engine: &str| {
        let line = format!("--algorithm central --coordinator b --trace t --topology f --trials 1 {engine}");
        let folder = Folder::new().with("t", log).with("f", links);
        number(&json(&mut folder.gme_bench(&line)), "/results/0/wait_ns/max") / 1e6
    };
    let [slow_back, slow_there] = ["a,b,50ms\nb,a,300ms\n", "a,b,300ms\nb,a,50ms\n"];
    assert_eq!([slow_back, slow_there].map(|links| wait_ms(links, "--engine sim")), [695.0, 445.0]);
    // Threads may be late, but never early.
    assert!(wait_ms(slow_back, "--waiting park --time-scale 4") > 600.0);
}

#[test]
fn a_link_without_a_delay_takes_the_distance_between_its_ends() {
    let gml = r#"graph [ multigraph 1
        node [ id 0 label "a" Latitude 0 Longitude 0 ] node [ id 1 label "None" Latitude 0.0 Longitude 90 ]
        node [ id 2 label "None" ] node [ id 3 label "pole" Latitude 90 Longitude -7 ] node [ id 4 label "alone" ]
        edge [ source 0 target 1 LinkSpeed "10" ] edge [ source 1 target 0 ] edge [ source 1 target 2 ]
        edge [ source 0 target 3 delay "1ms" ] ]"#;
    let (folder, line) = with_a_asking("f.gml", gml);
    let ran = run(&folder, &format!("{line} --delay 2ms --coordinator 'None (2)'"));
    let ran = ran.noting("1 link with the delay of their distance").noting("3 links, 1 of them");
    // A quarter of the equator is 10,007.5 km.
    assert!((ran.noting("without links are left out: 1").wait_ms() - 104.075).abs() < 0.001);
}

#[test]
fn other_advice_on_columns_works() {
    for (content, given, advice, wait_ms) in [
        ("here,there,lag\na,b,4\n", "", "--link-columns from=here,to=there,delay=lag:1ms", 8.0),
        ("from,to,Lag (avg)\na,b,4\n", "", "--link-columns 'delay=Lag (avg):1ms'", 8.0),
        ("from,to,\"x, y\"\na,b,4\n", "", "--link-columns delay=3:1ms", 8.0),
        ("from,to,rtt\na,b,4\n", "", "--link-columns rtt=rtt:1ms", 4.0),
        ("a b 4 100\n", "", "--link-columns delay=3:1ms", 8.0),
        ("a,b,4,100\n", "", "--link-columns delay=3:1ms", 8.0),
        ("a,b,4,100\n", "", "--link-columns delay=4:1ms", 200.0),
        ("p,q,r,s\na,b,4,5\n", "--link-columns delay=s:1ms", "--link-columns delay=s:1ms,from=p,to=q", 10.0),
    ] {
        let (folder, line) = with_a_asking("f", content);
        assert_eq!(follow(&folder, &format!("{line} {given}"), advice).wait_ms(), wait_ms, "{content}");
    }
}

#[test]
fn what_is_wrong_in_a_graph_file_is_named_with_its_line() {
    for (name, content, cause) in [
        ("f.gml", "graph [\nnode [ id 0 ]\nedge [ source 0 target 1 ] ]", "line 3: no node has the id '1'"),
        ("f.gml", "graph [\nnode [ id 0 ]\nnode [ id 0 ] ]", "line 3: a second node has the id '0'"),
        ("f.gml", "graph [\nnode [ id 0", "line 2: the [ after 'node' is never closed"),
        ("f.gml", "graph [ ]\ngraph [ ]", "line 2: a second graph"),
        (
            "f.gml",
            "graph [ node [ id 0 lat 400 lon 0 ] edge [ source 0 target 0 ] ]",
            "'400' is not in degrees",
        ),
        ("f.graphml", "<graphml>\n<graph>\n</graphml>", "line 3: this is not the XML of GraphML"),
        (
            "f.graphml",
            "<graphml><graph>\n<edge source='a'/></graph></graphml>",
            "line 2: no node has the id 'a'",
        ),
    ] {
        refused(&Folder::new().with(name, content), &format!("--topology {name}"), cause);
    }
}

#[test]
fn the_options_of_files_work_in_a_plan_and_in_the_library() {
    let plan = "engine = 'sim'\nalgorithm = 'ra1'\ntrials = 1\ntopology = '01-latency-min.csv'\ntrace = 'oak-asks.csv'\n\
        link_columns = ['delay=latency_avg:1ms', 'rtt=latency_max:1ms']\nwhere = 'group=a'\n";
    let folder = Folder::new().with("plan.toml", plan);
    let sweep = json(&mut folder.gme_bench("sweep plan.toml"));
    assert_eq!([0, 1].map(|row| number(&sweep["results"][row], "/wait_ns/mean")), [60e6, 42e6]);
    assert_eq!(
        json(&mut folder.gme_bench("report plan-results"))["results"][0]["scenario"]["where"],
        "group=a"
    );
    let [network, log] = ["05-weighted.edgelist", "oak-asks.csv"].map(|name| folder.path(name));
    let line = format!(
        "--algorithm ra1 --topology {network:?} --trace {log:?} --link-columns delay=3:1ms --where group=a"
    );
    assert_eq!(simulate(&line)[0].scenario.get("where").as_deref(), Some("group=a"));
    let check = "check --algorithm raymond --no-search --schedules 2 --topology 05-weighted.edgelist";
    folder.gme_bench(&format!("{check} --link-columns delay=3:1ms")).assert().success();
    refused(&folder, "--link-columns delay=3:1ms", "--topology names no file");
    refused(&folder, "--where a=1", "there is no --trace");
}
