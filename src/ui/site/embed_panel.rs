//! The form that writes a snippet.

use web_sys::HtmlTextAreaElement;
use yew::platform::spawn_local;
use yew::prelude::{
    Callback, Html, Properties, UseStateSetter, component, html, use_node_ref, use_state,
};

use super::snippet::Choices;
use crate::ui::browser::copy;

#[derive(PartialEq, Properties)]
pub struct EmbedPanelProps {
    /// This returns the snippet for a set of choices.
    pub write: Callback<Choices, String>,
    pub offers_frame: bool,
}

/// This is the snippet that Copy was last pressed on.
struct LastCopy {
    snippet: String,
    worked: bool,
}

#[component]
pub fn EmbedPanel(EmbedPanelProps { write, offers_frame }: &EmbedPanelProps) -> Html {
    let choices = use_state(Choices::default);
    let last_copy = use_state(|| None::<LastCopy>);
    let field = use_node_ref();

    let text = write.emit(*choices);
    let status = match last_copy.as_ref().filter(|last| last.snippet == text) {
        Some(LastCopy { worked: true, .. }) => "Copied",
        Some(LastCopy { worked: false, .. }) => "Selected: copy it with your keyboard",
        None => "",
    };
    let on_copy = {
        let snippet = text.clone();
        let field = field.clone();
        let last_copy = last_copy.setter();
        move |_| {
            if let Some(field) = field.cast::<HtmlTextAreaElement>() {
                field.select();
            }
            spawn_local(copy_snippet(snippet.clone(), last_copy.clone()));
        }
    };
    let option = |kind: &'static str, label: &'static str, checked: bool, chosen: Choices| {
        let choices = choices.setter();
        html! {
            <label>
                <input type={kind} name={kind} {checked} onchange={move |_| choices.set(chosen)} />
                { label }
            </label>
        }
    };
    let now = *choices;
    let Choices { iframe, compact, autoplay, looping } = now;
    html! {
        <form aria-label="Embed">
            <div class="row" hidden={!offers_frame}>
                { option("radio", "Script and tag", !iframe, Choices { iframe: false, ..now }) }
                { option("radio", "iframe", iframe, Choices { iframe: true, ..now }) }
            </div>
            <div class="row">
                { option("checkbox", "Compact", compact, Choices { compact: !compact, ..now }) }
                { option("checkbox", "Autoplay", autoplay, Choices { autoplay: !autoplay, ..now }) }
                { option("checkbox", "Loop", looping, Choices { looping: !looping, ..now }) }
            </div>
            <textarea ref={field} aria-label="Snippet" rows="5" readonly=true value={text} />
            <div class="row">
                <button type="button" onclick={on_copy}>{ "Copy" }</button>
                <span role="status">{ status }</span>
            </div>
            <p class="note">
                { "This loads the player from this site. For a script on another site's page, this \
                   one must send Access-Control-Allow-Origin, as scripts/serve and GitHub Pages \
                   do. To depend on no one, copy the site's folder into your own and change the \
                   addresses." }
            </p>
        </form>
    }
}

async fn copy_snippet(snippet: String, last_copy: UseStateSetter<Option<LastCopy>>) {
    let worked = copy(&snippet).await;
    last_copy.set(Some(LastCopy { snippet, worked }));
}
