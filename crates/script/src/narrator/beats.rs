//! Packs sentences into beats that fit under the picture.

use std::collections::BTreeSet;

use model::cluster::Reference;
use model::sim::Moment;
use scene::{Layout, Shot};

use super::prose::{WIDE_STOPS, authored, capital};
use super::sentence::Sentence;
use crate::{Beat, Run, words};

/// This many letters fit under the picture on a phone. Only a single sentence is ever longer.
const MOST_LETTERS: usize = 170;

pub fn fits(text: &str) -> bool {
    words::plain(text).chars().count() <= MOST_LETTERS
}

pub struct Beats {
    pub all: Vec<Beat>,
    /// This is the step that new beats belong to.
    pub step: usize,
    run: Run,
    layout: Layout,
    /// This says whether the last beat takes more sentences.
    is_open: bool,
    /// This is what "It" would mean in the next sentence of that beat.
    subject: Option<Reference>,
}

impl Beats {
    pub fn new(run: &Run) -> Self {
        let layout = Layout::of(&run.trace);
        Self { all: Vec::new(), step: 0, run: run.clone(), layout, is_open: false, subject: None }
    }

    /// Makes the next sentence start a beat.
    pub fn close(&mut self) {
        self.is_open = false;
    }

    /// Returns whether the last beat could take all of `sentences`.
    pub fn has_room_for(&self, sentences: &[Sentence]) -> bool {
        let Some(last) = self.all.last() else { return false };
        let mut text = last.text.clone();
        for sentence in sentences {
            text = format!("{text} {}", sentence.text);
        }
        self.is_open && fits(&text)
    }

    /// The picture never goes back in time.
    pub fn not_before_last(&self, moment: Moment) -> Moment {
        match self.all.last() {
            Some(last) if last.shot.moment > moment => last.shot.moment,
            _ => moment,
        }
    }

    /// Adds a sentence to the last beat if that can take it, and otherwise starts a beat.
    pub fn say(&mut self, sentence: Sentence) {
        let moment = self.not_before_last(sentence.at);
        let beat = match self.joined_to_last(&sentence, moment) {
            Some(text) => {
                let mut assertions = self.all.pop().map(|last| last.assertions).unwrap_or_default();
                assertions.extend(sentence.assertions);
                Beat { assertions, ..self.beat(moment, text) }
            }
            None => {
                let text = capital(&sentence.text);
                Beat { assertions: sentence.assertions, ..self.beat(moment, text) }
            }
        };
        self.all.push(beat);
        self.is_open = true;
        self.subject = sentence.subject.map(|subject| subject.object);
    }

    /// A beat has one picture, so it takes no sentence about a later time than its own.
    fn joined_to_last(&self, sentence: &Sentence, moment: Moment) -> Option<String> {
        let last = self.all.last()?;
        if !self.is_open || last.shot.moment.time != moment.time {
            return None;
        }
        let continuation = match &sentence.subject {
            Some(subject) if self.subject == Some(subject.object) => subject.with_pronoun.clone(),
            _ => capital(&sentence.text),
        };
        let joined = format!("{} {continuation}", last.text);
        if fits(&joined) { Some(joined) } else { None }
    }

    /// Gives these sentences beats of their own.
    pub fn say_apart(&mut self, sentences: impl IntoIterator<Item = Sentence>) {
        self.close();
        for sentence in sentences {
            self.say(sentence);
        }
        self.close();
    }

    /// Gives an author's words beats of their own, exactly as they were typed.
    pub fn quote(&mut self, moment: Moment, words: Option<&str>, subjects: &BTreeSet<String>) {
        let mut pieces: Vec<String> = Vec::new();
        for sentence in authored(words.unwrap_or_default(), subjects) {
            match pieces.last_mut() {
                Some(last) if fits(&format!("{last} {sentence}")) => {
                    let gap = if last.ends_with(WIDE_STOPS) { "" } else { " " };
                    *last += &format!("{gap}{sentence}");
                }
                _ => pieces.push(sentence),
            }
        }
        for text in pieces {
            self.all.push(self.beat(moment, text));
        }
        self.close();
    }

    fn beat(&self, moment: Moment, text: String) -> Beat {
        let focus = words::subjects(&text);
        let shot = Shot { moment, focus, ..Shot::new(&self.run.trace, self.layout.clone()) };
        Beat::new(self.step, text, self.run.clone(), shot)
    }
}
