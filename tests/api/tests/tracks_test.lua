local function point(x, y, z, more)
  more = more or {}
  more.at = { x, y, z or 0 }
  return more
end

-- A straight stage of 300 m. `middle` has the keys of the stretch from 100 m to 200 m.
local function stage(middle, more)
  local file = more or {}
  file.version, file.closed = 2, false
  file.road = { point(0, 0), point(100, 0, 0, middle), point(200, 0), point(300, 0) }
  return file
end

test("a stage has ends, and one lap whatever is asked for", function(t)
  t:start({ track = stage(), laps = 3, bikes = 1 })
  assert(track.stage)
  t:near(track.length, 300)
  t:near(track.at(-20).position, vec(-20, 0, 0), 0.01)
  t:near(track.at(5000).position.x, 400, 2.1)
  t:run(14)
  assert(world.bikes()[1].finished)
end)

test("a place on a branch counts as a distance along the road, and leads back to itself", function(t)
  t:start({ track = stage(nil, { branches = { { from = 1, to = 2, road = { point(150, 45) } } } }) })
  local place = track.project(vec(150, 44, 1))
  t:equal({ track.branches, place.branch }, { 1, 1 })
  t:near(vec(place.distance, place.offset, place.height), vec(150, 1, 1), 0.6)
  t:near(track.at(place.distance, 1).position, vec(150, 45, 0), 0.1)
  t:equal(track.at(50, 1).position, track.at(50).position)
  t:equal(t:bike({ position = vec(150, 45, 1.2) }).branch, 1)
  t:fails(function()
    track.at(0, 2)
  end, "no branch 2")
end)

test("a surface changes the stats of the bikes on it", function(t)
  t:start({ track = stage({ surface = "dirt" }) })
  local on, off, above = t:bike({ position = vec(150, 0, 1.2) }), t:bike({ position = vec(50, 0, 1.2) }), t:bike({
    position = vec(160, 0, 5),
  })
  t:run(0.1)
  t:equal({ on.surface, off.surface, above.surface }, { "base:dirt" })
  t:equal(track.at(150).surface, "base:dirt")
  t:near(on:stat("top_speed") / off:stat("top_speed"), 0.78)
end)

test("a tunnel has a roof", function(t)
  t:start({ track = stage({ tunnel = true }) })
  assert(track.at(150).tunnel and not track.at(50).tunnel)
  t:near(world.raycast(vec(150, 1, 1), vec(150, 1, 20)).position.z, 7)
  t:equal(world.raycast(vec(50, 1, 1), vec(50, 1, 20)), nil)
end)

local function ceiling(t)
  local road = {}
  for index, bank in ipairs({ 0, 0, math.pi, math.pi, math.pi, 0 }) do
    road[index] = point((index - 1) * 100, 0, 0, { bank = bank, magnetic = index > 1 })
  end
  t:start({ track = { version = 2, closed = false, road = road, pickups = { { 330, 0, -1 } } } })
  return t:bike({ position = vec(210, 0, -1.2) })
end

test("up is the road's own on a magnetic stretch", function(t)
  local bike = ceiling(t)
  t:run(1)
  t:near(track.up(bike.position), vec(0, 0, -1))
  t:equal(track.up(vec(50, 0, 1)), vec(0, 0, 1))
  t:near(bike.position, vec(210, 0, -1.2), 0.05)
  t:near(bike.right, vec(0, 1, 0), 0.01)
end)

test("upside down, a mine stays on the road, a missile finds its target and a box is taken", function(t)
  local bike = ceiling(t)
  local target = t:bike({ position = vec(260, 5, -1.2) })
  for _, item in ipairs({ "base:mine", "base:missile" }) do
    bike:give(item)
    t:use(bike)
  end
  t:input(bike, { throttle = 1 })
  t:run(2)
  t:equal(target.hull, 75)
  t:near(world.bodies_near(bike.position, 100, "base:mine")[1].position, vec(207.8, 0, -0.6), 0.1)
  t:run(4)
  assert(bike:slot(1))
end)
