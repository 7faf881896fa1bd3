//! A story with its title and tools, or alone for an iframe.

use gloo_events::{EventListener, EventListenerOptions};
use gloo_utils::{document, window};
use player::{Link, Query};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use stories::{self, Story};
use wasm_bindgen::prelude::{JsCast, UnwrapThrowExt};
use web_sys::{CustomEvent, Element, HtmlElement, KeyboardEvent, KeyboardEventInit};
use yew::prelude::{
    Callback, Html, NodeRef, Properties, TargetCast, component, html, use_effect_with, use_memo,
    use_node_ref, use_state, use_state_eq,
};

use super::address::{Address, folder, load_preferences, save_preferences};
use super::embed_panel::EmbedPanel;
use super::problem::Problem;
use super::snippet::snippet;
use crate::ui::browser::focus_in_place;
use crate::ui::host::Preferences;
use crate::ui::keys;
use crate::ui::same::Same;

/// The detail of the element's `stuckpod-place` event, which is for this page alone.
#[derive(Deserialize)]
struct Place {
    query: String,
    jumped: bool,
    preferences: Preferences,
}

/// The detail of the element's `error` event.
#[derive(Deserialize)]
struct Failure {
    message: String,
}

#[derive(PartialEq, Properties)]
pub struct StoryPageProps {
    pub search: String,
    pub on_download: Callback<String>,
}

#[component]
pub fn StoryPage(StoryPageProps { search, on_download }: &StoryPageProps) -> Html {
    let parsed = Query::parse(search);
    let problem = use_state(|| parsed.clone().err());
    let mut query = parsed.unwrap_or_default();
    let (id, step) = (query.take("story"), query.take("step"));
    let story = id.as_deref().and_then(|id| stories::story(id.trim()).ok());
    let is_embedded = query.take("embed").is_some();

    let (element, place) = (use_node_ref(), use_state_eq(|| None::<String>));
    let preferences = use_memo((), |()| load_preferences().filter(|_| !is_embedded));
    use_effect_with(element.clone(), {
        let (place, problem) = (place.setter(), problem.setter());
        move |node| {
            let mut listeners = vec![offer_keys(node.clone())];
            // An iframe keeps its address, and the element shows its own errors there.
            if let Some(element) = node.cast::<Element>().filter(|_| !is_embedded) {
                let mut address = Address::default();
                listeners.push(listen(&element, "stuckpod-place", move |detail: Place| {
                    address.follow(&detail.query, detail.jumped);
                    save_preferences(detail.preferences);
                    place.set(Some(detail.query));
                }));
                listeners.push(listen(&element, "error", move |detail: Failure| {
                    problem.set(Some(detail.message));
                }));
            }
            move || drop(listeners)
        }
    });
    let title = match (&*problem, story) {
        (None, Some(story)) => story.title,
        _ => "This link can't be opened",
    };
    use_effect_with(title, |title| document().set_title(&format!("{title} · Stuckpod")));
    if let Some(message) = &*problem {
        return html! { <Problem {title} message={message.clone()} story={story.map(Same)} /> };
    }

    // An iframe's address may also give the element's attributes, by their own names.
    let mut attribute = |name| query.take(name).filter(|_| is_embedded);
    let (steps, theme, compact) = (attribute("steps"), attribute("theme"), attribute("compact"));
    let mut flag = |name| attribute(name).is_some_and(|value| value != "false");
    let (autoplay, looping) = (flag("autoplay"), flag("loop"));
    html! {
        <>
            <div class="titles">
                <h1>{ title }</h1>
                <p class="lead">{ story.map(|story| story.question) }</p>
            </div>
            <stuckpod-player
                ref={element}
                story={id} {step} {steps} {theme} {compact} {autoplay} loop={looping}
                settings={query.without_foreign().encode()}
                ~preferences={serde_wasm_bindgen::to_value(&*preferences).unwrap_throw()}
            />
            if let Some(story) = story
                && let Some(link) = place.as_deref().and_then(|query| Link::parse(query).ok())
            {
                <Tools story={Same(story)} {link} {on_download} />
            }
        </>
    }
}

fn listen<T: DeserializeOwned>(
    element: &Element,
    name: &'static str,
    mut hear: impl FnMut(T) + 'static,
) -> EventListener {
    EventListener::new(element, name, move |event| {
        let detail = event.unchecked_ref::<CustomEvent>().detail();
        hear(serde_wasm_bindgen::from_value(detail).unwrap_throw());
    })
}

/// The page is the player's own, so its keys work before it has the focus. Once the picture has
/// scrolled away they scroll the page as usual.
fn offer_keys(element: NodeRef) -> EventListener {
    let offer = move |event: &KeyboardEvent| {
        let element: Element = element.cast()?;
        let find = |selector| element.shadow_root()?.query_selector(selector).ok()?;
        let player: HtmlElement = find(".player")?.unchecked_into();
        let is_in_view = find(".stage")?.get_bounding_client_rect().bottom() > 0.0;
        let is_elsewhere = event.target_dyn_into::<Element>()? != element;
        if is_in_view && is_elsewhere && keys::is_free(event) {
            let init = KeyboardEventInit::new();
            init.set_key(&event.key());
            init.set_shift_key(event.shift_key());
            init.set_cancelable(true);
            let copy = KeyboardEvent::new_with_keyboard_event_init_dict("keydown", &init).ok()?;
            let is_taken = !player.dispatch_event(&copy).ok()?;
            if is_taken {
                event.prevent_default();
                focus_in_place(&player);
            }
        }
        Some(())
    };
    let options = EventListenerOptions::enable_prevent_default();
    EventListener::new_with_options(&window(), "keydown", options, move |event| {
        offer(event.unchecked_ref());
    })
}

#[derive(PartialEq, Properties)]
struct ToolsProps {
    story: Same<&'static Story>,
    /// Where the reader is.
    link: Link,
    on_download: Callback<String>,
}

#[component]
fn Tools(ToolsProps { story, link, on_download }: &ToolsProps) -> Html {
    let is_open = use_state(|| false);
    let toggle = {
        let is_open = is_open.clone();
        move |_| is_open.set(!*is_open)
    };
    let Story { id, next, .. } = story.0;
    let file = format!("{id}-{}.svg", link.step + 1);
    let write = {
        let (story, link) = (story.0, link.clone());
        Callback::from(move |choices| snippet(story, &link, choices, &folder()))
    };
    html! {
        <div class="tools">
            <div class="row">
                <button aria-expanded={is_open.to_string()} onclick={toggle}>{ "Embed" }</button>
                <button onclick={on_download.reform(move |_| file.clone())}>
                    { "Download picture" }
                </button>
                <a class="read" href={format!("stories/{id}.html")}>{ "Read as a page" }</a>
                <a class="read own-pod" href="?view=explain">{ "Explain my own Pod" }</a>
                if let Ok(next) = stories::story(next) {
                    <p class="next">
                        { "Next: " }<a href={format!("?story={}", next.id)}>{ next.question }</a>
                    </p>
                }
            </div>
            if *is_open {
                <EmbedPanel {write} offers_frame=true />
            }
        </div>
    }
}
