//! What lies over the foot of the picture: a prediction, or the challenges at the story's end.

use super::dom::{At, Tag, button, line, tag};
use super::panels;
use super::view::View;
use crate::player::Input;

pub fn question(view: &View) -> Tag {
    let (player, link) = (&view.player, &view.link);
    let region = tag("div", "overlay").attr(At::AriaLive, "polite");
    let sheet =
        |title| tag("div", "sheet").attr(At::Part, "question").child(line("p", "eyebrow", title));
    let Some(question) = player.question() else {
        let offered = player.has_ended() && !view.compact && !player.options.unattended;
        let close = || {
            tag("div", "row")
                .child(button(link, "quiet", Input::Return).text("Not now"))
                .maybe(panels::next_story(view))
        };
        return region
            .maybe(offered.then(|| panels::goals(view, sheet("Your turn")).child(close())));
    };
    let mut sheet = sheet("Predict").child(line("p", "prompt", &question.prompt));
    let chosen = player.asking.and_then(|asking| asking.chosen);
    let (mut choices, right) = (tag("div", ""), question.choices[question.answer].0);
    match chosen {
        None => {
            for (index, (label, _)) in question.choices.iter().enumerate() {
                choices = choices.child(button(link, "choice", Input::Answer(index)).text(label));
            }
        }
        Some(chosen) if chosen == question.answer => {
            choices = choices.child(
                tag("p", "")
                    .child(line("b", "disk", "Right."))
                    .text(&format!(" {right}. Watch why.")),
            );
        }
        Some(chosen) => {
            let why = format!(" {} The answer: {right}.", question.choices[chosen].1);
            choices = choices.child(tag("p", "").child(line("b", "bad", "Not quite.")).text(&why));
        }
    }
    let (class, label) = if chosen.is_some() { ("primary", "Continue") } else { ("quiet", "Skip") };
    let row = tag("div", "row").child(button(link, class, Input::Play).text(label));
    sheet = sheet.child(choices).child(
        row.child(button(link, "quiet", Input::Questions(false)).text("Turn questions off")),
    );
    region.child(sheet)
}
