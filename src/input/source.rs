//! From a file's name to its format and its text. Both go by the name's ending alone.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Seek, SeekFrom, Write};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;
use parking_lot::Mutex;

use crate::base::{Error, Result, limits};

pub const FORMATS: &str = "the formats read are tables such as CSV, JSON lines (.jsonl, .ndjson) and, for networks, \
    edge lists, GML (.gml) and GraphML (.graphml), each also as .gz";
/// Any ending that is not known is a table's.
#[rustfmt::skip]
const UNREAD_ENDINGS: [&str; 21] = [
    "dot", "gv", "gexf", "json", "xml", "yaml", "yml", "html", "xls", "xlsx", "ods", "parquet", "arrow", "pcap",
    "zip", "tar", "tgz", "bz2", "xz", "zst", "7z",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Table,
    JsonLines,
    Gml,
    GraphMl,
}

impl Format {
    pub fn of(path: &Path) -> Result<Self> {
        let unpacked = if is_packed(path) { path.with_extension("") } else { path.into() };
        match ending(&unpacked).as_str() {
            "jsonl" | "ndjson" => Ok(Self::JsonLines),
            "gml" => Ok(Self::Gml),
            "graphml" => Ok(Self::GraphMl),
            other if UNREAD_ENDINGS.contains(&other) => {
                Err(Error::in_file(path, format!("a name that ends in .{other} is not read; {FORMATS}")))
            }
            _ => Ok(Self::Table),
        }
    }
}

fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn is_packed(path: &Path) -> bool {
    ending(path) == "gz"
}

/// `-`, or `-` with the endings that a file would have, as in `-.jsonl.gz`.
pub fn is_standard_input(path: &Path) -> bool {
    path.to_str().is_some_and(|name| name == "-" || name.starts_with("-."))
}

pub fn open(path: &Path) -> Result<impl Read + use<>> {
    let mut bytes: Box<dyn Read> = if !is_standard_input(path) {
        Box::new(File::open(path).map_err(Error::reading(path))?)
    } else if io::stdin().is_terminal() {
        return Err(Error::in_file(path, "standard input is a terminal; pipe the log in, or name its file"));
    } else {
        Box::new(StandardInput { position: 0 })
    };
    if is_packed(path) {
        bytes = Box::new(Unpacked { decoder: MultiGzDecoder::new(bytes.take(u64::MAX)), size: 0 });
    }
    Ok(DecodeReaderBytesBuilder::new().strip_bom(true).utf8_passthru(true).build(bytes))
}

/// For a format that is parsed in memory.
pub fn read_whole(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    open(path)?.take(limits::GRAPH_BYTES + 1).read_to_end(&mut bytes).map_err(Error::reading(path))?;
    if bytes.len() as u64 > limits::GRAPH_BYTES {
        let most = limits::GRAPH_BYTES / 1_000_000;
        return Err(Error::in_file(
            path,
            format!("it is over the limit of {most} MB; save it as an edge list"),
        ));
    }
    String::from_utf8(bytes).map_err(|_| Error::in_file(path, NOT_UTF_8))
}

pub const NOT_UTF_8: &str = "the text is not UTF-8; save the file as UTF-8";

pub fn too_long(path: &Path, line: u64) -> Error {
    let most = limits::LINE_BYTES / 1_000_000;
    Error::at_line(
        path,
        line,
        format!("the row is over the limit of {most} MB; check its line ends and quotes"),
    )
}

pub fn too_deep() -> String {
    format!("the nesting is over the limit of {} levels", limits::NESTING)
}

/// Stops early at a small file that unpacks to a vast one.
struct Unpacked {
    /// `Take` counts the packed bytes.
    decoder: MultiGzDecoder<io::Take<Box<dyn Read>>>,
    size: u64,
}

impl Read for Unpacked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.decoder.read(buffer)?;
        self.size += count as u64;
        let (packed, ratio) = (u64::MAX - self.decoder.get_ref().limit(), limits::UNPACKED_RATIO);
        if self.size > limits::UNPACKED_ALLOWANCE + ratio * packed {
            let cause = format!("it unpacks to over the limit of {ratio} times its size; unpack it first");
            return Err(io::Error::other(cause));
        }
        Ok(count)
    }
}

/// Standard input from its start, however often it is read: each scenario of a sweep may want
/// other rows of it. What has come so far is kept in a file without a name.
struct StandardInput {
    position: u64,
}

impl Read for StandardInput {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        static COPY: Mutex<Option<File>> = Mutex::new(None);
        let uncopied = |cause| io::Error::other(format!("no copy of it can be kept in TMPDIR: {cause}"));
        let mut guard = COPY.lock();
        let copy = match &mut *guard {
            Some(copy) => copy,
            none => none.insert(tempfile::tempfile().map_err(uncopied)?),
        };
        copy.seek(SeekFrom::Start(self.position))?;
        let mut count = copy.read(buffer)?;
        if count == 0 {
            count = io::stdin().read(buffer)?;
            copy.write_all(&buffer[..count]).map_err(uncopied)?;
        }
        self.position += count as u64;
        Ok(count)
    }
}
