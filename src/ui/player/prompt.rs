//! The prompt: a command line with completion, under what the commands so far have printed.

use std::rc::Rc;

use model::cluster::Name;
use model::sim::Trace;
use player::{Exchange, Input, Player, complete, completions};
use web_sys::{HtmlElement, HtmlInputElement, InputEvent, KeyboardEvent, SubmitEvent};
use yew::prelude::{
    Callback, Html, MouseEvent, NodeRef, Properties, TargetCast, classes, component, html,
    use_effect_with, use_mut_ref, use_node_ref,
};

use super::whole_second;
use crate::ui::browser::focus_in_place;
use crate::ui::same::Same;

/// Typing more narrows them down.
const MOST_COMPLETIONS: usize = 20;
/// Of one command's output.
const MOST_LINES: usize = 300;

pub fn prompt(player: &Player, on_input: &Callback<Input>) -> Html {
    let Some(sandbox) = &player.sandbox else { return Html::default() };
    html! {
        <div class="terminal" part="desk">
            <Scrollback exchanges={sandbox.exchanges()} />
            <CommandLine
                draft={player.draft.clone()}
                trace={Same(sandbox.trace().clone())}
                state={whole_second(player).state}
                namespace={sandbox.namespace()}
                {on_input}
            />
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct ScrollbackProps {
    exchanges: Vec<Exchange>,
}

#[component]
fn Scrollback(ScrollbackProps { exchanges }: &ScrollbackProps) -> Html {
    let output = use_node_ref();
    use_effect_with((output.clone(), exchanges.last().cloned()), |(output, _)| {
        if let Some(output) = output.cast::<HtmlElement>() {
            output.set_scroll_left(0);
            output.set_scroll_top(output.scroll_height());
        }
    });
    let is_empty = exchanges.is_empty();
    html! {
        <div ref={output} class={classes!("output", is_empty.then_some("unseen"))} role="log"
            tabindex={(!is_empty).then_some("0")} aria-label="Output of your commands">
            { for exchanges.iter().map(exchange) }
        </div>
    }
}

fn exchange(Exchange { command, lines, succeeded, .. }: &Exchange) -> Html {
    let (shown, left_out) = lines.split_at(lines.len().min(MOST_LINES));
    // A table keeps its columns, but a sentence is better wrapped than scrolled.
    let line = |line: &String| {
        let is_prose = !line.contains("  ") || line.len() > 120;
        html! { <pre class={classes!(is_prose.then_some("prose"))}>{ line }{ "\n" }</pre> }
    };
    html! {
        <section class={classes!((*succeeded == Some(false)).then_some("failed"))}>
            <pre class="prose typed">{ format!("$ {command}") }</pre>
            { for shown.iter().map(line) }
            if !left_out.is_empty() {
                <pre>{ format!("({} more lines are not shown)", left_out.len()) }</pre>
            }
            if succeeded.is_none() {
                <pre class="prose running">{ "(still running: Play lets time pass)" }</pre>
            }
        </section>
    }
}

#[derive(PartialEq, Properties)]
struct CommandLineProps {
    draft: String,
    trace: Same<Rc<Trace>>,
    state: usize,
    namespace: Name,
    on_input: Callback<Input>,
}

/// What has been entered, and how far back in that the arrow keys have gone.
#[derive(Default)]
struct History {
    entered: Vec<String>,
    back: usize,
    /// What was being typed before the first press.
    unfinished: String,
}

impl History {
    fn recall(&mut self, draft: &str, earlier: bool) -> Option<String> {
        let back = if earlier { self.back + 1 } else { self.back.checked_sub(1)? };
        let index = self.entered.len().checked_sub(back)?;
        if std::mem::replace(&mut self.back, back) == 0 {
            self.unfinished = draft.into();
        }
        Some(self.entered.get(index).unwrap_or(&self.unfinished).clone())
    }
}

#[component]
fn CommandLine(props: &CommandLineProps) -> Html {
    let CommandLineProps { draft, trace, state, namespace, on_input } = props;
    let (field, history) = (use_node_ref(), use_mut_ref(History::default));
    let words = completions(draft, &trace.states[*state].cluster, *namespace);
    // With no word begun, Tab must still lead out of the field.
    let has_begun = !draft.is_empty() && !draft.ends_with(' ');
    let on_tab = words.first().filter(|_| has_begun).map(|word| complete(draft, word));
    let onkeydown = {
        let (draft, history, on_input) = (draft.clone(), history.clone(), on_input.clone());
        move |event: KeyboardEvent| {
            let text = match event.key().as_str() {
                "Tab" if !event.shift_key() => on_tab.clone(),
                "ArrowUp" => history.borrow_mut().recall(&draft, true),
                "ArrowDown" => history.borrow_mut().recall(&draft, false),
                _ => None,
            };
            if let Some(text) = text {
                event.prevent_default();
                on_input.emit(Input::Type(text));
            }
        }
    };
    let onsubmit = on_input.reform({
        let draft = draft.clone();
        move |event: SubmitEvent| {
            event.prevent_default();
            let mut history = history.borrow_mut();
            history.entered.extend(Some(draft.clone()).filter(|it| !it.trim().is_empty()));
            history.back = 0;
            Input::Submit
        }
    });
    let oninput = on_input.reform(|event: InputEvent| {
        Input::Type(event.target_unchecked_into::<HtmlInputElement>().value())
    });
    html! {
        <form {onsubmit}>
            <div class="line">
                <span aria-hidden="true">{ "$" }</span>
                <input ref={&field} value={draft.clone()} aria-label="Command"
                    placeholder="kubectl get pods" autocomplete="off" autocapitalize="none"
                    autocorrect="off" spellcheck="false" enterkeyhint="send" {oninput} {onkeydown} />
                <button type="submit">{ "Run" }</button>
            </div>
            <div class="completions" role="group" aria-label="Completions">
                for word in words.iter().take(MOST_COMPLETIONS) {
                    { completion(word, complete(draft, word), &field, on_input) }
                }
            </div>
        </form>
    }
}

/// For a pointer: a keyboard has Tab. The focus stays in the field, and so does a phone's keyboard.
fn completion(word: &str, text: String, field: &NodeRef, on_input: &Callback<Input>) -> Html {
    let field = field.clone();
    let onclick = on_input.reform(move |_| {
        field.cast::<HtmlElement>().iter().for_each(focus_in_place);
        Input::Type(text.clone())
    });
    let onmousedown = |event: MouseEvent| event.prevent_default();
    html! { <button type="button" tabindex="-1" {onclick} {onmousedown}>{ word }</button> }
}
