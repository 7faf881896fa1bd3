//! The `stuckpod` command. Each subcommand is a file with its `Options` and a `run`, which gives
//! its answer or else what was wrong with the input.
#![cfg_attr(target_arch = "wasm32", no_main)]
#![cfg(not(target_arch = "wasm32"))]

mod blocks;
mod explain;
mod export;
mod rehearse;
mod render;
mod scenario;
mod story;
mod terminal;
mod timeline;

use std::io::{ErrorKind, stderr, stdout};
use std::process::ExitCode;

use clap::Parser;

const UNMET: u8 = 1;
const BAD_INPUT: u8 = 2;

/// Shows why a Kubernetes Pod is stuck, and what ends the wait.
#[derive(Parser)]
#[command(name = "stuckpod", version)]
#[command(
    after_help = "The exit status is 0 when it answered, 1 if a scenario's `expect` fails or a rehearsal gives no all-clear, and 2 for bad input."
)]
enum Command {
    Timeline(timeline::Options),
    Explain(explain::Options),
    Rehearse(rehearse::Options),
    Render(render::Options),
    Export(export::Options),
}

fn main() -> ExitCode {
    let print = |lines: Vec<String>| terminal::print(stdout().lock(), &lines);
    let (mut unmet, mut went_well) = (Vec::new(), true);
    let mut give = |answer: timeline::Answer| {
        unmet = answer.unmet;
        print(answer.lines)
    };
    let answer = match Command::try_parse() {
        Ok(Command::Timeline(options)) => timeline::run(&options).map(&mut give),
        Ok(Command::Explain(options)) => explain::run(&options, stdout().lock()),
        Ok(Command::Rehearse(options)) => {
            rehearse::run(&options, stdout().lock()).map(|(ok, written)| {
                went_well = ok;
                written
            })
        }
        Ok(Command::Render(options)) => render::run(&options).map(&mut give),
        Ok(Command::Export(options)) => export::run(&options).map(&mut give),
        // clap quotes arguments as they came.
        Err(error) if error.use_stderr() => return fail(&terminal::lines(&error.to_string())),
        Err(help) => Ok(print(terminal::lines(&help.to_string()))),
    };
    match answer {
        Ok(Err(error)) if error.kind() != ErrorKind::BrokenPipe => {
            fail(&[format!("error: can't write the answer: {error}")])
        }
        Ok(_) if unmet.is_empty() && went_well => ExitCode::SUCCESS,
        Ok(_) => {
            fail(&unmet);
            ExitCode::from(UNMET)
        }
        Err(message) => fail(&[format!("error: {message}")]),
    }
}

fn fail(lines: &[String]) -> ExitCode {
    // There is nowhere left to report that this failed.
    let _ = terminal::print(stderr().lock(), lines);
    ExitCode::from(BAD_INPUT)
}
