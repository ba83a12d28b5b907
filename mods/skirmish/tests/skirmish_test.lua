local wallet = require("wallet")

local TICK = 1 / 60
local BUY, GRENADE = "skirmish:buy", "grenade:grenade"

on.start(function()
  state.ends, state.used = {}, {}
end)

on.round_end(function(winner)
  table.insert(state.ends, { winner = winner, time = race.time })
end)

on.use(function(_, item)
  state.used[item] = true
end)

-- Four players' bikes that stand still: odd ids are team 1.
local function match(t, freeze)
  t:start({ mode = "skirmish:skirmish", track = { arena = { 1000, 1000 } }, freeze = freeze })
  for i = 1, 4 do
    t:bike({ team = 2 - i % 2, position = vec(i * 30, 0, 1.2) })
  end
  return table.unpack(world.bikes)
end

local function wreck(bike, by)
  bike:hit({ damage = 1000, by = by })
end

local function button(t, bike, name)
  for _, line in ipairs(t:hud(bike)) do
    if line:find("button " .. name, 1, true) then
      return line
    end
  end
  return nil
end

test("two teams start at opposite ends of the arena, in a freeze", function(t)
  t:start({ mode = "skirmish:skirmish", track = "yard", bikes = 6, freeze = true })
  t:run(7.9)
  for _, bike in ipairs(world.bikes) do
    t:near(bike.position.x, bike.team == 1 and -60 or 60, 0.01)
  end
  t:equal(race.phase, "freeze")
end)

test("a round ends once, when one team is wrecked; wrecks stay down, and wins and wrecks pay", function(t)
  local a, b, c, d = match(t)
  wreck(b, a)
  t:run(5)
  t:equal({ race.phase, b.wrecked }, { "running", true })
  wreck(d, a)
  t:run(1)
  t:equal({ race.phase, #state.ends, state.ends[1].winner }, { "intermission", 1, 1 })
  t:equal({ wallet.balance(a), wallet.balance(b), wallet.balance(c) }, { 800 + 500 + 600, 800, 800 + 500 })
  t:equal({ a.place, c.place }, { 1, 2 })
end)

test("a blast can end a round, and a late blast does not reopen it", function(t)
  local a, b, c, d = match(t)
  wreck(b, a)
  wreck(c, d)
  a:hit({ damage = 50 })
  d:hit({ damage = 50 })
  world.spawn(GRENADE, { position = d.position, owner = a })
  t:run(0.5)
  world.spawn(GRENADE, { position = a.position, owner = d })
  t:run(2)
  t:equal({ a.wrecked, d.wrecked, #state.ends, state.wins }, { true, true, 1, { 1, 0 } })
end)

test("wrecking the last of both teams at once is a draw", function(t)
  for _, bike in ipairs({ match(t) }) do
    wreck(bike)
  end
  t:run(1)
  t:equal({ #state.ends, state.wins }, { 1, { 0, 0 } })
end)

test("a new round gives nothing back: what was thrown is gone, what was kept stays", function(t)
  local a, b, c, d = match(t)
  local home = b.position
  a:give(GRENADE)
  c:give(GRENADE)
  c:give("grenade:armour")
  c:hit({ damage = 40 })
  b:give("base:mine")
  b:teleport(vec(0, 50, 1.2))
  wreck(b, a)
  wreck(d, a)
  t:run(2)
  t:use(a)
  t:run(3)
  t:equal({ race.round, race.phase, a:count(GRENADE), c:count(GRENADE), b.held }, { 2, "freeze", 0, 1 })
  t:equal({ c:has("grenade:armour"), c.hull, b.wrecked, a.hull }, { true, 100, false, 100 })
  t:equal({ #world.bodies_near(home, 1000), #world.pickups_near(home, 1000) }, { 0, 0 })
  t:near(b.position, home, 0.01)
end)

test("three rounds win the match", function(t)
  local a, b, _, d = match(t)
  for _ = 1, 3 do
    t:equal(race.phase, "running")
    wreck(b, a)
    wreck(d, a)
    t:run(11.1)
  end
  t:equal({ race.phase, a.place, a.finished }, { "over", 1, true })
end)

test("the shop lists every item with a price, and sells in the freeze", function(t)
  local bike = match(t, true)
  for _, item in ipairs(catalog.items()) do
    t:equal(button(t, bike, item.name), ("button %s  $%d"):format(item.name, item.price))
  end
  t:press(bike, BUY, GRENADE)
  t:equal({ bike:count(GRENADE), wallet.balance(bike) }, { 1, 500 })
end)

test("buying is refused when one is carried", function(t)
  local bike = match(t, true)
  t:press(bike, BUY, GRENADE)
  t:press(bike, BUY, GRENADE)
  t:equal({ bike:count(GRENADE), wallet.balance(bike) }, { 1, 500 })
  t:equal(button(t, bike, "Grenade"), "button Grenade  $300 Slot 4 is full (disabled)")
end)

test("buying is refused without the money", function(t)
  local bike = match(t, true)
  t:press(bike, BUY)
  t:press(bike, BUY, GRENADE)
  t:equal({ bike:has("grenade:armour"), bike:count(GRENADE), wallet.balance(bike) }, { true, 0, 150 })
  t:equal(button(t, bike, "Grenade"), "button Grenade  $300 Not enough money (disabled)")
  t:equal(button(t, bike, "Armour"), "button Armour  $650 Already have it (disabled)")
end)

test("buying is refused outside the freeze", function(t)
  local bike, b, _, d = match(t)
  t:press(bike, BUY, GRENADE)
  t:equal(button(t, bike, "Grenade"), nil)
  wreck(b)
  wreck(d)
  t:run(TICK)
  t:press(bike, BUY, GRENADE)
  t:equal(bike:count(GRENADE), 0)
  t:equal(button(t, bike, "Grenade"), "button Grenade  $300 Next round (disabled)")
end)

test("the shop stays out of sight in a short countdown", function(t)
  t:start({ track = "lagoon", bikes = 2, freeze = true })
  t:equal(button(t, world.bikes[1], "Grenade"), nil)
end)

test("the shop can be opened on a race's grid, and no round ends there", function(t)
  t:start({ track = "lagoon", bikes = 2, freeze = true, settings = { ["skirmish:shop_in_races"] = true } })
  local bike = world.bikes[1]
  assert(button(t, bike, "Grenade"))
  t:press(bike, BUY, GRENADE)
  t:equal(bike:count(GRENADE), 1)
  t:run(10)
  wreck(world.bikes[2], bike)
  t:run(1)
  t:equal(race.phase, "running")
end)

for seed = 1, 3 do
  test("bots hunt, use what they buy, and finish every round of a match with seed " .. seed, function(t)
    t:start({ mode = "skirmish:skirmish", track = "yard", bikes = 6, freeze = true, seed = seed })
    while race.phase ~= "over" do
      t:run(1)
    end
    for _, round in ipairs(state.ends) do
      assert(round.time < 60, "a round took " .. round.time .. " s")
    end
    assert(#state.ends >= 3 and next(state.used))
  end)
end

test("four players are two a side, and each spends their own money", function(t)
  t:start({ mode = "skirmish:skirmish", players = 4, bikes = 6, freeze = true })
  local one, two, three, four = table.unpack(world.bikes)
  t:equal({ one.team, two.team, three.team, four.team }, { 1, 2, 1, 2 })
  t:press(three, BUY, GRENADE)
  t:equal({ wallet.balance(one), wallet.balance(three), three:count(GRENADE) }, { 800, 500, 1 })
  assert(table.find(t:hud(three), "text $500") and table.find(t:hud(four), "text $800"))
end)
