-- Pulse: a shock wave that hurts nearby rivals and shoves them away.

local aim = require("@base/aim")

---The other teams' bikes that a pulse would reach.
---@param bike Bike
---@return Bike[]
local function rivals_in_range(bike)
  local rivals = {}
  for _, other in ipairs(world.bikes_near(bike.position, params("{id}:pulse").range)) do
    if other.team ~= bike.team then
      table.insert(rivals, other)
    end
  end
  return rivals
end

define.item("pulse", {
  name = "Pulse",
  look = { shape = "ring", color = "#ff5ad8" },
  pools = { ["base:box"] = 2 }, -- its weight in the item boxes
  params = { range = 10, damage = 15, shove = 14 },

  on_use = function(bike)
    local p = params("{id}:pulse")
    fx.blast({ position = bike.position, radius = p.range / 2, color = "#ff5ad8" })
    fx.sound("zap", { position = bike.position })
    for _, rival in ipairs(rivals_in_range(bike)) do
      -- A shield may refuse the hit.
      if rival:hit({ damage = p.damage, by = bike, from = bike.position }) then
        rival:set_velocity(rival.velocity + aim.direction(rival.position - bike.position, bike.forward) * p.shove)
      end
    end
  end,

  ai = function(bike)
    return #rivals_in_range(bike) > 0
  end,
})
