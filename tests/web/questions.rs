//! Predictions, by pointer and by key.

use wasm_bindgen_test::wasm_bindgen_test;

use crate::{DESKTOP, Mounted, mount, story};

async fn at_a_question() -> Mounted {
    let player = mount(story("detach-on-node-failure", "beat=3"), DESKTOP).await;
    player.click("Next").await;
    player
}

#[wasm_bindgen_test]
async fn a_question_takes_the_place_of_the_words_that_would_answer_it() {
    let player = at_a_question().await;
    assert!(player.text(".words [part=question]").contains("How soon does it read NotReady?"));
    assert_eq!(player.text("[part=narration]"), "");
}

#[wasm_bindgen_test]
async fn a_number_answers_and_enter_goes_on() {
    let player = at_a_question().await;
    assert_eq!(player.focused(), player.find("[part=question]"));
    player.press("2").await;
    assert!(player.text("[part=question]").contains("Right."));
    player.press("Enter").await;
    assert!(!player.has("[part=question]"));
    assert_eq!(player.status().query, "story=detach-on-node-failure&step=1&beat=4");
    assert_eq!(player.focused(), player.button("Next"));
}

#[wasm_bindgen_test]
async fn after_a_click_on_an_answer_enter_goes_on() {
    let player = at_a_question().await;
    player.click("1At once").await;
    assert!(player.text("[part=question]").contains("Not quite."));
    assert!(player.press("Enter").await && !player.has("[part=question]"));
}

#[wasm_bindgen_test]
async fn a_question_leaves_the_focus_in_a_field() {
    let player = mount(story("detach-on-node-failure", "beat=3"), DESKTOP).await;
    player.click("What if").await;
    player.click("Play").await;
    player.find("#toleration").focus().unwrap();
    player.pass(60_000).await;
    assert!(player.has("[part=question]"));
    assert_eq!(player.focused().id(), "toleration");
}
