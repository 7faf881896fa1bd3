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
    pub default_outcome: Option<Outcome>,
    /// A step may show a run of its own, which the settings do not reach.
    pub step_ignores_settings: bool,
    /// The form is locked during a challenge, which has settings of its own.
    pub locked: bool,
    /// After a takeover the outcome is still the story's, and not that of the run on screen.
    pub taken_over: bool,
    pub on_input: Callback<Input>,
}

#[component]
pub fn WhatIf(props: &WhatIfProps) -> Html {
    let WhatIfProps { story, script, settings, on_input, .. } = props;
    // The count is in each field's key, so that Reset also clears a value that was refused.
    let resets = use_state(|| 0_u32);
    let reset = {
        let story = *story;
        let resets = resets.clone();
        on_input.reform(move |_| {
            resets.set(*resets + 1);
            Input::Settings(story.defaults())
        })
    };
    let (main, more) = story.settings.split_at(story.main_settings);
    let hidden_remarks: usize = more.iter().map(|setting| remarks_on(setting, script).len()).sum();
    let is_changed = !settings.changed().is_empty();
    let compared_with = if is_changed { props.default_outcome } else { None };
    let outcome = script.outcome.map(|outcome| compare(outcome, compared_with));
    html! {
        <div class="what-if" part="settings">
            if props.locked {
                <p class="hint locked">
                    { "A challenge has its own settings. Return to the story to change them." }
                </p>
            } else {
                <div class="fields">{ fields(props, main, *resets) }</div>
                <details class="more">
                    <summary>
                        { "More" }
                        if hidden_remarks > 0 {
                            <span class="remark">{ plural(hidden_remarks as u32, "note") }</span>
                        }
                    </summary>
                    <div class="fields">{ fields(props, more, *resets) }</div>
                </details>
                <div class="outcome">
                    <p role="status">
                        if props.taken_over {
                            <span class="hint">{ "In the story · " }</span>
                        }
                        { outcome }
                        if props.step_ignores_settings && !props.taken_over {
                            <span class="hint">{ " This step stays the same." }</span>
                        }
                    </p>
                    if is_changed {
                        <button class="quiet" onclick={reset}>{ "Reset" }</button>
                    }
                </div>
            }
        </div>
    }
}

fn fields(props: &WhatIfProps, declared: &'static [Setting], resets: u32) -> Html {
    html! {
        for setting in declared {
            <Field
                key={format!("{}-{resets}", setting.name)}
                {setting}
                settings={props.settings.clone()}
                remarks={remarks_on(setting, &props.script)}
                on_change={props.on_input.reform(Input::Settings)}
            />
        }
    }
}

fn remarks_on(setting: &Setting, script: &Script) -> Vec<String> {
    let remarks = script.remarks.iter().filter(|remark| remark.setting == setting.name);
    remarks.map(|remark| remark.text.clone()).collect()
}
