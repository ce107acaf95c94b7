//! Files past a limit are refused, also with little memory.

use assert_cmd::Command;

use super::advice::gzip;
use crate::support::{Folder, refusal};

#[test]
fn vast_or_deep_files_are_refused_within_a_cap_on_memory() {
    // A gzip file may be a series of them.
    let vast = |start: &str, piece: &str| {
        [gzip(start), gzip(piece.repeat(1_000_000 / piece.len())).repeat(5_000)].concat()
    };
    let deep = |start: &str, piece: &str| format!("{start}{}", piece.repeat(10_000)).into_bytes();
    let blanks = format!("{}\n", " ".repeat(999));
    let row = format!("1,{blanks}");
    for (option, name, content, cause) in [
        ("trace", "f.gz", vast("at_s\n", "1"), "line 2: the row is over the limit of 8 MB"),
        ("trace", "f.gz", vast("at_s,x\n1,\"", "a\n"), "line 2: the row is over the limit of 8 MB"),
        ("trace", "f.jsonl.gz", vast("{\"at_s\": 1}\n", " "), "line 2: the row is over the limit of 8 MB"),
        ("topology", "f.gz", vast("a,b\n", ","), "line 2: the row is over the limit of 8 MB"),
        ("trace", "f.gz", vast("at_s,x\n", &row), "over the limit of 200 times its size"),
        ("trace", "f.jsonl.gz", vast("{\"at_s\": 1}\n", &blanks), "over the limit of 200 times its size"),
        ("topology", "f.gml.gz", vast("", &blanks), "over the limit of"),
        ("topology", "f.gml", vec![b' '; 32_000_001], "over the limit of 32 MB"),
        ("topology", "f.graphml", vec![b'<'; 2_000_001], "over the limit of 2000000 items"),
        ("trace", "f.jsonl", deep("{\"at_s\": 1, \"x\": ", "["), "over the limit of 127 levels"),
        ("trace", "f.jsonl", deep("", "{\"a\": "), "over the limit of 127 levels"),
        ("topology", "f.gml", deep("", "a [ "), "over the limit of 127 levels"),
        (
            "topology",
            "f.graphml",
            [deep("", "<a>"), deep("", "</a>")].concat(),
            "over the limit of 127 levels",
        ),
    ] {
        let folder = Folder::new().with(name, content);
        let mut command = Command::new("sh");
        command.args(["-c", "ulimit -d 400000 && exec \"$@\"", "sh", env!("CARGO_BIN_EXE_gme-bench")]);
        command.env("RAYON_NUM_THREADS", "2").arg(format!("--{option}")).arg(folder.path(name));
        let found = refusal(&mut command);
        assert!(found.contains(cause), "{name} gives {found}");
    }
}
