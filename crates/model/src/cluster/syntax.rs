//! This is what a name or a label may look like (`k8s.io/apimachinery/pkg/util/validation`).

/// This holds for a label's value, and for a DNS label.
pub const LONGEST_LABEL: usize = 63;
const LONGEST_SUBDOMAIN: usize = 253;

/// Returns whether it starts and ends with a letter or a digit, and has only those and `marks`.
fn is_word(text: &str, marks: &str) -> bool {
    let is_end = |letter: char| letter.is_ascii_alphanumeric();
    text.starts_with(is_end)
        && text.ends_with(is_end)
        && text.chars().all(|letter| is_end(letter) || marks.contains(letter))
}

fn is_lowercase_word(text: &str) -> bool {
    is_word(text, "-") && !text.contains(|letter: char| letter.is_ascii_uppercase())
}

pub fn is_dns_label(text: &str) -> bool {
    text.len() <= LONGEST_LABEL && is_lowercase_word(text)
}

pub fn is_dns_subdomain(text: &str) -> bool {
    text.len() <= LONGEST_SUBDOMAIN && text.split('.').all(is_lowercase_word)
}

pub fn is_label_value(text: &str) -> bool {
    text.is_empty() || text.len() <= LONGEST_LABEL && is_word(text, "-_.")
}

/// This is `IsQualifiedName`, which is what the key of a label or of a taint must be.
pub fn is_label_key(text: &str) -> bool {
    match text.split_once('/') {
        Some((prefix, name)) => {
            is_dns_subdomain(prefix) && !name.is_empty() && is_label_value(name)
        }
        None => !text.is_empty() && is_label_value(text),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_name_has_its_own_letters() {
        let verdicts = |text| {
            [is_dns_label(text), is_dns_subdomain(text), is_label_value(text), is_label_key(text)]
        };
        assert_eq!(verdicts("web-1"), [true, true, true, true]);
        assert_eq!(verdicts("web.shop"), [false, true, true, true]);
        assert_eq!(verdicts("Web_1"), [false, false, true, true]);
        assert_eq!(verdicts("example.com/Web"), [false, false, false, true]);
        assert_eq!(verdicts(""), [false, false, true, false]);
        assert_eq!(verdicts("db-"), [false; 4]);
        assert_eq!(verdicts(&"a".repeat(64)), [false, true, false, false]);
    }
}
