-- What a track can make its road of.

define.surface("ice", {
  name = "Ice",
  look = { color = "#bfe8ff", opacity = 0.85, glow = 0.15 },
  stats = { grip = 0.3, thrust = 0.7 },
})

define.surface("dirt", {
  name = "Dirt",
  look = { color = "#8a5a32", glow = 0 },
  stats = { top_speed = 0.78, grip = 0.75 },
})

define.surface("boost", {
  name = "Boost strip",
  look = { color = "#ff9a1f", glow = 0.8, speed_lines = true },
  stats = { top_speed = 1.45, thrust = 2.5 },
})
