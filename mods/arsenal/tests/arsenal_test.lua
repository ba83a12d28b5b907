local function at(x, y)
  return vec(x, y or 0, 1.2)
end

local function bodies(kind)
  return world.bodies_near(vector.zero, 1e6, kind)
end

local function use(t, bike, item)
  bike:give(item)
  t:use(bike)
end

-- Bikes that stand on Lagoon at these distances, so that the first is last.
local function field(t, ...)
  local distances = { ... }
  t:start({ track = "lagoon", bikes = #distances })
  for index, bike in ipairs(world.bikes) do
    local road = track.at(distances[index])
    bike:teleport(road.position + road.up * 1.2, math.atan2(road.forward.y, road.forward.x), distances[index])
    t:input(bike, {})
  end
  t:run(0.1)
  return table.unpack(world.bikes)
end

test("three shells orbit, and are fired one by one", function(t)
  local bike, rival = t:bike(), t:bike({ position = at(20) })
  bike:give("arsenal:shells")
  t:run(0.5)
  for left = 3, 1, -1 do
    t:equal(#bodies("arsenal:orbiter"), left)
    t:near(vector.magnitude(bodies("arsenal:orbiter")[1].position - bike.position), 2.2, 0.01)
    t:use(bike)
    t:run(1)
  end
  t:equal({ bike.held, #bodies("arsenal:orbiter"), rival.hull }, { nil, 0, 64 })
end)

test("a shell is aimed at a rival who is nearly ahead, and at no other", function(t)
  local bike, ahead, aside = t:bike(), t:bike({ position = at(20, 5) }), t:bike({ position = at(8, -8) })
  use(t, bike, "arsenal:shells")
  t:run(1)
  t:equal({ ahead.hull, aside.hull }, { 88, 100 })
end)

test("a full ring blocks a missile from any side, at the cost of one shell", function(t)
  local bike = t:bike()
  for step = 1, 12 do
    bike:take("arsenal:shells", 3)
    bike:give("arsenal:shells")
    t:run(0.2)
    local way = vec(math.cos(step), math.sin(step), 0)
    world.spawn("base:missile", { position = bike.position - way * 20, velocity = way * 38 })
    t:run(1)
    t:equal({ bike.hull, bike:count("arsenal:shells"), #bodies("base:missile") }, { 100, 2, 0 })
  end
end)

test("a box fills the ring up again", function(t)
  local bike = t:bike()
  bike:give("arsenal:shells")
  t:use(bike)
  t:run(0.1)
  t:set("arsenal:catch_up", false)
  world.drop("base:drop", { position = bike.position, item = "arsenal:shells" })
  t:run(0.5)
  t:equal(#bodies("arsenal:orbiter"), 3)
end)

test("a barrier stops a bike, and gives way to one that keeps pushing", function(t)
  local owner, rival = t:bike({ position = at(44) }), t:bike()
  use(t, owner, "arsenal:barrier")
  t:input(rival, { throttle = 1 })
  while rival.hull == 100 and world.time < 5 do
    t:run(1 / 60)
  end
  t:equal(rival.hull, 90)
  assert(rival.position.x < 40 and rival.speed < 6)
  t:run(2.5)
  t:equal(#bodies("arsenal:barrier"), 0)
end)

test("a missile shoots a barrier down, and does not reach the bike behind it", function(t)
  local owner, rival = t:bike({ position = at(34) }), t:bike()
  use(t, owner, "arsenal:barrier")
  use(t, rival, "base:missile")
  t:run(2)
  t:equal({ #bodies("arsenal:barrier"), owner.hull }, { 0, 100 })
end)

test("a shell damages a barrier", function(t)
  local owner, rival = t:bike({ position = at(24) }), t:bike()
  use(t, owner, "arsenal:barrier")
  use(t, rival, "arsenal:shells")
  t:run(1)
  t:equal(bodies("arsenal:barrier")[1].hull, 12)
end)

test("a barrier is kept in the air", function(t)
  local bike = t:bike({ position = vec(0, 0, 30) })
  use(t, bike, "arsenal:barrier")
  t:equal(bike.held, "arsenal:barrier")
end)

test("a turret turns to a rival, spares its owner, and can be destroyed", function(t)
  local owner, rival = t:bike(), t:bike({ position = at(0, 20) })
  use(t, owner, "arsenal:turret")
  t:run(0.7)
  local turret = bodies("arsenal:turret")[1]
  t:near(turret.forward, vec(0, 1, 0), 0.1)
  t:equal({ owner.hull, rival.hull }, { 100, 96 })
  t:equal(t:hud(rival), { "line", "look" })
  turret:hit({ damage = 20 })
  t:equal(turret.valid, false)
end)

test("a tether draws two bikes together, and is kept with nobody ahead", function(t)
  local bike = t:bike()
  use(t, bike, "arsenal:tether")
  t:equal(bike.held, "arsenal:tether")
  local rival = t:bike({ position = at(30) })
  t:use(bike)
  t:run(1)
  t:equal(t:hud(rival), { "line" })
  assert(bike.position.x > 1 and rival.position.x < 29)
  rival:hit({ damage = 100 })
  t:run(0.1)
  t:equal(bike:has("arsenal:tether"), false)
end)

test("lightning strikes those ahead who have no shield", function(t)
  local last, user, ahead, shielded = field(t, 10, 30, 50, 70)
  shielded:apply("base:shield")
  use(t, user, "arsenal:lightning")
  t:run(0.1)
  for bike, scale in pairs({ [last] = 1, [user] = 1, [ahead] = 0.6, [shielded] = 1 }) do
    t:near(bike:stat("scale"), scale)
  end
  assert(table.find(t:hud(ahead), "tint") and not table.find(t:hud(user), "tint"))
end)

test("ink covers the view of the two bikes ahead", function(t)
  local user, third, second, first = field(t, 10, 30, 50, 70)
  use(t, user, "arsenal:ink")
  t:run(0.1)
  t:equal({ t:hud(user), t:hud(third), t:hud(second), t:hud(first) }, { {}, { "tint" }, { "tint" }, {} })
end)

test("a swap exchanges places after its warning, across the line too", function(t)
  local user, rival = field(t, -12, 12)
  use(t, user, "arsenal:swap")
  t:run(1)
  t:equal(user.place, 2)
  t:run(0.3)
  t:equal(user.place, 1)
  t:near(user.distance, 12, 1)
  t:near(rival.distance, -12, 1)
end)

test("a shield refuses a swap", function(t)
  local user, rival = field(t, 10, 30)
  rival:apply("base:shield")
  use(t, user, "arsenal:swap")
  t:run(1.5)
  t:equal(user.place, 2)
end)

test("only those behind get lightning, and only those in front get barriers", function(t)
  local last, first = field(t, 10, 30)
  local function rolls(bike, item)
    local count = 0
    for _ = 1, 300 do
      count = count + (world.roll("base:box", bike) == item and 1 or 0)
    end
    return count
  end
  t:equal({ rolls(first, "arsenal:lightning"), rolls(last, "arsenal:barrier") }, { 0, 0 })
  assert(rolls(last, "arsenal:lightning") > 10 and rolls(first, "arsenal:barrier") > 10)
  t:set("arsenal:catch_up", false)
  assert(rolls(first, "arsenal:lightning") > 0)
end)

for _, name in ipairs({ "shells", "barrier", "turret", "tether", "lightning", "ink", "swap" }) do
  test("a bot uses the " .. name, function(t)
    local _, bot = field(t, 10, 22, 37)
    bot:give("arsenal:" .. name)
    local had = bot:count("arsenal:" .. name)
    t:autopilot(bot, {})
    t:run(1.2)
    assert(bot:count("arsenal:" .. name) < had)
  end)
end
