local h = require("tests/helpers")

test("a bike hovers at 1.2 m and stays where it stands", function(t)
  local bike = t:bike({ position = vec(0, 0, 4) })
  t:run(3)
  t:near(bike.position, h.at(0), 0.01)
  t:equal(bike.rescues, 0)
end)

test("it accelerates at 22 m/s² up to 28 m/s, and brakes at 18 m/s²", function(t)
  local bike = t:bike({ position = h.at(-300) })
  t:input(bike, { throttle = 1 })
  t:run(0.5)
  t:near(bike.speed, 11, 0.2)
  t:run(5)
  t:near(bike.speed, 28, 0.05)

  t:input(bike, {})
  t:run(h.TICK)
  local coasting = (28 - bike.speed) * 60
  bike:set_velocity(vec(28, 0, 0))
  t:input(bike, { brake = 1 })
  t:run(h.TICK)
  t:near((28 - bike.speed) * 60 - coasting, 18, 0.1)
end)

test("the brake reverses from a standstill, and steering right turns right", function(t)
  local backer, turner = t:bike({ position = h.at(0, 50) }), t:bike()
  t:input(backer, { brake = 1 })
  t:input(turner, { throttle = 1, steer = 1 })
  t:run(1)
  assert(backer.velocity.x < -5)
  assert(turner.position.y < -3 and turner.yaw < -1)
end)

test("it falls at 25 m/s²", function(t)
  local bike = t:bike({ position = vec(0, 0, 100) })
  t:run(1)
  t:near(bike.velocity.z, -25, 0.01)
end)

test("a ram shoves the other bike and costs it a little hull", function(t)
  local rammer, victim = t:bike(), t:bike({ position = h.at(6) })
  rammer:set_velocity(vec(25, 0, 0))
  t:run(0.4)
  assert(victim.velocity.x > 10 and rammer.velocity.x < 12)
  assert(victim.hull < 100 and victim.hull > 75)
  t:equal(rammer.hull, 100)
end)

test("a bike slides along a wall and keeps most of its speed", function(t)
  t:start({ track = h.paperclip(30) })
  local bike = t:bike({ position = h.at(20, 3), yaw = 0.25 })
  bike:set_velocity(bike.forward * 28)
  t:input(bike, { throttle = 1 })
  t:run(2)
  t:near(bike.position.y, 6.1, 0.3)
  assert(bike.position.x > 65 and bike.speed > 20)
end)

test("no speed takes a bike through a wall", function(t)
  t:start({ track = h.paperclip(30) })
  local bike = t:bike({ position = h.at(100), yaw = -math.pi / 2 })
  for _, speed in ipairs({ 45, 120, 300 }) do
    bike:teleport(h.at(100))
    bike:set_velocity(vec(0, -speed, 0))
    t:run(0.4)
    assert(math.abs(bike.position.y) < 7, "through the wall at " .. speed)
  end
end)

test("it jumps off a crest and lands on the road", function(t)
  local course = h.paperclip(30)
  course.road[5].at[3] = 6
  t:start({ track = course })
  local bike = t:bike({ position = h.at(10) })
  t:input(bike, { throttle = 1 })
  h.wait(t, 6, function()
    return not bike.grounded
  end)
  local flight = h.wait(t, 3, function()
    return bike.grounded
  end)
  assert(flight > 0.3)
  t:equal(bike.rescues, 0)
end)

test("it leans with a banked road and climbs a hill", function(t)
  t:start({
    track = h.ring(function(point, i)
      point.bank, point.at[3] = 0.3, 6 - 6 * math.cos((i - 1) * math.pi / 8)
    end),
    bikes = 1,
  })
  local bike = world.bikes[1]
  h.wait(t, 15, function()
    return bike.distance > track.length / 2
  end)
  local here = track.project(bike.position)
  assert(bike.position.z > 11)
  t:near(here.height, 1.2, 0.3)
  t:near(bike.up, track.at(here.distance).up, 0.1)
  t:near(bike.up.z, math.cos(0.3), 0.02)
end)

test("a speed pad kicks a bike past its top speed", function(t)
  t:start({ track = { pads = { { at = { 10, 0, 0 } } } } })
  local bike = t:bike()
  bike:set_velocity(vec(28, 0, 0))
  t:input(bike, { throttle = 1 })
  t:run(0.4)
  assert(bike.speed > 36)
end)

test("the road has no seam to fall through", function(t)
  t:start({ track = "lagoon" })
  for distance = 0, track.length, 0.05 do
    local centre = track.at(distance).position
    assert(world.raycast(centre + vec(0, 0, 1.2), centre - vec(0, 0, 1)), distance)
  end
end)
