//! Where there is too much to tell, some of it is only counted.

use std::collections::HashSet;

use model::cluster::Uid;
use report::{Cause, Subject};

use super::beats::fits;
use super::sentence::Sentence;
use crate::Assertion;

/// More sentences of one sort than this have the last of them counted.
const MOST_SENTENCES: usize = 4;
/// One old wait takes no longer to tell than to count.
const FEWEST_OLD_COUNTED: usize = 2;

/// A wait is the same as an earlier one if it has the same words, of the same Pods and commands.
/// The words alone do not tell a Pod from its successor, nor one drain from the next.
#[derive(PartialEq, Eq, Hash)]
pub struct WaitKey {
    text: String,
    pods: Vec<Uid>,
    commands: Vec<usize>,
}

impl WaitKey {
    fn of(wait: &Sentence) -> Self {
        let mut key = Self { text: wait.text.clone(), pods: Vec::new(), commands: Vec::new() };
        for (_, assertion) in &wait.assertions {
            let Assertion::Waits(diagnosis) = assertion else { continue };
            match (&diagnosis.subject, &diagnosis.cause) {
                (Subject::Pod(pod), _) => key.pods.push(pod.uid),
                (Subject::Command(command), _) | (_, Cause::Eviction { command, .. }) => {
                    key.commands.push(*command);
                }
                (Subject::Object(_), _) => {}
            }
        }
        key
    }
}

pub fn keys(waits: &[Sentence]) -> HashSet<WaitKey> {
    waits.iter().map(WaitKey::of).collect()
}

pub fn foremost_waits(sentences: Vec<Sentence>) -> Vec<Sentence> {
    foremost(sentences, |count| format!("{count} other things wait too."))
}

/// Keeps the first few sentences, and counts what the rest tell of, which is at least two things.
pub fn foremost(mut sentences: Vec<Sentence>, words: impl Fn(usize) -> String) -> Vec<Sentence> {
    if sentences.len() <= MOST_SENTENCES {
        return sentences;
    }
    let rest = sentences.split_off(MOST_SENTENCES - 1);
    let at = rest[rest.len() - 1].at;
    let claims: Vec<_> = rest.into_iter().flat_map(|sentence| sentence.assertions).collect();
    sentences.push(Sentence::new(at, words(claims.len())).asserting(Assertion::Counted(claims)));
    sentences
}

/// Keeps the waits that were told earlier from crowding out a new one.
pub fn with_old_waits_counted(waits: Vec<Sentence>, earlier: &HashSet<WaitKey>) -> Vec<Sentence> {
    let is_old = |wait: &Sentence| earlier.contains(&WaitKey::of(wait));
    let old_count = waits.iter().filter(|wait| is_old(wait)).count();
    let is_all_as_before = old_count == waits.len() && old_count == earlier.len();
    let all: Vec<_> = waits.iter().map(|wait| wait.text.as_str()).collect();
    if old_count < FEWEST_OLD_COUNTED || (!is_all_as_before && fits(&all.join(" "))) {
        return foremost_waits(waits);
    }
    let at = waits[0].at;
    let (old, new): (Vec<_>, Vec<_>) = waits.into_iter().partition(is_old);
    let mut claims = Vec::new();
    for (_, assertion) in old.into_iter().flat_map(|wait| wait.assertions) {
        if let Assertion::Waits(diagnosis) = assertion {
            claims.push((at, Assertion::StillWaits(diagnosis)));
        }
    }
    let text = if is_all_as_before {
        "all that was waiting still waits.".into()
    } else {
        format!("{} things still wait, as before.", claims.len())
    };
    let mut sentences = foremost_waits(new);
    sentences.push(Sentence { assertions: claims, ..Sentence::new(at, text) });
    sentences
}
