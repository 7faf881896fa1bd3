//! What stands in the control plane: Pods with no Node, claims, budgets and commands.

use std::rc::Rc;

use model::cluster::{CPU, MEMORY, MIB, Name, Pod, PodDisruptionBudget, Time};
use model::phrases::plural;
use model::sim::{CommandKind, Invocation};
use report::{Cause, ClaimFault, Subject};

use super::clocks::{self, Dial};
use super::{chain, chips, scheduler};
use crate::parts::Line;
use crate::pods::{self, Look, SLIM};
use crate::svg::number;
use crate::{Canvas, Card, ChainLink, Form, Note, Rect, Tone, disks, rect, text};

pub enum Tile<'a> {
    Pod(&'a Pod),
    /// By its namespace and name, as it may not exist.
    Claim(Name, Name),
    Link(ChainLink),
    Scheduler,
    Clock(Dial<'a>),
    Budget(&'a PodDisruptionBudget),
    /// With its index in the trace.
    Command(usize, &'a Invocation),
}

impl<'a> Tile<'a> {
    /// Each stands next to what it waits for.
    pub fn all(c: &Canvas<'a>) -> Vec<Self> {
        let (cluster, next) = (&c.state.cluster, pods::scheduled_next(c));
        // Only a card of Pods names its Pods, so with any other the followed one keeps its tile.
        let next = next.filter(|pod| pod.node_name.is_none() || c.layout.card != Card::Pods);
        let pending = cluster.pods.iter().map(|pod| &**pod).filter(|pod| pod.node_name.is_none());
        let others = pending.filter(|pod| next.is_some_and(|next| next.uid != pod.uid));
        let mut tiles: Vec<_> = others.take(2).chain(next).map(Self::Pod).collect();

        let missing = next.into_iter().flat_map(|pod| {
            let names = pod.spec.claims.iter().map(|claim| (pod.namespace, *claim));
            names.filter(|(namespace, name)| cluster.claims.get_in(namespace, name).is_none())
        });
        let unbound = cluster.claims.iter().filter(|claim| claim.status() != "Bound");
        let claims = missing.chain(unbound.map(|claim| (claim.namespace, claim.name)));
        if c.moment.time >= Time::ZERO {
            tiles.extend(claims.map(|(namespace, name)| Self::Claim(namespace, name)));
        }
        tiles.extend(c.layout.scheduler.then_some(Self::Scheduler));
        tiles.extend(clocks::dials(c).into_iter().map(Self::Clock));
        let budgets = cluster.budgets.iter().filter(|_| !c.layout.untimed);
        tiles.extend(budgets.map(|budget| Self::Budget(budget)));
        tiles.extend(commands(c).map(|(index, command)| Self::Command(index, command)));
        tiles
    }

    /// The lower, the more it is needed.
    pub fn rank(&self, c: &Canvas) -> u8 {
        match self {
            Self::Pod(pod) if c.names(&pod.name) => 0,
            Self::Claim(_, name) if c.names(name) => 0,
            Self::Scheduler if scheduler::is_named(c) => 0,
            Self::Clock(dial) if c.names(dial.subject) => 0,
            Self::Budget(budget) if c.names(&budget_subject(budget)) => 0,
            Self::Command(..) if c.names("command") => 0,
            Self::Pod(pod) if pods::scheduled_next(c).is_some_and(|it| it.uid == pod.uid) => 1,
            Self::Budget(budget) if refused_by(c, budget).is_some() => 2,
            Self::Clock(_) => 3,
            Self::Command(..) => 4,
            Self::Scheduler => 5,
            Self::Claim(..) | Self::Link(_) => 6,
            Self::Budget(_) => 7,
            Self::Pod(_) => 8,
        }
    }

    pub fn is_idle(&self, c: &Canvas) -> bool {
        matches!(self, Self::Budget(it) if !c.names(&budget_subject(it)) && refused_by(c, it).is_none())
    }

    /// Its share of a row.
    pub fn weight(&self, c: &Canvas) -> f32 {
        match self {
            Self::Scheduler if matches!(c.layout.card, Card::Scores(_)) => 1.45,
            Self::Scheduler => c.pick(1.45, 1.1),
            _ => 1.0,
        }
    }

    pub fn draw(&self, c: &mut Canvas, area: Rect) {
        match self {
            Self::Pod(pod) => pod_tile(c, area, pod),
            Self::Claim(namespace, name) => claim_tile(c, area, namespace, name),
            Self::Link(link) => chain::draw(c, area, *link),
            Self::Scheduler => scheduler::draw(c, area),
            Self::Clock(dial) => dial.draw(c, area),
            Self::Budget(budget) => budget_tile(c, area, budget),
            Self::Command(index, command) => command_tile(c, area, *index, command),
        }
    }

    /// The Pod that it keeps from being evicted.
    pub fn refuses(&self, c: &Canvas) -> Option<Rc<Pod>> {
        if let Self::Budget(budget) = self { refused_by(c, budget) } else { None }
    }
}

/// Draws a tile's box. Returns the place of its icon, and its two lines.
pub fn frame(c: &mut Canvas, area: Rect, look: Look, icon: f32) -> (Rect, Line, Line) {
    c.card(area, 10.0, look.0, look.1);
    let pad = if area.w < 200.0 { 6.0 } else { 11.0 };
    let indent = if icon > 0.0 { icon + 2.0 * pad } else { pad + 1.0 };
    let rise = if area.h < 44.0 { 7.5 } else { 9.5 };
    let line = |y| Line(rect(area.x + indent, area.cy() + y - 8.0, area.w - indent - pad, 16.0));
    (rect(area.x + pad, area.cy() - icon / 2.0, icon, icon), line(-rise), line(rise))
}

fn icon_size(area: Rect) -> f32 {
    (area.h * 0.6).min(area.w * 0.16).min(34.0)
}

fn pod_tile(c: &mut Canvas, area: Rect, pod: &Pod) {
    let look = pods::look(pod);
    c.part(&["pod tile", &pod.uid.0.to_string()]).subject(&pod.name, look.0, &[]).stay_lit();
    let (icon, mut upper, mut lower) = frame(c, area, look, icon_size(area));
    let icon = icon.inset(icon.w * (1.0 - SLIM) / 2.0, 0.0);
    upper.name(c, &pod.name, 0.0, "title");
    if let Some(node) = pod.node_name {
        let (status, there) = (pods::status(c, pod), format!("on {node}"));
        let long: Vec<_> = status.iter().map(|status| format!("{status} {there}")).collect();
        if matches!(c.layout.card, Card::Slots(_)) && pod.spec.claims.is_empty() {
            upper.put(c, &["has no disk, so takes no slot", "no disk"], Tone::Ink, "bold end");
        }
        lower.put(c, &text::borrowed(long.iter().chain(&status)), look.0, "");
        // The Pod's own hexagon has left for its Node.
        c.shape(Form::Hexagon, icon, look.0, look.1);
        return;
    }
    let (status, why) = (pod.status(), why_pending(c, pod));
    let long = why.iter().map(|why| format!("{status} · {why}")).collect::<Vec<_>>();
    if !lower.put(c, &text::borrowed(&long), look.0, "") {
        // The status moves up beside the name, where that leaves room for the cause.
        let has_room = text::first_that_fits(&text::borrowed(&why), "", lower.0.w).is_some();
        let is_above = has_room && upper.put(c, &[status], look.0, "end");
        lower.put(c, &if is_above { text::borrowed(&why) } else { vec![status] }, look.0, "");
    }
    pods::icon(c, pod, icon, area, &[]);
    let is_next = pods::scheduled_next(c).is_some_and(|next| next.uid == pod.uid);
    if is_next && matches!(c.layout.card, Card::Slots(_)) && upper.0.w >= 18.0 {
        // Its disk, which flies with it into a slot.
        for volume in c.state.cluster.volumes_of(pod).iter().take(1) {
            let disk = Rect::around(upper.0.right() - 9.0, upper.0.cy() + 1.0, 16.0, 17.0);
            disks::part(c, &volume.name, "queue").in_front();
            c.shape(Form::Cylinder, disk, Tone::Wait, "tint dashed");
        }
    }
}

/// From long to short.
fn why_pending(c: &Canvas, pod: &Pod) -> Vec<String> {
    match c.layout.card {
        // The links beside it tell why.
        _ if c.layout.chain.is_some() => return Vec::new(),
        Card::Slots(_) | Card::Hardware { .. } => {
            let slots = plural(pod.spec.claims.len() as u32, "slot");
            return vec![format!("needs {slots}")];
        }
        Card::Scores(_) => {
            let cpu = number(pod.spec.requests.get(CPU) as f32 / 1000.0);
            let memory = pod.spec.requests.get(MEMORY) / (1024 * MIB);
            return vec![format!("{cpu} CPU, {memory} GiB"), format!("{cpu} CPU")];
        }
        Card::Pods | Card::Gauges => {}
    }
    c.situation.cause(pod).map(|cause| chips::pending(&cause)).unwrap_or_default()
}

fn claim_tile(c: &mut Canvas, area: Rect, namespace: &str, name: &str) {
    let claim = c.state.cluster.claims.get_in(namespace, name);
    let status = claim.map_or("missing", |claim| claim.status());
    let why = match claim.and_then(|claim| c.situation.diagnose_claim(claim)) {
        Some(diagnosis) => chips::claim(&diagnosis.cause),
        None => chips::claim_fault(ClaimFault::Missing),
    };
    let tone = if status == "Pending" { Tone::Wait } else { Tone::Bad };
    c.part(&["claim", namespace, name]).subject(name, tone, &[]).stay_lit();
    let (icon, mut upper, mut lower) = frame(c, area, (tone, "tint dashed"), icon_size(area) * 0.9);
    c.shape(Form::Cylinder, icon, tone, "stroke thin dashed");
    if !upper.put(c, &[&format!("Claim {name}")], Tone::Ink, "title") {
        upper.name(c, name, 0.0, "title");
    }
    lower.put(c, &[&format!("{status} · {why}"), why, status], tone, "");
}

fn budget_subject(budget: &PodDisruptionBudget) -> String {
    format!("budget {}", budget.name)
}

fn refused_by(c: &Canvas, budget: &PodDisruptionBudget) -> Option<Rc<Pod>> {
    let subject = Subject::Object(budget.reference());
    c.situation.evictions().into_iter().find_map(|diagnosis| match diagnosis.cause {
        Cause::Eviction { pod, shortfall: Some(_), .. } if diagnosis.subject == subject => {
            Some(pod)
        }
        _ => None,
    })
}

fn budget_tile(c: &mut Canvas, area: Rect, budget: &PodDisruptionBudget) {
    let (status, subject) = (budget.status, budget_subject(budget));
    let look = match refused_by(c, budget) {
        Some(_) => (Tone::Bad, "tint"),
        None if status.allowed == 0 => (Tone::Wait, "plain"),
        None => (Tone::Soft, "plain"),
    };
    c.part(&[&subject, &budget.namespace]).subject(&subject, look.0, &[]).stay_lit();
    let (_, mut upper, mut lower) = frame(c, area, look, 0.0);
    upper.name(c, &format!("Budget {}", budget.name), 0.0, "title");
    let (healthy, desired) = (status.healthy, status.desired);
    let allowed = format!("{} may go", status.allowed);
    let long = format!("{healthy} ready, {desired} needed: {allowed}");
    lower.put(c, &[&long, &format!("needs {desired}: {allowed}"), &allowed], look.0, "");
    let pods = c.state.cluster.pods.iter().filter(|it| budget.selects(it.namespace, &it.labels));
    let pods: Vec<_> = pods.collect();
    if pods.len() as f32 * 15.0 <= upper.0.w {
        for (index, pod) in pods.iter().rev().enumerate() {
            let x = upper.0.right() - 7.0 - index as f32 * 15.0;
            let is_healthy = pod.ready && !pod.terminating;
            let (tone, style) =
                if is_healthy { (Tone::Pod, "tint") } else { (Tone::Wait, "stroke thin dotted") };
            c.shape(Form::Hexagon, Rect::around(x, upper.0.cy(), 14.0 * SLIM, 14.0), tone, style);
        }
    }
}

/// Those that are running, or whose wait has just ended, and the last if it is new or the words name it.
fn commands<'a>(c: &Canvas<'a>) -> impl Iterator<Item = (usize, &'a Invocation)> + use<'a> {
    let (now, is_named) = (c.moment, c.names("command"));
    let noted = if let Note::Command(text) = &c.shot.note { Some(text) } else { None };
    let started = c.trace.commands.partition_point(|command| command.started.state <= now.state);
    let all = c.trace.commands[..started].iter().enumerate();
    all.filter(move |(index, command)| match command.ended {
        _ if command.started.time < Time::ZERO => false,
        // The note under the picture shows it already.
        _ if command.kind != CommandKind::Drain && !is_named && noted == Some(&command.text) => {
            false
        }
        Some((end, _)) if end.state <= now.state => {
            let is_last = index + 1 == started;
            (is_last && is_named)
                || (end.time == now.time && (is_last || command.started.time < end.time))
        }
        _ => true,
    })
}

fn command_tile(c: &mut Canvas, area: Rect, index: usize, command: &Invocation) {
    let evictions = c.situation.evictions();
    let is_refused = evictions
        .iter()
        .any(|it| matches!(it.cause, Cause::Eviction { command, .. } if command == index));
    let (tone, state): (_, &[&str]) =
        match command.ended.filter(|(at, _)| at.state <= c.moment.state) {
            Some((_, 0)) => (Tone::Disk, &["done"]),
            Some(_) => (Tone::Bad, &["failed"]),
            None if is_refused => (Tone::Bad, &["refused, and asks again", "refused"]),
            None => (Tone::Wait, &["waiting"]),
        };
    c.part(&["command", &index.to_string()]).subject("command", Tone::Ink, &[]).stay_lit();
    let (_, mut upper, mut lower) = frame(c, area, (Tone::Ink, "night"), 0.0);
    let whole = format!("$ {}", command.text);
    let no_flags = whole.split(" -").next().unwrap_or_default();
    let bare = no_flags.replacen("kubectl ", "", 1);
    let verb = bare.split(' ').take(3).collect::<Vec<_>>().join(" ");
    let fitted = text::fit(&[&whole, no_flags, &bare, &verb], "mono", upper.0.w);
    upper.put(c, &[&fitted], Tone::Ink, "mono lit");
    lower.put(c, state, tone, "mono lit");
}
