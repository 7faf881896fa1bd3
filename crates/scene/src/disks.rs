//! Disks, each by the Node that has it or else in its zone.

use model::cluster::{Cluster, Name, OUT_OF_SERVICE, PersistentVolume, Pod, VolumePhase};
use model::scheduler::volume_binding::reaches;
use model::sim::{Condition, Key, What};
use report::Object;

use super::card::{self, Seat, icon_and_words};
use super::grid::{Cell, Grid};
use super::parts::{self, Line};
use super::{Canvas, Card, Form, Rect, Tone, clock, rect, text};

pub struct Disk<'a> {
    pub volume: &'a PersistentVolume,
    pub area: Rect,
    /// The index of the cell that it stands in.
    pub home: usize,
}

/// Starts the part for a volume, which a card of slots can draw both where it is attached and
/// where it is wanted. The first has the key that is the same everywhere, so it is what travels.
pub fn part<'a, 'b>(c: &'a mut Canvas<'b>, volume: &str, place: &str) -> &'a mut Canvas<'b> {
    let is_elsewhere = holder(&c.state.cluster, volume).is_some_and(|holder| *holder != *place);
    c.part(&["volume", volume, if is_elsewhere { place } else { "" }])
}

fn users<'a>(cluster: &'a Cluster, volume: &'a str) -> impl Iterator<Item = &'a Pod> {
    let pods = cluster.pods.iter().map(|pod| &**pod);
    pods.filter(move |pod| !pod.is_finished() && cluster.uses(pod, volume))
}

/// The Node that has it, or is about to.
fn holder(cluster: &Cluster, volume: &str) -> Option<Name> {
    let attached_to = cluster.attachments.within(volume).first().map(|it| it.node);
    attached_to.or_else(|| users(cluster, volume).find_map(|pod| pod.node_name))
}

/// The index of its cell, if that is drawn.
fn home(c: &Canvas, grid: &Grid, volume: &PersistentVolume) -> Option<usize> {
    let cluster = &c.state.cluster;
    let find = |holds: &dyn Fn(&Cell) -> bool| grid.cells.iter().position(holds);
    let of_node = |name: Name| find(&|cell| cell.machine.is_some_and(|it| it.name == name));
    if let Some(holder) = holder(cluster, &volume.name) {
        return of_node(holder);
    }
    let left = c.trace.latest(&[What::Detached], Key::Volume(&volume.name), c.moment.state);
    let can_reach = |cell: &Cell| {
        let node = cell.machine.and_then(|machine| cluster.nodes.get(&machine.name));
        node.is_some_and(|node| reaches(volume, node))
    };
    left.and_then(|index| of_node(c.trace.changes[index].about.node?))
        .or_else(|| find(&can_reach))
        .or_else(|| find(&|cell| volume.zone() == Some(cell.zone)))
}

/// A provisioned volume's own name says nothing, so it goes by its claim's.
fn label(volume: &PersistentVolume) -> Name {
    volume.claim_ref.filter(|_| volume.provisioned).map_or(volume.name, |claim| claim.name)
}

/// Draws the disks of the Pods that have a name in the picture, and those that no Pod uses.
pub fn draw<'a>(c: &mut Canvas<'a>, grid: &Grid, seats: &[Seat]) -> Vec<Disk<'a>> {
    let cluster = &c.state.cluster;
    if c.layout.card != Card::Pods {
        return Vec::new();
    }
    // The lower, the nearer to the start of its shelf.
    let rank = |volume: &PersistentVolume| {
        let seated = seats.iter().position(|seat| cluster.uses(seat.pod, &volume.name));
        let is_tucked_away = |pod: &Pod| {
            let machine = pod.node_name.and_then(|node| c.state.machine(&node));
            machine.is_some_and(|it| it.condition == Condition::Up)
        };
        let is_named = c.names(&volume.name) || c.names(&label(volume));
        let matters = is_named || !users(cluster, &volume.name).any(is_tucked_away);
        seated.or(matters.then_some(seats.len()))
    };
    let wanted =
        cluster.volumes.iter().filter_map(|it| Some((rank(it)?, home(c, grid, it)?, &**it)));
    let mut wanted: Vec<_> = wanted.collect();
    wanted.sort_by_key(|(rank, ..)| *rank);

    let mut disks = Vec::new();
    if let [(_, home, volume)] = wanted[..]
        && let Some(strip) = strip(c, grid, home, volume)
    {
        disks.push(Disk { volume, area: travelling(c, grid, strip, volume), home });
    } else {
        for (home, cell) in grid.cells.iter().enumerate() {
            let own = wanted.iter().filter(|it| it.1 == home).map(|it| it.2).collect();
            let shelved = shelve(c, cell, grid.upright, own);
            disks.extend(shelved.into_iter().map(|(volume, area)| Disk { volume, area, home }));
        }
    }
    c.disks_left_out = cluster.volumes.len() - disks.len();
    disks
}

fn shelve<'a>(
    c: &mut Canvas,
    &Cell { card, shelf, .. }: &Cell,
    upright: bool,
    volumes: Vec<&'a PersistentVolume>,
) -> Vec<(&'a PersistentVolume, Rect)> {
    let shelf = match upright {
        true => Rect {
            y: shelf.y + shelf.h * 0.16,
            h: shelf.h * 0.84,
            ..shelf.inset(card::padding(card), 0.0)
        },
        false => Rect { x: shelf.x + 12.0, w: shelf.w - 12.0, ..shelf },
    };
    let most = if upright { shelf.w / 72.0 } else { shelf.h / 22.0 };
    let is_waited_for = |c: &Canvas, it: &PersistentVolume| {
        c.names(&label(it)) || users(&c.state.cluster, &it.name).any(|pod| !pod.ready)
    };
    let volumes = parts::best(volumes, (most as usize).max(1), |it| !is_waited_for(c, it));
    let count = volumes.len();
    let draw = |(index, volume)| {
        let area = shelf.cell(index, count, if upright { count } else { 1 }, 1.0);
        let (icon, lines, centred) =
            if upright { icon_and_words(area, false) } else { lying(area) };
        let icon = icon.inset(icon.w * 0.05, icon.h * 0.04);
        cylinder(c, icon, volume);
        words(c, lines, if centred { Align::Centre } else { Align::Left }, volume);
        (volume, icon)
    };
    volumes.into_iter().enumerate().map(draw).collect()
}

fn lying(area: Rect) -> (Rect, [Rect; 2], bool) {
    let size = (area.h - 3.0).min(24.0).min(area.w);
    let words = rect(area.x + size + 4.0, area.cy(), area.w - size - 4.0, 14.0);
    let lines = match area.h < 29.0 {
        true => [Rect::default(), Rect { y: words.y - 7.0, ..words }],
        false => [Rect { y: words.y - 14.0, ..words }, words],
    };
    (rect(area.x, area.cy() - size / 2.0, size, size), lines, false)
}

/// The shelves that a disk can be used from as one, if there are several side by side.
fn strip(c: &Canvas, grid: &Grid, home: usize, volume: &PersistentVolume) -> Option<Rect> {
    let home = &grid.cells[home];
    let is_open = |cell: &&Cell| {
        let node = cell.machine.and_then(|machine| c.state.cluster.nodes.get(&machine.name));
        (!c.has_zones() || cell.zone == home.zone) && node.is_none_or(|node| reaches(volume, node))
    };
    let strip = grid.cells.iter().filter(is_open).fold(home.shelf, |all, it| all.union(it.shelf));
    (grid.upright && strip.w > home.shelf.w + 1.0).then_some(strip)
}

/// The only disk has the whole strip, and is drawn towards the Nodes that grip it.
fn travelling(c: &mut Canvas, grid: &Grid, strip: Rect, volume: &PersistentVolume) -> Rect {
    let size = (strip.h - 10.0).min(56.0);
    let (mut pull, mut grips) = (0.0, 0.0);
    for attachment in c.state.cluster.attachments.within(&volume.name) {
        let Some(cell) = grid.cell_of(&attachment.node) else { continue };
        // Off to one side of its Pod, so that there is a length of wire to see the writes on.
        let towards = cell.card.x + cell.card.w * 0.76 - strip.cx();
        let grip = clock::grip(c, attachment);
        (pull, grips) = (pull + towards * grip, grips + grip);
    }
    let x = strip.cx() + pull / f32::max(grips, 1.0);
    let disk = rect(x - size * 0.47, strip.bottom() - size - 1.0, size * 0.94, size);
    cylinder(c, disk, volume);
    // The words hang under the wire, on the side that has more room.
    let (left, right, align) = match x > strip.cx() + 1.0 {
        true => (strip.x, disk.x - 8.0, Align::Right),
        false => (disk.right() + 8.0, strip.right(), Align::Left),
    };
    let line = |up: f32| rect(left, disk.bottom() - up, right - left, 14.0);
    words(c, [line(27.5), line(13.0)], align, volume);
    disk
}

fn is_lost(cluster: &Cluster, node: &str) -> bool {
    cluster.nodes.get(node).is_none_or(|node| !node.ready)
}

/// The out-of-service taint ends the doubt, as it says that the machine is off.
fn is_in_doubt(cluster: &Cluster, node: &str) -> bool {
    is_lost(cluster, node) && cluster.nodes.get(node).is_none_or(|it| !it.has_taint(OUT_OF_SERVICE))
}

/// The Node that it can't leave: one that is silent, or that has it while another wants it.
pub fn held_by(c: &Canvas, volume: &PersistentVolume) -> Option<Name> {
    let cluster = &c.state.cluster;
    let [attachment] = cluster.attachments.within(&volume.name) else { return None };
    let is_wanted = || {
        users(cluster, &volume.name)
            .any(|pod| pod.node_name.is_some_and(|it| it != attachment.node))
    };
    let is_firm = attachment.attached && !attachment.detaching && !volume.multi_attach;
    (is_firm && (is_lost(cluster, &attachment.node) || is_wanted())).then_some(attachment.node)
}

fn cylinder(c: &mut Canvas, area: Rect, volume: &PersistentVolume) {
    let at_risk = report::data_risk(c.trace, c.moment, volume).is_some();
    let (tone, style) = match volume.phase {
        _ if at_risk => (Tone::Bad, "tint"),
        _ if volume.terminating => (Tone::Bad, "tint dashed"),
        VolumePhase::Bound => (Tone::Disk, "tint"),
        _ => (Tone::Soft, "tint"),
    };
    let claim = volume.claim_ref.map(|claim| claim.name).unwrap_or_default();
    c.part(&["volume", &volume.name, ""]).in_front();
    c.known_as(&[&volume.name, &claim, "disk"], tone, &[]).stay_lit();
    c.shape(Form::Cylinder, area, tone, style);
    c.target(Object::Volume(volume.name), area);
    let is_named = c.is_named();
    c.part(&["volume face", &volume.name]).in_front();
    let face = Rect::around(area.cx(), area.y + area.h * 0.63, area.h * 0.36, area.h * 0.42);
    let mut attachments = c.state.cluster.attachments.within(&volume.name).iter();
    if at_risk {
        c.shape(Form::Crack, area, Tone::Bad, "stroke heavy");
    } else if let Some((share, _)) = attachments.find_map(|it| clock::work_left(c, it)) {
        clock::ring(c, Rect::around(face.cx(), face.cy(), face.h, face.h), share);
    } else if held_by(c, volume).is_some() {
        c.shape(Form::Lock, face, Tone::Wait, "tint");
    }
    if is_named {
        c.part(&["volume halo", &volume.name]).rounded(
            area.inset(-4.0, -3.0),
            area.w * 0.3,
            tone,
            "halo",
        );
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Align {
    Left,
    Centre,
    Right,
}

fn words(c: &mut Canvas, [upper, lower]: [Rect; 2], align: Align, volume: &PersistentVolume) {
    let (side, [bold, plain]) = match align {
        Align::Left => ("left", ["bold", ""]),
        Align::Centre => ("centre", ["bold mid", "mid"]),
        Align::Right => ("right", ["bold end", "end"]),
    };
    c.part(&["volume words", &volume.name, side]);
    let put = |c: &mut Canvas, area: Rect, wordings: &[&str], tone, style| {
        if align != Align::Centre {
            Line(area).put(c, wordings, tone, style);
        } else if let Some(words) = text::first_that_fits(wordings, style, area.w) {
            c.label(area, &[words], tone, style);
        }
    };
    if let Some(risk) = report::data_risk(c.trace, c.moment, volume) {
        c.subject("risk", Tone::Bad, &[]).stay_lit();
        let cause = if risk == report::DataRisk::TwoWriters {
            "two writers"
        } else {
            label(volume).as_str()
        };
        put(
            c,
            upper,
            &[&format!("{cause}: data at risk"), "data at risk", "at risk"],
            Tone::Bad,
            bold,
        );
    } else if upper.w >= 48.0 {
        let name = text::shorten(&label(volume), bold, upper.w);
        let reach = if volume.multi_attach { "any number of Nodes" } else { "one Node at a time" };
        let long = format!("{name} · {reach}");
        let is_staged = c.layout.follows.is_some() && c.state.cluster.attach_required(volume);
        put(c, upper, &[&*long, &*name][usize::from(!is_staged)..], Tone::Ink, bold);
    }
    let (tone, state) = state(c, volume);
    put(c, lower, &text::borrowed(&state), tone, plain);
}

/// From long to short.
fn state(c: &Canvas, volume: &PersistentVolume) -> (Tone, Vec<String>) {
    let cluster = &c.state.cluster;
    let pending = users(cluster, &volume.name).find(|pod| pod.node_name.is_none());
    let (tone, long, short) = match cluster.attachments.within(&volume.name) {
        [one] if held_by(c, volume).is_some() && is_in_doubt(cluster, &one.node) => {
            let wordings =
                ["held, as {} may still write", "held: {} may write", "held by {}", "held"];
            return (Tone::Wait, wordings.map(|words| words.replace("{}", &one.node)).into());
        }
        [one] if held_by(c, volume).is_some() => {
            (Tone::Wait, format!("held by {}", one.node), "held")
        }
        [one] if one.attach_error.is_some() && !one.attached && !one.detaching => {
            (Tone::Bad, format!("can't attach to {}", one.node), "refused")
        }
        [one] if one.detaching => (Tone::Wait, format!("detaching from {}", one.node), "detaching"),
        [one] if one.attached => (Tone::Soft, format!("attached to {}", one.node), "attached"),
        [one] => (Tone::Wait, format!("attaching to {}", one.node), "attaching"),
        many @ [_, _, ..] => (Tone::Soft, format!("attached to {} Nodes", many.len()), "shared"),
        [] if volume.terminating => (Tone::Bad, "being deleted".into(), "deleted"),
        [] if volume.phase == VolumePhase::Released => {
            (Tone::Soft, "its claim has gone".into(), "Released")
        }
        [] if volume.phase != VolumePhase::Bound => {
            (Tone::Soft, "has no claim".into(), "unclaimed")
        }
        [] if let Some(pod) = pending => (Tone::Wait, format!("{} needs it", pod.name), "needed"),
        [] if volume.driver.is_empty() || !cluster.attach_required(volume) => {
            (Tone::Soft, "needs no attach".into(), "no attach")
        }
        [] => (Tone::Soft, "detached".into(), "detached"),
    };
    let mut attachments = cluster.attachments.within(&volume.name).iter();
    let left = attachments.find_map(|it| clock::work_left(c, it)).map(|(_, left)| left.spoken());
    let timed =
        left.iter().flat_map(|left| [format!("{long} · {left}"), format!("{short} · {left}")]);
    (tone, timed.chain([long.clone(), short.into()]).collect())
}
