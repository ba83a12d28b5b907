//! The versions of another mod that will do.

use std::fmt;

use semver::{Op, Prerelease, Version, VersionReq};
use serde::{Deserialize, Serialize};

/// The versions of another mod that will do, such as "^1".
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "String")]
#[non_exhaustive]
pub struct Range(pub(crate) VersionReq);

impl TryFrom<String> for Range {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse().map(Self).map_err(|_| format!("`{text}` is not a version range such as \"^1\" or \">=1.2\""))
    }
}

impl Range {
    pub const ANY: Self = Self(VersionReq::STAR);

    /// A pre-release counts as the release that it leads to, unless the range begins at that very release.
    pub fn allows(&self, version: &Version) -> bool {
        let release = Version { pre: Prerelease::EMPTY, ..version.clone() };
        let begins_there = self.0.comparators.iter().any(|bound| {
            !matches!(bound.op, Op::Less | Op::LessEq)
                && (bound.major, bound.minor, bound.patch) == (release.major, Some(release.minor), Some(release.patch))
        });
        self.0.matches(version) || (!begins_there && self.0.matches(&release))
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_beta_meets_the_ranges_that_lie_round_it() {
        let allows = |range: &str| Range::try_from(range.to_owned()).unwrap().allows(&"1.1.0-beta".parse().unwrap());
        assert!(
            ["*", "^1", ">=1", "1.*", "~1.1", "^1.0.2", "<2", "=1.1.0-beta", ">=1.1.0-alpha"].into_iter().all(allows)
        );
        assert!(!["^2", "<1", "^1.1.0", ">=1.1.0", "=1.1.0", ">=1.1.0-rc", "~1.0"].into_iter().any(allows));
    }
}
