//! The list of examples and of the reader's drafts.

use import::scenario::EXAMPLES;
use js_sys::Date;
use web_sys::{Event, HtmlSelectElement};
use yew::prelude::{
    AttrValue, Callback, Html, Properties, TargetCast, component, html, use_effect, use_node_ref,
};

use super::drafts;

/// Read off the text, which may not parse.
fn title(text: &str) -> String {
    let title = text.lines().take(200).find_map(|line| line.strip_prefix("title:"));
    title
        .map_or("Untitled", |title| title.trim().trim_matches(['"', '\'']))
        .chars()
        .take(60)
        .collect()
}

fn begun(key: &str) -> String {
    let ms = key.rsplit('-').next().and_then(|ms| ms.parse::<f64>().ok()).unwrap_or_default();
    Date::new(&ms.into()).to_locale_string("default", &Default::default()).into()
}

#[derive(PartialEq, Properties)]
pub struct GalleryProps {
    /// An example's id or a draft's key, or else empty.
    pub open: AttrValue,
    /// The open text when it was last checked, since that may have changed its title.
    pub checked: AttrValue,
    pub on_open: Callback<String>,
}

#[component]
pub fn Gallery(GalleryProps { open, on_open, .. }: &GalleryProps) -> Html {
    let select = use_node_ref();
    use_effect({
        let (select, open) = (select.clone(), open.clone());
        move || select.cast::<HtmlSelectElement>().iter().for_each(|it| it.set_value(&open))
    });
    let onchange =
        on_open.reform(|event: Event| event.target_unchecked_into::<HtmlSelectElement>().value());
    let keys = drafts::keys();
    html! {
        <select ref={select} aria-label="Examples and drafts" {onchange}>
            <option value="" hidden=true disabled=true>{ "Examples and drafts" }</option>
            <optgroup label="Examples">
                for (id, text) in EXAMPLES {
                    <option value={id}>{ title(text) }</option>
                }
            </optgroup>
            if !keys.is_empty() {
                <optgroup label="Your drafts">
                    for key in keys {
                        <option value={key.clone()}>
                            { format!("{} ({})", title(&drafts::lasting(&key).unwrap_or_default()), begun(&key)) }
                        </option>
                    }
                </optgroup>
            }
        </select>
    }
}
