//! Fitting text into a width. An SVG is laid out before any font is known, so widths are upper
//! estimates for Helvetica and its twins.

use crate::base::printable;

fn ems(c: char) -> f64 {
    match c {
        ' ' | '\u{a0}' | 'i' | 'j' | 'l' | 'f' | 't' | 'I' | '.' | ',' | ':' | ';' | '!' | '\'' | '/'
        | '\\' | '|' => 0.3,
        'r' | '-' | '(' | ')' | '[' | ']' | '·' => 0.36,
        'm' | 'w' | 'M' | 'W' | '%' | '@' | '…' => 1.02,
        'A'..='Z' | '&' => 0.78,
        _ if c.is_ascii() || c == 'µ' || c == '±' || c == '×' => 0.585,
        '\u{80}'..='\u{52f}' => 1.0,
        _ => 1.3,
    }
}

pub fn width(text: &str, size: f64) -> f64 {
    printable(text).chars().map(ems).sum::<f64>() * size
}

pub fn widest<T: AsRef<str>>(texts: impl IntoIterator<Item = T>, size: f64) -> f64 {
    texts.into_iter().map(|text| width(text.as_ref(), size)).fold(0.0, f64::max)
}

/// Cuts out the middle, because long names tend to differ at their ends.
pub fn fit(text: &str, size: f64, room: f64) -> String {
    let text = printable(text);
    if width(&text, size) <= room {
        return text;
    }
    let half = (room / size - ems('…')) / 2.0;
    let within_half = |used: &mut f64, c| {
        *used += ems(c);
        (*used <= half).then_some(c)
    };
    let head = text.chars().scan(0.0, within_half);
    let tail: Vec<char> = text.chars().rev().scan(0.0, within_half).collect();
    head.chain(['…']).chain(tail.into_iter().rev()).collect()
}

/// Breaks at spaces. What is too much for the last line is cut by [`fit`].
pub fn wrap(text: &str, size: f64, room: f64, most_lines: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ').filter(|word| !word.is_empty()) {
        let is_last = lines.len() == most_lines;
        match lines.last_mut() {
            Some(line) if is_last || width(&format!("{line} {word}"), size) <= room => {
                line.extend([" ", word])
            }
            _ => lines.push(word.into()),
        }
    }
    lines.iter().map(|line| fit(line, size, room)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_name_keeps_both_ends() {
        let fitted = fit(&format!("start{}end", "W".repeat(99)), 10.0, 100.0);
        assert!(fitted.starts_with("start") && fitted.ends_with("end") && width(&fitted, 10.0) <= 100.0);
        assert_eq!(fit("short", 10.0, 100.0), "short");
    }

    #[test]
    fn wrapping_stays_within_its_lines() {
        assert_eq!(wrap("one two three", 10.0, 45.0, 3), ["one two", "three"]);
        let lines = wrap(&"word ".repeat(50), 10.0, 100.0, 2);
        assert!(lines.len() == 2 && lines[1].contains('…') && widest(&lines, 10.0) <= 100.0);
    }

    #[test]
    fn what_xml_forbids_is_spelt_out() {
        assert_eq!(printable("a\u{1}\u{202e}\u{ffff}é"), r"a\u{1}\u{202e}\u{ffff}é");
    }
}
