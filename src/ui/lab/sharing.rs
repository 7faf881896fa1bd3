//! What Share and Embed open. Both pass on only what the model reads.

use std::rc::Rc;

use import::scenario::share::Stripped;
use model::phrases::escape;
use web_sys::HtmlInputElement;
use yew::platform::spawn_local;
use yew::prelude::{
    AttrValue, Callback, FocusEvent, Html, Properties, TargetCast, component, html,
    use_effect_with, use_memo, use_state,
};

use super::FILE_NAME;
use crate::ui::browser::copy;
use crate::ui::site::address::folder;
use crate::ui::site::embed_panel::EmbedPanel;
use crate::ui::site::snippet::{Choices, loader};

/// Many chat and mail programs cut a longer link.
const LONG_LINK: usize = 8000;

#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    Link,
    Snippet,
}

#[derive(PartialEq, Properties)]
pub struct SharingProps {
    pub way: Way,
    pub text: AttrValue,
}

#[component]
pub fn Sharing(SharingProps { way, text }: &SharingProps) -> Html {
    let stripped = use_memo(text.clone(), |text| Stripped::of(FILE_NAME, text).map(Rc::new));
    let stripped = match &*stripped {
        Ok(stripped) => stripped.clone(),
        Err(error) => {
            let message = format!("Only a scenario with no error can be passed on. {error}");
            return html! { <div class="problem" role="alert"><p>{ message }</p></div> };
        }
    };
    let write = {
        let stripped = stripped.clone();
        Callback::from(move |choices| snippet(&stripped, choices))
    };
    html! {
        <div class="sharing">
            if *way == Way::Link {
                <SharedLink url={link(&stripped)} />
            } else {
                <EmbedPanel {write} offers_frame=false />
            }
            if !stripped.plays_alike {
                <p class="note" role="alert">
                    { "Without what is left out, this copy plays differently. Open it before you pass it on." }
                </p>
            }
            <details class="note">
                <summary>
                    { "It holds your words, names, labels and images, and no Secret, ConfigMap, \
                       environment, arguments or comments. Show it all" }
                </summary>
                <pre tabindex="0">{ &stripped.yaml }</pre>
            </details>
        </div>
    }
}

fn link(stripped: &Stripped) -> String {
    format!("{}index.html?view=lab#{}", folder(), stripped.fragment())
}

/// Without the `div`, some Markdown processors take the script out of the element.
fn snippet(stripped: &Stripped, choices: Choices) -> String {
    let flags: String = choices.flags().map(|flag| format!(" {flag}")).collect();
    format!(
        r#"{}
<div><stuckpod-player{flags}>
<script type="text/yaml">
{}</script>
</stuckpod-player></div>"#,
        loader(&escape(&folder())),
        stripped.in_script()
    )
}

#[derive(PartialEq, Properties)]
struct SharedLinkProps {
    url: AttrValue,
}

#[component]
fn SharedLink(SharedLinkProps { url }: &SharedLinkProps) -> Html {
    let is_copied = use_state(|| false);
    use_effect_with(url.clone(), {
        let is_copied = is_copied.setter();
        move |url| {
            let url = url.clone();
            spawn_local(async move { is_copied.set(copy(&url).await) });
        }
    });
    let onfocus = |event: FocusEvent| event.target_unchecked_into::<HtmlInputElement>().select();
    html! {
        <>
            <label class="link">
                <span role="status">{ if *is_copied { "Link copied" } else { "Copy this link" } }</span>
                <input readonly=true value={url} {onfocus} />
            </label>
            if url.len() > LONG_LINK {
                <p class="note">{ "It is long, and some programs will cut it." }</p>
            }
        </>
    }
}
