//! Which lines of a mod its tests have run.

use std::collections::BTreeMap;

use crate::game::Scripts;

/// By the path of each script but the tests: how often each line that has a statement has run.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Coverage(pub BTreeMap<String, BTreeMap<u32, u64>>);

impl Coverage {
    /// Takes in what these scripts have counted.
    pub(super) fn add(&mut self, scripts: &Scripts) {
        let counted = scripts.host().counted.borrow();
        for (file, chunk) in
            counted.iter().flat_map(|(_, chunks)| chunks).filter(|(file, _)| !file.starts_with("tests/"))
        {
            // Several functions may share a line, which has run as often as the one that ran most.
            let mut lines = BTreeMap::<u32, u64>::new();
            chunk.coverage(|function| {
                for (line, hits) in (0..).zip(function.hits).filter(|(_, hits)| *hits >= 0) {
                    lines.entry(line).and_modify(|most| *most = (*most).max(hits as u64)).or_insert(hits as u64);
                }
            });
            let all = self.0.entry(file.clone()).or_default();
            lines.into_iter().for_each(|(line, hits)| *all.entry(line).or_default() += hits);
        }
    }

    /// Adds the lines of each script of the mod, so that one which nothing requires counts too.
    pub(super) fn add_all_lines(&mut self, scripts: &Scripts, id: &str) {
        for vm in scripts.host().vm_named(id).iter() {
            vm.source.scripts().for_each(|(file, text)| _ = vm.compile(file, &text));
        }
        self.add(scripts);
    }
}
