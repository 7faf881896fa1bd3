use std::cmp::Ordering;
use std::collections::HashSet;
use std::hash::{Hash, Hasher};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::{fmt, ptr};

/// This is an interned name. A trace holds the same names in every one of its states, so they
/// should cost nothing to copy, compare or drop. Each distinct text is kept, once, and never freed.
#[derive(Clone, Copy)]
pub struct Name(&'static str);

static TEXTS: LazyLock<Mutex<HashSet<&'static str>>> = LazyLock::new(Mutex::default);

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        if text.is_empty() {
            return Self::default();
        }
        let mut texts = TEXTS.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = texts.get(text) {
            return Self(known);
        }
        let new: &'static str = Box::leak(text.into());
        texts.insert(new);
        Self(new)
    }
}

impl Name {
    pub fn as_str(self) -> &'static str {
        self.0
    }
}

impl From<String> for Name {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl Default for Name {
    fn default() -> Self {
        static EMPTY: &str = "";
        Self(EMPTY)
    }
}

impl std::ops::Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        self.0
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

impl Ord for Name {
    fn cmp(&self, other: &Self) -> Ordering {
        if self == other { Ordering::Equal } else { self.0.cmp(other.0) }
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Name {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.hash(hasher);
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_equal_just_when_their_texts_are() {
        let make = || (0..5000).map(|number| Name::from(format!("pv-{number}")));
        let first: Vec<_> = make().collect();
        let again: Vec<_> = make().collect();
        assert_eq!(first, again);
        assert!(first.iter().enumerate().all(|(number, name)| **name == format!("pv-{number}")));
        assert!(first.windows(2).all(|pair| pair[0] != pair[1]));
        assert_eq!(&*Name::default(), "");
    }

    #[test]
    fn threads_share_their_names() {
        let elsewhere = std::thread::spawn(|| Name::from("node-1")).join().unwrap();
        assert_eq!(elsewhere, Name::from("node-1"));
    }
}
