use std::cell::OnceCell;
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::{fmt, ptr};

/// An interned name. A trace holds the same names in every one of its states, so they should cost
/// nothing to copy, compare or drop. Each distinct text is kept, once, and never freed.
#[derive(Clone, Copy)]
pub struct Name(&'static Entry);

/// A node of a trie over the texts' hashes, which is a fraction of the code of a `HashSet`.
struct Entry {
    text: Box<str>,
    below: [OnceCell<&'static Entry>; 4],
}

fn entry(text: &str) -> &'static Entry {
    Box::leak(Box::new(Entry { text: text.into(), below: Default::default() }))
}

thread_local! {
    static ROOT: &'static Entry = entry("");
}

const FNV_PRIME: u32 = 0x0100_0193;

/// FNV-1a, over several pieces of text.
pub fn hash(pieces: &[&str]) -> u32 {
    let mut hash = 0x811c_9dc5_u32;
    for piece in pieces {
        for byte in piece.bytes() {
            hash = (hash ^ u32::from(byte)).wrapping_mul(FNV_PRIME);
        }
        hash = hash.wrapping_mul(FNV_PRIME);
    }
    hash
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        let (mut at, mut way) = (ROOT.with(|root| *root), hash(&[text]));
        while *at.text != *text {
            way = way.rotate_left(2);
            at = at.below[way as usize % 4].get_or_init(|| entry(text));
        }
        Self(at)
    }
}

impl From<String> for Name {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl Default for Name {
    fn default() -> Self {
        "".into()
    }
}

impl std::ops::Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0.text
    }
}

impl AsRef<str> for Name {
    fn as_ref(&self) -> &str {
        self
    }
}

impl std::borrow::Borrow<str> for Name {
    fn borrow(&self) -> &str {
        self
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self.0, other.0)
    }
}

impl Eq for Name {}

impl Hash for Name {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.text.hash(hasher);
    }
}

impl Ord for Name {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.text.cmp(&other.0.text)
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.text.fmt(f)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.text.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_equal_just_when_their_texts_are() {
        let make = || (0..5000).map(|number| Name::from(format!("pv-{number}")));
        let (first, again): (Vec<_>, Vec<_>) = (make().collect(), make().collect());
        assert_eq!(first, again);
        assert!(first.iter().enumerate().all(|(number, name)| **name == format!("pv-{number}")));
        assert!(first.windows(2).all(|pair| pair[0] != pair[1]));
        assert_eq!(&*Name::default(), "");
    }

    #[test]
    fn texts_with_one_hash_stay_apart() {
        assert_eq!(hash(&["costarring"]), hash(&["liquid"]));
        assert_ne!(Name::from("costarring"), Name::from("liquid"));
    }
}
