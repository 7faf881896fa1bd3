//! A native range input, unseen, over a track that is drawn in SVG to need no inline style.

use player::{Input, NOTCHES, Player};
use scene::svg::number;
use web_sys::{HtmlInputElement, InputEvent};
use yew::prelude::{Callback, Html, Properties, TargetCast, component, html};

/// Between two steps, as a share of the track.
const GAP: f32 = 0.012;
/// The thumb has this many places, each about a pixel from the next. A move that is finer would
/// not be seen, and would be drawn on every frame.
const PLACES: i32 = 1000;

/// Over the steps that are offered, or over the seconds of the reader's own run.
pub fn scrubber(player: &Player, on_input: &Callback<Input>) -> Html {
    let (min, max, value, segments, spoken) = match &player.sandbox {
        Some(sandbox) => {
            let ((from, to), now) = (sandbox.span(), sandbox.now());
            (from.as_seconds(), to.as_seconds(), now.as_seconds(), 1, now.to_string())
        }
        None => {
            let (steps, step) = (&player.options.steps, player.step());
            let (first, end) = (*steps.start() as i32, *steps.end() as i32 + 1);
            let spoken = format!("Step {}: {}", step + 1, player.script.titles[step]);
            (first * NOTCHES, end * NOTCHES, player.notch(), end - first, spoken)
        }
    };
    let oninput = on_input.reform(|event: InputEvent| {
        Input::Scrub(event.target_unchecked_into::<HtmlInputElement>().value_as_number() as i32)
    });
    html! {
        <div class="scrubber">
            <input type="range" min={min.to_string()} max={max.to_string()}
                value={value.to_string()} aria-label="Position" aria-valuetext={spoken} {oninput} />
            <Track {segments} place={(value - min) * PLACES / (max - min).max(1)} />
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
    let percent = |share: f32| number(share * 100.0) + "%";
    let (done, each) = (place as f32 / PLACES as f32, 1.0 / segments as f32);
    let segment = |index: i32| {
        let start = index as f32 * each;
        let width = if index + 1 < segments { each - GAP.min(each / 4.0) } else { each };
        html! {
            <>
                <rect x={percent(start)} width={percent(width)} height="100%" rx="4" />
                <rect class="done" x={percent(start)} height="100%" rx="4"
                    width={percent((done - start).clamp(0.0, width))} />
            </>
        }
    };
    html! {
        <svg aria-hidden="true">
            { for (0..segments).map(segment) }
            <circle cx={percent(done)} cy="50%" r="0.5em" />
        </svg>
    }
}
