//! One HTTP request, through the proxy that the environment names, and the redirects that it leads to.

use std::io::Read;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use ureq::http::Uri;
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::{Agent, Error, Proxy};

const MAX_REDIRECTS: usize = 5;
/// The caller gives up sooner. This ends the thread that it leaves behind.
const PATIENCE: Option<Duration> = Some(Duration::from_secs(40));

/// The body, and its length if that is announced. An error is the cause alone.
pub(super) fn get(address: &str) -> Result<(impl Read + use<>, Option<u64>), String> {
    let mut uri: Uri = address.parse().map_err(|error| format!("this is not an address ({error})"))?;
    for _ in 0..=MAX_REDIRECTS {
        let proxy = proxy_for(&uri)?;
        let through = proxy.as_ref().map(|it| format!(" (through the proxy {}:{})", it.host(), it.port()));
        let reply = agent(proxy).get(&uri).call();
        let reply = reply.map_err(|error| describe(error) + &through.unwrap_or_default())?;
        match (reply.status(), reply.headers().get("location").and_then(|to| to.to_str().ok())) {
            (status, Some(to)) if status.is_redirection() => uri = redirected(&uri, to)?,
            (status, _) if status.as_u16() == 200 => {
                let length = reply.body().content_length();
                return Ok((reply.into_body().into_reader(), length));
            }
            (status, _) => return Err(format!("the server answers {status}")),
        }
    }
    Err(format!("it redirects more than {MAX_REDIRECTS} times"))
}

/// A server may send us elsewhere on itself, or to an address with HTTPS.
fn redirected(from: &Uri, to: &str) -> Result<Uri, String> {
    let (scheme, host) = (from.scheme_str().unwrap_or_default(), from.authority().map_or("", |it| it.as_str()));
    let whole = if pitlane_mods::is_web_address(to) {
        to.to_owned()
    } else if to.starts_with("//") {
        format!("{scheme}:{to}")
    } else if to.starts_with('/') {
        format!("{scheme}://{host}{to}")
    } else {
        format!("{scheme}://{host}{}/{to}", from.path().rsplit_once('/').unwrap_or_default().0)
    };
    let is_allowed = |to: &Uri| {
        to.scheme_str() == Some("https") || (to.scheme() == from.scheme() && to.authority() == from.authority())
    };
    let refusal = || format!("it redirects to {whole}, which is another server and has no HTTPS; that is not followed");
    whole.parse().ok().filter(is_allowed).ok_or_else(refusal)
}

/// ureq by itself would take one variable for both schemes.
fn proxy_for(uri: &Uri) -> Result<Option<Proxy>, String> {
    let names = [uri.scheme_str().unwrap_or_default(), "all"].map(|scheme| format!("{scheme}_proxy"));
    let mut names = names.iter().flat_map(|name| [name.clone(), name.to_uppercase()]);
    let set = names.find_map(|name| Some((std::env::var(&name).ok().filter(|it| !it.is_empty())?, name)));
    let needed = set.filter(|_| !Proxy::try_from_env().is_some_and(|proxy| proxy.is_no_proxy(uri)));
    needed.map(|(value, name)| Proxy::new(&value).map_err(|_| format!("{name} is not a proxy's address"))).transpose()
}

fn agent(proxy: Option<Proxy>) -> Agent {
    static TLS: OnceLock<TlsConfig> = OnceLock::new();
    let tls = TLS.get_or_init(|| {
        let system = rustls_native_certs::load_native_certs().certs;
        let roots: Vec<_> = system.iter().map(|root| Certificate::from_der(root).to_owned()).collect();
        #[allow(deprecated, reason = "online play has ring already, and a second provider lengthens the first build")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder().root_certs(RootCerts::new_with_certs(&roots));
        tls.unversioned_rustls_crypto_provider(provider).build()
    });
    let config = Agent::config_builder().tls_config(tls.clone()).proxy(proxy).user_agent("Pitlane");
    let config = config.max_redirects(0).http_status_as_error(false);
    config.timeout_connect(PATIENCE).timeout_per_read(PATIENCE).timeout_per_write(PATIENCE).build().into()
}

fn describe(error: Error) -> String {
    let cause = match error {
        Error::HostNotFound => "there is no such host".to_owned(),
        Error::Io(error) => error.to_string(),
        error => error.to_string(),
    };
    match cause.contains("certificate") {
        true => format!("its certificate is not trusted ({cause}); SSL_CERT_FILE can name other authorities"),
        false => format!("cannot be reached: {cause}"),
    }
}
