local TICK = 1 / 60
local GRENADE = "grenade:grenade"

on.start(function()
  state.wrecks, state.hits = {}, { self = 0, rival = 0 }
end)

on.wreck(function(bike, by)
  table.insert(state.wrecks, { bike, by })
end)

on.hit(function(bike, hit)
  if hit.tags.grenade then
    local who = bike == hit.by and "self" or "rival"
    state.hits[who] = state.hits[who] + 1
  end
end)

local function at(x, y)
  return vec(x, y or 0, 1.2)
end

local function throw(t, bike)
  bike:give(GRENADE)
  t:use(bike)
  return world.bodies_near(bike.eye, 0.1, GRENADE)[1]
end

-- Holds a grenade at a spot until it goes off.
local function blast_at(t, position, owner)
  local body = world.spawn(GRENADE, { position = position, owner = owner })
  t:run(1.6 - TICK)
  body:set_position(position)
  body:set_velocity(vec(0, 0, 25 * TICK / 2))
  t:run(TICK)
end

local function count(list, wanted)
  local found = 0
  for _, entry in ipairs(list) do
    found = found + (entry == wanted and 1 or 0)
  end
  return found
end

test("it sits in slot 4, one at a time, costs $300 and comes out of boxes", function(t)
  local bike, rolled = t:bike(), false
  bike:give("base:boost")
  t:equal(bike:select(4), false)
  t:equal({ bike:give(GRENADE), bike:give(GRENADE), bike:count(GRENADE) }, { true, false, 1 })
  t:equal({ bike:slot(4), bike.held, bike.armed, catalog.item(GRENADE).price }, { GRENADE, "base:boost", GRENADE, 300 })
  for _ = 1, 100 do
    rolled = rolled or world.roll("base:box") == GRENADE
  end
  assert(rolled)
end)

for _, speed in ipairs({ 0, 20 }) do
  test("a throw at " .. speed .. " m/s lands where the numbers say, and bounces by them", function(t)
    local bike = t:bike()
    bike:set_velocity(vec(speed, 0, 0))
    local body = throw(t, bike)
    local vx, vz = speed + 18 * math.cos(math.rad(8)), 18 * math.sin(math.rad(8))
    t:near(body.position, vec(0, 0, 1.9))
    t:near(body.velocity, vec(vx, 0, vz))

    local impact = math.sqrt(vz * vz + 2 * 25 * (1.9 - 0.3))
    local flight = (vz + impact) / 25
    t:run(math.floor(flight * 60) / 60)
    t:near(body.position.x, vx * math.floor(flight * 60) / 60, 0.01)
    t:equal(count(t:cues(), "sound clink"), 0)
    t:run(TICK)
    t:equal(count(t:cues(), "sound clink"), 1)
    t:near(body.velocity, vec(vx - 0.5 * 1.4 * impact, 0, 0.4 * impact), 0.4)
  end)
end

test("it is slower after each bounce, and comes to rest", function(t)
  local body = throw(t, t:bike())
  local speed = math.huge
  for _ = 1, 95 do
    t:run(TICK)
    if count(t:cues(), "sound clink") > 0 then
      assert(vector.magnitude(body.velocity) < speed)
      speed = vector.magnitude(body.velocity)
    end
  end
  t:equal(body.velocity, vec(0, 0, 0))
  t:near(body.position.x, params(GRENADE).ai_reach, 1)
end)

test("bounces keep it inside the walls at boost speed", function(t)
  t:start({ track = "lagoon" })
  local bike = t:bike()
  for distance = 0, track.length, 23 do
    local road = track.at(distance)
    bike:teleport(road.position + road.up * 1.2, math.atan2(road.forward.y, road.forward.x) + distance % 3 - 1)
    bike:set_velocity(vec(0, 0, 0))
    t:run(0.2)
    bike:set_velocity(bike.forward * 28 * 1.6)
    local body = throw(t, bike)
    t:run(1.6 - TICK)
    local place = track.project(body.position)
    assert(math.abs(place.offset) < track.at(place.distance).width / 2 + 0.5 and place.height > 0, distance)
    body:remove()
  end
end)

test("it bounces off a crate", function(t)
  t:start({ track = { props = { { at = { 6, 0, 0 } } } } })
  local body = throw(t, t:bike())
  t:run(0.4)
  assert(body.velocity.x < -4 and body.position.x < 4.2)
end)

for _, height in ipairs({ 1.2, 400 }) do
  test("the fuse fires once, 1.6 s after a throw from " .. height .. " m", function(t)
    local body = throw(t, t:bike({ position = vec(0, 0, height) }))
    t:run(1.6 - TICK)
    t:equal({ body.valid, count(t:cues(), "blast") }, { true, 0 })
    t:run(TICK)
    t:equal({ body.valid, t:cues() }, { false, { "blast", "sound blast" } })
    t:run(5)
    t:equal(count(t:cues(), "blast"), 0)
  end)
end

test("damage falls from 100 to nothing at 9 m, and armour halves it", function(t)
  local bikes = { t:bike({ position = at(3) }), t:bike({ position = at(-6) }), t:bike({ position = at(0, 9.1) }) }
  local armoured = t:bike({ position = at(0, -3) })
  t:equal({ armoured:give("grenade:armour"), armoured:give("grenade:armour") }, { true, false })
  blast_at(t, at(0))
  t:near(vec(bikes[1].hull, bikes[2].hull, bikes[3].hull), vec(100 / 3, 200 / 3, 100), 0.1)
  t:near(armoured.hull, 200 / 3, 0.1)
end)

test("armour is worn until a wreck, and stops only grenades", function(t)
  local bike = t:bike()
  bike:give("grenade:armour")
  t:run(200)
  bike:hit({ damage = 60 })
  t:equal({ bike.hull, bike:has("grenade:armour") }, { 40, true })
  bike:hit({ damage = 60 })
  t:equal(bike:has("grenade:armour"), false)
end)

test("a wall between the blast and the rider's eye means zero, and a low one does not", function(t)
  local props = { { at = { 2, 0, 0 }, size = { 0.5, 2, 4 } }, { at = { -2, 0, 0 }, size = { 0.5, 2, 1.4 } } }
  t:start({ track = { props = props } })
  local hidden, exposed = t:bike({ position = at(4) }), t:bike({ position = at(-4) })
  blast_at(t, at(0))
  t:equal(hidden.hull, 100)
  assert(exposed.hull < 50)
end)

test("team-mates are safe, the thrower is not, and only rivals count in the tally", function(t)
  local thrower, mate = t:bike({ team = 1, position = at(4.5) }), t:bike({ team = 1, position = at(-4.5) })
  local rival = t:bike({ team = 2, position = at(0, 4.5) })
  blast_at(t, at(0), thrower)
  t:near(vec(thrower.hull, mate.hull, rival.hull), vec(50, 100, 50), 0.1)
  t:near(thrower.damage_dealt, 50, 0.1)
end)

test("a blast at a bike's exact centre kills as any hit does, and two cannot wreck it twice", function(t)
  local thrower, victim = t:bike({ position = at(50) }), t:bike()
  thrower:set_name("Ada")
  victim:set_name("Bo")
  victim:give("base:mine")
  victim:hit({ damage = 1 })
  world.spawn(GRENADE, { position = at(1), owner = thrower })
  blast_at(t, victim.position, thrower)
  t:equal(state.wrecks, { { victim, thrower } })
  t:equal(count(t:cues(), "feed Ada wrecked Bo"), 1)
  t:equal(world.pickups_near(at(0), 1)[1].item, "base:mine")
end)

test("the AI hits rivals more often than itself", function(t)
  t:start({ track = "lagoon", bikes = 5, laps = 99 })
  for _ = 1, 40 do
    for _, bike in ipairs(world.bikes) do
      bike:give(GRENADE)
    end
    t:run(8)
  end
  assert(state.hits.rival >= 10 and state.hits.rival > 2 * state.hits.self, state.hits.rival .. ":" .. state.hits.self)
end)
