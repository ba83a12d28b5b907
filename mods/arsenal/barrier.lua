-- Barrier: a wall across part of the road, which can be shot down or pushed through in the end.
-- It shows a solid body with a hull. The bots steer round it with no help from here.

local combat = require("@base/combat")
local field = require("field")

local barrier = define.body("barrier", {
  look = { color = "#ffb020", glow = 0.15, warn = 1.5 },
  solid = true,
  extent = vec(0.8, 7, 2.2),
  touch_radius = 0, -- only a bump counts
  hull = 24,
  lifetime = 12,
  params = {
    behind = 4, -- metres behind the bike that it stands
    crash_damage = 10,
    wear = 1, -- hull that it loses in each tick that a bike leans on it
    ai_near = 8, -- the AI leaves a rival at least this much room
    ai_far = 20,
  },

  on_touch = function(self, bike)
    local p = params("arsenal:barrier")
    if not self.state[bike.id] then
      self.state[bike.id] = true
      bike:hit({ damage = p.crash_damage, by = self.owner, from = self.position, tags = { "ram", "barrier" } })
      fx.sound("thud", { position = self.position })
    end
    self:hit({ damage = p.wear, by = bike })
  end,

  on_hit = function(self)
    self:set_look({ color = "#ff5a20" })
  end,

  on_destroy = function(self)
    combat.explosion(self.position, 3)
    fx.burst({ position = self.position, color = "#ffb020", count = 50, speed = 14, size = 0.5 })
  end,
})

-- Warning stripes, on the side that the rider sees.
on.draw(function(rider)
  for _, wall in ipairs(world.bodies_near(rider.position, 120, barrier)) do
    local side = math.sign(vector.dot(rider.position - wall.position, wall.forward))
    local face, across = wall.position + wall.forward * side * 0.45, vector.cross(wall.forward, wall.up)
    local slant = (across * 0.5 + wall.up) * 0.8
    for stripe = -2, 2 do
      local middle = face + across * stripe * 1.35
      draw.line({ from = middle - slant, to = middle + slant, width = 0.4, color = "#14161f" })
    end
  end
end, { body = barrier })

define.item("barrier", {
  name = "Barrier",
  description = "A solid wall behind you, until somebody shoots it down.",
  look = { model = "models/barrier.glb", color = "#ffb020" },
  pools = { ["base:box"] = 0.6 },

  -- In the air there is nothing to stand it on, and the item is kept.
  on_use = function(bike)
    local ground = field.ground(bike.position - bike.forward * params(barrier).behind)
    if not ground then
      return false
    end
    local wall = world.spawn(barrier, { position = ground.position + ground.normal * 1.1, owner = bike })
    wall:set_facing(vector.cross(ground.normal, bike.right), ground.normal)
    fx.sound("thud", { position = bike.position, pitch = 0.7 })
    return true
  end,

  ai_interval = 0.25,
  ai = function(bike)
    local p = params(barrier)
    return field.is_chased(bike, p.ai_near, p.ai_far)
  end,
})
