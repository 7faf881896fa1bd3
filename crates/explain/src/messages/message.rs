//! Reads one message, of an event, a condition or a log, into its reasons or its progress.

use model::cluster::Name;

use super::fit_error;
use super::mentions::{first_quoted, mentions};
use super::paste::{Origin, Paste, Progress, Topic};
use super::reason::Reason;
use crate::command::Names;
use crate::kinds::{ProblemKind, Stage};
use crate::squashed::Squashed;

/// These say that a Pod can't be scheduled even if it has the default schedulerName.
const USUAL_SOURCES: [&str; 4] =
    ["default-scheduler", "scheduler", "cluster-autoscaler", "karpenter"];

pub struct Message<'a> {
    pub subject: usize,
    pub origin: Origin,
    pub reason: Option<&'a str>,
    /// This component raised it.
    pub source: Option<Name>,
    pub text: &'a str,
    /// This says whether Kubernetes reports it as trouble.
    pub is_warning: bool,
}

/// Returns the stage that a Normal event with this reason ends.
fn stage_passed_by(reason: &str) -> Option<Stage> {
    match reason {
        "NodeReady" | "NodeHasNoDiskPressure" => Some(Stage::Node),
        "SuccessfulCreate" => Some(Stage::Create),
        "ProvisioningSucceeded" => Some(Stage::Claim),
        "Scheduled" => Some(Stage::Schedule),
        "SuccessfulAttachVolume" => Some(Stage::Attach),
        "SuccessfulMountVolume" => Some(Stage::Mount),
        "AddedInterface" | "Pulling" | "Created" => Some(Stage::Sandbox),
        "Pulled" => Some(Stage::Image),
        "Started" => Some(Stage::Start),
        _ => None,
    }
}

impl<'a> Message<'a> {
    /// Makes a message that counts only if its own words are known.
    pub fn loose(subject: usize, text: &'a str) -> Self {
        Self { subject, origin: Origin::Loose, reason: None, source: None, text, is_warning: false }
    }

    /// Makes the message of a condition that reports trouble.
    pub fn of_condition(subject: usize, reason: &'a str, text: &'a str) -> Self {
        let reason = Some(reason);
        Self { subject, origin: Origin::Status, reason, source: None, text, is_warning: true }
    }

    pub fn read(&self, paste: &mut Paste) {
        match self.reason.and_then(stage_passed_by) {
            Some(stage) => self.read_progress(paste, stage),
            None => self.read_reasons(paste),
        }
    }

    fn read_progress(&self, paste: &mut Paste, stage: Stage) {
        if stage == Stage::Schedule {
            paste.add_names(self.subject, mentions(self.text));
        }
        let topic = match self.reason {
            Some("NodeReady") => Some(Topic::NodeTrouble(ProblemKind::NodeNotReady)),
            Some("NodeHasNoDiskPressure") => Some(Topic::NodeTrouble(ProblemKind::NodePressure)),
            _ => self.volume_or_image(stage),
        };
        let position = paste.next_position();
        let time = self.origin.time();
        paste.progress.push(Progress { subject: self.subject, time, position, stage, topic });
    }

    fn read_reasons(&self, paste: &mut Paste) {
        let lists = reasons_in(self.reason, self.text, self.is_warning);
        if lists.is_empty() {
            return;
        }
        let names = mentions(self.text);
        // The events of one description are all its Pod's, whichever of them names it.
        if self.origin.is_event() && names.pod.is_some() {
            let of_the_pod =
                Names { pod: names.pod, namespace: names.namespace, ..Names::default() };
            paste.add_names(self.subject, of_the_pod);
        }
        let post_filter = fit_error::post_filter(self.text);
        for list in lists {
            let position = paste.next_position();
            if let Some(post_filter) = post_filter {
                paste.post_filters.insert(position, post_filter.into());
            }
            for mut reason in list {
                reason.about.names = names;
                self.add(paste, reason, position);
            }
        }
    }

    fn add(&self, paste: &mut Paste, mut reason: Reason, position: usize) {
        reason.source = self.source;
        let is_another_schedulers =
            self.source.is_some_and(|source| !USUAL_SOURCES.contains(&source.as_str()));
        if reason.kind == ProblemKind::UnknownRefusal
            && is_another_schedulers
            && !reason.is_list_item()
        {
            reason.kind = ProblemKind::OtherScheduler;
        }
        let kind = reason.kind;
        let is_normal_event = self.reason.is_some() && !self.is_warning;
        let entry = paste.add(self.subject, self.origin, reason);
        entry.position = position;
        // An autoscaler gives even its refusals as Normal events.
        entry.is_weak = is_normal_event && kind != ProblemKind::Autoscaler;
        entry.topic = match kind.stage() {
            Stage::Node => Some(Topic::NodeTrouble(kind)),
            stage => self.volume_or_image(stage),
        };
    }

    /// A Pod goes through these stages once for each volume or image.
    fn volume_or_image(&self, stage: Stage) -> Option<Topic> {
        match stage {
            Stage::Attach | Stage::Mount | Stage::Image => {
                first_quoted(self.text).map(Topic::VolumeOrImage)
            }
            _ => None,
        }
    }
}

/// Returns one list for each of the scheduler's attempts, and a list of one for any other reason.
pub fn reasons_in(reason: Option<&str>, text: &str, is_warning: bool) -> Vec<Vec<Reason>> {
    let squashed = Squashed::new(text);
    if squashed.letters().matches("(use--").count() > 1 {
        return drain_refusals(text);
    }
    let is_schedulers =
        matches!(reason, Some("FailedScheduling" | "Unschedulable" | "SchedulerError"));
    let kind = ProblemKind::of_message(reason, &squashed);
    // An autoscaler can use the scheduler's reason, and then only its words give it away.
    let by_words = if is_schedulers { ProblemKind::of_message(None, &squashed) } else { kind };
    if by_words == Some(ProblemKind::Autoscaler)
        && let Some(lists) = with_autoscalers_answer(&squashed)
    {
        return lists;
    }
    if is_schedulers || kind.is_none() || squashed.has(&["nodesare"]) {
        let lists = fit_error::lists(text);
        if !lists.is_empty() {
            return lists;
        }
    }
    match kind {
        Some(kind) => vec![vec![Reason::new(kind, text)]],
        None if is_warning => vec![vec![Reason::new(ProblemKind::UnknownWarning, text)]],
        None => Vec::new(),
    }
}

/// A drain gives all its refusals in one line.
fn drain_refusals(text: &str) -> Vec<Vec<Reason>> {
    let mut lists = Vec::new();
    for part in text.split("cannot delete").filter(|part| part.contains("(use")) {
        if let Some(kind) = ProblemKind::DrainFailed.special_case(&Squashed::new(part)) {
            lists.push(vec![Reason::new(kind, part)]);
        }
    }
    lists
}

/// An autoscaler borrows the scheduler's words, but counts node groups, so its part of the text is
/// not read as a list. Returns `None` if a list of the scheduler's own comes after that part.
fn with_autoscalers_answer(squashed: &Squashed) -> Option<Vec<Vec<Reason>>> {
    let text = squashed.text();
    let mut lists = Vec::new();
    if let Some(list_start) = squashed.find(&["nodesareavailable"]) {
        let answer_start = ProblemKind::Autoscaler.sign_in(squashed)?;
        if answer_start <= list_start {
            return None;
        }
        lists = fit_error::lists(&text[..answer_start]);
    }
    lists.push(vec![Reason::new(ProblemKind::Autoscaler, text)]);
    Some(lists)
}
