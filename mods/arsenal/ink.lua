-- Ink: blots out the view of the rivals just ahead.
-- It shows a HUD that differs for each rider, and how to make a bot suffer from what it cannot see.

local field = require("field")

local COLOR = "#1a0b33"

local inked = define.effect("inked", {
  name = "Inked",
  look = { shape = "gem", color = "#6a35c8" },
  duration = 3.5,
  params = { bot_throttle = 0.5, bot_wobble = 0.25 },

  on_input = function(bike, input)
    if not bike.is_player then
      local p = params("arsenal:inked")
      input.throttle = math.min(input.throttle or 0, p.bot_throttle)
      input.steer = (input.steer or 0) + math.sin(world.time * 7 + bike.id) * p.bot_wobble
    end
  end,
})

-- Each as x, y and size. They leave gaps to peer through.
local BLOTS = { { -210, -70, 330 }, { 170, -110, 280 }, { 30, 90, 230 }, { 360, 70, 190 }, { -400, 110, 170 } }

on.draw(function(bike)
  local left = math.min(bike:remaining(inked), 10)
  if left > 0 then
    local strength, run = math.min(left, 1), 60 - left * 20
    hud.tint({ color = COLOR, opacity = strength * 0.35 })
    for _, blot in ipairs(BLOTS) do
      local x, y, size = blot[1], blot[2] + run, blot[3] * strength
      hud.icon({ shape = "icons/blot.png", anchor = "center", x = x, y = y, size = size })
    end
  end
end, { effect = inked })

define.item("ink", {
  name = "Ink",
  description = "Blots out the view of the two rivals ahead.",
  look = { model = "models/ink.glb", icon = "icons/blot.png", color = "#9a6bff" },
  pools = { ["base:box"] = 0.5 },
  params = { victims = 2, ai_range = 50 },

  on_use = function(bike)
    for index, rival in ipairs(field.ahead(bike)) do
      if index <= params("arsenal:ink").victims and rival:hit({ by = bike, tags = { "ink" } }) then
        rival:apply(inked)
        fx.burst({ position = rival.position, color = "#6a35c8", count = 30, size = 0.5 })
        fx.sound("thud", { to = rival, pitch = 1.8 })
      end
    end
  end,

  ai_interval = 0.25,
  ai = function(bike)
    local rival = field.ahead(bike)[1]
    return rival ~= nil and rival.distance - bike.distance < params("arsenal:ink").ai_range
  end,
})
