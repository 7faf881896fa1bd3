//! Reads the scheduler's list of reasons (`FitError`), whole or with either end cut off.

use super::reason::Reason;
use crate::kinds::Kind;
use crate::squashed::Squashed;

const HEADS: &[&str] = &["nodesareavailable", "nodesareunavailable", "predicates:"];
/// What follows these is PostFilter's, and is about the same Nodes again.
const POST_FILTER: &[&str] = &["preemption:", "nonewclaimstodeallocate", "stillnotschedulable"];
const PREEMPTION: &[&str] = &["preemptionvictims", "preemptionisnothelpful"];
const LONGEST_NAME: usize = 253;

fn unknown() -> Kind {
    Kind::general("FailedScheduling")
}

/// Every list in one record, each with the total that it starts with.
pub fn lists(text: &str) -> Vec<Vec<Reason>> {
    let squashed = Squashed::new(text);
    let letters = squashed.letters();
    let mut heads: Vec<_> = HEADS.iter().flat_map(|head| letters.match_indices(head)).collect();
    heads.retain(|(at, head)| letters[at + head.len()..].starts_with(':') || head.ends_with(':'));
    heads.sort_by_key(|(at, _)| *at);
    let mut lists = Vec::new();
    for (index, (at, head)) in heads.iter().enumerate() {
        let before = letters[..*at].trim_end_matches(|c: char| c.is_ascii_digit());
        let total = letters[before.len()..*at].parse().ok().filter(|_| before.ends_with('/'));
        let start = at + head.trim_end_matches(':').len() + 1;
        let end = heads.get(index + 1).map_or(letters.len(), |(next, _)| start.max(*next));
        if !before.trim_end_matches(['/', '0']).ends_with("preemption:") {
            let mut reasons = list(&text[squashed.offset(start)..squashed.offset(end)], total);
            if reasons.is_empty() {
                let whole = &text[squashed.offset(before.trim_end_matches(['/', '0']).len())
                    ..squashed.offset(end)];
                reasons.push(Reason { of: total, ..Reason::new(unknown(), whole) });
            }
            lists.push(reasons);
        }
    }
    if lists.is_empty() {
        lists.extend(fragment(&text[..squashed.find(POST_FILTER).unwrap_or(text.len())]));
    }
    lists
}

/// A list without its head. It takes one known reason to tell that it is a list at all.
fn fragment(text: &str) -> Option<Vec<Reason>> {
    let mut pieces = text.split_inclusive(',').scan(0, |at, piece| {
        *at += piece.len();
        Some((*at - piece.len(), piece))
    });
    let mut run = None;
    let start = pieces.find_map(|(at, piece)| {
        let known = Kind::of_filter(piece).map(|(_, known)| known);
        let count = count_before(&piece[..known.unwrap_or(piece.len())], known.is_some());
        // Unknown items that lead up to the known one belong to the list too.
        run = count
            .map(|count| run.filter(|_| piece[..count].trim().is_empty()).unwrap_or(at + count));
        let phrase = || piece[..known.unwrap_or(0)].rfind([':', '=']).map_or(0, |colon| colon + 1);
        known.map(|_| run.unwrap_or_else(|| at + phrase()))
    })?;
    let mut reasons = list(&text[start..], None);
    if reasons.iter().all(|reason| reason.kind == unknown()) {
        // Something before the known words looked like the end of a list.
        reasons = vec![Reason::new(Kind::of_filter(text)?.0, text)];
    }
    Some(reasons)
}

/// Where the count of an item is, in the text up to its known words.
fn count_before(text: &str, adjacent: bool) -> Option<usize> {
    let mut end = text.len();
    let mut following: Option<&str> = None;
    for word in text.rsplit(' ') {
        let start = end - word.len();
        let digits = word.trim_start_matches(['"', '\'']);
        let leads = following.is_none_or(|next| next.starts_with("node") || next == "plugin");
        let first = !adjacent && text[..start].trim().is_empty();
        if digits.parse::<u32>().is_ok() && (leads && (adjacent || following.is_some()) || first) {
            return Some(end - digits.len());
        }
        following = Some(word).filter(|word| !word.is_empty()).or(following);
        end = start.saturating_sub(1);
    }
    None
}

/// Reasons can hold commas, dots and quotes, so only a comma before a count parts two of them.
fn list(text: &str, total: Option<u32>) -> Vec<Reason> {
    let text = &text[..Squashed::new(text).find(POST_FILTER).unwrap_or(text.len())];
    let (mut items, mut start, mut end) = (Vec::new(), 0, text.len());
    let (mut in_braces, mut in_quotes) = (false, false);
    for (at, c) in text.char_indices() {
        let after = &text[at + c.len_utf8()..];
        match c {
            '{' | '}' => in_braces = c == '{',
            ',' if count_first(after).is_some() || count_last(&text[start..at]).is_some() => {
                items.push(&text[start..at]);
                (start, in_braces) = (at + 1, false);
            }
            _ if in_braces => {}
            '"' if in_quotes || text[..at].ends_with(' ') => in_quotes = !in_quotes,
            _ if in_quotes => {}
            '.' if !ends_sentence(after) => {}
            '.' | '"' | ';' => {
                end = at;
                break;
            }
            _ => {}
        }
    }
    items.push(&text[start..end]);
    items.into_iter().filter_map(|item| reason(item, total)).collect()
}

/// A wrap can also fall after the dot of `nvidia.com/gpu`.
fn ends_sentence(after: &str) -> bool {
    let near = &after[..after.floor_char_boundary(LONGEST_NAME)];
    let next = near.split_whitespace().next().unwrap_or_default();
    let is_domain = next.starts_with(char::is_lowercase) && next.contains('/');
    !after.starts_with(char::is_alphanumeric) && !is_domain
}

fn count_first(item: &str) -> Option<(u32, &str)> {
    let item = item.trim_start();
    let rest = item.trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ');
    let digits = &item[..item.len() - rest.len()];
    let is_apart = digits.ends_with(' ') || rest.is_empty() || rest.starts_with(['n', 'I']);
    Some((digits.replace(' ', "").parse().ok().filter(|_| is_apart)?, rest))
}

/// As in `Insufficient cpu (2)`, up to v1.8.
fn count_last(item: &str) -> Option<(u32, &str)> {
    let inner = item.trim_end().strip_suffix(')')?;
    let rest = inner.trim_end_matches(|c: char| c.is_ascii_digit());
    Some((inner[rest.len()..].parse().ok()?, rest.strip_suffix('(')?))
}

fn reason(item: &str, total: Option<u32>) -> Option<Reason> {
    let item = item.trim_matches(|c: char| c.is_whitespace() || ",':…".contains(c));
    let counted = count_first(item).or_else(|| count_last(item));
    let words = counted.map_or(item, |(_, words)| words).trim();
    if words.is_empty() || Squashed::new(words).has(PREEMPTION) {
        return None;
    }
    let kind = Kind::of_filter(words).map_or_else(unknown, |(kind, _)| kind);
    Some(Reason { nodes: counted.map(|(count, _)| count), of: total, ..Reason::new(kind, words) })
}

/// The part of a message that is about preemption, and about the same Nodes again.
pub fn post_filter(text: &str) -> Option<&str> {
    let squashed = Squashed::new(text);
    squashed.find(POST_FILTER).or_else(|| squashed.find(PREEMPTION)).map(|at| &text[at..])
}
