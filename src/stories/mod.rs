//! The stories: each gives a cluster, actions and words, and takes every fact from the trace.

pub mod attach_limits;
pub mod detach_on_node_failure;
pub mod filter_score_bind;
mod goals;
pub mod rollout;
mod script;
mod settings;
pub mod web_app;
pub mod words;
pub mod wrong_ceiling;

pub use script::*;
pub use settings::*;

use crate::cluster::{Name, PodSpec, Time};
use crate::phrases::join;
use crate::sim::{Change, Moment, Scenario, Trace};

pub type Milestones = Vec<(&'static str, Option<Time>)>;

/// A story without its words: enough to run it and say what happened when.
pub struct Premise {
    pub id: &'static str,
    pub settings: &'static [Setting],
    pub scenario: fn(&Settings) -> Scenario,
    pub milestones: fn(&Trace) -> Milestones,
}

impl Premise {
    const fn new(
        id: &'static str,
        settings: &'static [Setting],
        scenario: fn(&Settings) -> Scenario,
        milestones: fn(&Trace) -> Milestones,
    ) -> Self {
        // Only the command prints them, and a pointer here would link them into the player.
        let milestones =
            if cfg!(target_arch = "wasm32") { |_: &Trace| Vec::new() } else { milestones };
        Self { id, settings, scenario, milestones }
    }
}

pub const STEPS: usize = 7;

pub struct Story {
    pub premise: &'static Premise,
    pub title: &'static str,
    pub question: &'static str,
    /// The STATUS that `kubectl get pods` shows for the stuck Pod.
    pub symptom: &'static str,
    pub steps: [Step; STEPS],
    /// A last paragraph for the transcript alone.
    pub aside: &'static str,
    /// The id of the story whose question this one raises.
    pub next: &'static str,
    /// How many of the settings are shown before "More".
    pub telling: usize,
    /// The step and the beat, from 0, whose picture stands for the story.
    pub poster: (usize, usize),
    pub write: fn(&mut Writer, &Settings),
    /// When the Pod runs, or why it never does.
    pub outcome: fn(&Trace) -> Outcome,
    pub goals: [Goal; 2],
    pub max_nodes: usize,
    /// What a reader's new Pod is like. It may need volumes made for it.
    pub new_pod: fn(&mut Scenario, Time, &Name) -> PodSpec,
}

pub type Outcome = Result<Time, &'static str>;

/// An outcome in words, beside the default's if the settings have been changed.
pub fn compare(outcome: Outcome, usual: Option<Outcome>) -> String {
    match (outcome, usual) {
        (Ok(time), None) => format!("Running after {time}."),
        (Ok(time), Some(Ok(usual))) if time == usual => format!("Running after {time}, as before."),
        (Ok(time), Some(Ok(usual))) => format!("Running after {time}, not {usual}."),
        (Ok(time), Some(Err(_))) => format!("Running after {time}, instead of never."),
        (Err(why), Some(Ok(usual))) => format!("Never: {why}. By default it takes {usual}."),
        (Err(why), _) => format!("Never: {why}."),
    }
}

pub const DOCS_SITE: &str = "https://kubernetes.io/";

pub struct Step {
    pub title: &'static str,
    /// A page's title, and its path under `DOCS_SITE`.
    pub docs: (&'static str, &'static str),
}

/// A challenge, played from time zero, with the default settings but for its own.
pub struct Goal {
    pub title: &'static str,
    pub settings: &'static [(&'static str, &'static str)],
    /// Met, or what is still missing, judged on the trace up to a moment.
    pub check: fn(&Trace, Moment) -> Result<(), &'static str>,
}

pub static STORIES: &[&Story] = &[
    &filter_score_bind::STORY,
    &attach_limits::STORY,
    &wrong_ceiling::STORY,
    &rollout::STORY,
    &detach_on_node_failure::STORY,
];

pub fn story(id: &str) -> Result<&'static Story, String> {
    STORIES.iter().copied().find(|story| story.premise.id == id).ok_or_else(|| {
        let ids = STORIES.iter().map(|story| story.premise.id);
        format!("There is no story {}. The stories are {}.", excerpt(id), join(ids, ", "))
    })
}

impl Story {
    pub fn defaults(&self) -> Settings {
        Settings::defaults(self.premise.settings)
    }
}

fn milestones(changes: &[(&'static str, Option<&Change>)]) -> Milestones {
    changes.iter().map(|(name, change)| (*name, change.map(|change| change.at.time))).collect()
}
