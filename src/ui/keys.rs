//! Which keys are the player's.

use web_sys::{Element, KeyboardEvent};
use yew::TargetCast;

/// What is typed in these, or scrolls them, is theirs. `static/mounted.js` has the same list.
pub const FIELDS: &str = ".output, .closing, select, textarea, input:not([type=range])";

/// False for a shortcut of the browser's, and for a key that the focused control needs.
pub fn is_free(event: &KeyboardEvent) -> bool {
    let is = |selector| event.target_unchecked_into::<Element>().matches(selector) == Ok(true);
    let presses = matches!(event.key().as_str(), " " | "Enter") && is("a, button, summary");
    !(event.ctrl_key() || event.meta_key() || event.alt_key() || presses || is(FIELDS))
}
