//! A lane of time for each Pod that matters, with a mark where each command ran.

use model::cluster::{Pod, Time};
use model::sim::{State, What};

use super::{BAR_GAP, BAR_MIN_WIDTH};
use crate::choose::most_needed;
use crate::line::Line;
use crate::metrics::{BAR_RADIUS, LINE_HEIGHT};
use crate::pods::{self, PodRank};
use crate::{Canvas, Font, Form, Look, Paint, Rect, Tone, command, text};

const LANE_MIN_HEIGHT: f32 = 18.0;
const LANE_GAP: f32 = 2.0;
const NAMES_MAX_SHARE: f32 = 0.25;
const NAME_INDENT: f32 = 2.0;
const GAP_AFTER_NAME: f32 = 6.0;
/// The column of names is this much wider than the longest name.
const NAMES_PADDING: f32 = 10.0;
const BAR_PADDING: f32 = 5.0;

/// The lanes run on for this long after the last thing that is worth seeing.
const RUN_OUT: Time = Time::seconds(10);
/// A lane starts before time zero, by its length over this, to show how things stood.
const LEAD_IN_DIVISOR: i64 = 9;
/// The scale is this many times the length of the run, so that the present never reaches the end.
const SCALE_SLACK: f32 = 1.04;
/// The present has a little width, so that what has just begun can be seen.
const PRESENT_WIDTH: f32 = 8.0;
const GAP_AFTER_PRESENT: f32 = 4.0;

const MARK_TOP_MARGIN: f32 = 3.0;
const GAP_BEFORE_MARK: f32 = 3.0;
const GAP_AFTER_MARK: f32 = 4.0;

/// This is a time in which a Pod's lane says one thing.
struct Period {
    from: Time,
    /// It is `None` while no Pod has the name.
    status: Option<LaneStatus>,
}

#[derive(Clone, Copy, PartialEq)]
struct LaneStatus {
    wordings: [&'static str; 2],
    look: Look,
}

/// This turns a time into a place along the lanes.
struct TimeAxis {
    tracks: Rect,
    start: Time,
    now: Time,
    scale_ms: f32,
}

impl TimeAxis {
    fn new(canvas: &Canvas, tracks: Rect) -> Self {
        // Routine retries go on long after the last thing that is worth seeing.
        let last_notable = canvas.trace.changes.iter().rfind(|change| {
            let about = &change.about;
            change.what != What::PodUnschedulable
                && (about.pod.is_some() || about.command.is_some())
        });
        let now = canvas.moment.time.max(Time::ZERO);
        let end = (last_notable.map_or(Time::ZERO, |change| change.at.time) + RUN_OUT).max(now);
        let start = Time(-end.0 / LEAD_IN_DIVISOR);
        Self { tracks, start, now, scale_ms: (end - start).0 as f32 * SCALE_SLACK }
    }

    fn x(&self, time: Time) -> f32 {
        let width = self.tracks.w - PRESENT_WIDTH;
        self.tracks.x + width * (time - self.start).0 as f32 / self.scale_ms
    }

    fn end_of_present(&self) -> f32 {
        self.x(self.now) + PRESENT_WIDTH
    }
}

pub fn draw(canvas: &mut Canvas, area: Rect) {
    let mut heading = Line::new(area.with_height(LINE_HEIGHT));
    let body = area.trim_top(LINE_HEIGHT);
    let most = (body.h / LANE_MIN_HEIGHT) as usize;
    let candidates = pods_worth_a_lane(canvas);
    let wanted = candidates.len();
    let chosen = most_needed(candidates, most, |pod| rank(canvas, pod));

    let longest_name =
        chosen.iter().map(|pod| text::width(&pod.name, Font::BOLD)).fold(0.0, f32::max);
    let names_width = longest_name.min(area.w * NAMES_MAX_SHARE) + NAMES_PADDING;
    let tracks = body.trim_left(names_width);
    let axis = TimeAxis::new(canvas, tracks);
    for (index, pod) in chosen.iter().enumerate() {
        let track = tracks.row(index, most, LANE_GAP);
        let name = Rect { x: area.x, w: names_width, ..track };
        let mut name = Line::new(name.trim_left(NAME_INDENT).trim_right(GAP_AFTER_NAME));
        canvas.part(&["lane", &pod.namespace, &pod.name]).subject("lanes", Tone::Ink, &[&pod.name]);
        name.put_name(canvas, &pod.name, 0.0, Font::BOLD);
        draw_track(canvas, track, &axis, pod);
    }

    if wanted > chosen.len() {
        let words = format!("{} of {wanted} lanes", chosen.len());
        canvas.part(&["other lanes"]);
        heading.put(canvas, &[&words], Tone::Soft, Font::PLAIN.right());
    }
    let bottom = tracks.y + tracks.h * chosen.len() as f32 / most as f32;
    draw_commands(canvas, heading.room, bottom, &axis);
}

/// Returns the Pods that something has happened to by now, and the others of their workloads.
/// Pods that have the same name share a lane, so only one of them is returned.
fn pods_worth_a_lane<'a>(canvas: &Canvas<'a>) -> Vec<&'a Pod> {
    let mut changed_workloads = Vec::new();
    let mut changed_by_now = Vec::new();
    for change in canvas.trace.changes.iter().filter(|change| change.at.time >= Time::ZERO) {
        let Some(pod) = change.about.pod.as_deref() else { continue };
        if let Some(workload) = pod.workload() {
            changed_workloads.push(workload);
        }
        if change.at.state <= canvas.moment.state {
            changed_by_now.push(pod);
        }
    }
    let mut worthy = Vec::new();
    for pod in canvas.pods() {
        if changed_workloads.is_empty()
            || pods::is_followed(canvas, pod)
            || pod.workload().is_some_and(|workload| changed_workloads.contains(&workload))
        {
            worthy.push(pod);
        }
    }
    worthy.append(&mut changed_by_now);
    worthy.sort_by_key(|pod| (pod.namespace.as_str(), pod.name.as_str()));
    worthy.dedup_by_key(|pod| (pod.namespace, pod.name));
    worthy
}

fn rank(canvas: &Canvas, pod: &Pod) -> PodRank {
    match canvas.cluster.current(pod) {
        Some(current) => pods::rank(canvas, current),
        None => PodRank::Involved,
    }
}

fn draw_track(canvas: &mut Canvas, track: Rect, axis: &TimeAxis, pod: &Pod) {
    let present = axis.end_of_present();
    let future = Rect::horizontal(track.cy(), present, track.right()).trim_left(GAP_AFTER_PRESENT);
    canvas.shape(Form::Step, future, Tone::Soft.with(Paint::RAIL.dotted()));

    let periods = periods(canvas, pod, axis.start);
    for (index, period) in periods.iter().enumerate() {
        let Some(LaneStatus { wordings, look }) = period.status else { continue };
        let left = axis.x(period.from);
        let right = periods.get(index + 1).map_or(present, |next| axis.x(next.from) - BAR_GAP);
        let bar = Rect { x: left, w: (right - left).max(BAR_MIN_WIDTH), ..track };
        canvas.part(&["spell", &pod.namespace, &pod.name, &index.to_string()]);
        canvas.detail_of(&["lanes", &pod.name]);
        canvas.rounded(bar, BAR_RADIUS, look);
        Line::new(bar.inset(BAR_PADDING, 0.0)).put(canvas, &wordings, look.tone, Font::PLAIN);
    }
}

fn periods(canvas: &Canvas, pod: &Pod, start: Time) -> Vec<Period> {
    let mut periods: Vec<Period> = Vec::new();
    let last_before_zero = canvas.trace.at(Time(-1)).state;
    let now = canvas.moment.state;
    for state in &canvas.trace.states[last_before_zero.min(now)..=now] {
        let namesake = state.cluster.pods.get_in(&pod.namespace, &pod.name);
        let status = namesake.map(|pod| lane_status(state, pod));
        let from = if state.time < Time::ZERO { start } else { state.time };
        // Of the states that share a time, only the last can be seen.
        periods.pop_if(|last| last.from == from);
        if periods.last().is_none_or(|last| last.status != status) {
            periods.push(Period { from, status });
        }
    }
    periods
}

fn lane_status(state: &State, pod: &Pod) -> LaneStatus {
    if let Some(node) = pod.node_name
        && state.serves(pod)
    {
        LaneStatus { wordings: [node.as_str(); 2], look: Look::RUNNING }
    } else if !pod.is_active() {
        LaneStatus { wordings: [pod.shown_status(); 2], look: Tone::Soft.with(Paint::TINT) }
    } else if pods::is_running(pod) {
        LaneStatus { wordings: ["not serving"; 2], look: Look::WAITING }
    } else {
        LaneStatus { wordings: [pod.status(), pods::short_status(pod)], look: Look::WAITING }
    }
}

/// The newest command has first call on the room for words.
fn draw_commands(canvas: &mut Canvas, mut room: Rect, bottom: f32, axis: &TimeAxis) {
    for (index, invocation) in canvas.trace.commands.iter().enumerate().rev() {
        let started = invocation.started;
        if started.time < Time::ZERO || started.state > canvas.moment.state {
            continue;
        }
        let x = axis.x(started.time);
        // A mark stops short of words that are already there.
        let top = if x > room.right() { room.bottom() } else { room.y + MARK_TOP_MARGIN };
        canvas.part(&["mark", &index.to_string()]);
        let look = Tone::Soft.with(Paint::STROKE.hair());
        canvas.shape(Form::Link, Rect::vertical(x, top, bottom), look);

        let arguments = command::without_kubectl(&invocation.text);
        let long = command::without_flags(arguments);
        let verb = command::first_words(arguments, 1);
        let mut line = Line::new(room.starting_at(x).trim_left(GAP_AFTER_MARK));
        line.put(canvas, &[&long, &verb], Tone::Soft, Font::PLAIN);
        room.w = room.w.min(x - GAP_BEFORE_MARK - room.x);
    }
}
