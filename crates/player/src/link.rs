//! Link format 1, which `docs/links.md` describes. What it has once accepted, it always must.

use std::rc::Rc;

use model::cluster::Time;
use model::phrases::excerpt;
use percent_encoding::percent_decode_str;
use stories::{STEPS, Script, Settings, Story, parse_seconds, released_run, story};

use super::replay::{MAX_COMMAND, MAX_MOVES};
use super::sandbox::MAX_TIME;
use super::{Move, Query, TimedMove, Verb};

/// Far more than a step has, as a link may come from a release that tells it in more.
const MAX_BEATS: usize = 99;

/// What a player plays.
#[derive(Clone)]
pub enum Source {
    Story(&'static Story),
    /// A scenario file. No address holds one, so a link to it serves only within the player.
    File(Rc<Script>),
}

impl Source {
    pub fn story(&self) -> Option<&'static Story> {
        match self {
            Self::Story(story) => Some(story),
            Self::File(_) => None,
        }
    }

    fn id(&self) -> &'static str {
        self.story().map_or("", |story| story.id)
    }
}

#[derive(Clone)]
pub struct Link {
    pub source: Source,
    pub settings: Settings,
    /// From 0, as is the beat within it.
    pub step: usize,
    pub beat: usize,
    /// Into the beat's motion, if that had not ended.
    pub ms: Option<i32>,
    pub takeover: Option<Takeover>,
    /// Which of the step's runs was taken over, where the beat would name another.
    pub run: Option<usize>,
}

impl PartialEq for Link {
    fn eq(&self, other: &Self) -> bool {
        (self.source.id(), &self.settings, self.step, self.beat, self.ms, &self.takeover)
            == (
                other.source.id(),
                &other.settings,
                other.step,
                other.beat,
                other.ms,
                &other.takeover,
            )
            && self.run == other.run
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Takeover {
    pub from: Time,
    pub moves: Vec<TimedMove>,
    pub at: Time,
    pub goal: Option<usize>,
}

/// From a step's number to its index.
pub fn parse_step(text: &str) -> Result<usize, String> {
    parse_step_among(text, STEPS)
}

pub fn parse_step_among(text: &str, count: usize) -> Result<usize, String> {
    ordinal("step", text, count)
}

fn ordinal(noun: &str, text: &str, most: usize) -> Result<usize, String> {
    match text.trim().parse::<i32>() {
        Ok(number) if (1..=most as i32).contains(&number) => Ok(number as usize - 1),
        _ => Err(format!("There is no {noun} {}. The {noun}s are 1 to {most}.", excerpt(text))),
    }
}

fn time(name: &str, text: &str) -> Result<Time, String> {
    let most = MAX_TIME.as_seconds();
    let seconds = parse_seconds(text, most);
    seconds.map(Time::seconds).ok_or_else(|| {
        format!("{name} can't be {}. It must be a time from 0 to {most} seconds.", excerpt(text))
    })
}

impl Link {
    pub fn to(story: &'static Story) -> Self {
        Self::start_of(Source::Story(story))
    }

    pub fn start_of(source: Source) -> Self {
        let settings = Settings::defaults(source.story().map_or(&[], |story| story.settings));
        Self { source, settings, step: 0, beat: 0, ms: None, takeover: None, run: None }
    }

    /// From an address, which may have passed through other sites.
    pub fn parse(text: &str) -> Result<Self, String> {
        Self::from_query(&Query::parse(text)?.without_foreign())
    }

    pub fn from_query(query: &Query) -> Result<Self, String> {
        let get = |name| query.get(name).map(str::trim);
        if let Some(format) = get("format").filter(|format| *format != "1") {
            return Err(format!(
                "This link is in format {}, and this Stuckpod reads format 1.",
                excerpt(format)
            ));
        }
        let story = story(get("story").unwrap_or_default())?;
        let mut link = Self::to(story);
        for (name, value) in query.iter() {
            match name {
                "story" | "format" | "embed" => {}
                "step" => link.step = parse_step(value)?,
                "beat" => link.beat = ordinal("beat", value, MAX_BEATS)?,
                "from-run" => link.run = Some(ordinal("run", value, MAX_BEATS)?),
                "ms" => match value.parse() {
                    Ok(ms @ 0..) => link.ms = Some(ms),
                    _ => {
                        return Err(format!(
                            "ms can't be {}. It must be a whole number.",
                            excerpt(value)
                        ));
                    }
                },
                "from" | "do" | "at" | "goal" => {
                    link.takeover.get_or_insert_default().set(name, value, story)?
                }
                _ => link.settings.set(name, value).map_err(|error| error.to_string())?,
            }
        }
        if let Some(takeover) = &mut link.takeover {
            takeover.check_order()?;
            if get("at").is_none() {
                takeover.at = takeover.moves.last().map_or(takeover.from, |last| last.time);
            }
        }
        Ok(link)
    }

    /// The beat of the script to open on. A later release may tell a step in other beats, so this
    /// is the nearest that there is, and for a run of the reader's the nearest that shows that run.
    pub(super) fn beat_in(&self, script: &Script) -> usize {
        let beats = script.step(self.step);
        let nearest = beats.start + self.beat.min(beats.len() - 1);
        let forks = self.takeover.as_ref().is_some_and(|takeover| takeover.goal.is_none());
        let run = self.run.or(released_run(self.source.id(), self.step, self.beat));
        let showing = beats.filter(|beat| forks && Some(script.run_of(*beat)) == run);
        showing.min_by_key(|beat| beat.abs_diff(nearest)).unwrap_or(nearest)
    }

    /// Without the `?`.
    pub fn query(&self) -> String {
        let mut query = Query::default();
        query.push("story", self.source.id());
        query.push("step", &(self.step + 1).to_string());
        if self.beat > 0 {
            query.push("beat", &(self.beat + 1).to_string());
        }
        if let Some(ms) = self.ms {
            query.push("ms", &ms.to_string());
        }
        for (name, value) in self.settings.changed() {
            query.push(name, value);
        }
        if let Some(takeover) = &self.takeover {
            match takeover.goal {
                Some(goal) => query.push("goal", &(goal + 1).to_string()),
                None => query.push("from", &takeover.from.as_seconds().to_string()),
            }
            if let Some(run) = self.run {
                query.push("from-run", &(run + 1).to_string());
            }
            if !takeover.moves.is_empty() {
                let moves: Vec<_> = takeover.moves.iter().map(TimedMove::in_link).collect();
                query.push("do", &moves.join(","));
            }
            query.push("at", &takeover.at.as_seconds().to_string());
        }
        query.encode()
    }
}

impl Takeover {
    fn set(&mut self, name: &str, value: &str, story: &Story) -> Result<(), String> {
        match name {
            "from" => self.from = time(name, value)?,
            "at" => self.at = time(name, value)?,
            "goal" => self.goal = Some(ordinal("goal", value, story.goals.len())?),
            _ => {
                let items = value.split(',').filter(|item| !item.is_empty());
                if items.clone().count() > MAX_MOVES {
                    return Err(format!(
                        "This link has {} actions. The limit is {MAX_MOVES}.",
                        items.count()
                    ));
                }
                self.moves = items.map(Self::parse_move).collect::<Result<_, _>>()?;
            }
        }
        Ok(())
    }

    fn check_order(&self) -> Result<(), String> {
        if self.goal.is_some() && self.from != Time::ZERO {
            return Err("A goal starts at time 0, so it can't be given with from.".into());
        }
        let mut latest = self.from;
        for made in &self.moves {
            if made.time < latest {
                return Err(format!(
                    "The action {} is out of order: it comes after time {}.",
                    made.in_link(),
                    latest.as_seconds()
                ));
            }
            latest = made.time;
        }
        Ok(())
    }

    fn parse_move(item: &str) -> Result<TimedMove, String> {
        let mut parts = item.trim().splitn(3, ':');
        let mut next = || parts.next().unwrap_or_default();
        let (time, verb, target) = (time("An action's time", next()), next(), next());
        let Some(verb) = Verb::all().find(|known| known.name() == verb) else {
            return Err(format!(
                "The action {} is not SECONDS:VERB:NAME. The verbs are {}.",
                excerpt(item),
                Verb::all().map(Verb::name).collect::<Vec<_>>().join(", ")
            ));
        };
        let target = &*percent_decode_str(target).decode_utf8_lossy();
        let (longest, needs) = match verb {
            Verb::Run => (MAX_COMMAND, format!("needs a command of up to {MAX_COMMAND} bytes")),
            _ if verb.creates() => (0, "takes no name".into()),
            _ => (63, "needs the name of its object".into()),
        };
        if verb.creates() != target.is_empty() || target.len() > longest {
            return Err(format!("The action {} {needs}.", excerpt(item)));
        }
        Ok(TimedMove { time: time?, action: Move::new(verb, target) })
    }
}
