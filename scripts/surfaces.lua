-- What a track can make its road of.

define.surface("ice", {
  name = "Ice",
  look = { color = "#d8f2ff", texture = "textures/ice.jpg", size = 14, opacity = 0.85, glow = 0.15 },
  stats = { grip = 0.3, thrust = 0.7 },
})

define.surface("dirt", {
  name = "Dirt",
  look = { color = "#a87444", texture = "textures/dirt.jpg", size = 11, glow = 0 },
  stats = { top_speed = 0.78, grip = 0.75 },
})

define.surface("boost", {
  name = "Boost strip",
  look = { color = "#58f0ff", texture = "textures/boost.png", size = 5.7, glow = 0.8, speed_lines = true },
  stats = { top_speed = 1.45, thrust = 2.5 },
})
