//! Words for messages and commands.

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

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A user's own program has the same commands under its own name.
pub fn program_name() -> String {
    let path = std::env::args_os().next().map(std::path::PathBuf::from);
    path.and_then(|path| Some(shell_word(path.file_stem()?.to_str()?))).unwrap_or("gme-bench".into())
}

pub fn shell_word(text: &str) -> String {
    let plain = |c: char| c.is_ascii_alphanumeric() || "=,.:+-_/".contains(c);
    if !text.is_empty() && text.chars().all(plain) {
        return text.into();
    }
    shlex::try_quote(text).map_or_else(|_| "''".into(), String::from)
}
