//! The stories: each gives a cluster, actions and words, and takes every fact from the trace.

mod attach_limits;
mod detach_on_node_failure;
mod drain;
mod filter_score_bind;
pub mod glossary;
mod goals;
mod objects;
mod outcomes;
mod recap;
mod released;
mod rollout;
mod settings;
mod unbound_claim;
pub mod web_app;
mod writer;
mod wrong_ceiling;
mod wrong_zone;

use model::cluster::{Name, PodSpec, Time};
pub use model::phrases::excerpt;
use model::sim::{Change, Moment, Scenario, Trace};
pub use objects::run;
pub use recap::{Advice, Recap, unbreakable};
pub use released::released_run;
pub use script::{Beat, Outcome, Question, Remark, Run, Script, compare, words};
pub use settings::{Choice, Kind, Setting, SettingError, Settings, parse_seconds};
use writer::Writer;

/// When each turning point of a run came, if it did, by its name in `stuckpod timeline`.
pub type Milestones = Vec<(&'static str, Option<Time>)>;

pub const STEPS: usize = 7;

pub struct Story {
    pub id: &'static str,
    pub settings: &'static [Setting],
    /// The cluster of the main run, and what is done to it.
    pub scenario: fn(&Settings) -> Scenario,
    pub milestones: fn(&Trace) -> Milestones,
    pub title: &'static str,
    pub question: &'static str,
    /// Each STATUS in which `kubectl get pods` shows one of its Pods stuck, the main one first.
    pub symptoms: &'static [&'static str],
    pub steps: [Step; STEPS],
    pub recap: Recap,
    /// A last paragraph for the transcript alone.
    pub aside: &'static str,
    /// The id of the story whose question this one raises.
    pub next: &'static str,
    /// How many of the settings are shown before "More".
    pub main_settings: usize,
    write: fn(&mut Writer, &Settings),
    /// When the Pod runs, or why it never does.
    pub outcome: fn(&Trace) -> Outcome,
    pub goals: [Goal; 2],
    pub max_nodes: usize,
    /// What a reader's new Pod is like. It may need volumes made for it.
    pub new_pod: fn(&mut Scenario, Time, &Name) -> PodSpec,
}

pub const DOCS_SITE: &str = "https://kubernetes.io/";

pub struct Step {
    /// True at the default settings. `Script::titles` has the one for a given run.
    pub title: &'static str,
    /// A page's title, and its path under `DOCS_SITE`.
    pub docs: (&'static str, &'static str),
}

/// A challenge, played from time zero, with the default settings but for its own.
pub struct Goal {
    pub title: &'static str,
    /// Makes the challenge's own changes to the settings.
    pub settings: fn(&Settings) -> Settings,
    /// Met, or what is still missing, judged on the trace up to a moment.
    pub check: fn(&Trace, Moment) -> Result<(), &'static str>,
}

pub static STORIES: &[&Story] = &[
    &filter_score_bind::STORY,
    &attach_limits::STORY,
    &wrong_ceiling::STORY,
    &rollout::STORY,
    &detach_on_node_failure::STORY,
    &unbound_claim::STORY,
    &wrong_zone::STORY,
    &drain::STORY,
];

pub fn story(id: &str) -> Result<&'static Story, String> {
    STORIES.iter().copied().find(|story| story.id == id).ok_or_else(|| {
        let ids: Vec<_> = STORIES.iter().map(|story| story.id).collect();
        format!("There is no story {}. The stories are {}.", excerpt(id), ids.join(", "))
    })
}

impl Story {
    pub fn defaults(&self) -> Settings {
        Settings::defaults(self.settings)
    }
}

fn milestones(changes: &[(&'static str, Option<&Change>)]) -> Milestones {
    changes.iter().map(|(name, change)| (*name, change.map(|change| change.at.time))).collect()
}
