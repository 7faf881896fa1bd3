//! Where each part of the player stands, and how often it is drawn again.

use yew::Html;

use super::dom::{At, Tag, tag};
use super::memo::{Part, memo};
use super::view::{Shared, View};
use super::{controls, narration, panels, picture, question, takeover, what_if};
use crate::scene::NARROW_BELOW;

pub fn player(shared: &Shared, revision: u32, setup: u32, fullscreen: bool) -> Tag {
    let view = &*shared.borrow();
    let player = &view.player;
    let (moment, ms) = (player.moment(), player.frame().1);
    let part = |[first, second]: [u32; 2], draw: fn(&View) -> Tag| {
        memo(Part::Panel { version: [revision, first, second], view: shared.clone(), draw })
    };
    let fixed = |draw| memo(Part::Panel { version: [setup, 0, 0], view: shared.clone(), draw });
    let (still, by_second) = ([0, 0], [moment.state as u32, moment.time.as_seconds() as u32]);
    let by_turn = if player.sandbox.is_some() { by_second } else { still };

    let screen = tag("div", "screen")
        .node(part([ms as u32, 0], picture::stage))
        .node(part(by_turn, narration::words))
        .node(part(still, question::question));
    let controls = tag("div", "controls")
        .attr(At::Part, "controls")
        .node(part(still, controls::transport))
        .node(part(view.scrubber_version(), controls::scrubber))
        .node(part(still, controls::extras));
    // Beside the picture where there is room, so that the reader sees what a move does.
    let desk_aside = view.two_columns && player.sandbox.is_some();
    let desk = || part(by_turn, takeover::desk);
    let main = tag("div", "card main").child(screen).child(controls);
    let main = main.node(if desk_aside { Html::default() } else { desk() });

    let mut classes = String::from("player");
    for (class, on) in [
        (" two-columns", view.two_columns),
        (" narrow", view.stage_width < NARROW_BELOW),
        (" fullscreen", fullscreen),
    ] {
        classes += if on { class } else { "" };
    }
    let root = tag("div", "")
        .attr(At::Role, "group")
        .attr(At::Tabindex, "0")
        .attr(At::AriaLabel, player.story.title)
        .attr(At::Class, &classes);
    if view.compact {
        return root.maybe(None).child(main);
    }
    let side = match tag("div", "card side") {
        side if desk_aside => side.node(desk()),
        side => side
            .maybe(None)
            .node(part(still, panels::steps))
            .node(fixed(what_if::settings))
            .node(part(still, panels::challenges)),
    };
    root.node(fixed(panels::header))
        .child(main.node(part(by_second, panels::kubectl)))
        .child(side)
        .node(fixed(narration::transcript))
}
