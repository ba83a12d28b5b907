local h = require("tests/helpers")

local function use(t, bike, item)
  bike:give("base:" .. item)
  t:use(bike)
  return h.bodies()[1]
end

test("boost multiplies thrust and top speed by 1.6 for 1.8 s", function(t)
  local bike = t:bike()
  t:input(bike, { throttle = 1 })
  t:run(4)
  use(t, bike, "boost")
  t:near(bike:stat("thrust"), 22 * 1.6)
  t:run(1.8 - h.TICK)
  t:near(bike:stat("top_speed"), 28 * 1.6)
  assert(bike.speed > 44)
  t:run(h.TICK)
  t:equal({ bike:stat("thrust"), bike:stat("top_speed") }, { 22, 28 })
end)

for _, boosted in ipairs({ true, false }) do
  test(boosted and "a boost outruns a missile" or "without a boost the same missile hits", function(t)
    local shooter, runner = t:bike(), t:bike({ position = h.at(30) })
    runner:set_velocity(vec(28, 0, 0))
    t:input(runner, { throttle = 1 })
    use(t, shooter, "missile")
    t:run(1.5)
    if boosted then
      use(t, runner, "boost")
    end
    t:run(4)
    t:equal(runner.hull, boosted and 100 or 75)
  end)
end

test("a shield lasts 6 s", function(t)
  local bike = t:bike()
  use(t, bike, "shield")
  t:run(6 - h.TICK)
  t:equal(bike:has("base:shield"), true)
  t:run(h.TICK)
  t:equal(bike:has("base:shield"), false)
end)

for item, damage in pairs({ mine = 45, missile = 25 }) do
  test("a shield absorbs one " .. item .. " and is then gone", function(t)
    local attacker, bike = t:bike(), t:bike({ position = h.at(item == "mine" and -4 or 15) })
    use(t, bike, "shield")
    use(t, attacker, item)
    attacker:teleport(h.at(2))
    t:run(1)
    t:equal({ bike.hull, bike:has("base:shield"), bike:has("base:stun"), bike.yaw }, { 100, false, false, 0 })
    attacker:teleport(h.at(0))
    use(t, attacker, item)
    attacker:teleport(h.at(2))
    t:run(1)
    t:equal(bike.hull, 100 - damage)
  end)
end

test("ramming goes through a shield and leaves it up", function(t)
  local rammer, bike = t:bike(), t:bike({ position = h.at(6) })
  use(t, bike, "shield")
  rammer:set_velocity(vec(25, 0, 0))
  t:run(0.4)
  assert(bike.velocity.x > 10 and bike.hull < 100)
  t:equal(bike:has("base:shield"), true)
end)

test("a mine is dropped 2.2 m behind, is harmless for 0.6 s, then takes 45 from any bike", function(t)
  local bike = t:bike({ yaw = math.pi / 2 })
  local mine = use(t, bike, "mine")
  t:near(mine.position, h.at(0, -2.2))
  t:run(0.6 - h.TICK)
  t:equal(bike.hull, 100)
  t:run(h.TICK)
  t:equal({ bike.hull, mine.valid }, { 55, false })
end)

test("a mine triggers within 2.4 m, once, and credits its owner", function(t)
  local owner, a, b = t:bike(), t:bike({ position = h.at(50) }), t:bike({ position = h.at(60) })
  local mine = use(t, owner, "mine")
  owner:teleport(h.at(100))
  t:run(1)
  local function put(bike, distance)
    local drop = 1.2 - mine.position.z
    bike:teleport(h.at(mine.position.x, math.sign(distance) * math.sqrt(distance ^ 2 - drop ^ 2)))
  end
  put(a, 2.43)
  t:run(0.2)
  t:equal(a.hull, 100)
  put(a, 2.37)
  put(b, -2.37)
  t:run(0.2)
  t:equal({ a.hull + b.hull, owner.damage_dealt }, { 155, 45 })
end)

test("a mine is gone after 60 s", function(t)
  local bike = t:bike()
  local mine = use(t, bike, "mine")
  bike:teleport(h.at(100))
  t:run(59.9)
  t:equal(mine.valid, true)
  t:run(0.2)
  t:equal(mine.valid, false)
end)

test("a missile flies at 38 m/s, spares its owner, and self-destructs after 5 s", function(t)
  local bike = t:bike()
  local missile = use(t, bike, "missile")
  t:run(1)
  t:near(missile.position, h.at(38), 0.01)
  t:run(4 - h.TICK)
  t:equal(missile.valid, true)
  t:cues()
  t:run(h.TICK)
  t:equal({ missile.valid, bike.hull, t:cues()[1] }, { false, 100, "blast" })
end)

test("it locks on the nearest bike within 80 m and dot 0.3", function(t)
  local bike, a, b = t:bike(), t:bike({ position = h.at(-100) }), t:bike({ position = h.at(-200) })
  local function lock()
    local missile = use(t, bike, "missile")
    local target = missile.state.target
    missile:remove()
    return target
  end
  local function put(other, distance, dot)
    other:teleport(h.at(distance * dot, distance * math.sqrt(1 - dot * dot)))
  end
  put(a, 80.1, 1)
  put(b, 20, 0.29)
  t:equal(lock(), nil)
  put(a, 79.9, 1)
  t:equal(lock(), a)
  put(b, 20, 0.31)
  t:equal(lock(), b)
end)

test("it turns at most 2.4 rad/s, and finds a target off to the side", function(t)
  local bike, target = t:bike(), t:bike({ position = h.at(25, 50) })
  local missile, fastest = use(t, bike, "missile"), 0
  while missile.valid do
    local before = missile.velocity
    t:run(h.TICK)
    fastest = missile.valid and math.max(fastest, vector.angle(before, missile.velocity) * 60) or fastest
  end
  t:near(fastest, 2.4, 0.01)
  t:equal({ target.hull, bike.damage_dealt }, { 75, 25 })
end)

test("it hits within 1.6 m", function(t)
  local bike = t:bike()
  use(t, bike, "missile")
  local missed, struck = t:bike({ position = h.at(20, 1.65) }), t:bike({ position = h.at(40, 1.55) })
  t:run(2)
  t:equal({ missed.hull, struck.hull }, { 100, 75 })
end)

test("it stays above a road that rises and falls", function(t)
  local course = h.paperclip(30)
  course.road[4].at[3], course.road[5].at[3], course.road[6].at[3] = 4, 7, 3
  t:start({ track = course })
  local missile = use(t, t:bike({ position = h.at(10) }), "missile")
  for _ = 1, 270 do
    t:run(h.TICK)
    local height = track.project(missile.position).height
    assert(height > 0.4 and height < 2.6, height)
  end
end)

test("it bursts on a wall", function(t)
  t:start({ track = h.paperclip(30) })
  local missile = use(t, t:bike({ position = h.at(100), yaw = 0.4 }), "missile")
  t:run(0.4)
  t:equal(missile.valid, true)
  t:run(0.1)
  t:equal(missile.valid, false)
end)

local combat = require("combat")

test("the shared reaction slows to 0.55 and spins at 12 rad/s, either way", function(t)
  local bike, signs = t:bike(), {}
  for _ = 1, 20 do
    bike:set_velocity(vec(20, 0, 0))
    t:equal(combat.strike(bike, { damage = 1 }), true)
    t:near(bike.velocity, vec(11, 0, 0))
    signs[bike.spin] = true
  end
  t:equal(signs, { [12] = true, [-12] = true })
end)

test("a stun zeroes the controls for 1 s, and fire and boost still work", function(t)
  local bike = t:bike()
  combat.strike(bike, { damage = 1 })
  bike:give("base:boost")
  t:input(bike, { throttle = 1, steer = 1, brake = 0.5, pitch = 1, fire = true })
  t:run(1)
  local input = bike.input
  t:equal({ input.throttle, input.steer, input.brake, input.pitch }, { 0, 0, 0, 0 })
  t:equal(bike:has("base:boost"), true)
  t:run(h.TICK)
  t:equal({ bike.throttle, bike.steer }, { 1, 1 })
end)

test("a missile's target gets a warning, and nobody else does", function(t)
  local shooter, target = t:bike(), t:bike({ position = vec(70, 0, 1.2) })
  shooter:give("base:missile")
  t:use(shooter)
  t:run(0.5)
  t:equal({ t:hud(target), t:hud(shooter) }, { { "banner MISSILE LOCK" }, {} })
  assert(table.find(t:cues(), "sound alarm"))
  t:run(3)
  t:equal(t:hud(target), {})
end)
