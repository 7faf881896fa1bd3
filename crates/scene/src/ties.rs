//! The lines from what waits in the control plane to what it waits for.

use model::cluster::Pod;
use report::Cause;

use super::disks::Disk;
use super::grid::{Cell, Grid};
use super::plane::{Plane, Tile};
use super::pods::{self, Look};
use super::{Canvas, Card, Count, Form, Rect, Round, Tone, Verdicts, card, rect};

const WAITS: Look = (Tone::Wait, "stroke thin dashed");

pub fn draw(c: &mut Canvas, plane: &Plane<'_>, grid: &Grid, disks: &[Disk]) {
    let ties = Ties { plane, grid };
    for (tile, area) in &plane.tiles {
        match tile {
            Tile::Pod(pod) => ties.pod(c, *area, pod, disks),
            Tile::Clock(dial) => {
                if let Some(cell) = dial.node(c).and_then(|node| grid.cell_of(&node)) {
                    ties.line(c, dial.subject, *area, cell, (Tone::Wait, "stroke dashed"));
                }
            }
            Tile::Scheduler if c.layout.card == Card::Slots(Count::Reported) => {
                for cell in &grid.cells {
                    ties.line(c, "ceiling", *area, cell, (Tone::Disk, "stroke thin dashed"));
                }
            }
            Tile::Budget(budget) => {
                let node = tile.refuses(c).and_then(|pod| pod.node_name);
                if let Some(cell) = node.and_then(|node| grid.cell_of(&node)) {
                    let key = format!("budget {}/{}", budget.namespace, budget.name);
                    ties.line(c, &key, *area, cell, (Tone::Bad, "stroke"));
                }
            }
            _ => {}
        }
    }
    neighbours(c, plane);
}

/// An arrow from a tile to the one beside it, where it waits for that one.
fn neighbours(c: &mut Canvas, plane: &Plane) {
    for [(left, a), (right, b)] in plane.tiles.array_windows() {
        let (x, w) = (a.right() + 2.0, b.x - a.right() - 4.0);
        let (arrow, tone) = match (left, right) {
            _ if a.y != b.y || w < 8.0 => continue,
            (Tile::Pod(pod), Tile::Claim(_, claim)) if pod.spec.claims.contains(claim) => {
                (rect(x, a.cy(), w, 0.0), Tone::Wait)
            }
            (Tile::Pod(_), Tile::Scheduler) => (rect(x, a.cy(), w, 0.0), Tone::Soft),
            (_, Tile::Command(..)) if left.refuses(c).is_some() => {
                (rect(x + w, a.cy(), -w, 0.0), Tone::Bad)
            }
            _ => continue,
        };
        c.part(&["arrow", tone.class()]).shape(Form::Arrow, arrow, tone, "stroke thin");
    }
}

struct Ties<'a> {
    plane: &'a Plane<'a>,
    grid: &'a Grid<'a>,
}

impl Ties<'_> {
    /// To the Node that has it, to the disk that pins it, or else to each Node that refused it.
    fn pod(&self, c: &mut Canvas, tile: Rect, pod: &Pod, disks: &[Disk]) {
        let key = pod.uid.0.to_string();
        if let Some(node) = pod.node_name.or(pod.nominated_node) {
            if let Some(cell) = self.grid.cell_of(&node) {
                let look =
                    if pod.node_name.is_some() { (pods::look(pod).0, "stroke") } else { WAITS };
                self.line(c, &key, tile, cell, look);
            }
            return;
        }
        let is_early = matches!(c.layout.card, Card::Scores(Round::Queue));
        let is_next = pods::scheduled_next(c).is_some_and(|next| next.uid == pod.uid);
        if !is_next || is_early || c.layout.verdicts != Verdicts::All {
            return;
        }
        let Some(Cause::NoNode(no_node)) = c.situation.cause(pod) else { return };
        let pins = |disk: &&Disk| {
            disk.volume.node_affinity.is_some() && c.state.cluster.uses(pod, &disk.volume.name)
        };
        if no_node.is_tied
            && !c.layout.is_apart()
            && let Some(disk) = disks.iter().find(pins)
        {
            return self.to_disk(c, &key, tile, disk);
        }
        for verdict in &no_node.decision.verdicts {
            if let Some(cell) = self.grid.cell_of(&verdict.node) {
                self.line(c, &key, tile, cell, WAITS);
            }
        }
    }

    /// Down the side of the card that the disk stands under.
    fn to_disk(&self, c: &mut Canvas, key: &str, tile: Rect, disk: &Disk) {
        let cell = &self.grid.cells[disk.home];
        if !self.grid.upright {
            return self.line(c, key, tile, cell, WAITS);
        }
        let (x, y) = (cell.card.x - 4.0, cell.area.y);
        let (from_x, from_y) = self.outlet(tile);
        c.part(&["tie to disk", key]);
        c.shape(
            Form::Link,
            rect(from_x, from_y, x - from_x, y - from_y),
            Tone::Wait,
            "stroke dashed",
        );
        let hook = rect(x, y, disk.area.x - x, disk.area.y + 8.0 - y);
        c.shape(Form::Hook, hook, Tone::Wait, "stroke dashed");
    }

    /// Where a line leaves a tile. One from an upper row comes out from under the lower.
    fn outlet(&self, tile: Rect) -> (f32, f32) {
        let lowest = self.plane.tiles.iter().map(|(_, area)| area.bottom()).fold(0.0, f32::max);
        (tile.cx(), if tile.bottom() < lowest { self.plane.area.bottom() } else { tile.bottom() })
    }

    /// From a tile to a Node. A card in a later row of several columns has no way to it, and its
    /// title tells instead.
    fn line(&self, c: &mut Canvas, key: &str, tile: Rect, cell: &Cell, (tone, style): Look) {
        let (from_x, from_y) = self.outlet(tile);
        let (form, path) = if c.layout.is_apart() {
            let record = self.plane.record_over(cell.card);
            if tile.y < record.y {
                let x = from_x.clamp(record.x + 12.0, record.right() - 12.0);
                if !(tile.x..tile.right()).contains(&x) {
                    return;
                }
                (Form::Link, rect(x, tile.bottom(), 0.0, record.y - tile.bottom()))
            } else if record.x < tile.x {
                (Form::Arrow, rect(tile.x, tile.cy(), record.right() + 2.0 - tile.x, 0.0))
            } else {
                (Form::Arrow, rect(tile.right(), tile.cy(), record.x - 2.0 - tile.right(), 0.0))
            }
        } else if self.grid.columns == 1 {
            let (x, top) = (
                c.page.x + if tone == Tone::Bad { 7.0 } else { 3.0 },
                self.plane.area.bottom() - 8.0,
            );
            let to = cell.card.y + card::title_height(cell.card) / 2.0;
            (Form::Hook, rect(x, top, cell.card.x - x, to - top))
        } else if self.grid.is_in_first_row(cell) {
            let has_verdict = (tone, style) == WAITS && card::is_raised(c, self.grid);
            let to = if has_verdict { cell.area.y - card::RISE } else { cell.card.y };
            (Form::Link, rect(from_x, from_y, cell.card.cx() - from_x, to - from_y))
        } else {
            return;
        };
        let node = cell.machine.map_or(cell.zone, |machine| &machine.name);
        let style = if form == Form::Arrow { "stroke" } else { style };
        c.part(&["tie", key, node]).shape(form, path, tone, style);
    }
}
