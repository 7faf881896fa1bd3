//! A story's text in order, for its plain page and for its Markdown.

use model::cluster::Time;
use model::sim::Invocation;
use scene::{Note, Shot};
use stories::{Beat, Question, Script};

pub enum Passage<'a> {
    /// In the markup of `words`.
    Words(&'a str),
    Command(&'a str),
    /// An Event, or another message of the cluster's.
    Quote(String),
}

/// That of a story's note, or else the latest of its run. A scenario file's are all notes.
fn command<'a>(script: &Script, beat: &'a Beat) -> Option<&'a str> {
    let Shot { note, trace, moment, .. } = &beat.shot;
    if let Note::Command(command) = note {
        return Some(command);
    }
    let has_run = |it: &&Invocation| {
        (Time::ZERO..=moment.time).contains(&it.started.time) && it.started.state <= moment.state
    };
    Some(&trace.commands.iter().rfind(has_run).filter(|_| script.outcome.is_some())?.text)
}

fn quote(beat: &Beat) -> Option<String> {
    match &beat.shot.note {
        Note::Remark(_, words) => Some(words.clone()),
        _ => beat.shot.event(),
    }
}

/// Each beat's words, with the command and the message that its picture newly shows.
pub fn of_step(script: &Script, step: usize) -> Vec<Passage<'_>> {
    let mut all = Vec::new();
    for index in script.step(step) {
        let (beat, earlier) = (&script.beats[index], script.beats[..index].last());
        let is_noted = matches!(beat.shot.note, Note::Command(_));
        let own = command(script, beat);
        let is_new = is_noted || own != earlier.and_then(|it| command(script, it));
        all.extend(own.filter(|_| is_new).map(Passage::Command));
        all.push(Passage::Words(&beat.text));
        let earlier = earlier.filter(|it| it.step == step).and_then(quote);
        all.extend(quote(beat).filter(|it| Some(it) != earlier.as_ref()).map(Passage::Quote));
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
