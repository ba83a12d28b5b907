-- A regatta at noon: a deck of teak over a warm sea, with bunting, sails and a lighthouse.

local kit = require("themes/kit")
local at, rectangle = kit.at, kit.rectangle

local TIMBER, WHITE, CORAL, SUN = "#9a6c44", "#f6f3ea", "#ff5a4e", "#ffc733"
local TEAK, SEAM, PLANKS = "#a07450", "#4c3424", { "#ac8058", "#946a48", "#b48860" }

define.theme("islands", {
  name = "Islands",
  tune = { tempo = 124, key = 5, minor = false, chords = { 1, 5, 6, 4 }, energy = 0.55, seed = 3 },
  sky = { glare = "#e9dfcd" },
  weather = { color = "#ffd9e6", count = 160, size = 0.12, velocity = vec(2, 1, -0.8) },
  ground = {
    shore = "#ffeab0",
    color = "#82d44c",
    high = "#38ac56",
    cliff = "#c4ac94",
    material = {
      width = 18,
      grain = 0.42,
      marks = {
        {
          points = at(1, 1, 1.5, 1.2),
          width = 0.9,
          color = "#b4c8a0",
          opacity = 0.5,
          copies = 40,
          step = vec(6.9, 4.27, 0),
        },
        { points = at(3, 1), width = 0.3, color = "#ffffff", copies = 70, step = vec(4.31, 7.83, 0) },
      },
    },
    cliff_material = {
      width = 30,
      grain = 0.5,
      marks = {
        { points = at(0, 2, 9, 3, 17, 1.6, 30, 2), width = 0.7, color = "#a09890", copies = 5, step = vec(7, 6, 0) },
      },
    },
  },
  road = {
    color = TEAK,
    width = 20,
    height = 16,
    grain = 0.2,
    gloss = 0.35,
    marks = {
      { points = rectangle(0, 0, 1, 8), color = PLANKS, copies = 40, step = vec(3, 2.4, 0) },
      { points = at(0, 0, 0, 16), width = 0.06, color = SEAM, copies = 20, step = vec(1, 0, 0) },
      { points = at(0, 0, 1, 0), width = 0.1, color = SEAM, copies = 40, step = vec(3, 2.4, 0) },
      { points = at(7.5, 4, 10, 1, 12.5, 4, 12.5, 5.6, 10, 2.6, 7.5, 5.6), color = WHITE, opacity = 0.85 },
      { points = rectangle(-1.15, 0, 1.15, 16), color = "#15527c" },
      { points = rectangle(-1.15, 0, 1.15, 1), color = WHITE, copies = 4, step = vec(0, 4, 0) },
    },
  },
  floor = {
    color = TEAK,
    width = 20,
    height = 16,
    grain = 0.2,
    marks = {
      { points = rectangle(0, 0, 1, 8), color = PLANKS, copies = 40, step = vec(3, 2.4, 0) },
      { points = at(0, 0, 0, 16), width = 0.06, color = SEAM, copies = 20, step = vec(1, 0, 0) },
      { points = at(0, 16, 0, 0, 20, 0), width = 0.16, color = WHITE, opacity = 0.7 },
    },
  },
  wall = {
    color = WHITE,
    width = 6,
    height = 1.2,
    marks = {
      {
        points = at(0, 0.9, 1, 0.85, 2, 0.4, 2.8, 0.3, 2.5, 0.6, 3, 0.9, 3, 1.2, 0, 1.2),
        color = "#18b4d0",
        copies = 2,
        step = vec(3, 0, 0),
      },
      { points = rectangle(0, 0, 0.25, 1.2), color = CORAL },
    },
  },
  trim = { profile = at(0, -0.1, 0.25, 0.35, 0.3, 0.95) },
  scenery = {
    kit.stand({ frame = WHITE, roof = WHITE, stripe = CORAL, glow = 0.4 }),
    kit.corner_sign("#ffb020"),
    { -- Bunting between two masts.
      place = "over",
      every = 20,
      chance = 0.4,
      parts = {
        {
          rod = { vec(0, 11.5, -3), vec(0, 13, 12) },
          radius = { 0.4, 0.2 },
          sides = 4,
          color = TIMBER,
          copies = 2,
          turn = 180,
        },
        {
          sheet = { vec(0, 13.1, 11.6), vec(0, 12.3, 3.5), vec(0, 17.5, 4.5) },
          color = { WHITE, SUN },
          glow = 0.3,
          copies = 2,
          turn = 180,
        },
        { rod = { vec(0, -12.8, 10), vec(0, 12.8, 10) }, radius = 0.06, sides = 3, color = WHITE },
        {
          sheet = { vec(0, -12.2, 10), vec(0, -10.8, 10), vec(0, -11.5, 8.3) },
          color = { CORAL, SUN, WHITE, "#18b4d0" },
          glow = 0.4,
          copies = 15,
          step = vec(0, 1.64, 0),
        },
      },
    },
    kit.banner("AERO", { mast = TIMBER, paper = CORAL, ink = WHITE, glow = 0.4, every = 70 }),
    kit.banner("ZEST", { mast = TIMBER, paper = SUN, ink = "#15527c", glow = 0.3, every = 47 }),
    { -- Mooring posts.
      place = "edge",
      every = 7,
      near = 0.9,
      parts = {
        { rod = { vec(0, 0, -1), vec(0, 0, 1.9) }, radius = 0.2, sides = 3, color = TIMBER },
        { ball = vec(0.6, 0.6, 0.6), at = vec(0, 0, 2.1), sides = 6, color = CORAL, glow = 0.3, fine = true },
      },
    },
    { -- A lighthouse.
      place = "shore",
      count = 3,
      near = 14,
      far = 110,
      parts = {
        { rod = { vec(0, 0, -3), vec(0, 0, 4), vec(0, 0, 44) }, radius = { 9, 5.6, 3.4 }, sides = 8, color = WHITE },
        { rod = { vec(0, 0, 10), vec(0, 0, 17) }, radius = { 5.4, 5 }, sides = 8, color = CORAL },
        { rod = { vec(0, 0, 25), vec(0, 0, 32) }, radius = { 4.6, 4.2 }, sides = 8, color = CORAL },
        { rod = { vec(0, 0, 42), vec(0, 0, 44.5) }, radius = { 3.5, 5.4 }, sides = 8, color = "#2b3350" },
        { rod = { vec(0, 0, 44.5), vec(0, 0, 49) }, radius = 2.6, sides = 6, color = "#fff0b0", glow = 1 },
        { rod = { vec(0, 0, 49), vec(0, 0, 54) }, radius = { 3.8, 0 }, sides = 8, color = CORAL },
      },
    },
    { -- A sailing boat.
      place = "water",
      density = 0.7,
      near = 10,
      vary = 0.3,
      color = { CORAL, SUN, "#18b4d0", "#b86bff" },
      parts = {
        {
          rod = { vec(-5, 0, 0.3), vec(0, 0, 0.1), vec(6.5, 0, 0.9) },
          radius = { 1.4, 1.9, 0.1 },
          sides = 4,
          color = WHITE,
        },
        { sheet = { vec(0.6, 0, 2), vec(0.6, 0, 16), vec(-5.5, 1.2, 2.4) }, color = WHITE, glow = 0.3 },
        { sheet = { vec(1, 0, 14), vec(6.4, 0, 1.4), vec(1.6, 1.6, 2.2) }, glow = 0.3 },
      },
    },
    { -- A hut on stilts.
      place = "shore",
      density = 2,
      near = 8,
      color = { WHITE, "#8fe0e8", "#ffc8b4" },
      parts = {
        { rod = { vec(2, 2, -2), vec(2, 2, 2) }, sides = 3, color = TIMBER, copies = 4, turn = 90, fine = true },
        { block = vec(4.6, 4.6, 3), at = vec(0, 0, 3.2) },
        { rod = { vec(0, 0, 4.5), vec(0, 0, 8) }, radius = { 4.8, 0 }, sides = 4, color = "#dcb468" },
      },
    },
    { -- A palm.
      place = "land",
      density = 8,
      near = 1,
      vary = 0.3,
      color = { "#2cb04c", "#4cc03c" },
      parts = {
        {
          rod = { vec(-1.8, 0, -1), vec(-0.5, 0, 5), vec(0, 0, 11) },
          radius = { 0.5, 0.34, 0.24 },
          sides = 3,
          color = TIMBER,
        },
        {
          sheet = { vec(2.4, 0.9, 11.9), vec(0, 0, 11), vec(2.4, -0.9, 11.9), vec(5.2, 0, 9.6) },
          copies = 6,
          turn = 60,
        },
        {
          sheet = { vec(1.3, 1.4, 12.8), vec(0, 0, 11), vec(2, 0.3, 12.8), vec(3.6, 2, 12.4) },
          copies = 4,
          turn = 90,
          fine = true,
        },
      },
    },
    { -- A tree, now and then in blossom.
      density = 8,
      vary = 0.35,
      color = { "#2c9c50", "#48b444", "#1c8c64", "#ff8cb4" },
      parts = {
        { rod = { vec(0, 0, -1), vec(0, 0, 6) }, radius = { 0.6, 0.2 }, sides = 3, color = TIMBER },
        { ball = vec(8, 8, 6), at = vec(0, 0, 7), sides = 5 },
        { ball = vec(5, 5, 4), at = vec(2.6, 0, 5.4), sides = 6, copies = 3, turn = 120, fine = true },
      },
    },
    { -- Shrubs.
      density = 45,
      near = 0,
      far = 90,
      vary = 0.5,
      color = { "#2c9c50", "#58bc3c", "#58bc3c", "#ff7a5a", "#ffd84a" },
      parts = {
        {
          ball = vec(2.2, 2.2, 2),
          at = vec(0.8, 0, 0.4),
          sides = 6,
          copies = 3,
          turn = 120,
          jitter = 0.4,
          fine = true,
        },
      },
    },
    {
      place = "shore",
      density = 9,
      vary = 0.6,
      color = { "#c4b09c", "#a89888" },
      parts = { { ball = vec(5, 4, 4.5), sides = 5 } },
    },
  },
})
