//! What the explain page asks and is told. The answers are worked out in a worker, which keeps the
//! snapshot, and cross to the page's components as JSON.

use import::snapshot::{self, Inventory, Manifests, SnapshotError};
use import::time::NotATime;
use serde::{Deserialize, Serialize};

use super::diagnosis::{Capacity, DriverSlots, Examination, Finding, NodeVerdict};
use super::outline::{self, Block};
use super::{FindPodError, Input, InputError, Instant, Plan, RehearsalError, Replay, Source};
use crate::diagnosis::UnknownNode;
use crate::rehearsal::replay;

/// A browser's longest string is little more than this.
pub const MOST_BYTES: u64 = 500_000_000;

/// The label of the field for the time, which an error names.
pub const TIME_FIELD: &str = "Snapshot taken at";

pub struct Example {
    pub title: &'static str,
    pub text: &'static str,
    /// A snapshot is meant to be read at this time. It is empty for messages.
    pub now: &'static str,
}

pub const EXAMPLES: [Example; 4] = [
    Example {
        title: "A Pending Pod's events",
        text: include_str!("examples/pending.txt"),
        now: "",
    },
    Example {
        title: "A disk that won't attach",
        text: include_str!("examples/attach.txt"),
        now: "",
    },
    Example {
        title: "Snapshot: full Nodes",
        text: include_str!("examples/full-nodes.yaml"),
        now: "2026-03-01T14:05:00Z",
    },
    Example {
        title: "Snapshot: a failed Node",
        text: include_str!("examples/failed-node.yaml"),
        now: "2026-03-01T14:10:00Z",
    },
];

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Question {
    /// This is asked of new sources, and the others of the last snapshot.
    Explain,
    Pod(String),
    Rehearse(Plan),
}

#[derive(Serialize, Deserialize)]
pub enum Answer {
    Messages(Vec<Block>),
    Snapshot(Box<SnapshotAnswer>),
    Pod(PodAnswer),
    Rehearsal(Box<RehearsalAnswer>),
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct SnapshotAnswer {
    /// What is wrong with the snapshot itself, and with its Nodes.
    pub lead: Vec<Block>,
    pub heading: String,
    pub groups: Vec<Group>,
    /// The fullest comes first.
    pub nodes: Vec<Capacity>,
    /// What the failure of the biggest Node would do.
    pub failure: Vec<Block>,
    pub basis: Vec<Block>,
}

/// Pods of which the same is true. The first stands for the others.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub title: String,
    pub blocks: Vec<Block>,
    pub pods: Vec<String>,
    pub waits_for_a_node: bool,
    /// What the filter looks through, beside the Pods' names.
    pub keywords: String,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct RehearsalAnswer {
    pub plan: Plan,
    /// Both are empty for a plan with no command.
    pub verdict: Vec<Block>,
    pub details: Vec<Block>,
    pub replay: Result<Replay, NoPicture>,
}

/// This says why a rehearsal has no picture. Only its words cross from the worker to the page.
#[derive(Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("There is no picture of this. {0}")]
pub struct NoPicture(String);

#[derive(Debug, thiserror::Error)]
pub enum PageError {
    #[error(transparent)]
    Input(#[from] InputError),
    #[error(transparent)]
    Snapshot(#[from] SnapshotError),
    #[error("{TIME_FIELD}: {0}.")]
    Time(#[from] NotATime),
    #[error(transparent)]
    Pod(#[from] FindPodError),
    #[error(transparent)]
    Node(#[from] UnknownNode),
    #[error(transparent)]
    Rehearsal(#[from] RehearsalError),
    #[error("Press Explain again.")]
    NoSnapshot,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct PodAnswer {
    pub pod: String,
    pub blocks: Vec<Block>,
    pub verdicts: Vec<Verdict>,
    pub basis: Vec<Block>,
}

/// What the scheduler makes of one Node.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub node: String,
    pub fits: bool,
    /// These are each failing filter with its reason, or else the score.
    pub facts: Vec<(String, String)>,
    pub slots: Vec<DriverSlots>,
}

#[derive(Default)]
pub struct Session {
    snapshot: Option<(Box<Inventory>, Instant)>,
    /// These are read only for the first rehearsal, as that takes as long as the snapshot did.
    manifests: Option<Manifests>,
}

impl Session {
    /// A session that replaces a cancelled one has to read the sources again.
    pub fn needs_sources(&self, question: &Question) -> bool {
        match question {
            Question::Explain => true,
            Question::Pod(_) => self.snapshot.is_none(),
            Question::Rehearse(_) => self.manifests.is_none(),
        }
    }

    /// `now` is the time of the sources.
    pub fn answer(
        &mut self,
        question: Question,
        sources: Vec<Source>,
        now: &str,
    ) -> Result<Answer, PageError> {
        match question {
            Question::Explain => *self = Self::default(),
            Question::Rehearse(_) if self.manifests.is_none() => {
                self.manifests = Some(snapshot::manifests(&sources)?);
            }
            _ => {}
        }
        if self.snapshot.is_none() {
            let inventory = match Input::read(sources, false)? {
                Input::Messages(messages) => {
                    return Ok(Answer::Messages(outline::messages(&messages)));
                }
                Input::Snapshot(inventory) => inventory,
            };
            let now = Instant::parse(now)?;
            self.snapshot = Some((inventory, now));
        }
        match question {
            Question::Explain => self.overview(),
            Question::Rehearse(plan) => self.rehearse(plan),
            Question::Pod(pod) => {
                let report = self.examination()?.pod(&pod)?;
                let blocks = outline::pod(&report);
                let basis = outline::basis(&report.basis);
                let verdicts = report.nodes.into_iter().map(verdict).collect();
                Ok(Answer::Pod(PodAnswer { pod, blocks, verdicts, basis }))
            }
        }
    }

    fn examination(&self) -> Result<Examination<'_>, PageError> {
        let (inventory, now) = self.snapshot.as_ref().ok_or(PageError::NoSnapshot)?;
        Ok(Examination::new(inventory, *now, None))
    }

    fn rehearse(&self, plan: Plan) -> Result<Answer, PageError> {
        let examination = self.examination()?;
        let whole = examination.rehearse_plan(&plan)?;
        let manifests = self.manifests.as_ref().ok_or(PageError::NoSnapshot)?;
        let replay = replay(&examination, &plan, &whole, manifests)
            .map_err(|error| NoPicture(error.to_string()));
        let mut verdict = Vec::new();
        let mut details = Vec::new();
        if !plan.commands.is_empty() {
            verdict = outline::verdict(&whole);
            details = outline::details(&whole);
        }
        Ok(Answer::Rehearsal(Box::new(RehearsalAnswer { plan, verdict, details, replay })))
    }

    fn overview(&self) -> Result<Answer, PageError> {
        let overview = self.examination()?.overview(None)?;
        let answer = SnapshotAnswer {
            lead: outline::warning(&overview.basis)
                .into_iter()
                .chain(outline::common_causes(&overview))
                .collect(),
            heading: outline::attention_heading(&overview),
            groups: outline::groups(overview.pods.iter()).iter().map(|pods| group(pods)).collect(),
            basis: outline::basis(&overview.basis),
            failure: overview.if_failed.iter().flat_map(outline::failure).collect(),
            nodes: overview.nodes,
        };
        Ok(Answer::Snapshot(Box::new(answer)))
    }
}

fn group(findings: &[&Finding]) -> Group {
    let first = findings[0];
    let nodes = findings.iter().filter_map(|finding| finding.node.as_deref());
    let keywords: Vec<_> = [&*first.status, &first.cause_text].into_iter().chain(nodes).collect();
    Group {
        title: outline::title(first),
        blocks: outline::finding(first),
        pods: findings.iter().map(|finding| finding.pod.clone()).collect(),
        waits_for_a_node: first.node.is_none(),
        keywords: keywords.join("\n"),
    }
}

fn verdict(verdict: NodeVerdict) -> Verdict {
    let fits = verdict.failures.is_empty();
    let facts = if fits {
        let score = match verdict.score() {
            Some((total, parts)) => format!("{total} = {parts}"),
            None => "none, as it alone fits".into(),
        };
        vec![("Score".into(), score)]
    } else {
        verdict.failures.iter().map(|failed| (failed.filter.clone(), failed.words())).collect()
    };
    Verdict { node: verdict.node, fits, facts, slots: verdict.slots }
}
