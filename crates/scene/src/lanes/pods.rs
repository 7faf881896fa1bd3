//! A lane of time for each Pod that matters, with a mark where each command ran.

use model::cluster::{Name, Pod, Time};
use model::sim::{Change, What};

use crate::parts::{self, Line};
use crate::pods::{self, Look};
use crate::{Canvas, Form, Rect, Tone, rect, text};

const MARKS: f32 = 15.0;
const LOWEST: f32 = 18.0;

/// A time in which a Pod's lane says one thing.
struct Spell {
    from: Time,
    /// `None` while no Pod has the name.
    said: Option<(Name, Look)>,
}

fn is_since_zero(change: &&Change) -> bool {
    change.at.time >= Time::ZERO && change.about.pod.is_some()
}

/// The Pods that something has befallen by now, and the others of their workloads. One lane
/// serves each Pod that bears its name.
fn cast<'a>(c: &Canvas<'a>) -> Vec<&'a Pod> {
    let changes = c.trace.changes.iter().filter(is_since_zero);
    let owners: Vec<_> =
        changes.clone().filter_map(|it| it.about.pod.as_ref()?.workload()).collect();
    let past = changes.filter(|change| change.at.state <= c.moment.state);
    let is_kin = |pod: &&Pod| {
        owners.is_empty()
            || pods::is_followed(c, pod)
            || pod.workload().is_some_and(|it| owners.contains(&it))
    };
    let present = c.state.cluster.pods.iter().map(|pod| &**pod).filter(is_kin);
    let mut cast: Vec<_> = present.chain(past.filter_map(|it| it.about.pod.as_deref())).collect();
    cast.sort_by_key(|pod| (pod.namespace.as_str(), pod.name.as_str()));
    cast.dedup_by_key(|pod| (pod.namespace, pod.name));
    cast
}

fn spells(c: &Canvas, of: &Pod, start: Time) -> Vec<Spell> {
    let mut spells: Vec<Spell> = Vec::new();
    let first = c.trace.at(Time(-1)).state.min(c.moment.state);
    for state in &c.trace.states[first..=c.moment.state] {
        let said =
            state.cluster.pods.get_in(&of.namespace, &of.name).map(|pod| match pod.node_name {
                Some(node) if state.serves(pod) => (node, (Tone::Pod, "tint")),
                _ if pod.terminating || pod.is_finished() => {
                    (pod.shown_status().into(), (Tone::Soft, "tint"))
                }
                _ if pod.status() == "Running" => {
                    ("not serving".into(), (Tone::Wait, "tint dashed"))
                }
                _ => (pod.status().into(), (Tone::Wait, "tint dashed")),
            });
        let from = if state.time < Time::ZERO { start } else { state.time };
        spells.pop_if(|last| last.from == from);
        if spells.last().is_none_or(|last| last.said != said) {
            spells.push(Spell { from, said });
        }
    }
    spells
}

pub fn draw(c: &mut Canvas, area: Rect) {
    let all = cast(c);
    let (total, most) = (all.len(), ((area.h - MARKS) / LOWEST) as usize);
    let rank = |pod: &&Pod| {
        c.state.cluster.current(pod).map_or(pods::Rank::Involved, |it| pods::rank(c, it))
    };
    let cast = parts::best(all, most, rank);
    let widest = cast.iter().map(|pod| text::width(&pod.name, "bold")).fold(0.0, f32::max);
    let indent = widest.min(area.w * 0.25) + 10.0;
    let tracks = rect(area.x + indent, area.y + MARKS, area.w - indent, area.h - MARKS);

    // Routine retries go on long after the last thing that is worth seeing.
    let mut notable = c.trace.changes.iter().filter(|it| it.what != What::PodUnschedulable);
    let last = notable.rfind(|it| it.about.pod.is_some() || it.about.command.is_some());
    let length = last.map_or(Time::ZERO, |change| change.at.time) + Time::seconds(10);
    let now = c.moment.time.max(Time::ZERO);
    // A lane starts a little before time zero, to show how things stood.
    let start = Time(-length.max(now).0 / 9);
    let scale = (length.max(now) - start).0 as f32 * 1.04;
    // The present has a little width, so that what has just begun can be seen.
    let x = |time: Time| tracks.x + (tracks.w - 8.0) * (time - start).0 as f32 / scale;
    let present = x(now) + 8.0;

    for (index, pod) in cast.iter().enumerate() {
        let lane = tracks.cell(index, most, 1, 2.0);
        c.part(&["lane", &pod.namespace, &pod.name]).subject("lanes", Tone::Ink, &[&pod.name]);
        Line(Rect { x: area.x + 2.0, w: indent - 8.0, ..lane }).name(c, &pod.name, 0.0, "bold");
        let ahead = rect(present + 4.0, lane.cy(), lane.right() - present - 4.0, 0.0);
        c.shape(Form::Step, ahead, Tone::Soft, "rail dotted");
        let spells = spells(c, pod, start);
        for (index, spell) in spells.iter().enumerate() {
            let Some((words, (tone, style))) = spell.said else { continue };
            let end = spells.get(index + 1).map_or(present, |next| x(next.from) - 1.5);
            let bar = Rect { x: x(spell.from), w: (end - x(spell.from)).max(1.5), ..lane };
            c.part(&["spell", &pod.namespace, &pod.name, &index.to_string()]);
            c.detail(&["lanes", &pod.name]).rounded(bar, 4.0, tone, style);
            let short = words.strip_prefix("Container").unwrap_or(&words);
            Line(bar.inset(5.0, 0.0)).put(c, &[&words, short], tone, "");
        }
    }
    let mut line = Line(Rect { h: MARKS, ..area });
    if total > cast.len() {
        let words = format!("{} of {total} lanes", cast.len());
        line.put(c.part(&["other lanes"]), &[&words], Tone::Soft, "end");
    }
    let bottom = tracks.y + tracks.h * cast.len() as f32 / most as f32;
    marks(c, line.0, bottom, x);
}

/// The newest has first call on the room for words.
fn marks(c: &mut Canvas, mut line: Rect, bottom: f32, x: impl Fn(Time) -> f32) {
    for (index, command) in c.trace.commands.iter().enumerate().rev() {
        if command.started.time < Time::ZERO || command.started.state > c.moment.state {
            continue;
        }
        let at = x(command.started.time);
        // It stops short of words that are already there.
        let top = if at > line.right() { line.bottom() } else { line.y + 3.0 };
        let mark = rect(at, top, 0.0, bottom - top);
        c.part(&["mark", &index.to_string()]).shape(Form::Link, mark, Tone::Soft, "stroke hair");
        let words: Vec<_> = command
            .text
            .trim_start_matches("kubectl ")
            .split(' ')
            .take_while(|it| !it.starts_with('-'))
            .collect();
        let wordings = [&words.join(" ")[..], words.first().unwrap_or(&"")];
        Line(Rect { x: at + 4.0, w: line.right() - at - 4.0, ..line }).put(
            c,
            &wordings,
            Tone::Soft,
            "",
        );
        line.w = line.w.min(at - 3.0 - line.x);
    }
}
