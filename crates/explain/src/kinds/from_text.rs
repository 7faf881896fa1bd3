//! Finds the kind of a text that a user's cluster wrote. Our own sentences never come here.

use std::sync::LazyLock;

use super::{CATALOGUE, Definition, ProblemKind};
use crate::squashed::Squashed;

/// This is a definition with its phrases squashed, which is done only once.
struct Matcher {
    definition: &'static Definition,
    words: Vec<String>,
    signs: Vec<String>,
    unless: Vec<String>,
}

static MATCHERS: LazyLock<Vec<Matcher>> =
    LazyLock::new(|| CATALOGUE.iter().copied().map(Matcher::new).collect());

fn squash(phrases: &[&str]) -> Vec<String> {
    phrases.iter().map(|phrase| Squashed::new(phrase).letters().into()).collect()
}

impl Matcher {
    fn new(definition: &'static Definition) -> Self {
        Self {
            definition,
            words: squash(definition.words),
            signs: squash(definition.signs),
            unless: squash(definition.unless),
        }
    }

    fn matches(&self, text: &Squashed) -> bool {
        let has_phrase = text.has(&self.words) || text.has(&self.signs);
        (self.definition.is_general || has_phrase) && !text.has(&self.unless)
    }
}

fn first_match(text: &Squashed, is_candidate: impl Fn(&Definition) -> bool) -> Option<ProblemKind> {
    let mut candidates = MATCHERS.iter().filter(|matcher| is_candidate(matcher.definition));
    Some(candidates.find(|matcher| matcher.matches(text))?.definition.kind)
}

/// This is an item of the scheduler's list that has been recognised.
pub struct ListItem {
    pub kind: ProblemKind,
    /// The words that identify it start at this offset.
    pub start: usize,
}

impl ProblemKind {
    pub fn is_known_reason(reason: &str) -> bool {
        CATALOGUE.iter().any(|definition| definition.reasons.contains(&reason))
    }

    /// The reason decides first. Failing that, the earliest sign in the text does.
    pub fn of_message(reason: Option<&str>, text: &Squashed) -> Option<Self> {
        const OF_AN_ATTACH: &[&str] =
            &["attachvolume.attachfailed", "multi-attacherror", "failedtoattachvolume"];
        // Early releases reported a failed attach as a failed mount.
        if reason == Some("FailedMount") && text.has(OF_AN_ATTACH) {
            return Self::of_signs(text);
        }
        let by_reason = reason.and_then(|reason| Self::of_reason(reason, text));
        by_reason.or_else(|| Self::of_signs(text))
    }

    /// Returns the first of the kinds with this reason that matches the text.
    pub fn of_reason(reason: &str, text: &Squashed) -> Option<Self> {
        first_match(text, |definition| definition.reasons.contains(&reason))
    }

    /// A sign only shows what the text is about, so an earlier kind of that family may fit better.
    fn of_signs(text: &Squashed) -> Option<Self> {
        let mut signed = Vec::new();
        for matcher in MATCHERS.iter() {
            if let Some(offset) = text.find(&matcher.signs)
                && !text.has(&matcher.unless)
            {
                signed.push((offset, matcher.definition.kind));
            }
        }
        let (_, kind) = signed.into_iter().min()?;
        let definition = kind.definition();
        if let Some(reason) = definition.reasons.first() {
            return Self::of_reason(reason, text);
        }
        let family = definition.refines.unwrap_or(kind);
        Some(family.special_case(text).unwrap_or(kind))
    }

    /// Returns the first of the kinds that refine this one which matches the text.
    pub fn special_case(self, text: &Squashed) -> Option<Self> {
        first_match(text, |definition| definition.refines == Some(self))
    }

    /// Returns the special case that the text shows, or else this kind itself.
    pub fn refined(self, text: &str) -> Self {
        self.special_case(&Squashed::new(text)).unwrap_or(self)
    }

    /// Returns the offset of the first of its signs in a text.
    pub fn sign_in(self, text: &Squashed) -> Option<usize> {
        text.find(&MATCHERS[self as usize].signs)
    }

    /// `key` is a taint's key, or any text that holds it.
    pub fn of_taint(key: &str) -> Self {
        Self::UntoleratedTaint.refined(key)
    }

    /// `error` is a driver's, from a VolumeAttachment or from an event.
    pub fn of_attach_error(error: &str) -> Self {
        Self::of_reason("FailedAttachVolume", &Squashed::new(error)).unwrap_or(Self::AttachFailed)
    }
}

impl ListItem {
    pub fn recognise(item: &str) -> Option<Self> {
        let squashed = Squashed::new(item);
        for matcher in MATCHERS.iter().filter(|matcher| matcher.definition.is_listed) {
            if let Some(start) = squashed.find(&matcher.words) {
                return Some(Self { kind: matcher.definition.kind.refined(item), start });
            }
        }
        Self::of_claim(&squashed).or_else(|| Self::of_resource(&squashed))
    }

    /// Reads `persistentvolumeclaim "NAME" not found` and the like.
    fn of_claim(item: &Squashed) -> Option<Self> {
        let (before, rest) = item.letters().split_once("persistentvolumeclaim")?;
        let (_name, after) = rest.trim_start_matches('s').strip_prefix('"')?.split_once('"')?;
        // On 1.34 a stray "not found" can follow any of these, so only the first sentence counts.
        let predicate = after.split('.').next()?;
        let kind = if predicate.contains("notfound") {
            ProblemKind::PvcNotFound
        } else if predicate.contains("isbeingdeleted") {
            ProblemKind::PodClaimBeingDeleted
        } else {
            return None;
        };
        Some(Self { kind, start: item.offset(before.len()) })
    }

    /// Reads `Insufficient cpu` and the like.
    fn of_resource(item: &Squashed) -> Option<Self> {
        const LEAD: &str = "insufficient";
        let is_in_name = |letter: char| letter.is_alphanumeric() || "./-_".contains(letter);
        let text = item.text();
        let (before, rest) = item.letters().split_once(LEAD)?;
        let start = item.offset(before.len());
        // A wrap can split the name, and more words can follow it, so it is read in both ways.
        let joined = rest.split(|letter| !is_in_name(letter)).next()?;
        let word = text[item.offset(before.len() + LEAD.len())..].split_whitespace().next()?;
        let resource = joined.trim_end_matches('.');
        let is_named = |name: &str| resource == name || word == name;

        // Clouds have their own `InsufficientInstanceCapacity` and `insufficient permissions`.
        let has_the_schedulers_form = before.is_empty()
            && text[start..].starts_with('I')
            && word.starts_with(char::is_lowercase)
            && text.split_whitespace().count() == 2;
        let is_cut_off = ["cpu", "memory", "pods"].iter().any(|name| name.starts_with(joined));
        let is_other_resource = resource.contains(['/', '-'])
            || is_named("storage")
            || has_the_schedulers_form && !is_cut_off;

        let kind = if is_named("cpu") {
            ProblemKind::InsufficientCpu
        } else if is_named("memory") {
            ProblemKind::InsufficientMemory
        } else if is_other_resource {
            ProblemKind::InsufficientResource
        } else {
            return None;
        };
        Some(Self { kind, start })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found_by(definition: &Definition, phrase: &str) -> Option<ProblemKind> {
        let text = Squashed::new(phrase);
        if definition.is_listed {
            ListItem::recognise(phrase).map(|item| item.kind)
        } else if let Some(reason) = definition.reasons.first() {
            ProblemKind::of_reason(reason, &text)
        } else if let Some(family) = definition.refines {
            family.special_case(&text)
        } else {
            ProblemKind::of_signs(&text)
        }
    }

    #[test]
    fn no_kind_is_hidden_by_an_earlier_one() {
        for definition in CATALOGUE.iter() {
            let mut phrases = [definition.words, definition.signs].concat();
            if definition.is_general {
                phrases.push("");
            }
            for phrase in phrases {
                assert_eq!(found_by(definition, phrase), Some(definition.kind), "{phrase}");
            }
        }
    }
}
