//! Running the library and the binary from a line of options.

use assert_cmd::Command;
use gme_bench::{Catalog, Comparison, Options, Results, Summary};
use serde_json::Value;

/// From a line such as `--n 3 --engine sim`, split as a shell would.
pub fn options(line: &str) -> Options {
    let words = shlex::split(line).unwrap();
    words.chunks(2).fold(Options::new(), |options, pair| options.with(&pair[0][2..], &pair[1]).unwrap())
}

pub fn run_with(catalog: &Catalog, line: &str) -> Results {
    Comparison::new(&options(line), catalog).unwrap().run().unwrap()
}

/// The rows of a simulated comparison that must have no failure.
pub fn simulate(line: &str) -> Vec<Summary> {
    let results = run_with(&Catalog::built_in(), &format!("--engine sim {line}"));
    assert_eq!(results.failures(), []);
    results.summaries()
}

/// The binary, with these arguments.
pub fn gme_bench(line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gme-bench"));
    command.args(shlex::split(line).unwrap());
    command
}

pub fn stdout(command: &mut Command) -> String {
    String::from_utf8(command.assert().success().get_output().stdout.clone()).unwrap()
}

pub fn json(command: &mut Command) -> Value {
    serde_json::from_str(&stdout(command.args(["--format", "json"]))).unwrap()
}

/// The one line with which a command is refused.
pub fn refusal(command: &mut Command) -> String {
    let line = String::from_utf8(command.assert().code(2).stdout("").get_output().stderr.clone()).unwrap();
    assert_eq!(line.lines().count(), 1, "{line}");
    line
}

/// A scratch folder that holds the sample inputs.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for sample in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/inputs")).unwrap() {
            let sample = sample.unwrap();
            std::fs::copy(sample.path(), folder.0.path().join(sample.file_name())).unwrap();
        }
        folder
    }

    pub fn path(&self, name: &str) -> std::path::PathBuf {
        self.0.path().join(name)
    }

    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The binary, run in this folder.
    pub fn gme_bench(&self, line: &str) -> Command {
        let mut command = gme_bench(line);
        command.current_dir(self.0.path());
        command
    }
}

/// The number at a JSON pointer such as `/wait_ns/mean`.
pub fn number(value: &Value, pointer: &str) -> f64 {
    value
        .pointer(pointer)
        .and_then(Value::as_f64)
        .unwrap_or_else(|| panic!("no number at {pointer} in {value}"))
}
