//! What is said when a step or a run is over, besides what waits.

use model::cluster::{Cluster, Time};
use model::sim::{Moment, Trace};
use report::Outage;

use super::names::Names;
use super::prose::{clip, code};
use super::sentence::{Sentence, Statement, Statements};
use super::title::subject_words;
use crate::Assertion;

/// Tells of the outages that began or ended after `start`, as they stand at `end`.
pub fn outages(names: &Names, outages: &[Outage], start: Moment, end: Moment) -> Vec<Sentence> {
    let is_news = |moment: Moment| start.state < moment.state && moment.state <= end.state;
    let mut statements = Statements::default();
    for outage in outages.iter().filter(|outage| !outage.is_intended) {
        let over = outage.end.filter(|over| is_news(*over));
        let template = match over {
            Some(over) if over.time - outage.start.time < Time::seconds(1) => continue,
            Some(over) => {
                format!("@ had no ready Pod for {}.", (over.time - outage.start.time).spoken())
            }
            None if is_news(outage.start) => "@ <has|have> no ready Pod.".into(),
            None => continue,
        };
        let assertion =
            Assertion::Outage { workload: outage.workload, start: outage.start, end: over };
        statements.add(
            end,
            Statement::new(template, names.object(outage.workload)).asserting(end, assertion),
        );
    }
    statements.into_sentences()
}

/// `when` opens the sentence, as in "In the end".
pub fn all_well(names: &Names, cluster: &Cluster, at: Moment, when: &str) -> Sentence {
    let count = cluster.pods.len();
    let ready: Vec<_> = cluster.pods.iter().filter(|pod| pod.ready).collect();
    let more = match ready[..] {
        [] => String::new(),
        [only] => format!(", and {} is ready", names.pod(only)),
        [_, _] if count == 2 => ", and both Pods are ready".into(),
        _ if count == ready.len() => format!(", and all {count} Pods are ready"),
        _ => format!(", and {} Pods are ready", ready.len()),
    };
    Sentence::new(at, format!("{when} nothing is waiting{more}."))
        .asserting(Assertion::NothingWaits)
        .asserting(Assertion::Pods { count, ready: ready.len() })
}

/// Tells what kubectl printed last, for a command that did nothing else.
pub fn no_effect(at: Moment, output: Option<&str>) -> Sentence {
    match output {
        Some(line) => Sentence::new(
            at,
            format!("the command prints {}, but nothing moves.", code(&clip(line))),
        ),
        None => Sentence::new(at, "nothing changes."),
    }
}

/// Names the commands that failed, so that a cluster in which nothing waits is not taken for a success.
pub fn failures(trace: &Trace, at: Moment) -> Vec<Sentence> {
    let mut named = Vec::new();
    let mut sentences = Vec::new();
    for (index, command) in trace.commands.iter().enumerate() {
        if command.started.time < Time::ZERO
            || command.errors.is_empty()
            || command.runs_at(trace.end())
        {
            continue;
        }
        let words = subject_words(&command.text).into_iter().take_while(|word| !word.contains('{'));
        let short = code(&clip(&format!("kubectl {}", Vec::from_iter(words).join(" "))));
        if named.contains(&short) {
            continue;
        }
        let text = if named.is_empty() {
            format!("Along the way, {short} failed.")
        } else {
            format!("So did {short}.")
        };
        named.push(short);
        let mut sentence = Sentence::new(at, text);
        sentence.assertions.push((trace.end(), Assertion::CommandFailed(index)));
        sentences.push(sentence);
    }
    sentences
}
