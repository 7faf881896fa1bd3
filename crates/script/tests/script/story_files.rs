//! A story's run, written as a scenario file, plays as the story does.

use import::{Source, scenario, story_file};
use model::file_layout::{FileLayout, pod_history};
use model::sim::simulate;
use proptest::prelude::*;
use stories::STORIES;
use testing::links::{any_query, settings_of};
use testing::{assert_has, seeded};

/// Returns the file of a link, if it has one, after holding it to the story's run.
fn checked_file(query: &str) -> Option<String> {
    let (story, settings) = settings_of(query);
    let run = (story.scenario)(&settings);
    let written = story_file::write(story.title, &settings.changed(), &run);
    assert_eq!(written.is_some(), FileLayout::of(&run).is_some(), "{query}");
    let text = written?;

    let source = Source { name: query.into(), text: text.clone() };
    let file = scenario::read(vec![source]).unwrap_or_else(|error| panic!("{error}\n{text}"));
    assert!(file.caveats.is_empty(), "{query}: {:?}", file.caveats);
    assert!(file.skipped.is_empty(), "{query}: {:?}", file.skipped);
    let trace = file.play().unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(pod_history(&trace), pod_history(&simulate(&run)), "{query}");
    Some(text)
}

#[test]
fn every_story_but_one_has_a_file_at_its_defaults() {
    for story in STORIES {
        let text = checked_file(&format!("story={}", story.id));
        assert_eq!(text.is_some(), story.id != "wrong-ceiling", "{}", story.id);
        if let Some(text) = text {
            let published = scenario::publish(Source { name: story.id.into(), text });
            assert_eq!(published.unwrap().script.title, story.title);
        }
    }
}

#[test]
fn a_file_has_the_settings_of_the_reader() {
    let text = checked_file("story=drain&min-available=3&spare=zone-b&kubernetes=1.31").unwrap();
    assert_has(
        &text,
        &[
            "#   min-available=3\n",
            "kubernetes: \"1.31\"\n",
            "  run: kubectl uncordon node-4\n",
            "- {at: 1m, run: kubectl drain node-2 --ignore-daemonsets}\n",
            "spec: {minAvailable: 3, selector: {matchLabels: {app: db}}}\n",
        ],
    );
}

#[test]
fn what_the_format_lacks_has_no_file() {
    for query in [
        "story=unbound-claim&provisioner=off",
        "story=unbound-claim&plugin-survives=false",
        "story=attach-limits&reregister-at=10",
        "story=attach-limits&driver-unregistered=true",
        "story=attach-limits&nodes=12&load=96&attach-takes=110",
        "story=detach-on-node-failure&force-detach=off",
        // The Node is back in the very second in which its Pod would be evicted.
        "story=detach-on-node-failure&recover-at=353",
    ] {
        assert_eq!(checked_file(query), None, "{query}");
    }
}

#[test]
fn the_longest_setup_that_is_offered_ends_before_time_zero() {
    assert!(checked_file("story=attach-limits&nodes=12&load=92&attach-takes=110").is_some());
}

#[test]
fn the_largest_cluster_is_within_the_limits_of_a_file() {
    assert!(checked_file("story=attach-limits&nodes=12&ceiling=127&load=full&claims=32").is_some());
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_file_plays_as_its_story_at_any_settings(query in any_query()) {
        checked_file(&query);
    }
}
