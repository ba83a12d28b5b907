local helpers = {}

helpers.TICK = 1 / 60

-- A point at hover height.
function helpers.at(x, y)
  return vec(x, y or 0, 1.2)
end

-- A round road about 500 m long, driven anticlockwise. `change(point, index)` may alter each point.
function helpers.ring(change)
  local road = {}
  for i = 1, 16 do
    local angle = (i - 1) * math.pi / 8
    road[i] = { at = { 80 * math.cos(angle), 80 * math.sin(angle), 0 }, width = 16 }
    if change then
      change(road[i], i)
    end
  end
  return { road = road }
end

-- Two straights of 300 m, joined by hairpins of the given radius. It starts at the origin, towards +X.
function helpers.paperclip(radius)
  local road = {}
  local function add(x, y)
    road[#road + 1] = { at = { x, y, 0 }, width = 14 }
  end
  for half = 0, 1 do
    local sign = 1 - 2 * half
    local function point(x, y)
      add(100 + sign * (x - 100), radius + sign * (y - radius))
    end
    for x = -50, 225, 25 do
      point(x, 0)
    end
    for step = 0, 3 do
      point(250 + radius * math.sin(step * math.pi / 4), radius - radius * math.cos(step * math.pi / 4))
    end
  end
  table.insert(road, table.remove(road, 1))
  table.insert(road, table.remove(road, 1))
  return { road = road }
end

-- Moves a bike onto the road, facing along it.
function helpers.put(bike, distance, offset)
  local road = track.at(distance)
  bike:teleport(road.position + road.right * (offset or 0) + road.up * 1.2, math.atan2(road.forward.y, road.forward.x))
end

-- Runs until `done()`, and returns the seconds that took.
function helpers.wait(t, limit, done)
  local start = world.time
  while not done() do
    assert(world.time - start < limit, "it did not happen within " .. limit .. " s")
    t:run(helpers.TICK)
  end
  return world.time - start
end

function helpers.bodies(kind)
  return world.bodies_near(vec(0, 0, 0), 1e6, kind)
end

return helpers
