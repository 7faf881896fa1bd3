//! What the long lists share: a filter, and pages.

use std::ops::Range;

use web_sys::Element;
use yew::prelude::{
    AttrValue, Callback, Html, InputEvent, Properties, component, html, use_node_ref, use_state,
};

use crate::ui::browser::input_value;

/// This many Nodes, or groups of Pods, are drawn at once.
pub const PER_PAGE: usize = 12;

/// Returns whether what the reader typed is in any of the texts.
pub fn matches_filter<'a>(typed: &str, texts: impl IntoIterator<Item = &'a String>) -> bool {
    let wanted = typed.trim().to_lowercase();
    wanted.is_empty() || texts.into_iter().any(|text| text.to_lowercase().contains(&wanted))
}

/// A callback can keep indexes, where it could not keep references to the items.
pub fn indexes_where<T>(items: &[T], is_wanted: impl Fn(&T) -> bool) -> Vec<usize> {
    (0..items.len()).filter(|index| is_wanted(&items[*index])).collect()
}

#[derive(PartialEq, Properties)]
pub struct FilterProps {
    pub label: AttrValue,
    pub value: String,
    pub on_change: Callback<String>,
}

#[component]
pub fn Filter(FilterProps { label, value, on_change }: &FilterProps) -> Html {
    let oninput = on_change.reform(|event: InputEvent| input_value(&event));
    html! {
        <label>
            <span>{ label }</span>
            <input type="search" value={value.clone()} {oninput} />
        </label>
    }
}

#[derive(PartialEq, Properties)]
pub struct PagesProps {
    pub count: usize,
    /// The list says this when there is nothing to show.
    pub if_none: AttrValue,
    /// This draws the items in a range.
    pub draw: Callback<Range<usize>, Html>,
}

/// The list starts again from the first page when it is given another `key`.
#[component]
pub fn Pages(PagesProps { count, if_none, draw }: &PagesProps) -> Html {
    let top = use_node_ref();
    let chosen_page = use_state(|| 0);
    let last_page = count.saturating_sub(1) / PER_PAGE;
    let page = last_page.min(*chosen_page);
    let start = page * PER_PAGE;
    let end = (start + PER_PAGE).min(*count);
    let on_turn = {
        let top = top.clone();
        Callback::from(move |page| {
            chosen_page.set(page);
            if let Some(top) = top.cast::<Element>() {
                top.scroll_into_view();
            }
        })
    };
    html! {
        <div ref={&top}>
            if *count == 0 {
                <p>{ if_none }</p>
            }
            { draw.emit(start..end) }
            if last_page > 0 {
                <div class="controls">
                    { turn_button("Previous", page, page.saturating_sub(1), &on_turn) }
                    <span>{ format!("{} to {end} of {count}", start + 1) }</span>
                    { turn_button("Next", page, last_page.min(page + 1), &on_turn) }
                </div>
            }
        </div>
    }
}

fn turn_button(label: &'static str, from: usize, to: usize, on_turn: &Callback<usize>) -> Html {
    // A button that is really disabled would drop the focus on the last turn.
    let disabled = (to == from).to_string();
    let onclick = on_turn.reform(move |_| to);
    html! { <button type="button" aria-disabled={disabled} {onclick}>{ label }</button> }
}
