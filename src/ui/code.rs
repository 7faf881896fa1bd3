//! Backticks in a message, as code.

use yew::prelude::{Html, html};

/// Sets what is between backticks as code. A message also quotes the reader's text, so its
/// brackets and backslashes are no markup, and a backtick without a partner stays.
pub fn with_code(sentence: &str) -> Html {
    let mut parts = Vec::new();
    let mut rest = sentence;
    while let Some((before, after)) = rest.split_once('`')
        && let Some((code, after)) = after.split_once('`')
    {
        parts.push(html! { <>{ before }<code>{ code }</code></> });
        rest = after;
    }
    html! { <>{ for parts }{ rest }</> }
}
