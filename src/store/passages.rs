//! A trial's passages, in a file beside the results. They can be more than memory holds, so they are
//! only ever streamed. The file is named by its content, so it is valid in any folder.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::folder::PASSAGE_FILES;
use crate::base::{Error, Result};
use crate::measure::{Passage, PassageSink};

/// A passage as six little-endian numbers.
type Bytes = [[u8; 8]; 6];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Passages {
    count: u64,
    hash: u64,
    /// The folder of results that has the file.
    #[serde(skip)]
    folder: PathBuf,
}

impl PartialEq for Passages {
    fn eq(&self, other: &Self) -> bool {
        (self.count, self.hash) == (other.count, other.hash)
    }
}

/// Short enough for any reader of JSON to keep whole.
fn digest(hash: &Xxh3) -> u64 {
    hash.digest() >> (u64::BITS - f64::MANTISSA_DIGITS)
}

impl Passages {
    /// Within a folder of results.
    pub fn name(&self) -> String {
        format!("{PASSAGE_FILES}/{:x}", self.hash)
    }

    pub fn path(&self) -> PathBuf {
        self.folder.join(self.name())
    }

    /// Whether the file is there, in full.
    pub fn exist(&self) -> bool {
        self.path()
            .metadata()
            .is_ok_and(|file| self.count.checked_mul(size_of::<Bytes>() as u64) == Some(file.len()))
    }

    pub(super) fn found_in(self, folder: &Path) -> Option<Self> {
        Some(Self { folder: folder.into(), ..self }).filter(Self::exist)
    }

    /// In order of entry.
    pub fn for_each(&self, mut visit: impl FnMut(Passage) -> io::Result<()>) -> io::Result<()> {
        let (mut file, mut hash, mut bytes) =
            (BufReader::new(File::open(self.path())?), Xxh3::new(), Bytes::default());
        for _ in 0..self.count {
            file.read_exact(bytes.as_flattened_mut())?;
            hash.update(bytes.as_flattened());
            let [process, group, request_ns, enter_ns, exit_ns, start_ns] = bytes.map(u64::from_le_bytes);
            visit(Passage {
                process: process as _,
                group: group as _,
                request_ns,
                enter_ns,
                exit_ns,
                start_ns,
            })?;
        }
        let damaged =
            || io::Error::other(format!("{} is damaged; run it again with --force", self.path().display()));
        (digest(&hash) == self.hash).then_some(()).ok_or_else(damaged)
    }
}

pub struct PassageWriter {
    folder: PathBuf,
    state: Arc<Mutex<Writing>>,
}

struct Writing {
    /// It has no name, so a trial that does not end leaves nothing behind.
    file: BufWriter<File>,
    error: Option<io::Error>,
    hash: Xxh3,
    count: u64,
}

impl PassageWriter {
    pub fn new(folder: &Path) -> Result<Self> {
        let file = fs::create_dir_all(folder)
            .and_then(|()| tempfile::tempfile_in(folder))
            .map_err(Error::writing(folder))?;
        let state = Writing { file: BufWriter::new(file), error: None, hash: Xxh3::new(), count: 0 };
        Ok(Self { folder: folder.into(), state: Arc::new(Mutex::new(state)) })
    }

    pub fn sink(&self) -> PassageSink {
        let state = self.state.clone();
        Arc::new(move |Passage { process, group, request_ns, enter_ns, exit_ns, start_ns }| {
            let bytes: Bytes =
                [process as u64, group.into(), request_ns, enter_ns, exit_ns, start_ns].map(u64::to_le_bytes);
            let Writing { file, error, hash, count } = &mut *state.lock();
            if error.is_none() {
                *error = file.write_all(bytes.as_flattened()).err();
                hash.update(bytes.as_flattened());
                *count += 1;
            }
        })
    }

    pub fn finish(self) -> Result<Passages> {
        let Writing { file, error, hash, count } = &mut *self.state.lock();
        let passages = Passages { count: *count, hash: digest(hash), folder: self.folder.clone() };
        let mut keep = || {
            error.take().map_or(Ok(()), Err)?;
            file.rewind()?;
            fs::create_dir_all(self.folder.join(PASSAGE_FILES))?;
            // Not written over, since other results may share an earlier one.
            let _ = fs::remove_file(passages.path());
            io::copy(file.get_mut(), &mut File::create(passages.path())?).map(drop)
        };
        keep().map_err(Error::writing(&passages.path())).map(|()| passages)
    }
}
