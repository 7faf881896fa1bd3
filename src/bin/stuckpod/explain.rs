use std::fs::File;
use std::io::{IsTerminal, stdin};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use clap::builder::PossibleValuesParser;
use stuckpod::cluster::Version;
use stuckpod::explain::outline::{self, Block};
use stuckpod::explain::snapshot::KUBECTL;
use stuckpod::explain::{Examination, Input, Instant, Overview, Source, check_size, decode};

use crate::{blocks, terminal};

/// Rows of a table of Nodes. JSON has them all.
const MOST_NODES: usize = 50;

/// Explain your own stuck Pod, from its messages or from a snapshot of your cluster
#[derive(clap::Args)]
#[command(after_help = format!(
    "Nothing leaves this machine.\n\nExamples:\n  kubectl describe pod web-0 | stuckpod explain\n  \
     {KUBECTL} |\n    stuckpod explain"
))]
pub struct Options {
    /// Events, log lines or a snapshot in JSON or YAML; standard input if there is none, or for -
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

pub fn run(options: &Options) -> Result<Vec<String>, String> {
    let as_snapshot = options.pod.is_some() || options.fail.is_some();
    let inventory = match Input::read(read(&options.files)?, as_snapshot)? {
        Input::Messages(messages) if options.json => return Ok(terminal::json(&messages)),
        Input::Messages(messages) => {
            return Ok(blocks::lines(&outline::messages(&messages, usize::MAX)));
        }
        // Freeing a big one object by object would take seconds, and the process is about to end.
        Input::Snapshot(inventory) => Box::leak(inventory),
    };
    let seconds = SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_secs());
    let now = options.now.unwrap_or(Instant(seconds as i64));
    let version = options.kubernetes.as_deref().and_then(Version::named);
    let examination = Examination::new(inventory, now, version);
    let Some(pod) = &options.pod else {
        let overview = examination.overview(options.fail.as_deref())?;
        return Ok(if options.json { terminal::json(&overview) } else { describe(&overview) });
    };
    let report = examination.pod(pod)?;
    if options.json {
        return Ok(terminal::json(&report));
    }
    let nodes = Vec::from_iter(&report.nodes);
    let parts = [outline::pod(&report), outline::verdicts(&nodes), outline::basis(&report.basis)];
    Ok(blocks::lines(&Vec::from_iter(parts.into_iter().flatten())))
}

fn read(files: &[PathBuf]) -> Result<Vec<Source>, String> {
    if files.is_empty() && stdin().is_terminal() {
        return Err(format!("Name a file, or pipe in `kubectl describe pod`, or: {KUBECTL}"));
    }
    check_size(files.iter().filter_map(|path| path.metadata().ok()).map(|file| file.len()).sum())?;
    let source = |path: &Path| {
        let (name, text) = match path == Path::new("-") {
            true => ("standard input".into(), decode(stdin().lock())),
            false => (path.display().to_string(), File::open(path).and_then(decode)),
        };
        let text = text.map_err(|cause| format!("Can't read {name}: {cause}"))?;
        Ok(Source { name, text })
    };
    files
        .iter()
        .map(PathBuf::as_path)
        .chain(files.is_empty().then_some(Path::new("-")))
        .map(source)
        .collect()
}

fn describe(overview: &Overview) -> Vec<String> {
    let mut all = outline::basis(&overview.basis);
    all.push(Block::Heading(outline::attention_heading(&overview.pods)));
    for group in outline::groups(overview.pods.iter()) {
        let mut inner = outline::finding(group[0]);
        if group.len() > 1 {
            let names: Vec<_> = group[1..].iter().map(|finding| &*finding.pod).collect();
            inner.push(Block::Fact("Likewise", names.join(", ")));
        }
        all.push(Block::Card(outline::title(group[0]), inner));
    }
    let (shown, rest) = overview.nodes.split_at(overview.nodes.len().min(MOST_NODES));
    all.push(Block::Heading("Capacity, the fullest Node first".into()));
    all.extend(outline::capacity(shown));
    all.extend(
        (!rest.is_empty()).then(|| Block::Text(format!("--json has the other {}.", rest.len()))),
    );
    all.extend(overview.if_failed.iter().flat_map(outline::failure));
    all.push(Block::Text(
        "--pod tries one Pod on every Node, --fail tries another Node's failure, and --now gives \
         the snapshot's time."
            .into(),
    ));
    blocks::lines(&all)
}
