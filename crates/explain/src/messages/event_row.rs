//! The columns of an event's row, in `kubectl describe`, `get events` and `events`.

use model::cluster::Name;

use super::mentions::name;
use super::paste::Object;
use crate::kinds::Kind;

pub struct EventRow {
    pub warning: bool,
    pub reason: Name,
    /// Seconds since it was last seen.
    pub age: Option<i64>,
    /// Which `kubectl describe` leaves out.
    pub object: Option<Object>,
}

/// Of an age such as `5m35s`. The inner `None` is kubectl's `<unknown>`.
pub fn age(word: &str) -> Option<Option<i64>> {
    match word {
        "<unknown>" => return Some(None),
        "<invalid>" => return Some(Some(0)),
        _ => {}
    }
    let part = |part: &str| {
        let (number, unit) = part.split_at_checked(part.len() - 1)?;
        let units = [("s", 1), ("m", 60), ("h", 3600), ("d", 86_400), ("y", 365 * 86_400)];
        let (_, seconds) = units.into_iter().find(|(letter, _)| *letter == unit)?;
        Some(i64::from(number.parse::<u16>().ok()?) * seconds)
    };
    word.split_inclusive(char::is_alphabetic).map(part).sum::<Option<_>>().map(Some)
}

fn columns(text: &str) -> impl Iterator<Item = &str> {
    text.split_whitespace().filter(|word| *word != "|")
}

impl EventRow {
    /// Each with where its `Warning` or `Normal` starts. A flattened paste has several in a line.
    pub fn all_in(line: &str) -> Vec<(usize, Self)> {
        let types = line.match_indices("Warning").chain(line.match_indices("Normal"));
        let mut starts: Vec<_> = types.map(|(at, _)| at).collect();
        starts.retain(|at| line[..*at].chars().next_back().is_none_or(|c| !c.is_alphanumeric()));
        starts.sort_unstable();
        let row = |(index, at): (usize, &usize)| {
            let end = starts.get(index + 1).copied().unwrap_or(line.len());
            let before = if index == 0 { &line[..*at] } else { "" };
            Some((*at, Self::parse(before, &line[*at..end])?))
        };
        starts.iter().enumerate().filter_map(row).collect()
    }

    /// An application can print "Warning Disk full" too, so a row needs an age or a known reason.
    fn parse(before: &str, text: &str) -> Option<Self> {
        let mut words = columns(text);
        let warning = match words.next()? {
            "Warning" => true,
            "Normal" => false,
            _ => return None,
        };
        let reason = words.next().filter(|word| word.starts_with(char::is_uppercase))?;
        let third = words.next().unwrap_or_default();
        let leading: Vec<_> = columns(before).take(2).collect();
        let own_age = Some(third).filter(|word| !word.is_empty()).and_then(age);
        let age = own_age.or_else(|| leading.iter().filter_map(|word| age(word)).min());
        let namespace = match leading[..] {
            [first, second] if self::age(first).is_none() && self::age(second).is_some() => {
                name(first)
            }
            _ => None,
        };
        let object = third.split_once('/').and_then(|(kind, own)| {
            let kind = Some(kind).filter(|kind| kind.chars().all(|c| c.is_ascii_alphabetic()))?;
            Some(Object::new(kind, namespace, name(own)?))
        });
        let is_known =
            || Kind::knows(reason) || matches!(reason, "Failed" | "BackOff" | "Scheduled");
        (age.is_some() || third == "kubelet" || is_known()).then(|| Self {
            warning,
            reason: reason.into(),
            age: age.flatten(),
            object,
        })
    }
}
