//! A story's text in order, for its plain page and for its Markdown.

use crate::scene::Note;
use crate::stories::{Question, Script};

pub enum Passage<'a> {
    /// In the markup of `words`.
    Words(&'a str),
    Command(&'a str),
    Event(String),
}

/// Each beat's words, with the command or the Event that the player shows under them.
pub fn of_step(script: &Script, step: usize) -> Vec<Passage<'_>> {
    let (mut all, mut last_event) = (Vec::new(), None);
    for beat in &script.beats[script.step(step)] {
        if let Note::Command(command) = &beat.shot.note {
            all.push(Passage::Command(command));
        }
        all.push(Passage::Words(&beat.text));
        let event = beat.shot.event();
        all.extend(event.clone().filter(|_| event != last_event).map(Passage::Event));
        last_event = event;
    }
    all
}

/// A question as a trainer sets it on paper.
pub struct Exercise {
    pub prompt: String,
    /// Each after its letter.
    pub choices: Vec<String>,
    /// The right choice with the words that follow it in the story, and then why each other is wrong.
    pub key: Vec<String>,
}

pub fn exercises(script: &Script) -> Vec<Exercise> {
    let exercise = |step: usize, question: &Question, words: &str| {
        let lettered = ('A'..).zip(question.choices);
        let (mut choices, mut key) = (Vec::new(), Vec::new());
        for (index, (letter, (choice, why_not))) in lettered.enumerate() {
            choices.push(format!("{letter}: {choice}"));
            match index == question.answer {
                true => {
                    key.insert(0, format!("{letter}: {}. {words}", choice.trim_end_matches('.')))
                }
                false => key.push(format!("Not {letter}. {why_not}")),
            }
        }
        Exercise { prompt: format!("In step {}: {}", step + 1, question.prompt), choices, key }
    };
    let beats = script.beats.iter();
    beats.filter_map(|it| Some(exercise(it.step, it.question.as_ref()?, &it.text))).collect()
}
