//! What the explain page asks and is told. The answers are worked out in a worker, which keeps the
//! snapshot, and cross to the page's components as JSON.

use import::snapshot::{self, Inventory, Manifests};
use serde::{Deserialize, Serialize};

use super::diagnosis::{Capacity, DriverSlots, Examination, Finding, NodeVerdict};
use super::outline::{self, Block};
use super::{Input, Instant, Plan, Replay, Source};

/// A browser's longest string is little more than this.
pub const MOST_BYTES: u64 = 500_000_000;

/// The label of the field for the time, which an error names.
pub const TIME_FIELD: &str = "Snapshot taken at";

/// Each with its title, and the time at which it is meant to be read if it is a snapshot.
pub const EXAMPLES: [(&str, &str, &str); 4] = [
    ("A Pending Pod's events", include_str!("examples/pending.txt"), ""),
    ("A disk that won't attach", include_str!("examples/attach.txt"), ""),
    ("Snapshot: full Nodes", include_str!("examples/full-nodes.yaml"), "2026-03-01T14:05:00Z"),
    ("Snapshot: a failed Node", include_str!("examples/failed-node.yaml"), "2026-03-01T14:10:00Z"),
];

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Question {
    /// Of new sources. The others are of the last snapshot.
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
    /// The fullest first.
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
    /// Or else why there is no picture.
    pub replay: Result<Replay, String>,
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
    /// Each failing filter with its reason, or else the score.
    pub facts: Vec<(String, String)>,
    pub slots: Vec<DriverSlots>,
}

#[derive(Default)]
pub struct Session {
    snapshot: Option<(Box<Inventory>, Instant)>,
    /// Read only for the first rehearsal, as that takes as long as the snapshot did.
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
    ) -> Result<Answer, String> {
        match question {
            Question::Explain => *self = Self::default(),
            Question::Rehearse(_) if self.manifests.is_none() => {
                self.manifests =
                    Some(snapshot::manifests(&sources).map_err(|error| error.to_string())?);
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
            let now = Instant::parse(now).map_err(|cause| format!("{TIME_FIELD}: {cause}."))?;
            self.snapshot = Some((inventory, now));
        }
        match question {
            Question::Explain => self.overview(),
            Question::Rehearse(plan) => self.rehearse(plan),
            Question::Pod(pod) => {
                let report = self.examination()?.pod(&pod)?;
                let (blocks, basis) = (outline::pod(&report), outline::basis(&report.basis));
                let verdicts = report.nodes.into_iter().map(verdict).collect();
                Ok(Answer::Pod(PodAnswer { pod, blocks, verdicts, basis }))
            }
        }
    }

    fn examination(&self) -> Result<Examination<'_>, String> {
        let (inventory, now) = self.snapshot.as_ref().ok_or("Press Explain again.")?;
        Ok(Examination::new(inventory, *now, None))
    }

    fn rehearse(&self, plan: Plan) -> Result<Answer, String> {
        let examination = self.examination()?;
        let whole = examination.rehearse(&plan.commands)?;
        let replay =
            examination.replay(&plan, &whole, self.manifests.as_ref().unwrap_or(&Manifests::new()));
        let (verdict, details) = match plan.commands.is_empty() {
            true => Default::default(),
            false => (outline::verdict(&whole), outline::details(&whole)),
        };
        Ok(Answer::Rehearsal(Box::new(RehearsalAnswer { plan, verdict, details, replay })))
    }

    fn overview(&self) -> Result<Answer, String> {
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
    let keywords: Vec<_> = [&*first.status, &first.cause].into_iter().chain(nodes).collect();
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
    let facts = match fits {
        true => vec![(
            "Score".into(),
            verdict.score().map_or("none, as it alone fits".into(), |(total, parts)| {
                format!("{total} = {parts}")
            }),
        )],
        false => verdict
            .failures
            .iter()
            .map(|failed| (failed.filter.to_string(), failed.words()))
            .collect(),
    };
    Verdict { node: verdict.node, fits, facts, slots: verdict.slots }
}
