use model::cluster::Time;
use model::sim::{Ending, Trace, simulate};
use serde_json::{Value, json};
use stories::{Milestones, Settings, Story, excerpt};

use crate::story::{Inputs, Source, catalogue};
use crate::{scenario, terminal};

const EXAMPLE: &str = "Examples:\n  stuckpod timeline detach-on-node-failure \
    --set force-delete-at=never --set taint-at=2m\n  stuckpod timeline drain.yaml --at 1:30";

/// Print what happens when, in a story's first run or in a scenario file
#[derive(clap::Args)]
#[command(after_help = EXAMPLE, after_long_help = format!("{EXAMPLE}\n\n{}", catalogue()))]
pub struct Options {
    #[command(flatten)]
    inputs: Inputs,
    /// Stop a scenario at this time, such as 90, 5m or 7:00
    #[arg(long, value_name = "TIME", allow_hyphen_values = true)]
    at: Option<String>,
    /// Print JSON: a story's milestones, or a scenario's state and commands
    #[arg(long)]
    json: bool,
}

pub struct Answer {
    pub lines: Vec<String>,
    /// A line for each `expect` that failed.
    pub unmet: Vec<String>,
}

pub fn run(options: &Options) -> Result<Answer, String> {
    match (options.inputs.resolve()?, &options.at) {
        (Source::Story(..), Some(_)) => Err("--at is for a scenario file, not a story.".into()),
        (Source::Story(story, settings), None) => {
            Ok(Answer { lines: tell(story, &settings, options.json), unmet: Vec::new() })
        }
        (Source::Files(files), at) => {
            let parse = |text: &String| {
                Time::parse(text).ok_or_else(|| {
                    format!("--at takes a time such as 90, 5m or 7:00, not {}.", excerpt(text))
                })
            };
            scenario::run(files, at.as_ref().map(parse).transpose()?, options.json)
        }
    }
}

fn tell(story: &Story, settings: &Settings, as_json: bool) -> Vec<String> {
    let trace = simulate(&(story.scenario)(settings));
    let milestones = (story.milestones)(&trace);
    if as_json {
        return terminal::json(&to_json(&trace, &milestones));
    }
    let changed = settings.changed();
    let changed: String = changed.iter().map(|(name, value)| format!(", {name}={value}")).collect();
    let mut lines = vec![format!("{}{changed}", story.id), String::new()];
    lines.extend(terminal::table(&rows(&trace, &milestones)));
    lines.extend([String::new(), ending(&trace)]);
    lines
}

fn warnings(trace: &Trace) -> impl Iterator<Item = &model::sim::Event> {
    trace.events.iter().filter(|event| event.warning && event.at.time >= Time::ZERO)
}

/// The Pods that are not Running when the run ends, with their status.
fn stuck(trace: &Trace) -> impl Iterator<Item = (&str, &'static str)> {
    let pods = trace.state(trace.end()).cluster.pods.iter();
    pods.filter(|pod| !pod.ready || pod.terminating).map(|pod| match pod.status() {
        "Running" => (&*pod.name, "not ready"),
        status => (&*pod.name, status),
    })
}

fn to_json(trace: &Trace, milestones: &Milestones) -> Value {
    let warnings = warnings(trace).map(|event| {
        json!({"t": event.at.time.as_seconds(), "object": event.object,
               "reason": event.reason, "message": event.message})
    });
    let milestones = milestones.iter().map(|(name, at)| (*name, at.map(Time::as_seconds)));
    json!({
        "kubernetes": trace.config.version.name,
        "milestones": Value::from_iter(milestones),
        "warnings": Value::from_iter(warnings),
        "stuck": Value::from_iter(stuck(trace)),
    })
}

fn rows(trace: &Trace, milestones: &Milestones) -> Vec<Vec<String>> {
    let mut rows: Vec<_> = milestones.iter().map(|(name, at)| (*at, name.to_string())).collect();
    rows.extend(warnings(trace).map(|event| {
        let text = format!("  Warning {} {}: {}", event.reason, event.object, event.message);
        (Some(event.at.time), text)
    }));
    rows.sort_by_key(|(at, _)| (at.is_none(), *at));
    let time = |at: Option<Time>| format!("{:>5}", at.map_or("never".into(), |at| at.to_string()));
    rows.into_iter().map(|(at, text)| vec![time(at), text]).collect()
}

fn ending(trace: &Trace) -> String {
    let stuck: Vec<_> = stuck(trace).map(|(pod, status)| format!("{pod} stays {status}")).collect();
    match (trace.ending == Ending::Rest, stuck.is_empty()) {
        (false, _) => "The run was cut short, which is a bug in Stuckpod.".into(),
        (true, true) => "In the end every Pod is running.".into(),
        (true, false) => {
            format!("Nothing more can happen until someone acts: {}.", stuck.join(", "))
        }
    }
}
