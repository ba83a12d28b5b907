-- Lava, as a pool to steer round and as a surface to jump over.

local INTERVAL = 6 -- ticks between burns

---@param bike Bike
---@param heat number hull a second
local function burn(bike, heat)
  local is_due = world.tick % INTERVAL == 0 and bike.grounded
  if is_due and bike:hit({ damage = heat * INTERVAL / 60, tags = { "hazard", "fire" } }) then
    fx.burst({ position = bike.position, color = "#ff7020", count = 10, speed = 5 })
  end
end

define.body("lava", {
  name = "Lava pool",
  description = "Burns whoever rides through it. Bots steer round it.",
  look = { model = "models/lava.glb", scale = 1, glow = 0 },
  touch_radius = 3.6,
  avoid = true,
  fields = { heat = { default = 60, min = 0, max = 500, description = "The hull that it costs a second." } },

  on_touch = function(self, bike)
    burn(bike, self.fields.heat)
  end,
})

define.surface("lava", {
  name = "Lava",
  look = { color = "#ff4a0a", glow = 0.9 },
  stats = { top_speed = 0.8 },
  params = { heat = 15 },

  on_ride = function(bike)
    burn(bike, params("hazards:lava").heat)
  end,
})
