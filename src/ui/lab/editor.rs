//! The text, with its line numbers and its error.

use web_sys::{Element, HtmlTextAreaElement};
use yew::prelude::{
    AttrValue, Callback, Html, InputEvent, Properties, TargetCast, component, html, use_effect,
    use_node_ref,
};

use super::worker::Mistake;
use crate::ui::code::with_code;

#[derive(PartialEq, Properties)]
pub struct EditorProps {
    pub text: AttrValue,
    pub mistake: Option<Mistake>,
    /// This says what the mistake means for the picture.
    pub consequence: Option<&'static str>,
    pub on_edit: Callback<String>,
}

#[component]
pub fn Editor(EditorProps { text, mistake, consequence, on_edit }: &EditorProps) -> Html {
    let field = use_node_ref();
    let gutter = use_node_ref();
    let scroll_gutter = {
        let field = field.clone();
        let gutter = gutter.clone();
        move || {
            if let Some(field) = field.cast::<Element>()
                && let Some(gutter) = gutter.cast::<Element>()
            {
                gutter.set_scroll_top(field.scroll_top());
            }
        }
    };
    use_effect(scroll_gutter.clone());
    let oninput = on_edit
        .reform(|event: InputEvent| event.target_unchecked_into::<HtmlTextAreaElement>().value());
    let line = mistake.as_ref().and_then(|mistake| mistake.line);
    let go_to_line = {
        let field = field.clone();
        move |_| {
            if let Some((field, line)) = field.cast().zip(line) {
                select_line(&field, line);
            }
        }
    };
    html! {
        <div class="editor">
            <div class="sheet">
                <pre ref={gutter} aria-hidden="true">
                    <Numbers count={text.matches('\n').count() + 1} marked={line} />
                </pre>
                <textarea ref={&field} aria-label="Scenario" aria-describedby="lab-error" wrap="off"
                    aria-invalid={mistake.is_some().to_string()} spellcheck="false"
                    autocapitalize="off" autocomplete="off" autocorrect="off"
                    value={text} {oninput} onscroll={move |_| scroll_gutter()} />
            </div>
            <div id="lab-error" class="problem" role="status">
                if let Some(mistake) = mistake {
                    if let Some(line) = line {
                        <button onclick={go_to_line}>{ format!("Line {line}") }</button>
                    }
                    <p>
                        { with_code(&mistake.sentence) }
                        if let Some(consequence) = consequence {
                            <span class="consequence">{ " " }{ *consequence }</span>
                        }
                    </p>
                }
            </div>
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct NumbersProps {
    count: usize,
    marked: Option<usize>,
}

#[component]
fn Numbers(&NumbersProps { count, marked }: &NumbersProps) -> Html {
    let numbers = |from, to| (from..=to).map(|line: usize| format!("{line}\n")).collect::<String>();
    match marked.filter(|line| (1..=count).contains(line)) {
        Some(line) => html! {
            <>{ numbers(1, line - 1) }<mark>{ line }</mark>{ "\n" }{ numbers(line + 1, count) }</>
        },
        None => numbers(1, count).into(),
    }
}

/// Lines count from 1. The browser counts in UTF-16, and does not scroll to a selection by itself.
fn select_line(field: &HtmlTextAreaElement, line: usize) {
    let text = field.value();
    let lengths: Vec<_> = text.split('\n').map(|line| line.encode_utf16().count() as u32).collect();
    let index = line.clamp(1, lengths.len()) - 1;
    let start = lengths[..index].iter().map(|length| length + 1).sum();
    _ = field.focus();
    _ = field.set_selection_range(start, start + lengths[index]);
    let top = f64::from(field.scroll_height()) * index as f64 / lengths.len() as f64;
    field.set_scroll_top(top as i32 - field.client_height() / 2);
}
