//! Messages above the controls: that moves were set aside, and the link that Share gave.

use player::{Input, Notice};
use yew::prelude::{Callback, Html, Properties, component, html};

use super::icon::{self, icon_button};
use crate::ui::state::{Action, SharedLink};

#[derive(PartialEq, Properties)]
pub struct NoticesProps {
    pub notice: Option<Notice>,
    /// Its index.
    pub newest_set_aside: Option<usize>,
    pub shared: Option<SharedLink>,
    pub dispatch: Callback<Action>,
}

#[component]
pub fn Notices(props: &NoticesProps) -> Html {
    let NoticesProps { notice, newest_set_aside, shared, dispatch } = props;
    let send = |input: Input| dispatch.reform(move |_| Action::Input(input.clone()));
    let close_link = dispatch.reform(|_| Action::Shared(None));
    html! {
        <div class="notices" role="status">
            if let Some(notice) = notice {
                <div class="notice">
                    <p>{ notice.to_string() }</p>
                    if let Some(index) = newest_set_aside.filter(|_| notice.sets_aside()) {
                        <button onclick={send(Input::Restore(index))}>{ "Restore" }</button>
                    }
                    { icon_button("Dismiss", icon::CLOSE, "quiet", send(Input::DismissNotice)) }
                </div>
            }
            if let Some(SharedLink { url, copied }) = shared {
                <div class="notice shared">
                    <label>
                        { if *copied { "Link copied" } else { "Copy this link" } }
                        <input readonly=true value={url.clone()} />
                    </label>
                    { icon_button("Hide the link", icon::CLOSE, "quiet", close_link) }
                </div>
            }
        </div>
    }
}
