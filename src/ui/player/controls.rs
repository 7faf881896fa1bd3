//! The buttons around the scrubber.

use std::rc::Rc;

use player::{Input, NORMAL_SPEED};
use scene::svg::number;
use yew::prelude::{Callback, Html, Properties, component, html};

use super::icon::{self, icon_button};
use super::on_click;
use super::scrubber::scrubber;
use crate::ui::same::Same;
use crate::ui::state::PlayerSession;

#[derive(PartialEq, Properties)]
pub struct ControlsProps {
    pub session: Same<Rc<PlayerSession>>,
    pub on_input: Callback<Input>,
    /// This is `None` where the page does not allow full screen.
    pub on_fullscreen: Option<Callback<()>>,
}

#[component]
pub fn Controls(ControlsProps { session, on_input, on_fullscreen }: &ControlsProps) -> Html {
    let player = &session.player;
    let playing = player.is_playing();
    let by_event = player.sandbox.is_some();
    html! {
        <div class="controls" part="controls">
            <Transport {playing} {by_event} {on_input} />
            { scrubber(player, on_input) }
            <Extras speed={player.speed} {on_input} on_fullscreen={on_fullscreen.clone()} />
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct TransportProps {
    playing: bool,
    /// The reader's own run moves from event to event, and not from beat to beat.
    by_event: bool,
    on_input: Callback<Input>,
}

#[component]
fn Transport(TransportProps { playing, by_event, on_input }: &TransportProps) -> Html {
    let toggle = if *playing { "Pause" } else { "Play" };
    let toggle_icon = if *playing { icon::PAUSE } else { icon::PLAY };
    let previous = if *by_event { "Previous event" } else { "Previous" };
    let next = if *by_event { "Next event" } else { "Next" };
    html! {
        <div class="buttons">
            { icon_button("Restart", icon::RESTART, "restart", on_click(on_input, Input::Restart)) }
            { icon_button(previous, icon::PREVIOUS, "", on_click(on_input, Input::Previous)) }
            { icon_button(toggle, toggle_icon, "primary", on_click(on_input, Input::Toggle)) }
            { icon_button(next, icon::NEXT, "", on_click(on_input, Input::Next)) }
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct ExtrasProps {
    /// The speed is a percentage.
    speed: i32,
    on_input: Callback<Input>,
    on_fullscreen: Option<Callback<()>>,
}

#[component]
fn Extras(ExtrasProps { speed, on_input, on_fullscreen }: &ExtrasProps) -> Html {
    let speed = format!("{}×", number(*speed as f32 / NORMAL_SPEED as f32));
    html! {
        <div class="buttons">
            <button class="speed" aria-label={format!("Speed {speed}")}
                onclick={on_click(on_input, Input::CycleSpeed)}>
                { &speed }
            </button>
            if let Some(on_fullscreen) = on_fullscreen {
                { icon_button("Full screen", icon::ENLARGE, "", on_fullscreen.reform(|_| ())) }
            }
        </div>
    }
}
