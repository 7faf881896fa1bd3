//! Text to objects, within limits.

use std::borrow::Cow;

use model::phrases::excerpt;
use serde::de::{Deserialize, DeserializeOwned, DeserializeSeed, Deserializer};
use serde_json::{Map, Value};
use serde_saphyr::{DuplicateKeyPolicy, MergeKeyPolicy, NonFiniteFloatPolicy};

use super::field::{Field, Reader};

/// serde_json's own.
const JSON_DEPTH: usize = 127;
const YAML_DEPTH: usize = 64;
const ALIAS_EVENTS: usize = 100_000;
/// How far down JSON is looked for, below lines that are not.
const MOST_STRAY_LINES: usize = 50;

pub struct Broken {
    /// With the line.
    pub cause: String,
    /// Such input is refused, whether or not it was meant as a snapshot.
    pub past_limit: bool,
}

/// KYAML starts with a brace too, but doesn't quote its keys.
pub fn is_json(text: &str) -> bool {
    let text = text.trim_start();
    let is_kyaml = |rest: &str| rest.trim_start().starts_with(char::is_alphabetic);
    text.starts_with('[') || text.strip_prefix('{').is_some_and(|rest| !is_kyaml(rest))
}

/// JSON is YAML too, so documents of JSON with `---` between them are left to that parser.
pub fn documents<T: DeserializeOwned>(text: &str) -> Result<Vec<T>, Broken> {
    let text = bare(text);
    let as_yaml = || yaml(&text, DuplicateKeyPolicy::Error, MergeKeyPolicy::Merge);
    if !is_json(&text) {
        return as_yaml();
    }
    json(&text).or_else(|broken| if text.contains("\n---") { as_yaml() } else { Err(broken) })
}

/// A manifest as kubectl's YAML gives it, where a `<<` overrides the keys above it.
struct Merged(Value);

impl<'de> Deserialize<'de> for Merged {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Reader::WHOLE.deserialize(deserializer).map(|field| Self(merged(&field)))
    }
}

fn merged(field: &Field) -> Value {
    match field {
        Field::List(items) => items.iter().map(merged).collect(),
        Field::Map(entries) => {
            let mut map = Map::new();
            for (key, value) in entries {
                match merged(value) {
                    Value::Object(more) if key == "<<" => map.extend(more),
                    // Of several maps, the first wins.
                    Value::Array(maps) if key == "<<" => {
                        map.extend(
                            maps.iter().rev().filter_map(Value::as_object).flat_map(Map::clone),
                        );
                    }
                    value => drop(map.insert(key.to_string(), value)),
                }
            }
            map.into()
        }
        scalar => scalar.into(),
    }
}

pub(super) fn manifests(text: &str, twice: DuplicateKeyPolicy) -> Result<Vec<Value>, Broken> {
    let documents: Vec<Merged> = yaml(text, twice, MergeKeyPolicy::AsOrdinary)?;
    Ok(documents.into_iter().map(|document| document.0).collect())
}

/// The documents alone, on the lines where they were.
pub(super) fn bare(text: &str) -> Cow<'_, str> {
    without_logs(unframed(text))
}

/// The text of `kubectl patch -p`, which may be YAML.
pub(super) fn patch(text: &str) -> Result<Value, String> {
    let documents = json(text).or_else(|as_json| {
        manifests(text, DuplicateKeyPolicy::Error).map_err(|as_yaml| {
            let broken = if is_json(text) { as_json } else { as_yaml };
            format!("the patch can't be read: {}", broken.cause)
        })
    })?;
    Ok(documents.into_iter().next().unwrap_or_default())
}

/// Less the code fence that a chat or a ticket puts around it, and the line on which the command
/// was typed. Line numbers stay as they were.
fn unframed(text: &str) -> &str {
    let inner = text.strip_prefix("```").and_then(|rest| rest.trim_end().strip_suffix("```"));
    let text = inner.map_or(text, |inner| inner.trim_start_matches(char::is_alphabetic));
    let first = text.trim_start().lines().next().unwrap_or_default();
    let is_typed =
        first.split_whitespace().take(4).any(|word| word == "kubectl") && !is_json(first);
    if is_typed { &text.trim_start()[first.len()..] } else { text }
}

/// Less the containers' logs that `kubectl cluster-info dump` prints between its lists. Line
/// numbers stay as they were.
fn without_logs(text: &str) -> Cow<'_, str> {
    const START: &str = "\n==== START logs for container ";
    const END: &str = "==== END logs for container ";
    const LAST_LINE: &str = "Cluster info dumped to standard output";
    let text = text.trim_end().strip_suffix(LAST_LINE).unwrap_or(text);
    if !text.contains(START) {
        return text.into();
    }
    let (mut kept, mut in_log) = (String::new(), false);
    for line in text.lines() {
        in_log |= line.starts_with(&START[1..]);
        kept.extend([if in_log { "" } else { line }, "\n"]);
        // A log need not end its last line.
        in_log &= !line.contains(END);
    }
    kept.into()
}

pub(super) fn json<T: DeserializeOwned>(text: &str) -> Result<Vec<T>, Broken> {
    let documents = serde_json::Deserializer::from_str(text).into_iter();
    documents.collect::<Result<_, _>>().map_err(|error: serde_json::Error| {
        let past_limit = error.to_string().starts_with("recursion limit");
        let hint = match error.is_eof() {
            true => ". It seems to be cut off".into(),
            false if past_limit => format!(". The limit is {JSON_DEPTH} levels of nesting"),
            false => String::new(),
        };
        Broken { cause: format!("{error}{hint}"), past_limit }
    })
}

/// kubectl's warnings land above its JSON when standard error goes to the same file.
fn stray_line(text: &str) -> Option<Broken> {
    let lines: Vec<_> = text.lines().take(MOST_STRAY_LINES).collect();
    let start = lines.iter().position(|line| line.starts_with('{') || line.starts_with("---"))?;
    let is_stray = |line: &&str| !line.trim().is_empty() && !line.starts_with('#');
    let stray = lines[..start].iter().position(is_stray)?;
    if lines[start].trim_end() != "{" && !lines[start].starts_with("{\"") {
        return None;
    }
    let cause = format!(
        "{} at line {} is not part of the JSON below it. Take it out",
        excerpt(lines[stray]),
        stray + 1
    );
    Some(Broken { cause, past_limit: false })
}

fn yaml<T: DeserializeOwned>(
    text: &str,
    twice: DuplicateKeyPolicy,
    merges: MergeKeyPolicy,
) -> Result<Vec<T>, Broken> {
    parse_yaml(text, twice, merges).map_err(|error| {
        if let Some(broken) = stray_line(text) {
            return broken;
        }
        let cause = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
        // An alias wraps the error that it met, and keeps only its words.
        let words = error.to_string();
        let limits = ["budget breached", "limit exceeded", "limit reached", "recursion limit"];
        let past_limit = limits.iter().any(|limit| words.contains(limit));
        let cause = match error.location() {
            _ if past_limit => format!(
                "{cause}. The limits are {YAML_DEPTH} levels of nesting, and {ALIAS_EVENTS} \
                 parser events from aliases"
            ),
            Some(_) if cause.starts_with("unclosed") => format!("{cause}. It seems to be cut off"),
            Some(_) => cause,
            None => format!("{cause} at line {}", failing_line::<T>(text, &cause)),
        };
        Broken { cause, past_limit }
    })
}

/// Size is no danger, as objects are read one by one. Aliases are, and kubectl writes none.
fn parse_yaml<T: DeserializeOwned>(
    text: &str,
    twice: DuplicateKeyPolicy,
    merges: MergeKeyPolicy,
) -> Result<Vec<T>, serde_saphyr::Error> {
    let mut options = serde_saphyr::options! {
        with_snippet: false,
        strict_booleans: true,
        duplicate_keys: twice,
        merge_keys: merges,
        // kubectl reads YAML 1.1, where `0644` is octal.
        legacy_octal_numbers: true,
        // A commit's short hash can look like 1234e567.
        non_finite_float_policy: NonFiniteFloatPolicy::AsString,
        budget: serde_saphyr::budget! {
            max_depth: YAML_DEPTH,
            max_events: usize::MAX,
            max_nodes: usize::MAX,
            max_documents: usize::MAX,
            max_total_scalar_bytes: usize::MAX,
        },
    };
    options.alias_limits.max_total_replayed_events = ALIAS_EVENTS;
    serde_saphyr::from_multiple_with_options(text, options)
}

/// The parser gives no place for an error in a document as a whole. So this finds the document, and
/// in it the value that the cause quotes.
fn failing_line<T: DeserializeOwned>(text: &str, cause: &str) -> usize {
    let mut line = 1;
    for document in text.split_inclusive("\n---") {
        if parse_yaml::<T>(document, DuplicateKeyPolicy::Error, MergeKeyPolicy::Merge).is_err() {
            let value = cause.split('"').nth(1).map(|value| value.trim_end_matches('…'));
            let holds = |line: &str| value.is_some_and(|value| line.contains(value));
            return line + document.lines().position(holds).unwrap_or(0);
        }
        line += document.matches('\n').count();
    }
    1
}
