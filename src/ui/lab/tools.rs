//! The row of buttons above the text, and the panel that Share or Embed opens under it.

use yew::prelude::{AttrValue, Callback, Html, Properties, component, html, use_state};

use super::jobs::Workers;
use super::sharing::{ShareAs, Sharing};

#[derive(Clone)]
struct Panel {
    form: ShareAs,
    text: AttrValue,
}

#[derive(PartialEq, Properties)]
pub struct ToolsProps {
    pub text: AttrValue,
    pub on_download: Callback<String>,
    pub workers: Workers,
    pub children: Html,
}

#[component]
pub fn Tools(ToolsProps { text, on_download, workers, children }: &ToolsProps) -> Html {
    let panel = use_state(|| None::<Panel>);
    // The panel closes when the text changes, so that it never offers an older one.
    let open_form = match &*panel {
        Some(panel) if panel.text == *text => Some(panel.form),
        _ => None,
    };
    let set_panel = panel.setter().to_callback();
    let toggle = |label: &'static str, form: ShareAs| {
        let is_open = open_form == Some(form);
        let next = if is_open { None } else { Some(Panel { form, text: text.clone() }) };
        let onclick = set_panel.reform(move |_| next.clone());
        html! { <button aria-expanded={is_open.to_string()} {onclick}>{ label }</button> }
    };
    let download = {
        let text = text.clone();
        on_download.reform(move |_| text.to_string())
    };
    let on_cancel = set_panel.reform(|()| None);
    html! {
        <div class="tools">
            <div class="row">
                { children.clone() }
                <span class="gap" />
                { toggle("Share", ShareAs::Link) }
                { toggle("Embed", ShareAs::Snippet) }
                <button onclick={download}>{ "Download" }</button>
            </div>
            if let Some(form) = open_form {
                <Sharing {form} {text} workers={workers.clone()} {on_cancel} />
            }
        </div>
    }
}
