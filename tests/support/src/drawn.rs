//! Holds a picture to the state that it shows, by the text widths that the scene assumes. The
//! browser tests measure real ones.

use std::rc::Rc;

use model::cluster::{Containers, Time};
use model::sim::{Condition, Moment, State, Trace};
use report::Object;
use scene::{Form, Layout, Rect, Scene, Shape, Shot, Size, Tone, rect, text};

/// The stage on screens from 320 to 1920 px wide, tall and short.
pub fn sizes() -> impl Iterator<Item = Size> {
    let natural = [304.0, 346.0, 560.0, 680.0, 874.0, 1900.0].map(Size::natural);
    let short = [(304.0, 300.0), (346.0, 316.0), (700.0, 300.0), (874.0, 400.0)];
    natural.into_iter().chain(short.map(|(width, height)| Size { width, height }))
}

fn texts(scene: &Scene) -> Vec<(&Shape, Rect)> {
    let place = |shape: &Shape| {
        let (width, size) = (text::width(&shape.text, shape.style), text::size(shape.style));
        let back = match () {
            _ if text::has(shape.style, "mid") => width / 2.0,
            _ if text::has(shape.style, "end") => width,
            _ => 0.0,
        };
        rect(shape.rect.x - back, shape.rect.y - size / 2.0, width, size)
    };
    let texts = scene.shapes.iter().filter(|it| it.form == Form::Text && !it.text.is_empty());
    texts.map(|shape| (shape, place(shape))).collect()
}

fn overlap(a: Rect, b: Rect) -> bool {
    let (a, b) = (a.inset(0.25, 0.25), b.inset(0.25, 0.25));
    a.x < b.right() && b.x < a.right() && a.y < b.bottom() && b.y < a.bottom()
}

fn holds(outer: Rect, inner: Rect) -> bool {
    let outer = outer.inset(-1.0, -1.0);
    outer.x <= inner.x
        && inner.right() <= outer.right()
        && outer.y <= inner.y
        && inner.bottom() <= outer.bottom()
}

fn is_icon(shape: &&Shape) -> bool {
    matches!(shape.form, Form::Hexagon | Form::Cylinder) && shape.style != "halo"
}

/// A number may stand on the face of a disk, if all of it does.
fn clash(later: &(&Shape, Rect), earlier: &(&Shape, Rect)) -> bool {
    let is_on_face = later.0.form == Form::Cylinder
        && earlier.0.text.parse::<u32>().is_ok()
        && holds(later.1, earlier.1);
    overlap(later.1, earlier.1) && !is_on_face
}

/// Nothing overlaps, or leaves the picture.
pub fn fits(scene: &Scene) -> Result<(), String> {
    let whole = rect(0.0, 0.0, scene.width, scene.height);
    let mut all = texts(scene);
    all.extend(scene.shapes.iter().filter(is_icon).map(|shape| (shape, shape.rect)));
    for (index, (shape, area)) in all.iter().enumerate() {
        if !holds(whole, *area) || area.w <= 0.0 || area.h <= 0.0 {
            return Err(format!("{shape:?} leaves the picture"));
        }
        if let Some((other, _)) = all[..index].iter().find(|other| clash(&(shape, *area), other)) {
            return Err(format!("{shape:?} overlaps {other:?}"));
        }
    }
    for (index, (object, area)) in scene.targets.iter().enumerate() {
        let mut kin = scene.targets[..index].iter().filter(|(it, _)| it.kind() == object.kind());
        if let Some((other, _)) = kin.find(|(_, other)| overlap(*area, *other)) {
            return Err(format!("{object:?} overlaps {other:?}"));
        }
    }
    let mut ids: Vec<_> = scene.shapes.iter().map(|shape| shape.id).collect();
    ids.sort_unstable();
    match ids.windows(2).find(|pair| pair[0] == pair[1]) {
        Some(pair) => {
            Err(format!("{:?} shares its id", scene.shapes.iter().find(|it| it.id == pair[0])))
        }
        None => Ok(()),
    }
}

fn number_in(words: &str) -> usize {
    words.split(|letter: char| !letter.is_ascii_digit()).find_map(|it| it.parse().ok()).unwrap()
}

fn places<'a>(scene: &'a Scene, kind: &'a str) -> impl Iterator<Item = (&'a Object, Rect)> {
    scene.targets.iter().filter(move |(it, _)| it.kind() == kind).map(|(it, area)| (it, *area))
}

/// Each Pod is counted, or drawn once, on its own Node and in its own colour.
fn pods_are_true(state: &State, scene: &Scene) -> Result<(), String> {
    let counts = scene.shapes.iter().filter(|shape| text::has(shape.style, "more"));
    let counted: usize = counts.map(|shape| number_in(&shape.text)).sum();
    let (drawn, all) = (places(scene, "Pod").count(), state.cluster.pods.len());
    if drawn + counted != all {
        return Err(format!("of {all} Pods, {drawn} are drawn and {counted} counted"));
    }
    for (object, area) in places(scene, "Pod") {
        let node = places(scene, "Node").find(|(_, card)| holds(*card, area));
        let mut icons = scene.shapes.iter().filter(is_icon).filter(|it| it.form == Form::Hexagon);
        let tone = icons.find(|icon| holds(area.inset(0.0, -2.0), icon.rect)).map(|icon| icon.tone);
        let is_true = state.cluster.pods.iter().any(|pod| {
            let own = match () {
                _ if pod.terminating || pod.is_finished() => Tone::Bad,
                _ if pod.containers == Containers::Running && pod.containers_ready => Tone::Pod,
                _ => Tone::Wait,
            };
            pod.name == *object.name()
                && pod.node_name == node.map(|(it, _)| *it.name())
                && tone == Some(own)
        });
        if !is_true {
            return Err(format!("{object:?} is drawn on {node:?} in {tone:?}"));
        }
    }
    Ok(())
}

/// Each Node is drawn or counted, and no word on its card contradicts it.
fn nodes_are_true(state: &State, scene: &Scene) -> Result<(), String> {
    let texts = texts(scene);
    let rest = texts.iter().find(|(shape, _)| shape.text.contains("more Node"));
    let (drawn, counted) =
        (places(scene, "Node").count(), rest.map_or(0, |it| number_in(&it.0.text)));
    if drawn + counted != state.machines.len() {
        return Err(format!("{drawn} Nodes are drawn and {counted} counted"));
    }
    for (object, card) in places(scene, "Node") {
        let (node, machine) =
            (state.cluster.nodes.get(object.name()), state.machine(object.name()).unwrap());
        let has_disk = state.cluster.attachments.is_empty()
            || state.cluster.attachments.iter().any(|it| it.node == machine.name && it.attached);
        for (shape, _) in texts.iter().filter(|(_, area)| holds(card, *area)) {
            let is_true = match &*shape.text {
                "Ready" | "passes" => node.is_some_and(|node| node.ready),
                "NotReady" => node.is_some_and(|node| !node.ready),
                "deleted" => node.is_none(),
                "heartbeats" | "heartbeats arrive" => machine.condition == Condition::Up,
                "network cut" | "cut off" => machine.condition == Condition::CutOff,
                "off" | "Powered off" => machine.condition == Condition::PoweredOff,
                "writing" | "still writing" => has_disk && machine.pods.iter().any(|it| it.running),
                _ => true,
            };
            if !is_true {
                return Err(format!("{object:?} reads {:?}", shape.text));
            }
        }
    }
    let is_waiting = texts.iter().any(|(shape, _)| shape.text == "No timer");
    match is_waiting && !state.cluster.pods.iter().any(|pod| pod.terminating) {
        true => Err("a clock waits for a Pod that has gone".into()),
        false => Ok(()),
    }
}

/// Checks a shot at every size, and returns its scenes.
pub fn check(shot: &Shot, context: &str) -> Vec<Scene> {
    let state = shot.trace.state(shot.moment);
    let checked = |size| {
        let scene = shot.scene_in(size);
        let found =
            fits(&scene).and(pods_are_true(state, &scene)).and(nodes_are_true(state, &scene));
        found.unwrap_or_else(|fault| panic!("{fault}\nat {size:?}, {:?}: {context}", shot.moment));
        scene
    };
    sizes().map(checked).collect()
}

/// Checks this many of its states since time zero, evenly spread, and the last.
pub fn check_run(trace: Trace, most: usize, context: &str) {
    let trace = Rc::new(trace);
    let (first, last) = (trace.at(Time(-1)).state, trace.end().state);
    for state in (first..last).step_by((last - first) / most + 1).chain([last]) {
        let moment = Moment { state, time: trace.states[state].time };
        check(&Shot { moment, ..Shot::new(&trace, Layout::of(&trace)) }, context);
    }
}
