//! A text with the values of its Secrets taken out, and all else as it was typed.

use std::ops::Range;

use serde_json::{Map, Value};
use serde_saphyr::granit_parser::{Event, Parser, StructureStyle};

const DATA: [&str; 2] = ["data", "stringData"];
/// It holds the whole Secret again.
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// A value of the text, with where it ends.
#[derive(Default)]
struct Node {
    text: String,
    end: usize,
    /// A list's items, or a map's keys and values in turn.
    children: Vec<Node>,
    is_map: bool,
}

impl Node {
    fn entries(&self) -> impl Iterator<Item = (&Node, &Node)> {
        let pairs = if self.is_map { &self.children[..] } else { &[] };
        pairs.chunks_exact(2).map(|pair| (&pair[0], &pair[1]))
    }

    fn get(&self, wanted: &str) -> Option<(&Node, &Node)> {
        self.entries().find(|(key, _)| key.text == wanted)
    }

    fn is_blank(&self) -> bool {
        self.text.is_empty()
            && self.entries().all(|(_, value)| value.is_blank())
            && (self.is_map || self.children.is_empty())
    }
}

/// `None` if it has no such value.
pub fn without_secret_values(text: &str) -> Option<String> {
    let mut kept = String::new();
    for document in text.split_inclusive("\n---") {
        let body = document.strip_suffix("---").unwrap_or(document);
        kept += &without_values(body);
        kept += &document[body.len()..];
    }
    if kept == text { None } else { Some(kept) }
}

fn names_a_secret(document: &str) -> bool {
    let is_secret = |rest: &str| {
        let value = rest.trim_start_matches(['"', '\'', ':', ' ', '\t']);
        value.get(.."secret".len()).is_some_and(|word| word.eq_ignore_ascii_case("secret"))
    };
    document.split("kind").skip(1).any(is_secret)
}

fn without_values(document: &str) -> String {
    if !names_a_secret(document) {
        return document.into();
    }
    let Some(root) = parse(document) else {
        // While it is being typed, there is no telling where the values end.
        let keys = ["data:", "data\"", "stringData", LAST_APPLIED];
        let is_key = |at: &usize| !document[..*at].ends_with("meta");
        let starts =
            keys.iter().filter_map(|key| document.match_indices(key).map(|it| it.0).find(is_key));
        return starts.min().map_or(document.into(), |start| format!("{}\n", &document[..start]));
    };
    let mut edits = Vec::new();
    add_edits(&root, false, &mut edits);
    edits.sort_by_key(|(range, _)| range.start);
    let mut kept = document.to_string();
    for (range, blank) in edits.into_iter().rev() {
        // A block of text takes in the line break and the indentation after it.
        let end = range.start + document[range.clone()].trim_end().len();
        kept.replace_range(range.start..end, &format!(": {blank}"));
    }
    kept
}

/// Each is from the end of a key to the end of its value, with what to put there.
fn add_edits(node: &Node, is_secret_list_item: bool, edits: &mut Vec<(Range<usize>, Value)>) {
    let kind = node.get("kind").map_or("", |(_, kind)| &kind.text);
    if !(kind.eq_ignore_ascii_case("Secret") || is_secret_list_item && node.is_map) {
        for child in &node.children {
            let is_items = kind == "SecretList" && !child.is_map;
            add_edits(child, is_items || is_secret_list_item, edits);
        }
        return;
    }
    for (key, data) in
        node.entries().filter(|(key, it)| DATA.contains(&&*key.text) && !it.is_blank())
    {
        let blank: Map<_, _> =
            data.entries().map(|(key, _)| (key.text.clone(), "".into())).collect();
        edits.push((key.end..data.end, blank.into()));
    }
    let annotations = node.get("metadata").and_then(|(_, it)| it.get("annotations"));
    if let Some((key, value)) = annotations.and_then(|(_, it)| it.get(LAST_APPLIED))
        && !value.is_blank()
    {
        edits.push((key.end..value.end, "".into()));
    }
}

/// A list of its documents, unless it does not parse.
fn parse(document: &str) -> Option<Node> {
    let mut open = vec![(Node::default(), false)];
    for event in Parser::new_from_str(document) {
        let (event, span) = event.ok()?;
        let end = span.byte_range()?.end;
        let node = match event {
            Event::MappingStart { style, .. } | Event::SequenceStart { style, .. } => {
                let is_map = matches!(event, Event::MappingStart { .. });
                open.push((Node { end, is_map, ..Node::default() }, style == StructureStyle::Flow));
                continue;
            }
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } => {
                let (node, has_bracket) = open.pop()?;
                let last = node.children.iter().map(|child| child.end).max();
                Node { end: if has_bracket { end } else { last.unwrap_or(node.end) }, ..node }
            }
            Event::Scalar { value, .. } => Node { text: value.into(), end, ..Node::default() },
            Event::Alias { .. } => Node { text: "*".into(), end, ..Node::default() },
            _ => continue,
        };
        open.last_mut()?.0.children.push(node);
    }
    open.pop().map(|(root, _)| root)
}

#[cfg(test)]
mod tests {
    use super::without_secret_values;

    #[test]
    fn only_the_values_go() {
        let text = "# mine\nkind: Pod\n---\nkind: Secret\ndata:\n  a: b # c\n  é: |\n    d\n    e\ntype: x\n---\ndata: {f: g}\n";
        let kept = "# mine\nkind: Pod\n---\nkind: Secret\ndata: {\"a\":\"\",\"é\":\"\"}\ntype: x\n---\ndata: {f: g}\n";
        assert_eq!(without_secret_values(text).as_deref(), Some(kept));
        assert_eq!(without_secret_values(kept), None);
    }

    #[test]
    fn no_value_stays_wherever_its_secret_is_or_however_it_is_broken() {
        let texts = [
            "stringData: {a: PRIVATE}\nkind: Secret",
            "kind: 'secret'\r\nstringData:\r\n  a: PRIVATE\r\n",
            r#"{"kind": "List", "items": [{"data": {"a": "PRIVATE"}, "kind": "Secret"}]}"#,
            r#"{"kind":"SecretList","items":[{"data":{"a":"PRIVATE"}}]}"#,
            "kind: Scenario\nsteps:\n- apply:\n  - {kind: Secret, data: {a: PRIVATE}}\n- run: x",
            "kind: Secret\nmetadata:\n  annotations:\n    kubectl.kubernetes.io/last-applied-configuration: |\n      PRIVATE\n  name: a",
            "kind: Secret\nmetadata: {name: a}\ndata:\n  a: \"PRIVATE",
            "kind: Secret\ndata: PRIVATE",
            "kind: Secret\ndata:\n- PRIVATE",
        ];
        for text in texts {
            let kept = without_secret_values(text).unwrap();
            assert!(!kept.contains("PRIVATE"), "{kept}");
        }
    }
}
