-- The item box. An item joins its pool with `pools = { ["base:box"] = weight }`.

define.pickup("box", {
  name = "Box",
  look = { shape = "box", size = 1.8, opacity = 0.38, glow = 0.7 },
  radius = 2.5,
  respawn = 4,
  pool = "base:box",
})
