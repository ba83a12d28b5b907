-- Turret: left hovering over the road, it turns to the nearest rival and fires a beam.
-- It shows `body:set_facing`, rays that meet bikes, and drawing in the world.

local aim = require("@base/aim")
local combat = require("@base/combat")
local field = require("field")

local COLOR = "#ff5ad2"
local RING = { shape = "ring", color = COLOR, size = 2.4, glow = 1 }

---@param self Body
---@param range number
---@return Bike?
local function prey_of(self, range)
  for _, bike in ipairs(world.bikes_near(self.position, range)) do
    if not (self.owner and bike.team == self.owner.team) and world.visible(self.position, bike.position) then
      return bike
    end
  end
  return nil
end

local turret = define.body("turret", {
  look = { shape = "cone", color = COLOR, size = 1.8, glow = 0.6, warn = 1 },
  radius = 0.9,
  gravity = 0,
  hull = 20,
  lifetime = 7,
  params = {
    range = 32,
    turn_rate = 5, -- rad/s
    interval = 0.6, -- seconds between shots
    damage = 4,
    slow = 0.45, -- the share of its velocity that a struck bike keeps
    ai_near = 5,
    ai_far = 25,
  },

  on_tick = function(self, dt)
    local p = params("arsenal:turret")
    local prey = prey_of(self, p.range)
    if not prey then
      return
    end
    self:set_facing(aim.turn(self.forward, prey.position - self.position, p.turn_rate * dt))
    local ray = world.raycast(self.position, self.position + self.forward * p.range, { bikes = true })
    if ray and ray.bike == prey and world.time >= (self.state.fired_at or 0) + p.interval then
      self.state.fired_at, self.state.struck = world.time, prey
      fx.sound("zap", { position = self.position, volume = 0.7, pitch = 1.6 })
      if prey:hit({ damage = p.damage, by = self.owner, from = self.position, tags = { "turret" } }) then
        prey:set_velocity(prey.velocity * p.slow)
      end
    end
  end,

  on_destroy = function(self)
    combat.explosion(self.position, 2.5)
  end,
})

on.draw(function(rider)
  for _, body in ipairs(world.bodies_near(rider.position, 200, turret)) do
    draw.look({ look = RING, position = body.position, forward = body.forward })
    if body.state.struck and world.time < body.state.fired_at + 0.15 then
      draw.line({ from = body.position, to = body.state.struck.position, width = 0.25, color = COLOR })
    end
  end
end, { body = turret })

define.item("turret", {
  name = "Turret",
  description = "Hovers where you leave it, and slows the rivals that it hits.",
  look = { model = "models/turret.glb", color = COLOR },
  pools = { ["base:box"] = 0.6 },

  on_use = function(bike)
    world.spawn(turret, { position = bike.position + bike.up * 1.2, facing = -bike.forward, owner = bike })
    fx.sound("beep", { position = bike.position, pitch = 1.5 })
  end,

  ai_interval = 0.25,
  ai = function(bike)
    return field.is_chased(bike, params(turret).ai_near, params(turret).ai_far)
  end,
})
