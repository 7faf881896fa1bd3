//! `stuckpod timeline` for a scenario file.

use std::fs::File;
use std::io::{Read, stderr, stdin};

use explain::decode;
use import::Source;
use import::scenario::{self, MOST_BYTES, ScenarioFile};
use model::cluster::{Reference, Time};
use model::phrases::plural;
use model::sim::{Ending, Moment, Trace};
use report::{
    Diagnosis, Outage, OutageRow, Situation, Subject, Summary, commands, outages_since_zero,
    timeline,
};
use serde_json::json;

use crate::terminal;
use crate::timeline::Answer;

fn source(path: &String) -> Result<Source, String> {
    // Enough to tell that it is too large, even in UTF-16.
    let most = 2 * MOST_BYTES as u64 + 4;
    let (name, text) = match &**path {
        "-" => ("standard input".into(), decode(stdin().lock().take(most))),
        _ => (path.clone(), File::open(path).and_then(|file| decode(file.take(most)))),
    };
    let text = text.map_err(|cause| format!("Can't read {name}: {cause}"))?;
    Ok(Source { name, text })
}

pub fn read(paths: &[String]) -> Result<ScenarioFile, String> {
    let sources = paths.iter().map(source).collect::<Result<_, _>>()?;
    let file = scenario::read_leniently(sources).map_err(|error| error.to_string())?;
    let Some((last, earlier)) = file.objections.split_last() else { return Ok(file) };
    // There is nowhere left to report that this failed.
    let _ = terminal::print(stderr().lock(), &lines(earlier));
    Err(last.to_string())
}

pub fn lines(errors: &[scenario::Error]) -> Vec<String> {
    errors.iter().map(|error| format!("error: {error}")).collect()
}

pub fn run(paths: &[String], at: Option<Time>, as_json: bool) -> Result<Answer, String> {
    let file = read(paths)?;
    let trace = file.play().map_err(|error| error.to_string())?;
    let unmet = lines(&file.unmet(&trace));
    let end = trace.at(trace.end().time.max(Time::ZERO));
    let moment = at.filter(|at| *at < end.time).map_or(end, |at| trace.at(at));
    let stuck = stuck(&trace, moment);
    let lines = match as_json {
        true => terminal::json(&json!({
            "kubernetes": trace.config.version.name,
            "state": Summary::at(&trace, moment.time),
            "commands": commands(&trace),
            "waits": stuck,
            "outages": OutageRow::of(&outages(&trace, moment), |it| it.workload.kind.name()),
            "repeats": trace.ending == Ending::Repeats,
            "skipped": file.skipped,
            "caveats": file.all_caveats(&trace),
        })),
        false => [
            opening(&file, &trace),
            body(&file, &trace, moment),
            ending(&file, &trace, moment, stuck),
        ]
        .concat(),
    };
    Ok(Answer { lines, unmet })
}

fn opening(file: &ScenarioFile, trace: &Trace) -> Vec<String> {
    // A snapshot starts at time zero.
    let before =
        if trace.states[0].time < Time::ZERO { trace.at(Time(-1)) } else { Moment::default() };
    let cluster = &trace.state(before).cluster;
    let ready = cluster.pods.iter().filter(|pod| pod.ready).count();
    let mut lines = Vec::from_iter(file.title.clone());
    lines.push(format!(
        "Kubernetes {}. At time zero there are {} and {}, with {ready} ready.",
        trace.config.version.name,
        plural(cluster.nodes.len() as u32, "Node"),
        plural(cluster.pods.len() as u32, "Pod"),
    ));
    lines.extend(file.skipped_line());
    lines.extend(file.all_caveats(trace).iter().map(|caveat| format!("Caveat: {caveat}")));
    lines.push(String::new());
    lines
}

/// A time is printed once, and a step's title before all that the step does.
fn body(file: &ScenarioFile, trace: &Trace, until: Moment) -> Vec<String> {
    let steps =
        file.steps.iter().zip(&trace.steps).filter(|(_, played)| played.before.time <= until.time);
    let titles = steps
        .filter_map(|(step, played)| Some((played.before, format!("# {}", step.title.as_ref()?))));
    let mut all: Vec<_> = timeline(trace, until).into_iter().chain(titles).collect();
    all.sort_by_key(|(at, _)| at.state);
    let mut last = None;
    let line = |(at, text): (Moment, String)| {
        let time = at.time.to_string();
        let is_new = last.replace(time.clone()).is_none_or(|last| last != time);
        format!("{:>6}  {text}", if is_new { &time } else { "" })
    };
    all.into_iter().map(line).collect()
}

fn stuck(trace: &Trace, moment: Moment) -> Vec<String> {
    let situation = Situation::at(trace, moment);
    let mut all = situation.diagnose_all();
    all.sort_by_key(|diagnosis| !matches!(diagnosis.subject, Subject::Command(_)));
    let sentence = |diagnosis: &Diagnosis| {
        let mut sentence = place(&diagnosis.subject.namespace()) + &situation.sentence(diagnosis);
        if let Some(summary) = diagnosis.omitted_summary() {
            sentence += &format!(" The scheduler says: {summary}.");
        }
        sentence
    };
    all.iter().map(sentence).collect()
}

fn place(namespace: &str) -> String {
    if ["", "default"].contains(&namespace) { String::new() } else { format!("In {namespace}, ") }
}

/// Lists the outages that had begun by a moment, as they stood then.
fn outages(trace: &Trace, moment: Moment) -> Vec<Outage> {
    let mut all = outages_since_zero(trace);
    all.retain(|outage| !outage.is_intended && outage.start.state <= moment.state);
    for outage in &mut all {
        outage.end = outage.end.filter(|end| end.state <= moment.state);
    }
    all
}

fn outage_line(outage: &Outage) -> String {
    let Reference { kind, namespace, name } = outage.workload;
    let subject = format!("{}{} {name}", place(&namespace), kind.name());
    let start = outage.start.time;
    match outage.length() {
        Some(Time::ZERO) => {
            format!("Outage: {subject} had no ready Pod at {start}, while a new one started.")
        }
        Some(length) => {
            format!("Outage: {subject} had no ready Pod for {}, from {start}.", length.spoken())
        }
        None => format!("Outage: {subject} has had no ready Pod since {start}."),
    }
}

fn ending(file: &ScenarioFile, trace: &Trace, moment: Moment, stuck: Vec<String>) -> Vec<String> {
    let failed: Vec<_> = trace.failed_commands(moment).collect();
    let verdict = match (trace.ending, stuck.is_empty()) {
        (_, true) if moment.state < trace.end().state => {
            format!("At {} nothing is waiting.", moment.time)
        }
        _ if moment.state < trace.end().state => format!("At {}:", moment.time),
        (Ending::Repeats, _) => {
            "The cluster never comes to rest: this repeats until someone acts.".into()
        }
        (Ending::Rest, true) if failed.is_empty() => "In the end nothing is stuck.".into(),
        (Ending::Rest, true) => "Nothing waits in the end, but not every command worked.".into(),
        (Ending::Rest, false) => "Nothing more can happen until someone acts:".into(),
        _ => "The run stops at its limit of 3 hours, with a clock still running.".into(),
    };
    let mut lines = vec![String::new(), verdict];
    lines.extend(stuck.into_iter().map(|line| format!("- {line}")));
    for command in failed {
        lines.push(format!("- `{}`, run at {}, failed.", command.written, command.started.time));
    }
    lines.extend(outages(trace, moment).iter().map(outage_line));
    if moment.state == trace.end().state {
        lines.extend(file.last_words(trace));
    }
    lines
}
