//! One setting in the form.

use stories::{Kind, Setting, Settings};
use web_sys::{Event, HtmlInputElement, InputEvent};
use yew::prelude::{Callback, Html, Properties, TargetCast, component, html, use_state};

use super::select::Select;

#[derive(PartialEq, Properties)]
pub struct FieldProps {
    pub setting: &'static Setting,
    pub settings: Settings,
    pub remarks: Vec<String>,
    pub on_change: Callback<Settings>,
}

/// What the reader has typed and the story has not taken.
struct Draft {
    text: String,
    /// Why it was refused, once the reader has finished with it.
    error: Option<String>,
}

/// A typed value counts on Enter or on leaving the field, so that no part of one is ever applied.
#[component]
pub fn Field(FieldProps { setting, settings, remarks, on_change }: &FieldProps) -> Html {
    let Setting { name, label, kind, .. } = **setting;
    let draft = use_state(|| None::<Draft>);
    let commit = {
        let (draft, settings, on_change) = (draft.clone(), settings.clone(), on_change.clone());
        Callback::from(move |text: String| {
            let mut changed = settings.clone();
            let error = changed.set(name, &text).err().map(|error| error.with_label());
            draft.set(error.map(|error| Draft { text, error: Some(error) }));
            if changed != settings {
                on_change.emit(changed);
            }
        })
    };
    let error = draft.as_ref().and_then(|draft| draft.error.clone());
    let error_id = format!("{name}-error");
    let text_input = |value: String, inputmode: &'static str| {
        let typed = |event: &Event| event.target_unchecked_into::<HtmlInputElement>().value();
        let setter = draft.setter();
        let oninput =
            move |event: InputEvent| setter.set(Some(Draft { text: typed(&event), error: None }));
        html! {
            <input
                id={name}
                value={draft.as_ref().map_or(value, |draft| draft.text.clone())}
                {inputmode}
                autocomplete="off"
                enterkeyhint="done"
                aria-invalid={error.is_some().to_string()}
                aria-describedby={error.as_ref().map(|_| error_id.clone())}
                {oninput}
                onchange={commit.reform(move |event: Event| typed(&event))}
            />
        }
    };
    let value = settings.text(name).to_owned();
    let control = match kind {
        Kind::Choice(choices) => {
            let options = choices.iter().map(|choice| (choice.name.into(), choice.label.into()));
            let options: Vec<_> = options.collect();
            html! { <Select id={name} {options} {value} on_change={&commit} /> }
        }
        Kind::Count { min, max, words } => {
            let count = settings.count(name) as i32;
            let nudge = |verb, sign: &'static str, by: i32| {
                let onclick = commit.reform(move |_| (count + by).clamp(min, max).to_string());
                html! { <button aria-label={format!("{verb} {label}")} {onclick}>{ sign }</button> }
            };
            html! {
                <>
                    <div class="stepper">
                        { nudge("Decrease", "−", -1) }
                        { text_input(count.to_string(), "numeric") }
                        { nudge("Increase", "+", 1) }
                    </div>
                    if !words.is_empty() {
                        <Select class="presets" label={format!("Presets for {label}")}
                            options={presets(words, count)} {value} on_change={&commit} />
                    }
                </>
            }
        }
        Kind::Length { .. } | Kind::Times { .. } => {
            let times: Vec<_> = settings.times(name).map(|time| time.to_string()).collect();
            text_input(if times.is_empty() { value } else { times.join(", ") }, "text")
        }
    };
    html! {
        <div class="field">
            <label for={name}>{ label }</label>
            { control }
            if let Some(error) = &error {
                <p id={error_id.clone()} class="error" role="alert">{ error }</p>
            }
            for remark in remarks {
                <p class="remark" role="status">{ remark }</p>
            }
        </div>
    }
}

/// The first option stands for a number of the reader's own.
fn presets(words: &[(&str, i32)], count: i32) -> Vec<(String, String)> {
    let named = words.iter().map(|(word, number)| (word.to_string(), format!("{word} ({number})")));
    [(count.to_string(), "Presets".into())].into_iter().chain(named).collect()
}
