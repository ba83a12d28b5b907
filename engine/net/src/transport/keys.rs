//! What a server proves itself with, and what a person is known again by.

use std::fmt;
use std::str::FromStr;

use ring::rand::{SecureRandom, SystemRandom};
use serde::{Deserialize, Serialize};

use crate::protocol::Digest;

/// The start of the SHA-256 of a server's certificate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fingerprint(#[serde(with = "hex")] [u8; 16]);

impl Fingerprint {
    pub(super) fn of(certificate: &[u8]) -> Self {
        Self(std::array::from_fn(|index| Digest::of(certificate).0[index]))
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&hex::encode(self.0))
    }
}

impl FromStr for Fingerprint {
    type Err = hex::FromHexError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        hex::FromHex::from_hex(text).map(Self)
    }
}

/// A certificate that is signed by itself, and its private key.
#[derive(Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ServerKey {
    #[serde(with = "hex")]
    pub(super) certificate: Vec<u8>,
    #[serde(with = "hex")]
    pub(super) private_key: Vec<u8>,
}

impl ServerKey {
    pub fn generate() -> Self {
        let made = rcgen::generate_simple_self_signed(["pitlane".to_owned()]).expect("the system has random numbers");
        Self { certificate: made.cert.der().to_vec(), private_key: made.signing_key.serialize_der() }
    }

    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint::of(&self.certificate)
    }
}

/// A person's secret. It never leaves their machine.
#[derive(Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Secret(#[serde(with = "hex")] [u8; 32]);

impl Secret {
    pub fn generate() -> Self {
        let mut bytes = [0; 32];
        SystemRandom::new().fill(&mut bytes).expect("the system has random numbers");
        Self(bytes)
    }

    /// Each server gets another, so that none can pass for this person at the next.
    pub fn token_for(&self, server: Fingerprint, name: &str) -> Digest {
        Digest::of(&[&self.0[..], &server.0, name.as_bytes()].concat())
    }
}
