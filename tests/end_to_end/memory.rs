//! The memory of the real program, as Linux counts it.

use super::*;

fn resident_mib(child: &Child) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    let line = status.lines().find(|line| line.starts_with("VmRSS:")).unwrap();
    line.split_whitespace().nth(1).unwrap().parse::<u64>().unwrap() >> 10
}

/// A second of sound for each 96 kB.
fn wav(bytes: u32, sample: u8) -> Vec<u8> {
    let format = [16, 0x0001_0001, 48_000, 96_000, 0x0010_0002u32].map(u32::to_le_bytes).concat();
    let samples = vec![sample; bytes as usize];
    [&b"RIFF"[..], &(bytes + 36).to_le_bytes(), b"WAVEfmt ", &format, b"data", &bytes.to_le_bytes(), &samples].concat()
}

#[test]
fn a_thousand_reloads_of_a_mod_with_20_mb_of_sounds_leave_memory_flat() {
    let desk = Desk::new();
    let script = |version: u32| {
        format!(
            "for i = 0, 7 do define.item('i' .. i, {{}}) end on.reload(function() fx.sound('0.wav') print('v{version}.') end)"
        )
    };
    desk.write_mod("m", &script(0));
    (0..8).for_each(|number| desk.write(&format!("m/{number}.wav"), wav(2_500_000, number)));
    let mut race = Running::start(&mut desk.command("race --watch --laps 999 --mod m"));
    race.until("watching");
    let mut after = |versions: std::ops::Range<u32>| {
        for version in versions {
            // Now and then the sound itself is new, too.
            if version % 20 == 0 {
                desk.write("m/.new", wav(2_500_000, (version / 20 + 10) as u8));
                std::fs::rename(desk.path("m/.new"), desk.path("m/0.wav")).unwrap();
            }
            desk.write("m/init.lua", script(version));
            race.until(&format!("v{version}."));
        }
        resident_mib(&race.child)
    };
    let (early, late) = (after(1..100), after(100..1001));
    assert!(late <= early + 16, "{early} MiB grew to {late}");
}

#[test]
fn no_script_aborts_the_program_under_a_cap_of_1_gb() {
    let (text, big) = ("local s = ('x'):rep(4000)", "local s = ('x'):rep(2e7)");
    for hog in [
        "local t, data = define.timer('t', {}), table.create(5000, 1) on.tick(function() for _ = 1, 5 do world.after(1000, t, data) end end)".into(),
        format!("{big} local t = define.timer('t', {{}}) on.tick(function() world.after(1000, t, s) end)"),
        format!("{text} on.hit(function(bike) hud.feed(s) bike:hit({{ tags = {{ s }} }}) end) on.go(function() world.bikes[1]:hit({{}}) end)"),
        format!("{big} on.start(function() print(unpack(table.create(7000, s))) error(s) end)"),
        format!("local a {} error(#a)", "a=a ".repeat(262_000)),
        format!("{big} on.tick(function() for i = 1, 16 do for _, bike in world.bikes do bike:report('c' .. i, s) end end end)"),
        format!("{big} on.start(function() for i = 1, 9000 do state[i] = {{ [s] = 1 }} end end)"),
        format!("{big} for i = 1, 100 do define.item('i' .. i, {{ params = {{ s = s }} }}) end"),
        format!("local t = {{ {} }} for _ in t do end error(#t)", "1,".repeat(520_000)),
    ] {
        let desk = Desk::new();
        desk.write_mod("m", &hog);
        let program = desk.command("");
        let mut capped = Command::new("sh");
        capped.args(["-c", "ulimit -v 1000000 && exec \"$0\" race --mod m --seconds 6 --json"]).arg(program.get_program());
        capped.current_dir(desk.path("")).envs(program.get_envs().filter_map(|(name, value)| Some((name, value?))));
        assert_eq!(Finished::of(&mut capped).exits(1).json()["errors"][0]["mod"], "m", "{:.200}", hog);
    }
}
