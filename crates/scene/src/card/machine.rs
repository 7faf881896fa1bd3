//! A machine as it really is, under the control plane, and the link that carries its heartbeats.

use model::phrases::plural;
use model::sim::{Condition, LocalPod, Machine};

use super::pod_list::{self, ListedPod, PlacedPod};
use super::{LOW_CARD_BELOW, body, title_line};
use crate::choose::most_needed;
use crate::grid::{self, Grid};
use crate::line::Line;
use crate::metrics::{CARD_RADIUS, WIDE_BOX};
use crate::{Canvas, Font, Form, Look, Paint, Rect, Tone, View, pods, rect, text};

const LAMP_SIZE: f32 = 8.0;
const TITLE_ROOM_FOR_LAMP: f32 = 32.0;
/// A low card lets its hexagon reach up beside the title, and a little into its foot.
const LOW_BODY_RISE: f32 = 2.0;
const LOW_BODY_GROWTH: f32 = 3.0;
const CAPTION_RISE: f32 = 2.0;

const UPLINK_INDENT_SHARE: f32 = 0.2;
const UPLINK_MAX_INDENT: f32 = 56.0;
const NARROW_UPLINK_MAX_INDENT: f32 = 18.0;
const UPLINK_TO_WORDS: f32 = 13.0;
const UPLINK_WORDS_HEIGHT_SHARE: f32 = 0.9;
/// Heartbeats keep this far from the ends of the link, and the link keeps as far from a cut.
const UPLINK_END_GAP: f32 = 3.0;
const CUT_SIZE: f32 = 12.0;
const CUT_DEPTH_SHARE: f32 = 0.42;
const HEARTBEATS: Look = Tone::Disk.with(Paint::HEARTBEATS);

/// This is what the picture lets on about a machine.
#[derive(Clone, Copy, PartialEq)]
enum Appearance {
    Up,
    CutOff,
    PoweredOff,
    /// It is silent, and the picture does not say why.
    Unknown,
}

impl Appearance {
    fn of(canvas: &Canvas, machine: &Machine) -> Self {
        match machine.condition {
            Condition::Up => Self::Up,
            _ if canvas.layout.view == View::Doubt => Self::Unknown,
            Condition::CutOff => Self::CutOff,
            Condition::PoweredOff => Self::PoweredOff,
        }
    }
}

pub fn draw_all<'a>(canvas: &mut Canvas, grid: &Grid<'a>, plane_bottom: f32) -> Vec<PlacedPod<'a>> {
    let mut placed = Vec::new();
    for cell in &grid.cells {
        let Some(machine) = cell.machine else { continue };
        let gap = rect(cell.card.x, plane_bottom, cell.card.w, cell.card.y - plane_bottom);
        draw_uplink(canvas, gap, machine);
        placed.extend(draw(canvas, cell.card, machine));
    }
    if grid::has_middle(canvas)
        && let Some(first) = grid.cells.first()
    {
        let y = (plane_bottom + first.area.y) / 2.0 - CAPTION_RISE;
        let words = "what is really happening ↓";
        canvas.part(&["reality"]);
        canvas.text(canvas.page.cx(), y, words, Tone::Soft, Font::PLAIN.centred());
    }
    placed
}

fn draw<'a>(canvas: &mut Canvas, card: Rect, machine: &'a Machine) -> Vec<PlacedPod<'a>> {
    let name = machine.name.as_str();
    let appearance = Appearance::of(canvas, machine);
    let look = match appearance {
        Appearance::Up | Appearance::CutOff => Look::PANEL,
        Appearance::PoweredOff => Look::POWERED_OFF,
        Appearance::Unknown => Tone::Wait.with(Paint::SUNK.toned().dashed()),
    };
    canvas.part(&["machine", name]).lit_subject(&format!("{name} machine"), look.tone);
    canvas.frame(card, CARD_RADIUS, look);

    let font = if look == Look::POWERED_OFF { Font::TITLE.on_night() } else { Font::TITLE };
    let mut title = title_line(card);
    title.put_node_name(canvas, name, 0.0, font);
    match appearance {
        Appearance::Up | Appearance::CutOff => {
            put_lamp(canvas, &mut title, name);
            draw_pods(canvas, card, &mut title, machine)
        }
        Appearance::PoweredOff => {
            let wordings = ["Powered off: nothing runs", "Powered off", "Off"];
            canvas.label(body(card), &wordings, Tone::Soft, font.centred());
            Vec::new()
        }
        Appearance::Unknown => {
            let wordings = [
                "Powered off? Or still writing?",
                "Off? Or still writing?",
                "Off? Or writing?",
                "Off or on?",
                "?",
            ];
            canvas.label(body(card), &wordings, Tone::Wait, font.centred());
            Vec::new()
        }
    }
}

fn put_lamp(canvas: &mut Canvas, title: &mut Line, node: &str) {
    if title.room.w < TITLE_ROOM_FOR_LAMP {
        return;
    }
    let lamp = title.take_right(LAMP_SIZE).centred(LAMP_SIZE, LAMP_SIZE);
    canvas.part(&["lamp", node]);
    canvas.rounded(lamp, LAMP_SIZE / 2.0, Tone::Disk.with(Paint::SOLID));
    title.put(canvas, &["on"], Tone::Soft, Font::PLAIN.right());
}

fn draw_pods<'a>(
    canvas: &mut Canvas,
    card: Rect,
    title: &mut Line,
    machine: &'a Machine,
) -> Vec<PlacedPod<'a>> {
    let mut body = body(card);
    if card.h < LOW_CARD_BELOW {
        body = body.raised(LOW_BODY_RISE).with_height(body.h + LOW_BODY_GROWTH);
    }
    let areas = pod_list::side_by_side(body, machine.pods.len());
    let all = machine.pods.iter().collect();
    let chosen = most_needed(all, areas.len(), |local| pods::rank(canvas, &local.pod));
    let left_out = machine.pods.len() - chosen.len();
    if left_out > 0 {
        canvas.part(&["others", &machine.name]);
        title.put(canvas, &[&plural(left_out as u32, "other")], Tone::Soft, Font::PLAIN);
    }
    let mut placed = Vec::new();
    for (local, area) in chosen.into_iter().zip(areas) {
        placed.push(as_process(canvas, machine, local).draw(canvas, area, machine));
    }
    placed
}

fn as_process<'a>(canvas: &Canvas, machine: &Machine, local: &'a LocalPod) -> ListedPod<'a> {
    let volumes = canvas.cluster.volumes_of(&local.pod);
    let has_disk = volumes.iter().any(|it| report::can_write(canvas.cluster, machine.name, it));
    let lacks_disk = !volumes.is_empty() && !has_disk;
    let look = if !local.running {
        Look::WAITING
    } else if lacks_disk {
        Look::BROKEN
    } else {
        Look::RUNNING
    };
    let status: &[&str] = if !local.running && lacks_disk {
        &["waits for the disk", "waits for disk", "waits"]
    } else if !local.running {
        &["starting"]
    } else if lacks_disk {
        &["runs, but has lost its disk", "lost its disk", "no disk"]
    } else if !has_disk {
        &["running"]
    } else if machine.condition == Condition::CutOff {
        &["still writing", "writing"]
    } else {
        &["writing"]
    };
    ListedPod { pod: &local.pod, look, status: text::owned(status), is_object: false }
}

/// `gap` lies between the control plane and the machine.
fn draw_uplink(canvas: &mut Canvas, gap: Rect, machine: &Machine) {
    let name = machine.name.as_str();
    let appearance = Appearance::of(canvas, machine);
    let tone = match appearance {
        Appearance::Up => Tone::Disk,
        Appearance::CutOff => Tone::Bad,
        Appearance::PoweredOff => Tone::Soft,
        Appearance::Unknown => Tone::Wait,
    };
    let max_indent = if gap.w < WIDE_BOX { NARROW_UPLINK_MAX_INDENT } else { UPLINK_MAX_INDENT };
    let x = gap.x + (gap.w * UPLINK_INDENT_SHARE).min(max_indent);
    canvas.part(&["uplink", name]).lit_subject(&format!("{name} heartbeat"), tone);
    draw_cable(canvas, x, gap, appearance);

    let wordings: &[&str] = match appearance {
        Appearance::Up => &["heartbeats"],
        Appearance::CutOff => &["network cut", "cut"],
        Appearance::PoweredOff | Appearance::Unknown => &["no heartbeats", "silence"],
    };
    let words = gap.starting_at(x).trim_left(UPLINK_TO_WORDS);
    let mut line = Line::new(words.with_height(gap.h * UPLINK_WORDS_HEIGHT_SHARE));
    if appearance == Appearance::Up && !canvas.is_part_named() {
        line.put(canvas, wordings, Tone::Soft, Font::PLAIN);
    } else {
        line.put(canvas, wordings, tone, Font::BOLD);
    }
}

/// The lines are drawn upwards, which is the way that heartbeats go.
fn draw_cable(canvas: &mut Canvas, x: f32, gap: Rect, appearance: Appearance) {
    let whole = Rect::vertical(x, gap.bottom(), gap.y);
    let first_beat = gap.bottom() - UPLINK_END_GAP;
    match appearance {
        Appearance::Up => {
            let last_beat = gap.y + UPLINK_END_GAP;
            canvas.shape(Form::Link, whole, Look::RAIL);
            canvas.shape(Form::Link, Rect::vertical(x, first_beat, last_beat), HEARTBEATS);
        }
        Appearance::CutOff => {
            let cut = Rect::square_around(x, gap.y + gap.h * CUT_DEPTH_SHARE, CUT_SIZE);
            let under_cut = cut.bottom() + UPLINK_END_GAP;
            let over_cut = cut.y - UPLINK_END_GAP;
            canvas.shape(Form::Link, Rect::vertical(x, gap.bottom(), under_cut), Look::RAIL);
            canvas.shape(Form::Link, Rect::vertical(x, first_beat, under_cut), HEARTBEATS);
            canvas.shape(Form::Link, Rect::vertical(x, over_cut, gap.y), Look::RAIL);
            canvas.shape(Form::Cross, cut, Tone::Bad.with(Paint::STROKE.heavy()));
        }
        Appearance::PoweredOff => {
            canvas.shape(Form::Link, whole, Look::RAIL);
        }
        Appearance::Unknown => {
            canvas.shape(Form::Link, whole, Tone::Soft.with(Paint::RAIL.dashed()));
        }
    }
}
