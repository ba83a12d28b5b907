-- Boost: a burst of speed, enough to outrun a missile.

local boosting = define.effect("boost", {
  name = "Boost",
  look = { shape = "flame", color = "#ffa21f", trail = "#ffb84a", speed_lines = true },
  duration = 1.8,
  stats = { thrust = 1.6, top_speed = 1.6 },
})

define.item("boost", {
  name = "Boost",
  description = "A burst of speed, enough to outrun a missile.",
  look = { shape = "chevrons", color = "#ffa21f" },
  pools = { ["base:box"] = 2 },
  params = {
    ai_throttle = 0.85, -- the AI saves it until its throttle is above this
  },

  on_use = function(bike)
    bike:apply(boosting)
    fx.sound("whoosh", { position = bike.position })
  end,

  ai = function(bike)
    return bike.throttle > params("base:boost").ai_throttle
  end,
})
