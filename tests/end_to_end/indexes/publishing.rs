//! `new`, `publish` and the site.

use super::*;

impl Press {
    /// Without the type checker, which other tests try.
    fn publish(&self, folder: &str) -> Finished {
        Finished::of(self.desk.command(&format!("publish {folder} --index site")).env("PATH", ""))
    }

    fn read(&self, file: &str) -> String {
        std::fs::read_to_string(self.desk.path(file)).unwrap()
    }
}

#[test]
fn five_commands_lead_from_new_to_another_players_race() {
    let (press, player) = (Press::new(), Desk::new());
    press.desk.write_mod("lib", "");
    press.desk.write("lib/maths.lua", "return { two = 2 }");
    press.publish("lib").exits(0);

    press.desk.run("new zap").exits(0);
    press.desk.edit("zap/mod.json", "\"base\": \"^1\"", "\"base\": \"^1\", \"lib\": \"^1\"");
    press.desk.edit("zap/init.lua", "local aim", "print(require('@lib/maths').two)\nlocal aim");
    press.publish("zap").exits(0).says("2 passed");
    player.run(&format!("mods source add {}", press.url())).exits(0);
    player.run("mods install zap").exits(0);
    player.run("race --seconds 1").exits(0).says("[zap] 2");
    assert_eq!(player.run("mods search SHOCK wave --json").exits(0).json()["mods"][0]["installed"], "0.1.0");
}

#[test]
fn only_a_sound_mod_is_published_and_a_version_never_changes() {
    let press = Press::new();
    press.desk.write_mod("m", "");
    press.desk.write("m/tests/a_test.lua", "test('it', function() error('no') end)");
    press.publish("m").exits(1).says("`m` is not published");
    assert!(!press.desk.path("site").exists());
    press.desk.write("m/tests/a_test.lua", "test('it', function() end)");
    press.desk.run("publish m --index m/public").exits(1).says("would be packed into the mod");
    press.desk.write("blog/index.html", "mine");
    press.desk.run("publish m --index blog").exits(1).says("not overwritten");

    press.publish("m").exits(0);
    let index = press.read("site/index.json");
    assert!(press.publish("m").exits(0).stdout.contains("published already"));
    press.desk.write("m/README.md", "Changed");
    press.publish("m").exits(1).says("raise `version`");
    assert_eq!(press.read("site/index.json"), index);
}

#[test]
fn an_authors_text_stays_text_on_the_site_and_in_the_terminal() {
    let (press, trick) = (Press::new(), "\"><script>x()</script>\u{1b}[2J");
    let readme = "# Title\n<script>x()</script>\n\n<img src=x onerror=x()> [a](javascript:x()) [b](https://example.org)\n\n\
                  ![far](https://example.org/a.png) ![near](shots/a%20b.png) ![out](../secret.png)";
    press.desk.write("work/README.md", readme);
    press.desk.write("work/shots/a b.png", "picture");
    let words = json!({ "name": trick, "description": trick, "author": trick, "license": trick, "tags": [trick], "homepage": format!("https://{trick}"), "optional": { trick: "*" } });
    press.add("m", "1.0.0", words);
    for page in ["site/index.html", "site/mods/m/index.html"].map(|file| press.read(file)) {
        assert_eq!(page.matches("<script").count(), 1, "{page}");
        assert!(
            !["<img src=x", "href=\"javascript", "src=\"http", "secret.png", "\u{1b}", "=\"/"]
                .iter()
                .any(|it| page.contains(it)),
            "{page}"
        );
    }
    let page = press.read("site/mods/m/index.html");
    assert!(
        ["<h1>Title</h1>", "<a href=\"https://example.org\">b</a>", "<img src=\"shown-", "pitlane mods install m"]
            .iter()
            .all(|it| page.contains(it))
    );
    let player = press.player();
    for line in ["mods search script", "mods install m", "mods"] {
        let said = player.run(line).exits(0);
        assert!(!(said.stdout + &said.stderr).contains('\u{1b}'));
    }
}

#[test]
fn each_template_has_just_its_own_thing_and_passes_check_and_its_tests() {
    let desk = Desk::new();
    for template in ["item", "driver", "mode", "bike", "theme", "track"] {
        let made = desk.run(&format!("new my-{template} --template {template}")).exits(0).stdout;
        let checked =
            Finished::of(desk.command(&format!("check my-{template} --json")).env("PATH", "")).exits(0).json();
        assert_eq!(checked["warnings"], json!([]), "{template}");
        assert_ne!(desk.run(&format!("test my-{template} --json")).exits(0).json()["passed"], 0);
        desk.run(&format!("race --seconds 1 {}", made.split_once("pitlane play").unwrap().1.replace('"', ""))).exits(0);
        let code = std::fs::read_to_string(desk.path(&format!("my-{template}/init.lua"))).unwrap_or_default();
        assert!(
            code.split("define.")
                .skip(1)
                .map(|rest| &rest[..template.len()])
                .eq((template != "track").then_some(template))
        );
    }
}

#[cfg(unix)]
#[test]
fn the_workflows_own_steps_publish_two_tags_to_a_git_host() {
    let desk = Desk::new();
    desk.run("new zap --template bike").exits(0);
    let workflow = std::fs::read_to_string(desk.path("zap/.github/workflows/mod.yml")).unwrap();
    let publish = workflow.rsplit_once("run: |\n").unwrap().1;
    let shell = |script: &str| {
        let (usual, mut command) = (desk.command(""), Command::new("bash"));
        let path = format!("{}:/usr/bin:/bin", Path::new(usual.get_program()).parent().unwrap().display());
        command.args(["-ec", script]).current_dir(desk.path("")).env("PATH", path).env("HOME", desk.path(""));
        Finished::of(command.envs(usual.get_envs().filter_map(|(name, value)| Some((name, value?))))).exits(0);
    };
    shell("git init -q --bare -b main host; cd zap; git init -q -b main; git remote add origin ../host");
    for version in ["0.1.0", "0.2.0"] {
        desk.edit("zap/mod.json", "0.1.0", version);
        shell(
            "cd zap; git add -A; git -c user.name=a -c user.email=a@example.org commit -qm x; git push -q origin main",
        );
        shell(&format!(
            "git clone -q host run-{version}; cd run-{version}; export GITHUB_REF_NAME=v{version}\n{publish}"
        ));
    }
    shell("git clone -q -b gh-pages host pages; test ! -e pages/mod.json");
    for line in ["mods source add pages", "mods install zap@0.1.0", "mods update"] {
        desk.run(line).exits(0);
    }
    assert_eq!(desk.installed(), "zap 0.2.0");
}

#[test]
fn publishing_to_a_url_to_a_file_or_over_a_lost_index_is_refused() {
    let desk = Desk::new();
    desk.run("new zap").exits(0);
    desk.run("publish zap --index https://example.org/mods").exits(1).says("then upload");
    desk.run("publish zap --index site").exits(0);
    desk.run("publish zap --index site/index.json").exits(1).says("is a file");
    desk.run("mods install site").exits(1).says("mods source add");
    std::fs::remove_file(desk.path("site/index.json")).unwrap();
    desk.run("publish zap --index site").exits(1).says("index.json: it is missing");
}

#[test]
fn the_files_of_version_1_open() {
    let desk = Desk::new();
    copy(&Path::new(ROOT).join("tests/fixtures/indexes-v1"), &desk.path(""));
    desk.run("mods source add index").exits(0);
    desk.run("mods import set.json").exits(0);
    assert_eq!(desk.installed(), "glue 1.1.0, sticky 1.0.0");
    let (sources, copy) = (desk.run("mods source --json").json(), Desk::new());
    copy.write("data/pitlane/sources.json", std::fs::read(desk.path("sources.json")).unwrap());
    assert_eq!(
        (copy.run("mods source").exits(0).stdout.trim(), sources["sources"].as_array().unwrap().len()),
        ("https://example.org/mods/", 1)
    );
}

#[cfg(unix)]
#[test]
fn bash_completes_tracks_mods_modes_and_settings() {
    let desk = Desk::new();
    desk.write("script", desk.run("completions bash").exits(0).stdout);
    for (typed, wanted) in [
        ("play --seed 1 sky", "skyloop"),
        ("race circuits:i", "icefall"),
        ("race --mod gre", "grenade"),
        ("mods disable haz", "hazards"),
        ("race --mode ski", "skirmish"),
        ("race --set base:difficulty=h", "hard"),
        ("pub", "publish"),
    ] {
        let (usual, mut bash) = (desk.command(""), Command::new("bash"));
        let script = ". ./script; COMP_POINT=${#COMP_LINE}; COMP_WORDS=($COMP_LINE); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
            _pitlane_with_names \"${COMP_WORDS[0]}\" \"${COMP_WORDS[COMP_CWORD]}\" \"${COMP_WORDS[COMP_CWORD - 1]}\"; echo \"${COMPREPLY[@]}\"";
        bash.args(["-c", script])
            .current_dir(desk.path(""))
            .envs(usual.get_envs().filter_map(|(name, value)| Some((name, value?))));
        let said = Finished::of(bash.env("COMP_LINE", format!("{} {typed}", usual.get_program().display()))).stdout;
        assert!(said.split_whitespace().any(|word| word == wanted), "{typed}: {said}");
    }
}
