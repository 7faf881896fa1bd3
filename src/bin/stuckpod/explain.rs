//! `stuckpod explain`.

use std::path::PathBuf;
use std::time::{SystemTime, UNIX_EPOCH};

use clap::builder::PossibleValuesParser;
use explain::outline::{self, Block};
use explain::{Examination, Input, Instant, Overview, PodReport};
use import::snapshot::KUBECTL;
use model::cluster::Version;
use serde::Serialize;

use crate::error::{AnyError, CommandError};
use crate::files::read_sources;
use crate::{blocks, terminal};

/// The table of Nodes has at most this many rows. The JSON has every Node.
const MOST_NODES: usize = 50;

const MORE_HELP: &str = "--pod gives one Pod's own commands and tries it on every Node, --json has \
    every Pod, --fail tries another Node's failure, and --now gives the snapshot's time.";

/// Explain your own stuck Pod, from its messages or from a snapshot of your cluster
#[derive(clap::Args)]
#[command(after_help = format!(
    "Nothing leaves this machine.\n\nExamples:\n  \
     kubectl describe pod web-0 | stuckpod explain\n  \
     {KUBECTL} |\n    stuckpod explain"
))]
pub struct ExplainArgs {
    /// What kubectl printed, a snapshot in JSON or YAML, or a dump's folder; standard input if
    /// there is none, or for -
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Explain one Pod of a snapshot, Node by Node
    #[arg(long, value_name = "NAMESPACE/NAME")]
    pod: Option<String>,
    /// The Node whose failure to try [default: the biggest that is Ready]
    #[arg(long, value_name = "NODE", conflicts_with = "pod")]
    fail: Option<String>,
    /// When the snapshot was taken, such as 2026-03-01T14:05:00Z [default: now]
    #[arg(long, value_name = "TIME", value_parser = Instant::parse)]
    now: Option<Instant>,
    /// The release whose rules and wording to use [default: the Nodes']
    #[arg(long, value_name = "VERSION", value_parser = PossibleValuesParser::new(Version::NAMES))]
    kubernetes: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &ExplainArgs) -> Result<(), AnyError> {
    let as_snapshot = args.pod.is_some() || args.fail.is_some();
    let inventory = match Input::read(read_sources(&args.files)?, as_snapshot)? {
        Input::Messages(messages) => {
            print_report(&*messages, outline::messages, args.json)?;
            return Ok(());
        }
        // Freeing a big one object by object would take seconds, and the process is about to end.
        Input::Snapshot(inventory) => Box::leak(inventory),
    };
    let now = args.now.unwrap_or_else(current_time);
    let version = args.kubernetes.as_deref().and_then(Version::named);
    let examination = Examination::new(inventory, now, version);
    if let Some(pod) = &args.pod {
        print_report(&examination.pod(pod)?, describe_pod, args.json)?;
    } else {
        let overview = examination.overview(args.fail.as_deref())?;
        print_report(&overview, describe_overview, args.json)?;
    }
    Ok(())
}

pub fn current_time() -> Instant {
    let since_epoch = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    Instant(since_epoch.as_secs() as i64)
}

pub fn print_report<T: Serialize>(
    report: &T,
    describe: fn(&T) -> Vec<Block>,
    as_json: bool,
) -> Result<(), CommandError> {
    if as_json {
        terminal::print_json_answer(report)
    } else {
        terminal::print_answer(&blocks::lines(&describe(report)))
    }
}

fn describe_pod(report: &PodReport) -> Vec<Block> {
    let nodes = Vec::from_iter(&report.nodes);
    [outline::pod(report), outline::verdicts(&nodes), outline::basis(&report.basis)].concat()
}

fn describe_overview(overview: &Overview) -> Vec<Block> {
    let mut blocks = Vec::new();
    if let Some(warning) = outline::warning(&overview.basis) {
        blocks.push(warning);
    }
    blocks.extend(outline::common_causes(overview));
    blocks.push(Block::Heading(outline::attention_heading(overview)));
    blocks.extend(outline::list(overview));

    let (shown, left_out) = overview.nodes.split_at(overview.nodes.len().min(MOST_NODES));
    if !shown.is_empty() {
        blocks.push(Block::Heading("Capacity, the fullest Node first".into()));
    }
    blocks.extend(outline::capacity(shown));
    if !left_out.is_empty() {
        blocks.push(Block::Text(format!("--json has the other {}.", left_out.len())));
    }
    if let Some(failure) = &overview.if_failed {
        blocks.extend(outline::failure(failure));
    }

    blocks.push(Block::Heading("What this rests on".into()));
    blocks.extend(outline::basis(&overview.basis));
    blocks.push(Block::Text(MORE_HELP.into()));
    blocks
}
