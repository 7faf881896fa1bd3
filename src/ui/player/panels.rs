//! The steps, the what-ifs and the desk: beside the picture, or one at a time in a sheet.

use std::rc::Rc;

use player::Input;
use web_sys::Element;
use yew::prelude::{Callback, Html, Properties, component, html, use_effect_with, use_node_ref};

use super::desk::desk;
use super::kubectl::kubectl;
use super::prompt::prompt;
use super::steps::{Challenges, Steps};
use super::what_if::WhatIf;
use crate::ui::same::Same;
use crate::ui::state::{Panel, Session};

#[derive(PartialEq, Properties)]
pub struct PanelsProps {
    pub session: Same<Rc<Session>>,
    /// Beside the picture there is room for all of them.
    pub beside: bool,
    pub compact: bool,
    pub with_kubectl: bool,
    pub on_input: Callback<Input>,
}

/// The form is hidden rather than removed, so that it keeps what the reader has typed.
#[component]
pub fn Panels(props: &PanelsProps) -> Html {
    let PanelsProps { session, beside, compact, with_kubectl, on_input } = props;
    let player = &session.player;
    let (story, script) = (player.story.map(Same), Same(player.script.clone()));
    let shows = |panel| *beside || session.panel == Some(panel);
    let in_challenge = player.sandbox.as_ref().is_some_and(|run| run.challenge().is_some());
    // What has just been opened or selected is at the top.
    let (node, selected) =
        (use_node_ref(), player.sandbox.as_ref().map(|run| run.selected.clone()));
    use_effect_with((node.clone(), session.panel.filter(|_| !beside), selected), |(node, ..)| {
        node.cast::<Element>().iter().for_each(|panels| panels.set_scroll_top(0));
    });
    let class = if *beside { "card panels side" } else { "panels sheet" };
    html! {
        <div ref={node} {class} hidden={!beside && session.panel.is_none()}>
            if let Some(sandbox) = &player.sandbox {
                <div class="panel" hidden={!shows(Panel::Desk)}>
                    { desk(player, sandbox, on_input) }
                </div>
                if !beside {
                    <div hidden={!shows(Panel::Prompt)}>{ prompt(player, on_input) }</div>
                }
            } else if !compact {
                <div class="panel" hidden={!shows(Panel::Steps)}>
                    <Steps
                        titles={script.titles.clone()}
                        offered={player.options.steps.clone()}
                        current={player.step()}
                        {on_input}
                    />
                    if let Some(story) = story {
                        <Challenges {story} questions={player.questions} {on_input} />
                    }
                </div>
            }
            if let Some(story) = story.filter(|_| !compact) {
                <div class="panel" hidden={!shows(Panel::WhatIf)}>
                    <WhatIf
                        {story}
                        {script}
                        settings={player.settings.clone()}
                        usual={player.usual}
                        locked={in_challenge}
                        taken_over={player.sandbox.is_some()}
                        {on_input}
                    />
                </div>
            }
            if *with_kubectl && shows(Panel::Kubectl) {
                { kubectl(player, on_input) }
            }
        </div>
    }
}
