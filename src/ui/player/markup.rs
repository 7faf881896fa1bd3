//! A story's marked-up words as HTML.

use scene::Tone;
use stories::glossary::marks;
use stories::words::{Span, spans};
use yew::prelude::{Html, html};

use super::glossary::{OnTerm, term_button};

/// A longer name may not fit a phone's line, so it is allowed to break.
const LONGEST_UNBROKEN: usize = 28;
const PUNCTUATION: [char; 6] = [',', '.', ':', ';', '?', ')'];

/// Returns a paragraph with no colours and no buttons.
pub fn sentence(text: &str) -> Html {
    html! { <p>{ marked_up(text, &[], |_, words| unbroken(words)) }</p> }
}

/// Returns the words of a beat, in which each term is a button that opens its meaning.
pub fn narration(text: &str, subjects: &[(String, Tone)], on_term: &OnTerm) -> Html {
    let marks = marks(text);
    marked_up(text, subjects, |span_index, words| {
        let mut pieces = Vec::new();
        let mut shown_up_to = 0;
        for mark in &marks {
            if mark.span != span_index {
                continue;
            }
            pieces.push(unbroken(&words[shown_up_to..mark.bytes.start]));
            let button = term_button(&words[mark.bytes.clone()], mark.term, on_term);
            // A line can break after any button, so the punctuation is kept together with it.
            let punctuation = leading_punctuation(&words[mark.bytes.end..]);
            pieces.push(html! { <span class="whole">{ button }{ punctuation }</span> });
            shown_up_to = mark.bytes.end + punctuation.len();
        }
        html! { <>{ for pieces }{ unbroken(&words[shown_up_to..]) }</> }
    })
}

fn leading_punctuation(words: &str) -> &str {
    let rest = words.trim_start_matches(PUNCTUATION);
    &words[..words.len() - rest.len()]
}

/// A mention takes the colour that its subject has in the picture. `show` is given each span's
/// index and words.
fn marked_up(text: &str, subjects: &[(String, Tone)], show: impl Fn(usize, &str) -> Html) -> Html {
    let mut pieces = Vec::new();
    for (index, span) in spans(text).into_iter().enumerate() {
        let piece = match span {
            Span::Plain(words) => show(index, words),
            Span::Code(words) => html! { <code>{ unbroken(words) }</code> },
            Span::Mention { words, subject } => {
                let pictured = subjects.iter().find(|(name, _)| name == subject);
                let class = pictured.map(|(_, tone)| tone.class());
                html! { <b {class}>{ show(index, words) }</b> }
            }
        };
        pieces.push(piece);
    }
    Html::from_iter(pieces)
}

/// Keeps a name such as node-2, or a flag, from being broken at a hyphen.
pub fn unbroken(words: &str) -> Html {
    let mut pieces = Vec::new();
    let mut rest = words;
    while let Some(name) = first_hyphenated_name(rest)
        && let Some((before, after)) = rest.split_once(name)
    {
        pieces.push(html! { <>{ text_node(before) }<span class="whole">{ name }</span></> });
        rest = after;
    }
    html! { <>{ for pieces }{ text_node(rest) }</> }
}

fn first_hyphenated_name(words: &str) -> Option<&str> {
    words.split(' ').find(|word| word.contains('-') && word.len() <= LONGEST_UNBROKEN)
}

/// An empty text gets no node, as Firefox can leave one on the line above, in its mention's colour.
fn text_node(words: &str) -> Html {
    if words.is_empty() { Html::default() } else { words.into() }
}
