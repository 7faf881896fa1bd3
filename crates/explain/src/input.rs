//! Tells a snapshot from messages, and refuses what is too big or too broken to read.

pub use import::Source;
use import::parse::{self, Broken};
use import::snapshot::{self, Inventory, Item, KUBECTL};

use super::messages::Messages;

const MB: u64 = 1_000_000;
/// For all files together.
pub const MOST_BYTES: u64 = 4000 * MB;
const MOST_MESSAGE_BYTES: u64 = 10 * MB;

const END_IS_CUT: &str = "The List is cut off: it lacks the `kind: List` that kubectl prints last.";
const TOP_IS_CUT: &str = "It is the end of a List whose top is cut off.";

pub enum Input {
    Messages(Box<Messages>),
    Snapshot(Box<Inventory>),
}

pub fn check_size(bytes: u64, limit: u64) -> Result<(), String> {
    if bytes <= limit {
        return Ok(());
    }
    Err(format!("The input is larger than the limit of {} MB.", limit / MB))
}

/// Whether a file in a folder holds objects. `cluster-info dump` puts logs beside those.
pub fn holds_objects(file_name: &str) -> bool {
    [".json", ".yaml", ".yml"].iter().any(|ending| file_name.ends_with(ending))
}

/// Takes UTF-8, or UTF-16 with a byte-order mark, and stops just past the limit on size. What the
/// model reads is ASCII, so a stray byte in some annotation does no harm.
#[cfg(not(target_arch = "wasm32"))]
pub fn decode(input: impl std::io::Read) -> std::io::Result<String> {
    let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    decoder.encoding(Some(encoding_rs::UTF_8)).bom_override(true);
    std::io::read_to_string(decoder.build(input.take(MOST_BYTES + 1)))
}

impl Input {
    /// With `as_snapshot`, it is one even if it holds no Nodes.
    pub fn read(mut sources: Vec<Source>, as_snapshot: bool) -> Result<Self, String> {
        let bytes = sources.iter().map(|source| source.text.len() as u64).sum();
        check_size(bytes, MOST_BYTES)?;
        let (mut items, mut unread, mut cut) = (Vec::new(), None, None);
        for Source { name, text } in &mut sources {
            if text.chars().take(1000).any(|c| c == '\0') {
                return Err(format!(
                    "Can't read {name}: it is not text. If it is compressed, unpack it first; if \
                     it is a screenshot, give the text itself."
                ));
            }
            match objects(text) {
                Ok(more) if items.is_empty() => items = more,
                Ok(more) => items.extend(more),
                Err(Broken { cause, fault, .. })
                    if fault == parse::ParseFault::PastLimit || is_meant_as_snapshot(text) =>
                {
                    let lead = how_cut(text).map(|how| format!(" {how}")).unwrap_or_default();
                    let stop = if lead.is_empty() { "" } else { "." };
                    return Err(format!("Can't read {name} as a snapshot: {cause}{stop}{lead}"));
                }
                // No error yet, as it may be messages.
                Err(Broken { cause, .. }) => {
                    cut = cut.or(how_cut(text));
                    unread.get_or_insert(format!(
                        "Can't read {name} as a snapshot: {cause}. If it holds messages, give it \
                         alone. A snapshot comes from: {KUBECTL}"
                    ));
                }
            }
        }
        if unread.is_none()
            && !items.is_empty()
            && items.iter().all(|it| matches!(it, Item::EmptyList))
        {
            return Err(format!(
                "The input is a List with no objects: kubectl found none. Check the namespace and \
                 the context. A snapshot comes from: {KUBECTL}"
            ));
        }
        if as_snapshot || is_snapshot(&items) {
            unread.map_or(Ok(()), Err)?;
            let names: Vec<_> = sources.into_iter().map(|source| source.name).collect();
            let inventory = Inventory::of(items)
                .map_err(|cause| format!("Can't read {}: {cause}", names.join(", ")))?;
            return Ok(Self::Snapshot(Box::new(inventory)));
        }
        if bytes > MOST_MESSAGE_BYTES {
            return Err(format!(
                "The input holds no Nodes, so it is read as messages, and their limit is {} MB. A \
                 snapshot comes from: {KUBECTL}",
                MOST_MESSAGE_BYTES / MB
            ));
        }
        let texts: Vec<_> = sources.iter().map(|source| source.text.trim_end()).collect();
        if texts.iter().all(|text| text.is_empty()) {
            return Err(format!(
                "The input is empty. Give the output of `kubectl describe pod`, or of: {KUBECTL}"
            ));
        }
        let warning = what_it_lacks(&items, cut);
        Ok(Self::Messages(Box::new(Messages::read_all(&texts).with_warning(warning))))
    }
}

/// Pods beside the cluster's storage objects are a snapshot too, though one without its Nodes.
fn is_snapshot(items: &[Item]) -> bool {
    let is_storage = |item: &Item| {
        use Item::{Attachment, CsiDriver, CsiNode, StorageClass, Volume};
        matches!(item, CsiNode(_) | CsiDriver(_) | StorageClass(_) | Volume(..) | Attachment(..))
    };
    items.iter().any(|item| matches!(item, Item::Node(..)))
        || items.iter().any(is_storage) && items.iter().any(|item| matches!(item, Item::Pod { .. }))
}

/// Of objects that are read one by one, as messages are.
fn what_it_lacks(items: &[Item], cut: Option<&str>) -> Option<String> {
    let cut = cut.or(items.iter().any(|item| matches!(item, Item::CutOff)).then_some(END_IS_CUT));
    let objects = items
        .iter()
        .filter(|item| !matches!(item, Item::Event { .. } | Item::EmptyList | Item::Extra(_)));
    match cut {
        Some(how) => {
            Some(format!("{how} What is left holds no Nodes, so it is not read as a snapshot."))
        }
        None => (objects.count() > 1).then(|| {
            format!(
                "These objects include no Nodes, so each is read only by its own status. A whole \
                 snapshot comes from `{KUBECTL}`."
            )
        }),
    }
}

/// Long JSON loses its indentation first, so its errors give no column.
fn objects(text: &mut String) -> Result<Vec<Item>, Broken> {
    if text.len() as u64 <= MOST_MESSAGE_BYTES || !parse::is_json(text) {
        return snapshot::items(text);
    }
    *text = unindented(std::mem::take(text));
    snapshot::items(text).map_err(|mut broken| {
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

/// The value of a `kind`, from a line of JSON, YAML or KYAML.
fn kind_in(line: &str) -> Option<&str> {
    let (key, value) = line.trim_matches([' ', '-', ',']).split_once(':')?;
    (key.trim_matches('"') == "kind").then(|| value.trim_matches([' ', '"']))
}

fn starts_as_list(text: &str) -> bool {
    let head: String = text.chars().filter(|c| !c.is_whitespace() && *c != '"').take(300).collect();
    let own_keys = head.trim_start_matches(['-', '[']).split('[').next().unwrap_or_default();
    own_keys.starts_with("apiVersion:v1items:")
        || own_keys.starts_with('{') && (own_keys.contains("items:") || own_keys.contains("List,"))
}

fn ends_as_list(text: &str) -> bool {
    text.trim_end().lines().rev().take(8).filter_map(kind_in).any(|kind| kind.ends_with("List"))
}

/// Of text that does not parse. JSON's parser says by itself that the end is missing.
fn how_cut(text: &str) -> Option<&'static str> {
    // Deeper down, a Pod's volumes have `items` too.
    let has_items = || text.lines().any(|line| matches!(line, "items:" | "    \"items\": ["));
    match (starts_as_list(text), ends_as_list(text)) {
        (true, false) if !parse::is_json(text) => Some(END_IS_CUT),
        (false, true) if !has_items() => Some(TOP_IS_CUT),
        _ => None,
    }
}

/// Of text that does not parse. Messages seldom do, so it must look like a List or like Nodes.
fn is_meant_as_snapshot(text: &str) -> bool {
    let has = |wanted: &[&str]| text.lines().filter_map(kind_in).any(|kind| wanted.contains(&kind));
    let head: String = text.chars().filter(|c| !c.is_whitespace()).take(100).collect();
    let is_a_node = ["{\"kind\":\"Node\"", "{\"apiVersion\":\"v1\",\"kind\":\"Node\""];
    if parse::is_json(text)
        && (starts_as_list(text)
            || is_a_node.iter().any(|start| head.trim_start_matches('[').starts_with(start)))
    {
        return true;
    }
    // Events and static Pods refer to a Node in the same words.
    let refers =
        || ["involvedObject", "regarding", "ownerReferences"].iter().any(|key| text.contains(key));
    let is_framed = starts_as_list(text) || ends_as_list(text) || text.starts_with("---");
    let has_storage = || has(&["CSINode", "CSIDriver", "StorageClass", "VolumeAttachment"]);
    has(&["Node"]) && (text.contains("allocatable") || !refers())
        || is_framed && (text.contains("allocatable") || has_storage())
        || how_cut(text) == Some(TOP_IS_CUT) && text.contains("containers")
}
