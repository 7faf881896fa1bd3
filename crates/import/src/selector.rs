use k8s_openapi::api::core::v1 as core;
use k8s_openapi::apimachinery::pkg::apis::meta::v1 as meta;
use model::cluster::{LabelSelector, Name, NodeSelectorTerm, Operator, Requirement};
use model::phrases::excerpt;

use super::common::{each, names};

fn requirement(key: &str, operator: &str, values: Vec<Name>) -> Result<Requirement, String> {
    let bound = match &values[..] {
        [value] => value.parse().ok(),
        _ => None,
    };
    let operator = match operator {
        "In" => Operator::In,
        "NotIn" => Operator::NotIn,
        "Exists" => Operator::Exists,
        "DoesNotExist" => Operator::DoesNotExist,
        // The API lets a bound through that is no integer. It then matches nothing.
        "Gt" => Operator::Gt(bound.unwrap_or(i64::MAX)),
        "Lt" => Operator::Lt(bound.unwrap_or(i64::MIN)),
        _ => return Err(format!("{} is not a selector's operator", excerpt(operator))),
    };
    Ok(Requirement { key: key.into(), operator, values })
}

pub fn node_term(term: &core::NodeSelectorTerm) -> Result<NodeSelectorTerm, String> {
    let rules = |rules: &Option<Vec<core::NodeSelectorRequirement>>| -> Result<_, String> {
        each(rules)
            .map(|rule| requirement(&rule.key, &rule.operator, names(&rule.values)))
            .collect()
    };
    let match_expressions = rules(&term.match_expressions)?;
    Ok(NodeSelectorTerm { match_expressions, match_fields: rules(&term.match_fields)? })
}

pub fn node_terms(
    selector: Option<&core::NodeSelector>,
) -> Result<Option<Vec<NodeSelectorTerm>>, String> {
    selector
        .map(|selector| selector.node_selector_terms.iter().map(node_term).collect())
        .transpose()
}

pub fn label_selector(
    selector: &Option<meta::LabelSelector>,
) -> Result<Option<LabelSelector>, String> {
    let Some(selector) = selector else { return Ok(None) };
    let pairs =
        selector.match_labels.iter().flatten().map(|(key, value)| Ok(Requirement::is(key, value)));
    let rules = each(&selector.match_expressions)
        .map(|rule| requirement(&rule.key, &rule.operator, names(&rule.values)));
    Ok(Some(LabelSelector(pairs.chain(rules).collect::<Result<_, _>>()?)))
}
