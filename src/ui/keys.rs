//! Which keys are the player's.

use web_sys::{Element, KeyboardEvent};
use yew::TargetCast;

/// These elements keep the keys that are pressed in them, to type or to scroll.
/// `static/mounted.js` has the same list.
pub const FIELDS: &str = ".output, .closing, select, textarea, input:not([type=range])";

/// Returns false for a shortcut of the browser's, and for a key that the focused control needs.
pub fn is_free(event: &KeyboardEvent) -> bool {
    let target: Element = event.target_unchecked_into();
    let is_shortcut = event.ctrl_key() || event.meta_key() || event.alt_key();
    let is_in_field = target.matches(FIELDS) == Ok(true);
    let is_on_button = target.matches("a, button, summary, [role=button]") == Ok(true);
    let presses_button = is_on_button && matches!(event.key().as_str(), " " | "Enter");
    !is_shortcut && !is_in_field && !presses_button
}
