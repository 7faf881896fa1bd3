//! What makes the handles in a picture work as buttons, for a pointer, a finger and keys.

use std::rc::Rc;

use player::Input;
use scene::svg::number;
use scene::{Handle, Rect, Size};
use stories::Script;
use web_sys::KeyboardEvent;
use yew::prelude::{Callback, Html, Properties, component, html, use_node_ref};

use super::on_click;
use super::words::use_returned_focus;
use crate::ui::same::Same;

/// A finger gets this much height to aim at, however low the handle is drawn.
const MIN_HEIGHT: f32 = 40.0;

#[derive(PartialEq, Properties)]
pub struct HandlesProps {
    pub script: Same<Rc<Script>>,
    pub beat: usize,
    pub size: Size,
    pub on_input: Callback<Input>,
}

#[component]
pub fn Handles(HandlesProps { script, beat, size, on_input }: &HandlesProps) -> Html {
    let node = use_node_ref();
    use_returned_focus(&node);
    let scene = script.beats[*beat].shot.scene_in(size.to_fill());
    let buttons = scene.handles.iter().map(|(handle, area)| button(*handle, *area, on_input));
    html! {
        <svg ref={node} class="handles" viewBox={scene.view_box()} role="group"
            aria-label="Things to do in the picture">
            { for buttons }
        </svg>
    }
}

fn button(handle: Handle, area: Rect, on_input: &Callback<Input>) -> Html {
    let area = area.middle_strip(area.h.max(MIN_HEIGHT));
    let press = on_input.clone();
    let onkeydown = Callback::from(move |event: KeyboardEvent| {
        if matches!(event.key().as_str(), " " | "Enter") {
            event.prevent_default();
            press.emit(Input::Press(handle));
        }
    });
    html! {
        <rect key={handle.label()} role="button" tabindex="0" aria-label={handle.label()}
            x={number(area.x)} y={number(area.y)}
            width={number(area.w)} height={number(area.h)} rx="12"
            onclick={on_click(on_input, Input::Press(handle))} {onkeydown}
        />
    }
}
