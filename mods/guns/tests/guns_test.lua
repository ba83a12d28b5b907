local gun = require("gun")
local range = require("tests/range")

local TICK = 1 / 60
local FIRE = { actions = { ["guns:fire"] = true } }
local doubled = define.effect("test_doubled", { stats = { ["guns:fire_rate"] = 2 } })
local proof = define.effect("test_proof", {
  on_hit = function()
    return false
  end,
})

local function bolts()
  return world.bodies_near(vec(0, 0, 0), 1000, "guns:bolt")
end

-- class, hull, volleys and DPS, then the same at twice the rate of fire
for _, row in ipairs({
  { "wasp", 70, 113, "47.1", 177, "73.8" },
  { "hornet", 120, 40, "66.7", 80, "133.3" },
  { "drone", 200, 14, "46.7", 28, "93.3" },
}) do
  for index, effect in ipairs({ false, doubled }) do
    local volleys, dps = row[index * 2 + 1], row[index * 2 + 2]
    local name = row[1] .. (effect and ", doubled," or "")
    test(("the %s fires %d volleys for %s DPS"):format(name, volleys, dps), function(t)
      local shooter, target = range.set_up(t, "guns:" .. row[1], effect)
      t:equal(shooter.max_hull, row[2])
      t:equal(("%.1f"):format(range.dps(t, shooter, target)), dps)
      t:equal(shooter.state.fired / gun.of(shooter).barrels, volleys)
      t:equal(shooter.state.landed, shooter.state.fired)
    end)
  end
end

test("the stock bike has a light gun, on a trigger apart from its item", function(t)
  local shooter, target = range.set_up(t, "base:stock")
  shooter:give("base:boost")
  t:near(range.dps(t, shooter, target), 16, 0.4)
  t:equal(shooter.held, "base:boost")
end)

test("the Wasp gains 3.6 heat a shot, locks for 2.9 s at 100, and cools at 125 a second", function(t)
  local bike = t:bike({ class = "guns:wasp" })
  t:input(bike, FIRE)
  t:run(TICK)
  t:near(gun.heat(bike), 3.6)
  while gun.heat(bike) < 100 do
    t:run(TICK)
  end
  t:equal({ bike.state.fired, t:hud(bike) }, { 28, { "gauge OVERHEATED 2.9 s" } })
  t:run(0.4)
  t:near(gun.heat(bike), 50)
  t:run(2.45)
  t:equal(bike.state.fired, 28)
  t:run(0.1)
  t:equal(bike.state.fired, 29)
end)

test("the Drone repairs 9 a second once unhit for 6.5 s, whatever is refused meanwhile", function(t)
  local drone, other = t:bike({ class = "guns:drone" }), t:bike({ position = vec(20, 0, 1.2) })
  t:run(1)
  drone:hit({ damage = 100 })
  other:hit({ damage = 50 })
  t:run(3)
  drone:apply(proof)
  drone:hit({ damage = 10 })
  t:run(3.5)
  t:near(drone.hull, 100, 0.2)
  t:run(2)
  t:near(drone.hull, 118, 0.2)
  t:equal(other.hull, 50)
end)

test("accuracy is hits landed over bolts fired", function(t)
  local shooter, target = range.set_up(t, "guns:hornet")
  t:input(shooter, FIRE)
  t:run(0.25)
  target:apply(proof)
  t:run(0.9)
  t:equal({ shooter.state.fired, shooter.state.landed, shooter.damage_dealt }, { 8, 2, 20 })
end)

test("bolts pass team-mates and a box's shield, and stop at walls", function(t)
  t:start({ track = { props = { { at = { 40, 0, 0 } } } } })
  local shooter, mate = t:bike({ team = 1 }), t:bike({ team = 1, position = vec(10, 0, 1.2) })
  local rival, hidden = t:bike({ position = vec(20, 0, 1.2) }), t:bike({ position = vec(45, 0, 1.2) })
  rival:apply("base:shield")
  t:input(shooter, FIRE)
  t:run(0.4)
  t:equal({ mate.hull, rival.hull, rival:has("base:shield") }, { 100, 96, true })
  rival:teleport(vec(20, 30, 1.2))
  t:run(2)
  t:equal(hidden.hull, 100)
end)

test("no gun fires in the freeze or from a wreck", function(t)
  t:start({ track = "lagoon", bikes = 1, freeze = true })
  local bike = world.bikes[1]
  t:input(bike, FIRE)
  t:run(2.9)
  bike:hit({ damage = 1000 })
  t:run(1)
  t:equal({ #bolts(), bike.state.fired }, { 0 })
end)

test("bots ride every class, and the player the one that is set", function(t)
  t:start({ track = "lagoon", bikes = 5, settings = { ["guns:class"] = "drone" } })
  local classes = {}
  for i, bike in ipairs(world.bikes) do
    classes[i] = bike.class
  end
  t:equal(classes, { "guns:drone", "guns:wasp", "guns:hornet", "guns:drone", "base:stock" })
end)

test("the AI shoots in bursts, and only at a rival in its sights", function(t)
  local shooter, target = range.set_up(t, "guns:wasp")
  t:autopilot(shooter, {})
  t:run(12)
  local fired = shooter.state.fired
  assert(fired > 12 and fired < 30, fired)
  target:teleport(vec(0, 30, 1.2))
  t:run(0.5)
  fired = shooter.state.fired
  t:run(5)
  t:equal(shooter.state.fired, fired)
end)
