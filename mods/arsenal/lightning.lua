-- Lightning: strikes every rival ahead of you, and leaves them small and slow.
-- It shows an event of the mod's own, which any other mod can listen for, and `hud.tint`.

local field = require("field")

local COLOR, FLASH = "#fff27a", 0.3

-- Its data is `{ by = Bike, bike = Bike }`.
local struck = define.event("struck")

local shrunk = define.effect("shrunk", {
  name = "Shrunk",
  look = { shape = "lightning", color = COLOR, glow = 1 },
  duration = 3.5,
  stats = { scale = 0.6, top_speed = 0.65 },
})

define.item("lightning", {
  name = "Lightning",
  description = "Shrinks and slows every rival ahead of you.",
  look = { shape = "lightning", color = COLOR },
  pools = { ["base:box"] = 0.3 },
  params = { damage = 5 },

  on_use = function(bike)
    for _, rival in ipairs(field.ahead(bike)) do
      if rival:hit({ damage = params("arsenal:lightning").damage, by = bike, tags = { "lightning" } }) then
        rival:apply(shrunk)
        world.emit(struck, { by = bike, bike = rival })
      end
    end
    fx.sound("blast", { pitch = 1.7, volume = 0.6 })
  end,

  ai_interval = 0.25,
  ai = function(bike)
    return bike.place > 1
  end,
})

on.event(struck, function(data)
  data.bike.state.struck_at = world.time
  fx.burst({ position = data.bike.position, color = COLOR, count = 30, speed = 10 })
end)

on.draw(function(rider)
  for _, bike in ipairs(world.bikes) do
    local fade = 1 - (world.time - (bike.state.struck_at or -FLASH)) / FLASH
    if fade > 0 then
      local from = bike.position
      for step = 1, 8 do
        local to = bike.position + vec(math.sin(step * 9 + bike.id) * 1.4, math.sin(step * 5) * 1.4, step * 3)
        draw.line({ from = from, to = to, width = 0.35, color = COLOR, opacity = fade })
        from = to
      end
      if bike == rider then
        hud.tint({ color = "#ffffff", opacity = fade * 0.35 })
      end
    end
  end
end, { effect = shrunk })
