//! The page is the player's own, so its keys work before it has the focus. Once the picture has
//! scrolled away they scroll the page as usual.

use gloo_events::{EventListener, EventListenerOptions};
use gloo_utils::window;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, KeyboardEvent, KeyboardEventInit};
use yew::prelude::{NodeRef, TargetCast};

use crate::ui::browser::focus_in_place;
use crate::ui::keys;

pub fn offer_keys(element: NodeRef) -> EventListener {
    let options = EventListenerOptions::enable_prevent_default();
    EventListener::new_with_options(&window(), "keydown", options, move |event| {
        let event: &KeyboardEvent = event.unchecked_ref();
        if let Some(player) = player_to_offer(event, &element)
            && takes_key(&player, event)
        {
            event.prevent_default();
            focus_in_place(&player);
        }
    })
}

/// Returns the player, if it is in view and the key was pressed elsewhere to no purpose.
fn player_to_offer(event: &KeyboardEvent, element: &NodeRef) -> Option<HtmlElement> {
    let element: Element = element.cast()?;
    let root = element.shadow_root()?;
    let stage = root.query_selector(".stage").ok()??;
    let is_in_view = stage.get_bounding_client_rect().bottom() > 0.0;
    let is_elsewhere = event.target_dyn_into::<Element>()? != element;
    if !(is_in_view && is_elsewhere && keys::is_free(event)) {
        return None;
    }
    Some(root.query_selector(".player").ok()??.unchecked_into())
}

/// Sends the player a copy of the event, and returns whether it acted on that.
fn takes_key(player: &HtmlElement, event: &KeyboardEvent) -> bool {
    let init = KeyboardEventInit::new();
    init.set_key(&event.key());
    init.set_shift_key(event.shift_key());
    init.set_cancelable(true);
    let Ok(copy) = KeyboardEvent::new_with_keyboard_event_init_dict("keydown", &init) else {
        return false;
    };
    let was_ignored = player.dispatch_event(&copy).unwrap_or(true);
    !was_ignored
}
