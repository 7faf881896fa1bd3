//! A Node's card: its frame and title, and then the body that the story chose.

mod gauges;
mod hardware;
mod machine;
mod residents;
mod scores;
mod seating;
mod slots;
mod verdict;

use model::cluster::{Node, OUT_OF_SERVICE, Pod};
use model::scheduler::node_volume_limits::Slots;
use model::sim::{Condition, Machine};
use report::{self, Object};
pub use residents::{Seat, icon_and_words};
pub use scores::constraints;
pub use slots::{CEILING_WIDTH, ceiling};
pub use verdict::{RISE, cycle, is_raised};

use super::grid::{Cell, Grid};
use super::parts::{Chip, Line};
use super::{Canvas, Card, Count, Rect, Tone, Verdicts, pods, rect};

/// What a card's body is drawn from.
struct NodeView<'a> {
    machine: &'a Machine,
    name: &'static str,
    /// `None` once the object is deleted.
    node: Option<&'a Node>,
    pods: Vec<&'a Pod>,
    slots: Slots,
    is_first: bool,
}

/// Returns where each Pod that can have a wire stands.
pub fn draw_all<'a>(c: &mut Canvas<'a>, grid: &Grid<'a>, plane_bottom: f32) -> Vec<Seat<'a>> {
    let cluster = &c.state.cluster;
    let waiting = pods::scheduled_next(c).filter(|pod| pod.node_name.is_none());
    let sums = report::slots(c.trace, c.moment, waiting);
    let mut seats = Vec::new();
    for (index, cell) in grid.cells.iter().enumerate() {
        let Some(machine) = cell.machine else { continue };
        let name = machine.name.as_str();
        let view = NodeView {
            machine,
            name,
            node: cluster.nodes.get(name).map(|node| &**node),
            pods: cluster.pods.iter().map(|pod| &**pod).filter(|pod| pod.is_on(name)).collect(),
            slots: sums.iter().find(|(node, _)| **node == *name).map(|it| it.1).unwrap_or_default(),
            is_first: index == 0,
        };
        seats.extend(match c.layout.is_apart() {
            true => machine::draw(c, cell.card, machine, plane_bottom),
            false => draw(c, grid, cell, &view),
        });
    }
    if c.layout.is_apart() {
        machine::caption(c, grid, plane_bottom);
    }
    seats
}

pub fn title_height(card: Rect) -> f32 {
    match card.h {
        ..60.0 => 23.0,
        ..88.0 => 26.0,
        ..110.0 => 30.0,
        _ => 34.0,
    }
}

/// The room between a card's side and what it holds.
pub fn padding(card: Rect) -> f32 {
    if card.w > 200.0 && card.h >= 88.0 { 12.0 } else { 7.0 }
}

/// The title's line, and the room under it.
fn regions(card: Rect) -> (Line, Rect) {
    let pad = padding(card);
    let title = Rect { h: title_height(card), ..card.inset(pad, 0.0) };
    let foot = if card.h < 60.0 { 3.0 } else { (card.h * 0.05).clamp(5.0, 9.0) };
    (Line(title), rect(title.x, title.bottom(), title.w, card.h - title.h - foot))
}

fn draw<'a>(c: &mut Canvas<'a>, grid: &Grid, cell: &Cell, view: &NodeView<'a>) -> Vec<Seat<'a>> {
    let (card, name) = (cell.card, view.name);
    let (mut title, room) = regions(card);
    frame(c, card, &mut title, view);
    let troubles = troubles(c, view.machine);
    for (index, chip) in troubles.iter().enumerate() {
        c.part(&["trouble", name, &index.to_string()]);
        c.subject(&format!("{name} status"), chip.tone, &[]).stay_lit();
        title.chip(c, &[chip.clone(), Chip::verdict("", false)]);
    }
    let is_judged = match c.layout.verdicts {
        Verdicts::Hidden => false,
        Verdicts::FirstNode => view.is_first,
        Verdicts::All => true,
    };
    let in_title = is_judged
        && !matches!(c.layout.card, Card::Scores(_))
        && verdict::draw(c, grid, cell, &mut title, view);
    // Plain words can't be read on the dark title of a machine that is off.
    if view.machine.condition == Condition::PoweredOff {
        title.0.w = 0.0;
    }
    let mut seats = Vec::new();
    let mut is_brief = c.layout.card == Card::Pods && c.layout.follows.is_none();
    match c.layout.card {
        Card::Pods => seats = residents::draw(c, room, grid.upright, view),
        Card::Gauges => gauges::dashboard(c, room, &mut title, view),
        Card::Slots(count) => {
            if count == Count::OnMachine || !in_title {
                slots::heading(c, &mut title, view, count);
            }
            let mut room = room;
            if matches!(count, Count::Held | Count::Numbered) {
                is_brief = !gauges::at_foot(c, &mut room, view);
            }
            slots::draw(c, room, view, count == Count::Numbered && view.is_first);
        }
        Card::Hardware { believed } => hardware::draw(c, room, &mut title, view, believed),
        Card::Scores(round) => scores::draw(c, room, &mut title, view, round),
    }
    // What is left of the title goes to the Pods, unless the words are about the gauges.
    let gauges_first = is_brief && c.names("gauges");
    if gauges_first {
        gauges::in_brief(c, &mut title, view);
    }
    let undrawn = |c: &Canvas| -> Vec<_> {
        view.pods.iter().copied().filter(|pod| !c.shown.contains(&pod.uid)).collect()
    };
    if let Some(pod) = undrawn(c).into_iter().find(|pod| pods::is_followed(c, pod)) {
        pods::named(c, &mut title, pod);
    }
    match c.layout.card {
        // A hexagon away from its slot would seem to have left its disk.
        Card::Slots(_) => pods::count(c, &mut title, name, &view.pods, "more"),
        _ => pods::crowd(c, &mut title, name, undrawn(c)),
    }
    if is_brief && !gauges_first {
        gauges::in_brief(c, &mut title, view);
    }
    seats
}

fn frame(c: &mut Canvas, card: Rect, title: &mut Line, view: &NodeView) {
    let (tone, style) = match view.node {
        Some(node) if node.ready => (Tone::Soft, "sunk"),
        Some(_) => (Tone::Bad, "sunk toned dashed"),
        None => (Tone::Soft, "stroke thin dashed"),
    };
    // A frame never steps back: what stands out is often inside it.
    c.part(&["node", view.name]).subject(view.name, tone, &[]).stay_lit();
    c.card(card, 12.0, tone, style);
    c.target(Object::Node(view.machine.name), card);
    let is_off = view.machine.condition == Condition::PoweredOff;
    if is_off {
        c.rounded(Rect { h: title.0.h, ..card }, 11.0, Tone::Ink, "night");
    }
    title.node_name(c, view.name, 80.0, if is_off { "title lit" } else { "title" });
}

/// What is out of the ordinary about a Node object, if anything.
pub fn node_trouble(node: Option<&Node>) -> Option<Chip> {
    match node {
        None => Some(Chip::new("deleted", Tone::Soft)),
        Some(node) if !node.ready => Some(Chip::new("NotReady", Tone::Bad)),
        Some(node) if node.unschedulable => Some(Chip::new("cordoned", Tone::Wait)),
        Some(node) if node.has_taint(OUT_OF_SERVICE) => Some(Chip::new("tainted", Tone::Bad)),
        Some(_) => None,
    }
}

/// That, and then what has really become of its machine.
pub fn troubles(c: &Canvas, machine: &Machine) -> Vec<Chip> {
    // A snapshot can't tell why a Node is silent.
    let is_assumed = || {
        let at_first = c.trace.states[0].machine(&machine.name);
        at_first.is_some_and(|it| it.condition == Condition::CutOff)
    };
    let real = match machine.condition {
        Condition::Up => None,
        Condition::CutOff if is_assumed() => None,
        Condition::CutOff => Some(Chip::new("cut off", Tone::Bad)),
        Condition::PoweredOff => Some(Chip::new("off", Tone::Soft)),
    };
    let node = c.state.cluster.nodes.get(&machine.name).map(|node| &**node);
    node_trouble(node).into_iter().chain(real).collect()
}
