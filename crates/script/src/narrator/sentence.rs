//! Sentences, and the templates from which one sentence is made of several things that are alike.
//!
//! In a template `@` stands for who it is about, `#` for where, a leading `$` for the object that
//! acts, and `<is|are>` for the words that follow the number of `@`.

use std::collections::{HashMap, HashSet};

use model::cluster::Reference;
use model::sim::Moment;

use super::prose::short_list;
use crate::Assertion;

/// This is one sentence, or two that belong together.
#[derive(Clone, Default)]
pub struct Sentence {
    /// This is the moment that shows it.
    pub at: Moment,
    pub text: String,
    pub subject: Option<Opening>,
    /// Two sentences that have the same pattern say the same thing of different Pods.
    pub pattern: Option<Pattern>,
    pub assertions: Vec<(Moment, Assertion)>,
}

/// This is the object that a sentence starts with, and the same sentence starting with "It".
#[derive(Clone)]
pub struct Opening {
    pub object: Reference,
    pub with_pronoun: String,
}

impl Sentence {
    pub fn new(at: Moment, text: impl Into<String>) -> Self {
        Self { at, text: text.into(), ..Self::default() }
    }

    pub fn asserting(mut self, assertion: Assertion) -> Self {
        self.assertions.push((self.at, assertion));
        self
    }

    /// Puts a phrase of time in front.
    pub fn open_with(&mut self, phrase: &str, assertion: Assertion) {
        self.text = format!("{phrase}, {}", self.text);
        self.subject = None;
        self.assertions.push((self.at, assertion));
    }
}

/// This is an object as the text names it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Mention {
    pub words: String,
    /// This is set where a following sentence may call the object "It".
    pub object: Option<Reference>,
}

impl From<String> for Mention {
    fn from(words: String) -> Self {
        Self { words, object: None }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Pattern {
    template: String,
    actor: Option<Mention>,
}

/// This is a template, and what it is said of.
pub struct Statement {
    pattern: Pattern,
    who: Mention,
    place: Option<String>,
    assertions: Vec<(Moment, Assertion)>,
}

impl Statement {
    pub fn new(template: impl Into<String>, who: impl Into<Mention>) -> Self {
        let pattern = Pattern { template: template.into(), actor: None };
        Self { pattern, who: who.into(), place: None, assertions: Vec::new() }
    }

    /// Makes a statement that is shared with no other object, as its template starts with `$`.
    pub fn of_one(template: impl Into<String>, actor: Mention) -> Self {
        Self::new(template, String::new()).by(actor)
    }

    pub fn by(mut self, actor: Mention) -> Self {
        self.pattern.actor = Some(actor);
        self
    }

    /// Gives the statement a place, unless it has one.
    pub fn on(self, place: String) -> Self {
        Self { place: self.place.or(Some(place)), ..self }
    }

    pub fn asserting(mut self, at: Moment, assertion: Assertion) -> Self {
        self.assertions.push((at, assertion));
        self
    }
}

/// These are the statements that have one pattern.
struct Group {
    at: Moment,
    pattern: Pattern,
    who: Vec<Mention>,
    places: Vec<String>,
    assertions: Vec<(Moment, Assertion)>,
}

/// This gathers statements in order. One that has the pattern of an earlier one joins that.
#[derive(Default)]
pub struct Statements {
    groups: Vec<Group>,
    indexes: HashMap<Pattern, usize>,
    mentioned: HashSet<(usize, Mention)>,
}

impl Statements {
    pub fn add(&mut self, at: Moment, statement: Statement) {
        let Statement { pattern, who, place, assertions } = statement;
        let index = *self.indexes.entry(pattern.clone()).or_insert(self.groups.len());
        if index == self.groups.len() {
            self.groups.push(Group {
                at,
                pattern,
                who: Vec::new(),
                places: Vec::new(),
                assertions: Vec::new(),
            });
        }
        let group = &mut self.groups[index];
        group.at = at;
        group.assertions.extend(assertions);
        if self.mentioned.insert((index, who.clone())) {
            group.who.push(who);
        }
        if let Some(place) = place
            && !group.places.contains(&place)
        {
            group.places.push(place);
        }
    }

    pub fn into_sentences(self) -> Vec<Sentence> {
        self.groups.into_iter().map(Group::into_sentence).collect()
    }
}

impl Group {
    fn into_sentence(self) -> Sentence {
        let who: Vec<_> = self.who.iter().map(|mention| mention.words.clone()).collect();
        let Pattern { template, actor } = &self.pattern;
        let (lead, rest) = match (template.split_at_checked(1), &self.who[..]) {
            (Some(("$", rest)), _) => (actor.as_ref(), rest),
            (Some(("@", rest)), [only]) => (Some(only), rest),
            _ => (None, template.as_str()),
        };
        let rest = fill(rest, &who, &self.places);
        let object = lead.and_then(|lead| lead.object);
        Sentence {
            at: self.at,
            text: format!("{}{rest}", lead.map_or("", |lead| &lead.words)),
            subject: object.map(|object| Opening { object, with_pronoun: format!("It{rest}") }),
            pattern: Some(self.pattern),
            assertions: self.assertions,
        }
    }
}

fn fill(template: &str, who: &[String], places: &[String]) -> String {
    let mut filled = String::new();
    let mut letters = template.chars();
    let mut is_kept = true;
    while let Some(letter) = letters.next() {
        match letter {
            '<' => is_kept = who.len() == 1,
            '|' => is_kept = !is_kept,
            '>' => is_kept = true,
            '\\' => {
                let escaped = letters.next();
                if is_kept {
                    filled.push(letter);
                    filled.extend(escaped);
                }
            }
            _ if !is_kept => {}
            '@' => filled += &short_list(who),
            '#' => filled += &short_list(places),
            _ => filled.push(letter),
        }
    }
    filled
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::narrator::prose::{code, name};
    use crate::words::plain;

    #[test]
    fn a_template_follows_the_number_and_cuts_a_long_list() {
        let pods: Vec<_> = (0..6).map(|number| format!("p{number}")).collect();
        let say = |count| fill("@ <is|are> on #.", &pods[..count], &["n".into()]);
        assert_eq!([say(1), say(2)], ["p0 is on n.", "p0 and p1 are on n."]);
        assert_eq!(say(6), "p0, p1, p2 and 3 more are on n.");
    }

    #[test]
    fn odd_names_stay_text() {
        let odd = "$a](b) `c` <d|e> @#\\";
        let template = format!("{} {} <x|y> @", name(odd), code(odd));
        assert_eq!(plain(&fill(&template, &[name(odd)], &[])), format!("{odd} {odd} x {odd}"));
    }
}
