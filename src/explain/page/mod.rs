//! The page at `?view=explain`, as data. It runs in a worker, and `static/explain.js` shows it.

mod blocks;
mod form;
mod pictures;
mod tree;

use std::collections::BTreeMap;

use serde_json::Value;

use super::diagnosis::{Capacity, DriverSlots, Examination, Finding, Overview, PodReport};
use super::outline::{self, Block};
use super::snapshot::Inventory;
use super::{Input, Instant, Messages};
use crate::explain::order::Order;
use blocks::{draw, draw_all};
pub use form::form;
use tree::{El, button, el};

/// How many Nodes, or groups of Pods, are drawn at once.
const PER_PAGE: usize = 12;
const REASONS_PER_PAGE: usize = 50;

type Measure = fn(&Capacity) -> i64;

/// Each puts the highest first, and the rest in the order of fullness.
const SORTS: [(&str, Measure); 5] = [
    ("Fullest", |node| node.fullness),
    ("Slots", |node| node.slots.iter().map(DriverSlots::percent).max().unwrap_or(0)),
    ("CPU", |node| node.resources[0].percent()),
    ("Memory", |node| node.resources[1].percent()),
    ("Limits", |node| node.resources.iter().filter_map(|r| r.limits_percent()).max().unwrap_or(0)),
];

pub struct Session {
    subject: Subject,
    choices: Choices,
}

enum Subject {
    Messages(Messages),
    Snapshot { inventory: Box<Inventory>, overview: Box<Overview>, report: Option<Box<PodReport>> },
}

/// What the reader has set, by the name of its control.
#[derive(Default)]
struct Choices {
    values: BTreeMap<String, String>,
    latest: String,
}

impl Session {
    pub fn new(input: Input, now: Instant) -> Result<Self, String> {
        let subject = match input {
            Input::Messages(messages) => Subject::Messages(messages),
            Input::Snapshot(inventory) => {
                let overview = Box::new(Examination::new(&inventory, now, None).overview(None)?);
                Subject::Snapshot { inventory, overview, report: None }
            }
        };
        Ok(Self { subject, choices: Choices::default() })
    }

    pub fn choose(&mut self, name: &str, value: &str) -> Result<(), String> {
        if let Subject::Snapshot { inventory, overview, report } = &mut self.subject {
            let examine = || Examination::new(inventory, overview.basis.now, None);
            match name {
                "pod" if value.is_empty() => *report = None,
                "pod" => *report = Some(Box::new(examine().pod(value)?)),
                "fail" => overview.if_failed = examine().if_failed(Some(value))?,
                _ => {}
            }
        }
        let Choices { values, latest } = &mut self.choices;
        let (list, _) = name.split_once('-').unwrap_or(("verdicts", ""));
        values.remove(&format!("{list}-page"));
        values.insert(name.into(), value.into());
        *latest = name.into();
        Ok(())
    }

    pub fn view(&self) -> Value {
        let choices = &self.choices;
        let parts = match &self.subject {
            Subject::Messages(messages) => choices.messages(messages),
            Subject::Snapshot { report: Some(report), .. } => choices.pod(report),
            Subject::Snapshot { overview, .. } => choices.overview(overview),
        };
        el("div").children(parts).into()
    }
}

impl Choices {
    fn get(&self, name: &str) -> &str {
        self.values.get(name).map_or("", String::as_str)
    }

    /// The page is drawn anew after each choice, so the focus has to be put back.
    fn focused(&self, element: El, after: &[&str]) -> El {
        element.set_if(after.contains(&&*self.latest), "data-focus", "")
    }

    fn heading(&self, words: &str, after: &[&str]) -> El {
        self.focused(el("h2").set("tabindex", -1).text(words), after)
    }

    fn search(&self, name: &'static str, label: &str) -> El {
        let input =
            el("input").set("type", "search").set("name", name).set("value", self.get(name));
        el("label").child(el("span").text(label)).child(self.focused(input, &[name]))
    }

    fn finds(&self, name: &str, texts: &[&str]) -> bool {
        let wanted = self.get(name).trim().to_lowercase();
        wanted.is_empty() || texts.iter().any(|text| text.to_lowercase().contains(&wanted))
    }

    /// One page of a list, and the controls that turn it.
    fn page<'a, T>(&self, name: &'static str, all: &'a [T]) -> (&'a [T], Option<El>) {
        let last = all.len().saturating_sub(1) / PER_PAGE;
        let page = self.get(name).parse().unwrap_or(0).min(last);
        let (start, end) = (page * PER_PAGE, all.len().min((page + 1) * PER_PAGE));
        let turn = |to: usize, words| button(name, to, words).set_if(to == page, "disabled", "");
        let controls = el("div.controls").children([
            turn(page.saturating_sub(1), "Previous"),
            el("span").text(format!("{} to {end} of {}", start + 1, all.len())),
            turn(last.min(page + 1), "Next"),
        ]);
        (&all[start..end], (last > 0).then_some(controls))
    }

    fn messages(&self, messages: &Messages) -> Vec<El> {
        let most = self.get("reasons").parse().unwrap_or(REASONS_PER_PAGE);
        let mut parts = vec![self.heading("What the message says", &[""])];
        parts.extend(draw_all(&outline::messages(messages, most)));
        let rest = messages.reasons.len().saturating_sub(most);
        parts.extend((rest > 0).then(|| {
            button(
                "reasons",
                most + REASONS_PER_PAGE,
                format!("Show more of the other {rest} reasons"),
            )
        }));
        parts
    }

    fn pod(&self, report: &PodReport) -> Vec<El> {
        let back = el("p").child(button("pod", "", "Back to the whole snapshot"));
        let mut parts = vec![self.heading(self.get("pod"), &["pod"]), back];
        parts.extend(draw_all(&outline::pod(report)));
        if !report.nodes.is_empty() {
            let mut nodes = Vec::from_iter(&report.nodes);
            nodes.retain(|node| {
                let filters = node.failures.iter().map(|failed| failed.filter);
                self.finds("verdicts-find", &Vec::from_iter(filters.chain([&*node.node])))
            });
            let (shown, turner) = self.page("verdicts-page", &nodes);
            let (slots, tables): (Vec<_>, Vec<_>) = outline::verdicts(shown)
                .into_iter()
                .partition(|block| matches!(block, Block::Slots(..)));
            parts.push(
                self.heading(
                    "Every filter on every Node, the nearest miss first",
                    &["verdicts-page"],
                ),
            );
            parts.extend((report.nodes.len() > PER_PAGE).then(|| {
                el("div.controls").child(self.search("verdicts-find", "Filter by Node or filter"))
            }));
            parts.extend(draw_all(&tables));
            parts.push(el("div.nodes").children(draw_all(&slots)));
            parts.extend(turner);
        }
        parts.extend(draw_all(&outline::basis(&report.basis)));
        parts
    }

    fn overview(&self, overview: &Overview) -> Vec<El> {
        let mut parts = vec![
            self.heading(&outline::attention_heading(&overview.pods), &["", "pod", "pods-page"]),
        ];
        parts.push(el("div.soft").children(draw_all(&outline::basis(&overview.basis))));
        let found = overview.pods.iter().filter(|pod| {
            self.finds(
                "pods-find",
                &[&pod.pod, &pod.status, &pod.cause, pod.node.as_deref().unwrap_or_default()],
            )
        });
        let groups = outline::groups(found);
        let (shown, turner) = self.page("pods-page", &groups);
        if overview.pods.len() > 3 {
            parts.push(
                el("div.controls")
                    .child(self.search("pods-find", "Filter by Pod, Node, status or cause")),
            );
            parts.extend(groups.is_empty().then(|| el("p").text("No Pod matches.")));
        }
        parts.extend(shown.iter().map(|group| card(group)).chain(turner));
        parts.extend(self.capacity(overview));
        if let Some(failure) = &overview.if_failed {
            let failure =
                el("section").set("tabindex", -1).children(draw_all(&outline::failure(failure)));
            parts.push(self.focused(failure, &["fail"]));
        }
        parts
    }

    fn capacity(&self, overview: &Overview) -> Vec<El> {
        let mut counts = BTreeMap::<_, usize>::new();
        let groups = |node: &Capacity| {
            [node.zone.clone(), Some(outline::state(node).into())].into_iter().flatten()
        };
        overview
            .nodes
            .iter()
            .flat_map(groups)
            .for_each(|group| *counts.entry(group).or_default() += 1);
        let (sort, group) = (self.get("nodes-sort"), self.get("nodes-group"));
        let mut nodes = Vec::from_iter(&overview.nodes);
        nodes.retain(|node| {
            self.finds("nodes-find", &[&node.name])
                && (group.is_empty() || groups(node).any(|own| own == group))
        });
        if let Some((_, key)) = SORTS.iter().find(|(name, _)| *name == sort) {
            nodes.order_by(|node| -key(node));
        }
        let select = |name: &'static str, label: &str, options: Vec<(&str, String)>| {
            let option = |(value, words): (&str, String)| {
                el("option")
                    .set("value", value)
                    .set_if(value == self.get(name), "selected", "")
                    .text(words)
            };
            let select = el("select").set("name", name).children(options.into_iter().map(option));
            el("label").child(el("span").text(label)).child(self.focused(select, &[name]))
        };
        let all = [("", format!("All ({})", overview.nodes.len()))].into_iter();
        let controls = el("div.controls").children([
            select("nodes-sort", "Sort by", SORTS.map(|(name, _)| (name, name.into())).into()),
            select(
                "nodes-group",
                "Zone or status",
                all.chain(
                    counts.iter().map(|(name, count)| (&**name, format!("{name} ({count})"))),
                )
                .collect(),
            ),
            self.search("nodes-find", "Filter by name"),
        ]);
        let (shown, turner) = self.page("nodes-page", &nodes);
        let failing = overview.if_failed.as_ref().map(|failure| &failure.node);
        let cards = shown.iter().map(|node| pictures::node(node, Some(&node.name) == failing));
        let none = nodes.is_empty().then(|| el("p").text("No Node matches."));
        let parts =
            [self.heading("Capacity", &["nodes-page"]), controls, el("ul.nodes").children(cards)];
        parts.into_iter().chain(none).chain(turner).collect()
    }
}

/// The first Pod stands for its group.
fn card(group: &[&Finding]) -> El {
    let (first, others) = (group[0], &group[1..]);
    let title =
        el("h3").child(pictures::waiting_pod()).child(el("span").text(outline::title(first)));
    let likewise = (!others.is_empty()).then(|| {
        let names = super::advice::some_of(others.iter().map(|finding| &finding.pod));
        draw(&Block::Fact("Likewise", names))
    });
    let open = first
        .node
        .is_none()
        .then(|| el("p").child(button("pod", &first.pod, "Try it on every Node")));
    el("section.card")
        .child(title)
        .children(draw_all(&outline::finding(first)))
        .children(likewise)
        .children(open)
}
