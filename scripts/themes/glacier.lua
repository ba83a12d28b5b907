-- A polar station in falling snow: a road of cracked ice, between crystals and icebergs.

local kit = require("themes/kit")
local at, rectangle = kit.at, kit.rectangle

local ICE, SNOW, MINT, ORANGE, NAVY = "#70d0ff", "#f0f6ff", "#38ffc8", "#ff6040", "#24345c"

local SHEET = {
  color = "#2f6cb0",
  width = 20,
  height = 20,
  grain = 0.35,
  gloss = 1,
  marks = {
    {
      points = at(2, 1, 7, 0, 9, 5, 4, 8),
      color = { "#3c84c4", "#285c9c", "#4890cc" },
      copies = 9,
      step = vec(7.7, 4.9, 0),
    },
    {
      points = at(2, 1, 7, 0, 9, 5, 4, 8, 2.6, 10.4),
      width = 0.09,
      color = "#b8e8ff",
      glow = 0.2,
      copies = 9,
      step = vec(7.7, 4.9, 0),
    },
  },
}

local road = table.clone(SHEET)
road.marks = {
  SHEET.marks[1],
  SHEET.marks[2],
  { points = at(10, 2, 10.7, 3.6, 10, 5.2, 9.3, 3.6), color = MINT, glow = 0.6, copies = 2, step = vec(0, 10, 0) },
  {
    points = at(-2, 0, 1.9, 0, 2.6, 4, 1.7, 9, 2.4, 15, 1.9, 20, -2, 20, -2.5, 13, -1.7, 6),
    color = SNOW,
    opacity = 0.85,
  },
}

define.theme("glacier", {
  name = "Glacier",
  tune = { tempo = 116, key = 2, chords = { 6, 7, 1, 3 }, energy = 0.4, seed = 5 },
  sky = {
    horizon = "#c6dbf9",
    glare = "#f4cbc8",
    zenith = "#2c63b8",
    clouds = 0.32,
    cloud_color = "#faebef",
    cloud_shade = "#c6cfef",
  },
  sun = {
    direction = vec(-0.36, 0.8, 0.48),
    color = "#ffe6d5",
    strength = 1.2,
    sky_light = "#8ca9d5",
    ground_light = "#8c99b1",
  },
  fog = { distance = 700 },
  weather = { count = 2200, size = 0.11, velocity = vec(2.5, -1.5, -2.2) },
  water = { color = "#00487d", shallows = "#3399b8" },
  ground = {
    shore = "#b8e4f8",
    color = "#f0f6ff",
    high = "#ffffff",
    cliff = "#7498c8",
    hills = 70,
    peaks = 900,
    lift = 9,
    material = {
      width = 26,
      grain = 0.14,
      marks = {
        {
          points = at(0, 0, 4, 1.4, 10, 1.2),
          width = 0.6,
          color = "#c8daf4",
          opacity = 0.7,
          copies = 18,
          step = vec(9.7, 5.9, 0),
        },
      },
    },
    cliff_material = {
      color = "#d0d8e4",
      width = 44,
      grain = 0.5,
      marks = {
        {
          points = at(0, 0, 9, 3, 13, 9, 7, 4.6),
          color = "#ffffff",
          glow = 0.25,
          copies = 10,
          step = vec(16.3, 9.7, 0),
        },
      },
    },
  },
  road = road,
  floor = SHEET,
  wall = {
    color = "#a8dcf8",
    width = 4,
    height = 1.4,
    grain = 0.25,
    gloss = 0.9,
    marks = {
      { points = rectangle(0, 0, 2, 0.7), color = "#d4f0ff", copies = 2, step = vec(1, 0.7, 0) },
      { points = at(0, 0.7, 4, 0.7), width = 0.05, color = "#5c9cd0" },
      { points = at(0, 0, 0, 0.7), width = 0.06, color = "#5c9cd0", copies = 4, step = vec(1, 0.7, 0) },
    },
  },
  trim = {
    light = MINT,
    warning = ORANGE,
    frame = "#dce6f4",
    kerb = ORANGE,
    kerb_gap = SNOW,
    spill = 0.12,
    profile = at(0, -0.1, 0.45, 1.1),
  },
  scenery = {
    kit.stand({ frame = "#dce6f4", roof = SNOW, stripe = ORANGE, glow = 0.5 }),
    kit.corner_sign(ORANGE),
    { -- Two great crystals that cross.
      place = "over",
      every = 18,
      chance = 0.35,
      color = { ICE, "#a0e4ff" },
      parts = {
        {
          rod = { vec(1, 19, -8), vec(1, 11.5, 8), vec(1, -3, 17) },
          radius = { 2.6, 1.7, 0 },
          sides = 4,
          glow = 0.3,
          copies = 2,
          turn = 180,
        },
        { rod = { vec(-2, 15, -6), vec(-3, 17, 7) }, radius = { 2, 0 }, sides = 4, glow = 0.3, copies = 2, turn = 180 },
      },
    },
    kit.banner("FROST", { mast = NAVY, paper = NAVY, ink = MINT, glow = 0.7, every = 70 }),
    kit.banner("POLAR", { mast = NAVY, paper = ORANGE, ink = SNOW, glow = 0.4, every = 47 }),
    { -- Snow poles.
      place = "edge",
      every = 7,
      near = 0.9,
      parts = {
        { rod = { vec(0, 0, 0), vec(0, 0, 3.2) }, radius = 0.08, sides = 3, color = NAVY },
        { sheet = { vec(0, 0, 3.2), vec(0, 0, 2.4), vec(-1, 0, 2.8) }, color = ORANGE, glow = 0.4 },
      },
    },
    { -- A station with a radar dome.
      count = 4,
      near = 4,
      far = 110,
      parts = {
        { rod = { vec(0, 0, -6), vec(0, 0, 15) }, radius = { 7, 5 }, sides = 6, color = NAVY },
        { ball = vec(20, 20, 20), at = vec(0, 0, 22), sides = 10, color = SNOW },
        { block = vec(7, 16, 5), at = vec(3, 15, 6), color = ORANGE },
        { block = vec(7.2, 14, 1), at = vec(3, 15, 6.8), color = "#ffe8b0", glow = 0.8 },
        { block = vec(1, 1, 12), at = vec(3, 10, -2), color = NAVY, copies = 2, step = vec(0, 10, 0) },
      },
    },
    { -- An iceberg.
      place = "water",
      density = 1.5,
      vary = 0.7,
      color = { SNOW, "#c4ecff" },
      parts = { { rod = { vec(0, 0, -1), vec(1, 0, 7), vec(-2, 1, 15) }, radius = { 11, 7, 0 } } },
    },
    { -- A fir.
      density = 13,
      near = 1,
      vary = 0.35,
      color = { "#1c6c70", "#205c64" },
      parts = {
        { rod = { vec(0, 0, -0.5), vec(0, 0, 8) }, radius = { 3.2, 0 } },
        { rod = { vec(0, 0, 3.4), vec(0, 0, 9.5) }, radius = { 2.6, 0 }, fine = true },
        { rod = { vec(0, 0, 6.4), vec(0, 0, 12) }, radius = { 1.9, 0 }, color = SNOW },
      },
    },
    { -- Crystals.
      density = 3,
      vary = 0.5,
      parts = {
        { rod = { vec(0, 0, -1), vec(1, 0, 18) }, radius = { 2.4, 0 }, sides = 4, color = ICE, glow = 0.35 },
        {
          rod = { vec(0, 0, -1), vec(5, 0, 10) },
          radius = { 2, 0 },
          sides = 4,
          color = ICE,
          glow = 0.35,
          copies = 3,
          turn = 120,
        },
      },
    },
  },
})
