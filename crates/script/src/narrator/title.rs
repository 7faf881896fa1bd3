//! A name for a step whose author gave it none.

/// Flags whose value can be the next word.
const FLAGS_WITH_VALUES: [&str; 4] = ["-n", "--namespace", "-l", "--selector"];

/// A command's verb and what it acts on: its words up to the first flag after those.
pub fn subject_words(command: &str) -> Vec<&str> {
    let (mut all, mut kept) =
        (command.split_whitespace().skip_while(|it| *it == "kubectl"), Vec::new());
    while let Some(word) = all.next() {
        match word.starts_with('-') {
            true if FLAGS_WITH_VALUES.contains(&word) => drop(all.next()),
            true if kept.len() > 1 => break,
            true => {}
            false => kept.push(word),
        }
    }
    kept
}

/// `Drain node-1`, from `kubectl drain node-1 --ignore-daemonsets`. `earlier` are other steps' titles.
pub fn of_command(command: &str, earlier: &[String]) -> String {
    let words = subject_words(command);
    let Some((verb, rest)) = words.split_first() else { return "A command".into() };
    let rest = rest.iter().filter(|word| !word.contains(['=', ':', '{']));
    let mut rest = rest.filter(|word| !["node", "nodes", "no"].contains(word));
    let verb = verb.trim_end_matches("-node").trim_end_matches("-spec").replace('-', " ");
    let named: String = rest
        .by_ref()
        .take(3)
        .map(|word| format!(" {}", word.trim_start_matches("node/")))
        .collect();
    let rest = match rest.count() {
        0 => named,
        more => format!("{named} and {more} more"),
    };
    let mut selector =
        command.split_whitespace().skip_while(|word| !["-l", "--selector"].contains(word));
    let selector = selector.nth(1).map(|it| format!(" {it}")).unwrap_or_default();
    let title = super::prose::capital(&verb) + &rest + &selector;
    if earlier.contains(&title) { title + " again" } else { title }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_title_is_the_verb_and_its_object() {
        let commands = [
            ("kubectl drain node-1 --ignore-daemonsets", "Drain node-1"),
            ("kubectl -n db scale sts pg --replicas 2", "Scale sts pg"),
            ("kubectl taint nodes node-1 a=b:NoExecute", "Taint node-1"),
            ("edit-spec deploy/web -n a requests.cpu=1", "Edit deploy/web"),
            ("power-off node-2", "Power off node-2"),
            ("power-off a b c d e", "Power off a b c and 2 more"),
        ];
        for (command, title) in commands {
            assert_eq!(super::of_command(command, &[]), title);
        }
    }
}
