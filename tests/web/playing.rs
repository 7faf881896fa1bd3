//! Opening a story, moving through it, and the panels around it.

use stories::STORIES;
use stuckpod::ui::{Attributes, HostEvent, Status};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::{DESKTOP, PHONE, mount, story};

#[wasm_bindgen_test]
async fn it_opens_paused_with_a_picture_words_and_a_description() {
    let player =
        mount(Attributes { step: "5".into(), ..story("attach-limits", "") }, DESKTOP).await;
    assert!(matches!(player.status(), Status { step: 5, playing: false, ended: false, .. }));
    let namespace = player.find("[part=stage] path").namespace_uri().unwrap();
    assert_eq!(namespace, "http://www.w3.org/2000/svg");
    assert!(player.text("[part=stage]").contains("exceed max volume count"));
    assert!(player.text("[part=narration][aria-live=polite]").contains("web-0"));
    let description = player.find(".picture").get_attribute("aria-label").unwrap();
    assert!(description.contains("web-0 is Pending"));
    assert!(!player.has("[style]"));
}

#[wasm_bindgen_test]
async fn each_story_plays_through_at_both_widths() {
    for id in STORIES.iter().map(|story| story.id) {
        for width in [PHONE, DESKTOP] {
            let moving = Attributes { autoplay: true, reduced_motion: false, ..story(id, "") };
            let player = mount(moving, width).await;
            for _ in 0..240 {
                player.pass(2500).await;
            }
            assert!(matches!(player.status(), Status { step: 7, playing: false, ended: true, .. }));
        }
    }
}

#[wasm_bindgen_test]
async fn the_plug_is_drawn_out_of_the_disk_as_it_is_detached() {
    let moving = Attributes { reduced_motion: false, ..story("detach-on-node-failure", "") };
    let player = mount(moving, DESKTOP).await;
    player.click("Play from step 6").await;
    player.pass(1100).await;
    let mut lengths = Vec::new();
    for _ in 0..8 {
        let cable = player.find("[part=stage] path.disk.wire").get_attribute("d").unwrap();
        let (_, offset) = cable.split_once('l').unwrap();
        lengths.push(offset.split(' ').next().unwrap().parse::<f32>().unwrap());
        player.pass(120).await;
    }
    lengths.dedup();
    assert!(
        lengths.len() > 4 && lengths.is_sorted_by(|earlier, later| earlier > later),
        "{lengths:?}"
    );
}

#[wasm_bindgen_test]
async fn buttons_and_keys_move_through_the_story() {
    let player = mount(story("attach-limits", ""), DESKTOP).await;
    player.click("Next").await;
    assert_eq!(player.status().query, "story=attach-limits&step=1&beat=2");
    assert!(player.press("6").await && !player.press("x").await);
    player.click("Previous").await;
    assert_eq!(player.text("[aria-current=step] span"), "5");
    player.click("Restart").await;
    assert_eq!(player.status().query, "story=attach-limits&step=1");
}

#[wasm_bindgen_test]
async fn after_play_from_a_step_space_pauses() {
    let player = mount(story("attach-limits", ""), DESKTOP).await;
    player.click("Play from step 3").await;
    assert!(player.status().playing && player.press(" ").await);
    assert!(matches!(player.status(), Status { step: 3, playing: false, .. }));
}

#[wasm_bindgen_test]
async fn on_a_phone_three_buttons_open_one_panel_at_a_time() {
    let player = mount(story("attach-limits", ""), PHONE).await;
    let shown =
        || ["steps", "settings", "desk"].map(|part| player.is_shown(&format!("[part={part}]")));
    assert_eq!(shown(), [false; 3]);
    player.click("What if").await;
    assert_eq!(shown(), [false, true, false]);
    assert!(player.press("Escape").await && !player.press("Escape").await);
    player.click("Steps").await;
    assert_eq!(shown(), [true, false, false]);
    player.click("Play from step 3").await;
    assert_eq!(shown(), [false; 3]);
    player.click("Take over").await;
    assert_eq!(shown(), [false, false, true]);
}

#[wasm_bindgen_test]
async fn a_bad_attribute_is_shown_as_text_and_reported_once() {
    let player = mount(story("<i>x</i>", ""), 600.0).await;
    player.handle.set_attributes(Attributes { compact: true, ..story("<i>x</i>", "") });
    yew::scheduler::flush().await;
    assert!(player.text("[role=alert]").contains("no story \"<i>x</i>\""));
    let heard = player.heard.borrow();
    assert!(
        matches!(&heard[..], [HostEvent::Refused { message }] if message.contains("The stories are"))
    );
}
