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

/// A user's text, fit for a one-line message.
pub fn quoted(text: &str) -> String {
    format!("'{}'", shortened(&printable(text), 80))
}

/// What would break a line, steer a terminal, reverse the text around it, or is forbidden in XML.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// Spells such characters out.
pub fn printable(text: &str) -> String {
    text.chars().map(|c| if is_unprintable(c) { c.escape_default().to_string() } else { c.into() }).collect()
}

/// The way out of a misspelling: the name that was likely meant, or else all of them.
pub fn choose_from<'a>(written: &str, known: impl Iterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.collect();
    let likeness = |name: &str| strsim::jaro(name, &written.to_lowercase());
    match known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(name) if likeness(name) > 0.8 => format!("did you mean {name}?"),
        _ => format!("choose from {}", known.join(", ")),
    }
}

pub fn shortened(text: &str, most_chars: usize) -> String {
    match text.char_indices().nth(most_chars) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}
