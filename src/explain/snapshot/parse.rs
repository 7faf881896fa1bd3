//! Text to objects, within limits.

use super::document::{Document, Item};

/// serde_json's own.
const JSON_DEPTH: usize = 127;
const YAML_DEPTH: usize = 64;
const ALIAS_EVENTS: usize = 100_000;

pub struct Broken {
    /// With the line.
    pub cause: String,
    /// Such input is refused, whether or not it was meant as a snapshot.
    pub past_limit: bool,
}

pub fn is_json(text: &str) -> bool {
    text.trim_start().starts_with(['{', '['])
}

pub fn items(text: &str) -> Result<Vec<Item>, Broken> {
    let text = unfenced(text);
    let documents = if is_json(text) { json(text)? } else { yaml(text)? };
    let all = documents.into_iter().map(|document| document.0).reduce(|mut all, more| {
        all.extend(more);
        all
    });
    Ok(all.unwrap_or_default())
}

/// Less the code fence that a chat or a ticket puts around it. Line numbers stay as they were.
fn unfenced(text: &str) -> &str {
    let inner = text.strip_prefix("```").and_then(|rest| rest.trim_end().strip_suffix("```"));
    inner.map_or(text, |inner| inner.trim_start_matches(char::is_alphabetic))
}

fn json(text: &str) -> Result<Vec<Document>, Broken> {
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

fn yaml(text: &str) -> Result<Vec<Document>, Broken> {
    parse_yaml(text).map_err(|error| {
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
            Some(_) => cause,
            None => format!("{cause} at line {}", failing_line(text, &cause)),
        };
        Broken { cause, past_limit }
    })
}

/// Size is no danger, as objects are read one by one. Aliases are, and kubectl writes none.
fn parse_yaml(text: &str) -> Result<Vec<Document>, serde_saphyr::Error> {
    let mut options = serde_saphyr::options! {
        with_snippet: false,
        strict_booleans: true,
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
fn failing_line(text: &str, cause: &str) -> usize {
    let mut line = 1;
    for document in text.split_inclusive("\n---") {
        if parse_yaml(document).is_err() {
            let value = cause.split('"').nth(1).map(|value| value.trim_end_matches('…'));
            let holds = |line: &str| value.is_some_and(|value| line.contains(value));
            return line + document.lines().position(holds).unwrap_or(0);
        }
        line += document.matches('\n').count();
    }
    1
}
