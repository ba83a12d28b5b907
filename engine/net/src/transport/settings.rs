//! How QUIC and its encryption are set up.

use std::any::Any;
use std::sync::Arc;
use std::time::{Duration, Instant};

use quinn::congestion::{Controller, ControllerFactory, CubicConfig};
use quinn::crypto::rustls::{QuicClientConfig, QuicServerConfig};
use quinn::rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use quinn::rustls::crypto::{CryptoProvider, ring, verify_tls12_signature, verify_tls13_signature};
use quinn::rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer, ServerName, UnixTime};
use quinn::rustls::{self, DigitallySignedStruct, SignatureScheme};
use quinn::{AckFrequencyConfig, TransportConfig};

use super::keys::ServerKey;
use crate::protocol::{MAX_GUESTS, MAX_MESSAGE};

/// A connection that has been silent for this long is lost.
pub(super) const SILENCE: Duration = Duration::from_secs(15);
const PROTOCOL: &[u8] = b"pitlane";
/// In bytes. Random loss shrinks the usual window until inputs queue behind it, though they are far too few to crowd any line.
const LEAST_WINDOW: u64 = 128 << 10;

type Failure = Box<dyn std::error::Error + Send + Sync>;

#[expect(
    deprecated,
    reason = "it lacks post-quantum key exchange, but the provider that has that is a large build of C"
)]
fn provider() -> Arc<CryptoProvider> {
    Arc::new(ring::default_provider())
}

/// `window` is how many bytes the other side may send before any has been read.
fn transport(window: u32, streams: u8) -> Arc<TransportConfig> {
    // Both sides send all the time, so acknowledgements can wait for a ride.
    let mut acks = AckFrequencyConfig::default();
    acks.ack_eliciting_threshold(16u8.into()).max_ack_delay(Some(Duration::from_millis(60)));
    let mut config = TransportConfig::default();
    config
        .max_idle_timeout(SILENCE.try_into().ok())
        .keep_alive_interval(Some(Duration::from_secs(2)))
        .max_concurrent_bidi_streams(streams.into())
        .max_concurrent_uni_streams(0u8.into())
        .stream_receive_window(window.into())
        .receive_window(window.into())
        .send_window(4 << 20)
        .datagram_receive_buffer_size(Some(MAX_MESSAGE))
        .datagram_send_buffer_size(4 << 10)
        .initial_rtt(Duration::from_millis(100))
        .mtu_discovery_config(None)
        .ack_frequency_config(Some(acks))
        .congestion_controller_factory(Arc::new(Steady(Arc::new(CubicConfig::default()))));
    Arc::new(config)
}

pub(super) fn for_server(key: &ServerKey) -> Result<quinn::ServerConfig, Failure> {
    let tls = rustls::ServerConfig::builder_with_provider(provider());
    let (chain, key) = (vec![key.certificate.clone().into()], PrivatePkcs8KeyDer::from(key.private_key.clone()));
    let mut tls = tls
        .with_protocol_versions(&[&rustls::version::TLS13])?
        .with_no_client_auth()
        .with_single_cert(chain, key.into())?;
    tls.alpn_protocols = vec![PROTOCOL.to_vec()];
    let mut config = quinn::ServerConfig::with_crypto(Arc::new(QuicServerConfig::try_from(tls)?));
    config.transport_config(transport(2 * MAX_MESSAGE as u32, 1)).max_incoming(MAX_GUESTS);
    config.incoming_buffer_size(MAX_MESSAGE as u64).incoming_buffer_size_total(1 << 20);
    Ok(config)
}

/// It takes any key that the server can prove to hold. The caller compares its fingerprint before sending anything.
pub(super) fn for_client() -> Result<quinn::ClientConfig, Failure> {
    let provider = provider();
    let tls = rustls::ClientConfig::builder_with_provider(provider.clone())
        .with_protocol_versions(&[&rustls::version::TLS13])?;
    let mut tls =
        tls.dangerous().with_custom_certificate_verifier(Arc::new(AnyHeldKey(provider))).with_no_client_auth();
    tls.alpn_protocols = vec![PROTOCOL.to_vec()];
    let mut config = quinn::ClientConfig::new(Arc::new(QuicClientConfig::try_from(tls)?));
    config.transport_config(transport(4 << 20, 0));
    Ok(config)
}

#[derive(Debug)]
struct AnyHeldKey(Arc<CryptoProvider>);

impl ServerCertVerifier for AnyHeldKey {
    fn verify_server_cert(
        &self,
        _: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls12_signature(message, certificate, signature, &self.0.signature_verification_algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls13_signature(message, certificate, signature, &self.0.signature_verification_algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.0.signature_verification_algorithms.supported_schemes()
    }
}

/// The usual congestion control, with a floor under its window.
struct Steady<T>(T);

impl ControllerFactory for Steady<Arc<CubicConfig>> {
    fn build(self: Arc<Self>, now: Instant, mtu: u16) -> Box<dyn Controller> {
        Box::new(Steady(self.0.clone().build(now, mtu)))
    }
}

impl Controller for Steady<Box<dyn Controller>> {
    fn window(&self) -> u64 {
        self.0.window().max(LEAST_WINDOW)
    }

    fn initial_window(&self) -> u64 {
        LEAST_WINDOW
    }

    fn on_ack(&mut self, now: Instant, sent: Instant, bytes: u64, is_limited: bool, rtt: &quinn_proto::RttEstimator) {
        self.0.on_ack(now, sent, bytes, is_limited, rtt);
    }

    fn on_congestion_event(&mut self, now: Instant, sent: Instant, is_lasting: bool, lost: u64) {
        self.0.on_congestion_event(now, sent, is_lasting, lost);
    }

    fn on_mtu_update(&mut self, mtu: u16) {
        self.0.on_mtu_update(mtu);
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(Steady(self.0.clone_box()))
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}
