-- A shell that follows the road, past everyone else, to whoever leads.

local combat = require("@base/combat")

---@param owner Bike?
---@return Bike? leader The best-placed bike that is still racing, other than the owner.
local function leader(owner)
  local best
  for _, bike in ipairs(world.bikes) do
    if bike ~= owner and not (bike.wrecked or bike.finished) and (not best or bike.place < best.place) then
      best = bike
    end
  end
  return best
end

local shell = define.body("shell", {
  look = { shape = "spikes", color = "#3a6bff", size = 1.6, glow = 0.6, trail = "#9fc0ff" },
  touch_radius = 2,
  gravity = 0,
  lifetime = 30,
  params = { speed = 60, damage = 30, dive_range = 14 },

  on_tick = function(self)
    local p, target = params("shell:shell"), leader(self.owner)
    -- Projecting from where it last was keeps it on its own stretch where the road crosses itself.
    self.state.along = track.project(self.position, self.state.along).distance
    local road = track.at(self.state.along + 6)
    local near = target and vector.magnitude(target.position - self.position) < p.dive_range
    local goal = target and near and target.position or road.position + road.up * 2.5
    self:set_velocity(vector.normalize(goal - self.position) * p.speed)
  end,

  on_touch = function(self, bike)
    if bike == leader(self.owner) then
      combat.explosion(self.position, 4)
      combat.strike(bike, { damage = params("shell:shell").damage, by = self.owner, from = self.position })
      self:remove()
    end
  end,
})

define.item("shell", {
  name = "Leader shell",
  look = { shape = "spikes", color = "#3a6bff" },
  pools = { ["base:box"] = 0.5 },

  on_use = function(bike)
    if track.length == 0 then
      return false -- an arena has no road to follow
    end
    world.spawn(shell, { position = bike.eye, owner = bike })
  end,

  ai = function(bike)
    return bike.place > 1
  end,
})
