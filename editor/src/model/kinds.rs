//! Looks up what a track names among the mods' definitions.

use glam::Vec3;
use pitlane_sim::{BodyKind, Catalog, Collider, Def, Dress, Fit, Look, PickupKind, Shape};

/// `None` is the standard box.
pub(crate) fn pickup<'a>(catalog: &'a Catalog, id: Option<&str>) -> Option<&'a Def<PickupKind>> {
    id.map_or(catalog.pickups.first(), |id| catalog.pickups.get(id))
}

/// The kinds of body that a track may place.
pub(crate) fn placeable(catalog: &Catalog) -> impl Iterator<Item = &Def<BodyKind>> {
    catalog.bodies.iter().filter(|kind| kind.extras().fields.is_some())
}

pub(crate) fn body<'a>(catalog: &'a Catalog, id: &str) -> Option<&'a Def<BodyKind>> {
    catalog.bodies.get(id).filter(|kind| kind.extras().fields.is_some())
}

/// How a kind of body is drawn before a script has moved it.
#[derive(Clone, Copy)]
pub(crate) struct Rest {
    pub(crate) look: Look,
    pub(crate) dress: Dress,
    /// The box round it, in its own frame.
    pub(crate) centre: Vec3,
    pub(crate) half: Vec3,
}

impl Rest {
    pub(crate) fn of(kind: &Def<BodyKind>) -> Self {
        let (mut look, mut dress) = (kind.look, kind.extras().dress);
        let is_disc = look.shape == Shape::Disc && look.model.is_none();
        if let (None, Some(Collider::Box(half))) = (look.size, &kind.extras().matter.collider) {
            look.size = Some(half.max_element() * 2.0);
            dress.fit = if look.model.is_none() { Fit::Stretched(*half / half.max_element()) } else { dress.fit };
        }
        let size = *look.size.get_or_insert(kind.touch_radius.filter(|_| is_disc).unwrap_or(kind.radius) * 2.0);
        let (centre, shares) = match (look.model.and_then(|id| id.model()), dress.fit) {
            (_, Fit::Stretched(shares)) => (Vec3::ZERO, shares),
            (Some(model), Fit::Own) => (model.centre(), model.size()),
            (Some(model), _) => (Vec3::ZERO, model.size() / model.size().max_element()),
            _ => (Vec3::ZERO, if is_disc { Vec3::new(1.0, 1.0, 0.1) } else { Vec3::ONE }),
        };
        Self { look, dress, centre: centre * size, half: shares * size / 2.0 }
    }

    /// Its longest side.
    pub(crate) fn size(&self) -> f32 {
        self.half.max_element() * 2.0
    }
}
