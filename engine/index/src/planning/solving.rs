//! Puts the choices to the PubGrub solver.
//!
//! A package is its place in the list, and one past the last stands for the wish. A version is a place among the candidates,
//! and one past the last means that the mod is absent. So an optional mod and a conflict are dependencies like any other.

use std::cmp::Reverse;
use std::convert::Infallible;

use pubgrub::{Dependencies, DependencyProvider, DerivationTree, PackageResolutionStatistics, PubGrubError, Ranges};

use super::choices::{Candidate, Choices, Rule};

pub(super) type Conflict = DerivationTree<usize, Ranges<usize>, String>;

impl Choices {
    fn allowed(&self, rule: &Rule) -> Option<(usize, Ranges<usize>)> {
        let place = *self.places.get(&rule.id)?;
        let versions = self.packages[place].candidates.iter().map(|it| Some(&it.release.version)).chain([None]);
        let allowed = versions.enumerate().filter(|(_, version)| rule.allows(*version));
        Some((place, allowed.fold(Ranges::empty(), |all, (at, _)| all.union(&Ranges::between(at, at + 1)))))
    }
}

impl DependencyProvider for Choices {
    type P = usize;
    type V = usize;
    type VS = Ranges<usize>;
    type M = String;
    type Priority = Reverse<usize>;
    type Err = Infallible;

    fn prioritize(&self, package: &usize, _: &Ranges<usize>, _: &PackageResolutionStatistics) -> Reverse<usize> {
        Reverse(*package)
    }

    fn choose_version(&self, package: &usize, range: &Ranges<usize>) -> Result<Option<usize>, Infallible> {
        let absent = self.packages.get(*package).map_or(0, |package| package.candidates.len());
        Ok(std::iter::once(absent).chain(0..absent).find(|version| range.contains(version)))
    }

    fn get_dependencies(
        &self,
        package: &usize,
        version: &usize,
    ) -> Result<Dependencies<usize, Ranges<usize>, String>, Infallible> {
        let mut all = std::collections::BTreeMap::new();
        match self.packages.get(*package) {
            Some(package) => {
                let rules = package.candidates.get(*version).into_iter().flat_map(|it| &it.rules);
                for (other, allowed) in rules.filter_map(|rule| self.allowed(rule)) {
                    let so_far = all.entry(other).or_insert_with(Ranges::full);
                    *so_far = so_far.intersection(&allowed);
                }
            }
            None => {
                let needed = self.packages.iter().enumerate().filter(|(_, package)| package.reason.is_some());
                all.extend(needed.map(|(at, package)| (at, Ranges::between(0usize, package.candidates.len()))));
            }
        }
        Ok(Dependencies::Available(all.into_iter().collect()))
    }
}

/// For each package its version, or `None` if it stays away.
pub(super) fn solve(choices: &Choices) -> Result<Vec<Option<&Candidate>>, Box<Conflict>> {
    match pubgrub::resolve(choices, choices.packages.len(), 0usize) {
        Ok(solution) => {
            let packages = choices.packages.iter().enumerate();
            Ok(packages.map(|(at, package)| package.candidates.get(*solution.get(&at)?)).collect())
        }
        Err(PubGrubError::NoSolution(conflict)) => Err(Box::new(conflict)),
    }
}
