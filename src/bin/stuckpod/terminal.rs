//! Everything that the command prints goes through here, so that a user's text stays text.

use std::io::{self, BufWriter, ErrorKind, Write, stdout};

use explain::outline::is_unprintable;
use serde::Serialize;

use crate::error::CommandError;

/// This many spaces stand between two columns of a table.
const COLUMN_GAP: usize = 2;

pub fn lines(text: &str) -> Vec<String> {
    text.lines().map(String::from).collect()
}

pub fn json(value: &impl Serialize) -> Vec<String> {
    lines(&serde_json::to_string_pretty(value).expect("every key is a string"))
}

/// Returns the rows as lines, with every column but the last padded.
pub fn table(rows: &[Vec<String>]) -> Vec<String> {
    let column_count = rows.iter().map(Vec::len).max().unwrap_or(0);
    let mut widths = vec![0; column_count];
    for row in rows {
        for (column, cell) in row.iter().enumerate() {
            widths[column] = cell.chars().count().max(widths[column]);
        }
    }
    let mut lines = Vec::new();
    for row in rows {
        let mut line = String::new();
        for (cell, width) in row.iter().zip(&widths) {
            line += cell;
            line += &" ".repeat(width - cell.chars().count() + COLUMN_GAP);
        }
        lines.push(line.trim_end().to_string());
    }
    lines
}

pub fn print_answer(lines: &[String]) -> Result<(), CommandError> {
    check_written(print(stdout().lock(), lines))
}

/// The JSON is printed as it is made, because it can be a hundred times as large as the input.
pub fn print_json_answer(value: &impl Serialize) -> Result<(), CommandError> {
    check_written(print_json(stdout().lock(), value))
}

/// It is no error if the reader has stopped reading, as `head` does.
fn check_written(result: io::Result<()>) -> Result<(), CommandError> {
    match result {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(CommandError::CannotWriteAnswer { cause })
        }
        _ => Ok(()),
    }
}

pub fn print(out: impl Write, lines: &[String]) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    for line in lines {
        write_escaped(&mut out, line, is_unprintable)?;
        writeln!(out)?;
    }
    out.flush()
}

fn print_json(out: impl Write, value: &impl Serialize) -> io::Result<()> {
    let mut out = EscapingWriter(BufWriter::new(out));
    serde_json::to_writer_pretty(&mut out, value)?;
    writeln!(out)?;
    out.flush()
}

/// This escapes every unprintable character but the line feed. It must be given whole characters,
/// which is how serde_json writes.
struct EscapingWriter<W>(W);

impl<W: Write> Write for EscapingWriter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let needs_escape = |character| character != '\n' && is_unprintable(character);
        write_escaped(&mut self.0, &String::from_utf8_lossy(bytes), needs_escape)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Writes the text, with some of its characters escaped as in JSON.
fn write_escaped(
    out: &mut impl Write,
    text: &str,
    needs_escape: fn(char) -> bool,
) -> io::Result<()> {
    let mut written_up_to = 0;
    for (index, character) in text.char_indices() {
        if needs_escape(character) {
            write!(out, "{}\\u{:04x}", &text[written_up_to..index], u32::from(character))?;
            written_up_to = index + character.len_utf8();
        }
    }
    out.write_all(&text.as_bytes()[written_up_to..])
}
