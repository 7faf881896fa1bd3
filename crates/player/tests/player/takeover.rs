//! The reader's own run.

use model::cluster::Time;
use model::sim::NAMESPACE;
use player::{Input, Move, Notice, Options, Player, Verb};
use proptest::prelude::{Just, any, prop, prop_assert, prop_assert_eq, prop_oneof, proptest};
use report::{Object, chain, describe};
use scene::Shot;
use testing::links::{any_query, open, settle};
use testing::{drawn, seeded};

pub fn act(player: &mut Player, seconds: i32, verb: Verb, target: &str) {
    player.apply(Input::Scrub(seconds));
    player.apply(Input::Act(Move::new(verb, target)));
    settle(player);
}

fn taken_over() -> Player {
    let mut player = open("story=detach-on-node-failure&step=2");
    player.apply(Input::TakeOver);
    player
}

fn actions(player: &Player) -> String {
    let query = player.link().query();
    query.split('&').find_map(|pair| pair.strip_prefix("do=")).unwrap_or_default().into()
}

#[test]
fn taking_over_drops_the_storys_own_later_actions() {
    let mut player = taken_over();
    player.apply(Input::Play);
    settle(&mut player);
    let sandbox = player.sandbox.as_ref().unwrap();
    assert_eq!(sandbox.now(), Time::seconds(353));
    assert!(describe(sandbox.trace(), sandbox.moment()).contains("No clock will end this"));
}

#[test]
fn no_clock_is_denied_while_one_is_about_to_start() {
    let described = |query| {
        let player = open(query);
        describe(&player.current().shot.trace, player.moment())
    };
    assert!(described("story=attach-limits&step=3").ends_with("in the scheduler's queue."));
    assert!(described("story=attach-limits&step=6").contains("db-24 is Terminating."));
    assert!(!described("story=attach-limits&step=6").contains("No clock"));
}

#[test]
fn moves_outlast_a_change_of_settings_where_they_can_still_be_made() {
    let mut player = open("story=attach-limits&step=5&from=0&do=10:cordon:node-2");
    player.apply(Input::Settings(testing::links::changed(&player.settings, &[("nodes", "2")])));
    assert_eq!(actions(&player), "10:cordon:node-2");
    assert_eq!(player.sandbox.as_ref().unwrap().trace().state(player.moment()).machines.len(), 2);
    player.apply(Input::Settings(testing::links::changed(&player.settings, &[("nodes", "1")])));
    assert_eq!(actions(&player), "");
}

fn notice(player: &Player) -> String {
    player.notice.as_ref().map(Notice::to_string).unwrap_or_default()
}

#[test]
fn a_setting_sets_aside_only_the_moves_that_it_rules_out() {
    let query = "story=attach-limits&step=5&from=0&do=10:cordon:node-3,20:cordon:node-1&at=20";
    let mut player = open(query);
    player.apply(Input::Settings(testing::links::changed(&player.settings, &[("nodes", "2")])));
    assert_eq!(actions(&player), "20:cordon:node-1");
    assert!(notice(&player).contains("“Cordon node-3” at 0:10"), "{}", notice(&player));
    player.apply(Input::Restore(0));
    assert_eq!(player.link().query(), query);
}

#[test]
fn every_way_out_of_a_run_says_so_and_can_be_taken_back() {
    let query = "story=rollout&step=4&from=0&do=10:cordon:node-2,20:add-node&at=30";
    let narrowed = Options { steps: 0..=1, ..Options::default() };
    let ways =
        [Input::Return, Input::PlayFrom(1), Input::GoTo(2), Input::Number(0), Input::NextStep];
    let more = [Input::PreviousStep, Input::Challenge(0), Input::Configure(narrowed)];
    for way in ways.into_iter().chain(more) {
        let mut player = open(query);
        player.apply(way.clone());
        assert_eq!(notice(&player), "Your 2 moves are set aside.", "{way:?}");
        player.apply(Input::Configure(Options::default()));
        player.apply(Input::Restore(0));
        assert_eq!((player.link().query(), player.set_aside.len()), (query.into(), 0), "{way:?}");
    }
}

#[test]
fn leaving_a_run_without_moves_says_nothing() {
    let mut player = taken_over();
    player.apply(Input::Return);
    assert!(player.notice.is_none() && player.set_aside.is_empty());
}

#[test]
fn acting_after_a_rewind_sets_the_old_future_aside() {
    let mut player = taken_over();
    act(&mut player, 200, Verb::Taint, "node-1");
    act(&mut player, 100, Verb::PowerOff, "node-1");
    assert_eq!(player.notice, Some(Notice::ActedEarlier(1)));
    player.apply(Input::Restore(0));
    assert_eq!(actions(&player), "200:taint:node-1");
    player.apply(Input::Restore(0));
    assert_eq!(actions(&player), "100:power-off:node-1");
}

#[test]
fn undo_after_a_rewind_names_the_move_and_redo_makes_it_again() {
    let mut player = taken_over();
    act(&mut player, 60, Verb::PowerOff, "node-1");
    act(&mut player, 200, Verb::Taint, "node-1");
    let before = player.link().query();
    player.apply(Input::Scrub(100));
    player.apply(Input::Undo);
    assert!(notice(&player).ends_with("“Taint node-1 out of service” at 3:20."));
    for input in [Input::Undo, Input::Undo, Input::Redo, Input::Redo, Input::Redo] {
        player.apply(input);
    }
    assert_eq!(player.link().query(), before);
}

#[test]
fn redo_refuses_a_move_that_new_settings_rule_out() {
    let mut player = open("story=attach-limits&step=5&from=0&do=10:cordon:node-3");
    player.apply(Input::Undo);
    player.apply(Input::Settings(testing::links::changed(&player.settings, &[("nodes", "2")])));
    player.apply(Input::Redo);
    assert_eq!(notice(&player), "These settings rule out “Cordon node-3” at 0:10.");
    assert_eq!(actions(&player), "");
}

#[test]
fn taking_over_keeps_the_time_or_says_why_not() {
    let mut early = open("story=attach-limits&beat=2");
    early.apply(Input::TakeOver);
    assert_eq!((early.moment().time, early.notice), (Time::ZERO, Some(Notice::SkippedToZero)));
    let later = taken_over();
    assert_eq!((later.moment().time, &later.notice), (later.current().shot.moment.time, &None));
}

#[test]
fn next_and_previous_go_from_event_to_event() {
    let mut player = taken_over();
    act(&mut player, 100, Verb::Taint, "node-1");
    let mut step = |input| {
        player.apply(input);
        settle(&mut player);
        player.moment().time.as_seconds()
    };
    assert_eq!(
        [Input::Next, Input::Next, Input::Next, Input::Previous].map(&mut step),
        [110, 120, 125, 120]
    );
}

#[test]
fn acting_in_the_past_drops_the_old_future_and_undo_takes_a_move_back() {
    let mut player = taken_over();
    act(&mut player, 60, Verb::PowerOff, "node-1");
    act(&mut player, 200, Verb::Taint, "node-1");
    player.apply(Input::Scrub(100));
    assert_eq!(actions(&player), "60:power-off:node-1,200:taint:node-1");
    act(&mut player, 100, Verb::DeleteNode, "node-1");
    assert_eq!(actions(&player), "60:power-off:node-1,100:delete-node:node-1");
    player.apply(Input::Undo);
    assert_eq!(actions(&player), "60:power-off:node-1");
    player.apply(Input::Return);
    assert_eq!(player.link().query(), "story=detach-on-node-failure&step=2");
}

#[test]
fn a_move_sees_what_the_one_before_it_caused_in_the_same_second() {
    let mut player = taken_over();
    act(&mut player, 100, Verb::Taint, "node-1");
    act(&mut player, 100, Verb::ForceDeletePod, "web-b");
    let reopened = open(&player.link().query());
    let cluster = &reopened.sandbox.as_ref().unwrap().trace().state(reopened.moment()).cluster;
    assert_eq!(cluster.pods.iter().map(|pod| &*pod.name).collect::<Vec<_>>(), ["web-a", "web-c"]);
}

#[test]
fn with_reduced_motion_a_move_is_made_at_the_time_shown() {
    let mut player = taken_over();
    player.apply(Input::Configure(Options { reduced_motion: true, ..Options::default() }));
    player.apply(Input::Next);
    player.apply(Input::Act(Move::new(Verb::Taint, "node-1")));
    assert_eq!(actions(&player), "353:taint:node-1");
}

#[test]
fn nodes_stop_at_the_storys_limit() {
    let mut player = taken_over();
    for _ in 0..5 {
        act(&mut player, 60, Verb::AddNode, "");
    }
    assert_eq!(actions(&player), "60:add-node,60:add-node");
    assert_eq!(
        player.sandbox.unwrap().refusal(&Move::new(Verb::AddNode, "")).unwrap().to_string(),
        "the limit is 4 Nodes"
    );
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn any_play_is_drawn_and_its_link_opens_to_the_same_picture(
        query in any_query(),
        step in 1..=7,
        turns in prop::collection::vec((prop_oneof![Just(0), -50..400], any::<prop::sample::Index>()), 0..10),
    ) {
        let mut player = open(&format!("{query}&step={step}"));
        player.apply(Input::TakeOver);
        for (wait, choice) in turns {
            let seconds = player.moment().time.as_seconds() + wait;
            player.apply(Input::Scrub(seconds));
            let trace = player.sandbox.as_ref().unwrap().trace().clone();
            let state = trace.state(player.moment());
            let names = state.machines.iter().map(|machine| &machine.name).chain(state.cluster.pods.iter().rev().take(3).map(|pod| &pod.name));
            let mut moves: Vec<_> = names.flat_map(|name| Move::on(state, name, NAMESPACE.into())).collect();
            moves.extend([Verb::AddNode, Verb::CreatePod, Verb::CreatePod].map(|verb| Move::new(verb, "")));
            let Move { verb, target, .. } = choice.get(&moves).clone();
            act(&mut player, seconds, verb, &target);
            drawn::check(&Shot { moment: player.moment(), ..player.frame().0.shot.clone() }, &player.link().query());
            prop_assert!(!chain(&trace, trace.end(), &Object::Node("node-1".into())).is_empty());
        }
        prop_assert_eq!(player.scene(800.0), open(&player.link().query()).scene(800.0));
    }
}
