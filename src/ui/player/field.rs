//! One setting in the form.

use stories::{Choice, Setting, SettingKind, Settings};
use web_sys::{Event, InputEvent};
use yew::prelude::{Callback, Html, Properties, UseStateHandle, component, html, use_state};

use super::select::{Select, SelectOption};
use crate::ui::browser::input_value;

#[derive(PartialEq, Properties)]
pub struct FieldProps {
    pub setting: &'static Setting,
    pub settings: Settings,
    pub remarks: Vec<String>,
    pub on_change: Callback<Settings>,
}

/// This is what the reader has typed and the story has not taken.
struct Draft {
    text: String,
    /// This says why the text was refused, once the reader has finished with it.
    error: Option<String>,
}

/// A typed value counts on Enter or on leaving the field, so that no part of one is ever applied.
#[component]
pub fn Field(FieldProps { setting, settings, remarks, on_change }: &FieldProps) -> Html {
    let name = setting.name;
    let draft = use_state(|| None::<Draft>);
    let commit = {
        let draft = draft.clone();
        let settings = settings.clone();
        let on_change = on_change.clone();
        Callback::from(move |text: String| {
            let mut changed = settings.clone();
            match changed.set(name, &text) {
                Ok(()) => draft.set(None),
                Err(error) => draft.set(Some(Draft { text, error: Some(error.with_label()) })),
            }
            if changed != settings {
                on_change.emit(changed);
            }
        })
    };
    let control = Control { setting, settings, draft, commit };
    html! {
        <div class="field">
            <label for={name}>{ setting.label }</label>
            { control.view() }
            if let Some(error) = control.error() {
                <p id={control.error_id()} class="error" role="alert">{ error }</p>
            }
            for remark in remarks {
                <p class="remark" role="status">{ remark }</p>
            }
        </div>
    }
}

/// This is the part of a field that takes the value. Each kind of setting has its own.
struct Control<'a> {
    setting: &'static Setting,
    settings: &'a Settings,
    draft: UseStateHandle<Option<Draft>>,
    commit: Callback<String>,
}

impl Control<'_> {
    fn view(&self) -> Html {
        match self.setting.kind {
            SettingKind::Choice(choices) => self.choice_list(choices),
            SettingKind::Count { min, max, words } => self.stepper(min, max, words),
            SettingKind::Length { .. } | SettingKind::Times { .. } => {
                self.text_input(self.times_text(), "text")
            }
        }
    }

    fn value(&self) -> String {
        self.settings.text(self.setting.name).to_owned()
    }

    fn error(&self) -> Option<String> {
        self.draft.as_ref()?.error.clone()
    }

    fn error_id(&self) -> String {
        format!("{}-error", self.setting.name)
    }

    fn times_text(&self) -> String {
        let times = self.settings.times(self.setting.name);
        let times: Vec<_> = times.map(|time| time.to_string()).collect();
        if times.is_empty() { self.value() } else { times.join(", ") }
    }

    fn choice_list(&self, choices: &[Choice]) -> Html {
        let mut options = Vec::new();
        for choice in choices {
            options.push(SelectOption { value: choice.name.into(), label: choice.label.into() });
        }
        let value = self.value();
        html! {
            <Select id={self.setting.name} {options} {value} on_change={&self.commit} />
        }
    }

    fn stepper(&self, min: i32, max: i32, presets: &[(&str, i32)]) -> Html {
        let label = self.setting.label;
        let count = self.settings.count(self.setting.name) as i32;
        let decrease = self.commit.reform(move |_| (count - 1).clamp(min, max).to_string());
        let increase = self.commit.reform(move |_| (count + 1).clamp(min, max).to_string());
        html! {
            <>
                <div class="stepper">
                    <button aria-label={format!("Decrease {label}")} onclick={decrease}>
                        { "−" }
                    </button>
                    { self.text_input(count.to_string(), "numeric") }
                    <button aria-label={format!("Increase {label}")} onclick={increase}>
                        { "+" }
                    </button>
                </div>
                if !presets.is_empty() {
                    <Select
                        class="presets"
                        label={format!("Presets for {label}")}
                        options={preset_options(presets, count)}
                        value={self.value()}
                        on_change={&self.commit}
                    />
                }
            </>
        }
    }

    fn text_input(&self, accepted_text: String, inputmode: &'static str) -> Html {
        let value = match self.draft.as_ref() {
            Some(draft) => draft.text.clone(),
            None => accepted_text,
        };
        let is_invalid = self.error().is_some();
        let described_by = if is_invalid { Some(self.error_id()) } else { None };
        let draft = self.draft.setter();
        let oninput = move |event: InputEvent| {
            draft.set(Some(Draft { text: input_value(&event), error: None }));
        };
        let onchange = self.commit.reform(|event: Event| input_value(&event));
        html! {
            <input
                id={self.setting.name}
                {value}
                {inputmode}
                autocomplete="off"
                enterkeyhint="done"
                aria-invalid={is_invalid.to_string()}
                aria-describedby={described_by}
                {oninput}
                {onchange}
            />
        }
    }
}

/// The first option stands for a number of the reader's own.
fn preset_options(presets: &[(&str, i32)], count: i32) -> Vec<SelectOption> {
    let mut options = vec![SelectOption { value: count.to_string(), label: "Presets".into() }];
    for (name, number) in presets {
        options.push(SelectOption { value: name.to_string(), label: format!("{name} ({number})") });
    }
    options
}
