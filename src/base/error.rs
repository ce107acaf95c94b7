//! Why a command could not do its work.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use super::text::quoted;

/// Bad input, a refusal, or a file that cannot be read or written. An algorithm's own fault is a
/// result, not an error: see [`Results::failures`](crate::Results::failures).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// What was asked for cannot be run. The text names the cause and the way out.
    #[error("{0}")]
    Input(String),
    /// An option's value is wrong, or would have no effect.
    #[error("--{name} {}: {cause}", quoted(value))]
    Option {
        /// Without its dashes.
        name: &'static str,
        /// As it was given.
        value: String,
        /// The cause and the way out.
        cause: String,
    },
    /// A file holds something wrong.
    #[error("{}{}: {cause}", path.display(), line.map(|line| format!(", line {line}")).unwrap_or_default())]
    Content {
        /// The file.
        path: PathBuf,
        /// From 1.
        line: Option<u64>,
        /// In a plan, the option at fault.
        option: Option<&'static str>,
        /// The cause and the way out.
        cause: String,
    },
    /// The work was cancelled.
    #[error("interrupted")]
    Cancelled,
    /// The system refused to read or write a file.
    #[error("cannot {action} {}: {source}", path.display())]
    File {
        /// `read` or `write`.
        action: &'static str,
        /// The file or folder.
        path: PathBuf,
        /// The system's reason.
        source: std::io::Error,
    },
}

impl Error {
    pub(crate) fn option(name: &'static str, value: &str, cause: impl Display) -> Self {
        Self::Option { name, value: value.into(), cause: cause.to_string() }
    }

    pub(crate) fn in_file(path: &Path, cause: impl Display) -> Self {
        Self::Input(cause.to_string()).in_plan(path, None)
    }

    pub(crate) fn at_line(path: &Path, line: u64, cause: impl Display) -> Self {
        Self::Input(cause.to_string()).in_plan(path, Some(line))
    }

    /// Says where in a file the cause lies.
    pub(crate) fn in_plan(self, path: &Path, line: Option<u64>) -> Self {
        let (option, cause) = match self {
            Self::Option { name, value, cause } => {
                (Some(name), format!("{name} {}: {cause}", quoted(&value)))
            }
            other => (None, other.to_string()),
        };
        Self::Content { path: path.into(), line, option, cause }
    }

    pub(crate) fn refused_thread(cause: &dyn Display) -> Self {
        Self::Input(format!("the system refused a thread ({cause}); raise ulimit -u and -v"))
    }

    pub(crate) fn reading(path: &Path) -> impl FnOnce(std::io::Error) -> Self {
        move |source| Self::File { action: "read", path: path.to_owned(), source }
    }

    pub(crate) fn writing(path: &Path) -> impl FnOnce(std::io::Error) -> Self {
        move |source| Self::File { action: "write", path: path.to_owned(), source }
    }
}

pub type Result<T, E = Error> = std::result::Result<T, E>;
