//! The events of a tick, in order, each with the account of whatever caused it.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::accounts::Account;
use crate::cause::UseId;
use crate::data::Data;
use crate::event::{Cue, Event};

/// What scripts hear of. The presentation gets only the events.
#[derive(Clone)]
pub(crate) enum News {
    Event(Event),
    /// An event of a mod's own: its id, its data, and the use of an item that lies behind it.
    Signal(Arc<(String, Data, Option<UseId>)>),
    RaceEnd,
}

#[derive(Clone, Default)]
pub(crate) struct Queue {
    /// Announced since the presentation last took them.
    events: Vec<(News, Option<Account>)>,
    /// How many of them the scripts have heard.
    heard: usize,
    /// The account of what is happening now, on which new events and things go.
    pub(crate) account: Option<Account>,
    /// The bytes that each account's events take, and the sum of those.
    bytes: (BTreeMap<Account, usize>, usize),
}

impl Queue {
    pub(crate) fn len(&self) -> usize {
        self.events.len()
    }

    pub(crate) fn push(&mut self, event: Event) {
        self.insert(self.len(), event, None);
    }

    /// `owner` is that of the thing which the event is about. It pays when no hook is running.
    pub(crate) fn insert(&mut self, index: usize, event: Event, owner: Option<Account>) {
        self.place(index, News::Event(event), owner);
    }

    pub(crate) fn tell(&mut self, news: News) {
        self.place(self.len(), news, None);
    }

    fn place(&mut self, index: usize, news: News, owner: Option<Account>) {
        let account = self.account.or(owner);
        if let Some(account) = account {
            let bytes = weight(&news);
            *self.bytes.0.entry(account).or_default() += bytes;
            self.bytes.1 += bytes;
        }
        self.events.insert(index, (news, account));
    }

    /// The next event that the scripts have not heard.
    pub(crate) fn hear_next(&mut self) -> Option<(News, Option<Account>)> {
        let next = self.events.get(self.heard).cloned()?;
        self.heard += 1;
        Some(next)
    }

    pub(crate) fn take_heard(&mut self) -> Vec<Event> {
        self.bytes = Default::default();
        let heard = self.events.drain(..std::mem::take(&mut self.heard));
        heard.filter_map(|(news, _)| if let News::Event(event) = news { Some(event) } else { None }).collect()
    }

    pub(crate) fn bytes_of(&self, account: Account) -> usize {
        self.bytes.0.get(&account).copied().unwrap_or(0)
    }

    pub(crate) fn bytes_in_all(&self) -> usize {
        self.bytes.1
    }
}

/// About how many bytes an event takes. The figures are fixed, so that a limit is reached at the same point on every machine.
fn weight(news: &News) -> usize {
    256 + match news {
        News::Signal(signal) => signal.1.weight(),
        News::Event(Event::Cue(Cue::Feed { text, .. } | Cue::Banner { text, .. })) => text.len(),
        News::Event(Event::Hit { hit, .. }) => hit.tags.iter().map(|tag| 64 + tag.len()).sum(),
        _ => 0,
    }
}
