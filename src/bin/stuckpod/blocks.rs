//! An outline as lines of text.

use explain::Fix;
use explain::outline::{self, Block, OTHER_WAYS};

use crate::terminal;

const LINE_WIDTH: usize = 100;
const INDENT: usize = 2;
/// The bar that shows a share of the Nodes has at most this many cells.
const BAR_WIDTH: u64 = 30;

/// This stands before the first line of a paragraph.
#[derive(Clone, Copy)]
enum Prefix<'a> {
    Nothing,
    Label(&'a str),
    Number(usize),
}

impl Prefix<'_> {
    fn text(self) -> String {
        match self {
            Self::Nothing => String::new(),
            Self::Label(label) => format!("{label}: "),
            Self::Number(number) => format!("{number}. "),
        }
    }

    /// Returns how much further in the paragraph's later lines start.
    fn hanging_indent(self) -> usize {
        match self {
            Self::Nothing => 0,
            // A label that starts with a count hangs as the number of a list's item does.
            Self::Label(label) if label.starts_with(char::is_alphabetic) => INDENT,
            Self::Label(_) | Self::Number(_) => self.text().len(),
        }
    }
}

pub fn lines(blocks: &[Block]) -> Vec<String> {
    let paragraphs: Vec<_> = blocks.iter().map(|block| block_lines(block, 0)).collect();
    let blank_line = String::new();
    paragraphs.join(&blank_line)
}

fn block_lines(block: &Block, indent: usize) -> Vec<String> {
    let one_line = |text: String| vec![indented(indent, &text)];
    match block {
        Block::Heading(text) => vec![text.clone(), "-".repeat(text.chars().count())],
        Block::Text(text) => wrap(indent, Prefix::Nothing, text),
        Block::Fact(label, text) => wrap(indent, Prefix::Label(label), text),
        Block::Note(text) => wrap(indent, Prefix::Label("Note"), text),
        Block::Quote(text) => one_line(format!("> {text}")),
        Block::Command(command) => one_line(format!("  $ {command}")),
        Block::Share(nodes, None) => one_line(format!("Nodes: {nodes}")),
        Block::Share(nodes, Some(total)) => {
            one_line(format!("[{}] {nodes} of {total} Nodes", bar(*nodes, *total)))
        }
        Block::Fixes(label, fixes) => fix_list_lines(label, fixes, indent),
        Block::OtherFixes(fixes) => fix_list_lines(OTHER_WAYS, fixes, indent),
        Block::Story(step) => {
            one_line(format!("Story: {} (on the site, at {})", step.title, step.link))
        }
        Block::Table(rows) => table_lines(rows, indent),
        Block::Card(title, blocks) => card_lines(title, blocks, indent),
        Block::Slots(node, slots) => {
            let title = format!("Slots of {} on {node}: {}", slots.driver, slots.words());
            card_lines(&title, outline::holders(slots).as_slice(), indent)
        }
    }
}

fn indented(indent: usize, text: &str) -> String {
    " ".repeat(indent) + text
}

/// Breaks only at spaces and outside backticks, so that names and commands can be copied.
fn wrap(indent: usize, prefix: Prefix, text: &str) -> Vec<String> {
    let mut lines = Vec::new();
    let mut line = indented(indent, &prefix.text());
    let prefix_end = line.len();
    for word in text.split_inclusive(' ') {
        let is_in_code = line.matches('`').count() % 2 == 1;
        let fits = line.len() + word.trim_end().len() <= LINE_WIDTH;
        if !fits && !is_in_code && line.len() > prefix_end {
            lines.push(line.trim_end().to_string());
            line = " ".repeat(indent + prefix.hanging_indent());
        }
        line += word;
    }
    lines.push(line.trim_end().to_string());
    lines
}

fn bar(part: u32, total: u32) -> String {
    let total = u64::from(total);
    let cells = total.min(BAR_WIDTH);
    let filled = (u64::from(part) * cells).div_ceil(total.max(1)).min(cells);
    "#".repeat(filled as usize) + &".".repeat((cells - filled) as usize)
}

fn fix_list_lines(label: &str, fixes: &[Fix], indent: usize) -> Vec<String> {
    let mut lines = vec![indented(indent, &format!("{label}:"))];
    for (index, fix) in fixes.iter().enumerate() {
        let prefix = if fixes.len() > 1 { Prefix::Number(index + 1) } else { Prefix::Nothing };
        lines.extend(fix_lines(fix, indent + INDENT, prefix));
    }
    lines
}

fn fix_lines(fix: &Fix, indent: usize, prefix: Prefix) -> Vec<String> {
    let mut lines = wrap(indent, prefix, &fix.action);
    let detail_indent = match prefix {
        Prefix::Number(_) => indent + prefix.hanging_indent(),
        Prefix::Nothing | Prefix::Label(_) => indent,
    };
    if let Some(command) = &fix.command {
        lines.push(indented(detail_indent, &format!("$ {command}")));
    }
    if let Some(cost) = &fix.cost {
        lines.extend(wrap(detail_indent, Prefix::Label("Cost"), cost));
    }
    if let Some(risk) = &fix.risk {
        lines.extend(wrap(detail_indent, Prefix::Label("Risk"), risk));
    }
    if let Some(next) = &fix.then {
        lines.extend(fix_lines(next, detail_indent, Prefix::Label("Then")));
    }
    lines
}

/// The first row is the heading, which is in capitals as kubectl's are.
fn table_lines(rows: &[Vec<String>], indent: usize) -> Vec<String> {
    let mut rows = rows.to_vec();
    if let Some(heading) = rows.first_mut() {
        for cell in heading {
            *cell = cell.to_uppercase();
        }
    }
    terminal::table(&rows).iter().map(|line| indented(indent, line)).collect()
}

fn card_lines(title: &str, blocks: &[Block], indent: usize) -> Vec<String> {
    let mut lines = vec![indented(indent, title)];
    for block in blocks {
        lines.extend(block_lines(block, indent + INDENT));
    }
    lines
}
