//! Standard output, which carries one document, and standard error, which carries the rest.

use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;

use crate::base::{Error, Result, printable};

pub const SUCCESS: u8 = 0;
/// A violation, deadlock, livelock or panic.
pub const FAULT: u8 = 1;
/// Bad input, or a failed write.
pub const REFUSED: u8 = 2;
/// A check hit a cap.
pub const INCOMPLETE: u8 = 3;

/// A reader that has seen enough, such as `head`, is no error.
pub fn print(document: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match document(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::writing(Path::new("standard output"))(error))
        }
        _ => Ok(()),
    }
}

/// A line on standard error. Unlike `eprintln!`, it does not panic if nobody reads that.
pub fn say(line: &str) {
    let _ = writeln!(io::stderr(), "{}", printable(line));
}
