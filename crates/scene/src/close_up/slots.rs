//! One machine's slots, large, with the Pod that wants one beside it and the other machines folded.

use model::cluster::{Name, Pod, VolumeAttachment};
use model::scheduler::node_volume_limits::Slots;
use model::sim::{Condition, Key, Machine, What};
use report::Object;

use super::exhibits::Row;
use super::{
    BUTTON_HEIGHT, Exhibit, Handle, SlotsView, button_width, count_other_nodes, draw_button,
};
use crate::card::slot::{self, Slot};
use crate::card::{self, machine, slot_order, slots};
use crate::chip::{Chip, Mark};
use crate::clock::Countdown;
use crate::disks::{self, holding};
use crate::line::Line;
use crate::metrics::{CARD_RADIUS, LINE_HEIGHT, Length, SMALL_BOX_RADIUS, TILE_RADIUS};
use crate::{Canvas, Font, Form, Look, Paint, Rect, Tone, clock, pods, rect};

const GAP_UNDER_PLANE: Length = Length::by_width(24.0, 12.0).shrinking_to(6.0);
const MACHINE_MAX_HEIGHT: f32 = 210.0;
/// The other machines get strips only if that leaves this much height to the one that matters.
const MACHINE_MIN_HEIGHT: f32 = 92.0;
const STRIP_HEIGHT: Length = Length::by_width(36.0, 28.0).shrinking_to(24.0);
const STRIP_GAP: Length = Length::by_width(10.0, 6.0).shrinking_to(4.0);
const STRIP_MIN_WIDTH: Length = Length::by_width(170.0, 100.0);
const STRIP_PADDING: f32 = 8.0;
const STRIP_SLOTS_FROM: f32 = 60.0;

const VISITOR_WIDTH: Length = Length::by_width(140.0, 88.0);
const VISITOR_MAX_SIZE: Length = Length::by_width(50.0, 38.0);
/// These are measured in the height of one disk.
const POD_AND_STEM_HEIGHTS: f32 = 1.1;
const SEVERAL_DISKS_SHARE: f32 = 1.45;
const POD_SIZE_SHARE: f32 = 0.85;
/// The Pod's paper counts all its claims, so its figure need not show each.
const MOST_DISKS_CARRIED: usize = 4;
const CARRIED_GAP: f32 = 4.0;
const BARRIER_WIDTH: f32 = 6.0;
const BARRIER_GAP: f32 = 5.0;
const SPARK_LENGTH: Length = Length::by_width(12.0, 7.0);

const LOUPE_WIDTH: Length = Length::by_width(210.0, 140.0);
const LOUPE_GAP: f32 = 6.0;
const LOUPE_SLOT_SHARE: f32 = 0.55;
const RING_MAX_SIZE: f32 = 52.0;
const RING_MARGINS: f32 = 14.0;
const TIME_IN_RING_FROM: f32 = 40.0;

pub fn draw(canvas: &mut Canvas, mut room: Rect, node: Name, view: SlotsView, exhibits: &Row) {
    let Some(machine) = canvas.state.machine(&node) else {
        count_other_nodes(canvas, &mut room, 0);
        return;
    };
    room = room.trim_top(canvas.length(GAP_UNDER_PLANE));
    let incoming = pods::incoming(canvas);
    let all_slots = report::slots(canvas.trace, canvas.moment, incoming);
    let slots_of = |node| all_slots.iter().find(|(name, _)| *name == node).map(|(_, slots)| *slots);
    let slots = slots_of(node).unwrap_or_default();

    let mut others: Vec<_> = canvas.state.machines.iter().filter(|it| it.name != node).collect();
    let strip_height = canvas.length(STRIP_HEIGHT) + canvas.length(STRIP_GAP);
    let most_strips = (room.w / canvas.length(STRIP_MIN_WIDTH)) as usize;
    let has_room_for_strips = room.h - strip_height >= MACHINE_MIN_HEIGHT;
    others.truncate(if has_room_for_strips { most_strips } else { 0 });
    count_other_nodes(canvas, &mut room, others.len() + 1);
    if !others.is_empty() {
        room = room.trim_bottom(strip_height);
    }
    let mut area = room.middle_strip(room.h.min(MACHINE_MAX_HEIGHT));
    let strips =
        Rect { y: area.bottom(), h: strip_height, ..room }.trim_top(canvas.length(STRIP_GAP));

    // With an enlarged slot, the Pod that waits is seen in the control plane alone.
    let visitor = if matches!(view, SlotsView::Enlarged(_)) { None } else { incoming };
    if visitor.is_some() {
        area = area.trim_right(canvas.length(VISITOR_WIDTH));
    }
    draw_machine(canvas, area, machine, slots, view, exhibits);
    if let Some(pod) = visitor {
        let place = Rect { x: area.right(), w: canvas.length(VISITOR_WIDTH), ..area };
        draw_visitor(canvas, place, pod, slots, view);
    }
    for (index, other) in others.iter().enumerate() {
        let strip = strips.column(index, others.len(), canvas.length(STRIP_GAP));
        draw_strip(canvas, strip, other, slots_of(other.name).unwrap_or_default(), view);
    }
}

fn draw_casing(canvas: &mut Canvas, area: Rect, machine: &Machine, radius: f32) {
    let is_off = machine.condition == Condition::PoweredOff;
    canvas.part(&["machine", &machine.name]).lit_subject(&machine.name, Tone::Ink);
    canvas.frame(area, radius, if is_off { Look::POWERED_OFF } else { Look::MACHINE });
    canvas.target(Object::Node(machine.name), area);
}

fn draw_machine(
    canvas: &mut Canvas,
    area: Rect,
    machine: &Machine,
    slots: Slots,
    view: SlotsView,
    exhibits: &Row,
) {
    let node = machine.name;
    draw_casing(canvas, area, machine, CARD_RADIUS);
    let mut title = card::title_line(area);
    if let SlotsView::Enlarged(_) = view {
        // The line from the VolumeAttachment comes down the middle.
        let mut left_half = Line::new(title.take_left(title.room.w / 2.0).trim_right(LOUPE_GAP));
        left_half.put_node_name(canvas, &node, 0.0, Font::TITLE);
    } else {
        title.put_node_name(canvas, &node, 0.0, Font::TITLE);
    }
    machine::put_lamp(canvas, &mut title, &node);
    slots::put_count(canvas, &mut title, &node, slots);

    let body = card::body(area);
    let mut all = slots::of(canvas, node, slots.limit);
    if let SlotsView::Enlarged(volume) = view
        && let Some(index) = place_of(canvas, node, volume)
    {
        // With no ceiling, a slot that has come free at the end is no longer among them.
        if index >= all.len() {
            all = slots::of(canvas, node, Some(index as u32 + 1));
        }
        let enlarged = all.remove(index);
        draw_with_loupe(
            canvas,
            body,
            enlarged,
            &mut all,
            exhibits.open_below(Exhibit::Attachment { volume, node }),
        );
        return;
    }
    if view != SlotsView::Plain {
        // A machine that has no disks yet has its sockets counted instead.
        let is_counted = |slot: &&mut Slot| slot.volume.is_some() || slots.held() == 0;
        for (index, slot) in all.iter_mut().filter(is_counted).enumerate() {
            slot.number = Some(index + 1);
        }
    }
    if !slots::draw_singly(canvas, body, &mut all) {
        slots::draw_bar(canvas, body, &node, slots);
    }
    for pod in canvas.pods_on(&node) {
        if pods::is_followed(canvas, pod) && pod.spec.claims.is_empty() {
            pods::draw_named(canvas, &mut title, pod);
        }
    }
}

/// Returns the index of the slot that the volume has, or last had, on the Node.
fn place_of(canvas: &Canvas, node: Name, volume: Name) -> Option<usize> {
    let trace = canvas.trace;
    let detach =
        trace.latest(&[What::Detached], Key::Attachment(&volume, &node), canvas.moment.state);
    let gone = trace.latest(&[What::PodGone], Key::Node(&node), canvas.moment.state);
    let mut moments = vec![canvas.moment];
    moments.extend(
        [detach, gone].into_iter().flatten().map(|index| trace.before(trace.changes[index].at)),
    );
    moments.into_iter().find_map(|moment| {
        slot_order::volumes_by_slot(trace, moment, &node).iter().position(|it| *it == Some(volume))
    })
}

/// The enlarged slot stands in the middle, under its VolumeAttachment, and the others make way.
fn draw_with_loupe(
    canvas: &mut Canvas,
    body: Rect,
    mut slot: Slot,
    others: &mut [Slot],
    paper: Option<Rect>,
) {
    let loupe = body.centred(canvas.length(LOUPE_WIDTH), body.h);
    let (left, right) = others.split_at_mut(others.len().div_ceil(2));
    let left_area = body.with_width(loupe.x - LOUPE_GAP - body.x);
    slots::draw_singly(canvas, left_area, left);
    let right_width = left_area.w * right.len() as f32 / left.len().max(1) as f32;
    slots::draw_singly(
        canvas,
        Rect { x: loupe.right() + LOUPE_GAP, w: right_width, ..body },
        right,
    );

    canvas.part(&["loupe"]).lit_subject("slot", Tone::Disk);
    canvas.frame(loupe, TILE_RADIUS, Look::TILE);
    slot.area = loupe.with_width(loupe.w * LOUPE_SLOT_SHARE).inset(LOUPE_GAP, 0.0);
    slot.is_enlarged = true;
    slot.draw(canvas);

    let beside = loupe.starting_at(slot.area.right());
    let attachment = slot.volume.and_then(|it| canvas.cluster.attachments.get_in(&it, &slot.node));
    let Some(attachment) = attachment else {
        let words = if slot.volume.is_some() { "taken" } else { "free" };
        canvas.part(&["slot words"]);
        canvas.label(beside, &[words], Tone::Disk, Font::TITLE.centred());
        return;
    };
    let tone = if holding::is_firm(attachment) { Tone::Disk } else { Tone::Wait };
    if let Some(paper) = paper {
        canvas.part(&["tether"]);
        let tether = Rect::vertical(loupe.cx(), paper.bottom(), loupe.y);
        canvas.shape(Form::Straight, tether, tone.with(Paint::STROKE.heavy().flat_ended()));
    }
    canvas.part(&["slot words"]);
    match Countdown::of_attachment(canvas, attachment) {
        Some(countdown) => draw_work(canvas, beside, countdown, attachment.detaching),
        None if is_uncounted(canvas, attachment) => {
            canvas.label(beside, &["not counted", "ignored"], tone, Font::BOLD.centred())
        }
        None => canvas.label(beside, &["taken"], tone, Font::TITLE.centred()),
    }
}

/// An older release counts only the disks of Pods.
fn is_uncounted(canvas: &Canvas, attachment: &VolumeAttachment) -> bool {
    let user = holding::user_on(canvas.cluster, &attachment.volume, &attachment.node);
    user.is_none() && !canvas.trace.config.version.attachments_count
}

fn draw_work(canvas: &mut Canvas, area: Rect, countdown: Countdown, is_detach: bool) {
    let size = (area.h - LINE_HEIGHT - RING_MARGINS).min(area.w - RING_MARGINS).min(RING_MAX_SIZE);
    let mut block = area.middle_strip(size.max(0.0) + LINE_HEIGHT + LOUPE_GAP);
    let mut words = Line::new(block.take_bottom(LINE_HEIGHT));
    let verb = if is_detach { "detaching" } else { "attaching" };
    words.put(canvas, &[verb], Tone::Wait, Font::BOLD.centred());
    if size > 0.0 {
        let ring = Rect::square_around(block.cx(), block.y + size / 2.0, size);
        clock::draw_ring(canvas, ring, countdown.share);
        if size >= TIME_IN_RING_FROM {
            canvas.text_in(ring, &countdown.left.to_string(), Tone::Wait, Font::BOLD.centred());
        }
    }
}

/// Draws the Pod that waits, carrying its disk. If it has been turned away, it runs into a barrier.
fn draw_visitor(canvas: &mut Canvas, mut place: Rect, pod: &Pod, slots: Slots, view: SlotsView) {
    let is_tried = matches!(view, SlotsView::Tried | SlotsView::AllTried);
    let barrier = rect(place.x + BARRIER_GAP, place.y, BARRIER_WIDTH, place.h);
    place = place.starting_at(barrier.right());
    let button = place.take_bottom(if canvas.offers(Handle::OfferDisk) {
        BUTTON_HEIGHT + LOUPE_GAP
    } else {
        0.0
    });
    let width = button_width(Handle::OfferDisk);
    let left = (button.cx() - width / 2.0).min(button.right() - width);
    draw_button(canvas, Handle::OfferDisk, left, button.bottom() - BUTTON_HEIGHT / 2.0);

    let volumes = canvas.cluster.volumes_of(pod);
    let count = volumes.len().min(MOST_DISKS_CARRIED);
    let load_share = if count > 1 { SEVERAL_DISKS_SHARE } else { 1.0 };
    let heights = POD_AND_STEM_HEIGHTS + load_share;
    let size = ((place.h - LINE_HEIGHT) / heights).min(canvas.length(VISITOR_MAX_SIZE));
    let mut figure = place.middle_strip(size * heights + LINE_HEIGHT);
    let mut name = Line::new(figure.take_top(LINE_HEIGHT));
    let icon = pods::hexagon_around(figure.cx(), figure.y + size / 2.0, size * POD_SIZE_SHARE);
    let load = size * load_share;
    let disk = rect(figure.cx() - load / 2.0, figure.bottom() - load, load, load);
    let is_turned_away = is_tried && slots.exceeded();
    let lunge =
        if is_turned_away && view == SlotsView::Tried { barrier.right() - disk.x } else { 0.0 };

    canvas.part(&["visitor", &pods::key(pod)]);
    name.put_pod_name(canvas, &pod.name, 0.0, Font::TITLE.centred());
    pods::start_icon(canvas, pod, &[]).lunging(lunge);
    pods::finish_icon(canvas, pod, icon, place);
    if count > 0 {
        let stem = Rect::vertical(disk.cx(), icon.bottom(), disk.y);
        canvas.shape(Form::Straight, stem, Tone::Wait.with(Paint::STROKE));
    }
    for (index, volume) in volumes.iter().take(count).enumerate() {
        let area =
            if count == 1 { disk } else { disk.cell(index, MOST_DISKS_CARRIED, 2, CARRIED_GAP) };
        disks::start_part(canvas, &volume.name, "queue");
        canvas.lit_subject("new disk", Tone::Wait).lunging(lunge);
        canvas.disk(area, Look::WAITING);
        if is_tried && count == volumes.len() {
            slot::stamp(canvas, area, Look::WAITING, slots.held() as usize + index + 1, 0.0);
        }
    }
    if is_turned_away {
        draw_barrier(canvas, barrier, disk.cy());
    }
}

fn draw_barrier(canvas: &mut Canvas, barrier: Rect, impact: f32) {
    canvas.part(&["barrier"]).lit_subject("verdicts", Tone::Bad);
    canvas.rounded(barrier, BARRIER_WIDTH / 2.0, Tone::Bad.with(Paint::SOLID));
    let length = canvas.length(SPARK_LENGTH);
    for slope in [-1.0, 0.0, 1.0] {
        let spark = rect(
            barrier.right() + BARRIER_GAP,
            impact + slope * length,
            length,
            slope * length / 2.0,
        );
        canvas.shape(Form::Straight, spark, Tone::Bad.with(Paint::STROKE));
    }
}

fn draw_strip(canvas: &mut Canvas, area: Rect, machine: &Machine, slots: Slots, view: SlotsView) {
    draw_casing(canvas, area, machine, SMALL_BOX_RADIUS);
    let mut line = Line::new(area.inset(STRIP_PADDING, 0.0));
    line.put_node_name(canvas, &machine.name, 0.0, Font::BOLD);
    if view == SlotsView::AllTried {
        let chip = Chip::marked(
            if slots.exceeded() { "no room" } else { "fits" },
            Mark::of(!slots.exceeded()),
        );
        canvas.part(&["verdict", &machine.name]).lit_subject("verdicts", chip.tone);
        if !line.put_chip(canvas, &chip) {
            line.put_chip(canvas, &chip.without_words());
        }
    }
    if line.room.w >= STRIP_SLOTS_FROM {
        slots::draw(canvas, line.room.inset(0.0, LOUPE_GAP / 2.0), machine.name, slots);
    } else if view != SlotsView::AllTried {
        slots::put_count(canvas, &mut line, &machine.name, slots);
    }
}
