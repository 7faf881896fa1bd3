//! A claim's chain: each link between a Pod and its mounted volume, and where that is broken.

use model::cluster::{
    Containers, PersistentVolume, PersistentVolumeClaim, Pod, StorageClass, VolumePhase,
};
use model::sim::{Key, What};

use super::Tile;
use super::tiles::frame;
use crate::{Canvas, ChainLink, Form, Rect, Tone, parts, pods, rect, text};

/// Each link with its share of a row. In two rows, the first has three of them.
const LINKS: [(ChainLink, f32); 7] = [
    (ChainLink::Pod, 1.25),
    (ChainLink::Claim, 1.15),
    (ChainLink::Class, 1.1),
    (ChainLink::Provisioner, 1.42),
    (ChainLink::Volume, 1.02),
    (ChainLink::Attach, 0.9),
    (ChainLink::Mount, 0.9),
];
const ONE_ROW_FROM: f32 = 800.0;

pub fn rows(c: &Canvas) -> usize {
    if c.page.w >= ONE_ROW_FROM { 1 } else { 2 }
}

/// The links up to `last`. Each has its place whether or not the later ones are drawn.
pub fn place<'a>(c: &Canvas<'a>, band: Rect, last: ChainLink) -> Vec<(Tile<'a>, Rect)> {
    let (upper, lower) = LINKS.split_at(if rows(c) == 1 { LINKS.len() } else { 3 });
    let (gap, mut tiles) = (c.pick(14.0, 7.0), Vec::new());
    for (index, row) in [upper, lower].into_iter().take(rows(c)).enumerate() {
        let line = band.cell(index, rows(c), 1, 9.0);
        let weights: f32 = row.iter().map(|(_, weight)| weight).sum();
        let (unit, mut x) = ((line.w - gap * (row.len() - 1) as f32) / weights, line.x);
        for &(link, weight) in row.iter().filter(|(link, _)| *link <= last) {
            let pod = pod(c).filter(|_| link == ChainLink::Pod);
            tiles.push((
                pod.map_or(Tile::Link(link), Tile::Pod),
                Rect { x, w: unit * weight, ..line },
            ));
            x += unit * weight + gap;
        }
    }
    tiles
}

fn pod<'a>(c: &Canvas<'a>) -> Option<&'a Pod> {
    c.state.cluster.pods.iter().map(|pod| &**pod).find(|pod| pods::is_followed(c, pod))
}

#[derive(Clone, Copy, PartialEq)]
enum Stand {
    /// The chain has not come this far.
    Unreached,
    Waiting,
    Whole,
    Broken,
}

/// How a link stands, and that in words from long to short.
type Reading = (Stand, Vec<String>);

fn reads(stand: Stand, wordings: &[&str]) -> Reading {
    (stand, wordings.iter().map(|words| words.to_string()).collect())
}

struct Chain<'a, 'b> {
    c: &'b Canvas<'a>,
    /// The run's first, unless it does not exist yet, or any more.
    claim: Option<&'a PersistentVolumeClaim>,
    class: Option<&'a StorageClass>,
    volume: Option<&'a PersistentVolume>,
}

impl<'a, 'b> Chain<'a, 'b> {
    fn of(c: &'b Canvas<'a>) -> Self {
        let cluster = &c.state.cluster;
        let first = c.trace.states.iter().find_map(|state| state.cluster.claims.first());
        let (namespace, name) = first.map(|it| (it.namespace, it.name)).unwrap_or_default();
        let claim = cluster.claims.get_in(&namespace, &name).map(|claim| &**claim);
        let mut volumes = cluster.volumes.iter().map(|volume| &**volume);
        let volume = volumes.find(|it| it.claim_ref.is_some_and(|claim| claim.name == name));
        Self { c, claim, class: claim.and_then(|claim| cluster.class_of(claim)), volume }
    }

    fn has_happened(&self, what: What) -> bool {
        self.c.trace.latest(&[what], Key::Any, self.c.moment.state).is_some()
    }

    fn read(&self, link: ChainLink) -> Reading {
        match link {
            ChainLink::Pod if self.has_happened(What::PodGone) => {
                reads(Stand::Unreached, &["gone"])
            }
            ChainLink::Pod => reads(Stand::Unreached, &["none yet"]),
            ChainLink::Claim => self.claim(),
            ChainLink::Class => self.class(),
            ChainLink::Provisioner => self.provisioner(),
            ChainLink::Volume => self.volume(),
            ChainLink::Attach => self.attach(),
            ChainLink::Mount => self.mount(),
        }
    }

    fn claim(&self) -> Reading {
        match self.claim.map(PersistentVolumeClaim::status) {
            Some("Bound") => reads(Stand::Whole, &["Bound"]),
            Some("Pending") => reads(Stand::Waiting, &["Pending"]),
            Some(status) => reads(Stand::Broken, &[status, "Ending"]),
            None if self.has_happened(What::Gone) => reads(Stand::Unreached, &["gone"]),
            None => reads(Stand::Unreached, &["none yet"]),
        }
    }

    fn class(&self) -> Reading {
        let Some(claim) = self.claim else { return reads(Stand::Unreached, &[]) };
        let is_unanswered = !claim.is_bound() && claim.selected_node.is_none();
        match self.class {
            Some(class) if class.waits_for_first_consumer && is_unanswered => {
                reads(Stand::Waiting, &["waits for a Pod", "waits"])
            }
            Some(class) => reads(Stand::Whole, &[&class.name, "found"]),
            None if !claim.wants.class.is_empty() => {
                reads(Stand::Broken, &[&format!("no “{}”", claim.wants.class), "missing"])
            }
            None if self.c.state.cluster.default_class().is_some() => {
                reads(Stand::Waiting, &["default is set", "soon"])
            }
            None => reads(Stand::Broken, &["no default", "none"]),
        }
    }

    fn provisioner(&self) -> Reading {
        let Some((claim, class)) = self.claim.zip(self.class) else {
            return reads(Stand::Unreached, self.claim.map_or(&[], |_| &["not asked"]));
        };
        match claim.provisioning_since {
            _ if self.volume.is_some() => reads(Stand::Whole, &["made it"]),
            _ if self.c.state.stopped_provisioners.contains(&class.provisioner) => {
                reads(Stand::Broken, &["not running", "down"])
            }
            Some(_) => reads(Stand::Waiting, &["at work"]),
            None if claim.selected_node.is_some() => reads(Stand::Waiting, &["asked"]),
            None => reads(Stand::Unreached, &["not asked"]),
        }
    }

    fn volume(&self) -> Reading {
        match self.volume {
            Some(volume) if volume.terminating => reads(Stand::Broken, &["being deleted", "going"]),
            Some(volume) if volume.phase == VolumePhase::Released => {
                reads(Stand::Waiting, &["Released", "left"])
            }
            Some(_) => reads(Stand::Whole, &["exists"]),
            None if self.has_happened(What::VolumeReleased) => {
                reads(Stand::Broken, &["destroyed", "gone"])
            }
            None => reads(Stand::Unreached, &["none"]),
        }
    }

    fn attach(&self) -> Reading {
        let attachments = &self.c.state.cluster.attachments;
        match self.volume.and_then(|volume| attachments.within(&volume.name).first()) {
            Some(it) if it.detaching => reads(Stand::Waiting, &["detaching", "ending"]),
            Some(it) if it.attached => reads(Stand::Whole, &[&format!("to {}", it.node), "done"]),
            Some(_) => reads(Stand::Waiting, &["under way", "begun"]),
            None => reads(Stand::Unreached, &[]),
        }
    }

    fn mount(&self) -> Reading {
        let Some(pod) = pod(self.c) else { return reads(Stand::Unreached, &[]) };
        let machine = pod.node_name.and_then(|node| self.c.state.machine(&node));
        match machine {
            Some(_) if pod.containers == Containers::Running => {
                reads(Stand::Whole, &[&format!("in {}", pod.name), "done"])
            }
            Some(machine) if machine.plugin_stopped => {
                reads(Stand::Broken, &["no plugin", "failed"])
            }
            _ => reads(Stand::Unreached, &[]),
        }
    }
}

/// Its name as a subject, and its title.
fn names(link: ChainLink) -> (&'static str, &'static str) {
    match link {
        ChainLink::Pod => ("pod", "Pod"),
        ChainLink::Claim => ("claim", "Claim"),
        ChainLink::Class => ("class", "Class"),
        ChainLink::Provisioner => ("provisioner", "Provisioner"),
        ChainLink::Volume => ("volume", "Volume"),
        ChainLink::Attach => ("attach", "Attach"),
        ChainLink::Mount => ("mount", "Mount"),
    }
}

pub fn draw(c: &mut Canvas, area: Rect, link: ChainLink) {
    let ((stand, wordings), (subject, title)) = (Chain::of(c).read(link), names(link));
    let look = match stand {
        Stand::Unreached => (Tone::Soft, "stroke thin faint dashed"),
        Stand::Waiting => (Tone::Wait, "tint dashed"),
        Stand::Whole => (Tone::Disk, "tint"),
        Stand::Broken => (Tone::Bad, "tint"),
    };
    c.part(&["link", subject]).subject(subject, look.0, &[]).stay_lit();
    let (_, mut upper, mut lower) = frame(c, area, look, 0.0);
    let ink = if stand == Stand::Unreached { Tone::Soft } else { Tone::Ink };
    if !upper.put(c, &[title], ink, "bold") {
        upper.put(c, &[title], ink, "");
    }
    lower.put(c, &text::borrowed(&wordings), look.0, "");
    let is_marked = matches!(stand, Stand::Whole | Stand::Broken);
    if let Some(line) = [upper, lower].into_iter().find(|line| is_marked && line.0.w >= 6.0) {
        let (tone, form) = parts::mark(stand == Stand::Whole);
        let mark = Rect::around(line.0.right() - 4.0, line.0.cy(), 8.0, 8.0);
        c.shape(form, mark, tone, "stroke");
    }
}

/// From each link to the next.
pub fn arrows(c: &mut Canvas, tiles: &[(Tile, Rect)]) {
    for ([(_, a), (_, b)], (link, _)) in tiles.array_windows().zip(LINKS) {
        let (form, path) = match a.y == b.y {
            true => (Form::Arrow, rect(a.right() + 1.0, a.cy(), b.x - a.right() - 2.0, 0.0)),
            false => (Form::Link, rect(a.cx(), a.bottom(), b.cx() - a.cx(), b.y - a.bottom())),
        };
        c.part(&["link arrow", names(link).0]).shape(form, path, Tone::Soft, "stroke thin");
    }
}
