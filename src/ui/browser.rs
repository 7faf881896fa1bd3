//! The clipboard, the focus, and the text of fields.

use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Event, FocusOptions, HtmlElement, HtmlInputElement, Node, ShadowRoot};
use yew::{NodeRef, TargetCast};

/// Returns false if the browser refuses, or has no clipboard, as on a page that is not secure.
pub async fn copy(text: &str) -> bool {
    let clipboard = gloo_utils::window().navigator().clipboard();
    !clipboard.is_undefined() && JsFuture::from(clipboard.write_text(text)).await.is_ok()
}

pub fn focus_in_place(element: &HtmlElement) {
    let options = FocusOptions::new();
    options.set_prevent_scroll(true);
    // It fails only for an element that can't take the focus, which then stays where it is.
    _ = element.focus_with_options(&options);
}

/// Returns what has the focus within the same player as this node, if anything.
pub fn focused_beside(node: &Node) -> Option<HtmlElement> {
    let root: ShadowRoot = node.get_root_node().dyn_into().ok()?;
    root.active_element()?.dyn_into().ok()
}

/// Returns whether the focus is on this node or inside it.
pub fn has_focus_within(node: &Node) -> bool {
    focused_beside(node).is_some_and(|focused| node.contains(Some(&focused)))
}

pub fn focus_node_in_place(node: &NodeRef) {
    if let Some(element) = node.cast::<HtmlElement>() {
        focus_in_place(&element);
    }
}

/// Returns the text of the `<input>` on which the event was fired.
pub fn input_value(event: &Event) -> String {
    event.target_unchecked_into::<HtmlInputElement>().value()
}
