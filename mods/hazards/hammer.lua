-- Hammer: swings across the road, and knocks aside whoever it meets.

local combat = require("@base/combat")
local machine = require("machine")

-- In metres, as the models have them.
local PIVOT, ARM = 11.6, 10

local head = define.body("hammer_head", {
  look = { model = "models/head.glb", scale = 1, glow = 0 },
  gravity = 0,
  radius = 0.1,
  touch_radius = 2.6,
  avoid = true,
  params = {
    shove = 0.5, -- the share of its own velocity that it gives a bike
    mercy = 1.5, -- seconds before it can hit the same bike again
  },

  on_tick = machine.follow_frame,

  on_touch = function(self, bike)
    local p = params("hazards:hammer_head")
    if (self.state[bike.id] or 0) > self.age then
      return
    end
    self.state[bike.id] = self.age + p.mercy
    fx.sound("thud", { position = self.position, pitch = 0.6 })
    fx.burst({ position = bike.position, color = "#ffd060", count = 30, speed = 12 })
    if combat.strike(bike, { damage = self.state.frame.fields.damage, from = self.position, tags = { "hazard" } }) then
      bike:set_velocity(bike.velocity + self.velocity * p.shove)
    end
  end,
})

local fields = machine.rhythm(3)
fields.swing = { default = 45, min = 5, max = 60, description = "Degrees to each side." }
fields.damage = { default = 10, min = 0, max = 100, description = "The hull that a blow costs." }

define.body("hammer", {
  name = "Hammer",
  description = "Swings across a road up to 20 m wide.",
  look = { model = "models/hammer.glb", scale = 1, glow = 0 },
  fields = fields,

  on_tick = function(self, dt)
    local angle = machine.stroke(self) * math.rad(self.fields.swing)
    local upwards = self.up * math.cos(angle) + vector.cross(self.forward, self.up) * math.sin(angle)
    local position = self.position + self.up * PIVOT - upwards * ARM
    local part = machine.move(self, { part = head, bare_model = "models/gantry.glb" }, position, dt)
    part:set_facing(self.forward, upwards)
  end,
})
