//! A term in the words, and its meaning, which opens over the foot of the picture.

use gloo_events::EventListener;
use stories::glossary::Term;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, KeyboardEvent};
use yew::prelude::{
    Callback, Html, MouseEvent, PointerEvent, Properties, TargetCast, component, html,
    use_effect_with,
};

use crate::ui::browser::focus_in_place;

/// This opens a term's meaning, or with `None` closes it.
pub type OnTerm = Callback<Option<&'static Term>>;

/// The meaning opens only when the pointer moves, so words that appear under it open nothing.
pub fn term_button(words: &str, term: &'static Term, on_term: &OnTerm) -> Html {
    let onclick = on_term.reform(move |event: MouseEvent| {
        // After a tap, the meaning closes when the button loses the focus. Safari would not give
        // it the focus to begin with.
        focus_in_place(&event.target_unchecked_into());
        Some(term)
    });
    html! {
        <button class="term" aria-description={term.meaning}
            onmousemove={on_term.reform(move |_| Some(term))}
            {onclick}
            onfocus={on_term.reform(move |_| Some(term))}
            onblur={on_term.reform(|_| None)}>
            { words }
        </button>
    }
}

/// The pointer can cross the words to the meaning, which closes once it has left both.
pub fn on_leave(on_term: &OnTerm) -> Callback<PointerEvent> {
    let on_term = on_term.clone();
    Callback::from(move |event: PointerEvent| {
        // A finger leaves whenever it is lifted.
        if event.pointer_type() != "touch" && !enters_words_or_meaning(&event) {
            on_term.emit(None);
        }
    })
}

fn enters_words_or_meaning(event: &PointerEvent) -> bool {
    let Some(entered) = event.related_target() else { return false };
    let Some(element) = entered.dyn_ref::<Element>() else { return false };
    matches!(element.closest(".words, .meaning"), Ok(Some(_)))
}

fn is_escape(event: &Event) -> bool {
    event.dyn_ref::<KeyboardEvent>().is_some_and(|event| event.key() == "Escape")
}

#[derive(PartialEq, Properties)]
pub struct MeaningProps {
    pub term: &'static Term,
    pub on_term: OnTerm,
}

#[component]
pub fn Meaning(MeaningProps { term, on_term }: &MeaningProps) -> Html {
    // The whole document listens, as a pointer can open this while the focus is outside the player.
    use_effect_with(on_term.clone(), |on_term| {
        let on_term = on_term.clone();
        let listener = EventListener::new(&gloo_utils::document(), "keydown", move |event| {
            if is_escape(event) {
                on_term.emit(None);
            }
        });
        move || drop(listener)
    });
    html! {
        <div class="meaning" role="tooltip" onpointerleave={on_leave(on_term)}
            onclick={on_term.reform(|_| None)}>
            <p><dfn>{ term.name() }</dfn>{ " " }{ term.meaning }</p>
        </div>
    }
}
