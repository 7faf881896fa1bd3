//! A `<select>` that always shows the value in its props.

use web_sys::{Event, HtmlSelectElement};
use yew::prelude::{
    AttrValue, Callback, Classes, Html, Properties, TargetCast, component, html, use_effect,
    use_node_ref,
};

#[derive(PartialEq)]
pub struct SelectOption {
    pub value: String,
    pub label: String,
}

#[derive(PartialEq, Properties)]
pub struct SelectProps {
    pub options: Vec<SelectOption>,
    pub value: String,
    pub on_change: Callback<String>,
    /// A `<label>` names the select by this.
    #[prop_or_default]
    pub id: Option<AttrValue>,
    /// This names a select that has no `<label>`.
    #[prop_or_default]
    pub label: Option<AttrValue>,
    #[prop_or_default]
    pub class: Classes,
}

#[component]
pub fn Select(SelectProps { options, value, on_change, id, label, class }: &SelectProps) -> Html {
    let node = use_node_ref();
    // The `selected` attribute stops counting once the reader has made a choice.
    use_effect({
        let node = node.clone();
        let value = value.clone();
        move || {
            if let Some(select) = node.cast::<HtmlSelectElement>() {
                select.set_value(&value);
            }
        }
    });
    let onchange =
        on_change.reform(|event: Event| event.target_unchecked_into::<HtmlSelectElement>().value());
    html! {
        <select ref={node} {id} class={class.clone()} aria-label={label} {onchange}>
            for option in options {
                <option value={option.value.clone()}>{ &option.label }</option>
            }
        </select>
    }
}
