-- A world and a bike, from one picture and three models.

local GOLD, GREEN = "#ffc83c", "#7dff6a"

define.theme("orbit", {
  name = "Orbit",
  sky = { image = "sky.jpg" },
  sun = {
    direction = vec(-0.5, -0.75, 0.45),
    color = "#ffffff",
    strength = 1.3,
    sky_light = "#687890",
    ground_light = "#50706c",
  },
  fog = { distance = 100000 },
  water = { hidden = true },
  ground = { hidden = true },
  weather = { color = GREEN, glow = 1, count = 120, size = 0.07, velocity = vec(0, 0, 0.5) },
  road = {
    color = "#b4bcc4",
    width = 20,
    height = 10,
    grain = 0.1,
    marks = {
      { points = { vec(0, 0, 0), vec(20, 0, 0) }, width = 0.2, color = "#586068", copies = 2, step = vec(0, 5, 0) },
      { points = { vec(10, 0, 0), vec(10, 10, 0) }, width = 4, color = "#2c343c" },
      { points = { vec(10, 1, 0), vec(10, 4, 0) }, width = 0.4, color = GREEN, glow = 0.8 },
    },
  },
  wall = { color = GOLD, grain = 0.8, gloss = 1, width = 2 },
  trim = { light = GREEN, warning = GOLD, frame = "#78808c", kerb = "#2c343c" },
  scenery = {
    -- With the ground hidden, every place away from the road counts as water.
    { model = "models/wheel.glb", animation = "spin", place = "water", count = 4, near = 20, far = 200 },
    { model = "models/rock.glb", animation = "tumble", place = "water", density = 2, vary = 0.8, near = 4 },
    { -- Solar panels.
      place = "straight",
      every = 12,
      chance = 0.6,
      near = 0.5,
      parts = {
        { rod = { vec(0, 0, 0), vec(-3, 0, 3) }, color = "#b4bcc4" },
        {
          block = vec(0.1, 5, 1.2),
          at = vec(-3, 0, 3.5),
          color = "#2848c0",
          glow = 0.3,
          copies = 4,
          step = vec(-0.4, 0, 1.35),
        },
      },
    },
  },
})

define.bike("skiff", { name = "Skiff", look = { model = "models/skiff.glb", scale = 1 }, hull = 80, turn = 2 })
