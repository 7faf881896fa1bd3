//! The form for a story's settings, and the outcome beside the default's.

use std::rc::Rc;

use model::phrases::plural;
use player::Input;
use stories::{Outcome, Script, Setting, Settings, Story, compare};
use yew::prelude::{Callback, Html, Properties, component, html, use_state};

use super::field::Field;
use crate::ui::same::Same;

#[derive(PartialEq, Properties)]
pub struct WhatIfProps {
    pub story: Same<&'static Story>,
    pub script: Same<Rc<Script>>,
    pub settings: Settings,
    pub usual: Option<Outcome>,
    /// During a challenge, which has settings of its own.
    pub locked: bool,
    /// The outcome is then the story's, and not that of the run on screen.
    pub taken_over: bool,
    pub on_input: Callback<Input>,
}

#[component]
pub fn WhatIf(props: &WhatIfProps) -> Html {
    let WhatIfProps { story, script, settings, usual, locked, taken_over, on_input } = props;
    // Keys the fields, so that Reset also clears a value that was refused.
    let resets = use_state(|| 0_u32);
    let reset = {
        let (story, resets) = (*story, resets.clone());
        on_input.reform(move |_| {
            resets.set(*resets + 1);
            Input::Settings(story.defaults())
        })
    };
    let field = |setting: &'static Setting| {
        let remarks = script.remarks.iter().filter(|remark| remark.setting == setting.name);
        html! {
            <Field
                key={format!("{}-{}", setting.name, *resets)}
                {setting}
                settings={settings.clone()}
                remarks={remarks.map(|remark| remark.text.clone()).collect::<Vec<_>>()}
                on_change={on_input.reform(Input::Settings)}
            />
        }
    };
    let (main, more) = story.settings.split_at(story.main_settings);
    let is_changed = !settings.changed().is_empty();
    let notes = script.remarks.iter().filter(|r| more.iter().any(|s| s.name == r.setting)).count();
    html! {
        <div class="what-if" part="settings">
            <p class="eyebrow">{ "What if…" }</p>
            if *locked {
                <p class="hint locked">
                    { "A challenge has its own settings. Return to the story to change them." }
                </p>
            } else {
                <div class="fields">{ for main.iter().map(field) }</div>
                <details class="more">
                    <summary>
                        { "More" }
                        if notes > 0 {
                            <span class="remark">{ plural(notes as u32, "note") }</span>
                        }
                    </summary>
                    <div class="fields">{ for more.iter().map(field) }</div>
                </details>
                <div class="outcome">
                    <p role="status">
                        if *taken_over { <span class="hint">{ "In the story · " }</span> }
                        { script.outcome.map(|it| compare(it, usual.filter(|_| is_changed))) }
                    </p>
                    if is_changed {
                        <button class="quiet" onclick={reset}>{ "Reset" }</button>
                    }
                </div>
            }
        </div>
    }
}
