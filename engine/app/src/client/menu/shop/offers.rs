//! What the game offers to install: the mods that something needs, or those that a server has run.

use std::collections::BTreeSet;

use egui::Ui;
use pitlane_index::{Given, Stock, Wish};
use pitlane_script::Mod;

use super::Deed;
use crate::client::hud::{DIM, WHITE};
use crate::client::menu::fields::{paragraph, title};
use crate::client::menu::{Act, Choice, Row};

#[derive(Clone)]
enum Goods {
    /// By their ids, with what needs them, such as "This track".
    Missing(BTreeSet<String>, &'static str),
    AtHand(Vec<Mod>),
}

#[derive(Clone)]
pub(crate) struct Offer {
    goods: Goods,
    /// What follows once they are installed.
    pub(in crate::client::menu) then: Option<Choice>,
}

impl Offer {
    /// `None` when nothing is missing.
    pub(crate) fn to_fetch(
        ids: impl IntoIterator<Item = String>,
        needer: &'static str,
        then: Option<Choice>,
    ) -> Option<Self> {
        let ids: BTreeSet<String> = ids.into_iter().collect();
        (!ids.is_empty()).then_some(Self { goods: Goods::Missing(ids, needer), then })
    }

    /// Of a server's mods, those that the player lacks. A server replaces nothing that they have.
    pub(crate) fn to_keep(mut mods: Vec<Mod>, stock: &Stock) -> Option<Self> {
        mods.retain(|source| !stock.mods.contains_key(source.id()));
        (!mods.is_empty()).then_some(Self { goods: Goods::AtHand(mods), then: None })
    }

    pub(super) fn wish(&self) -> Result<Wish, String> {
        Ok(match &self.goods {
            Goods::Missing(ids, _) => Wish::Install {
                mods: ids.iter().map(|id| Wish::parse_request(id)).collect::<Result<_, _>>()?,
                from: None,
            },
            Goods::AtHand(mods) => {
                let given = |source: &Mod| Given::new(source.id().as_ref(), source.to_zip()?, None);
                Wish::BareZips(mods.iter().map(given).collect::<Result<_, _>>()?)
            }
        })
    }

    pub(super) fn row(&self) -> Row {
        let label = if matches!(self.goods, Goods::Missing(..)) { "Fetch them" } else { "Keep them" };
        Row::button(label, "", Act::Shop(Deed::TakeOffer))
    }

    pub(super) fn details(&self, ui: &mut Ui) -> Option<Deed> {
        let (heading, names, rest): (_, Vec<String>, _) = match &self.goods {
            Goods::Missing(ids, needer) => {
                (format!("{needer} needs mods"), ids.iter().cloned().collect(), "They are looked for in your sources.")
            }
            Goods::AtHand(mods) => {
                let name = |it: &Mod| {
                    format!("{} {}", it.manifest().name.as_deref().unwrap_or(it.id()), it.manifest().version)
                };
                (
                    "The server's mods".into(),
                    mods.iter().map(name).collect(),
                    "Keep them to race with them on your own.",
                )
            }
        };
        title(ui, &heading);
        paragraph(ui, &names.join("\n"), WHITE);
        paragraph(ui, rest, DIM);
        None
    }
}
