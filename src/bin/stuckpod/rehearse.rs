//! `stuckpod rehearse`.

use std::path::PathBuf;

use explain::outline::Block;
use explain::{Examination, Input, Instant, Rehearsal, Risk, outline};
use import::snapshot::KUBECTL;

use crate::error::{AnyError, CommandError};
use crate::explain::{current_time, print_report};
use crate::files::read_sources;

/// Run a drain, a failure or any command on a snapshot of your cluster, and see what would happen
#[derive(clap::Args)]
#[command(after_help = format!(
    "It contacts no cluster. The exit status is 0 if it was checked, and the commands leave \
     nothing stuck, down, lost or at risk. It is 1 if not, and 2 for bad input.\n\nExample:\n  \
     {KUBECTL} |\n    stuckpod rehearse - --run 'kubectl drain node-1 --ignore-daemonsets'"
))]
pub struct RehearseArgs {
    /// A snapshot in JSON or YAML, or a dump's folder; - is standard input
    #[arg(value_name = "SNAPSHOT", required = true)]
    files: Vec<PathBuf>,
    /// A kubectl command, or power-off, cut-off, bring-back, add-node or edit-spec. Each runs when
    /// the last has come to rest
    #[arg(long, value_name = "COMMAND", required = true)]
    run: Vec<String>,
    /// Accept these risks: outage, loss or unchecked, with commas between them
    #[arg(long, value_name = "RISKS", value_delimiter = ',')]
    allow: Vec<Risk>,
    /// When the snapshot was taken, such as 2026-03-01T14:05:00Z [default: now]
    #[arg(long, value_name = "TIME", value_parser = Instant::parse)]
    now: Option<Instant>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// Prints the rehearsal, and returns whether it gives the all-clear.
pub fn run(args: &RehearseArgs) -> Result<bool, AnyError> {
    let Input::Snapshot(inventory) = Input::read(read_sources(&args.files)?, true)? else {
        return Err(CommandError::NotASnapshot.into());
    };
    let now = args.now.unwrap_or_else(current_time);
    let examination = Examination::new(Box::leak(inventory), now, None);
    let rehearsal = examination.rehearse(&args.run)?.allowing(&args.allow);
    print_report(&rehearsal, describe, args.json)?;
    Ok(rehearsal.ok)
}

fn describe(rehearsal: &Rehearsal) -> Vec<Block> {
    let mut blocks = outline::verdict(rehearsal);
    if rehearsal.goes_through() && !rehearsal.ok {
        let risks: Vec<_> = rehearsal.risks.iter().map(Risk::to_string).collect();
        blocks.push(Block::Text(format!("To accept that, add `--allow {}`.", risks.join(","))));
    }
    blocks.extend(outline::details(rehearsal));
    blocks
}
