//! An outline as lines of text.

use explain::Fix;
use explain::outline::{self, Block};

use crate::terminal;

const WIDTH: usize = 100;
const BAR: u64 = 30;

pub fn lines(blocks: &[Block]) -> Vec<String> {
    let parts: Vec<_> = blocks.iter().map(|block| draw(block, 0)).collect();
    parts.join(&String::new())
}

/// Breaks only at spaces and outside backticks, so that names and commands can be copied.
fn wrap(indent: usize, lead: &str, text: &str) -> Vec<String> {
    let (mut lines, mut line) = (Vec::new(), " ".repeat(indent) + lead);
    let hanging = indent + if lead.starts_with(char::is_alphabetic) { 2 } else { lead.len() };
    for word in text.split_inclusive(' ') {
        let can_break = line.len() > indent + lead.len() && line.matches('`').count() % 2 == 0;
        if can_break && line.len() + word.trim_end().len() > WIDTH {
            lines.push(std::mem::replace(&mut line, " ".repeat(hanging)));
        }
        line += word;
    }
    lines.push(line);
    lines.iter().map(|line| line.trim_end().into()).collect()
}

fn fix(fix: &Fix, indent: usize, lead: &str) -> Vec<String> {
    let inner = if lead.starts_with(char::is_alphabetic) { indent } else { indent + lead.len() };
    let mut lines = wrap(indent, lead, &fix.action);
    lines.extend(fix.command.iter().map(|command| format!("{}$ {command}", " ".repeat(inner))));
    lines.extend(fix.cost.iter().flat_map(|cost| wrap(inner, "Cost: ", cost)));
    lines.extend(fix.risk.iter().flat_map(|risk| wrap(inner, "Risk: ", risk)));
    lines.extend(fix.then.iter().flat_map(|next| self::fix(next, inner, "Then: ")));
    lines
}

fn draw(block: &Block, indent: usize) -> Vec<String> {
    let line = |text: String| vec![" ".repeat(indent) + &text];
    let card = |title: String, inner: &[Block]| {
        line(title)
            .into_iter()
            .chain(inner.iter().flat_map(|block| draw(block, indent + 2)))
            .collect()
    };
    match block {
        Block::Heading(text) => vec![text.clone(), "-".repeat(text.chars().count())],
        Block::Text(text) => wrap(indent, "", text),
        Block::Fact(label, text) => wrap(indent, &format!("{label}: "), text),
        Block::Note(text) => wrap(indent, "Note: ", text),
        Block::Quote(text) => line(format!("> {text}")),
        Block::Command(command) => line(format!("  $ {command}")),
        Block::Share(nodes, None) => line(format!("Nodes: {nodes}")),
        Block::Share(nodes, Some(total)) => {
            let cells = u64::from(*total).min(BAR);
            let filled = (u64::from(*nodes) * cells).div_ceil(u64::from(*total).max(1)).min(cells);
            let bar = "#".repeat(filled as usize) + &".".repeat((cells - filled) as usize);
            line(format!("[{bar}] {nodes} of {total} Nodes"))
        }
        Block::Fixes(label, fixes) => {
            let lead = |number| if fixes.len() > 1 { format!("{number}. ") } else { String::new() };
            let items = fixes.iter().zip(1..).flat_map(|(one, n)| fix(one, indent + 2, &lead(n)));
            line(format!("{label}:")).into_iter().chain(items).collect()
        }
        Block::Story(step) => {
            line(format!("Story: {} (on the site, at {})", step.title, step.link))
        }
        Block::Table(rows) => {
            let heading =
                rows.iter().take(1).map(|row| row.iter().map(|cell| cell.to_uppercase()).collect());
            let rows: Vec<_> = heading.chain(rows.iter().skip(1).cloned()).collect();
            terminal::table(&rows).into_iter().flat_map(line).collect()
        }
        Block::Card(title, inner) => card(title.clone(), inner),
        Block::Slots(node, slots) => {
            let title = format!("Slots of {} on {node}: {}", slots.driver, slots.words());
            card(title, outline::holders(slots).as_slice())
        }
    }
}
