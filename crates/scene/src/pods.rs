//! How a Pod looks wherever it is, and which Pods matter most.

use model::cluster::{Containers, Pod, Time};
use model::phrases::plural;
use model::sim::{Condition, Key, Wait};
use report::Object;

use super::parts::{self, Line};
use super::{Canvas, Form, Rect, Tone, clock, text};

pub type Look = (Tone, &'static str);

/// A hexagon's width over its height.
pub const SLIM: f32 = 0.88;
const SMALL: f32 = 16.0;

/// From the Pods that must be drawn to those that can be counted.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Named,
    Waiting,
    Followed,
    Involved,
    Bystander,
}

pub fn is_followed(c: &Canvas, pod: &Pod) -> bool {
    c.layout.follows.is_some_and(|stem| pod.name.starts_with(&*stem))
}

pub fn rank(c: &Canvas, pod: &Pod) -> Rank {
    match () {
        _ if c.names(&pod.name) => Rank::Named,
        _ if pod.terminating || !(pod.ready || pod.is_finished()) => Rank::Waiting,
        _ if is_followed(c, pod) => Rank::Followed,
        _ if pod.created_at >= Time::ZERO => Rank::Involved,
        _ if c.layout.follows.is_none() && !pod.spec.claims.is_empty() => Rank::Involved,
        _ => Rank::Bystander,
    }
}

/// The Pod whose way through the scheduler is shown: one with no Node if there is any, and
/// otherwise the newest that the story follows.
pub fn scheduled_next<'a>(c: &Canvas<'a>) -> Option<&'a Pod> {
    let pods = c.state.cluster.pods.iter().map(|pod| &**pod);
    pods.filter(|pod| pod.node_name.is_none() || is_followed(c, pod)).max_by_key(|pod| {
        (pod.node_name.is_none(), c.names(&pod.name), is_followed(c, pod), pod.uid)
    })
}

/// Amber and dashed while it waits, red once it is marked for deletion.
pub fn look(pod: &Pod) -> Look {
    match pod.containers {
        _ if pod.terminating || pod.is_finished() => (Tone::Bad, "tint dashed"),
        Containers::Running if pod.ready || pod.containers_ready => (Tone::Pod, "tint"),
        _ => (Tone::Wait, "tint dashed"),
    }
}

/// Its status as the API has it, from long to short.
pub fn status(c: &Canvas, pod: &Pod) -> Vec<String> {
    let running = |wait| c.trace.running(wait, Key::Pod(pod.uid), c.moment);
    let machine = pod.node_name.and_then(|node| c.state.machine(&node));
    let is_silent = machine.is_some_and(|machine| machine.condition != Condition::Up);
    let wordings: &[&str] = match pod.status() {
        "Running" if running(Wait::Eviction).is_some() => &["eviction refused", "refused"],
        "Running" if is_silent => {
            &["Running, by its last report", "Running, last heard", "Running"]
        }
        "Running" if look(pod).0 == Tone::Wait => {
            let left = running(Wait::Readiness).and_then(|it| clock::left(it, c.moment.time));
            let long = left.map(|(_, left)| format!("ready in {left}"));
            return long.into_iter().chain(["not ready".into()]).collect();
        }
        "ContainerCreating" => &["ContainerCreating", "Creating"],
        "Terminating" => &["Terminating", "Ending"],
        other => &[other],
    };
    wordings.iter().map(|words| words.to_string()).collect()
}

/// A Pod's hexagon, which has the same key in every place that it can be, and so travels.
/// One that belongs to a group steps back with it.
pub fn icon(c: &mut Canvas, pod: &Pod, area: Rect, target: Rect, groups: &[&str]) {
    let (tone, style) = look(pod);
    c.part(&["pod", &pod.uid.0.to_string()]).subject(&pod.name, tone, groups).in_front();
    if groups.is_empty() {
        c.stay_lit();
    }
    c.shape(Form::Hexagon, area, tone, style);
    c.target(Object::Pod(pod.name), target);
    c.shown.insert(pod.uid);
}

/// A small hexagon with its name, if that leaves some of the line for others.
pub fn named(c: &mut Canvas, line: &mut Line, pod: &Pod) {
    let width = text::width(&pod.name, "bold") + SMALL + 3.0;
    if line.0.w >= width + 28.0 {
        let place = line.take_left(width);
        icon(
            c,
            pod,
            Rect::around(place.x + SMALL / 2.0, place.cy(), SMALL * SLIM, SMALL),
            place,
            &[],
        );
        c.text(place.x + SMALL + 3.0, place.cy(), &pod.name, Tone::Ink, "bold");
    }
}

/// Small hexagons with no names, and a count of those that there is no room for.
pub fn crowd(c: &mut Canvas, line: &mut Line, place: &str, pods: Vec<&Pod>) {
    let step = SMALL * SLIM + 3.0;
    let room = match pods.len() as f32 * step <= line.0.w {
        true => pods.len(),
        false => ((line.0.w - text::width(&format!("+{}", pods.len()), "") - 1.0) / step) as usize,
    };
    for pod in parts::best(pods.clone(), room, |pod| rank(c, pod)) {
        let place_of_pod = Rect { w: step, ..line.0 };
        line.0 = Rect { x: place_of_pod.right(), w: line.0.w - step, ..line.0 };
        let area = Rect::around(place_of_pod.cx(), place_of_pod.cy(), SMALL * SLIM, SMALL);
        icon(c, pod, area, place_of_pod, &[place]);
    }
    count(c, line, place, &pods, "more");
    if room > 0 && room == pods.len() {
        line.take_left(0.0);
    }
}

/// Counts those of these Pods that are not drawn, if there is room to.
pub fn count(c: &mut Canvas, line: &mut Line, place: &str, pods: &[&Pod], style: &'static str) {
    let rest: Vec<_> = pods.iter().filter(|pod| !c.shown.contains(&pod.uid)).collect();
    let words = format!("+{}", plural(rest.len() as u32, "Pod"));
    let wordings = [&format!("{words} not drawn")[..], &words, &format!("+{}", rest.len())];
    c.part(&["more Pods", place]);
    if !rest.is_empty() && line.put(c, &wordings, Tone::Soft, style) {
        // The words may name one that is only counted.
        for pod in rest {
            c.shown.insert(pod.uid);
            if c.names(&pod.name) {
                c.subject(&pod.name, look(pod).0, &[]);
            }
        }
    }
}
