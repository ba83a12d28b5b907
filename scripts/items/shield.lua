-- Shield: a bubble that absorbs one hit and is then gone. Hits tagged "ram" or "piercing" go through it.

local bubble = define.effect("shield", {
  name = "Shield",
  look = { shape = "bubble", color = "#3aa0ff", opacity = 0.2, glow = 0.8, warn = 1 },
  duration = 6,

  on_hit = function(bike, hit)
    local tags = hit.tags or {}
    if tags.ram or tags.piercing then
      return true
    end
    bike:clear("base:shield")
    fx.burst({ position = bike.position, color = "#3aa0ff", count = 40, speed = 12 })
    fx.sound("zap", { position = bike.position })
    return false
  end,
})

define.item("shield", {
  name = "Shield",
  description = "Absorbs one hit within six seconds.",
  look = { shape = "bubble", color = "#3aa0ff" },
  pools = { ["base:box"] = 1 },

  on_use = function(bike)
    bike:apply(bubble)
    fx.sound("chime", { position = bike.position, pitch = 0.6 })
  end,

  ai = function()
    return true
  end,
})
