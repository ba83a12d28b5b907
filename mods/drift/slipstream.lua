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
---@param bikes Bike[]
---@param positions Vector[] Of those.
---@return boolean
local function follows(bike, bikes, positions)
  local p, position, forward = params(tow), bike.position, bike.forward
  local reach = bike.speed > p.min_speed and p.reach * bike:stat("tempo") or 0
  for index, theirs in ipairs(positions) do
    local offset = theirs - position
    local ahead = vector.dot(offset, forward)
    if ahead > 2 and ahead < reach and vector.magnitude(offset - forward * ahead) < p.width then
      if bikes[index].speed > p.min_speed and not bikes[index].wrecked then
        return true
      end
    end
  end
  return false
end

on.tick(function(dt)
  if world.tick % INTERVAL ~= 0 or track.length == 0 then
    return
  end
  local bikes, positions = world.bikes, {}
  for index, bike in ipairs(bikes) do
    positions[index] = bike.position
  end
  for _, bike in ipairs(bikes) do
    local own = bike.state
    own.following = follows(bike, bikes, positions) and (own.following or 0) + dt * INTERVAL or nil
    if own.following and own.following >= params(tow).build_up then
      bike:apply(tow)
    end
  end
end)
