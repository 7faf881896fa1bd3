//! What a Node's Pods request and what they really use, on one scale.

use model::cluster::{CPU, MEMORY, Node, Pod};

use super::verdict;
use crate::metrics::LINE_HEIGHT;
use crate::pods::{BYTES_PER_GIB, MILLICORES_PER_CPU};
use crate::{Canvas, Font, Look, Paint, Rect, Tone, pods, svg};

const ROW_MIN_HEIGHT: f32 = 13.0;
const ROW_HEIGHT: f32 = 36.0;
/// In less height than this for each, a track stands between its label and its figure.
const TRACKS_UNDER_WORDS_FROM: f32 = 29.0;
const TRACK_HEIGHT: f32 = 12.0;
const TIGHT_TRACK_HEIGHT: f32 = 7.0;
const TRACK_RADIUS: f32 = 3.0;
const TIGHT_LABEL_WIDTH: f32 = 65.0;
const FIGURE_WIDTH: f32 = 36.0;
const TIGHT_FIGURE_WIDTH: f32 = 35.0;
const GAP_BEFORE_TRACK: f32 = 1.0;
/// A request that does not fit sticks out of the track by this much.
const OVERHANG: f32 = 6.0;

#[derive(Clone, Copy, PartialEq)]
enum Measure {
    CpuRequested,
    CpuUsed,
    MemoryRequested,
}

impl Measure {
    fn subject_on(self, node: &Node) -> String {
        format!("{} {}", node.name, self.subject())
    }

    fn subject(self) -> &'static str {
        match self {
            Self::CpuRequested => "requests",
            Self::CpuUsed => "use",
            Self::MemoryRequested => "memory",
        }
    }

    fn wordings(self) -> [&'static str; 2] {
        match self {
            Self::CpuRequested => ["CPU requested", "CPU asked"],
            Self::CpuUsed => ["CPU really used", "CPU used"],
            Self::MemoryRequested => ["GiB requested", "GiB asked"],
        }
    }

    fn resource(self) -> &'static str {
        if self == Self::MemoryRequested { MEMORY } else { CPU }
    }

    fn unit(self) -> i64 {
        if self == Self::MemoryRequested { BYTES_PER_GIB } else { MILLICORES_PER_CPU }
    }

    fn of(self, pod: &Pod) -> i64 {
        match self {
            Self::CpuUsed if pod.ready => pod.spec.cpu_used,
            Self::CpuUsed => 0,
            Self::CpuRequested | Self::MemoryRequested => pod.spec.requests.get(self.resource()),
        }
    }
}

/// Returns the CPU that is requested, and any other measure that is named or has run short.
fn measures(canvas: &Canvas) -> Vec<Measure> {
    let cycle = pods::featured(canvas).and_then(|pod| verdict::cycle(canvas, pod));
    let verdicts = cycle.map_or(&[][..], |cycle| &cycle.decision.verdicts);
    let mut failures = verdicts.iter().filter_map(|verdict| verdict.refused.as_ref());
    let lacks_memory = failures.any(|failure| verdict::lacks(failure, MEMORY));

    let mut measures = vec![Measure::CpuRequested];
    if canvas.cluster.nodes.iter().any(|node| canvas.names(&Measure::CpuUsed.subject_on(node))) {
        measures.push(Measure::CpuUsed);
    }
    if lacks_memory {
        measures.push(Measure::MemoryRequested);
    }
    measures
}

pub fn height(canvas: &Canvas) -> f32 {
    measures(canvas).len() as f32 * ROW_HEIGHT
}

/// The request of the incoming Pod is laid after the others.
pub fn draw(canvas: &mut Canvas, area: Rect, node: &Node, incoming: Option<&Pod>) {
    let measures = measures(canvas);
    let count = ((area.h / ROW_MIN_HEIGHT) as usize).clamp(1, measures.len());
    let is_tight = area.h < TRACKS_UNDER_WORDS_FROM * count as f32;
    for (index, measure) in measures.into_iter().take(count).enumerate() {
        let row = MeasureRow::new(area.row(index, count, 0.0), is_tight);
        row.draw(canvas, measure, node, incoming);
    }
}

struct MeasureRow {
    line: Rect,
    label: Rect,
    track: Rect,
}

impl MeasureRow {
    fn new(area: Rect, is_tight: bool) -> Self {
        let line = area.with_height(LINE_HEIGHT);
        if is_tight {
            let after_label = line.trim_left(TIGHT_LABEL_WIDTH + GAP_BEFORE_TRACK);
            let track = after_label.trim_right(TIGHT_FIGURE_WIDTH).middle_strip(TIGHT_TRACK_HEIGHT);
            return Self { line, label: line.with_width(TIGHT_LABEL_WIDTH), track };
        }
        let track = line.lowered(LINE_HEIGHT + GAP_BEFORE_TRACK).with_height(TRACK_HEIGHT);
        Self { line, label: line.trim_right(FIGURE_WIDTH), track }
    }

    fn draw(&self, canvas: &mut Canvas, measure: Measure, node: &Node, incoming: Option<&Pod>) {
        let name = node.name.as_str();
        let allocatable = node.allocatable.get(measure.resource()).max(1);
        let amount = report::total(canvas.cluster, node, |pod| measure.of(pod));
        let tone = if measure == Measure::CpuUsed { Tone::Soft } else { Tone::Pod };
        canvas.part(&[measure.subject(), name]);
        canvas.subject(&measure.subject_on(node), tone, &[name]);

        let tenths = amount * 10 / measure.unit();
        let figure =
            format!("{}/{}", svg::number(tenths as f32 / 10.0), allocatable / measure.unit());
        canvas.label(self.label, &measure.wordings(), Tone::Soft, Font::PLAIN);
        canvas.label(self.line, &[&figure], Tone::Ink, Font::PLAIN.right());

        let filled = self.track.with_width(self.width_of(amount, allocatable));
        canvas.frame(self.track, TRACK_RADIUS, Look::TRACK);
        canvas.rounded(filled, TRACK_RADIUS, tone.with(Paint::SOLID));

        let wanted = incoming.map_or(0, |pod| measure.of(pod));
        if wanted <= 0 || measure == Measure::CpuUsed {
            return;
        }
        let width = self.width_of(amount + wanted, allocatable) - filled.w;
        let request = Rect { x: filled.right(), w: width, ..self.track };
        if amount + wanted > allocatable {
            let sticking_out = request.with_width(width + OVERHANG);
            canvas.rounded(sticking_out, TRACK_RADIUS, Look::BROKEN);
        } else {
            canvas.rounded(request, TRACK_RADIUS, Tone::Wait.with(Paint::TINT));
        }
    }

    fn width_of(&self, amount: i64, allocatable: i64) -> f32 {
        self.track.w * amount.min(allocatable) as f32 / allocatable as f32
    }
}
