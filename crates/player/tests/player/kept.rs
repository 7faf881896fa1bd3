//! Runs that a page keeps across a reload.

use player::{Input, KeptRuns, Notice, Player};
use testing::links::open;

const STORY: &str = "story=rollout&step=4";
const RUN: &str = "story=rollout&step=4&from=0&do=10:cordon:node-2,20:add-node&at=20";

fn reopened(query: &str, kept: KeptRuns) -> Player {
    let mut player = open(query);
    player.apply(Input::Recall(kept));
    player
}

#[test]
fn a_run_is_offered_back_whether_it_was_left_or_still_on_screen() {
    let mut left = open(RUN);
    left.apply(Input::Return);
    for earlier in [left, open(RUN)] {
        let mut player = reopened(STORY, earlier.kept_runs());
        assert_eq!(player.notice, Some(Notice::Left(2)));
        player.apply(Input::Restore(0));
        assert_eq!(player.link().query(), RUN);
    }
}

#[test]
fn a_notice_that_was_dismissed_stays_away() {
    let mut earlier = open(RUN);
    earlier.apply(Input::Return);
    earlier.apply(Input::DismissNotice);
    let player = reopened(STORY, earlier.kept_runs());
    assert!(player.notice.is_none() && player.set_aside.len() == 1);
}

#[test]
fn the_run_on_screen_another_storys_and_damaged_text_are_not_set_aside() {
    let queries = ["story=drain&do=5:cordon:node-2", "nonsense", STORY, RUN].map(String::from);
    let kept = KeptRuns { queries: queries.into(), offers_newest: true };
    let player = reopened(&RUN.replace("at=20", "at=25"), kept);
    assert!(player.notice.is_none() && player.set_aside.is_empty());
}
