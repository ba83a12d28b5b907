-- When bots drift. The better ones take more corners that way.

local sliding = require("sliding")

local skill = define.setting("bots", {
  name = "Bots drift",
  description = "Whether the bots drift too, as far as their difficulty allows.",
  default = true,
  params = {
    -- By driver: the share of corners, and the turbo that it lets go at. Any other driver does not drift.
    ["base:novice"] = { corners = 0, level = 1 },
    ["base:racer"] = { corners = 0.45, level = 2 },
    ["base:ace"] = { corners = 1, level = 3 },
    bend = 0.007, -- the gentlest corner that is worth it
    steer = 0.25, -- what it must be steering already
    length = 4, -- metres ahead at which the corner must still be that
  },
})

---Whether a turbo would carry it into a jump, which it has to be straight for.
---@param bike Bike
---@return boolean
local function is_tricky(bike)
  for ahead = 10, 70, 12 do
    if track.at(bike.distance + ahead, bike.branch).gap then
      return true
    end
  end
  return false
end

local STRETCH = 90 -- metres

---Whether it drifts on this stretch of road. On the next lap it may choose otherwise.
---@param bike Bike
---@param own table What its driver dares.
---@return boolean
local function dares(bike, own)
  return (math.floor(bike.distance / STRETCH) * 0.618 + bike.id * 0.37) % 1 < own.corners
end

---@param bike Bike
---@return boolean
local function starts(bike)
  local p, steer = params(skill), bike.steer
  local own = rawget(p, bike.driver)
  if not (own and dares(bike, own) and track.length > 0 and settings.get(skill)) then
    bike:ai_wait(0.25)
    return false
  end
  return math.abs(steer) > p.steer and sliding.bend(bike, p.length) * math.sign(steer) > p.bend and not is_tricky(bike)
end

patch.action(sliding.action, {
  ai_interval = sliding.BOT_TICKS / 60,
  ai_holds = true,
  ai = function(bike)
    local slide = bike.state.slide
    if slide then
      local own = rawget(params(skill), bike.driver)
      return own ~= nil and bike.steer * slide.side > 0 and bike.brake == 0 and sliding.level(slide.charge) < own.level
    elseif starts(bike) and bike.grounded and bike.brake == 0 then
      bike.state.planned_at = world.tick
      return true
    end
    return false
  end,
})
