//! The control plane: a header, and a tile for each thing that waits or decides there.

mod chain;
mod chips;
mod clocks;
mod record;
mod scheduler;
mod tiles;

use model::cluster::Time;
use model::phrases::plural;
pub use tiles::Tile;

use super::grid::{self, Grid};
use super::parts::{self, Chip, Line};
use super::{Canvas, Card, Count, Rect, Tone, pods, rect};

pub struct Plane<'a> {
    pub area: Rect,
    header: Rect,
    /// Each with its place.
    pub tiles: Vec<(Tile<'a>, Rect)>,
    /// The room for them.
    band: Rect,
    pub rows: usize,
    /// The row of Node objects, where they are drawn apart from their machines.
    pub records: Rect,
    /// The tiles that there is no room for, other than Pods.
    rest: usize,
}

impl<'a> Plane<'a> {
    pub fn new(c: &Canvas<'a>) -> Self {
        let (pad, gap) = (c.pad(), c.pick(14.0, 5.0));
        let inner = c.page.inset(pad, 0.0);
        let header = Rect { h: c.flex(23.0, c.pick(34.0, 25.0)), ..inner };
        let (has_middle, is_apart) = (grid::has_middle(c), c.layout.is_apart());
        let most_columns = if has_middle { 1 } else { (inner.w / c.pick(190.0, 135.0)) as usize };
        let has_room = !is_apart && c.layout.card == Card::Pods && c.size.height > 310.0;
        let most_rows = if has_middle || has_room { 2 } else { 1 };

        let all = if c.layout.chain.is_some() { Vec::new() } else { Tile::all(c) };
        let others = |tiles: &[Tile]| tiles.iter().filter(|it| !matches!(it, Tile::Pod(_))).count();
        let wanted = others(&all);
        // Budgets that hold nothing up fill no row of their own.
        let idle = all.iter().filter(|tile| tile.is_idle(c)).count();
        let most_rows = most_rows.min((all.len() - idle.saturating_sub(1)).div_ceil(most_columns));
        let shown = parts::best(all, most_columns * most_rows, |tile| tile.rank(c));
        let rest = wanted - others(&shown);
        // Node objects fill the control plane, so beside them no row is kept for tiles to come.
        let rows = shown.len().div_ceil(most_columns).max(usize::from(!is_apart));
        let rows = if c.layout.chain.is_some() { chain::rows(c) } else { rows };

        let record_height = if is_apart { c.flex(60.0, c.pick(98.0, 74.0)) } else { 0.0 };
        let row_height = if is_apart || (c.layout.chain.is_some() && rows > 1) {
            c.flex(37.0, c.pick(44.0, 39.0))
        } else {
            c.flex(43.0, c.pick(56.0, 47.0))
        };
        let below = Rect { y: header.bottom(), ..inner };
        let (band, records) = if has_middle {
            let records = Rect { h: record_height.max(78.0), ..below };
            (records.cell(1, 3, 3, 12.0).inset(4.0, 0.0), records)
        } else {
            let band = Rect { h: (rows as f32 * (row_height + 5.0) - 5.0).max(0.0), ..below };
            let top = band.bottom() + if is_apart && rows > 0 { c.pick(8.0, 6.0) } else { 0.0 };
            (band, Rect { y: top, h: record_height, ..below })
        };
        let area = Rect { h: records.bottom() + pad - c.page.y, ..c.page };
        let tiles = match c.layout.chain {
            Some(last) => chain::place(c, band, last),
            None => place(c, shown, band, rows, gap),
        };
        Self { area, header, tiles, band, rows, records, rest }
    }

    pub fn draw(&self, c: &mut Canvas, grid: &Grid) {
        c.part(&["control plane"]).subject("control plane", Tone::Ink, &[]).stay_lit();
        c.card(self.area, 14.0, Tone::Soft, "sunk");
        for (tile, area) in &self.tiles {
            tile.draw(c, *area);
        }
        if c.layout.chain.is_some() {
            chain::arrows(c, &self.tiles);
        }
        if c.layout.is_apart() {
            for (cell, machine) in grid.cells.iter().filter_map(|it| Some((it, it.machine?))) {
                record::draw(c, self.record_over(cell.card), machine, cell.card);
            }
        }
        if self.tiles.is_empty() && !c.layout.is_apart() {
            let has_pods = !c.state.cluster.pods.is_empty();
            let words = if has_pods { "Every Pod has a Node" } else { "There are no Pods" };
            c.part(&["no tiles"]).label(self.band, &[words], Tone::Soft, "mid");
        }
    }

    pub fn record_over(&self, card: Rect) -> Rect {
        Rect { x: card.x, w: card.w, ..self.records }
    }

    /// The time, the caption, and a count of all that is drawn nowhere.
    pub fn header(&self, c: &mut Canvas, rate: i32) {
        let mut line = Line(self.header.inset(3.0, 0.0));
        if c.moment.time >= Time::ZERO {
            let time = c.moment.time.to_string();
            let area = line.take_right(if time.len() > 5 { 62.0 } else { 44.0 });
            c.part(&["time"]).text(area.right(), area.cy(), &time, Tone::Ink, "title end");
        }
        if !c.shot.caption.is_empty() {
            let area = line.take_right(Chip::new(c.shot.caption, Tone::Ink).width() + 4.0);
            let area = Rect::around(area.cx(), area.cy(), area.w, parts::CHIP_HEIGHT - 1.0);
            c.part(&["caption"]).rounded(area, 10.0, Tone::Ink, "solid");
            c.text(area.cx(), area.cy(), c.shot.caption, Tone::Ink, "bold mid inverse");
        }
        let all: Vec<_> = c.state.cluster.pods.iter().map(|pod| &**pod).collect();
        let is_counting = all.iter().any(|pod| !c.shown.contains(&pod.uid));
        let kept = line.take_right(if is_counting { 34.0 } else { 0.0 }).w;
        c.part(&["plane title"]);
        line.put(c, &["Control plane"], Tone::Ink, "title");
        line.0.w += kept;
        pods::count(c, &mut line, "", &all, "more end");

        let others = [(c.disks_left_out, "disk"), (self.rest, "other")];
        for (count, noun) in others.into_iter().filter(|(count, _)| *count > 0) {
            let words = format!("+{}", plural(count as u32, noun));
            c.part(&["left out", noun]);
            line.put(c, &[&format!("{words} not drawn"), &words], Tone::Soft, "end");
        }
        if rate > 1 && c.moment.time >= Time::ZERO {
            let wordings = [&format!("time runs {rate}× »")[..], &format!("{rate}× »")];
            line.put(c.part(&["rate"]), &wordings, Tone::Wait, "bold end");
        }
        if matches!(c.layout.card, Card::Slots(Count::Held | Count::Numbered)) {
            let words = slots_held(c);
            line.put(c.part(&["slots held"]), &[&words], Tone::Soft, "");
        }
        if c.layout.is_apart() {
            line.put(c.part(&["belief"]), &["what Kubernetes believes"], Tone::Soft, "");
        }
    }
}

fn slots_held(c: &Canvas) -> String {
    let all = report::slots(c.trace, c.moment, None);
    let held: u32 = all.iter().map(|(_, slots)| slots.held()).sum();
    match all.iter().map(|(_, slots)| slots.limit.map(u64::from)).sum::<Option<u64>>() {
        Some(slots) => format!("{held} of {slots} slots held"),
        None => format!("{held} slots held"),
    }
}

/// Shares each row out by weight. A tile that stands alone does not stretch across a wide page.
fn place<'a>(
    c: &Canvas,
    tiles: Vec<Tile<'a>>,
    band: Rect,
    rows: usize,
    gap: f32,
) -> Vec<(Tile<'a>, Rect)> {
    let mut areas = Vec::new();
    for (index, row) in tiles.chunks(tiles.len().div_ceil(rows.max(1)).max(1)).enumerate() {
        let line = band.cell(index, rows, 1, 5.0);
        let weights: f32 = row.iter().map(|tile| tile.weight(c)).sum();
        let unit = ((line.w - gap * (row.len() - 1) as f32) / weights).min(c.pick(330.0, line.w));
        let mut x = line.x;
        for tile in row {
            areas.push(rect(x, line.y, unit * tile.weight(c), line.h));
            x += unit * tile.weight(c) + gap;
        }
    }
    tiles.into_iter().zip(areas).collect()
}
