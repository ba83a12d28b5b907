//! Every function of the API, called with arbitrary values, never panics and never puts a NaN in the world.

use pitlane_sim::BikeId;

use super::*;

/// Calls `FUNCTIONS` from inside every kind of hook. Arguments are mostly of the declared type, so that calls get through.
const CALLER: &str = r##"
local calls
local function meddle() if math.random(8) == 1 then calls(1) end end
local ids = {
  define.body("body", { touch_radius = 4, bounce = 1, lifetime = 2, on_tick = meddle, on_touch = meddle, on_bounce = meddle, on_expire = meddle }),
  define.item("item", { slot = 2, stack = 3, pools = { ["base:box"] = 9 }, on_use = meddle, on_gain = meddle, on_lose = meddle, ai = function() meddle() return true end }),
  define.pickup("pickup", { radius = 30, pool = "base:box", respawn = 0, can_collect = function() meddle() return true end, on_collect = meddle }),
  define.effect("huge", { duration = 0.5, stats = { thrust = 1e6, top_speed = 1e6, grip = 1e6, turn = 1e6, scale = 1e6 }, on_hit = meddle, on_expire = meddle }),
  define.effect("none", { duration = 0.5, stats = { thrust = 0, top_speed = 0, grip = 0, turn = 0, scale = 0 }, on_input = meddle }),
  define.bike("odd", { hull = 1, hover_height = 0, mass = 1, brake = 0, top_speed = 0, turn = 0 }),
  define.timer("timer", { on_fire = meddle }), "base:box", "base:mine", "base:missile", "base:stock", "base:racer", "scale", "blast",
}
local function any(list) return list[math.random(#list)] end
local make = {}
function make.number() return any({ 0, 1, 2, 0.5, -1, 30, 1e-30, 1e6, 1e9, -1e9, 0 / 0, math.huge }) end
make.integer = make.number
function make.string() return any(ids) end
make["Sound|string"] = make.string
function make.Bike() return any(world.bikes) end
function make.Vector() return any({ make.Bike().position, vec(0, 0, 0), vec(1e6, -1e6, 1e6), vec(make.number(), make.number(), make.number()) }) end
function make.Hit() return { damage = make.number(), by = make.Bike(), from = make.Vector() } end
function make.Spawn() return { position = make.Vector(), velocity = make.Vector(), owner = make.Bike() } end
function make.Drop() return { position = make.Vector(), respawns = math.random(2) == 1 } end
function make.any() return any({ make.number(), make.string(), make.Bike(), make.Vector(), make.Hit(), {}, true, print, state.body }) end
local FUNCTIONS = { {FUNCTIONS} }
function calls(count)
  for _ = 1, count do
    local entry, args = any(FUNCTIONS), {}
    for i = 3, #entry do args[i - 2] = (math.random(8) > 1 and make[entry[i]] or make.any)() end
    local near = { bike = world.bikes, body = world.bodies_near(vec(0, 0, 0), 1e7), pickup = world.pickups_near(vec(0, 0, 0), 1e7) }
    local owner = near[entry[1]] and near[entry[1]][math.random(#near[entry[1]] + 1)]
    state.body = entry[1] == "body" and owner or state.body
    if pcall(function()
      if near[entry[1]] then owner[entry[2]](owner, unpack(args)) else _G[entry[1]][entry[2]](unpack(args)) end
    end) then state.passed = (state.passed or 0) + 1 end
  end
end
on.hit(meddle) on.wreck(meddle) on.roll(meddle) on.use(meddle)
on.tick(function() calls(12) if world.tick == 600 then print(state.passed > 1500) end end)
"##;

/// `{"owner", "name", "type", ...}` for each function in the definitions that a race can call.
fn functions(except: &[&str]) -> String {
    let definitions = pitlane_script::definitions();
    let entry = |block: &str| {
        let path = block.lines().last()?.strip_prefix("function ")?.split('(').next()?;
        let (owner, name) = path.split_once(['.', ':'])?;
        let types = block.lines().filter_map(|line| line.strip_prefix("---@param ")?.split(' ').nth(1));
        let callable =
            ["bike", "body", "pickup", "world", "track", "race", "fx", "hud", "catalog", "settings"].contains(&owner);
        (callable && !except.contains(&name))
            .then(|| format!("{:?}", [owner, name].into_iter().chain(types).collect::<Vec<_>>()))
    };
    definitions.split("\n\n").filter_map(entry).collect::<Vec<_>>().join(",").replace('[', "{").replace(']', "}")
}

#[test]
fn arbitrary_calls_from_every_hook_leave_the_world_finite() {
    for seed in 1..=6 {
        // Most runs leave out what ends the race, since little happens afterwards.
        let except = if seed <= 4 { &["finish", "retire", "end_round"][..] } else { &[] };
        let mut game = start_seeded(&set([script("fuzz", &CALLER.replace("{FUNCTIONS}", &functions(except)))]), seed);
        for _ in 0..600 {
            game.tick(&[]);
            game.draw(BikeId(1));
            let world = game.world();
            for bike in &world.bikes {
                let vectors = [bike.position, bike.velocity, bike.up, bike.forward()];
                assert!(
                    vectors.iter().all(|v| v.is_finite()) && (bike.hull + bike.distance).is_finite(),
                    "seed {seed}: {bike:?}"
                );
            }
            assert!(world.bodies().all(|body| body.position.is_finite() && body.velocity.is_finite()), "seed {seed}");
        }
        assert_eq!(printed(&game), ["true"], "seed {seed}: too few calls got through: {:#?}", game.all_errors());
    }
}
