//! Mods travel by digest, once, and only when the player agrees.

use std::collections::BTreeMap;

use pitlane_net::{Digest, Shelf, Visitor};

use super::*;

#[derive(Clone, Default)]
struct Shared(Rc<RefCell<BTreeMap<Digest, Vec<u8>>>>);

impl Shelf for Shared {
    fn get(&self, digest: &Digest) -> Option<Vec<u8>> {
        self.0.borrow().get(digest).cloned()
    }

    fn put(&mut self, digest: &Digest, bytes: &[u8]) -> bool {
        self.0.borrow_mut().insert(*digest, bytes.to_vec());
        true
    }
}

#[test]
fn a_player_is_asked_with_the_size_and_fetches_each_file_once() {
    let data: Vec<u8> = std::iter::repeat_with(|| fastrand::u8(..)).take(3 << 20).collect();
    let mods = set([mod_of("m", &[("init.lua", b""), ("data.wav", &data)])]);
    let (mut lab, shelf) = (under_way(mods, &[clean()]), Shared::default());
    let join = |lab: &mut Lab, name: &str| {
        let station =
            lab.join_as(Visitor::new(name, Digest::of(name.as_bytes())), Box::new(shelf.clone()), poor(), autopilot());
        lab.run_for(4.0);
        station
    };
    let first = join(&mut lab, "A");
    let Progress::Asking(size) = lab.stations[first].client.progress() else { panic!("it has not asked") };
    assert!((3 << 20..4 << 20).contains(&size) && lab.stations[first].client.downloaded() == 0);
    assert!(lab.stations[first].client.missing_mods().contains(&"m".to_owned()));
    lab.stations[first].client.accept_download();
    lab.run_until(
        5.0,
        |lab| matches!(lab.stations[first].client.progress(), Progress::Downloading(1.., all) if all == size),
    )
    .unwrap();
    lab.run_until(30.0, |lab| lab.stations[first].client.progress() == Progress::Ready).unwrap();
    assert_eq!(lab.stations[first].client.downloaded(), size);

    let second = join(&mut lab, "B");
    assert_eq!(
        (lab.stations[second].client.progress(), lab.stations[second].client.downloaded()),
        (Progress::Ready, 0)
    );

    shelf.0.borrow_mut().get_mut(&Digest::of(&data)).unwrap()[5] ^= 1;
    let third = join(&mut lab, "C");
    assert_eq!(lab.stations[third].client.progress(), Progress::Asking(3 << 20), "a damaged file is fetched again");
    end_alike(&mut lab, [0, first, second]);
}
