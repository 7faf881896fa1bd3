//! Which Nodes are drawn and where, and the zones round them.

use model::cluster::Time;
use model::phrases::plural;
use model::sim::{Actor, Key, Machine};

use super::{Canvas, Card, Rect, Tone, card, parts, pods, rect, text};

const LINE: f32 = 16.0;
/// The room on the left of a single column, for the lines that come down to it.
const RAIL: f32 = 12.0;
/// The room at a card's right for a disk with its words, for a zone's name, and for a bare disk.
const BESIDE: [f32; 3] = [116.0, 58.0, 34.0];

/// Where Nodes have longer names than this, as in a cloud, their Pods have too.
const LONG_NAME: usize = 12;

pub struct Cell<'a> {
    /// `None` in a zone that has a disk and no Node.
    pub machine: Option<&'a Machine>,
    pub zone: &'a str,
    pub area: Rect,
    pub card: Rect,
    /// Where its disks stand.
    pub shelf: Rect,
}

pub struct Grid<'a> {
    pub cells: Vec<Cell<'a>>,
    pub columns: usize,
    /// One row of cards with their disks under them. Otherwise disks stand at a card's right.
    pub upright: bool,
    area: Rect,
    /// The Nodes that there is no room for.
    rest: usize,
}

type Place<'a> = (&'a str, Option<&'a Machine>);

/// Whether two machines stand far enough apart for the control plane's tiles to go between them.
pub fn has_middle(c: &Canvas) -> bool {
    c.layout.is_apart() && !c.narrow && places(c).len() <= 2
}

fn places<'a>(c: &Canvas<'a>) -> Vec<Place<'a>> {
    let mut places: Vec<Place> =
        c.state.machines.iter().map(|machine| (machine.zone, Some(&**machine))).collect();
    if c.has_zones() {
        for zone in c.state.cluster.volumes.iter().filter_map(|volume| volume.zone()) {
            if places.iter().all(|(known, _)| *known != zone) {
                places.push((zone, None));
            }
        }
        places.sort_by_key(|(zone, _)| *zone);
    }
    places
}

/// How many columns to use, and how many cards then fit.
fn arrange(c: &Canvas, area: Rect, count: usize) -> (usize, usize) {
    let least_height = match c.layout.card {
        Card::Pods => 52.0,
        Card::Gauges | Card::Slots(_) => 46.0,
        Card::Hardware { .. } | Card::Scores(_) => 66.0,
    };
    let least_height = least_height + if c.has_zones() { c.pick(22.0, 6.0) } else { 0.0 };
    let most_rows = ((area.h / least_height) as usize).max(1);
    let most_columns = ((area.w / c.pick(158.0, 140.0)) as usize).max(1);
    let columns = match c.layout.card {
        _ if c.layout.is_apart() => {
            let columns = count.clamp(2, ((area.w / 100.0) as usize).clamp(2, 5));
            return (columns, columns);
        }
        Card::Hardware { .. } if c.narrow || count <= most_rows => 1,
        Card::Hardware { .. } => 2,
        Card::Pods | Card::Scores(_) if c.narrow && count <= 2 => 2,
        Card::Scores(_) if c.narrow => 2,
        _ if c.narrow && count <= most_rows.min(4) => 1,
        _ if c.narrow && c.has_zones() => 1,
        _ if c.narrow => 2,
        _ if count <= most_columns => count.max(2),
        // Cards that lie beside their disks need more width.
        Card::Pods if c.state.machines.iter().any(|it| it.name.len() > LONG_NAME) => 2,
        Card::Pods => count.div_ceil(most_rows).clamp(2, 3),
        _ => count.div_ceil(count.div_ceil(most_columns.min(4))),
    };
    (columns, columns * most_rows)
}

/// The lower, the more the Node has to do with what is going on.
fn rank(c: &Canvas, machine: &Machine) -> u8 {
    let own = c.state.cluster.pods.iter().filter(|pod| pod.is_on(&machine.name));
    let best = own.map(|pod| pods::rank(c, pod)).min().unwrap_or(pods::Rank::Bystander);
    let changes = || {
        let since_zero = c.trace.changes.iter().filter(|it| it.at.time >= Time::ZERO);
        since_zero.filter(|change| change.about.concerns(Key::Node(&machine.name)))
    };
    match best {
        _ if c.names(&machine.name) => 0,
        pods::Rank::Named => 0,
        _ if changes().any(|change| change.actor == Actor::User) => 1,
        _ if !card::troubles(c, machine).is_empty() => 1,
        pods::Rank::Waiting | pods::Rank::Followed => 2,
        _ if changes().next().is_some() => 3,
        _ => 4,
    }
}

impl<'a> Grid<'a> {
    pub fn new(c: &Canvas<'a>, whole: Rect) -> Self {
        let mut area = if c.layout.is_apart() { whole.inset(c.pad(), 0.0) } else { whole };
        let mut places = places(c);
        let all = places.len();
        if all > arrange(c, area, all).1 {
            area.h -= LINE;
            let room = arrange(c, area, all).1;
            let rank = |(_, machine): &Place| machine.map_or(1, |machine| rank(c, machine));
            places = parts::best(places, room, rank);
        }
        let columns = arrange(c, area, all).0;
        let upright = columns > 1 && places.len() <= columns;
        if columns == 1 {
            area = Rect { x: area.x + RAIL, w: area.w - RAIL, ..area };
        }
        let gap = if upright { c.pick(12.0, 6.0) } else { c.pick(6.0, 4.0) };
        let has_shelf = c.layout.card == Card::Pods
            && c.trace.states.iter().any(|state| !state.cluster.volumes.is_empty());
        let (count, has_middle) = (places.len(), has_middle(c));
        let cell = |(index, (zone, machine))| {
            let area = match count {
                _ if has_middle => area.cell(index * 2, 3, 3, gap),
                1 if upright => area.inset(area.w / 4.0, 0.0),
                _ => area.cell(index, count, columns, gap),
            };
            let (card, shelf) = divide(c, area, upright, has_shelf);
            Cell { machine, zone, area, card, shelf }
        };
        let cells = places.into_iter().enumerate().map(cell).collect();
        Self { cells, columns, upright, area, rest: all - count }
    }

    pub fn cell_of(&self, node: &str) -> Option<&Cell<'a>> {
        self.cells.iter().find(|cell| cell.machine.is_some_and(|machine| *machine.name == *node))
    }

    pub fn is_in_first_row(&self, cell: &Cell) -> bool {
        cell.area.y == self.area.y
    }

    /// The zones, and the count of the Nodes that are left out.
    pub fn draw(&self, c: &mut Canvas) {
        if c.has_zones() {
            let touch = |a: &Cell, b: &Cell| self.columns == 1 || a.area.y == b.area.y;
            for field in self.cells.chunk_by(|a, b| a.zone == b.zone && touch(a, b)) {
                self.zone(c, field);
            }
        }
        if self.rest > 0 {
            let words = format!("and {}", plural(self.rest as u32, "more Node"));
            let line = Rect { y: self.area.bottom() + 2.0, h: LINE - 2.0, ..self.area };
            c.part(&["other Nodes"]).label(line, &[&words], Tone::Soft, "mid");
        }
    }

    fn zone(&self, c: &mut Canvas, field: &[Cell]) {
        let (first, last) = (&field[0], &field[field.len() - 1]);
        let area = first.area.union(last.area);
        let first_node = first.machine.map_or("", |machine| &machine.name);
        c.part(&["zone", first.zone, first_node]).subject(first.zone, Tone::Soft, &[]).stay_lit();
        c.card(area, 14.0, Tone::Soft, "stroke thin faint dashed");
        let name = if first.zone.is_empty() { "no zone" } else { first.zone };
        if !self.upright && first.shelf.w > BESIDE[2] {
            let line = Rect { y: first.card.y + 2.0, h: LINE, ..first.shelf.inset(4.0, 0.0) };
            c.label(line, &[&text::shorten(name, "bold", line.w)], Tone::Soft, "bold end");
        } else {
            let line = rect(area.x + 11.0, area.bottom() - LINE - 2.0, area.w - 22.0, LINE);
            c.label(line, &[&text::shorten(name, "bold", line.w)], Tone::Soft, "bold");
        }
        if first.machine.is_none() {
            c.label(first.card, &["no Node"], Tone::Wait, "bold mid");
        }
    }
}

/// A cell's card and its shelf. Both leave room for the name of the zone.
fn divide(c: &Canvas, area: Rect, upright: bool, has_shelf: bool) -> (Rect, Rect) {
    let pad = if upright { c.pick(9.0, 4.0) } else { 4.0 };
    let mut inner = if c.has_zones() { area.inset(pad, pad) } else { area };
    let [with_words, zone_name, bare] = BESIDE;
    let beside = match area.w >= 260.0 {
        _ if upright => 0.0,
        true if has_shelf => with_words,
        true if c.has_zones() => zone_name,
        false if has_shelf => bare,
        _ => 0.0,
    };
    if c.has_zones() && beside <= bare {
        inner.h -= LINE + 2.0 - pad;
    }
    if !upright {
        let card = Rect { w: inner.w - beside, ..inner };
        let top = card::title_height(card) - 3.0;
        return (card, rect(card.right(), card.y + top, beside, card.h - top));
    }
    let shelf = if has_shelf { (inner.h * 0.45).min(96.0) } else { 0.0 };
    let card = Rect { h: inner.h - shelf, ..inner };
    (card, Rect { y: card.bottom(), h: shelf, ..inner })
}
