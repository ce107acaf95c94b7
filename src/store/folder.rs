//! A folder of results: its lock, the list of the files that we wrote there, and writes that harm
//! nothing if they fail.

use std::collections::{BTreeSet, HashSet};
use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Component, Path, PathBuf};

use parking_lot::Mutex;

use crate::base::{Error, Result};

pub const RESULTS: &str = "results.json";
pub const JOURNAL: &str = "journal.log";
pub const CAPACITIES: &str = "capacity.json";
pub const PASSAGES: &str = "passages.csv";
/// Only ours are in it, also those that a killed run has not listed.
pub const PASSAGE_FILES: &str = ".gme-bench-passages";
/// The files whose names cannot give way to a user's.
const FIXED_NAMES: [&str; 4] = [RESULTS, JOURNAL, "results.csv", "report.html"];
const LOCK: &str = ".lock";
const FILE_LIST: &str = ".gme-bench-files";
const ASIDE: &str = ".gme-bench-saving";

pub struct Folder {
    pub path: PathBuf,
    /// The only files that are ever replaced or removed.
    pub own: BTreeSet<String>,
    /// It ends with the process, however that ends.
    _lock: File,
}

impl Folder {
    /// Takes a folder for this run alone. Call it before the run, so that a bad folder costs no time.
    pub fn open(path: &Path) -> Result<Self> {
        let refusal = |cause: String| Error::option("out", &path.to_string_lossy(), cause);
        let lock = fs::create_dir_all(path)
            .and_then(|()| File::options().append(true).create(true).open(path.join(LOCK)))
            .map_err(|cause| refusal(format!("cannot write there ({cause}); choose another folder")))?;
        // Some cluster file systems have no locks, which is no reason not to run.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(refusal(
                "another run is using it; wait for that to end, or give each run its own folder".into(),
            ));
        }
        let list = fs::read_to_string(path.join(FILE_LIST)).unwrap_or_else(|_| files_of_format_1(path));
        let is_inside =
            |name: &&str| Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        let own = list.lines().filter(is_inside).map(String::from).collect();
        let folder = Self { path: path.into(), own, _lock: lock };
        folder.refuse_others(FIXED_NAMES).and_then(|()| folder.staging().map(drop)).map(|()| folder)
    }

    pub fn refuse_others<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Result<()> {
        let Some(name) = names.into_iter().find(|name| self.holds_other(name)) else { return Ok(()) };
        let cause =
            format!("it holds a {name} that gme-bench did not write; move that, or choose another folder");
        Err(Error::option("out", &self.path.to_string_lossy(), cause))
    }

    fn holds_other(&self, name: &str) -> bool {
        !self.own.contains(name)
            && !name.starts_with(PASSAGE_FILES)
            && self.path.join(name).symlink_metadata().is_ok()
    }

    /// A file of earlier results.
    pub fn earlier_result(&self) -> Option<&'static str> {
        FIXED_NAMES
            .into_iter()
            .find(|name| self.path.join(name).exists())
            .or(self.own.contains(CAPACITIES).then_some(CAPACITIES))
    }

    pub fn refuse_to_overwrite(&self, holding: &str) -> Error {
        let cause = format!("it holds {holding}; choose another folder, or add --force to overwrite");
        Error::option("out", &self.path.to_string_lossy(), cause)
    }

    /// Takes the folder again if it was removed meanwhile, unless another run has filled it since.
    pub fn reopened(self) -> Result<Self> {
        let list = fs::read_to_string(self.path.join(FILE_LIST)).unwrap_or_default();
        let is_same = |now: fs::Metadata| {
            self._lock.metadata().is_ok_and(|then| then.modified().ok() == now.modified().ok())
        };
        if self.path.join(LOCK).metadata().is_ok_and(is_same) && (self.own.is_empty() || !list.is_empty()) {
            return Ok(self);
        }
        let path = self.path.clone();
        drop(self);
        let folder = Self::open(&path)?;
        folder.earlier_result().map_or(Ok(()), |name| Err(folder.refuse_to_overwrite(name))).map(|()| folder)
    }

    pub fn staging(&self) -> Result<Staging> {
        let aside = self.path.join(ASIDE);
        // What a killed run was writing.
        let _ = fs::remove_dir_all(&aside);
        fs::create_dir_all(&aside).map_err(Error::writing(&self.path))?;
        let in_subfolders =
            ["hdr", "paper", "plots"].iter().flat_map(|subfolder| names_in(&self.path, subfolder));
        let others = in_subfolders.filter(|name| !self.own.contains(name));
        let taken = others
            .map(|name| name.rsplit_once('.').map_or(&*name, |(stem, _)| stem).to_lowercase())
            .collect();
        Ok(Staging { folder: self.path.clone(), aside, taken, written: Mutex::default() })
    }

    /// Moves whole files in. They are on the list before they are there, whenever the run is killed.
    pub fn add(&mut self, staging: Staging) -> Result<BTreeSet<String>> {
        let written = std::mem::take(&mut *staging.written.lock());
        self.refuse_others(written.iter().map(String::as_str))?;
        self.own.extend(written.iter().cloned());
        self.write_list(&staging)?;
        // The other files can be made again from the results, so those come last.
        let (results, others): (Vec<_>, Vec<_>) = written.iter().partition(|name| *name == RESULTS);
        others.into_iter().chain(results).try_for_each(|name| staging.move_in(name)).map(|()| written)
    }

    /// Also removes what is left of an earlier save, and the journal, but not `kept`.
    pub fn replace(&mut self, staging: Staging, kept: Option<&str>) -> Result<()> {
        let new = self.add(staging)?;
        let is_new = |name: &String| new.contains(name) || Some(name.as_str()) == kept;
        for path in self.own.iter().filter(|name| !is_new(name)).map(|name| self.path.join(name)) {
            if path.is_file() {
                fs::remove_file(&path).map_err(Error::writing(&path))?;
            }
        }
        self.own.retain(is_new);
        for name in names_in(&self.path, PASSAGE_FILES).iter().filter(|name| !is_new(name)) {
            let _ = fs::remove_file(self.path.join(name));
        }
        let _ = fs::remove_dir(self.path.join(PASSAGE_FILES));
        self.write_list(&self.staging()?)
    }

    fn write_list(&self, staging: &Staging) -> Result<()> {
        staging.write(FILE_LIST, |out| self.own.iter().try_for_each(|name| writeln!(out, "{name}")))?;
        staging.move_in(FILE_LIST)
    }
}

fn names_in(folder: &Path, subfolder: &str) -> Vec<String> {
    let entries = fs::read_dir(folder.join(subfolder)).into_iter().flatten().flatten();
    entries.map(|entry| format!("{subfolder}/{}", entry.file_name().to_string_lossy())).collect()
}

/// Format 1 kept no list. Its plots are those that its page links to.
fn files_of_format_1(folder: &Path) -> String {
    let is_ours = |name: &&str| {
        let mut start = String::new();
        File::open(folder.join(name)).and_then(|file| file.take(40).read_to_string(&mut start)).is_ok()
            && start.contains("\"format_version\"")
    };
    if ![RESULTS, JOURNAL].iter().any(is_ours) {
        return String::new();
    }
    let page = fs::read_to_string(folder.join("report.html")).unwrap_or_default();
    let is_linked = |name: &String| page.contains(&format!("href=\"{}\"", name.replace(".csv", ".svg")));
    let is_hdr = |name: &String| ["-wait.h", "-sync-delay.h"].iter().any(|end| name.contains(end));
    let plots = names_in(folder, "plots").into_iter().filter(is_linked);
    let files = plots.chain(names_in(folder, "hdr").into_iter().filter(is_hdr));
    Vec::from_iter(files.chain(FIXED_NAMES.into_iter().chain([PASSAGES]).map(String::from))).join("\n")
}

/// Files that are written aside until all are whole.
pub struct Staging {
    folder: PathBuf,
    aside: PathBuf,
    /// Names without their endings, in lower case: the user's, and those given out.
    taken: HashSet<String>,
    written: Mutex<BTreeSet<String>>,
}

impl Staging {
    pub fn write(&self, name: &str, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let path = self.aside.join(name);
        let attempt = || {
            fs::create_dir_all(path.parent().unwrap_or(&path))?;
            let mut out = BufWriter::new(File::create(&path)?);
            content(&mut out)?;
            let file = out.into_inner()?;
            if [RESULTS, JOURNAL, FILE_LIST].contains(&name) { file.sync_all() } else { Ok(()) }
        };
        self.written.lock().insert(name.into());
        attempt().map_err(Error::writing(&self.folder.join(name)))
    }

    /// For a file that never changes, and so can be shared.
    pub fn link(&self, name: &str, source: &Path) -> Result<()> {
        let path = self.aside.join(name);
        if !self.written.lock().insert(name.into()) {
            return Ok(());
        }
        let link = || fs::hard_link(source, &path).or_else(|_| fs::copy(source, &path).map(drop));
        fs::create_dir_all(path.parent().unwrap_or(&path))
            .and_then(|()| link())
            .map_err(Error::writing(&self.folder.join(name)))
    }

    fn move_in(&self, name: &str) -> Result<()> {
        let target = self.folder.join(name);
        let moved = fs::create_dir_all(target.parent().unwrap_or(&target))
            .and_then(|()| fs::rename(self.aside.join(name), &target));
        moved.map_err(Error::writing(&target))
    }

    /// `subfolder/STEM`, with a stem made from any text that is safe and not yet taken.
    pub fn unique_name(&mut self, subfolder: &str, text: &str) -> String {
        let words = text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
        let stem = Vec::from_iter(words).join("-");
        let first = format!("{subfolder}/{}", &stem[..stem.floor_char_boundary(150)]);
        let mut names = std::iter::once(first.clone()).chain((2..).map(|count| format!("{first}-{count}")));
        names.find(|name| self.taken.insert(name.to_lowercase())).expect("the numbers do not run out")
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.aside);
    }
}
