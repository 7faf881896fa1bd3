//! A term in the words, and its meaning, which opens over the foot of the picture.

use gloo_events::EventListener;
use stories::glossary::Term;
use wasm_bindgen::JsCast;
use web_sys::{Element, KeyboardEvent};
use yew::prelude::{
    Callback, Html, MouseEvent, PointerEvent, Properties, TargetCast, component, html,
    use_effect_with,
};

use crate::ui::browser::focus_in_place;

/// Opens a term's meaning, or with `None` closes it.
pub type OnTerm = Callback<Option<&'static Term>>;

/// It opens when the pointer moves on it, so words that appear under a resting one open nothing.
pub fn term_button(words: &str, term: &'static Term, on_term: &OnTerm) -> Html {
    let onclick = on_term.reform(move |event: MouseEvent| {
        // Safari would not focus it, and it is losing the focus that closes it after a tap.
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
        let entered = event.related_target().and_then(|target| target.dyn_into::<Element>().ok());
        let within = entered.and_then(|entered| entered.closest(".words, .meaning").ok()?);
        // A finger leaves whenever it is lifted.
        if within.is_none() && event.pointer_type() != "touch" {
            on_term.emit(None);
        }
    })
}

#[derive(PartialEq, Properties)]
pub struct MeaningProps {
    pub term: &'static Term,
    pub on_term: OnTerm,
}

#[component]
pub fn Meaning(MeaningProps { term, on_term }: &MeaningProps) -> Html {
    // A pointer can open it while the focus is outside the player.
    use_effect_with(on_term.clone(), |on_term| {
        let on_term = on_term.clone();
        let listener = EventListener::new(&gloo_utils::document(), "keydown", move |event| {
            if event.dyn_ref::<KeyboardEvent>().is_some_and(|event| event.key() == "Escape") {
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
