//! The prompt: a command line with completion, under what the commands so far have printed.

use std::rc::Rc;

use model::cluster::Name;
use model::sim::Trace;
use player::{Exchange, Input, Player, complete, completions};
use web_sys::{HtmlElement, InputEvent, KeyboardEvent, SubmitEvent};
use yew::prelude::{
    Callback, Html, MouseEvent, NodeRef, Properties, classes, component, html, use_effect_with,
    use_mut_ref, use_node_ref,
};

use super::whole_second;
use crate::ui::browser::{focus_node_in_place, input_value};
use crate::ui::class::class_if;
use crate::ui::same::Same;

/// Typing more narrows the completions down.
const MOST_COMPLETIONS: usize = 20;
/// At most this many lines of one command's output are shown.
const MOST_LINES: usize = 300;
/// A line that is longer than this is not taken for the row of a table.
const LONGEST_ROW: usize = 120;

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
    let class = classes!("output", class_if(exchanges.is_empty(), "unseen"));
    let tabindex = if exchanges.is_empty() { None } else { Some("0") };
    html! {
        <div ref={output} {class} role="log" {tabindex} aria-label="Output of your commands">
            { for exchanges.iter().map(exchange) }
        </div>
    }
}

fn exchange(Exchange { command, lines, succeeded, .. }: &Exchange) -> Html {
    let (shown, left_out) = lines.split_at(lines.len().min(MOST_LINES));
    html! {
        <section class={classes!(class_if(*succeeded == Some(false), "failed"))}>
            <pre class="prose typed">{ format!("$ {command}") }</pre>
            { for shown.iter().map(|line| output_line(line)) }
            if !left_out.is_empty() {
                <pre>{ format!("({} more lines are not shown)", left_out.len()) }</pre>
            }
            if succeeded.is_none() {
                <pre class="prose running">{ "(still running: Play lets time pass)" }</pre>
            }
        </section>
    }
}

/// A table keeps its columns, but a sentence is better wrapped than scrolled.
fn output_line(line: &str) -> Html {
    let is_prose = !line.contains("  ") || line.len() > LONGEST_ROW;
    html! { <pre class={classes!(class_if(is_prose, "prose"))}>{ line }{ "\n" }</pre> }
}

#[derive(PartialEq, Properties)]
struct CommandLineProps {
    draft: String,
    trace: Same<Rc<Trace>>,
    /// This is an index into the trace's states.
    state: usize,
    namespace: Name,
    on_input: Callback<Input>,
}

/// The arrow keys go through these commands, as in a shell.
#[derive(Default)]
struct History {
    entered: Vec<String>,
    /// This is 1 while the newest command is shown, and 0 while none is.
    steps_back: usize,
    /// The reader was typing this before they went back.
    unfinished: String,
}

impl History {
    fn record(&mut self, command: &str) {
        if !command.trim().is_empty() {
            self.entered.push(command.into());
        }
        self.steps_back = 0;
    }

    fn go_back(&mut self, draft: &str) -> Option<String> {
        if self.steps_back == self.entered.len() {
            return None;
        }
        if self.steps_back == 0 {
            self.unfinished = draft.into();
        }
        self.steps_back += 1;
        Some(self.shown())
    }

    fn go_forward(&mut self) -> Option<String> {
        if self.steps_back == 0 {
            return None;
        }
        self.steps_back -= 1;
        Some(self.shown())
    }

    fn shown(&self) -> String {
        let index = self.entered.len() - self.steps_back;
        self.entered.get(index).unwrap_or(&self.unfinished).clone()
    }
}

/// Returns the text that Tab makes of the draft, if Tab is to stay in the field.
fn text_after_tab(draft: &str, completions: &[String]) -> Option<String> {
    let has_begun_a_word = !draft.is_empty() && !draft.ends_with(' ');
    if !has_begun_a_word {
        return None;
    }
    Some(complete(draft, completions.first()?))
}

#[component]
fn CommandLine(props: &CommandLineProps) -> Html {
    let CommandLineProps { draft, trace, state, namespace, on_input } = props;
    let field = use_node_ref();
    let history = use_mut_ref(History::default);
    let words = completions(draft, &trace.states[*state].cluster, *namespace);
    let onkeydown = {
        let after_tab = text_after_tab(draft, &words);
        let draft = draft.clone();
        let history = history.clone();
        let on_input = on_input.clone();
        move |event: KeyboardEvent| {
            let text = match event.key().as_str() {
                "Tab" if !event.shift_key() => after_tab.clone(),
                "ArrowUp" => history.borrow_mut().go_back(&draft),
                "ArrowDown" => history.borrow_mut().go_forward(),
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
            history.borrow_mut().record(&draft);
            Input::Submit
        }
    });
    let oninput = on_input.reform(|event: InputEvent| Input::Type(input_value(&event)));
    html! {
        <form {onsubmit}>
            <div class="line">
                <span aria-hidden="true">{ "$" }</span>
                <input ref={&field} value={draft.clone()} aria-label="Command"
                    placeholder="kubectl get pods" autocomplete="off" autocapitalize="none"
                    autocorrect="off" spellcheck="false" enterkeyhint="send"
                    {oninput} {onkeydown} />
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

/// This button is for a pointer, as a keyboard has Tab. It leaves the focus in the field, so that
/// a phone's keyboard stays open.
fn completion(word: &str, text: String, field: &NodeRef, on_input: &Callback<Input>) -> Html {
    let field = field.clone();
    let onclick = on_input.reform(move |_| {
        focus_node_in_place(&field);
        Input::Type(text.clone())
    });
    let onmousedown = |event: MouseEvent| event.prevent_default();
    html! { <button type="button" tabindex="-1" {onclick} {onmousedown}>{ word }</button> }
}
