//! A timeline that a real control plane went through, and how the model's differs from it.
//! The tests and the conformance run both judge by this file.

use model::cluster::Time;
use model::sim::{Actor, Change, Scenario, Trace, What, simulate};
use serde_json::Value;
use stories::{Milestones, Story};

pub const FAILURE: &str = "detach-on-node-failure";

/// For each milestone: the changes that it can be, and by how many seconds the gap since its cause
/// varies between real runs of a Node failure.
const MILESTONES: &[(&str, &[What], f64)] = &[
    ("node-not-ready", &[What::NodeNotReady], 5.0),
    ("unreachable-taint", &[What::TaintedUnreachable], 2.0),
    ("pod-terminating", &[What::PodTerminating], 2.0),
    ("replacement-created", &[What::PodCreated], 1.0),
    ("replacement-scheduled", &[What::PodBound], 1.0),
    ("pod-gone", &[What::PodGone], 1.0),
    ("detach-started", What::DETACH_STARTS, 1.0),
    ("detached", &[What::Detached], 0.5),
    ("attached", &[What::Attached], 1.0),
    ("replacement-running", &[What::PodRunning], 1.5),
    ("progress-deadline-exceeded", &[What::ProgressDeadlineExceeded], HEALTHY_JITTER),
    ("web-created", &[What::PodCreated], HEALTHY_JITTER),
    ("web-unschedulable", &[What::PodUnschedulable], HEALTHY_JITTER),
    ("ceiling-changed", &[What::CsiNodeWritten], HEALTHY_JITTER),
    ("web-bound", &[What::PodBound], HEALTHY_JITTER),
    ("web-running", &[What::PodRunning], HEALTHY_JITTER),
];

/// For every step of the stories in which no Node fails.
pub const HEALTHY_JITTER: f64 = 2.0;

pub fn recordings() -> Vec<Value> {
    crate::recorded::lines("timelines.jsonl")
}

/// `v1.34.3` as `1.34`.
pub fn release(version: &str) -> &str {
    version.trim_start_matches('v').rsplit_once('.').map_or(version, |(release, _)| release)
}

fn story(case: &Value) -> &'static Story {
    stories::story(case["story"].as_str().unwrap()).unwrap()
}

pub fn scenario(case: &Value) -> Scenario {
    let story = story(case);
    let mut settings = story.defaults();
    // A recording does nothing that its parameters don't name.
    for setting in story.settings.iter().filter(|setting| setting.name.ends_with("-at")) {
        settings.set(setting.name, "never").unwrap();
    }
    for (name, value) in case["params"].as_object().unwrap() {
        settings.set(name, value.to_string().trim_matches(['"', '[', ']'])).unwrap();
    }
    settings.set("attach-takes", &case["latencies"]["attach"].to_string()).unwrap();
    settings.set("detach-takes", &case["latencies"]["detach"].to_string()).unwrap();
    settings.set("kubernetes", release(case["kubernetes"].as_str().unwrap())).unwrap();
    (story.scenario)(&settings)
}

pub fn seconds(time: Time) -> f64 {
    time.0 as f64 / 1000.0
}

/// A real run beside the model's.
pub struct Comparison<'a> {
    real: &'a Value,
    pub trace: Trace,
    pub milestones: Milestones,
}

impl<'a> Comparison<'a> {
    pub fn new(real: &'a Value) -> Self {
        let trace = simulate(&scenario(real));
        Self { real, milestones: (story(real).milestones)(&trace), trace }
    }

    pub fn real_time(&self, milestone: &str) -> Option<f64> {
        self.real["milestones"][milestone].as_f64()
    }

    /// Milestones that only one of the two reaches, in the time for which the real run was watched.
    pub fn unmatched(&self) -> Vec<String> {
        let watched = self.real["watched_s"].as_f64().unwrap();
        let unmatched = |&(name, modelled): &(&str, Option<Time>)| match (
            modelled.map(seconds),
            self.real_time(name),
        ) {
            (Some(at), None) if at <= watched => {
                Some(format!("{name}: never, but at {at} s in the model"))
            }
            (None, Some(at)) => Some(format!("{name}: at {at} s, but never in the model")),
            _ => None,
        };
        self.milestones.iter().filter_map(unmatched).collect()
    }

    /// Times each milestone from the cause that the model gives it, so that jitter can't add up,
    /// and a wrong cause shows too.
    pub fn wrong_gaps(&self) -> Vec<String> {
        let wrong = |&(name, kinds, jitter): &(&str, &[What], f64)| {
            let (change, real) = (self.change(name, kinds)?, self.real_time(name)?);
            let (cause, modelled_start, real_start) = self.start_of(change)?;
            let (modelled, real) = (seconds(change.at.time) - modelled_start, real - real_start);
            let jitter = if self.real["story"] == FAILURE { jitter } else { HEALTHY_JITTER };
            // PodGC's sweeps fall where they will, so both runs need only be in the window.
            let window = match (change.actor, cause) {
                (Actor::PodGc, What::NodeDeleted) => 40.0..=62.0,
                (Actor::PodGc, _) => 0.0..=20.0,
                _ => modelled - jitter..=modelled + jitter,
            };
            (!window.contains(&real) || !window.contains(&modelled)).then(|| {
                format!("{name}: {real:.2} s after {cause:?}, but {modelled} s in the model")
            })
        };
        MILESTONES.iter().filter_map(wrong).collect()
    }

    fn change(&self, milestone: &str, kinds: &[What]) -> Option<&Change> {
        let time = self.milestones.iter().find(|(name, _)| *name == milestone)?.1?;
        self.trace.changes.iter().find(|c| c.at.time == time && kinds.contains(&c.what))
    }

    /// The nearest cause that was timed in both runs: what it was, and its modelled and real times.
    fn start_of(&self, change: &Change) -> Option<(What, f64, f64)> {
        let mut cause = change;
        while let Some(earlier) = self.trace.cause_of(cause) {
            cause = earlier;
            for (name, kinds, _) in MILESTONES {
                if self.change(name, kinds).is_some_and(|other| std::ptr::eq(other, cause)) {
                    return Some((cause.what, seconds(cause.at.time), self.real_time(name)?));
                }
            }
        }
        let acted = seconds(cause.at.time);
        let mut start = (cause.what, acted, acted);
        if change.actor == Actor::PodGc && cause.what == What::TaintedOutOfService {
            // The taint is only one of PodGC's three conditions.
            for (name, at) in &self.milestones {
                if ["node-not-ready", "pod-terminating"].contains(name) {
                    start.1 = start.1.max(seconds((*at)?));
                    start.2 = start.2.max(self.real_time(name)?);
                }
            }
        }
        Some(start)
    }

    /// Compares the Pods' Warning events in order, without repeats.
    pub fn wrong_warnings(&self) -> Option<String> {
        let text = |value: &'a Value| value.as_str().unwrap();
        let real = self.real["warnings"].as_array().unwrap().iter();
        let real: Vec<_> =
            real.map(|event| (text(&event["reason"]), text(&event["message"]))).collect();
        let events = self.trace.events.iter().filter(|e| e.warning && e.at.time >= Time::ZERO);
        let modelled: Vec<_> = events.map(|event| (event.reason, &*event.message)).collect();
        // A run that shared its cluster with others counted their Nodes too.
        let shared = self.real["shared_cluster"] == true;
        let [real, modelled] = [real, modelled].map(|events| {
            let mut lines: Vec<_> = events.iter().map(|event| wording(*event, shared)).collect();
            lines.dedup();
            lines
        });
        (real != modelled).then(|| format!("warnings: {real:?}, but {modelled:?} in the model"))
    }
}

/// A Deployment's Pods have random names. Without counts, the order of the reasons goes too.
fn wording((reason, message): (&str, &str), without_counts: bool) -> String {
    let message = match message.split_once("pod(s) web-") {
        Some((start, _)) => format!("{start}pod(s) web-*"),
        None => message.into(),
    };
    if !without_counts || reason != "FailedScheduling" {
        return format!("{reason}: {message}");
    }
    let message = message.replace(|c: char| c.is_ascii_digit(), "");
    let mut parts: Vec<_> = message.split([':', ',', '.']).collect();
    parts.sort_unstable();
    format!("{reason}: {}", parts.concat())
}
