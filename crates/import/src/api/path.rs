use std::fmt;

use serde_json::Value;

/// This is longer than any key that Kubernetes has, so that only nonsense is cut short.
const MOST_LETTERS: usize = 100;

/// These are the keys and indexes that lead to a value in a manifest.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Path(pub Vec<String>);

impl Path {
    pub fn at(&self, key: impl ToString) -> Self {
        let mut path = self.clone();
        path.0.push(key.to_string());
        path
    }

    /// Writes the path as a JSON pointer (RFC 6901).
    pub fn pointer(&self) -> String {
        self.0.iter().map(|key| format!("/{}", key.replace('~', "~0").replace('/', "~1"))).collect()
    }

    pub fn of_pointer(pointer: &str) -> Self {
        let keys = pointer.split('/').skip(1);
        Self(keys.map(|key| key.replace("~1", "/").replace("~0", "~")).collect())
    }

    /// Takes the entry that the path leads to out of its map.
    pub fn remove_from(&self, manifest: &mut Value) -> Option<Value> {
        let (key, parents) = self.0.split_last()?;
        manifest.pointer_mut(&Self(parents.into()).pointer())?.as_object_mut()?.remove(key)
    }
}

/// Writes the path as the API server does: `spec.containers[0].image`.
impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (index, key) in self.0.iter().enumerate() {
            if key.parse::<usize>().is_ok() {
                write!(f, "[{key}]")?;
            } else {
                write!(f, "{}{key:.MOST_LETTERS$}", if index == 0 { "" } else { "." })?;
            }
        }
        Ok(())
    }
}
