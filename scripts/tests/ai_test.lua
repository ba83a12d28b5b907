local h = require("tests/helpers")

-- held, throttle, steer, chaser, target, fires
local GATES = {
  { "boost", 0.95, 0, false, false, true },
  { "boost", 0.85, 0, false, false, false },
  { "boost", 0.5, 0.7, false, false, false },
  { "shield", 0, 0, false, false, true },
  { "shield", 1, 0.9, true, true, true },
  { "mine", 1, 0, true, false, true },
  { "mine", 1, 0, false, false, false },
  { "mine", 0.5, 0.6, false, false, true },
  { "mine", 0.5, -0.6, false, false, true },
  { "mine", 1, 0.4, false, false, false },
  { "mine", 1, -0.4, false, false, false },
  { "missile", 0.9, 0, false, true, true },
  { "missile", 0.8, 0, false, true, false },
  { "missile", 0.5, 0.7, false, true, false },
  { "missile", 1, 0, false, false, false },
}

for _, row in ipairs(GATES) do
  local held, throttle, steer, chaser, target, fires = table.unpack(row)
  local company = (chaser and ", a chaser" or "") .. (target and ", a target" or "")
  local verdict = fires and "fires" or "holds"
  test(("%s, throttle %s, steer %s%s: %s"):format(held, throttle, steer, company, verdict), function(t)
    local bike = t:bike({ is_player = false })
    if chaser then
      t:bike({ position = h.at(-8) })
    end
    if target then
      t:bike({ position = h.at(40) })
    end
    bike:give("base:" .. held)
    t:autopilot(bike, { throttle = throttle, steer = steer })
    t:run(0.1)
    t:equal(bike.held == nil, fires)
  end)
end

test("a chaser is within 12 m and behind", function(t)
  local bike, other = t:bike(), t:bike({ position = h.at(100) })
  t:autopilot(bike, {})
  local function fires_at(distance, dot)
    other:teleport(h.at(distance * dot, distance * math.sqrt(1 - dot * dot)))
    bike:give("base:mine")
    t:run(h.TICK)
    return bike.held == nil
  end
  t:equal({ fires_at(12.1, -1), fires_at(8, -0.39), fires_at(8, 1) }, { false, false, false })
  t:equal({ fires_at(11.9, -1), fires_at(8, -0.41) }, { true, true })
end)

test("a player's item is never fired for them", function(t)
  local bike = t:bike()
  bike:give("base:shield")
  t:run(1)
  t:equal(bike.held, "base:shield")
end)

local function slowest_speed(t, radius)
  t:start({ track = h.paperclip(radius), bikes = 1, laps = 1 })
  local bike, slowest, widest = world.bikes[1], math.huge, 0
  t:run(4)
  h.wait(t, 60, function()
    slowest = math.min(slowest, bike.speed)
    widest = math.max(widest, math.abs(track.project(bike.position).offset))
    return bike.finished
  end)
  assert(widest < 6.05, "it touched a wall")
  return slowest
end

test("it brakes for a hairpin, and keeps off the walls", function(t)
  local speed = slowest_speed(t, 9)
  assert(speed < 21 and speed > 10, speed)
end)

test("it takes a wide corner flat out", function(t)
  assert(slowest_speed(t, 40) > 27 * 0.96)
end)

test("it turns in about 0.4 s before a corner", function(t)
  t:start({ track = h.paperclip(30), bikes = 1 })
  local bike = world.bikes[1]
  h.wait(t, 15, function()
    return bike.position.x > 150 and bike.steer < -0.15
  end)
  assert(bike.position.x < 250 and bike.position.x > 215, bike.position.x)
end)

for _, side in ipairs({ -5, 5 }) do
  test("it steers for a box " .. side .. " m off the centre", function(t)
    local course = h.paperclip(30)
    course.pickups = { { 120, side, 1 } }
    t:start({ track = course, bikes = 1 })
    local box = world.pickups_near(h.at(120), 10, "base:box")[1]
    h.wait(t, 7, function()
      return not box.active
    end)
  end)
end

test("it steers round a bike in its way", function(t)
  t:start({ track = h.paperclip(30), bikes = 1 })
  local bike = world.bikes[1]
  t:run(3)
  local parked = t:bike({ position = bike.position + bike.forward * 45 })
  local before = parked.position
  t:run(3)
  assert(bike.position.x > before.x + 20)
  t:near(parked.position, before, 0.05)
end)

test("it steers round a crate", function(t)
  local course = h.paperclip(30)
  course.props = { { at = { 100, -3, 0 }, size = { 3, 8, 3 } }, { at = { 170, 3, 0 }, size = { 3, 8, 3 } } }
  t:start({ track = course, bikes = 1 })
  t:run(10)
  assert(world.bikes[1].distance > 200)
  t:equal(world.bikes[1].rescues, 0)
end)

test("a bot far ahead of the player eases off a little", function(t)
  t:start({ track = h.paperclip(40), bikes = 2 })
  local player, bot = world.bikes[1], world.bikes[2]
  t:input(player, {})
  h.put(bot, -20, 4)
  t:run(0.1)
  t:equal(bot.throttle, 0.96)
  t:run(7)
  assert(bot.throttle < 0.95 and bot.throttle > 0.85, bot.throttle)
end)

test("five bikes race the bundled track without a rescue", function(t)
  t:start({ track = "lagoon", bikes = 5, laps = 1 })
  t:run(55)
  for _, bike in ipairs(world.bikes) do
    t:equal({ bike.finished, bike.rescues }, { true, 0 })
  end
end)

for _, name in ipairs({ "lagoon", "midtown", "mesa" }) do
  test("on " .. name .. " each difficulty laps faster than the last, without a rescue", function(t)
    t:start({ track = name, bikes = 1, laps = 9 })
    local bike, laps = world.bikes[1], {}
    for _, box in ipairs(world.pickups_near(bike.position, 1e6)) do
      box:remove()
    end
    t:run(5)
    for index, driver in ipairs({ "base:novice", "base:racer", "base:ace" }) do
      bike:set_driver(driver)
      local goal = bike.distance + track.length
      laps[index] = h.wait(t, 90, function()
        return bike.distance >= goal
      end)
    end
    assert(laps[1] > laps[2] * 1.05 and laps[2] > laps[3] * 1.02, table.concat(laps, " "))
    t:equal(bike.rescues, 0)
  end)
end

test("the difficulty chooses the driver", function(t)
  t:start({ bikes = 2, settings = { ["base:difficulty"] = "easy" } })
  t:equal(world.bikes[2].driver, "base:novice")
end)
