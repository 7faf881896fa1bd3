//! What has been typed, kept in this browser. Each text is a draft of its own, so that opening
//! another never replaces one.

use gloo_utils::window;
use web_sys::Storage;

/// A draft's key goes on with the time at which it was begun.
const PREFIX: &str = "stuckpod-draft-";
/// In the tab's own storage: the key of the draft, or the id of the example, that it has open.
const OPEN: &str = "stuckpod-lab";

/// `None` where the reader has turned storage off.
fn storage() -> Option<Storage> {
    window().local_storage().ok()?
}

pub fn is_key(id: &str) -> bool {
    id.starts_with(PREFIX)
}

/// The newest first.
pub fn keys() -> Vec<String> {
    let Some(storage) = storage() else { return Vec::new() };
    let all = (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?);
    let mut keys: Vec<_> = all.filter(|key| is_key(key)).collect();
    keys.sort_by(|a, b| b.cmp(a));
    keys
}

pub fn load(key: &str) -> Option<String> {
    storage()?.get_item(key).ok()?.filter(|_| is_key(key))
}

/// Replaces the draft `id` if that still holds `was`. Otherwise it is an example, or another tab
/// has changed it, and the text becomes a new draft. Gives the key, or `None` if there is no room.
pub fn save(id: &str, was: &str, text: &str) -> Option<String> {
    let key = match load(id).is_some_and(|stored| stored == was) {
        true => id.into(),
        false => format!("{PREFIX}{}", js_sys::Date::now()),
    };
    storage()?.set_item(&key, text).ok().map(|()| key)
}

pub fn delete(key: &str) {
    storage().inspect(|storage| _ = storage.remove_item(key));
}

pub fn last_open() -> Option<String> {
    window().session_storage().ok()??.get_item(OPEN).ok()?
}

pub fn remember_open(id: &str) {
    if let Ok(Some(storage)) = window().session_storage() {
        // Without it, a reload opens the newest draft.
        _ = storage.set_item(OPEN, id);
    }
}
