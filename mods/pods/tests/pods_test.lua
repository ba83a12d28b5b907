local TICK = 1 / 60
local AWAY = vec(0, 100, 1.2)

local function all(kind)
  return world.pickups_near(vec(0, 0, 0), 1e6, kind)
end

local function pod_on(t, bike, name)
  local pod = world.drop("pods:" .. name, { position = bike.position, respawns = true })
  t:run(TICK)
  return pod
end

test("thirteen pods lie on the road, clear of the grid, the boxes and each other", function(t)
  t:start({ track = "lagoon", bikes = 5 })
  t:equal({ #all("pods:repair"), #all("pods:overdrive"), #all("pods:shield") }, { 5, 4, 4 })
  for _, pod in ipairs(all()) do
    if pod.kind ~= "base:box" then
      local place = track.project(pod.position)
      assert(math.abs(place.offset) < track.at(place.distance).width / 2 - 1.9, "off the road")
      t:equal({ #world.pickups_near(pod.position, 4.4), #world.bikes_near(pod.position, 10) }, { 1, 0 })
    end
  end
end)

test("their places depend on the track, and not on the race's seed", function(t)
  local function places(seed)
    t:start({ track = "lagoon", seed = seed })
    local list = {}
    for i, pod in ipairs(all()) do
      list[i] = { pod.kind, pod.position }
    end
    return list
  end
  t:equal(places(1), places(2))
end)

test("pods keep clear of props", function(t)
  local props = {}
  for x = -40, 40, 20 do
    table.insert(props, { at = { x, 0, 0 }, size = { 12, 90, 4 } })
  end
  t:start({ track = { props = props } })
  t:equal(#all(), 13)
  for _, pod in ipairs(all()) do
    local x, y = pod.position.x, pod.position.y
    assert(math.abs(x) > 47 or math.abs(y) > 46 or math.abs((x + 10) % 20 - 10) > 7.9, "in a prop")
  end
end)

test("a track that places a pod gets no others", function(t)
  t:start({ track = { pickups = { { at = { 5, 5, 2 }, kind = "pods:shield" } } } })
  t:equal(#all(), 1)
end)

for name, seconds in pairs({ repair = 25, overdrive = 30, shield = 30 }) do
  test(("the %s pod is back after %d s"):format(name, seconds), function(t)
    local bike = t:bike()
    bike:hit({ damage = 1 })
    local pod = pod_on(t, bike, name)
    bike:teleport(AWAY)
    t:run(seconds - TICK)
    t:equal(pod.active, false)
    t:run(TICK)
    t:equal(pod.active, true)
  end)
end

test("a repair gives 35 hull, up to the maximum, and is left in place at full hull", function(t)
  local bike = t:bike()
  local pod = pod_on(t, bike, "repair")
  t:equal(pod.active, true)
  bike:hit({ damage = 45 })
  t:run(TICK)
  t:equal({ pod.active, bike.hull, t:cues() }, { false, 90, { "feed +35 HULL" } })
  pod_on(t, bike, "repair")
  t:equal(bike.hull, 100)
end)

test("only players collect, unless the setting says otherwise", function(t)
  local bot = t:bike({ is_player = false })
  local pod = pod_on(t, bot, "shield")
  t:equal(pod.active, true)
  t:set("pods:bots_collect", true)
  t:run(TICK)
  t:equal(pod.active, false)
end)

for _, name in ipairs({ "overdrive", "shield" }) do
  local effect = "pods:" .. name

  test(name .. " lasts 10 s, and stacks its time without a cap", function(t)
    local bike = t:bike()
    pod_on(t, bike, name)
    t:equal({ bike:remaining(effect), t:cues() }, { 10, { "feed +10 SEC" } })
    for _ = 1, 11 do
      pod_on(t, bike, name)
    end
    bike:teleport(AWAY)
    t:equal(bike:stat("guns:fire_rate"), name == "overdrive" and 2 or 1)
    t:run(120 - 12 * TICK)
    t:equal(bike:has(effect), true)
    t:run(TICK)
    t:equal({ bike:has(effect), bike:stat("guns:fire_rate") }, { false, 1 })
  end)
end

test("Overdrive does not survive a wreck", function(t)
  local bike = t:bike()
  pod_on(t, bike, "overdrive")
  bike:hit({ damage = 100 })
  t:run(2.1)
  t:equal({ bike.wrecked, bike:has("pods:overdrive") }, { false, false })
end)

test("Overdrive adds bolts, with the same damage and heat each", function(t)
  local bike, target = t:bike({ class = "guns:wasp" }), t:bike({ position = vec(6, 0, 1.2), class = "guns:drone" })
  pod_on(t, bike, "overdrive")
  t:input(bike, { actions = { ["guns:fire"] = true } })
  t:run(0.5)
  t:near(require("@guns/gun").heat(bike), 12 * 3.6)
  t:input(bike, {})
  t:run(0.5)
  t:equal(target.hull, 200 - 12 * 5)
end)

test("the shield refuses all damage, credits nobody, and spares a box's shield", function(t)
  local shooter, bike = t:bike({ class = "guns:hornet" }), t:bike({ position = vec(20, 3, 1.2) })
  pod_on(t, bike, "shield")
  bike:apply("base:shield")
  t:equal(bike:hit({ damage = 500, by = shooter, tags = { "ram" } }), false)

  shooter:give("base:missile")
  t:use(shooter)
  t:run(1)
  assert(table.find(t:cues(), "blast"), "the missile did not find the shielded bike")
  t:input(shooter, { actions = { ["guns:fire"] = true } })
  t:run(0.28)
  assert(table.find(t:cues(), "burst"), "no bolt splashed")
  t:equal({ bike.hull, shooter.damage_dealt, bike:has("base:stun"), bike:has("base:shield") }, { 100, 0, false, true })
end)

test("neither a refused hit nor a repair restarts the Drone's delay", function(t)
  local drone = t:bike({ class = "guns:drone" })
  drone:hit({ damage = 100 })
  t:run(3)
  pod_on(t, drone, "repair")
  pod_on(t, drone, "shield")
  drone:hit({ damage = 10 })
  t:run(4.5 - 2 * TICK)
  t:near(drone.hull, 100 + 35 + 9, 0.2)
end)

test("each buff has a gauge, and a banner counts down its last 5 s", function(t)
  local bike = t:bike()
  pod_on(t, bike, "overdrive")
  t:run(4 - TICK)
  pod_on(t, bike, "shield")
  t:equal(t:hud(bike), { "gauge OVERDRIVE 6.0 s", "gauge SHIELD 10.0 s" })
  t:run(3.5)
  t:equal(t:hud(bike), { "gauge OVERDRIVE 2.5 s", "banner OVERDRIVE ENDS IN 3", "gauge SHIELD 6.5 s" })
end)

test("any of four players takes a pod, and only they are told", function(t)
  t:start({ players = 4 })
  local one, four = world.bikes[1], world.bikes[4]
  pod_on(t, four, "overdrive")
  t:equal({ one:has("pods:overdrive"), four:has("pods:overdrive") }, { false, true })
  t:equal({ t:cues(one), t:cues(four) }, { {}, { "feed +10 SEC" } })
end)
