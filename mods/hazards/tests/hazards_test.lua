local function place(t, body)
  body.kind, body.at = "hazards:" .. body.kind, body.at or { 0, 0, 0 }
  t:start({ track = { version = 2, arena = { 400, 400 }, scatter = false, bodies = { body } } })
end

local function only(kind)
  local found = world.bodies_near(vec(0, 0, 0), 1000, "hazards:" .. kind)
  assert(#found == 1, #found .. " of " .. kind)
  return found[1]
end

local function ride_through(t, seconds)
  local bike = t:bike({ position = vec(-20, 0, 1.2) })
  bike:set_velocity(vec(28, 0, 0))
  t:input(bike, { throttle = 1 })
  t:run(seconds)
  return bike
end

test("a hammer swings across the way that it faces, as far and as fast as its fields say", function(t)
  place(t, { kind = "hammer", fields = { period = 2, swing = 30 } })
  t:run(0.5)
  t:near(only("hammer_head").position, vec(0, 5, 11.6 - 10 * math.cos(math.rad(30))), 0.05)
  t:run(1)
  t:near(only("hammer_head").position.y, -5, 0.05)
end)

test("a hammer's blow hurts once, stuns and shoves", function(t)
  place(t, { kind = "hammer", fields = { phase = 0.75, damage = 17 } })
  local bike = t:bike()
  t:run(1)
  t:equal(bike.hull, 83)
  assert(bike:has("base:stun") and bike.position.y > 1)
end)

test("a gate stops a bike that meets its door", function(t)
  place(t, { kind = "gate", fields = { travel = 0 } })
  assert(ride_through(t, 1.5).position.x < 0)
end)

test("a gate lets a bike by while its door is aside", function(t)
  place(t, { kind = "gate", fields = { travel = 8, period = 3 } })
  assert(ride_through(t, 1.5).position.x > 15)
end)

test("a jump pad throws a bike about 25 m", function(t)
  place(t, { kind = "jump_pad" })
  local bike = ride_through(t, 0.9)
  assert(not bike.grounded and bike.position.z > 3)
  while not bike.grounded do
    t:run(1 / 60)
  end
  t:near(bike.position.x, 23, 3)
end)

test("lava burns by its heat", function(t)
  place(t, { kind = "lava", fields = { heat = 20 } })
  local inside, beside = t:bike(), t:bike({ position = vec(0, 6, 1.2) })
  t:run(1)
  t:near(inside.hull, 80)
  t:equal(beside.hull, 100)
end)

test("a boulder is solid", function(t)
  place(t, { kind = "boulder" })
  assert(world.raycast(vec(-10, 0, 1), vec(10, 0, 1)))
end)

test("an arch stays where it is put, in the air too", function(t)
  place(t, { kind = "arch", at = { 0, 0, 30 }, yaw = 1 })
  t:run(1)
  t:equal(only("arch").position, vec(0, 0, 30))
  t:near(only("arch").forward, vec(math.cos(1), math.sin(1), 0))
end)
