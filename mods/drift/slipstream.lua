-- A bike that follows another closely is drawn along.

local tow = define.effect("slipstream", {
  look = { shape = "flame", color = "#e8f4ff", size = 1.2, opacity = 0.4, speed_lines = true },
  duration = 0.8,
  stats = { top_speed = 1.08, thrust = 1.15 },
  params = {
    reach = 14, -- metres behind
    width = 1.6, -- and to either side
    min_speed = 18, -- m/s, of both
    build_up = 0.8, -- seconds of following before it takes hold
  },
})

local INTERVAL = 12 -- ticks

---@param bike Bike
---@return boolean
local function follows(bike)
  local p, position, forward = params(tow), bike.position, bike.forward
  for _, other in ipairs(bike.speed > p.min_speed and world.bikes_near(position, p.reach * bike:stat("tempo")) or {}) do
    local offset = other.position - position
    local ahead = vector.dot(offset, forward)
    if ahead > 2 and vector.magnitude(offset - forward * ahead) < p.width and other.speed > p.min_speed then
      return true
    end
  end
  return false
end

on.tick(function(dt)
  if world.tick % INTERVAL ~= 0 or track.length == 0 then
    return
  end
  for _, bike in ipairs(world.bikes) do
    local own = bike.state
    own.following = follows(bike) and (own.following or 0) + dt * INTERVAL or nil
    if own.following and own.following >= params(tow).build_up then
      bike:apply(tow)
    end
  end
end)
