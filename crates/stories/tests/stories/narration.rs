//! What holds of every beat, at any settings.

use std::rc::Rc;

use proptest::prelude::proptest;
use scene::Note;
use stories::{STEPS, Script, compare, words};
use testing::links::{any_query, defaults, script_of, settings_of};
use testing::seeded;

use crate::claims;

/// Four lines on a phone, or five at the worst.
const MOST_LETTERS: usize = 185;

pub fn check(query: &str) -> Script {
    let (story, settings) = settings_of(query);
    let script = story.script(&settings);
    claims::check(story, &settings, &script);
    for step in 0..STEPS {
        let beats = script.step(step).len();
        assert!((2..=5).contains(&beats), "step {} has {beats} beats", step + 1);
    }
    let on_main: Vec<_> = script
        .beats
        .iter()
        .filter(|beat| Rc::ptr_eq(&beat.run.trace, &script.main.trace))
        .collect();
    for pair in on_main.windows(2) {
        let goes_back = pair[1].shot.moment.time < pair[0].shot.moment.time;
        assert_eq!(goes_back, pair[1].shot.caption == "Rewind", "{}", pair[1].text);
    }
    for beat in &script.beats {
        let text = words::plain(&beat.text);
        assert_eq!(beat.run.trace.ending, model::sim::Ending::Rest, "{text}");
        assert!(text.chars().count() <= MOST_LETTERS, "too long: {text}");
        assert!(
            text.matches(". ").count() <= 1 && text.ends_with('.'),
            "not one or two sentences: {text}"
        );
        for width in [346.0, 874.0] {
            let drawn = beat.shot.scene(width).subjects;
            for subject in &beat.shot.focus {
                assert!(
                    drawn.iter().any(|(name, _)| name == subject),
                    "{subject} is not drawn at {width}: {text}"
                );
            }
        }
        if let Some(question) = &beat.question {
            let wrong =
                question.choices.iter().enumerate().filter(|(index, _)| *index != question.answer);
            assert!(wrong.clone().all(|(_, (_, why))| !why.is_empty()), "{}", question.prompt);
            assert!(question.answer < question.choices.len() && wrong.count() > 0);
        }
    }
    script
}

#[test]
fn the_default_stories_are_true_and_ask_two_or_three_questions() {
    for (story, _) in defaults() {
        let script = check(&format!("story={}", story.id));
        assert_eq!(script.titles, story.steps.each_ref().map(|step| step.title));
        assert_eq!(script.remarks, []);
        let questions = script.beats.iter().filter(|beat| beat.question.is_some()).count();
        assert!((2..=3).contains(&questions), "{} asks {questions}", story.title);
    }
}

/// The player times a beat by its words. This counts letters, as makers of subtitles do.
#[test]
fn no_beat_needs_reading_at_over_twenty_letters_a_second() {
    for (story, _) in defaults() {
        let player = testing::links::open(&format!("story={}", story.id));
        for (index, beat) in player.script.beats.iter().enumerate() {
            let letters = words::plain(&beat.text).chars().count() as i32;
            assert!(letters * 1000 <= 20 * player.length_ms(index), "{}", beat.text);
        }
    }
}

#[test]
fn a_node_can_come_back_and_then_be_deleted() {
    check("story=detach-on-node-failure&recover-at=430&node-delete-at=781&fail=cluster");
    check("story=detach-on-node-failure&recover-at=779&node-delete-at=781");
    check("story=detach-on-node-failure&recover-at=354&node-delete-at=356&lost=power");
    check("story=detach-on-node-failure&recover-at=0&node-delete-at=421");
    check("story=detach-on-node-failure&recover-at=0&node-delete-at=421&prefer=node-1");
}

#[test]
fn two_taints_in_one_second_are_told_apart() {
    check("story=detach-on-node-failure&taint-at=53");
}

#[test]
fn each_story_points_to_another() {
    for (story, _) in defaults() {
        assert_ne!(stories::story(story.next).unwrap().title, story.title);
    }
}

#[test]
fn the_model_supplies_the_answers() {
    let answer = |query: &str, prompt: &str| {
        let script = script_of(query);
        let mut questions = script.beats.iter().filter_map(|beat| beat.question.as_ref());
        let question = questions.find(|question| question.prompt.contains(prompt)).unwrap();
        question.choices[question.answer].0
    };
    assert_eq!(answer("story=attach-limits", "count its slot"), "When its disk has detached");
    assert_eq!(
        answer("story=attach-limits&kubernetes=1.31", "count its slot"),
        "When the Pod is gone"
    );
    let failure = |more| answer(&format!("story=detach-on-node-failure{more}"), "object is gone");
    assert_eq!(
        [failure(""), failure("&taint-at=100"), failure("&force-detach=off")],
        ["In six minutes", "At once", "Never"]
    );
}

#[test]
fn no_question_stands_over_its_answer() {
    for (story, prompt, answer) in [
        ("rollout", "have to send it there", "None of its rules"),
        ("rollout", "have its slot", "web-b Running"),
        ("rollout", "have its slot", "web-b Pending"),
        ("detach-on-node-failure", "when is its disk detached", "no timer"),
    ] {
        let beats = script_of(&format!("story={story}")).beats;
        let asked = beats.iter().position(|beat| {
            beat.question.as_ref().is_some_and(|question| question.prompt.contains(prompt))
        });
        let shown = &beats[asked.unwrap() - 1];
        let labels = shown.shot.scene(874.0).shapes.into_iter().map(|shape| shape.text);
        let labels: Vec<_> = labels.filter(|label| !label.is_empty()).collect();
        let on_screen = format!("{} {}", words::plain(&shown.text), labels.join(" "));
        assert!(!on_screen.contains(answer), "{prompt}: {on_screen}");
    }
}

#[test]
fn a_second_outage_is_not_told_as_one_long_wait() {
    let outcome = script_of("story=detach-on-node-failure&recover-at=30").outcome.unwrap();
    assert_eq!(compare(outcome, None), "Down for 0:47 in all, the last time until 7:17.");
}

#[test]
fn only_a_stuck_pod_has_remedies() {
    let marks = |query| match &script_of(query).beats.last().unwrap().shot.note {
        Note::Tallies(tallies) => tallies.iter().map(|tally| tally.works).collect(),
        _ => Vec::new(),
    };
    assert_eq!(marks("story=attach-limits"), [true, true, true, false].map(Some));
    assert_eq!(marks("story=attach-limits&nodes=4"), [None; 4]);
}

#[test]
fn a_setting_that_surprises_gets_a_remark() {
    for (query, setting, words) in [
        ("attach-limits&load=40", "load", "only 24"),
        ("wrong-ceiling&load=30", "load", "only 26"),
        ("wrong-ceiling&refresh=on", "refresh", "39 to 26"),
        ("wrong-ceiling&refresh=on&kubernetes=1.31", "refresh", "does nothing"),
        ("detach-on-node-failure&fail=zone", "fail", "another zone"),
        ("detach-on-node-failure&recover-at=30", "force-delete-at", "healthy Pod"),
    ] {
        let remarks = script_of(&format!("story={query}")).remarks;
        assert!(
            remarks.iter().any(|remark| remark.setting == setting && remark.text.contains(words)),
            "{query}: {remarks:?}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn every_beat_is_true_at_any_settings(query in any_query()) {
        check(&query);
    }
}
