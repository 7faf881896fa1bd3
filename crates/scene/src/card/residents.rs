//! The Pods on a Node, by name.

use model::cluster::{Name, Pod};
use model::sim::{Key, Machine, Wait};

use super::NodeView;
use crate::parts::{self, Line};
use crate::pods::{self, Look, Rank, SLIM};
use crate::{Canvas, Form, Rect, Tone, rect, text};

const NARROWEST: f32 = 72.0;
const LOWEST: f32 = 22.0;

/// Where a Pod stands, for its wires.
pub struct Seat<'a> {
    pub pod: &'a Pod,
    pub node: Name,
    pub icon: Rect,
    /// Where its words end, and a wire to the right can start.
    pub end: f32,
    /// Whether its containers really run.
    pub runs: bool,
}

/// Divides a place between an icon and the two lines that go with it. Pods and disks share this,
/// so that a disk stands straight under its Pod. In a narrow place the words are centred.
pub fn icon_and_words(area: Rect, words_first: bool) -> (Rect, [Rect; 2], bool) {
    if area.w < 150.0 && area.h >= 54.0 {
        let size = (area.h - 34.0).min(48.0);
        let top = area.cy() - (size + 32.0) / 2.0;
        let (icon_top, words_top) =
            if words_first { (top + 33.0, top) } else { (top, top + size + 2.0) };
        let lines = [0.0, 15.0].map(|down| rect(area.x, words_top + down, area.w, 15.0));
        return (rect(area.cx() - size / 2.0, icon_top, size, size), lines, true);
    }
    let size = (area.h - 4.0).min(area.w * 0.28).clamp(14.0, 54.0);
    let centre = area.x + ((area.w - 130.0) * 0.3).clamp(0.0, 110.0) + (area.w * 0.14).min(27.0);
    let icon = Rect::around(centre, area.cy(), size, size);
    let left = icon.right() + if size > 30.0 { 8.0 } else { 4.0 };
    let lines = [-15.0, 0.0].map(|down| rect(left, area.cy() + down, area.right() - left, 15.0));
    (icon, lines, false)
}

/// A hexagon with a name and a status. `is_object` is false for a process on a machine.
pub fn seat<'a>(
    c: &mut Canvas,
    area: Rect,
    (pod, machine): (&'a Pod, &Machine),
    (look, status): (Look, &[&str]),
    is_object: bool,
) -> Seat<'a> {
    let (mut icon, [upper, lower], centred) = icon_and_words(area, true);
    if area.h < 30.0 {
        icon.x = area.x;
    }
    let icon = icon.inset(icon.w * (1.0 - SLIM) / 2.0, 0.0);
    if is_object {
        pods::icon(c, pod, icon, area, &[]);
    } else {
        c.part(&["process", &pod.uid.0.to_string()])
            .subject(&pod.name, look.0, &[])
            .in_front()
            .stay_lit();
        c.shape(Form::Hexagon, icon, look.0, look.1);
    }
    let is_refused = c.trace.running(Wait::Eviction, Key::Pod(pod.uid), c.moment).is_some();
    let tone = if is_refused && is_object { Tone::Bad } else { look.0 };
    let end = if centred {
        c.label(upper, &[&text::shorten(&pod.name, "bold", upper.w)], Tone::Ink, "bold mid");
        if let Some(words) = text::first_that_fits(status, "", lower.w) {
            c.label(lower, &[words], tone, "mid");
        }
        icon.right()
    } else if area.h < 30.0 {
        let left = icon.right() + 5.0;
        let mut line = Line(Rect { x: left, w: area.right() - left, ..area });
        line.name(c, &pod.name, 56.0, "bold");
        line.put(c, status, tone, "");
        line.0.x
    } else {
        let [mut upper, mut lower] = [upper, lower].map(Line);
        upper.name(c, &pod.name, 0.0, if area.h >= 50.0 { "title" } else { "bold" });
        lower.0.y += 1.0;
        lower.put(c, status, tone, "");
        upper.0.x.max(lower.0.x)
    };
    if c.names(&pod.name) {
        c.part(&["named", &pod.uid.0.to_string(), if is_object { "" } else { "process" }]);
        c.shape(Form::Hexagon, icon.inset(-2.5, -3.0), look.0, "halo");
    }
    let runs = machine.pods.iter().any(|local| local.running && local.pod.uid == pod.uid);
    Seat { pod, node: machine.name, icon, end, runs }
}

/// The places for this many Pods, or for as many as fit.
pub fn places(room: Rect, upright: bool, wanted: usize) -> Vec<Rect> {
    let most = if upright { room.w / NARROWEST } else { room.h / LOWEST };
    // A card that has room for its title alone counts its Pods there.
    let count = if room.h < 14.0 { 0 } else { wanted.min((most as usize).max(1)) };
    let place = |index| room.cell(index, count, if upright { count } else { 1 }, 1.0);
    // A Pod that lies beside its disk stays at the left, clear of its wire.
    let lying =
        |area: Rect| Rect { w: area.w.min(if area.h < 30.0 { 400.0 } else { 170.0 }), ..area };
    (0..count).map(|index| if upright { place(index) } else { lying(place(index)) }).collect()
}

pub(super) fn draw<'a>(
    c: &mut Canvas<'a>,
    room: Rect,
    upright: bool,
    view: &NodeView<'a>,
) -> Vec<Seat<'a>> {
    // A process can outlive its object, on a machine that has not heard of the deletion.
    let running = view.machine.pods.iter().filter(|local| local.running).map(|local| &*local.pod);
    let ghosts = running.filter(|pod| c.state.cluster.current(pod).is_none());
    let matters = |pod: &&Pod| c.layout.follows.is_none() || pods::rank(c, pod) < Rank::Bystander;
    let mut all: Vec<_> = ghosts.chain(view.pods.iter().copied().filter(matters)).collect();
    all.sort_by_key(|pod| pod.uid);
    let places = places(room, upright, all.len());
    let chosen = parts::best(all, places.len(), |pod| pods::rank(c, pod));
    let draw = |(pod, area): (&'a Pod, Rect)| match c.state.cluster.current(pod) {
        Some(_) => {
            let status = pods::status(c, pod);
            seat(c, area, (pod, view.machine), (pods::look(pod), &text::borrowed(&status)), true)
        }
        None => {
            let status = ["deleted, but still runs", "still runs"];
            seat(c, area, (pod, view.machine), ((Tone::Bad, "tint"), &status), false)
        }
    };
    chosen.into_iter().zip(places).map(draw).collect()
}
