//! The buttons and the scrubber.

use std::rc::Rc;

use super::app::{Message, View};
use super::dom::{Tag, button, tag};
use crate::player::{Input, NOTCHES};
use crate::scene::svg::number;
use crate::scene::within;

fn icon_button(view: &View, class: &'static str, name: &str, path: &str, message: Message) -> Tag {
    let icon = tag("svg", "")
        .attr("viewBox", "0 0 20 20")
        .state("aria-hidden", true)
        .child(tag("path", "").attr("d", path));
    button(&view.link, class, message).attr("aria-label", name).attr("title", name).child(icon)
}

pub fn transport(view: &View) -> Tag {
    let (name, path) = match view.player.is_playing() {
        true => ("Pause", "M6 4.5h1.5v11H6zm6.5 0H14v11h-1.5z"),
        false => ("Play", "M6.5 4.5v11l9-5.5z"),
    };
    let [previous, next] = match view.player.sandbox {
        Some(_) => ["Previous event", "Next event"],
        None => ["Previous", "Next"],
    };
    tag("div", "buttons")
        .child(icon_button(
            view,
            "icon",
            "Restart",
            "M4.5 12a6 6 0 1 0 .5-5M4 3.5V8h4.5",
            Input::Restart.into(),
        ))
        .child(icon_button(view, "icon", previous, "m12 5-5 5 5 5", Input::Previous.into()))
        .child(icon_button(view, "icon primary", name, path, Input::Toggle.into()))
        .child(icon_button(view, "icon", next, "m8 5 5 5-5 5", Input::Next.into()))
}

pub fn extras(view: &View) -> Tag {
    let speed = format!("{}×", number(view.player.speed as f32 / 100.0));
    let corners = "M4 8V4h4m4 0h4v4m0 4v4h-4m-4 0H4v-4";
    tag("div", "buttons")
        .child(
            button(&view.link, "speed", Input::CycleSpeed)
                .attr("aria-label", &format!("Speed {speed}"))
                .text(&speed),
        )
        .child(icon_button(
            view,
            "icon enlarge",
            "Full screen",
            corners,
            Message::Ask("fullscreen"),
        ))
}

/// A native range input, unseen, over a track that is drawn in SVG to need no inline style.
pub fn scrubber(view: &View) -> Tag {
    let player = &view.player;
    let (min, max, value, segments, spoken) = match &player.sandbox {
        Some(sandbox) => {
            let ((from, to), now) = (sandbox.span(), sandbox.now());
            (from.as_seconds(), to.as_seconds(), now.as_seconds(), 1, now.to_string())
        }
        None => {
            let (first, last) =
                (*player.options.steps.start() as i32, *player.options.steps.end() as i32);
            let spoken =
                format!("Step {}: {}", player.step() + 1, player.story.steps[player.step()].title);
            (first * NOTCHES, (last + 1) * NOTCHES, player.notch(), last - first + 1, spoken)
        }
    };
    let percent = |share: f32| number(share * 100.0) + "%";
    let (done, each) = ((value - min) as f32 / (max - min).max(1) as f32, 1.0 / segments as f32);
    let mut track = tag("svg", "").state("aria-hidden", true);
    for index in 0..segments {
        let (start, width) =
            (index as f32 * each, each - if index + 1 < segments { 0.008 } else { 0.0 });
        for (class, width) in [("", width), ("done", within(done - start, 0.0, width))] {
            let bar = tag("rect", class).attr("height", "8").attr("rx", "4");
            track = track.child(bar.attr("x", &percent(start)).attr("width", &percent(width)));
        }
    }
    let thumb = tag("circle", "").attr("cx", &percent(done)).attr("cy", "4").attr("r", "7");
    let range = tag("input", "")
        .attr("type", "range")
        .attr("min", &min.to_string())
        .attr("max", &max.to_string());
    let range = range
        .attr("aria-label", "Position")
        .attr("aria-valuetext", &spoken)
        .value(&value.to_string());
    let scrub = |text: String| Input::Scrub(text.parse().unwrap_or(0)).into();
    tag("div", "scrubber")
        .child(range.on_input(&view.link, Rc::new(scrub)))
        .child(track.child(thumb))
}
