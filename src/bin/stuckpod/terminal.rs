//! Everything that the command prints goes through here, so that a user's text stays text.

use std::io::{BufWriter, Result, Write};

use stuckpod::explain::outline::is_unprintable;

pub fn lines(text: &str) -> Vec<String> {
    text.lines().map(String::from).collect()
}

pub fn json(value: &impl serde::Serialize) -> Vec<String> {
    lines(&serde_json::to_string_pretty(value).expect("every key is a string"))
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

/// What is unprintable is spelled as JSON spells it.
pub fn print(out: impl Write, lines: &[String]) -> Result<()> {
    let mut out = BufWriter::new(out);
    for line in lines {
        for c in line.chars() {
            match is_unprintable(c) {
                true => write!(out, "\\u{:04x}", u32::from(c))?,
                false => write!(out, "{c}")?,
            }
        }
        writeln!(out)?;
    }
    out.flush()
}
