//! What the script host asks of the accounts: whose turn it is, and whether they may go on.

use crate::accounts::{Account, Owner, Resource, Shortage};
use crate::{Sim, UseId, World};

impl World {
    /// The account that new things and events go on.
    pub fn account(&self) -> Option<Account> {
        self.events.account
    }

    /// Opens the account for a call of hook number `hook` of a mod. Returns it, and the one to `resume` afterwards.
    pub fn open_account(&mut self, by: Owner, hook: u32) -> (Account, Option<Account>) {
        let account = self.accounts.for_hook(self.events.account, by, hook);
        (account, self.events.account.replace(account))
    }

    pub fn resume_account(&mut self, account: Option<Account>) {
        self.events.account = account;
    }

    /// Why no more of something can be made on the present account, if none can.
    pub fn shortage(&self, resource: Resource) -> Option<Shortage> {
        self.accounts.shortage(self.account(), resource)
    }

    /// Whether the present account's timers and queued events carry more than this many bytes.
    pub fn carries_more_than(&self, bytes: usize) -> bool {
        let of = |account| self.accounts.bytes_of(Some(account)) + self.events.bytes_of(account);
        self.carried_bytes() > bytes && self.account().is_some_and(|account| of(account) > bytes)
    }

    /// About how many bytes all timers and queued events carry.
    pub fn carried_bytes(&self) -> usize {
        self.accounts.bytes_in_all() + self.events.bytes_in_all()
    }

    /// Lets the present account use a column of the results, unless it is a new one and the account has `most` already.
    pub fn claim_column(&mut self, column: &str, most: usize) -> bool {
        let (account, columns) = (self.account().map(|account| Account::own(account.by)), &mut self.accounts.columns);
        if !columns.contains_key(column) && columns.values().filter(|owner| **owner == account).count() < most {
            columns.insert(column.to_owned(), account);
        }
        columns.contains_key(column)
    }
}

impl Sim<'_> {
    /// Runs the hooks of a thing or an event, with the use of an item and the account that lie behind it.
    pub(crate) fn brought_about<T>(self, cause: Option<UseId>, account: Option<Account>, run: impl FnOnce() -> T) -> T {
        let outer = std::mem::replace(&mut self.world_mut().events.account, account);
        let result = self.caused_by(cause, run);
        self.world_mut().events.account = outer;
        result
    }
}
