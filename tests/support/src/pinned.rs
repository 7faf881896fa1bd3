//! Files that hold what the product does and says, so that a change to either shows in a diff.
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

/// One line for each run of like changes, such as the attaches of one Pod's volumes.
pub fn changes(trace: &Trace) -> String {
    let since_zero = &trace.changes[trace.changes.partition_point(|c| c.at.time < Time::ZERO)..];
    let line = |like: &[Change]| {
        let Change { at, actor, what, about, .. } = &like[0];
        let names = [about.pod.as_ref().map(|pod| pod.name), about.volume, about.node];
        let names: String = names.iter().flatten().map(|name| format!(" {name}")).collect();
        let more = if like.len() > 1 { format!(" +{}", like.len() - 1) } else { String::new() };
        let cause = trace.cause_of(&like[0]).map(|cause| format!(", after {:?}", cause.what));
        format!("{} {actor:?}: {what:?}{names}{more}{}\n", at.time, cause.unwrap_or_default())
    };
    since_zero.chunk_by(|a, b| (a.at, a.what) == (b.at, b.what)).map(line).collect()
}
