//! What scripts have to tell their authors: errors, each once with a count, warnings and printed lines.

use std::collections::BTreeSet;

use pitlane_mods::Report;

/// Something new to show.
#[derive(Clone, Debug)]
pub enum Notice {
    Error(Report),
    Warning(Report),
    Print { mod_id: String, text: String },
}

#[derive(Default)]
pub(crate) struct Journal {
    /// Every error so far.
    pub(crate) errors: Vec<Report>,
    /// What has not been shown yet.
    pub(crate) unread: Vec<Notice>,
    /// The mods that have been warned about pressing a hook, each with that hook's number.
    pub(super) pressed: BTreeSet<(usize, u32)>,
}

impl Journal {
    pub(crate) fn error(&mut self, report: Report) {
        self.unread.push(Notice::Error(report.clone()));
        self.errors.push(report);
    }

    pub(crate) fn warn(&mut self, report: Report) {
        self.unread.push(Notice::Warning(report));
    }
}
