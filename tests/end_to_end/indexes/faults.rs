//! Servers, disks and indexes that let a player down.

use std::sync::Arc;

use base64::Engine;

use super::*;

/// A player with `app` and `lib`, of both of which there is a new version. `app` is fetched first.
fn before_an_update() -> (Press, Desk) {
    let press = Press::new();
    press.add("lib", "1.0.0", json!({}));
    press.add("app", "1.0.0", needs("lib", "^1"));
    let player = press.player();
    player.run("mods install app").exits(0);
    press.add("lib", "2.0.0", json!({}));
    press.add("app", "2.0.0", needs("lib", "^2"));
    (press, player)
}

#[test]
fn a_bad_reply_is_a_clear_error_and_leaves_the_mods_folder_as_it_was() {
    let (press, player) = before_an_update();
    let (before, zip) = (player.mods_folder(), "lib-2.0.0.zip");
    let mut changed = std::fs::read(press.desk.path("site/mods/lib/lib-2.0.0.zip")).unwrap();
    changed[40] ^= 1;
    let index = |text: &str| Reply::Body(text.into());
    let escaping = r#"{"version": 1, "mods": {"../../evil": {"versions": []}}}"#;
    for (file, reply, cause) in [
        (zip, Reply::Cut(true), "cut short"),
        (zip, Reply::Cut(false), "cut short"),
        (zip, Reply::Body(changed), "SHA-256 digest"),
        (zip, Reply::Status("404 Not Found"), "404"),
        (zip, Reply::Redirect(zip.into()), "redirects more than 5 times"),
        (zip, Reply::Redirect("http://127.0.0.1:1/x.zip".into()), "another server"),
        (zip, Reply::Endless(4096), "longer than"),
        ("index.json", Reply::Endless(8 << 20), "over the limit of 16 MiB"),
        ("index.json", Reply::Status("503 Service Unavailable"), "503"),
        ("index.json", index("<!doctype html><p>Log in"), "a web page"),
        ("index.json", index("{\"version\": 1,\n\"mods\": {"), "index.json:2"),
        ("index.json", index(r#"{"version": 2, "mods": []}"#), "update the game"),
        ("index.json", index(escaping), "not a mod's id"),
    ] {
        press.server.misbehave(file, reply);
        player.run("mods update").exits(1).says(&format!("{file}:")).says(cause);
        assert_eq!(player.mods_folder(), before, "{cause}");
    }
    assert!(player.run("mods search lib").exits(1).says("its last index was searched").stdout.contains("lib 2.0.0"));

    copy(&press.desk.path("site"), &press.desk.path("moved"));
    press.server.misbehave("site/mods/lib/lib-2.0.0.zip", Reply::Redirect(format!("/moved/mods/lib/{zip}")));
    player.run("mods update").exits(0);
    assert_eq!(player.installed(), "app 2.0.0, lib 2.0.0");
}

#[test]
fn a_server_that_stalls_or_never_ends_is_given_up_on() {
    let cases = [
        ("lib-2.0.0.zip", Reply::Stall, "stalled"),
        ("index.json", Reply::Endless(1), "stalled"),
        ("index.json", Reply::Endless(4096), "has not ended"),
    ];
    std::thread::scope(|scope| {
        for (file, reply, cause) in cases {
            scope.spawn(move || {
                let (press, player) = before_an_update();
                let before = player.mods_folder();
                press.server.misbehave(file, reply);
                player.run("mods update").exits(1).says(cause);
                assert_eq!(player.mods_folder(), before);
            });
        }
    });
}

#[test]
fn a_zip_that_is_not_what_its_index_says_or_does_not_load_is_refused() {
    let (press, player) = before_an_update();
    let before = player.mods_folder();
    press.add("app", "2.1.0", json!({ "$init": "error('oops')" }));
    player.run("mods update").exits(1).says("oops").says("the installed `app` stays");
    press.add("impostor", "1.0.0", json!({}));
    press.desk.edit("site/index.json", "\"impostor\":", "\"honest\":");
    press.desk.write(
        "site/mods/honest/honest-1.0.0.zip",
        std::fs::read(press.desk.path("site/mods/impostor/impostor-1.0.0.zip")).unwrap(),
    );
    player.run("mods install honest").exits(1).says("it holds `impostor` 1.0.0");
    assert_eq!(player.mods_folder(), before);
}

#[cfg(unix)]
#[test]
fn a_disk_that_fills_up_half_way_changes_nothing() {
    let (press, player) = before_an_update();
    let mut random = fastrand::Rng::with_seed(1);
    press.desk.write("work/noise.txt", Vec::from_iter(std::iter::repeat_with(|| random.u8(..)).take(200_000)));
    press.add("lib", "2.1.0", json!({}));
    let (before, usual) = (player.mods_folder(), player.command(""));
    let mut limited = Command::new("sh");
    limited.args(["-c", "trap '' XFSZ; ulimit -f 100; exec \"$0\" mods update"]).arg(usual.get_program());
    usual.get_envs().for_each(|(name, value)| {
        _ = if let Some(value) = value { limited.env(name, value) } else { limited.env_remove(name) }
    });
    Finished::of(&mut limited).exits(1).says("lib.zip: cannot be written");
    assert_eq!(player.mods_folder(), before);
}

#[test]
fn a_kill_while_the_zips_go_in_leaves_all_or_none_of_them() {
    let (_press, player) = before_an_update();
    let (before, stage, mut random) =
        (player.mods_folder(), player.path("data/pitlane/mods/.installing"), fastrand::Rng::with_seed(1));
    for round in 0..12 {
        let mut update = Running::start(&mut player.command("mods update"));
        while !stage.exists() && update.child.try_wait().unwrap().is_none() {}
        std::thread::sleep(Duration::from_micros(random.u64(..=round * 1000)));
        drop(update);
        match &*player.installed() {
            "app 1.0.0, lib 1.0.0" => assert!(
                player
                    .mods_folder()
                    .keys()
                    .all(|path| before.contains_key(path) || path.iter().any(|part| part == ".kept"))
            ),
            "app 2.0.0, lib 2.0.0" => _ = player.run("mods rollback lib").exits(0),
            half => panic!("{half}"),
        }
    }
}

#[test]
fn https_is_checked_and_the_proxy_variables_are_followed() {
    let press = Press::new();
    press.add("zap", "1.0.0", json!({}));
    let made = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    let (certificate, key) = (made.cert.der().clone(), made.signing_key.serialize_der().try_into().unwrap());
    let pem = format!(
        "-----BEGIN CERTIFICATE-----\n{}\n-----END CERTIFICATE-----\n",
        base64::prelude::BASE64_STANDARD.encode(&certificate)
    );
    #[allow(deprecated, reason = "ring is the only provider here")]
    let tls = rustls::ServerConfig::builder().with_no_client_auth().with_single_cert(vec![certificate], key).unwrap();
    let (secure, proxy) =
        (Server::start(press.desk.path(""), Some(Arc::new(tls))), Server::start(press.desk.path(""), None));
    let (player, add) = (Desk::new(), format!("mods source add {}/site", secure.url));
    player.write("ca.pem", pem);
    player.run(&add).exits(1).says("its certificate is not trusted");

    let with = |line: &str, variables: &[(&str, &str)]| {
        Finished::of(player.command(line).env("SSL_CERT_FILE", "ca.pem").envs(variables.iter().copied()))
    };
    with(&add, &[("HTTP_PROXY", &proxy.url)]).exits(0);
    with(&add, &[("https_proxy", &proxy.url), ("NO_PROXY", "127.0.0.1")]).exits(0);
    assert_eq!(proxy.requests(), [""; 0]);
    with("mods install zap", &[("HTTPS_PROXY", &proxy.url)]).exits(0);
    assert_eq!((proxy.requests(), &*player.installed()), (vec!["CONNECT".to_owned(); 2], "zap 1.0.0"));
    secure.misbehave("index.json", Reply::Redirect(format!("{}index.json", press.url())));
    with("mods update", &[]).exits(1).says("has no HTTPS");

    with(&format!("mods source add {}", press.url()), &[("http_proxy", &proxy.url)]).exits(0);
    assert_eq!((proxy.requests().len(), press.server.requests().len()), (1, 0));
}

#[test]
fn nothing_is_contacted_until_a_source_is_added() {
    let (player, proxy) = (Desk::new(), Server::start(PathBuf::new(), None));
    player.write_mod("m", "");
    for line in ["mods", "mods search x", "mods update", "mods install zap", "mods install m", "race --seconds 1"] {
        Finished::of(player.command(line).env("ALL_PROXY", &proxy.url));
    }
    assert_eq!(proxy.requests(), [""; 0]);
}
