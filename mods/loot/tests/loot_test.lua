local bag = require("bag")
local burst = require("burst")

local function drop(name, x, count)
  return world.drop("loot:" .. name, { position = vec(x or 2, 0, 1.2), count = count })
end

local function times(cues, wanted)
  local count = 0
  for _, cue in ipairs(cues) do
    count = count + (cue == wanted and 1 or 0)
  end
  return count
end

on.start(function()
  state.order, state.spawned = {}, {}
end)
on.pickup(function(step)
  if step.phase == "collecting" then
    table.insert(state.order, step.kind:sub(6))
  elseif step.phase == "spawned" then
    table.insert(state.spawned, world.tick)
  end
end)

test("quest items go first, then rarity, then currency and stackables, then the nearest", function(t)
  t:bike()
  for index, name in ipairs({ "alloy", "coin", "turbine", "cell", "seal" }) do
    drop(name, index / 2)
  end
  t:run(2)
  t:equal(state.order, { "seal", "cell", "turbine", "alloy", "coin" })
  local cues = t:cues()
  t:equal({ times(cues, "sound tick"), times(cues, "sound chime") }, { 5, 3 })
end)

test("coins go to the wallet and take no slot", function(t)
  t:set(bag.SIZE, 0)
  local bike = t:bike()
  drop("coin", 2, 25)
  t:run(1)
  t:equal(bag.contents(bike), { ["loot:coin"] = 25 })
end)

test("a partial stack leaves the rest lying, relabelled", function(t)
  t:set(bag.SIZE, 1)
  local bike = t:bike()
  drop("alloy", 12, 14)
  t:run(0.1)
  assert(table.find(t:hud(bike), "text Alloy ×14"))
  bike:teleport(vec(10, 0, 1.2))
  t:run(1)
  t:equal(bag.contents(bike), { ["loot:alloy"] = 10 })
  assert(table.find(t:hud(bike), "text Alloy ×4"))
end)

test("gear without room stays where it is, with one message a second", function(t)
  t:set(bag.SIZE, 1)
  local bike = t:bike()
  for index = 1, 6 do
    drop("turbine", index / 3)
  end
  t:run(4)
  t:equal({ state.order, bag.contents(bike) }, { { "turbine" }, { ["loot:turbine"] = 1 } })
  t:equal(times(t:cues(), "feed Bag full"), 4)
end)

test("the filter leaves junk alone, in a vacuum too", function(t)
  local bike, rust = t:bike(), drop("rust")
  bike:vacuum(20)
  t:run(1)
  t:equal(rust.phase, "idle")
  t:set("loot:leave_junk", false)
  t:run(1.5)
  t:equal(rust.valid, false)
end)

test("a wreck spills, and its cause vacuums all but the junk", function(t)
  local winner, loser = t:bike(), t:bike({ position = vec(25, 0, 1.2) })
  loser:hit({ damage = 1000, by = winner })
  race.retire(loser)
  t:run(4)
  local left = world.pickups_near(winner.position, 100)
  t:equal({ bag.contents(winner)["loot:coin"], #left, left[1].kind }, { 20, 1, "loot:rust" })
end)

test("stardust needs the vacuum, which then has to recharge", function(t)
  local bike, first = t:bike(), drop("dust")
  t:run(1)
  t:equal(first.phase, "idle")
  t:press(bike, "loot:vacuum")
  local second = drop("dust", 8)
  t:run(1)
  t:press(bike, "loot:vacuum")
  t:run(1)
  t:equal({ first.valid, second.phase }, { false, "idle" })
end)

test("a party drop stays reserved until all have answered, and need beats greed", function(t)
  local greedy, needy = t:bike(), t:bike({ position = vec(40, 0, 1.2) })
  local core = drop("core")
  t:run(1)
  t:press(greedy, "loot:greed")
  t:run(1)
  t:equal({ core.phase, table.find(t:hud(greedy), "text Reactor core") }, { "reserved" })
  assert(table.find(t:hud(needy), "text Reactor core"))
  t:press(needy, "loot:need")
  t:run(1.5)
  t:equal({ bag.contents(greedy), bag.contents(needy) }, { {}, { ["loot:core"] = 1 } })
end)

test("a vote that nobody answers still ends", function(t)
  t:bike()
  local core = drop("core")
  t:run(8)
  t:equal(core.valid, false)
end)

test("a burst spawns 50 ms apart", function(t)
  burst(vec(0, 0, 1), 5, { { kind = "loot:coin" }, { kind = "loot:coin" }, { kind = "loot:coin" } })
  t:run(1)
  t:equal(state.spawned, { 0, 3, 6 })
end)

test("the vault holds a personal seal for each player, among its forty drops", function(t)
  local first, second = t:bike(), t:bike({ position = vec(0, 60, 1.2) })
  drop("vault", 5)
  t:input(first, { interact = true })
  t:run(0.1)
  local seals = world.pickups_near(first.position, 100, "loot:seal")
  t:equal({ #world.pickups_near(first.position, 100), #seals }, { 40, 2 })
  t:equal({ [seals[1].owner] = true, [seals[2].owner] = true }, { [first] = true, [second] = true })
end)

test("the mode ends when no bag has room for what is left, and any track gets a vault", function(t)
  t:start({ track = { arena = { 90, 90 } }, mode = "loot:vault", bikes = 3, settings = { ["loot:bag_slots"] = 1 } })
  t:run(45)
  t:equal({ race.phase, #state.treasure > 0 }, { "over", true })
end)

test("four players each vote for themselves, and only the winner's bag fills", function(t)
  t:start({ players = 4, track = { arena = { 60, 60 } } })
  for _, bike in ipairs(world.bikes) do
    t:input(bike, {})
  end
  local third = world.bikes[3]
  world.drop("loot:core", { position = third.position })
  t:run(0.2)
  for _, bike in ipairs(world.bikes) do
    assert(table.find(t:hud(bike), "button Need"), bike.name .. " has no vote")
    t:press(bike, bike == third and "loot:need" or "loot:greed")
    assert(not table.find(t:hud(bike), "button Need"))
  end
  t:run(3)
  for _, bike in ipairs(world.bikes) do
    t:equal(bag.contents(bike)["loot:core"], bike == third and 1 or nil)
    t:equal(times(t:cues(bike), "feed Reactor core"), bike == third and 1 or 0)
  end
end)
