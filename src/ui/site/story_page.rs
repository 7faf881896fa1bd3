//! A story with its title and tools, or alone for an iframe.

use gloo_events::EventListener;
use gloo_utils::document;
use player::{Link, Query};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::{JsCast, UnwrapThrowExt};
use web_sys::{CustomEvent, Element};
use yew::prelude::{
    Callback, Html, Properties, UseStateSetter, component, html, use_effect_with, use_memo,
    use_node_ref, use_state, use_state_eq,
};

use super::address::{Address, load_preferences, save_preferences};
use super::page_keys::offer_keys;
use super::problem::Problem;
use super::tools::Tools;
use crate::ui::host::Preferences;
use crate::ui::same::Same;

/// This is the detail of the element's `stuckpod-place` event, which is for this page alone.
#[derive(Deserialize)]
struct PlaceDetail {
    query: String,
    jumped: bool,
    preferences: Preferences,
}

/// This is the detail of the element's `error` event.
#[derive(Deserialize)]
struct ErrorDetail {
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
    let problem = use_state(|| parsed.as_ref().err().map(ToString::to_string));
    let mut query = parsed.unwrap_or_default();
    let id = query.take("story");
    let step = query.take("step");
    let story = id.as_deref().and_then(|id| stories::story(id.trim()).ok());
    let story_id = story.map_or("", |story| story.id);
    let is_embedded = query.take("embed").is_some();

    let element = use_node_ref();
    let place = use_state_eq(|| None::<String>);
    // An iframe keeps its address and no preferences, and the element shows its own errors there.
    let preferences =
        use_memo((), |()| if is_embedded { None } else { load_preferences(story_id) });
    use_effect_with(element.clone(), {
        let place = place.setter();
        let problem = problem.setter();
        move |node| {
            let mut listeners = vec![offer_keys(node.clone())];
            if !is_embedded && let Some(element) = node.cast::<Element>() {
                listeners.push(follow_place(&element, story_id, place));
                listeners.push(listen(&element, "error", move |detail: ErrorDetail| {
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
    let mut attributes = Query::default();
    for name in ["steps", "theme", "compact", "autoplay", "loop"] {
        if let Some(value) = query.take(name)
            && is_embedded
        {
            attributes.push(name, &value);
        }
    }
    let attribute = |name| attributes.get(name).map(String::from);
    let flag = |name| attributes.get(name).is_some_and(|value| value != "false");
    html! {
        <>
            <div class="titles">
                <h1>{ title }</h1>
                <p class="lead">{ story.map(|story| story.question) }</p>
            </div>
            <stuckpod-player
                ref={element}
                story={id} {step} steps={attribute("steps")} theme={attribute("theme")}
                compact={attribute("compact")} autoplay={flag("autoplay")} loop={flag("loop")}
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

/// Keeps the address, the stored preferences and `place` in step with the player.
fn follow_place(
    element: &Element,
    story_id: &'static str,
    place: UseStateSetter<Option<String>>,
) -> EventListener {
    let mut address = Address::default();
    listen(element, "stuckpod-place", move |detail: PlaceDetail| {
        address.follow(&detail.query, detail.jumped);
        save_preferences(story_id, &detail.preferences);
        place.set(Some(detail.query));
    })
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
