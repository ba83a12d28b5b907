-- Tether: a line to the rival ahead, which reels you in and holds them back.
-- It shows an effect that acts on two bikes, and `draw.line`. It needs no body at all.

local aim = require("@base/aim")

local COLOR = "#40e8ff"

local reeling = define.effect("tether", {
  name = "Tether",
  duration = 2,
  stats = { top_speed = 1.3, thrust = 1.3 },
  params = {
    range = 55,
    min_dot = 0.6, -- how squarely ahead the rival must be
    pull = 6, -- m/s², on you
    drag = 6, -- m/s², on them
    slack = 4, -- this near, it lets go
    ai_range = 12, -- the AI wants at least this much line
  },

  on_input = function(bike)
    local p, other = params("arsenal:tether"), bike.state.tied_to
    local line = other and other.position - bike.position or vector.zero
    if not other or other.wrecked or vector.magnitude(line) < p.slack or not world.visible(bike.eye, other.eye) then
      bike:clear("arsenal:tether")
      return
    end
    local step = vector.normalize(line) / 60
    bike:set_velocity(bike.velocity + step * p.pull)
    other:set_velocity(other.velocity - step * p.drag)
  end,
})

---@param bike Bike
---@return Bike?
local function catch(bike)
  local rival = aim.rival_ahead(bike, params(reeling).range, params(reeling).min_dot)
  return rival and world.visible(bike.eye, rival.eye) and rival or nil
end

on.draw(function()
  for _, bike in ipairs(world.bikes) do
    if bike:has(reeling) and bike.state.tied_to then
      draw.line({ from = bike.position, to = bike.state.tied_to.position, width = 0.15, color = COLOR })
    end
  end
end, { effect = reeling })

define.item("tether", {
  name = "Tether",
  description = "Reels you in to the rival ahead, and holds them back.",
  look = { model = "models/tether.glb", color = COLOR },
  pools = { ["base:box"] = 0.6 },

  -- With nobody to catch, the item is kept. A hit without damage gives a shield its chance.
  on_use = function(bike)
    local rival = catch(bike)
    if rival and rival:hit({ by = bike, tags = { "tether" } }) then
      bike.state.tied_to = rival
      bike:apply(reeling)
      fx.sound("clink", { position = rival.position })
    end
    return rival ~= nil
  end,

  ai_interval = 0.25,
  ai = function(bike)
    local rival = catch(bike)
    return rival ~= nil and vector.magnitude(rival.position - bike.position) > params(reeling).ai_range
  end,
})
