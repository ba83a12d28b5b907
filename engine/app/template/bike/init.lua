-- Dart: a class of bike. Players pick it in the menu.

define.bike("dart", {
  name = "Dart",
  description = "Fast, and easily wrecked.",
  look = { shape = "light_bike" }, -- or your own: { model = "models/dart.glb" }
  top_speed = 31, -- m/s; the stock bike has 28
  thrust = 24,
  grip = 6,
  turn = 1.8,
  hull = 60,
  mass = 150,
})
