//! What the kubectl strip points at, in every beat of every story.

use player::Player;
use report::{Listing, PrintedListing};
use scene::Note;
use stories::STORIES;
use testing::links::open;

fn every_beat() -> Vec<Player> {
    let mut players = Vec::new();
    for story in STORIES {
        let script = story.script(&story.defaults());
        for step in 0..script.titles.len() {
            for beat in 1..=script.step(step).len() {
                players.push(open(&format!("story={}&step={}&beat={beat}", story.id, step + 1)));
            }
        }
    }
    players
}

fn table(player: &Player, listing: Listing) -> PrintedListing {
    listing.table(&player.shot().trace, player.moment(), &player.listing_subjects())
}

#[test]
fn the_event_that_the_picture_quotes_is_the_subject() {
    let mut count = 0;
    for player in every_beat() {
        let Note::Event(reason) = player.shot().note else { continue };
        let table = table(&player, Listing::Events);
        if table.rows.iter().any(|row| row.contains(reason)) {
            let subject = &table.rows[table.subject.unwrap()];
            assert!(subject.contains(reason), "{}: {subject}", player.link().query());
            count += 1;
        }
    }
    assert!(count > 5);
}

#[test]
fn a_nodes_name_singles_out_none_of_its_settled_attachments() {
    let player = open("story=attach-limits&from=0&at=5");
    let subject = |name: &str| {
        let names = [name.to_string()];
        Listing::VolumeAttachments.table(&player.shot().trace, player.moment(), &names).subject
    };
    let cluster = &player.shot().trace.state(player.moment()).cluster;
    let attachment = cluster.attachments.iter().next().unwrap();
    assert!(subject(&attachment.node).is_none() && subject(&attachment.volume).is_some());
}

#[test]
fn a_pod_that_is_stuck_is_always_kept_in_view() {
    let is_stuck = |row: &String| row.contains(" Pending ") || row.contains(" ContainerCreating ");
    let mut count = 0;
    for player in every_beat() {
        let table = table(&player, Listing::Pods);
        if table.rows.iter().any(is_stuck) {
            let row = &table.rows[table.stuck.or(table.subject).unwrap()];
            assert!(is_stuck(row), "{}: {row}", player.link().query());
            count += 1;
        }
    }
    assert!(count > 20);
}
