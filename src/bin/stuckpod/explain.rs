use std::fs::File;
use std::io::{self, IsTerminal, Write, stdin};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use clap::builder::PossibleValuesParser;
use explain::outline::{self, Block};
use explain::{
    Examination, Input, Instant, MOST_BYTES, Overview, PodReport, Source, check_size, decode,
    holds_objects,
};
use import::snapshot::KUBECTL;
use model::cluster::Version;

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
    /// What kubectl printed, a snapshot in JSON or YAML, or a dump's folder; standard input if there is none, or for -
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

/// The outer error is the input's, and the inner one is from writing the answer.
pub fn run(options: &Options, out: impl Write) -> Result<io::Result<()>, String> {
    let as_snapshot = options.pod.is_some() || options.fail.is_some();
    let inventory = match Input::read(read(&options.files)?, as_snapshot)? {
        Input::Messages(messages) => {
            return Ok(answer(out, options.json, &*messages, outline::messages));
        }
        // Freeing a big one object by object would take seconds, and the process is about to end.
        Input::Snapshot(inventory) => Box::leak(inventory),
    };
    let now = options.now.unwrap_or_else(present);
    let version = options.kubernetes.as_deref().and_then(Version::named);
    let examination = Examination::new(inventory, now, version);
    Ok(match &options.pod {
        Some(pod) => answer(out, options.json, &examination.pod(pod)?, describe_pod),
        None => {
            answer(out, options.json, &examination.overview(options.fail.as_deref())?, describe)
        }
    })
}

pub fn present() -> Instant {
    Instant(SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_secs() as i64))
}

pub fn answer<T: serde::Serialize>(
    out: impl Write,
    as_json: bool,
    answer: &T,
    words: fn(&T) -> Vec<Block>,
) -> io::Result<()> {
    match as_json {
        true => terminal::print_json(out, answer),
        false => terminal::print(out, &blocks::lines(&words(answer))),
    }
}

/// The files that hold objects, in a folder and those below it, by name.
fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in folder.read_dir()? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            files.extend(files_in(&entry.path())?);
        } else if holds_objects(&entry.file_name().to_string_lossy()) {
            files.push(entry.path());
        }
    }
    files.sort();
    Ok(files)
}

fn without_folders(paths: &[PathBuf]) -> Result<Vec<PathBuf>, String> {
    let mut files = Vec::new();
    for path in paths {
        let own = if path.is_dir() { files_in(path) } else { Ok(vec![path.clone()]) };
        let own = own.map_err(|cause| format!("Can't read {}: {cause}", path.display()))?;
        if own.is_empty() {
            return Err(format!("The folder {} holds no .json or .yaml file.", path.display()));
        }
        files.extend(own);
    }
    Ok(files)
}

pub fn read(files: &[PathBuf]) -> Result<Vec<Source>, String> {
    if files.is_empty() && stdin().is_terminal() {
        return Err(format!("Name a file, or pipe in `kubectl describe pod`, or: {KUBECTL}"));
    }
    let files = without_folders(files)?;
    let bytes = files.iter().filter_map(|path| path.metadata().ok()).map(|file| file.len()).sum();
    check_size(bytes, MOST_BYTES)?;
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

fn describe_pod(report: &PodReport) -> Vec<Block> {
    let nodes = Vec::from_iter(&report.nodes);
    [outline::pod(report), outline::verdicts(&nodes), outline::basis(&report.basis)].concat()
}

fn describe(overview: &Overview) -> Vec<Block> {
    let mut all = Vec::from_iter(outline::warning(&overview.basis));
    all.extend(outline::common_causes(overview));
    all.push(Block::Heading(outline::attention_heading(overview)));
    all.extend(outline::list(overview));
    let (shown, rest) = overview.nodes.split_at(overview.nodes.len().min(MOST_NODES));
    all.extend(
        (!shown.is_empty()).then(|| Block::Heading("Capacity, the fullest Node first".into())),
    );
    all.extend(outline::capacity(shown));
    all.extend(
        (!rest.is_empty()).then(|| Block::Text(format!("--json has the other {}.", rest.len()))),
    );
    all.extend(overview.if_failed.iter().flat_map(outline::failure));
    all.push(Block::Heading("What this rests on".into()));
    all.extend(outline::basis(&overview.basis));
    all.push(Block::Text(
        "--pod gives one Pod's own commands and tries it on every Node, --json has every Pod, --fail \
         tries another Node's failure, and --now gives the snapshot's time."
            .into(),
    ));
    all
}
