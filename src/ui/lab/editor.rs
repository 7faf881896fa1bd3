//! The text, with its line numbers and its error.

use std::rc::Rc;

use import::scenario::Error;
use web_sys::{Element, HtmlTextAreaElement};
use yew::prelude::{
    AttrValue, Callback, Html, InputEvent, Properties, TargetCast, component, html, use_effect,
    use_node_ref,
};

use crate::ui::same::Same;

#[derive(PartialEq, Properties)]
pub struct EditorProps {
    pub text: AttrValue,
    pub error: Option<Same<Rc<Error>>>,
    pub on_edit: Callback<String>,
}

#[component]
pub fn Editor(EditorProps { text, error, on_edit }: &EditorProps) -> Html {
    let (field, gutter) = (use_node_ref(), use_node_ref());
    let follow = {
        let (field, gutter) = (field.clone(), gutter.clone());
        move || {
            if let Some((field, gutter)) = field.cast::<Element>().zip(gutter.cast::<Element>()) {
                gutter.set_scroll_top(field.scroll_top());
            }
        }
    };
    use_effect(follow.clone());
    let oninput = on_edit
        .reform(|event: InputEvent| event.target_unchecked_into::<HtmlTextAreaElement>().value());
    let line = error.as_ref().and_then(|error| error.at_line());
    let go_to = |line| {
        let field = field.clone();
        move |_| field.cast().iter().for_each(|field| select_line(field, line))
    };
    html! {
        <div class="editor">
            <div class="sheet">
                <pre ref={gutter} aria-hidden="true">
                    <Numbers count={text.matches('\n').count() + 1} marked={line} />
                </pre>
                <textarea ref={&field} aria-label="Scenario" aria-describedby="lab-error" wrap="off"
                    aria-invalid={error.is_some().to_string()} spellcheck="false"
                    autocapitalize="off" autocomplete="off" autocorrect="off"
                    value={text} {oninput} onscroll={move |_| follow()} />
            </div>
            <div id="lab-error" class="problem" role="status">
                if let Some(error) = error {
                    if let Some(line) = line {
                        <button onclick={go_to(line)}>{ format!("Line {line}") }</button>
                    }
                    <p>{ error.sentence() }</p>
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

/// From 1. The browser counts in UTF-16, and does not scroll to a selection by itself.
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
