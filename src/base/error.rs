//! Why a command could not do its work.

use std::fmt::Display;
use std::path::{Path, PathBuf};

/// Bad input, a refusal, or a file that cannot be read or written. An algorithm's own fault is a
/// result, not an error: see [`Results::failures`](crate::Results::failures).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// What was asked for cannot be run. The text names the cause and the way out.
    #[error("{0}")]
    Input(String),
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
    pub(crate) fn option(name: &str, value: &str, cause: impl Display) -> Self {
        Self::Input(format!("--{name} {}: {cause}", quoted(value)))
    }

    pub(crate) fn in_file(path: &Path, cause: impl Display) -> Self {
        Self::Input(format!("{}: {cause}", path.display()))
    }

    pub(crate) fn at_line(path: &Path, line: u64, cause: impl Display) -> Self {
        Self::Input(format!("{}, line {line}: {cause}", path.display()))
    }

    pub(crate) fn reading(path: &Path) -> impl FnOnce(std::io::Error) -> Self {
        move |source| Self::File { action: "read", path: path.to_owned(), source }
    }

    pub(crate) fn writing(path: &Path) -> impl FnOnce(std::io::Error) -> Self {
        move |source| Self::File { action: "write", path: path.to_owned(), source }
    }
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A user's text, fit for a one-line message.
pub fn quoted(text: &str) -> String {
    format!("'{}'", shortened(&printable(text), 80))
}

/// Spells out control characters, which would break a line or steer a terminal.
pub fn printable(text: &str) -> String {
    text.chars()
        .map(|c| if c.is_control() { c.escape_default().to_string() } else { c.to_string() })
        .collect()
}

pub fn shortened(text: &str, most_chars: usize) -> String {
    match text.char_indices().nth(most_chars) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}
