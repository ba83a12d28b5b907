-- A city on a wet night: a road of black glass and light, between towers and their signs.

local kit = require("themes/kit")
local at, rectangle, DOWN = kit.at, kit.rectangle, kit.DOWN

local PINK, CYAN, VIOLET, STEEL = "#ff40c8", "#30e8ff", "#8860ff", "#2c3258"
local NEON = { PINK, CYAN, VIOLET, "#ffb040" }

---Eight storeys, of which some windows are lit.
---@param lamps string[]
---@return Material
local function windows(lamps)
  return {
    color = "#384070",
    width = 20,
    height = 28,
    gloss = 0.6,
    marks = {
      { points = rectangle(0, 0.9, 20, 2.6), color = "#1c2244", copies = 8, step = vec(0, 3.5, 0) },
      { points = rectangle(0.3, 1, 2.2, 2.5), color = lamps, glow = 0.6, copies = 22, step = vec(7.5, 10.5, 0) },
      { points = rectangle(2.8, 1, 7.2, 2.5), color = lamps, glow = 0.6, copies = 7, step = vec(12.5, 3.5, 0) },
      { points = rectangle(5.3, 8, 7.2, 9.5), color = lamps, glow = 0.6, copies = 7, step = vec(2.5, 17.5, 0) },
    },
  }
end

local WARM, COLD = windows({ "#ffc880", "#ffdca8", "#80c8ff" }), windows({ "#80d0ff", "#b8a0ff", "#ff90d8" })

define.theme("city", {
  name = "City",
  tune = { tempo = 150, key = 9, chords = { 1, 6, 4, 5 }, energy = 1, seed = 7 },
  sky = {
    horizon = "#72338c",
    glare = "#4a4a97",
    zenith = "#0e1230",
    stars = 1,
    clouds = 0.28,
    cloud_color = "#573972",
    cloud_shade = "#2c2448",
  },
  sun = {
    direction = vec(0.64, -0.48, 0.6),
    color = "#afc3ff",
    strength = 0.72,
    sky_light = "#7d87b8",
    ground_light = "#8c6699",
  },
  fog = { distance = 650 },
  weather = { color = "#b0c8ff", opacity = 0.4, count = 1500, size = 0.035, length = 1, velocity = vec(2, 1, -20) },
  water = { color = "#0b1028", shallows = "#1a2443" },
  ground = {
    color = "#ffffff",
    shore = "#b0b0c8",
    cliff = "#20243c",
    hills = 60,
    peaks = 0,
    lift = 8.4,
    top = 4,
    material = {
      color = "#262a46",
      width = 48,
      grain = 0.3,
      marks = {
        { points = at(0, 48, 0, 0, 48, 0), width = 7, color = "#14172c" },
        {
          points = at(2, 1.5, 4.5, 1.5),
          width = 0.5,
          color = { "#ff4050", "#ffe0b0" },
          glow = 1,
          copies = 5,
          step = vec(9.3, 0, 0),
        },
        {
          points = at(-1.5, 5, -1.5, 7.5),
          width = 0.5,
          color = { "#ff4050", "#ffe0b0" },
          glow = 1,
          copies = 4,
          step = vec(0, 11.7, 0),
        },
        { points = at(4, 4, 44, 4, 44, 44, 4, 44, 4, 4), width = 0.25, color = VIOLET, glow = 0.7 },
      },
    },
  },
  road = {
    color = "#1a1d38",
    width = 20,
    height = 24,
    grain = 0.2,
    gloss = 1,
    marks = {
      { points = rectangle(5, 0, 15, 24), color = "#222850" },
      { points = at(0, 0, 20, 0), width = 0.12, color = "#40489c", glow = 0.35, copies = 6, step = vec(0, 4, 0) },
      { points = at(5, 1, 5, 9, 4, 11, 4, 21), width = 0.14, color = CYAN, glow = 0.7 },
      { points = at(15, 1, 15, 9, 16, 11, 16, 21), width = 0.14, color = CYAN, glow = 0.7 },
      { points = at(8.6, 5, 10, 3, 11.4, 5), width = 0.3, color = VIOLET, glow = 0.9, copies = 3, step = vec(0, 2, 0) },
      { points = rectangle(-0.7, 0, 0.7, 1.2), color = PINK, glow = 0.6, copies = 6, step = vec(0, 4, 0) },
    },
  },
  floor = {
    color = "#222850",
    width = 20,
    gloss = 1,
    marks = {
      { points = rectangle(0, 0, 10, 10), color = "#2a3060", copies = 2, step = vec(10, 10, 0) },
      { points = at(0, 0, 0, 20), width = 0.14, color = PINK, glow = 0.6, copies = 2, step = vec(10, 0, 0) },
      { points = at(0, 0, 20, 0), width = 0.14, color = CYAN, glow = 0.6, copies = 2, step = vec(0, 10, 0) },
    },
  },
  wall = {
    color = "#202548",
    width = 8,
    height = 1.6,
    gloss = 1,
    marks = {
      {
        points = at(0.4, 0.4, 1.1, 0.8, 0.4, 1.2),
        width = 0.16,
        color = CYAN,
        glow = 0.9,
        copies = 3,
        step = vec(0.9, 0, 0),
      },
      { points = at(4, 0.8, 7.4, 0.8), width = 0.08, color = VIOLET, glow = 0.9 },
    },
  },
  trim = {
    light = PINK,
    warning = CYAN,
    frame = "#5c6498",
    kerb = CYAN,
    kerb_gap = "#202548",
    spill = 0.3,
    profile = at(0, -0.1, 0.4, 0.25, 0.55, 1.25),
  },
  scenery = {
    kit.stand({ frame = "#5c6498", roof = STEEL, stripe = PINK, glow = 1 }),
    kit.corner_sign(CYAN),
    { -- A bridge with a sign.
      place = "over",
      every = 150,
      parts = {
        { block = vec(3, 2, 400), at = vec(0, 13.5, -186), color = STEEL, copies = 2, turn = 180 },
        { block = vec(3, 29, 4.6), at = vec(0, 0, 12), material = COLD },
        kit.board("NOVA", { at = vec(1.6, 0, 12), width = 16, paper = "#30104c", ink = PINK, glow = 1 }),
      },
    },
    { -- Gates of light, one after another.
      place = "over",
      every = 11,
      chance = 0.3,
      color = { CYAN, VIOLET },
      parts = {
        {
          rod = { vec(0, 11.2, 0), vec(0, 14, 5.5), vec(0, 9, 11), vec(0, 0, 11) },
          radius = 0.16,
          sides = 3,
          glow = 1,
          copies = 2,
          turn = 180,
        },
      },
    },
    kit.banner("VOLT", { mast = STEEL, paper = "#0c2c48", ink = CYAN, glow = 1, every = 70 }),
    kit.banner("FLUX", { mast = STEEL, paper = "#3c1830", ink = "#ffb040", glow = 1, every = 47 }),
    {
      place = "edge",
      every = 8,
      near = 1,
      parts = {
        { rod = { vec(0, 0, 1), vec(-0.5, 0, 3.4) }, radius = 0.07, sides = 3, color = "#d8e4ff", glow = 0.9 },
      },
    },
    { -- A needle with rings of light.
      count = 2,
      near = 60,
      far = 260,
      parts = {
        {
          rod = { vec(0, 0, DOWN), vec(0, 0, 0), vec(0, 0, 60), vec(0, 0, 180), vec(0, 0, 270) },
          radius = { 16, 16, 6, 4, 0.2 },
          sides = 6,
          color = "#6870b0",
        },
        { ball = vec(50, 50, 20), at = vec(0, 0, 165), sides = 10, material = COLD },
        { rod = { vec(0, 0, 164), vec(0, 0, 166) }, radius = 26, sides = 10, color = PINK, glow = 1 },
        {
          rod = { vec(0, 0, 110), vec(0, 0, 111.5) },
          radius = 11,
          sides = 8,
          color = CYAN,
          glow = 1,
          copies = 3,
          step = vec(0, 0, 12),
        },
      },
    },
    { -- A block with a sign on its roof.
      count = 9,
      near = 4,
      far = 60,
      parts = {
        { block = vec(16, 26, 30), at = vec(0, 0, 11), material = WARM },
        kit.board("HALO", { at = vec(6, 0, 30), width = 26, paper = "#180c38", ink = "#c0ff60", glow = 1 }),
      },
    },
    { -- A tower with a setback.
      density = 1.3,
      near = 70,
      far = 380,
      vary = 0.4,
      color = NEON,
      parts = {
        { block = vec(22, 22, 84), at = vec(0, 0, 38), material = COLD },
        { block = vec(14, 14, 35), at = vec(0, 0, 97.5), material = COLD },
        { block = vec(22.6, 22.6, 1), at = vec(0, 0, 79), glow = 1 },
        { rod = { vec(0, 0, 115), vec(0, 0, 138) }, radius = { 0.4, 0.1 }, sides = 3, glow = 1 },
      },
    },
    { -- A slab.
      density = 3.5,
      near = 12,
      far = 240,
      vary = 0.45,
      color = NEON,
      parts = {
        { block = vec(13, 18, 42), at = vec(0, 0, 17), material = WARM },
        { block = vec(0.6, 0.6, 40), at = vec(6.5, 9, 18), glow = 1, copies = 2, turn = 180, fine = true },
      },
    },
  },
})
