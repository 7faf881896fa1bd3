//! What a reader does in the picture.

use player::{Input, Player};
use scene::Handle;
use testing::links::{open, settle};

/// Returns a player that rests on the first beat that offers this handle.
fn offering(story: &str, handle: Handle) -> Player {
    let mut player = open(&format!("story={story}"));
    player.apply(Input::Questions(false));
    while !player.current().shot.handles.contains(&handle) {
        assert!(!player.has_ended(), "{story} never offers {handle:?}");
        player.apply(Input::Next);
        settle(&mut player);
    }
    player.apply(Input::Questions(true));
    player
}

fn press(player: &mut Player, handle: Handle) -> &'static str {
    player.apply(Input::Press(handle));
    assert!(player.question().is_none());
    settle(player);
    assert!(player.has_arrived() && !player.is_playing());
    player.current().claim
}

#[test]
fn the_machine_can_be_broken_both_ways_in_either_order() {
    let mut player = offering("detach-on-node-failure", Handle::CutCable);
    assert_eq!(press(&mut player, Handle::CutCable), "maybe-alive");
    assert_eq!(press(&mut player, Handle::PullPlug), "maybe-dead");
    assert_eq!(press(&mut player, Handle::CutCable), "maybe-alive");
}

#[test]
fn the_ninth_disk_is_turned_away() {
    let mut player = offering("attach-limits", Handle::OfferDisk);
    assert_eq!(press(&mut player, Handle::OfferDisk), "first-fails");
}

#[test]
fn a_ceiling_that_is_moved_holds_for_the_rest_of_the_story() {
    for ceiling in [4, 26, 127] {
        let mut player = offering("attach-limits", Handle::Ceiling(ceiling));
        assert_eq!(press(&mut player, Handle::Ceiling(ceiling)), "for-each-driver");
        let count = format!("allocatable.count: {ceiling}");
        assert!(player.scene(874.0).shapes.iter().any(|shape| shape.text == count));
        assert!(player.script.beats.iter().any(|beat| beat.claim == "first-fails"));
    }
}

#[test]
fn a_handle_that_the_beat_does_not_offer_does_nothing() {
    let mut player = open("story=attach-limits");
    player.apply(Input::Press(Handle::PullPlug));
    assert_eq!(player.link().query(), "story=attach-limits&step=1");
}

#[test]
fn a_run_that_is_no_longer_told_opens_by_its_link_and_can_be_restored() {
    let has_no_claim = |player: &Player| {
        let sandbox = player.sandbox.as_ref().unwrap();
        let cluster = &sandbox.trace().state(sandbox.moment()).cluster;
        cluster.pod_named("web-0").unwrap().spec.claims.is_empty()
    };
    let mut player = open("story=attach-limits&step=7&from=5&do=9:add-node&at=20");
    assert!(has_no_claim(&player) && has_no_claim(&open(&player.link().query())));
    player.apply(Input::Return);
    player.apply(Input::TakeOver);
    assert!(!has_no_claim(&player) && !has_no_claim(&open(&player.link().query())));
    player.apply(Input::Restore(0));
    assert!(has_no_claim(&player));
}

#[test]
fn a_step_that_a_setting_does_not_touch_knows_it() {
    assert!(open("story=unbound-claim&step=4&class=fast").step_ignores_settings());
    assert!(!open("story=attach-limits&step=4&ceiling=4").step_ignores_settings());
    assert!(!open("story=attach-limits&step=4").step_ignores_settings());
}
