//! Tells a snapshot from messages, and refuses what is too big or too broken to read.

mod error;
mod looks;

use std::mem;

pub use error::InputError;
pub use import::Source;
use import::parse::{self, Broken, ParseFault};
use import::snapshot::{self, Inventory, Item, KUBECTL};
use looks::{Cut, how_cut, is_meant_as_snapshot};

use super::messages::Messages;

const MB: u64 = 1_000_000;
/// This is the limit for all files together.
pub const MOST_BYTES: u64 = 4000 * MB;
const MOST_MESSAGE_BYTES: u64 = 10 * MB;
/// A file that is not text has a zero among its first so many characters.
const SNIFFED_CHARACTERS: usize = 1000;

pub enum Input {
    Messages(Box<Messages>),
    Snapshot(Box<Inventory>),
}

/// This lets a caller refuse files before it reads them.
pub fn check_size(bytes: u64, most_bytes: u64) -> Result<(), InputError> {
    if bytes > most_bytes {
        return Err(InputError::TooLarge { most_bytes });
    }
    Ok(())
}

/// Returns whether a file in a folder holds objects. `cluster-info dump` puts logs beside those.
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
    /// With `as_snapshot`, the input is one even if it holds no Nodes.
    pub fn read(mut sources: Vec<Source>, as_snapshot: bool) -> Result<Self, InputError> {
        let bytes: u64 = sources.iter().map(|source| source.text.len() as u64).sum();
        check_size(bytes, MOST_BYTES)?;
        let mut parsed = Parsed::default();
        for source in &mut sources {
            parsed.add(source)?;
        }
        if parsed.is_empty_list() {
            return Err(InputError::EmptyList);
        }
        if as_snapshot || parsed.is_snapshot() {
            if let Some(error) = parsed.first_failure {
                return Err(error);
            }
            let files = sources.into_iter().map(|source| source.name).collect();
            let inventory = Inventory::of(parsed.items)
                .map_err(|cause| InputError::NoInventory { files, cause })?;
            return Ok(Self::Snapshot(Box::new(inventory)));
        }
        if bytes > MOST_MESSAGE_BYTES {
            return Err(InputError::TooLargeForMessages);
        }
        let texts: Vec<_> = sources.iter().map(|source| source.text.trim_end()).collect();
        if texts.iter().all(|text| text.is_empty()) {
            return Err(InputError::Empty);
        }
        let messages = Messages::read_all(&texts).with_warning(parsed.why_no_snapshot());
        Ok(Self::Messages(Box::new(messages)))
    }
}

/// This is what comes of reading the sources as objects.
#[derive(Default)]
struct Parsed {
    items: Vec<Item>,
    /// A source that doesn't parse may hold messages, so this is an error only in a snapshot.
    first_failure: Option<InputError>,
    cut: Option<Cut>,
}

impl Parsed {
    fn add(&mut self, source: &mut Source) -> Result<(), InputError> {
        let file = source.name.clone();
        if source.text.chars().take(SNIFFED_CHARACTERS).any(|letter| letter == '\0') {
            return Err(InputError::NotText { file });
        }
        match items_in(&mut source.text) {
            // To copy the items of a big snapshot would double its memory.
            Ok(items) if self.items.is_empty() => self.items = items,
            Ok(items) => self.items.extend(items),
            Err(Broken { cause, fault, .. }) => {
                let cut = how_cut(&source.text);
                if fault == ParseFault::PastLimit || is_meant_as_snapshot(&source.text) {
                    return Err(match cut {
                        Some(cut) => InputError::CutOff { file, cause, cut },
                        None => InputError::Broken { file, cause },
                    });
                }
                self.cut = self.cut.or(cut);
                self.first_failure.get_or_insert(InputError::NotPartOfSnapshot { file, cause });
            }
        }
        Ok(())
    }

    fn has(&self, is_wanted: impl Fn(&Item) -> bool) -> bool {
        self.items.iter().any(is_wanted)
    }

    fn is_empty_list(&self) -> bool {
        self.first_failure.is_none()
            && !self.items.is_empty()
            && self.items.iter().all(|item| matches!(item, Item::EmptyList))
    }

    /// Pods beside the cluster's storage objects are a snapshot too, though one without its Nodes.
    fn is_snapshot(&self) -> bool {
        let has_nodes = self.has(|item| matches!(item, Item::Node(..)));
        let has_pods = self.has(|item| matches!(item, Item::Pod { .. }));
        has_nodes || has_pods && self.has(is_storage)
    }

    /// Returns a warning for objects that the reader may have taken for a snapshot.
    fn why_no_snapshot(&self) -> Option<String> {
        let mut cut = self.cut;
        if cut.is_none() && self.has(|item| matches!(item, Item::CutOff)) {
            cut = Some(Cut::AtTheEnd);
        }
        if let Some(cut) = cut {
            return Some(format!(
                "{cut} What is left holds no Nodes, so it is not read as a snapshot."
            ));
        }
        let is_object =
            |item: &&Item| !matches!(item, Item::Event { .. } | Item::EmptyList | Item::Extra(_));
        if self.items.iter().filter(is_object).count() <= 1 {
            return None;
        }
        Some(format!(
            "These objects include no Nodes, so each is read only by its own status. A whole \
             snapshot comes from `{KUBECTL}`."
        ))
    }
}

fn is_storage(item: &Item) -> bool {
    use Item::{Attachment, CsiDriver, CsiNode, StorageClass, Volume};
    matches!(item, CsiNode(_) | CsiDriver(_) | StorageClass(_) | Volume(..) | Attachment(..))
}

/// Long JSON loses its indentation first, so its errors give no column.
fn items_in(text: &mut String) -> Result<Vec<Item>, Broken> {
    if text.len() as u64 <= MOST_MESSAGE_BYTES || !parse::is_json(text) {
        return snapshot::items(text);
    }
    *text = unindented(mem::take(text));
    snapshot::items(text).map_err(without_column)
}

fn without_column(mut broken: Broken) -> Broken {
    if let Some((before, after)) = broken.cause.rsplit_once(" column ") {
        let rest = after.trim_start_matches(|letter: char| letter.is_ascii_digit());
        broken.cause = format!("{before}{rest}");
    }
    broken
}

/// Most of kubectl's JSON is indentation, which this gets through faster than the parser does.
fn unindented(text: String) -> String {
    const INDENT: &[u8] = b"    ";
    let mut buffer = text.into_bytes();
    let bytes = buffer.as_mut_slice();
    let mut read = 0;
    let mut written = 0;
    while read < bytes.len() {
        let byte = bytes[read];
        bytes[written] = byte;
        read += 1;
        written += 1;
        while byte == b'\n' && matches!(bytes[read..], [b' ', b' ', b' ', b' ', ..]) {
            read += INDENT.len();
        }
    }
    buffer.truncate(written);
    buffer.shrink_to_fit();
    String::from_utf8(buffer).expect("only spaces were removed")
}
