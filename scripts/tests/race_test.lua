local h = require("tests/helpers")

on.start(function()
  state.wrecks = {}
end)

on.wreck(function(bike, by)
  table.insert(state.wrecks, { bike, by })
end)

test("a race is one player among the AI, over three laps, after a three-second freeze", function(t)
  t:start({ track = "lagoon", bikes = 5, freeze = true })
  t:equal(#world.bikes, 5)
  t:equal(race.laps, 3)
  local grid = {}
  for i, bike in ipairs(world.bikes) do
    t:equal(bike.is_player, i == 1)
    grid[i] = bike.position
  end
  local player = world.bikes[1]
  player:give("base:boost")
  t:input(player, { throttle = 1, fire = true })
  t:run(3 - h.TICK)
  t:equal(race.phase, "freeze")
  t:run(h.TICK)
  t:equal(race.phase, "running")
  for i, bike in ipairs(world.bikes) do
    t:near(bike.position, grid[i], 0.05)
  end
  t:equal(player.held, "base:boost")
  t:run(0.5)
  assert(player.speed > 5)
end)

test("gates count in order, and a lap needs them all", function(t)
  t:start({ track = h.ring(), bikes = 1, laps = 2 })
  local bike, gates = world.bikes[1], 0
  h.wait(t, 30, function()
    assert(bike.gates == gates or bike.gates == gates + 1)
    gates = bike.gates
    return bike.lap == 2
  end)
  t:equal(gates, 11)
  t:equal(bike.finished, false)
  h.wait(t, 30, function()
    return bike.finished
  end)
  t:equal(race.phase, "over")
end)

test("crossing the line back and forth counts one gate and no lap", function(t)
  t:start({ track = h.ring(), bikes = 1 })
  local bike = world.bikes[1]
  t:input(bike, {})
  for _ = 1, 5 do
    for _, distance in ipairs({ 3, -3 }) do
      h.put(bike, distance)
      t:run(0.1)
    end
  end
  t:equal({ bike.gates, bike.lap }, { 1, 1 })
end)

test("a whole lap backwards counts nothing", function(t)
  t:start({ track = h.ring(), bikes = 1, laps = 1 })
  local bike = world.bikes[1]
  t:input(bike, {})
  for distance = -10, -track.length - 40, -10 do
    h.put(bike, distance)
    t:run(h.TICK)
  end
  h.put(bike, 20)
  t:run(0.1)
  t:equal({ bike.gates, bike.lap, bike.finished }, { 0, 1, false })
end)

test("places follow distance, and a finisher keeps its place", function(t)
  t:start({ track = h.ring(), bikes = 2, laps = 1 })
  local a, b = world.bikes[1], world.bikes[2]
  t:input(a, {})
  t:input(b, {})
  h.put(a, 100)
  h.put(b, 50)
  t:run(h.TICK)
  t:equal({ a.place, b.place }, { 1, 2 })
  t:autopilot(b)
  h.wait(t, 30, function()
    return b.finished
  end)
  for distance = 200, 700, 100 do
    h.put(a, distance)
  end
  t:run(0.1)
  t:equal({ a.finished, a.place, b.place }, { true, 2, 1 })
end)

test("a bike that is stuck for 2.5 s is put back on the road", function(t)
  t:start({ track = h.paperclip(30) })
  local bike = t:bike({ position = h.at(100, -6), yaw = -math.pi / 2 })
  t:input(bike, { throttle = 1 })
  local took = h.wait(t, 4, function()
    return bike.rescues == 1
  end)
  t:near(took, 2.5, 0.1)
  t:near(bike.position, h.at(100), 1)
  t:near(bike.forward, vec(1, 0, 0), 0.01)
end)

test("a bike that leaves the road is put back where it left", function(t)
  t:start({
    track = h.ring(function(point)
      point.walls = false
    end),
    bikes = 1,
  })
  local bike = world.bikes[1]
  t:input(bike, { throttle = 1 })
  h.wait(t, 8, function()
    return bike.rescues == 1
  end)
  t:near(track.project(bike.position).offset, 0, 0.1)
  assert(bike.distance > 0 and bike.distance < 50)
end)

test("the rescue key works at once", function(t)
  t:start({ track = h.paperclip(30) })
  local bike = t:bike({ position = h.at(100, 5), yaw = 3 })
  t:run(0.1)
  t:input(bike, { rescue = true })
  t:run(0.5)
  t:equal(bike.rescues, 1)
  t:near(bike.forward, vec(1, 0, 0), 0.01)
end)

test("a bike that falls into a gap is put down beyond it", function(t)
  local course = h.paperclip(30)
  course.road[5].gap = true
  t:start({ track = course, bikes = 1, laps = 1 })
  local bike = world.bikes[1]
  h.wait(t, 60, function()
    return bike.finished
  end)
  t:equal(bike.rescues, 1)
end)

test("falling into a gap is slower than driving the road would be", function(t)
  local course = h.paperclip(30)
  for index = 4, 8 do
    course.road[index].gap = true
  end
  t:start({ track = course, bikes = 1 })
  local bike = world.bikes[1]
  h.wait(t, 30, function()
    return bike.distance > 260
  end)
  assert(bike.rescues == 1 and race.time > 260 / 28 + 1.5, race.time)
end)

test("at zero hull a bike is wrecked once, credited, and back in 2 s, whole and without effects", function(t)
  local bike, attacker = t:bike(), t:bike({ position = h.at(50) })
  t:equal({ bike.hull, bike.max_hull }, { 100, 100 })
  bike:apply("base:boost", 60)
  t:equal(bike:hit({ damage = 99.5 }), true)
  t:equal(bike.wrecked, false)
  t:equal(bike:hit({ damage = 10, by = attacker }), true)
  t:equal(bike:hit({ damage = 10, by = bike }), false)
  t:input(bike, { throttle = 1 })

  t:run(2 - h.TICK)
  t:equal({ bike.wrecked, bike.hull, bike.throttle }, { true, 0, 0 })
  t:equal(state.wrecks, { { bike, attacker } })
  t:run(h.TICK)
  t:equal({ bike.wrecked, bike.hull, bike:has("base:boost") }, { false, 100, false })
end)

test("a wreck is in the feed, and leaves its item for whoever has room", function(t)
  local bike, full, empty = t:bike(), t:bike({ position = h.at(20) }), t:bike({ position = h.at(40) })
  bike:give("base:mine")
  full:give("base:boost")
  bike:hit({ damage = 100, by = full })
  t:run(h.TICK)
  t:equal(t:cues(), { "feed You wrecked You" })
  t:equal(bike.held, nil)
  full:teleport(h.at(0, 1.5))
  t:run(0.1)
  empty:teleport(h.at(0, -1.5))
  t:run(0.1)
  t:equal({ full.held, empty.held }, { "base:boost", "base:mine" })
end)
