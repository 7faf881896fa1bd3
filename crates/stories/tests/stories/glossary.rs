//! How terms are found in words.

use stories::glossary::{TERMS, marks};
use stories::words::{Span, spans};

/// Returns the marked words, each with its term's name.
fn marked(text: &str) -> Vec<(&str, &str)> {
    let spans = spans(text);
    let words = marks(text).into_iter().map(|mark| {
        let (Span::Plain(words) | Span::Code(words) | Span::Mention { words, .. }) =
            spans[mark.span];
        (&words[mark.bytes], mark.term.name())
    });
    words.collect()
}

#[test]
fn a_term_is_found_as_a_whole_word_in_any_of_its_forms() {
    assert_eq!(
        marked("Taints évict [its kubelet's Pods](node-1)."),
        [("Taints", "taint"), ("kubelet", "kubelet")]
    );
    assert_eq!(marked("It is ReadWriteOncePod."), [("ReadWriteOncePod", "ReadWriteOncePod")]);
    assert_eq!(marked("In zone-b, an amount is pending, ézone, in `kubelet` and [it](taint)."), []);
}

#[test]
fn only_the_first_use_of_the_two_rarest_is_marked() {
    let text = "The scheduler sees it tainted. A taint lets PodGC act, and it is Pending.";
    assert_eq!(marked(text), [("tainted", "taint"), ("PodGC", "PodGC")]);
}

/// This shows that no form belongs to two terms or holds another's, so marks never overlap.
#[test]
fn each_form_leads_to_its_own_term_alone() {
    for term in TERMS {
        for form in term.forms() {
            assert_eq!(marked(form), [(form, term.name())]);
        }
    }
}

#[test]
fn each_meaning_is_one_short_sentence() {
    for meaning in TERMS.iter().map(|term| term.meaning) {
        assert!(
            meaning.ends_with('.') && !meaning.contains(". ") && meaning.len() <= 160,
            "{meaning}"
        );
    }
}
