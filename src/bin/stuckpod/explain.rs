use std::fs::File;
use std::io::{IsTerminal, stdin};
use std::path::{Path, PathBuf};

use clap::builder::PossibleValuesParser;
use stuckpod::cluster::{Cluster, Version};
use stuckpod::explain::snapshot::{self, KUBECTL};
use stuckpod::explain::{Explanation, Outcome};
use stuckpod::scheduler::{Decision, NotQueued, Verdict};

use crate::terminal;

/// Say what the scheduler makes of one Pod, from a snapshot of your cluster
#[derive(clap::Args)]
#[command(after_help = format!("Example:\n  {KUBECTL} |\n    stuckpod explain --pod demo/web-0"))]
pub struct Options {
    /// The snapshot, as JSON or YAML; standard input if it is absent or -
    file: Option<PathBuf>,
    /// The Pod to explain
    #[arg(long, value_name = "NAMESPACE/NAME")]
    pod: String,
    /// The release whose rules and wording to use
    #[arg(long, value_name = "VERSION", default_value = Version::DEFAULT.name)]
    #[arg(value_parser = PossibleValuesParser::new(Version::NAMES))]
    kubernetes: String,
    /// Print JSON: schedulable, message, feasible and scores
    #[arg(long)]
    json: bool,
}

pub fn run(options: &Options) -> Result<Vec<String>, String> {
    let cluster = read(options.file.as_deref().filter(|path| *path != Path::new("-")))?;
    let version = Version::named(&options.kubernetes).unwrap_or(Version::DEFAULT);
    let explanation = Explanation::of(&cluster, &options.pod, version)?;
    Ok(if options.json { terminal::json(&explanation.to_json()) } else { describe(&explanation) })
}

fn read(path: Option<&Path>) -> Result<Cluster, String> {
    let text = match path {
        Some(path) => File::open(path).and_then(snapshot::decode),
        None if stdin().is_terminal() => {
            return Err(format!("Name a snapshot's file, or pipe one in from: {KUBECTL}"));
        }
        None => snapshot::decode(stdin().lock()),
    };
    let source = path.map_or("standard input".into(), |path| path.display().to_string());
    let cluster = text.map_err(|error| error.to_string()).and_then(|text| snapshot::read(&text));
    cluster.map_err(|cause| format!("Can't read {source}: {cause}"))
}

fn describe(explanation: &Explanation) -> Vec<String> {
    let pod = explanation.pod;
    let subject = format!("{}/{}", pod.namespace, pod.name);
    let mut lines = match &explanation.outcome {
        Outcome::Decided(decision) => describe_decision(&subject, explanation.version, decision),
        Outcome::NotQueued(reason) => vec![match reason {
            NotQueued::Bound => format!(
                "{subject} is already bound to {}, so it is not waiting for the scheduler.",
                pod.node_name.as_deref().unwrap_or_default()
            ),
            NotQueued::Gated => {
                format!("{subject} is gated. {}.", reason.message().unwrap_or_default())
            }
            NotQueued::OtherScheduler => format!(
                "{subject} waits for the scheduler named {}. The default one ignores it.",
                pod.spec.other_scheduler.as_deref().unwrap_or_default()
            ),
            NotQueued::Ended => {
                format!("{subject} is {}, and will not be scheduled.", pod.status())
            }
        }],
    };
    for caveat in &explanation.caveats {
        lines.extend([String::new(), format!("Note: {caveat}")]);
    }
    lines
}

fn describe_decision(subject: &str, version: &Version, decision: &Decision) -> Vec<String> {
    let (mut feasible, refused): (Vec<_>, Vec<_>) =
        decision.verdicts.iter().partition(|verdict| verdict.refused.is_none());
    feasible.sort_by_key(|verdict| -verdict.total());
    let tied = feasible.iter().filter(|verdict| verdict.total() == feasible[0].total()).count();
    let release = format!("On Kubernetes {}, {subject}", version.name);
    let mut lines = match &decision.outcome {
        Ok(node) if tied > 1 => {
            vec![format!("{release} goes to any of the {tied} best Nodes, such as {node}.")]
        }
        Ok(node) => vec![format!("{release} goes to {node}.")],
        Err(message) => vec![format!("{release} fits no Node:"), format!("  {message}")],
    };
    let score_row = |verdict: &&Verdict| {
        let parts = verdict.scores.iter().map(|(plugin, points)| format!("{plugin} {points}"));
        let parts = parts.collect::<Vec<_>>().join(" + ");
        vec![verdict.node.to_string(), verdict.total().to_string(), parts]
    };
    let refusal_row = |verdict: &&Verdict| {
        let (filter, refusal) = verdict.refused.as_ref()?;
        Some(vec![verdict.node.to_string(), filter.to_string(), refusal.reasons.join(", ")])
    };
    let scores = feasible.iter().filter(|verdict| !verdict.scores.is_empty()).map(score_row);
    for (heading, mut rows) in [
        (["NODE", "SCORE", "BY PLUGIN"], scores.collect::<Vec<_>>()),
        (
            ["NODE", "FIRST FAILING FILTER", "REASON"],
            refused.iter().filter_map(refusal_row).collect(),
        ),
    ] {
        if !rows.is_empty() {
            rows.insert(0, heading.map(String::from).into());
            lines.push(String::new());
            lines.extend(terminal::table(&rows));
        }
    }
    lines
}
