//! Reads one message, of an event, a condition or a log, into its reasons or its progress.

use super::fit_error;
use super::mentions::{first_quoted, mentions};
use super::paste::{Origin, Paste, Progress};
use super::reason::Reason;
use crate::command::Names;
use crate::kinds::{Kind, Stage};
use crate::squashed::Squashed;

pub struct Message<'a> {
    pub subject: usize,
    pub origin: Origin,
    pub reason: Option<&'a str>,
    pub text: &'a str,
    /// Whether Kubernetes reports it as trouble.
    pub warns: bool,
}

/// Normal events that end a stage.
const PASSES: [(&str, Stage); 12] = [
    ("NodeReady", Stage::Node),
    ("NodeHasNoDiskPressure", Stage::Node),
    ("SuccessfulCreate", Stage::Create),
    ("ProvisioningSucceeded", Stage::Claim),
    ("Scheduled", Stage::Schedule),
    ("SuccessfulAttachVolume", Stage::Attach),
    ("SuccessfulMountVolume", Stage::Mount),
    ("AddedInterface", Stage::Sandbox),
    ("Pulling", Stage::Sandbox),
    ("Pulled", Stage::Image),
    ("Created", Stage::Sandbox),
    ("Started", Stage::Start),
];

impl Message<'_> {
    pub fn read(self, paste: &mut Paste) {
        let Self { subject, origin, reason, text, warns } = self;
        if let Some((reason, stage)) = PASSES.into_iter().find(|(own, _)| Some(*own) == reason) {
            if stage == Stage::Schedule {
                paste.name(subject, mentions(text));
            }
            let topic = match reason {
                "NodeReady" => Some("node-not-ready".into()),
                "NodeHasNoDiskPressure" => Some("node-pressure".into()),
                _ => first_quoted(text).filter(|_| has_topics(stage)),
            };
            let (time, place) = (origin.time(), paste.next_place());
            paste.progress.push(Progress { subject, time, place, stage, topic });
            return;
        }
        let lists = reasons_in(reason, text, warns);
        if lists.is_empty() {
            return;
        }
        let names = mentions(text);
        // The events of one description are all its Pod's, whichever of them names it.
        if matches!(origin, Origin::Event(_)) && names.pod.is_some() {
            paste.name(
                subject,
                Names { pod: names.pod, namespace: names.namespace, ..Names::default() },
            );
        }
        for list in lists {
            let place = paste.next_place();
            if let Some(part) = fit_error::post_filter(text) {
                paste.post_filters.insert(place, part.into());
            }
            for mut found in list {
                let (kind, stage) = (found.kind, found.kind.stage);
                found.about.names = names;
                let entry = paste.add(subject, origin, found);
                entry.place = place;
                entry.weak = reason.is_some() && !warns && stage != Stage::ScaleUp;
                entry.topic = match stage {
                    Stage::Node => Some(kind.name.into()),
                    _ if has_topics(stage) => first_quoted(text),
                    _ => None,
                };
            }
        }
    }
}

impl Origin {
    pub fn time(self) -> Option<i64> {
        match self {
            Self::Event(time) => time,
            _ => None,
        }
    }
}

/// Whether a Pod goes through the stage once for each volume or image.
fn has_topics(stage: Stage) -> bool {
    matches!(stage, Stage::Attach | Stage::Mount | Stage::Image)
}

/// One list for each of the scheduler's attempts, and a list of one for any other reason.
pub fn reasons_in(reason: Option<&str>, text: &str, warns: bool) -> Vec<Vec<Reason>> {
    let squashed = Squashed::new(text);
    let whole = |kind| vec![vec![Reason::new(kind, text)]];
    // A drain gives all its refusals in one line.
    if squashed.letters().matches("(use--").nth(1).is_some() {
        let refusal =
            |part| Some(Reason::new(Kind::under("drain/Error", &Squashed::new(part))?, part));
        let refusals = text.split("cannot delete").filter(|part| part.contains("(use"));
        return refusals.filter_map(refusal).map(|reason| vec![reason]).collect();
    }
    let is_schedulers =
        matches!(reason, Some("FailedScheduling" | "Unschedulable" | "SchedulerError"));
    let by_reason = Kind::of(reason, &squashed);
    let by_words = if is_schedulers { Kind::of(None, &squashed) } else { by_reason };
    // An autoscaler borrows the scheduler's words, but counts node groups.
    if let Some(scaler) = by_words.filter(|kind| kind.stage == Stage::ScaleUp) {
        match (squashed.find(&["nodesareavailable"]), scaler.sign_in(&squashed)) {
            (Some(head), Some(at)) if head < at => {
                return [fit_error::lists(&text[..at]), whole(scaler)]
                    .into_iter()
                    .flatten()
                    .collect();
            }
            (None, _) => return whole(scaler),
            _ => {}
        }
    }
    let lists = || Some(fit_error::lists(text)).filter(|lists| !lists.is_empty());
    let known = match is_schedulers || squashed.has(&["nodesare"]) {
        true => lists().or_else(|| by_reason.map(whole)),
        false => by_reason.map(whole).or_else(lists),
    };
    known.or_else(|| warns.then(|| whole(Kind::general("event/Unknown")))).unwrap_or_default()
}
