//! The Lua tests.

use super::*;

fn all_pass(args: &str) {
    let results = Finished::of(Desk::new().command(args).current_dir(ROOT)).exits(0).json();
    assert!(results["passed"].as_u64() > Some(0));
}

#[test]
fn the_bundled_mods_pass_their_tests() {
    all_pass("test --json");
}

#[test]
fn the_examples_in_the_manual_pass_their_tests_and_are_under_sixty_lines() {
    for example in Path::new(ROOT)
        .join("docs/examples")
        .read_dir()
        .unwrap()
        .map(Result::unwrap)
        .filter(|entry| entry.path().is_dir())
    {
        all_pass(&format!("test docs/examples/{} --json", example.file_name().display()));
        assert!(std::fs::read_to_string(example.path().join("init.lua")).unwrap().lines().count() < 60);
    }
}

#[test]
fn the_readmes_item_races_on_the_manuals_track() {
    let block = |page: &str, language: &str, with: &str| {
        let text = std::fs::read_to_string(Path::new(ROOT).join(page)).unwrap();
        text.split("```")
            .find_map(|block| block.strip_prefix(language).filter(|code| code.contains(with)))
            .unwrap()
            .to_owned()
    };
    let desk = Desk::new();
    desk.write_mod("glue", &block("README.md", "lua", "glue"));
    desk.write("ring.json", block("docs/tracks.md", "json", "Ring"));
    desk.run("check glue ring.json").exits(0);
    desk.run("race ring.json --mod glue --laps 1").exits(0);
}

#[test]
fn each_recipe_of_the_cookbook_is_sound_and_passes_its_test() {
    let read = |file: &str| std::fs::read_to_string(Path::new(ROOT).join(file)).unwrap().replace("\r\n", "\n");
    let book = read("docs/cookbook.md");
    let recipes: Vec<&str> = book.split("\n## ").skip(1).collect();
    assert_eq!(recipes.len(), Path::new(ROOT).join("tests/cookbook").read_dir().unwrap().count());
    for recipe in recipes {
        let (desk, name) = (Desk::new(), recipe.lines().next().unwrap().to_lowercase().replace(' ', "_"));
        desk.write("my/mod.json", r#"{"id": "my", "version": "1.0.0", "api": 1, "depends": {"base": "^1"}}"#);
        desk.write("my/init.lua", recipe.split("```").nth(1).unwrap().strip_prefix("lua\n").unwrap());
        let tests = read(&format!("tests/cookbook/{name}_test.lua"));
        desk.write("my/tests/it_test.lua", &tests);
        assert_eq!(desk.run("test my --json").exits(0).json()["passed"], tests.matches("test(\"").count(), "{name}");
        assert_eq!(desk.run("check my --json").exits(0).json()["warnings"], serde_json::json!([]), "{name}");
    }
}

#[test]
fn the_api_passes_its_tests() {
    all_pass("test tests/api --json");
}
