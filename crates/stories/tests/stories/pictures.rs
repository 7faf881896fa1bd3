//! The stories' pictures: each beat fits, is true of its state, and shows its cause.

use std::collections::BTreeSet;

use player::Input;
use proptest::prelude::*;
use scene::{Form, MIN_HEIGHT, Paint, Scene, Shot, Size, Style};
use testing::links::{any_query, defaults, open, script_of};
use testing::{drawn, seeded};

fn check_story(query: &str) {
    for beat in &script_of(query).beats {
        for scene in drawn::check(&beat.shot, &format!("{query}: {}", beat.text)) {
            let cut = scene.shapes.iter().find(|shape| shape.text.ends_with('…'));
            assert_eq!(cut, None, "at {} by {}: {}", scene.width, scene.height, beat.text);
        }
    }
}

fn scene_of(story: &str, claim: &str) -> Scene {
    let script = script_of(&format!("story={story}"));
    script.beats.iter().find(|beat| beat.claim == claim).unwrap().shot.scene(874.0)
}

fn says(scene: &Scene, words: &str) -> bool {
    scene.shapes.iter().any(|shape| shape.text.contains(words))
}

fn count(scene: &Scene, paint: Paint) -> usize {
    scene.shapes.iter().filter(|shape| shape.style == Style::Paint(paint)).count()
}

#[test]
fn the_default_stories_fit() {
    for (story, _) in defaults() {
        check_story(&format!("story={}", story.id));
    }
}

#[test]
fn refused_disks_of_a_deleted_node_fit() {
    let moves = "from=0&do=24:cordon:node-2,621:delete-node:node-1&at=621";
    let query =
        format!("story=wrong-ceiling&step=2&machine=m5d.large&load=4&detach-takes=47&{moves}");
    let player = open(&query);
    drawn::check(&Shot { moment: player.moment(), ..player.frame().0.shot.clone() }, &query);
}

#[test]
fn the_largest_cluster_fits() {
    check_story("story=attach-limits&nodes=12&ceiling=127&load=full&claims=32");
}

#[test]
fn a_picture_is_scaled_only_past_the_limits_of_its_layout() {
    let laid_out = |width, height| {
        let size = Size { width, height }.to_fill();
        (size.width, size.height)
    };
    assert_eq!(laid_out(346.0, 398.0), (346.0, 398.0));
    assert_eq!(laid_out(346.0, 310.0), (346.0, 310.0));
    assert_eq!(laid_out(874.0, 400.0), (874.0, 400.0));
    assert_eq!(laid_out(346.0, 150.0), (692.0, MIN_HEIGHT));
    assert_eq!(laid_out(0.0, 0.0), (300.0, MIN_HEIGHT));
    assert_eq!(laid_out(1920.0, 904.0), (960.0, 452.0));
    assert_eq!(laid_out(1920.0, 800.0), (960.0, 400.0));
}

#[test]
fn off_and_cut_off_differ_only_under_the_control_plane() {
    let [off, cut] = ["maybe-dead", "maybe-alive"].map(|it| scene_of("detach-on-node-failure", it));
    let believed = |scene: &Scene| -> Vec<_> {
        let plane = scene.shapes[0].rect;
        let is_inside = |y: f32| plane.y + 30.0 < y && y < plane.bottom() - 1.0;
        scene.shapes.iter().filter(|shape| is_inside(shape.rect.y)).cloned().collect()
    };
    assert!(believed(&off).len() > 10);
    assert_eq!(believed(&off), believed(&cut));
    assert_eq!((count(&off, Paint::NIGHT), count(&off, Paint::WRITES)), (1, 0));
    assert_eq!((count(&cut, Paint::NIGHT), count(&cut, Paint::WRITES)), (0, 1));
}

#[test]
fn two_writers_tear_one_disk_before_any_clock_or_taint_is_named() {
    let scene = scene_of("detach-on-node-failure", "two-writers");
    assert_eq!(count(&scene, Paint::WRITES), 2);
    assert!(scene.shapes.iter().any(|shape| shape.form == Form::Crack));
    for claim in ["torn-away", "two-writers"] {
        let scene = scene_of("detach-on-node-failure", claim);
        assert!(!["taint", "PodGC", "Toleration"].iter().any(|words| says(&scene, words)));
    }
}

#[test]
fn a_pod_stops_writing_once_its_disk_has_gone() {
    let scene = scene_of("detach-on-node-failure", "running");
    assert!(says(&scene, "lost its disk") && !says(&scene, "still writing"));
    assert_eq!(count(&scene, Paint::WRITES), 1);
}

#[test]
fn a_machine_goes_dark_as_soon_as_it_is_off() {
    let player = open("story=attach-limits&step=5&from=0&do=5:power-off:node-1&at=6");
    assert!(says(&player.scene(874.0), "off") && count(&player.scene(874.0), Paint::NIGHT) == 1);
}

#[test]
fn no_two_shapes_of_a_moving_picture_share_a_key() {
    for (story, _) in defaults() {
        let mut player = open(&format!("story={}", story.id));
        player.apply(Input::Questions(false));
        player.apply(Input::Play);
        while !player.has_ended() {
            let shapes = player.scene(874.0).shapes;
            let keys: BTreeSet<_> = shapes.iter().map(|shape| (shape.id, shape.look())).collect();
            assert_eq!(keys.len(), shapes.len(), "{}", player.current().text);
            player.apply(Input::Tick(250));
        }
    }
}

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn any_settings_fit(query in any_query()) {
        check_story(&query);
    }
}
