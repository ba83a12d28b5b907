-- Dusk: a world for tracks to lie in. A track takes it with "theme": "{id}:dusk", as tracks/preview.json does.

define.theme("dusk", {
  name = "Dusk",
  sky = { horizon = "#ff9a70", zenith = "#301860", stars = 0.5, cloud_color = "#ffc0a0", cloud_shade = "#604080" },
  sun = { direction = vec(1, 0.4, 0.35), color = "#ffc090", sky_light = "#9080d0" },
  water = { color = "#302878", shallows = "#8060c0" },
  ground = { color = "#6850a0", high = "#b080c0", cliff = "#483868", lift = 8 },
  road = {
    color = "#403850",
    width = 16,
    marks = { { points = { vec(8, 0, 0), vec(8, 6, 0) }, width = 0.3, color = "#ffd0a0", glow = 0.6 } },
  },
  trim = { light = "#ff70d0" },
  scenery = {
    {
      density = 8,
      vary = 0.6,
      color = { "#70e0ff", "#ff90e0" },
      parts = { { rod = { vec(0, 0, -1), vec(0.5, 0, 6), vec(1, 0, 10) }, radius = { 1, 1.6, 0 }, glow = 0.4 } },
    },
  },
})
