//! A native range input, unseen, over a track that is drawn in SVG to need no inline style.

use player::{Input, NOTCHES, Player, Sandbox};
use scene::svg::number;
use web_sys::{HtmlInputElement, InputEvent};
use yew::prelude::{Callback, Html, Properties, TargetCast, component, html};

/// The gap between two steps takes this share of the track.
const GAP: f32 = 0.012;
/// The thumb has this many places, each about a pixel from the next. A move that is finer would
/// not be seen, and would be drawn on every frame.
const PLACES: i32 = 1000;

/// This is what the scrubber runs over, and where it stands.
struct Scale {
    min: i32,
    max: i32,
    value: i32,
    segments: i32,
    /// A screen reader says this in place of the value.
    value_text: String,
}

impl Scale {
    /// The scale counts the notches of the steps that are offered.
    fn of_story(player: &Player) -> Self {
        let first = *player.options.steps.start() as i32;
        let after_last = *player.options.steps.end() as i32 + 1;
        let step = player.step();
        Self {
            min: first * NOTCHES,
            max: after_last * NOTCHES,
            value: player.notch(),
            segments: after_last - first,
            value_text: format!("Step {}: {}", step + 1, player.script.titles[step]),
        }
    }

    /// The scale counts the seconds of the reader's own run.
    fn of_sandbox(sandbox: &Sandbox) -> Self {
        let span = sandbox.span();
        Self {
            min: span.start().as_seconds(),
            max: span.end().as_seconds(),
            value: sandbox.now().as_seconds(),
            segments: 1,
            value_text: sandbox.now().to_string(),
        }
    }
}

pub fn scrubber(player: &Player, on_input: &Callback<Input>) -> Html {
    let Scale { min, max, value, segments, value_text } = match &player.sandbox {
        Some(sandbox) => Scale::of_sandbox(sandbox),
        None => Scale::of_story(player),
    };
    let place = (value - min) * PLACES / (max - min).max(1);
    let oninput = on_input.reform(|event: InputEvent| {
        let input: HtmlInputElement = event.target_unchecked_into();
        Input::Scrub(input.value_as_number() as i32)
    });
    html! {
        <div class="scrubber">
            <input
                type="range"
                min={min.to_string()}
                max={max.to_string()}
                value={value.to_string()}
                aria-label="Position"
                aria-valuetext={value_text}
                {oninput}
            />
            <Track {segments} {place} />
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct TrackProps {
    segments: i32,
    place: i32,
}

#[component]
fn Track(&TrackProps { segments, place }: &TrackProps) -> Html {
    let done = place as f32 / PLACES as f32;
    html! {
        <svg aria-hidden="true">
            { for (0..segments).map(|index| segment(index, segments, done)) }
            <circle cx={percent(done)} cy="50%" r="0.5em" />
        </svg>
    }
}

/// `done` is the share of the whole track that lies behind the thumb.
fn segment(index: i32, count: i32, done: f32) -> Html {
    let share = 1.0 / count as f32;
    let start = index as f32 * share;
    let is_last = index + 1 == count;
    let gap = if is_last { 0.0 } else { GAP.min(share / 4.0) };
    let width = share - gap;
    let done_width = (done - start).clamp(0.0, width);
    let x = percent(start);
    html! {
        <>
            <rect x={x.clone()} width={percent(width)} height="100%" rx="4" />
            <rect class="done" {x} height="100%" rx="4" width={percent(done_width)} />
        </>
    }
}

fn percent(share: f32) -> String {
    number(share * 100.0) + "%"
}
