local function note(self, other)
  self.state.touched = other
end

local wall = define.body("wall", { solid = true, extent = vec(0.1, 30, 8) })
local boulder = define.body("boulder", { solid = true, radius = 3 })
local crate = define.body("crate", { solid = true, extent = vec(2, 2, 2), mass = 100, friction = 0.2 })
local deck = define.body("deck", { solid = true, extent = vec(20, 20, 1) })
local block = define.body("block", { solid = true, extent = vec(1, 6, 2.5) })
local pellet = define.body("pellet", { radius = 0.05, gravity = 0, on_bounce = note })
local feeler = define.body("feeler", { gravity = 0, touch_radius = 0.5, on_touch_body = note })

local function at(x, y)
  return vec(x, y or 0, 1.2)
end

-- How far through a tick's move the meeting comes.
local PHASES = { 0, 0.7, 1.9, 2.6, 3.3, 4.4 }

for _, kind in ipairs({ wall, boulder }) do
  test("at 300 m/s neither a bike nor a body passes through a " .. kind, function(t)
    local bike = t:bike()
    for _, phase in ipairs(PHASES) do
      local solid = world.spawn(kind, { position = at(40 + phase) })
      local shot = world.spawn(pellet, { position = at(5), velocity = vec(300, 0, 0) })
      bike:teleport(at(0), 0)
      bike:set_velocity(vec(300, 0, 0))
      for _ = 1, 20 do
        t:run(1 / 60)
        assert(math.max(bike.position.x, shot.position.x) < solid.position.x)
      end
      assert(bike.position.x > 20)
      t:near(shot.state.touched, vec(-1, 0, 0), 0.01)
      solid:remove()
    end
  end)
end

test("a solid at 300 m/s pushes what it meets, also head on", function(t)
  local bike = t:bike()
  for _, speed in ipairs({ 0, 300 }) do
    for _, phase in ipairs(PHASES) do
      local solid = world.spawn(wall, { position = at(60 + phase), velocity = vec(-300, 0, 0) })
      local things = {
        bike,
        world.spawn(pellet, { position = at(0, 5) }),
        world.spawn(crate, { position = at(0, -5) }),
      }
      bike:teleport(at(0), 0)
      for _, thing in ipairs(things) do
        thing:set_velocity(vec(speed, 0, 0))
      end
      for _ = 1, 20 do
        t:run(1 / 60)
        for _, thing in ipairs(things) do
          assert(thing.position.x < solid.position.x, ("%s at %d m/s"):format(tostring(thing), speed))
        end
      end
      for _, body in ipairs({ solid, things[2], things[3] }) do
        body:remove()
      end
    end
  end
end)

test("two bodies that cross at 300 m/s each touch, and those that only cross paths do not", function(t)
  for _, phase in ipairs(PHASES) do
    local reach = 40 + phase
    local early = world.spawn(pellet, { position = vec(0, -reach, 9), velocity = vec(0, 300, 0) })
    local first = world.spawn(feeler, { position = vec(-reach, 0, 9), velocity = vec(300, 0, 0) })
    local second = world.spawn(feeler, { position = vec(-reach, 0, 20), velocity = vec(300, 0, 0) })
    local late = world.spawn(pellet, { position = vec(reach, 0.3, 20), velocity = vec(-300, 0, 0) })
    local third = world.spawn(feeler, { position = vec(-reach, 0, 30), velocity = vec(300, 0, 0) })
    world.spawn(pellet, { position = vec(0, -reach - 2, 30), velocity = vec(0, 300, 0) })
    t:run(0.3)
    t:equal({ first.state.touched, second.state.touched, third.state.touched }, { early, late })
  end
end)

test("a solid turns with its facing, and stops rays and sight", function(t)
  local solid = world.spawn(wall, { position = at(10) })
  local hit = world.raycast(at(0), at(20))
  t:equal({ hit.body, world.visible(at(0, 9), at(20, 9)) }, { solid, false })
  t:near(hit.distance, 9.95, 0.01)
  solid:set_facing(vec(0, 1, 0))
  t:equal(world.visible(at(0, 9), at(20, 9)), true)
  t:near(world.raycast(at(0, 9), at(0, -9)).normal, vec(0, 1, 0))
  t:near(solid:distance_to(at(0, 3)), 2.95)
end)

local bar = define.body("bar", { solid = true, extent = vec(24, 0.1, 3), on_touch = note })

-- At 30 rad/s, it passes 10 m from its middle at 300 m/s.
for _, rate in ipairs({ 2, 12, 30 }) do
  test(("a solid that turns at %d rad/s knocks bikes and bodies on ahead of it"):format(rate), function(t)
    local solid, bike = world.spawn(bar, { position = at(0) }), t:bike({ position = at(0, 10) })
    local box, shot = world.spawn(crate, { position = vec(0, -10, 1) }), world.spawn(pellet, { position = at(0, -5) })
    t:run(1)
    for tick = 1, math.ceil(1.65 * 60 / rate) do
      solid:set_facing(vec(math.cos(tick * rate / 60), math.sin(tick * rate / 60), 0))
      t:run(1 / 60)
      local left = vector.cross(solid.up, solid.forward)
      assert(vector.dot(bike.position, left) > 0, "it passed through the bike")
      assert(vector.dot(box.position, left) < 0 and vector.dot(shot.position, left) < 0, "it passed through a body")
    end
    t:equal(solid.state.touched, bike)
    assert(bike.velocity.x < -rate * 5 and box.velocity.x > rate * 5 and shot.velocity.x > rate * 2.5)
  end)
end

test("a large turn flings nothing, and a bike that it lands on is moved out and touched", function(t)
  local solid, bike = world.spawn(bar, { position = at(0) }), t:bike({ position = at(0.3, 10) })
  t:run(1)
  solid:set_facing(vec(0, 1, 0))
  t:run(2 / 60)
  assert(bike.speed < 1 and solid:distance_to(bike.position) > 0.7)
  t:equal(solid.state.touched, bike)
end)

test("a ray meets bikes and loose bodies only when asked", function(t)
  local bike, body = t:bike({ position = at(10) }), world.spawn(feeler, { position = at(5) })
  t:equal(world.raycast(at(0), at(20)), nil)
  t:equal(world.raycast(at(0), at(20), { bikes = true }).bike, bike)
  t:equal(world.raycast(at(0), at(20), { bikes = true, bodies = true }).body, body)
end)

test("a bike pushes a solid that has a mass, and not one without", function(t)
  local first, second = t:bike(), t:bike({ position = at(0, 40) })
  local light, fixed = world.spawn(crate, { position = at(8) }), world.spawn(block, { position = at(8, 40) })
  t:input(first, { throttle = 1 })
  t:input(second, { throttle = 1 })
  t:run(2)
  assert(light.position.x > 15 and second.position.x < 8)
  t:equal(fixed.position, at(8, 40))
end)

test("bikes and bodies rest on a solid, and fall when it goes", function(t)
  local floor = world.spawn(deck, { position = vec(0, 0, 10) })
  local bike, box = t:bike({ position = vec(0, 0, 12) }), world.spawn(crate, { position = vec(5, 0, 14) })
  t:run(3)
  t:near(bike.position.z, 11.7, 0.1)
  t:near(box.position.z, 11.5, 0.05)
  floor:remove()
  t:run(3)
  assert(bike.position.z < 2 and box.position.z < 2)
end)

for _, name in ipairs({ "lagoon", "midtown", "mesa" }) do
  test("bots get round barriers on " .. name .. " with no rescue", function(t)
    t:start({ track = name, bikes = 5, laps = 1 })
    for index = 1, 8 do
      local road = track.at(track.length * index / 9)
      local position = road.position + road.right * (index % 3 - 1) * (road.width / 2 - 3) + road.up * 1.25
      world.spawn(block, { position = position, facing = road.forward })
    end
    for _, box in ipairs(world.pickups_near(vector.zero, 1e5)) do
      box:remove()
    end
    t:run(75)
    for _, bike in ipairs(world.bikes) do
      t:equal({ bike.finished, bike.rescues }, { true, 0 })
    end
  end)
end

test("a driver in an arena is routed round a solid", function(t)
  local bike = t:bike()
  world.spawn(wall, { position = at(30) })
  while bike.position.x < 55 and world.time < 12 do
    t:input(bike, bike:route_to(at(60)))
    t:run(1 / 60)
  end
  assert(bike.position.x >= 55)
  t:equal(bike.rescues, 0)
end)
