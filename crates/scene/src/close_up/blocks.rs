//! The inside of a disk. The model has no blocks, so these only act out the risk that it reports.

use model::cluster::{Name, PersistentVolume, Pod, Time};
use model::sim::{Key, Machine, What};
use report::DataRisk;

use super::{count_other_nodes, draw_empty_machine};
use crate::chip::Mark;
use crate::disks::shown_name;
use crate::line::Line;
use crate::metrics::{LID_SHARE, LINE_HEIGHT, LOOSE_LINE_HEIGHT, Length};
use crate::{Canvas, Font, Form, Ground, Look, Paint, Rect, Tone, pods, point, rect};

const MACHINE_WIDTH_SHARE: Length = Length::by_width(0.3, 0.48);
const MACHINE_HEIGHT_SHARE: f32 = 0.3;
const POD_MAX_SIZE: f32 = 54.0;
const GAP_AFTER_POD: f32 = 8.0;
const DISK_WIDTH: Length = Length::by_width(280.0, 216.0).shrinking_to(200.0);
const DISK_HEIGHT_SHARE: f32 = 0.58;
const DISK_PADDING: f32 = 16.0;
const CABLE_INDENT: f32 = 14.0;
const CROSS_SIZE: f32 = 14.0;
const TORN_SHARE: f32 = 0.5;

const BLOCKS: usize = 14;
const COLUMNS: usize = 7;
const BLOCK_GAP: f32 = 4.0;
const BLOCK_RADIUS: f32 = 4.0;
/// The first writer has filled this many blocks by the time that the picture shows it.
const FIRST_WRITERS_BLOCKS: usize = 9;
/// The second writer fills these in turn, as it takes every block to be free.
const SECOND_WRITERS_BLOCKS: [usize; 7] = [10, 2, 11, 5, 12, 7, 9];
const TIME_PER_BLOCK: Time = Time(550);
const WRITERS_TONES: [Tone; 2] = [Tone::Pod, Tone::Rival];

#[derive(Clone, Copy, PartialEq)]
enum Block {
    Empty,
    /// It holds the data of the writer that has this index.
    Written(usize),
    Spoiled,
}

pub fn draw(canvas: &mut Canvas, mut room: Rect, volume: Name, writers: &[Name]) {
    let machines: Vec<_> = writers.iter().filter_map(|node| canvas.state.machine(node)).collect();
    count_other_nodes(canvas, &mut room, machines.len());
    let Some(volume) = canvas.cluster.volumes.get(&volume) else { return };
    let verdict = room.take_bottom(LOOSE_LINE_HEIGHT + BLOCK_GAP).trim_top(BLOCK_GAP);
    let height = room.h * DISK_HEIGHT_SHARE;
    let width = canvas.length(DISK_WIDTH);
    let disk = rect(room.cx() - width / 2.0, room.bottom() - height, width, height);
    let first = rect(
        room.x,
        room.y,
        room.w * canvas.length(MACHINE_WIDTH_SHARE),
        room.h * MACHINE_HEIGHT_SHARE,
    );
    let second = Rect { x: room.right() - first.w, ..first };

    let mut pods = Vec::new();
    for ((machine, area), tone) in machines.into_iter().zip([first, second]).zip(WRITERS_TONES) {
        pods.extend(draw_writer(canvas, area, disk, machine, volume, tone));
    }
    let risk = report::data_risk(canvas.trace, canvas.moment, volume);
    let blocks = blocks(canvas, risk, &pods);
    draw_disk(canvas, disk, volume, &blocks, &pods);
    if blocks.contains(&Block::Spoiled) {
        let words = match risk {
            Some(DataRisk::TwoWriters) => "blocks written over",
            _ => "a block left half written",
        };
        canvas.part(&["damage"]).lit_subject("risk", Tone::Bad);
        canvas.text_in(verdict, words, Tone::Bad, Font::TITLE.centred());
    }
}

/// Returns the Pod that uses the disk on this machine.
fn draw_writer<'a>(
    canvas: &mut Canvas,
    area: Rect,
    disk: Rect,
    machine: &'a Machine,
    volume: &PersistentVolume,
    tone: Tone,
) -> Option<&'a Pod> {
    let node = machine.name;
    let body = draw_empty_machine(canvas, area, machine);
    let local = machine.pods.iter().find(|local| canvas.cluster.uses(&local.pod, &volume.name))?;
    let can_write = report::can_write(canvas.cluster, node, volume);
    let size = body.h.min(POD_MAX_SIZE);
    let icon = pods::hexagon_in(body.square_at_left(size));
    canvas.part(&["process", &pods::key(&local.pod)]).in_front().lit_subject(&local.pod.name, tone);
    canvas.shape(
        Form::Hexagon,
        icon,
        if local.running { tone.with(Paint::BODY) } else { Look::WAITING },
    );
    pods::mark_shown(canvas, &local.pod, body);

    let lower =
        Rect { y: body.cy(), h: LINE_HEIGHT, ..body.starting_at(icon.right() + GAP_AFTER_POD) };
    let status = match (local.running, can_write) {
        (true, true) => "writing",
        (true, false) => "lost its disk",
        (false, _) => "starting",
    };
    Line::new(lower.raised(LINE_HEIGHT)).put_pod_name(canvas, &local.pod.name, 0.0, Font::TITLE);
    Line::new(lower).put(canvas, &[status], Tone::Soft, Font::PLAIN);

    let is_left = area.x < disk.x;
    let start = point(
        if is_left { area.x + CABLE_INDENT } else { area.right() - CABLE_INDENT },
        area.bottom(),
    );
    let mut cable =
        Rect::between(start, point(if is_left { disk.x } else { disk.right() }, disk.cy()));
    canvas.part(&["wire", &volume.name, &node, "blocks"]);
    if can_write {
        canvas.shape(Form::Hook, cable, Tone::Disk.with(Paint::WIRE.faint()));
        if local.running {
            canvas.shape(Form::Hook, cable, tone.with(Paint::WRITES));
        }
    } else if local.running {
        cable.w *= TORN_SHARE;
        canvas.shape(
            Form::Hook,
            cable.with_width((cable.w - CROSS_SIZE).max(0.0)),
            Tone::Bad.with(Paint::WIRE),
        );
        Mark::Cross.draw(
            canvas,
            Rect::square_around(cable.right() + BLOCK_GAP, cable.bottom(), CROSS_SIZE),
        );
    } else {
        canvas.shape(Form::Hook, cable, Look::WAITS_FOR);
    }
    Some(&local.pod)
}

fn blocks(canvas: &Canvas, risk: Option<DataRisk>, pods: &[&Pod]) -> [Block; BLOCKS] {
    let mut blocks = [Block::Empty; BLOCKS];
    blocks[..FIRST_WRITERS_BLOCKS].fill(Block::Written(0));
    match (risk, pods) {
        (Some(DataRisk::TwoWriters), [_, second]) => {
            let start = canvas.trace.first(&[What::PodRunning], Key::Pod(second.uid));
            let writing_for = canvas.moment.time - canvas.trace.when(start).time;
            let count = (writing_for.0 / TIME_PER_BLOCK.0).max(0) as usize;
            for &index in SECOND_WRITERS_BLOCKS.iter().take(count) {
                let is_empty = blocks[index] == Block::Empty;
                blocks[index] = if is_empty { Block::Written(1) } else { Block::Spoiled };
            }
        }
        (Some(DataRisk::TakenFromWriter), _) => blocks[FIRST_WRITERS_BLOCKS] = Block::Spoiled,
        _ => {}
    }
    blocks
}

fn draw_disk(
    canvas: &mut Canvas,
    area: Rect,
    volume: &PersistentVolume,
    blocks: &[Block],
    pods: &[&Pod],
) {
    canvas.part(&["opened volume"]).lit_subject("disk", Tone::Disk);
    let lid = area.h * LID_SHARE;
    canvas.shape(Form::Cylinder, area, Tone::Disk.with(Paint::TINT));
    canvas.text(area.cx(), area.y + lid, &shown_name(volume), Tone::Disk, Font::TITLE.centred());

    let face = area.trim_top(2.0 * lid).trim_bottom(lid / 2.0).inset(DISK_PADDING, BLOCK_GAP);
    let grid = face.middle_strip(face.h.min(2.0 * face.w / COLUMNS as f32));
    for (index, block) in blocks.iter().enumerate() {
        let place = grid.cell(index, BLOCKS, COLUMNS, BLOCK_GAP);
        canvas.part(&["block", &index.to_string()]);
        match *block {
            Block::Empty => _ = canvas.rounded(place, BLOCK_RADIUS, Look::TILE),
            Block::Written(writer) => {
                let tone = WRITERS_TONES[writer];
                // A block bears the last letter of its writer's name, as colour alone must not
                // tell.
                let letter =
                    pods.get(writer).and_then(|pod| pod.name.chars().last()).unwrap_or(' ');
                canvas.rounded(place, BLOCK_RADIUS, tone.with(Paint::BODY));
                canvas.text_in(
                    place,
                    &letter.to_string(),
                    tone,
                    Font::BOLD.centred().on(Ground::Body),
                );
            }
            Block::Spoiled => {
                canvas.rounded(place, BLOCK_RADIUS, Tone::Bad.with(Paint::TINT.heavy()));
                canvas.shape(Form::Crack, place, Tone::Bad.with(Paint::STROKE));
            }
        }
    }
}
