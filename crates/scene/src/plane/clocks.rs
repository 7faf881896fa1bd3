//! The control plane's clocks. Each has a tile from when it starts until it stops.

use model::cluster::{Name, Pod, Time};
use model::sim::{Clock, Wait};

use super::tile::{self, Tile, TileContent};
use crate::chip::Mark;
use crate::clock::{self, Countdown};
use crate::line::Line;
use crate::metrics::{INLINE_ICON_SIZE, LINE_HEIGHT};
use crate::{Canvas, Font, Look, Paint, Rect, Tone, text};

const RING_MARGINS: f32 = 12.0;
const RING_WIDTH_SHARE: f32 = 0.24;
const RING_MAX_SIZE: f32 = 58.0;
/// The time stands inside the ring only if it is this much narrower.
const RING_PADDING: f32 = 6.0;
const CROSS_SIZE_SHARE: f32 = 0.3;
const ONE_LINE_BELOW: f32 = 34.0;
/// A tile of this height has room to say in full what it waits for, on several lines.
const TALL_FROM: f32 = 76.0;
const TALL_RISE: f32 = 12.0;
const TALL_MOST_LINES: usize = 3;

/// These are the waits that have a tile.
#[derive(Clone, Copy, PartialEq)]
enum ClockKind {
    NodeGrace,
    Toleration,
    Confirmation,
    PodGc,
    ForceDetach,
    ProgressDeadline,
}

impl ClockKind {
    const ALL: [Self; 6] = [
        Self::NodeGrace,
        Self::Toleration,
        Self::Confirmation,
        Self::PodGc,
        Self::ForceDetach,
        Self::ProgressDeadline,
    ];

    fn wait(self) -> Wait {
        match self {
            Self::NodeGrace => Wait::NodeGrace,
            Self::Toleration => Wait::Toleration,
            Self::Confirmation => Wait::Confirmation,
            Self::PodGc => Wait::PodGc,
            Self::ForceDetach => Wait::ForceDetach,
            Self::ProgressDeadline => Wait::ProgressDeadline,
        }
    }

    fn subject(self) -> &'static str {
        match self {
            Self::NodeGrace => "Node grace",
            Self::Toleration => "Toleration",
            Self::Confirmation => "Terminating",
            Self::PodGc => "PodGC",
            Self::ForceDetach => "Force detach",
            Self::ProgressDeadline => "Deadline",
        }
    }

    /// Returns the wordings of its title.
    fn titles(self, is_running: bool) -> &'static [&'static str] {
        match self {
            Self::NodeGrace => &["Grace period", "Grace"],
            Self::Toleration => &["Toleration"],
            Self::Confirmation if is_running => &["No deadline"],
            Self::Confirmation => &["Terminating"],
            Self::PodGc => &["PodGC"],
            Self::ForceDetach => &["Force detach", "detach"],
            Self::ProgressDeadline => &["Rollout deadline", "deadline"],
        }
    }
}

/// This stands for all the clocks of one kind.
pub struct ClockTile<'a> {
    kind: ClockKind,
    state: ClockState<'a>,
}

#[derive(Clone, Copy)]
enum ClockState<'a> {
    NeverStarted,
    /// This many run, and this one ends first.
    Running {
        next: &'a Clock,
        count: usize,
    },
    /// The last one reached its deadline.
    RanOut,
    /// The last one was no longer needed.
    Stopped,
}

pub fn tiles<'a>(canvas: &Canvas<'a>) -> Vec<Tile<'a>> {
    let mut tiles = Vec::new();
    for kind in ClockKind::ALL {
        let state = state(canvas, kind);
        let is_named = canvas.names(kind.subject());
        let is_shown = match state {
            ClockState::Running { .. } => true,
            ClockState::RanOut | ClockState::Stopped => is_named,
            // The words of a beat may name a clock that only starts as the beat plays.
            ClockState::NeverStarted => is_named && canvas.has_arrived(),
        };
        if is_shown {
            tiles.push(Tile::Clock(ClockTile { kind, state }));
        }
    }
    tiles
}

fn state<'a>(canvas: &Canvas<'a>, kind: ClockKind) -> ClockState<'a> {
    let wait = kind.wait();
    let now = canvas.moment;
    let mut running = Vec::new();
    let mut last = None;
    for clock in canvas.trace.clocks.iter() {
        if clock.wait != wait || clock.started.time < Time::ZERO || clock.started.state > now.state
        {
            continue;
        }
        last = Some(clock);
        if clock.runs_at(now) && has_reason(canvas, kind, clock) {
            running.push(clock);
        }
    }
    if let Some(next) = running.iter().min_by_key(|clock| clock.deadline) {
        return ClockState::Running { next, count: running.len() };
    }
    let Some(last) = last else { return ClockState::NeverStarted };
    if last.ran_out() && last.deadline.is_some_and(|deadline| deadline <= now.time) {
        ClockState::RanOut
    } else {
        ClockState::Stopped
    }
}

/// An actor stops its clock a pass after the reason for it has gone, which the picture can't show.
fn has_reason(canvas: &Canvas, kind: ClockKind, clock: &Clock) -> bool {
    let pod = clock.about.pod.as_ref().and_then(|pod| canvas.cluster.current(pod));
    match kind {
        ClockKind::NodeGrace | ClockKind::ForceDetach => true,
        ClockKind::Toleration => pod.is_some_and(|pod| !pod.terminating),
        ClockKind::Confirmation => pod.is_some() && !is_being_collected(canvas, clock),
        ClockKind::PodGc => pod.is_some(),
        ClockKind::ProgressDeadline => is_rollout(canvas, clock),
    }
}

fn is_being_collected(canvas: &Canvas, clock: &Clock) -> bool {
    let mut collections = canvas.trace.clocks.iter().filter(|other| other.wait == Wait::PodGc);
    collections.any(|other| other.runs_at(canvas.moment) && other.about == clock.about)
}

/// A Deployment's first Pods have a deadline too, but that is no rollout.
fn is_rollout(canvas: &Canvas, clock: &Clock) -> bool {
    let Some(object) = clock.about.object else { return false };
    let deployment = canvas.cluster.deployments.get_in(&object.namespace, &object.name);
    deployment.and_then(|it| it.status.progress).is_some_and(|progress| progress.old > 0)
}

/// Returns the Pods of the Deployment whose deadline this is.
fn rollout_pods<'a>(canvas: &Canvas<'a>, clock: &Clock) -> Vec<&'a Pod> {
    canvas.pods().filter(|pod| pod.is_active() && pod.workload() == clock.about.object).collect()
}

impl<'a> ClockTile<'a> {
    /// Returns `None` for a wait that has no tile, and for a clock that is still to start.
    pub fn of(canvas: &Canvas<'a>, wait: Wait) -> Option<Self> {
        let kind = ClockKind::ALL.into_iter().find(|kind| kind.wait() == wait)?;
        let state = state(canvas, kind);
        if matches!(state, ClockState::NeverStarted) && !canvas.has_arrived() {
            return None;
        }
        Some(Self { kind, state })
    }

    pub fn is_running(&self) -> bool {
        matches!(self.state, ClockState::Running { .. })
    }

    pub fn description(&self, canvas: &Canvas) -> String {
        format!("{}: {}.", self.kind.titles(self.is_running())[0], self.wordings(canvas)[0])
    }

    pub fn subject(&self) -> &'static str {
        self.kind.subject()
    }

    /// Returns the Node where the thing that it waits for must happen.
    pub fn node(&self, canvas: &Canvas) -> Option<Name> {
        let ClockState::Running { next, .. } = self.state else { return None };
        if next.about.node.is_some() {
            return next.about.node;
        }
        rollout_pods(canvas, next).iter().find(|pod| !pod.ready)?.node_name
    }

    pub fn draw(&self, canvas: &mut Canvas, area: Rect) {
        let look = self.look();
        let ring_size = (area.h - RING_MARGINS)
            .max(INLINE_ICON_SIZE)
            .min(area.w * RING_WIDTH_SHARE)
            .min(RING_MAX_SIZE);
        canvas.part(&["dial", self.subject()]).lit_subject(self.subject(), look.tone);
        let TileContent { icon, mut upper, mut lower } =
            tile::draw_box(canvas, area, look, ring_size);
        let is_tall = area.h >= TALL_FROM;
        if area.h < ONE_LINE_BELOW {
            upper.room = upper.room.lowered(area.cy() - upper.room.cy());
            lower.take_all();
        } else if is_tall {
            upper.room = upper.room.raised(TALL_RISE);
            lower.room = lower.room.raised(TALL_RISE);
        }
        self.draw_face(canvas, icon, &mut upper, look.tone);

        let titles = self.kind.titles(self.is_running());
        if !upper.put(canvas, &titles[..1], Tone::Ink, Font::TITLE) {
            upper.put(canvas, titles, Tone::Ink, Font::BOLD);
        }
        let wordings = self.wordings(canvas);
        if !is_tall {
            lower.put(canvas, &text::borrowed(&wordings), look.tone, Font::PLAIN);
            return;
        }
        let mut line = lower.room;
        for words in text::wrap_first_that_fits(&wordings, Font::PLAIN, line.w, TALL_MOST_LINES) {
            canvas.text_in(line, &words, look.tone, Font::PLAIN);
            line = line.lowered(LINE_HEIGHT);
        }
    }

    /// Any other clock that runs out moves things on, but a rollout that does has failed.
    fn has_failed(&self) -> bool {
        self.kind == ClockKind::ProgressDeadline && matches!(self.state, ClockState::RanOut)
    }

    fn look(&self) -> Look {
        match self.state {
            ClockState::Running { next, .. } if next.deadline.is_some() => {
                Tone::Wait.with(Paint::TINT)
            }
            ClockState::Running { .. } => Look::BROKEN,
            _ if self.has_failed() => Look::TROUBLED_TILE,
            _ => Look::TILE,
        }
    }

    /// Draws the ring and what stands in it. A time that is too long for it goes in the title.
    fn draw_face(&self, canvas: &mut Canvas, ring: Rect, title: &mut Line, tone: Tone) {
        let countdown = match self.state {
            ClockState::Running { next, .. } => Countdown::of(next, canvas.moment.time),
            _ => None,
        };
        clock::draw_ring(canvas, ring, countdown.map_or(0.0, |countdown| countdown.share));

        if let Some(countdown) = countdown {
            let left = countdown.left.to_string();
            if text::width(&left, Font::BOLD) <= ring.w - RING_PADDING {
                canvas.text_in(ring, &left, tone, Font::BOLD.centred());
            } else {
                title.put(canvas, &[&format!("{left} left"), &left], tone, Font::BOLD.right());
            }
        } else if let ClockState::Running { .. } = self.state {
            canvas.text_in(ring, "∞", tone, Font::TITLE.centred());
        } else if self.has_failed() {
            let size = ring.w * CROSS_SIZE_SHARE;
            Mark::Cross.draw(canvas, ring.centred(size, size));
        } else if let ClockState::RanOut = self.state {
            canvas.text_in(ring, "0", tone, Font::BOLD.centred());
        } else {
            canvas.text_in(ring, "–", tone, Font::BOLD.centred());
        }
    }

    fn wordings(&self, canvas: &Canvas) -> Vec<String> {
        match self.state {
            ClockState::Running { next, count } => waits_for(canvas, self.kind, next, count),
            ClockState::NeverStarted => {
                text::owned(&["was never started", "never started", "not used"])
            }
            ClockState::RanOut if self.kind == ClockKind::PodGc => {
                text::owned(&["removed the Pod", "done"])
            }
            ClockState::RanOut => text::owned(&["its time is up", "time is up"]),
            ClockState::Stopped => text::owned(&["has stopped"]),
        }
    }
}

/// Returns the wordings for a clock that is the next to end of `count`.
fn waits_for(canvas: &Canvas, kind: ClockKind, clock: &Clock, count: usize) -> Vec<String> {
    let node = clock.about.node.unwrap_or_default();
    let pod = match &clock.about.pod {
        Some(pod) if count == 1 => pod.name.to_string(),
        _ => format!("{count} Pods"),
    };
    match kind {
        ClockKind::NodeGrace => vec![
            format!("waits to hear from {node}"),
            format!("{node} is silent"),
            "no heartbeat".into(),
        ],
        ClockKind::Toleration => vec![
            format!("{pod} may stay on {node} until this ends"),
            format!("then {pod} must go"),
            "then eviction".into(),
        ],
        ClockKind::Confirmation => vec![
            format!("only {node} can say that {pod} stopped"),
            format!("{pod} waits for {node}"),
            "Node is silent".into(),
        ],
        ClockKind::PodGc => vec![
            format!("the Pod collector will remove {pod}"),
            format!("removes {pod}"),
            "is coming".into(),
        ],
        ClockKind::ForceDetach if clock.deadline.is_none() => {
            text::owned(&["is switched off: no deadline", "is switched off", "off"])
        }
        ClockKind::ForceDetach => vec![
            format!("{node} keeps the disk until this ends"),
            "then the disk is taken".into(),
            "disk is held".into(),
        ],
        ClockKind::ProgressDeadline => rollout_waits_for(canvas, clock),
    }
}

fn rollout_waits_for(canvas: &Canvas, clock: &Clock) -> Vec<String> {
    let pods = rollout_pods(canvas, clock);
    if let Some(old) = pods.iter().find(|pod| pod.ready)
        && let Some(new) = pods.iter().find(|pod| !pod.ready)
    {
        return vec![
            format!("{} stays until {} is ready", old.name, new.name),
            format!("waits for {}", new.name),
            "waits for a Pod".into(),
        ];
    }
    text::owned(&["a rollout is under way", "rolling out", "rolling"])
}
