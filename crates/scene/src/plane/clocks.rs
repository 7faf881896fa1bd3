//! The control plane's clocks. Each has a tile from when it starts until it stops.

use model::cluster::{Name, Pod, Time};
use model::sim::{Clock, Wait};

use super::tiles::frame;
use crate::{Canvas, Form, Rect, Tone, clock, text};

/// Each with its name as a subject, and its title.
const KINDS: [(Wait, &str, &str); 6] = [
    (Wait::NodeGrace, "Node grace", "Grace period"),
    (Wait::Toleration, "Toleration", "Toleration"),
    (Wait::Confirmation, "Terminating", "No timer"),
    (Wait::PodGc, "PodGC", "PodGC"),
    (Wait::ForceDetach, "Force detach", "Force detach"),
    (Wait::ProgressDeadline, "Deadline", "Rollout deadline"),
];

/// Stands for all the clocks of one kind.
pub struct Dial<'a> {
    pub subject: &'static str,
    title: &'static str,
    /// The next to end. If none runs it is the last, or `None` if none has started.
    clock: Option<&'a Clock>,
    running: usize,
}

/// A clock that is not running is shown only while the words name it.
pub fn dials<'a>(c: &Canvas<'a>) -> Vec<Dial<'a>> {
    let dial = |(wait, subject, title)| {
        let started = c.trace.clocks.iter().filter(|clock| {
            clock.wait == wait
                && clock.started.time >= Time::ZERO
                && clock.started.state <= c.moment.state
        });
        let running = started.clone().filter(|clock| is_running(c, clock));
        let next = running.clone().min_by_key(|clock| clock.deadline);
        let clock = next.or(started.clone().next_back());
        // The words of a beat may name a clock that only starts as the beat plays.
        let is_coming = clock.is_none() && c.moment != c.shot.moment;
        (next.is_some() || (c.names(subject) && !is_coming)).then(|| Dial {
            subject,
            title,
            clock,
            running: running.count(),
        })
    };
    KINDS.into_iter().filter(|_| !c.layout.untimed).filter_map(dial).collect()
}

/// An actor stops its clock a pass after the reason for it has gone, which the picture can't show.
fn is_running(c: &Canvas, clock: &Clock) -> bool {
    let cluster = &c.state.cluster;
    let pod = clock.about.pod.as_ref().map(|pod| cluster.current(pod));
    let has_reason = || match clock.wait {
        Wait::Toleration => pod.flatten().is_some_and(|pod| !pod.terminating),
        Wait::Confirmation => {
            let collecting =
                |other: &Clock| other.wait == Wait::PodGc && other.about == clock.about;
            pod.flatten().is_some()
                && !c.trace.clocks.iter().any(|other| other.runs_at(c.moment) && collecting(other))
        }
        Wait::PodGc => pod.flatten().is_some(),
        // A Deployment's first Pods have a deadline too, but that is no rollout.
        Wait::ProgressDeadline => {
            let deployment = clock
                .about
                .object
                .and_then(|it| cluster.deployments.get_in(&it.namespace, &it.name));
            deployment.and_then(|it| it.status.progress).is_some_and(|progress| progress.old > 0)
        }
        _ => true,
    };
    clock.runs_at(c.moment) && has_reason()
}

impl<'a> Dial<'a> {
    /// The Node where the thing that it waits for must happen.
    pub fn node(&self, c: &Canvas) -> Option<Name> {
        let clock = self.clock.filter(|_| self.running > 0)?;
        clock.about.node.or_else(|| rolling(c, clock, false)?.node_name)
    }

    pub fn draw(&self, c: &mut Canvas, area: Rect) {
        let running = self.clock.filter(|_| self.running > 0);
        let countdown = running.and_then(|clock| clock::left(clock, c.moment.time));
        let has_failed = self.clock.is_some_and(|clock| {
            running.is_none() && clock.wait == Wait::ProgressDeadline && self.ran_out(c)
        });
        let (tone, style) = match (running, countdown) {
            (Some(_), Some(_)) => (Tone::Wait, "tint"),
            (Some(_), None) => (Tone::Bad, "tint dashed"),
            (None, _) if has_failed => (Tone::Bad, "plain toned"),
            (None, _) => (Tone::Soft, "plain"),
        };
        c.part(&["dial", self.subject]).subject(self.subject, tone, &[]).stay_lit();
        let size = (area.h - 12.0).min(area.w * 0.22).min(58.0);
        let (face, mut upper, mut lower) = frame(c, area, (tone, style), size);
        // A tall tile has room to say in full what it waits for.
        let is_tall = area.h >= 76.0;
        if is_tall {
            (upper.0.y, lower.0.y) = (upper.0.y - 12.0, lower.0.y - 12.0);
        }
        clock::ring(c, face, countdown.map_or(0.0, |(share, _)| share));
        let centre = Rect::around(face.cx(), face.cy(), size * 0.3, size * 0.3);
        match countdown.map(|(_, left)| left.to_string()) {
            Some(left) if text::width(&left, "bold") <= size - 6.0 => {
                c.text(face.cx(), face.cy(), &left, tone, "bold mid");
            }
            Some(left) => {
                upper.put(c, &[&left], tone, "bold end");
            }
            None if running.is_some() => {
                c.text(face.cx(), face.cy(), "∞", tone, "title mid");
            }
            None if has_failed => {
                c.shape(Form::Cross, centre, tone, "stroke");
            }
            None => {
                c.text(
                    face.cx(),
                    face.cy(),
                    if self.ran_out(c) { "0" } else { "–" },
                    tone,
                    "bold mid",
                );
            }
        }
        let title =
            if running.is_none() && self.title == "No timer" { self.subject } else { self.title };
        if !upper.put(c, &[title], Tone::Ink, "title") {
            upper.put(c, &[title, title.rsplit(' ').next().unwrap_or(title)], Tone::Ink, "bold");
        }
        let wordings = match running {
            Some(clock) => self.waits_for(c, clock),
            None if self.clock.is_none() => {
                vec!["was never started".into(), "never started".into(), "not used".into()]
            }
            None if self.ran_out(c) && self.subject == "PodGC" => {
                vec!["removed the Pod".into(), "done".into()]
            }
            None if self.ran_out(c) => vec!["its time is up".into(), "time is up".into()],
            None => vec!["has stopped".into()],
        };
        if is_tall {
            for words in text::wrap(&wordings[0], "", lower.0.w, 3) {
                c.text(lower.0.x, lower.0.cy(), &words, tone, "");
                lower.0.y += 15.0;
            }
        } else {
            lower.put(c, &text::borrowed(&wordings), tone, "");
        }
    }

    fn ran_out(&self, c: &Canvas) -> bool {
        let ends = |clock: &Clock| clock.deadline.is_some_and(|at| at <= c.moment.time);
        self.clock.is_some_and(|clock| clock.ran_out() && ends(clock))
    }

    /// From long to short.
    fn waits_for(&self, c: &Canvas, clock: &Clock) -> Vec<String> {
        let node = clock.about.node.unwrap_or_default();
        let pod = match (&clock.about.pod, self.running) {
            (Some(pod), 1) => pod.name.to_string(),
            (_, count) => format!("{count} Pods"),
        };
        let (long, middling, short) = match (clock.wait, clock.deadline) {
            (Wait::NodeGrace, _) => {
                (format!("waits to hear from {node}"), format!("{node} is silent"), "no heartbeat")
            }
            (Wait::Toleration, _) => (
                format!("{pod} may stay on {node} until this ends"),
                format!("then {pod} must go"),
                "then eviction",
            ),
            (Wait::Confirmation, _) => (
                format!("only {node} can say that {pod} stopped"),
                format!("{pod} waits for {node}"),
                "Node is silent",
            ),
            (Wait::PodGc, _) => (
                format!("the Pod collector will remove {pod}"),
                format!("removes {pod}"),
                "is coming",
            ),
            (Wait::ForceDetach, None) => {
                ("is switched off: no timer".into(), "is switched off".into(), "off")
            }
            (Wait::ForceDetach, _) => (
                format!("{node} keeps the disk until this ends"),
                "then the disk is taken".into(),
                "disk is held",
            ),
            _ => match (rolling(c, clock, true), rolling(c, clock, false)) {
                (Some(old), Some(new)) => (
                    format!("{} stays until {} is ready", old.name, new.name),
                    format!("waits for {}", new.name),
                    "waits for a Pod",
                ),
                _ => ("a rollout is under way".into(), "rolling out".into(), "rolling"),
            },
        };
        vec![long, middling, short.into()]
    }
}

/// A Pod of the Deployment whose deadline this is: one that is ready, or one that is not.
fn rolling<'a>(c: &Canvas<'a>, clock: &Clock, ready: bool) -> Option<&'a Pod> {
    let mut pods = c.state.cluster.pods.iter().map(|pod| &**pod);
    pods.find(|pod| pod.is_active() && pod.ready == ready && pod.workload() == clock.about.object)
}
