//! Messages above the controls: that moves were set aside, and the link that Share gave.

use player::{Input, Notice};
use yew::prelude::{Callback, Html, Properties, component, html};

use super::icon::{self, icon_button};
use crate::ui::state::{AppAction, SharedLink};

#[derive(PartialEq, Properties)]
pub struct NoticesProps {
    pub notice: Option<Notice>,
    /// This is an index into `Player::set_aside`.
    pub newest_set_aside: Option<usize>,
    pub shared: Option<SharedLink>,
    pub dispatch: Callback<AppAction>,
}

#[component]
pub fn Notices(props: &NoticesProps) -> Html {
    let NoticesProps { notice, newest_set_aside, shared, dispatch } = props;
    let send = |input: Input| dispatch.reform(move |_| AppAction::Input(input.clone()));
    let close_link = dispatch.reform(|_| AppAction::ShowLink(None));
    html! {
        <div class="notices" role="status">
            if let Some(notice) = notice {
                <div class="notice">
                    <p>{ notice.to_string() }</p>
                    if notice.sets_aside() && let Some(index) = *newest_set_aside {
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
