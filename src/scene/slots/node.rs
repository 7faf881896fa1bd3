//! One Node's card: its name, its count or verdict, its slots and its gauges.

use std::rc::Rc;

use super::{Body, cells, hardware};
use crate::cluster::{CPU, MEMORY, Name, Pod};
use crate::scene::parts::{self, Chip};
use crate::scene::{Canvas, Form, Rect, Tone, rect, text};
use crate::scheduler::node_volume_limits::Slots;

pub struct NodeView<'a> {
    pub name: &'a Name,
    /// `None` for a deleted Node.
    pub sum: Option<Slots>,
    /// The Pod that the picture follows.
    pub pod: Option<&'a Rc<Pod>>,
    pub judged: bool,
    pub numbered: bool,
    pub body: Body,
}

impl NodeView<'_> {
    pub fn follows(&self, pod: &Pod) -> bool {
        self.pod.is_some_and(|followed| followed.uid == pod.uid)
    }
}

pub const VERDICT_RISE: f32 = 25.0;

/// Room for gauges, and for the verdict above it.
pub fn is_tall(c: &Canvas, card: Rect) -> bool {
    !c.narrow && card.h >= 200.0
}

pub fn draw(c: &mut Canvas, card: Rect, view: &NodeView) {
    let node = c.state.cluster.nodes.get(view.name).map(|node| &**node);
    let (tall, tiny) = (is_tall(c, card), card.h < 56.0);
    let pad = if tall && card.w > 200.0 { 12.0 } else { 7.0 };
    let title = rect(
        card.x + pad + 1.0,
        card.y + 1.0,
        card.w - 2.0 * pad - 2.0,
        if tall {
            40.0
        } else if tiny {
            22.0
        } else {
            27.0
        },
    );
    parts::node_card(c, view.name, node, card, title);

    let name_width = text::width(view.name, "title");
    let mut free = Rect { x: title.x + name_width + 6.0, w: title.w - name_width - 6.0, ..title };
    let sum = view.sum.unwrap_or_default();
    let trouble = parts::node_trouble(node);
    // A tall card has room for its verdict above it, beside its count.
    let verdict_inside = view.judged && !tall && trouble.is_none();
    if view.judged && trouble.is_none() {
        free.w -= verdict(c, view.name, sum, card, (!tall).then_some(free));
    }
    if let Some(chip) = trouble {
        c.part(&["trouble", view.name]);
        chip.draw(c, free.right() - chip.width(), free.cy());
        free.w -= chip.width();
    } else if view.body == Body::Slots && !verdict_inside {
        free.w -= count(c, view.name, sum, free);
    }

    let bottom = card.bottom()
        - if tall {
            50.0
        } else if tiny {
            4.0
        } else {
            6.0
        };
    let room = rect(card.x + pad, title.bottom(), card.w - 2.0 * pad, bottom - title.bottom());
    match view.body {
        Body::Unknown => unknown(c, room, view.name),
        Body::Slots => cells::draw(c, room, view),
        Body::Hardware { believed } => return hardware::draw(c, room, free, view, believed),
    }
    let [cpu, memory] = [CPU, MEMORY]
        .map(|resource| node.map_or(0, |node| parts::percent(&c.state.cluster, node, resource)));
    c.part(&["gauges", view.name]).subject("gauges", Tone::Ink, &[]);
    if tall {
        let rows = Rect { y: bottom + 7.0, h: 36.0, ..title };
        c.card(rows.inset(-3.0, 0.0), 6.0, Tone::Ink, "bare");
        parts::gauge(c, rows.cell(0, 2, 1, 0.0), "CPU", cpu);
        parts::gauge(c, rows.cell(1, 2, 1, 0.0), "Memory", memory);
    } else if free.w > 60.0 {
        let wordings = [&format!("CPU {cpu}% · mem {memory}%")[..], &format!("CPU {cpu}%")];
        c.label(
            Rect { w: free.w - 4.0, ..free },
            &wordings,
            if c.is_named() { Tone::Ink } else { Tone::Soft },
            "",
        );
    }
}

/// In place of slots that the story has yet to bring in.
fn unknown(c: &mut Canvas, room: Rect, name: &str) {
    if room.h < 40.0 {
        return;
    }
    let size = (room.h * 0.62).min(54.0);
    let (x, y) =
        if room.h > 90.0 { (room.cx(), room.cy() - 12.0) } else { (room.x + 24.0, room.cy()) };
    c.part(&["unknown", name]).shape(
        Form::Cylinder,
        Rect::around(x, y, size, size * 1.05),
        Tone::Disk,
        "tint dashed",
    );
    c.text(x, y + size * 0.16, "?", Tone::Disk, "title mid");
    let (words, style) = match room.h > 90.0 {
        true => (Rect { y: y + size / 2.0 + 18.0, h: 0.0, ..room }, "mid"),
        false => (Rect { x: room.x + 50.0, w: room.w - 50.0, ..room }, ""),
    };
    c.label(words, &["How many disks fit?", "How many?"], Tone::Soft, style);
}

/// Returns the width that it took.
fn count(c: &mut Canvas, name: &str, sum: Slots, area: Rect) -> f32 {
    let (held, over) = (sum.held(), sum.limit.is_some_and(|limit| sum.held() > limit));
    let limit = sum.limit.map_or("∞".into(), |limit| limit.to_string());
    let words = text::fit(
        &[&format!("{held} / {limit} slots"), &format!("{held}/{limit}")],
        "bold",
        area.w,
    );
    c.part(&["count", name]).subject("slots", Tone::Disk, &[name, "volumes", "leftover"]);
    c.label(area, &[&words], if over { Tone::Bad } else { Tone::Ink }, "bold end");
    text::width(&words, "bold")
}

/// Returns the width that it took inside the card.
fn verdict(c: &mut Canvas, name: &str, sum: Slots, card: Rect, inside: Option<Rect>) -> f32 {
    let sign = if sum.exceeded() { '>' } else { '≤' };
    let mut words = match sum.limit {
        _ if sum.new == 0 => "no slot".into(),
        Some(limit) => format!("{} + {} {sign} {limit}", sum.held(), sum.new),
        None => "no limit".into(),
    };
    let room = inside.unwrap_or(card).w;
    let too_wide = |words: &str| Chip::verdict(words, true).width() > room;
    if too_wide(&words) && sum.new > 0 && sum.limit.is_some() {
        words.retain(|letter| letter != ' ');
        if too_wide(&words) {
            words = format!("{}/{}", sum.held(), sum.limit.unwrap_or(0));
        }
    }
    let chip = Chip::verdict(&words, !sum.exceeded());
    c.part(&["verdict", name]).subject("verdicts", chip.tone, &[name]).in_front();
    match inside {
        Some(area) => chip.draw(c, area.right() + 3.0 - chip.width(), area.cy()),
        None => chip.draw(
            c,
            card.cx() - chip.width() / 2.0,
            card.y - VERDICT_RISE + parts::CHIP_HEIGHT / 2.0,
        ),
    }
    inside.map_or(0.0, |_| chip.width())
}
