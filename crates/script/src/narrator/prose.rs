//! Sentences in the markup of `words`, in which users' names and words stay text.
//!
//! A sentence that is said of several things alike is written once, as a template: `@` stands for
//! who it is about, `#` for where, and `<is|are>` for the words that follow their number.

use std::collections::BTreeSet;

use model::cluster::{Kind, Name, Reference};
use model::phrases::list;
use model::sim::Moment;

/// A longer list of names is cut, and the rest are counted.
const MOST_NAMES: usize = 4;
const LONGEST_QUOTE: usize = 160;

pub const THE_DRAIN: &str = "[the drain](command)";

fn is_special(letter: char) -> bool {
    "\\[]`@#<|>".contains(letter)
}

pub fn text(words: &str) -> String {
    let mut escaped = String::new();
    for letter in words.chars() {
        escaped.extend(is_special(letter).then_some('\\').into_iter().chain([letter]));
    }
    escaped
}

pub fn code(words: &str) -> String {
    if words.contains(is_special) { text(words) } else { format!("`{words}`") }
}

/// As much of a command or its output as a beat can hold.
pub fn clip(words: &str) -> String {
    match words.char_indices().nth(LONGEST_QUOTE) {
        Some((end, _)) => format!("{}…", &words[..end]),
        None => words.into(),
    }
}

/// The API server gives its reason for a refusal last, where a long quote would be cut.
pub fn gist(message: &str) -> String {
    if let Some((_, reason)) = message.split_once(" is forbidden: ") {
        return reason.into();
    }
    let invalid = message.split_once(" is invalid: ").map(|(_, fault)| fault);
    match invalid.and_then(|fault| fault.split_once(": Invalid value: ")) {
        Some((field, rest)) => format!("{field}: {}", rest.rsplit(": ").next().unwrap_or(rest)),
        None => message.into(),
    }
}

fn is_name(word: &str) -> bool {
    word.chars().all(|letter| letter.is_alphanumeric() || "-._".contains(letter))
}

/// Of something that the picture shows.
pub fn name(name: &str) -> String {
    if is_name(name) { format!("[{name}]") } else { text(name) }
}

pub fn object(object: Reference) -> String {
    let own = object.name;
    match object.kind {
        Kind::Pod | Kind::Node => name(&own),
        Kind::PersistentVolumeClaim => format!("the claim {}", name(&own)),
        Kind::PersistentVolume => format!("the volume {}", code(&own)),
        Kind::PodDisruptionBudget if is_name(&own) => format!("[budget {own}](budget {own})"),
        kind => format!("{} {}", kind.name(), text(&own)),
    }
}

/// `a and b`, or `a, b, c and 7 more`.
pub fn some(names: &[String]) -> String {
    if names.len() <= MOST_NAMES {
        return list(names);
    }
    let shown = MOST_NAMES - 1;
    list(&[&names[..shown], &[format!("{} more", names.len() - shown)]].concat())
}

/// Fills in a template.
pub fn fill(template: &str, who: &[String], places: &[String]) -> String {
    let (mut filled, mut letters, mut is_kept) = (String::new(), template.chars(), true);
    while let Some(letter) = letters.next() {
        match letter {
            '<' => is_kept = who.len() == 1,
            '|' => is_kept = !is_kept,
            '>' => is_kept = true,
            '\\' => filled.extend([letter].into_iter().chain(letters.next()).filter(|_| is_kept)),
            _ if !is_kept => {}
            '@' => filled += &some(who),
            '#' => filled += &some(places),
            _ => filled.push(letter),
        }
    }
    filled
}

/// With a capital, unless it starts with a name.
pub fn capital(sentence: &str) -> String {
    let is_phrase = sentence.split_once(']').is_some_and(|(_, rest)| rest.starts_with('('));
    let start = usize::from(sentence.starts_with('[') && is_phrase);
    let mut sentence = sentence.to_string();
    sentence.get_mut(start..=start).into_iter().for_each(str::make_ascii_uppercase);
    sentence
}

/// Adds a sentence to others. It says "It" for a workload, a budget or something that is
/// Terminating, if the last one was about that.
pub fn join(earlier: &str, sentence: &str) -> String {
    let words =
        |count: usize| sentence.match_indices(' ').nth(count - 1).map(|(end, _)| &sentence[..=end]);
    let subject = match Kind::WORKLOADS.iter().any(|kind| sentence.starts_with(kind.name())) {
        true => words(2),
        false if sentence.starts_with("[Budget ") => words(3),
        false => sentence.find("] is Terminating").map(|end| &sentence[..end + 2]),
    };
    let mut last = earlier.rsplit(". ").skip_while(|it| it.starts_with("It ")).take(1);
    match subject.filter(|subject| last.any(|last| last.starts_with(subject))) {
        Some(subject) => format!("{earlier} It {}", &sentence[subject.len()..]),
        None => format!("{earlier} {sentence}"),
    }
}

/// One sentence, or two that belong together, and the moment that shows it.
pub struct Line {
    pub at: Moment,
    pub text: String,
}

struct Fact {
    at: Moment,
    template: String,
    who: Vec<String>,
    places: Vec<String>,
}

/// Gathers sentences in order. One that has the template of an earlier one joins that.
#[derive(Default)]
pub struct Facts(Vec<Fact>);

impl Facts {
    pub fn add(&mut self, at: Moment, template: impl Into<String>, who: String) {
        self.add_at(at, template, who, None);
    }

    pub fn add_at(
        &mut self,
        at: Moment,
        template: impl Into<String>,
        who: String,
        place: Option<Name>,
    ) {
        let template = template.into();
        let fact = match self.0.iter().position(|fact| fact.template == template) {
            Some(index) => &mut self.0[index],
            None => self.0.push_mut(Fact { at, template, who: Vec::new(), places: Vec::new() }),
        };
        fact.at = at;
        if !fact.who.contains(&who) {
            fact.who.push(who);
        }
        let place = place.map(|place| name(&place));
        fact.places.extend(place.filter(|place| !fact.places.contains(place)));
    }

    pub fn into_lines(self) -> Vec<Line> {
        let line =
            |fact: Fact| Line { at: fact.at, text: fill(&fact.template, &fact.who, &fact.places) };
        self.0.into_iter().map(line).collect()
    }
}

/// An author's words, sentence by sentence. Backticks mark code, and brackets around one of
/// `subjects` mark that. All else is text.
pub fn authored(words: &str, subjects: &BTreeSet<String>) -> Vec<String> {
    let words = words.split_whitespace().collect::<Vec<_>>().join(" ");
    let (mut sentences, mut sentence, mut rest) = (Vec::new(), String::new(), &*words);
    while let Some(letter) = rest.chars().next() {
        let after = &rest[letter.len_utf8()..];
        let marked = match letter {
            '`' => after.split_once('`').map(|(inner, rest)| (format!("`{inner}`"), rest)),
            '[' => after.split_once(']').and_then(|(inner, rest)| {
                let known = [inner.to_string(), format!("budget {inner}")];
                let subject = known.into_iter().find(|it| subjects.contains(it))?;
                inner.split(' ').all(is_name).then(|| (format!("[{inner}]({subject})"), rest))
            }),
            _ => None,
        };
        let piece;
        (piece, rest) = marked.unwrap_or_else(|| (text(&letter.to_string()), after));
        match letter == ' ' && sentence.ends_with(['.', '?', '!']) {
            true => sentences.push(std::mem::take(&mut sentence)),
            false => sentence += &piece,
        }
    }
    sentences.extend((!sentence.is_empty()).then_some(sentence));
    sentences
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::words::{plain, subjects};

    #[test]
    fn a_template_follows_the_number_and_cuts_a_long_list() {
        let pods: Vec<_> = (0..6).map(|number| format!("p{number}")).collect();
        let say = |count| fill("@ <is|are> on #.", &pods[..count], &["n".into()]);
        assert_eq!([say(1), say(2)], ["p0 is on n.", "p0 and p1 are on n."]);
        assert_eq!(say(6), "p0, p1, p2 and 3 more are on n.");
    }

    #[test]
    fn odd_names_stay_text() {
        let odd = "a](b) `c` <d|e> @#\\";
        let template = format!("{} {} <x|y> @", name(odd), code(odd));
        assert_eq!(plain(&fill(&template, &[name(odd)], &[])), format!("{odd} {odd} x {odd}"));
    }

    #[test]
    fn an_author_marks_only_what_is_there() {
        let known = ["pg-0", "budget pg"].map(String::from).into();
        let told = authored("[pg-0](x) and [pg] see [1].\n`a. [b]` is \\ `odd", &known);
        assert_eq!(subjects(&told[0]), ["pg-0", "budget pg"]);
        assert_eq!(plain(&told[0]), "pg-0(x) and pg see [1].");
        assert_eq!(plain(&told[1]), "a. [b] is \\ `odd");
    }
}
