//! Tells a snapshot from messages, and refuses what is too big to read.

use super::messages::Messages;
use super::snapshot::parse::{self, Broken};
use super::snapshot::{Inventory, Item, KUBECTL};

const MB: u64 = 1_000_000;
/// For all files together. A browser's longest string is little more than its limit.
pub const MOST_BYTES: u64 = if cfg!(target_arch = "wasm32") { 500 * MB } else { 4000 * MB };
const MOST_MESSAGE_BYTES: u64 = 10 * MB;

pub struct Source {
    /// What an error calls it.
    pub name: String,
    pub text: String,
}

pub enum Input {
    Messages(Messages),
    Snapshot(Box<Inventory>),
}

pub fn check_size(bytes: u64) -> Result<(), String> {
    if bytes <= MOST_BYTES {
        return Ok(());
    }
    Err(format!("The input is larger than the limit of {} MB.", MOST_BYTES / MB))
}

/// Takes UTF-8, or UTF-16 with a byte-order mark, and stops just past the limit on size. What the
/// model reads is ASCII, so a stray byte in some annotation does no harm.
#[cfg(all(feature = "command", not(target_arch = "wasm32")))]
pub fn decode(input: impl std::io::Read) -> std::io::Result<String> {
    let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    decoder.encoding(Some(encoding_rs::UTF_8)).bom_override(true);
    std::io::read_to_string(decoder.build(input.take(MOST_BYTES + 1)))
}

impl Input {
    /// With `as_snapshot`, it is one even if it holds no Nodes.
    pub fn read(mut sources: Vec<Source>, as_snapshot: bool) -> Result<Self, String> {
        let bytes = sources.iter().map(|source| source.text.len() as u64).sum();
        check_size(bytes)?;
        let (mut items, mut unread) = (Vec::new(), None);
        for Source { name, text } in &mut sources {
            match objects(text) {
                Ok(more) if items.is_empty() => items = more,
                Ok(more) => items.extend(more),
                Err(Broken { cause, past_limit }) if past_limit || is_meant_as_snapshot(text) => {
                    return Err(format!("Can't read {name}: {cause}"));
                }
                // No error yet, as it may be messages.
                Err(Broken { cause, .. }) => {
                    unread.get_or_insert(format!(
                        "Can't read {name} as a snapshot: {cause}. If it holds messages, give it \
                         alone. A snapshot comes from: {KUBECTL}"
                    ));
                }
            }
        }
        if as_snapshot || items.iter().any(|item| matches!(item, Item::Node(..))) {
            unread.map_or(Ok(()), Err)?;
            let names: Vec<_> = sources.into_iter().map(|source| source.name).collect();
            let inventory = Inventory::of(items)
                .map_err(|cause| format!("Can't read {}: {cause}", names.join(", ")))?;
            return Ok(Self::Snapshot(Box::new(inventory)));
        }
        if bytes > MOST_MESSAGE_BYTES {
            return Err(format!(
                "The input holds no Nodes, so it is read as messages, and their limit is {} MB. \
                 A snapshot comes from: {KUBECTL}",
                MOST_MESSAGE_BYTES / MB
            ));
        }
        match sources.into_iter().map(|source| source.text).collect::<Vec<_>>().join("\n").trim() {
            "" => Err(format!(
                "The input is empty. Give the output of `kubectl describe pod`, or of: {KUBECTL}"
            )),
            text => Ok(Self::Messages(Messages::read(text))),
        }
    }
}

/// Long JSON loses its indentation first, so its errors give no column.
fn objects(text: &mut String) -> Result<Vec<Item>, Broken> {
    if text.len() as u64 <= MOST_MESSAGE_BYTES || !parse::is_json(text) {
        return parse::items(text);
    }
    *text = unindented(std::mem::take(text));
    parse::items(text).map_err(|mut broken| {
        if let Some((before, after)) = broken.cause.rsplit_once(" column ") {
            broken.cause =
                before.to_string() + after.trim_start_matches(|c: char| c.is_ascii_digit());
        }
        broken
    })
}

/// Most of kubectl's JSON is indentation, which this gets through faster than the parser does.
fn unindented(text: String) -> String {
    let (mut bytes, mut from, mut to) = (text.into_bytes(), 0, 0);
    let all = &mut bytes[..];
    while from < all.len() {
        let byte = all[from];
        all[to] = byte;
        (from, to) = (from + 1, to + 1);
        while byte == b'\n' && matches!(all[from..], [b' ', b' ', b' ', b' ', ..]) {
            from += 4;
        }
    }
    bytes.truncate(to);
    bytes.shrink_to_fit();
    String::from_utf8(bytes).expect("only spaces were removed")
}

/// Of text that does not parse. Messages seldom do, so it must look like a List or like Nodes.
fn is_meant_as_snapshot(text: &str) -> bool {
    let head: String = text.chars().filter(|c| !c.is_whitespace()).take(300).collect();
    let keys = head.trim_start_matches('[').get(1..).unwrap_or_default();
    let (own_keys, _) = keys.split_once('[').unwrap_or((keys, ""));
    let starts = ["\"items\"", "List\"", "\"v1\",\"kind\":\"Node\",\"metadata\""];
    if parse::is_json(text)
        && (starts.iter().any(|s| own_keys.contains(s)) || keys.starts_with("\"kind\":\"Node\""))
    {
        return true;
    }
    let is_node = |line: &str| {
        matches!(line.trim_matches([' ', '-', ',']), "kind: Node" | "\"kind\": \"Node\"")
    };
    // Events and static Pods refer to a Node in the same words.
    let refers =
        || ["involvedObject", "regarding", "ownerReferences"].iter().any(|k| text.contains(k));
    text.lines().any(is_node) && (text.contains("allocatable") || !refers())
}
