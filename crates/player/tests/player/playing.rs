//! The player's state machine.

use player::{Input, NOTCHES, Options, Pace, Player};
use proptest::prelude::{Strategy, prop, prop_assert_eq, prop_oneof, proptest};
use report::{Listing, describe};
use stories::{STEPS, STORIES};
use testing::links::{open, settle};
use testing::seeded;

const STORY: &str = "story=detach-on-node-failure";

fn after(query: &str, inputs: impl IntoIterator<Item = Input>) -> Player {
    let mut player = open(query);
    for input in inputs {
        player.apply(input);
    }
    player
}

#[test]
fn it_opens_paused_on_a_finished_picture() {
    let mut player = open(&format!("{STORY}&step=3"));
    assert!(!player.is_moving());
    player.apply(Input::Tick(5000));
    assert_eq!(player.step(), 2);
    assert_eq!(player.scene(800.0), player.current().shot.scene(800.0));
}

#[test]
fn every_story_plays_to_its_end_from_every_step() {
    for story in STORIES {
        for step in 0..STEPS {
            let mut player = after(
                &format!("story={}", story.id),
                [Input::Questions(false), Input::PlayFrom(step)],
            );
            let expected: Vec<_> =
                (player.script.step(step).start..player.script.beats.len()).collect();
            assert_eq!(settle(&mut player), expected);
            assert!(player.has_ended() && !player.is_playing());
            player.apply(Input::Play);
            assert_eq!(player.beat, 0);
        }
    }
}

#[test]
fn next_plays_one_motion_and_previous_undoes_it() {
    let mut player = after(STORY, [Input::Next]);
    assert!(player.is_moving() && !player.is_playing());
    assert_eq!(settle(&mut player), [1]);
    assert_eq!(player.moment(), player.current().shot.moment);
    player.apply(Input::Previous);
    assert_eq!(player.scene(800.0), open(STORY).scene(800.0));
}

#[test]
fn pausing_keeps_the_place_and_speed_scales_time() {
    let slow = after(
        STORY,
        [
            Input::PlayFrom(2),
            Input::Tick(600),
            Input::Pause,
            Input::Tick(900),
            Input::Play,
            Input::Tick(600),
        ],
    );
    let fast =
        after(STORY, [Input::CycleSpeed, Input::CycleSpeed, Input::PlayFrom(2), Input::Tick(600)]);
    assert_eq!((slow.notch(), slow.scene(800.0)), (fast.notch(), fast.scene(800.0)));
}

#[test]
fn reduced_motion_jumps_but_keeps_the_reading_time() {
    let options = Options { reduced_motion: true, ..Options::default() };
    let mut player = after(STORY, [Input::Configure(options), Input::PlayFrom(2)]);
    let beat = player.beat;
    assert_eq!(player.scene(800.0), player.current().shot.scene(800.0));
    player.apply(Input::Tick(player.length_ms(beat) - 1));
    assert_eq!(player.beat, beat);
}

#[test]
fn a_range_of_steps_bounds_playback_and_can_loop() {
    let options = Options { steps: 2..=3, unattended: true, ..Options::default() };
    let mut player = after(STORY, [Input::Configure(options.clone()), Input::GoTo(0), Input::Play]);
    let beats = player.script.step(2).start..player.script.step(3).end;
    assert_eq!(settle(&mut player), beats.clone().collect::<Vec<_>>());
    player.apply(Input::Configure(Options { looping: true, ..options }));
    player.apply(Input::Play);
    for _ in beats.clone() {
        player.apply(Input::Tick(60_000));
    }
    assert!(player.is_playing() && player.beat == beats.start);
}

#[test]
fn frames_are_needed_only_while_the_picture_moves() {
    let mut player = after(STORY, [Input::Next]);
    assert_eq!(player.pace(), Pace::Moving);
    settle(&mut player);
    player.apply(Input::Play);
    assert_eq!(player.pace(), Pace::Reading);
    player.apply(Input::Pause);
    assert_eq!(player.pace(), Pace::Still);
}

#[test]
fn a_question_waits_once_and_blocks_nothing() {
    let mut player = after(STORY, [Input::Play]);
    settle(&mut player);
    let beat = player.beat;
    let wrong = (player.question().unwrap().answer + 1) % 3;
    for input in
        [Input::Next, Input::Previous, Input::Play, Input::GoTo(4), Input::Questions(false)]
    {
        let mut player = player.clone();
        player.apply(input);
        assert!(player.question().is_none() && (player.beat != beat || player.is_playing()));
    }
    player.apply(Input::Answer(wrong));
    player.apply(Input::Answer(0));
    assert_eq!(player.asking.unwrap().chosen, Some(wrong));
    player.apply(Input::PlayFrom(0));
    assert!(settle(&mut player).contains(&(beat + 1)));
}

/// Returns each story paused at each of its questions, as a reader who steps through it comes to them.
fn at_each_question() -> Vec<Player> {
    let mut stops = Vec::new();
    for story in STORIES {
        let mut player = open(&format!("story={}", story.id));
        while !player.has_ended() {
            player.apply(Input::Next);
            if player.asking.is_some() {
                stops.push(player.clone());
            }
        }
    }
    stops
}

#[test]
fn stepping_asks_every_question_and_goes_on_stepping() {
    let beats = STORIES
        .iter()
        .flat_map(|story| testing::links::script_of(&format!("story={}", story.id)).beats);
    let stops = at_each_question();
    assert_eq!(stops.len(), beats.filter(|beat| beat.question.is_some()).count());
    for mut player in stops {
        let beat = player.beat;
        player.apply(Input::Next);
        assert_eq!(settle(&mut player), [beat]);
        assert_eq!(player.scene(800.0), player.current().shot.scene(800.0));
    }
}

#[test]
fn a_question_survives_going_back_and_a_reload() {
    for mut player in at_each_question() {
        let prompt = |player: &Player| player.question().map(|question| question.prompt.clone());
        let asked = prompt(&player);
        let reopened = open(&player.resting_link().query());
        assert_eq!(
            (prompt(&reopened), reopened.scene(800.0)),
            (asked.clone(), player.scene(800.0))
        );
        player.apply(Input::Previous);
        player.apply(Input::Next);
        assert_eq!(prompt(&player), asked);
    }
}

/// Returns the story's query and the step.
fn step_that_opens_with_a_question() -> (String, usize) {
    let queries = STORIES.iter().map(|story| format!("story={}", story.id));
    let mut found = queries.filter_map(|query| {
        let script = open(&query).script;
        let asks = |step: &usize| script.beats[script.step(*step).start].question.is_some();
        Some((query, (0..STEPS).find(asks)?))
    });
    found.next().unwrap()
}

#[test]
fn play_from_a_step_asks_the_question_that_opens_it() {
    let (story, step) = step_that_opens_with_a_question();
    let mut player = after(&story, [Input::PlayFrom(step)]);
    assert_eq!((player.step(), player.question().is_some()), (step, true));
    player.apply(Input::Next);
    assert!(player.is_playing());
}

#[test]
fn a_question_stands_over_a_picture_that_does_not_answer_it() {
    for reduced_motion in [false, true] {
        let options = Options { reduced_motion, ..Options::default() };
        let shown = |story, inputs: &[Input]| {
            let mut player = after(story, [Input::Configure(options.clone())]);
            for input in inputs {
                player.apply(input.clone());
            }
            assert!(player.question().is_some());
            describe(&player.frame().0.shot.trace, player.moment())
        };
        let rollout = shown("story=rollout&step=7", &[Input::Next]);
        assert!(
            rollout.contains("web-a is Terminating") && !rollout.contains("web-b"),
            "{rollout}"
        );
        let deleted = shown("story=attach-limits&step=6", &[Input::Next]);
        assert!(deleted.contains("db-24 is Terminating"), "{deleted}");
    }
}

#[test]
fn a_number_answers_a_question_and_otherwise_goes_to_a_step() {
    let key = |key| Input::for_key(key, false).unwrap();
    let (story, step) = step_that_opens_with_a_question();
    let player = after(&story, [Input::PlayFrom(step), key("5"), key("2")]);
    assert_eq!((player.step(), player.asking.unwrap().chosen), (step, Some(1)));
    assert_eq!(after(STORY, [key("3")]).step(), 2);
}

#[test]
fn a_clickers_keys_and_capitals_are_known() {
    for (key, same) in [("PageDown", "ArrowRight"), ("PageUp", "ArrowLeft"), ("R", "r"), ("S", "s")]
    {
        assert_eq!(Input::for_key(key, true).unwrap(), Input::for_key(same, false).unwrap());
    }
}

#[test]
fn next_on_the_last_beat_of_a_loop_starts_again() {
    let options = Options { looping: true, steps: 1..=2, ..Options::default() };
    let player =
        after(STORY, [Input::Configure(options), Input::GoTo(2), Input::NextStep, Input::Next]);
    assert_eq!((player.beat, player.has_ended()), (player.script.step(1).start, false));
}

#[test]
fn the_next_step_is_never_backwards() {
    let player = after(&format!("{STORY}&step=7&beat=2"), [Input::NextStep]);
    assert_eq!(player.beat, player.script.beats.len() - 1);
}

#[test]
fn the_address_holds_a_paused_picture_and_not_a_moving_one() {
    let mut player = after(STORY, [Input::PlayFrom(2), Input::Tick(400)]);
    assert_eq!(player.resting_link().ms, None);
    player.apply(Input::Pause);
    assert_eq!(player.resting_link().ms, Some(400));
}

#[test]
fn a_chosen_listing_lasts_until_the_next_beat() {
    let mut player = after(STORY, [Input::List(Listing::Events)]);
    assert_eq!(player.listing(), Listing::Events);
    player.apply(Input::Next);
    assert_eq!(player.listing(), Listing::Pods);
}

#[test]
fn a_listings_subject_is_what_the_words_speak_of() {
    let subject = |query| {
        let player = open(query);
        let shot = &player.current().shot;
        let table = player.listing().table(&shot.trace, shot.moment, &player.listing_subjects());
        table.rows[table.subject.unwrap()].clone()
    };
    assert!(subject("story=attach-limits&step=6").starts_with("db-24 "));
    assert!(subject("story=attach-limits&step=6&beat=2").contains("-24 "));
    assert!(subject("story=attach-limits&step=5").contains("exceed max volume count"));
}

#[test]
fn an_event_that_repeats_is_one_row_with_its_latest_time() {
    let trace = open("story=wrong-ceiling").script.main.trace.clone();
    let last = trace.events.iter().rfind(|event| event.reason == "FailedAttachVolume").unwrap();
    assert!(trace.events.iter().filter(|event| event.message == last.message).count() > 2);
    let mut rows = Listing::Events.print(&trace, last.at);
    rows.retain(|row| row.ends_with(&last.message));
    assert!(rows.len() == 1 && rows[0].starts_with("0s "), "{rows:?}");
}

#[test]
fn a_setting_keeps_the_readers_place() {
    let mut player = open("story=attach-limits&step=6&beat=2");
    player.apply(Input::Settings(testing::links::changed(
        &player.settings,
        &[("detach-takes", "40")],
    )));
    assert_eq!(player.link().query(), "story=attach-limits&step=6&beat=2&detach-takes=40");
    assert!(player.current().text.contains("40\u{a0}s"));
}

fn any_input() -> impl Strategy<Value = Input> {
    let plain = [
        Input::Toggle,
        Input::Next,
        Input::Previous,
        Input::NextStep,
        Input::PreviousStep,
        Input::Restart,
        Input::CycleSpeed,
    ];
    prop_oneof![
        prop::sample::select(plain.to_vec()),
        (0..9000).prop_map(Input::Tick),
        (0..9usize).prop_map(Input::PlayFrom),
        (-10..8000).prop_map(Input::Scrub),
    ]
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_position_looks_the_same_however_it_was_reached(
        story in 0..STORIES.len(),
        inputs in prop::collection::vec(any_input(), 0..30),
        notch in 0..STEPS as i32 * NOTCHES,
    ) {
        let query = format!("story={}", STORIES[story].id);
        let mut wandered = after(&query, inputs);
        prop_assert_eq!(wandered.scene(800.0), open(&wandered.link().query()).scene(800.0));
        wandered.apply(Input::Scrub(notch));
        prop_assert_eq!(wandered.notch(), notch);
        prop_assert_eq!(wandered.scene(800.0), after(&query, [Input::Scrub(notch)]).scene(800.0));
    }
}
