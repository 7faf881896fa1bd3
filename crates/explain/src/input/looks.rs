//! Judges a text that doesn't parse by its looks: whether it was meant as a snapshot, and whether
//! it is cut off.

use import::parse;

/// A List's own keys are within so many characters of its start, or lines of its end.
const HEAD_CHARACTERS: usize = 300;
const TAIL_LINES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Cut {
    #[error("The List is cut off: it lacks the `kind: List` that kubectl prints last.")]
    AtTheEnd,
    #[error("It is the end of a List whose top is cut off.")]
    AtTheTop,
}

/// Returns the value of a `kind`, from a line of JSON, YAML or KYAML.
fn kind_in(line: &str) -> Option<&str> {
    let (key, value) = line.trim_matches([' ', '-', ',']).split_once(':')?;
    if key.trim_matches('"') == "kind" { Some(value.trim_matches([' ', '"'])) } else { None }
}

fn has_kind(text: &str, kinds: &[&str]) -> bool {
    text.lines().filter_map(kind_in).any(|kind| kinds.contains(&kind))
}

/// Returns the start of the text, without white space and quotes.
fn head(text: &str) -> String {
    let letters = text.chars().filter(|letter| !letter.is_whitespace() && *letter != '"');
    letters.take(HEAD_CHARACTERS).collect()
}

fn starts_as_list(text: &str) -> bool {
    let head = head(text);
    let outer_keys = head.trim_start_matches(['-', '[']).split('[').next().unwrap_or_default();
    if outer_keys.starts_with('{') {
        return outer_keys.contains("items:") || outer_keys.contains("List,");
    }
    outer_keys.starts_with("apiVersion:v1items:")
}

fn starts_as_node(text: &str) -> bool {
    let head = head(text);
    let object = head.trim_start_matches('[');
    object.starts_with("{kind:Node,") || object.starts_with("{apiVersion:v1,kind:Node,")
}

fn ends_as_list(text: &str) -> bool {
    let tail = text.trim_end().lines().rev().take(TAIL_LINES);
    tail.filter_map(kind_in).any(|kind| kind.ends_with("List"))
}

pub fn how_cut(text: &str) -> Option<Cut> {
    // Deeper down, a Pod's volumes have `items` too.
    let is_key_of_items = |line| matches!(line, "items:" | "    \"items\": [");
    match (starts_as_list(text), ends_as_list(text)) {
        // JSON's parser says by itself that the end is missing.
        (true, false) if !parse::is_json(text) => Some(Cut::AtTheEnd),
        (false, true) if !text.lines().any(is_key_of_items) => Some(Cut::AtTheTop),
        _ => None,
    }
}

/// Messages seldom parse either, so a snapshot must look like a List or like Nodes.
pub fn is_meant_as_snapshot(text: &str) -> bool {
    if parse::is_json(text) && (starts_as_list(text) || starts_as_node(text)) {
        return true;
    }
    let has_allocatable = text.contains("allocatable");
    // Events and static Pods refer to a Node in the same words.
    let references = ["involvedObject", "regarding", "ownerReferences"];
    let has_references = references.iter().any(|key| text.contains(key));
    if has_kind(text, &["Node"]) && (has_allocatable || !has_references) {
        return true;
    }
    let is_framed = starts_as_list(text) || ends_as_list(text) || text.starts_with("---");
    let storage = ["CSINode", "CSIDriver", "StorageClass", "VolumeAttachment"];
    if is_framed && (has_allocatable || has_kind(text, &storage)) {
        return true;
    }
    how_cut(text) == Some(Cut::AtTheTop) && text.contains("containers")
}
