//! What has been typed, kept in this browser. Each text is a draft of its own, so that opening
//! another never replaces one. Every page of the origin can read what outlives the tab, so the
//! values of Secrets are only in a second copy, in the tab's own storage.

use gloo_utils::window;
use import::scenario::secrets::without_secret_values;
use web_sys::Storage;

/// A draft's key goes on with the time at which it was begun.
const PREFIX: &str = "stuckpod-draft-";
/// In the tab's own storage: the key of the draft, or the id of the example, that it has open.
const OPEN: &str = "stuckpod-lab";

/// `None` where the reader has turned storage off.
fn storage() -> Option<Storage> {
    window().local_storage().ok()?
}

fn tab_storage() -> Option<Storage> {
    window().session_storage().ok()?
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

/// As it outlives the tab.
pub fn lasting(key: &str) -> Option<String> {
    if is_key(key) { storage()?.get_item(key).ok()? } else { None }
}

/// As it was typed in this tab, unless another has changed it since.
pub fn load(key: &str) -> Option<String> {
    let lasting = lasting(key)?;
    let typed = tab_storage().and_then(|storage| storage.get_item(key).ok()?);
    let is_current = |typed: &String| without_secret_values(typed).as_ref() == Some(&lasting);
    typed.filter(is_current).or(Some(lasting))
}

/// Replaces the draft `id` if that still holds `was`. Otherwise it is an example, or another tab
/// has changed it, and the text becomes a new draft. Gives the key, or `None` if there is no room.
pub fn save(id: &str, was: &str, text: &str) -> Option<String> {
    let key = if load(id).is_some_and(|stored| stored == was) {
        id.into()
    } else {
        format!("{PREFIX}{}", js_sys::Date::now())
    };
    let lasting = without_secret_values(text);
    match lasting {
        Some(_) => tab_storage()?.set_item(&key, text).ok()?,
        None => remove(tab_storage(), &key),
    }
    storage()?.set_item(&key, lasting.as_deref().unwrap_or(text)).ok()?;
    Some(key)
}

fn remove(storage: Option<Storage>, key: &str) {
    if let Some(storage) = storage {
        _ = storage.remove_item(key);
    }
}

pub fn delete(key: &str) {
    remove(storage(), key);
    remove(tab_storage(), key);
}

pub fn last_open() -> Option<String> {
    tab_storage()?.get_item(OPEN).ok()?
}

pub fn remember_open(id: &str) {
    if let Some(storage) = tab_storage() {
        // Without it, a reload opens the newest draft.
        _ = storage.set_item(OPEN, id);
    }
}
