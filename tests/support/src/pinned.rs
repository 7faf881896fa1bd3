//! Pinned files hold what the product does and says, so that a change to either shows in a diff.
//! Each has its own switch, so that writing the words again can't hide a change of behaviour.

use std::{env, fs};

use model::cluster::Time;
use model::sim::{Change, Trace};

pub fn check_trace(path: &str, actual: &str) {
    check(path, actual, "UPDATE_TRACES");
}

pub fn check_words(path: &str, actual: &str) {
    check(path, actual, "UPDATE_WORDS");
}

fn check(path: &str, actual: &str, switch: &str) {
    if env::var_os(switch).is_some() {
        fs::write(path, actual).unwrap();
    }
    let pinned = fs::read_to_string(path).unwrap();
    let first = pinned.lines().zip(actual.lines()).find(|(pinned, actual)| pinned != actual);
    assert!(pinned == actual, "{path} has changed; {switch}=1 writes it again. {first:#?}");
}

/// Returns one line for each run of like changes, such as the attaches of one Pod's volumes.
pub fn changes(trace: &Trace) -> String {
    let zero = trace.changes.partition_point(|change| change.at.time < Time::ZERO);
    let runs = trace.changes[zero..].chunk_by(|a, b| a.at == b.at && a.what == b.what);
    runs.map(|run| line(trace, run)).collect()
}

fn line(trace: &Trace, run: &[Change]) -> String {
    let Change { at, actor, what, about, .. } = &run[0];
    let mut line = format!("{} {actor:?}: {what:?}", at.time);
    let pod = about.pod.as_ref().map(|pod| pod.name);
    for name in [pod, about.volume, about.node].into_iter().flatten() {
        line += &format!(" {name}");
    }
    if run.len() > 1 {
        line += &format!(" +{}", run.len() - 1);
    }
    if let Some(cause) = trace.cause_of(&run[0]) {
        line += &format!(", after {:?}", cause.what);
    }
    line + "\n"
}
