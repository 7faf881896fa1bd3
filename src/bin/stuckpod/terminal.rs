//! Everything that the command prints goes through here, so that a user's text stays text.

use std::io::{BufWriter, Result, Write};

use explain::outline::is_unprintable;

pub fn lines(text: &str) -> Vec<String> {
    text.lines().map(String::from).collect()
}

pub fn json(value: &impl serde::Serialize) -> Vec<String> {
    lines(&serde_json::to_string_pretty(value).expect("every key is a string"))
}

/// As `print` would print `json`, without holding it all: it can be a hundred times its input.
pub fn print_json(out: impl Write, value: &impl serde::Serialize) -> Result<()> {
    let mut out = Printable(BufWriter::new(out));
    serde_json::to_writer_pretty(&mut out, value)?;
    writeln!(out)?;
    out.flush()
}

/// Takes whole characters, as serde_json writes them, and lets only the line feed through unspelled.
struct Printable<W>(W);

impl<W: Write> Write for Printable<W> {
    fn write(&mut self, bytes: &[u8]) -> Result<usize> {
        spell(&mut self.0, &String::from_utf8_lossy(bytes), |c| c != '\n' && is_unprintable(c))?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> Result<()> {
        self.0.flush()
    }
}

/// Pads every column but the last.
pub fn table(rows: &[Vec<String>]) -> Vec<String> {
    let width = |column: usize| {
        rows.iter().filter_map(|row| Some(row.get(column)?.chars().count())).fold(0, usize::max)
    };
    let widths: Vec<_> = (0..rows.iter().map(Vec::len).fold(0, usize::max)).map(width).collect();
    let line = |row: &Vec<String>| {
        let pad = |(cell, width): (&String, &usize)| {
            cell.clone() + &" ".repeat(width - cell.chars().count() + 2)
        };
        row.iter().zip(&widths).map(pad).collect::<String>().trim_end().to_string()
    };
    rows.iter().map(line).collect()
}

pub fn print(out: impl Write, lines: &[String]) -> Result<()> {
    let mut out = BufWriter::new(out);
    for line in lines {
        spell(&mut out, line, is_unprintable)?;
        writeln!(out)?;
    }
    out.flush()
}

/// Writes the text, with some characters spelled as JSON spells them.
fn spell(out: &mut impl Write, text: &str, is_spelled: fn(char) -> bool) -> Result<()> {
    for piece in text.split_inclusive(is_spelled) {
        match piece.chars().next_back().filter(|last| is_spelled(*last)) {
            Some(last) => write!(
                out,
                "{}\\u{:04x}",
                &piece[..piece.len() - last.len_utf8()],
                u32::from(last)
            )?,
            None => out.write_all(piece.as_bytes())?,
        }
    }
    Ok(())
}
