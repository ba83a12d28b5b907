local TICK = 1 / 60
local DRIFT = "drift:drift"

local function clear_boxes()
  for _, box in ipairs(world.pickups_near(vector.zero, 1e6)) do
    box:remove()
  end
end

local function lap_time(t, bike)
  local goal, began = bike.distance + track.length, world.time
  while bike.distance < goal do
    t:run(0.05)
    assert(world.time < began + 120, "the lap does not end")
  end
  return world.time - began
end

local function sliding(t, seconds)
  t:start({ track = { arena = { 2000, 2000 }, scatter = false } })
  local bike = t:bike()
  bike:set_velocity(vec(28, 0, 0))
  t:input(bike, { throttle = 1, steer = 1, actions = { [DRIFT] = true } })
  t:run(2 * TICK)
  t:input(bike, { throttle = 1, actions = { [DRIFT] = true } })
  t:run(seconds)
  return bike
end

local function turbo(bike)
  for level = 1, 3 do
    if bike:has("drift:turbo_" .. level) then
      return level
    end
  end
  return 0
end

for level, seconds in pairs({ [0] = 0.4, 1, 2, 3 }) do
  test(("letting go after %s s gives turbo %d"):format(seconds, level), function(t)
    local bike = sliding(t, seconds)
    t:input(bike, { throttle = 1 })
    t:run(2 * TICK)
    t:equal(turbo(bike), level)
  end)
end

test("the stick widens a slide but cannot reverse it", function(t)
  local bike = sliding(t, 0.5)
  t:input(bike, { throttle = 1, steer = -1, actions = { [DRIFT] = true } })
  t:run(1)
  t:near(bike.steer, 0.12, 0.02)
end)

test("a button that is held early starts the slide as soon as the stick moves", function(t)
  t:start({ track = { arena = { 2000, 2000 }, scatter = false } })
  local bike = t:bike()
  bike:set_velocity(vec(28, 0, 0))
  t:input(bike, { throttle = 1, actions = { [DRIFT] = true } })
  t:run(0.5)
  assert(not bike:has("drift:sliding"))
  t:input(bike, { throttle = 1, steer = -1, actions = { [DRIFT] = true } })
  t:run(2 * TICK)
  assert(bike:has("drift:sliding"))
  t:input(bike, { throttle = 1 })
  t:run(TICK)
  t:equal({ bike:has("drift:sliding"), bike:has("drift:by_hand") }, { false, false })
end)

for cause, cancel in pairs({
  braking = function(t, bike)
    t:input(bike, { brake = 1, actions = { [DRIFT] = true } })
  end,
  ["a hit"] = function(_, bike)
    bike:hit({ damage = 1 })
  end,
  flying = function(_, bike)
    bike:set_velocity(bike.velocity + vec(0, 0, 18))
  end,
}) do
  test(cause .. " loses the charge", function(t)
    local bike = sliding(t, 2)
    cancel(t, bike)
    t:run(0.5)
    t:input(bike, { throttle = 1 })
    t:run(2 * TICK)
    t:equal(turbo(bike), 0)
  end)
end

test("weaving on a straight gains nothing", function(t)
  local road = { { at = { 0, 0, 0 }, width = 40 }, { at = { 900, 0, 0 }, width = 40 } }
  t:start({ track = { version = 2, closed = false, scatter = false, road = road }, bikes = 2, players = 2 })
  local plain, weaver = world.bikes[1], world.bikes[2]
  plain:teleport(vec(20, 15, 1.2), 0)
  weaver:teleport(vec(20, -5, 1.2), 0)
  t:input(plain, { throttle = 1 })
  for swing = 1, 20 do
    local steer = weaver.forward.y > 0 and 0.4 or -0.4
    t:input(weaver, { throttle = 1, steer = swing > 2 and steer or 0, actions = { [DRIFT] = true } })
    t:run(0.8)
    t:input(weaver, { throttle = 1 })
    t:run(2 * TICK)
    t:equal(turbo(weaver), 0)
  end
  assert(weaver.distance < plain.distance)
end)

for _, name in ipairs({ "lagoon", "midtown", "mesa", "causeway", "skyloop", "icefall", "foundry", "burrow" }) do
  test("on " .. name .. " a bot that drifts well laps 3 to 8 % faster", function(t)
    t:start({ track = name, bikes = 1, laps = 99 })
    local bike, times = world.bikes[1], {}
    clear_boxes()
    bike:set_driver("base:ace")
    t:run(5)
    for index, drifts in ipairs({ false, true }) do
      t:set("drift:bots", drifts)
      times[index] = math.min(lap_time(t, bike), lap_time(t, bike), lap_time(t, bike))
    end
    local gain = (1 - times[2] / times[1]) * 100
    assert(gain >= 3 and gain <= 8, ("%.1f %%"):format(gain))
  end)
end

for _, share in ipairs({ 0.15, 0.25, 0.35 }) do
  test("on a ring, steering blindly for " .. share .. " of the time finishes last", function(t)
    local road = {}
    for index = 1, 12 do
      road[index] = { at = { math.cos(index * math.pi / 6) * 80, math.sin(index * math.pi / 6) * 80, 0 } }
    end
    t:start({ track = { road = road }, bikes = 5, laps = 3, freeze = true })
    local bike = world.bikes[1]
    while not bike.finished and race.phase ~= "over" do
      t:input(bike, { throttle = 1, steer = -1 })
      t:run(share * 0.8)
      t:input(bike, { throttle = 1 })
      t:run((1 - share) * 0.8)
    end
    t:equal(bike.place, 5)
  end)
end

test("only a throttle that is opened in the last second gives a launch", function(t)
  t:start({ track = "lagoon", bikes = 3, players = 3, freeze = true })
  local early, timed, late = table.unpack(world.bikes)
  t:input(early, { throttle = 1 })
  t:input(timed, {})
  t:input(late, {})
  t:run(2.4)
  t:input(timed, { throttle = 1 })
  t:run(0.7)
  t:equal({ turbo(early), turbo(timed), turbo(late) }, { 0, 2, 0 })
end)

test("following closely gives a slipstream, and a wall costs speed", function(t)
  local road = { { at = { 0, 0, 0 } }, { at = { 900, 0, 0 } } }
  t:start({ track = { version = 2, closed = false, scatter = false, road = road }, bikes = 2, players = 2 })
  local first, second = table.unpack(world.bikes)
  for index, bike in ipairs(world.bikes) do
    bike:teleport(vec(50 - index * 10, 0, 1.2), 0)
    t:input(bike, { throttle = 1 })
  end
  t:run(2.5)
  t:equal({ first:has("drift:slipstream"), second:has("drift:slipstream") }, { false, true })
  t:input(first, { throttle = 1, steer = 0.2 })
  t:run(2)
  assert(first:has("drift:scraped") and first.speed < 22, first.speed)
end)
