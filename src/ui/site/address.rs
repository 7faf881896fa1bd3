//! What survives a reload: the place, in the address, and the preferences, in the tab's storage.

use gloo_timers::callback::Timeout;
use gloo_utils::{history, window};
use wasm_bindgen::{JsValue, UnwrapThrowExt};
use web_sys::{Storage, Url};

use crate::ui::host::Preferences;

/// Browsers limit how often the address may change, and a scrubber can change it on every frame.
const PAUSE_MS: f64 = 350.0;
const SPEED: &str = "stuckpod-speed";
const QUESTIONS: &str = "stuckpod-questions";
/// These two keys go on with a story's id.
const RUNS: &str = "stuckpod-runs-";
const OFFERS_RUN: &str = "stuckpod-offers-run-";

/// Returns the address's query, with its `?`.
pub fn search() -> String {
    window().location().search().unwrap_or_default()
}

/// Returns the site's address, up to its last slash.
pub fn folder() -> String {
    Url::new_with_base(".", &window().location().href().unwrap_throw()).unwrap_throw().href()
}

#[derive(Default)]
pub struct Address {
    /// This is when it last changed, or will change if a change is waiting.
    changes_at_ms: f64,
    waiting: Option<WaitingChange>,
}

struct WaitingChange {
    search: String,
    _timer: Timeout,
}

impl Address {
    /// A jump gets its own entry in the history. Any other change rewrites the present one.
    pub fn follow(&mut self, query: &str, jumped: bool) {
        let search = format!("?{query}");
        let now_ms = js_sys::Date::now();
        let waiting = self.waiting.take();
        if jumped {
            // Back should lead to where the reader last was.
            if let Some(left) = waiting {
                replace(&left.search);
            }
            push(&search);
        } else if now_ms >= self.changes_at_ms + PAUSE_MS {
            self.changes_at_ms = now_ms;
            replace(&search);
        } else {
            self.replace_after_pause(search, now_ms);
        }
    }

    fn replace_after_pause(&mut self, search: String, now_ms: f64) {
        if now_ms >= self.changes_at_ms {
            self.changes_at_ms += PAUSE_MS;
        }
        let wait_ms = (self.changes_at_ms - now_ms).min(PAUSE_MS);
        let later = search.clone();
        let timer = Timeout::new(wait_ms as u32, move || replace(&later));
        self.waiting = Some(WaitingChange { search, _timer: timer });
    }
}

// A browser that refuses these leaves the address as it was, and the story plays on.

fn replace(new: &str) {
    if search() != new {
        _ = history().replace_state_with_url(&JsValue::NULL, "", Some(new));
    }
}

fn push(new: &str) {
    if search() != new {
        _ = history().push_state_with_url(&JsValue::NULL, "", Some(new));
    }
}

/// Returns `None` where the reader has turned storage off.
fn storage() -> Option<Storage> {
    window().session_storage().ok()?
}

/// Each story has runs of its own.
pub fn load_preferences(story_id: &str) -> Option<Preferences> {
    let get = |key: &str| storage()?.get_item(key).ok()?;
    let runs = get(&format!("{RUNS}{story_id}")).unwrap_or_default();
    Some(Preferences {
        speed: get(SPEED)?.parse().ok()?,
        questions: get(QUESTIONS)?.parse().ok()?,
        runs: runs.lines().map(String::from).collect(),
        offers_newest_run: get(&format!("{OFFERS_RUN}{story_id}")).as_deref() == Some("true"),
    })
}

pub fn save_preferences(story_id: &str, preferences: &Preferences) {
    let Some(storage) = storage() else { return };
    let set = |key: &str, value: String| _ = storage.set_item(key, &value);
    set(SPEED, preferences.speed.to_string());
    set(QUESTIONS, preferences.questions.to_string());
    set(&format!("{RUNS}{story_id}"), preferences.runs.join("\n"));
    set(&format!("{OFFERS_RUN}{story_id}"), preferences.offers_newest_run.to_string());
}
