-- A mine at sunset: a road of riveted plates among mesas, under girders and arches of rock.

local kit = require("themes/kit")
local at, rectangle = kit.at, kit.rectangle

local IRON, RUST, YELLOW, TEAL = "#3c3238", "#a8482a", "#ffc42e", "#30f0e0"

local STRATA = {
  width = 40,
  height = 26,
  grain = 0.4,
  marks = {
    { points = at(0, 3, 12, 3.6, 27, 2.6, 40, 3), width = 2.2, color = "#c0a49c", copies = 2, step = vec(13, 15, 0) },
    { points = at(0, 8, 16, 7.5, 30, 8.4, 40, 8), width = 0.5, color = "#a08880", copies = 5, step = vec(9, 4.7, 0) },
    { points = at(4, 0, 4.6, 3, 4.2, 6), width = 0.25, color = "#907870", copies = 12, step = vec(15.3, 7.1, 0) },
  },
}

define.theme("canyon", {
  name = "Canyon",
  sky = {
    horizon = "#f9b199",
    glare = "#ffc672",
    zenith = "#4851a5",
    clouds = 0.37,
    cloud_color = "#ffbd97",
    cloud_shade = "#b882a5",
  },
  sun = {
    direction = vec(0.8, 0.48, 0.36),
    color = "#ffcb96",
    strength = 1.9,
    sky_light = "#a8a8d0",
    ground_light = "#997872",
  },
  weather = { color = "#ffd8a8", opacity = 0.45, count = 500, size = 0.06, length = 0.9, velocity = vec(-11, 5, 0.3) },
  water = { color = "#00667d", shallows = "#1aa5a1" },
  ground = {
    shore = "#f8d8a0",
    color = "#f0b068",
    high = "#e48850",
    cliff = "#e06c42",
    hills = 24,
    peaks = 0,
    lift = 4,
    terraces = 30,
    slope = 1.5,
    cliff_material = STRATA,
    material = {
      width = 24,
      grain = 0.3,
      marks = {
        {
          points = at(0, 0, 5, 1, 11, -0.4, 18, 0.9, 24, 0),
          width = 0.4,
          color = "#ccb8ac",
          opacity = 0.7,
          copies = 10,
          step = vec(7, 2.4, 0),
        },
      },
    },
  },
  road = {
    color = "#545c70",
    width = 20,
    height = 12,
    grain = 0.4,
    gloss = 0.45,
    marks = {
      { points = rectangle(5, 0, 10, 6), color = "#626c80", copies = 2, step = vec(5, 6, 0) },
      { points = rectangle(1, 3, 5, 9), color = "#6c5c60", copies = 2, step = vec(14, 6, 0) },
      { points = at(5, 0, 5, 12), width = 0.14, color = "#261c22", copies = 3, step = vec(5, 0, 0) },
      { points = at(0, 0, 20, 0), width = 0.16, color = "#261c22", copies = 4, step = vec(0, 3, 0) },
      { points = at(0.5, 0.4), width = 0.2, color = "#b89880", copies = 20, step = vec(1, 0, 0) },
      { points = at(0.5, 6.4), width = 0.2, color = "#b89880", copies = 20, step = vec(1, 0, 0) },
      { points = at(8.2, 3.2, 10, 1.2, 11.8, 3.2), width = 0.45, color = YELLOW, glow = 0.15 },
      { points = rectangle(-1.15, 0, 1.15, 12), color = "#261c22" },
      { points = at(-1.15, 0, 1.15, 1, 1.15, 2.5, -1.15, 1.5), color = YELLOW, copies = 4, step = vec(0, 3, 0) },
    },
  },
  floor = {
    color = "#545c70",
    width = 20,
    grain = 0.4,
    marks = {
      { points = rectangle(0, 0, 10, 10), color = "#626c80", copies = 2, step = vec(10, 10, 0) },
      { points = at(0, 0, 0, 20), width = 0.16, color = "#261c22", copies = 4, step = vec(5, 0, 0) },
      { points = at(0, 0, 20, 0), width = 0.16, color = YELLOW, copies = 2, step = vec(0, 10, 0) },
    },
  },
  wall = {
    color = RUST,
    width = 4,
    height = 1.3,
    grain = 0.5,
    marks = {
      { points = at(0, 1.3, 2, 0, 4, 1.3), width = 0.2, color = IRON },
      { points = at(0, 0, 4, 0), width = 0.3, color = IRON },
      { points = at(0.3, 0.3), width = 0.1, color = "#e8c8a0", copies = 8, step = vec(0.5, 0, 0) },
    },
  },
  trim = {
    light = "#ff8a30",
    warning = TEAL,
    frame = "#8c6c60",
    kerb = TEAL,
    kerb_gap = "#261c22",
    spill = 0.1,
    profile = at(0, -0.1, 0.15, 1.15),
  },
  scenery = {
    kit.stand({ frame = "#8c6c60", roof = RUST, stripe = YELLOW, glow = 0.5 }),
    kit.corner_sign(TEAL),
    { -- An arch of rock.
      place = "over",
      every = 170,
      parts = {
        {
          rod = {
            vec(0, -24, -30),
            vec(1, -20, 4),
            vec(-1, -14, 17),
            vec(0, -2, 22),
            vec(2, 11, 19),
            vec(0, 19, 8),
            vec(0, 24, -30),
          },
          radius = { 11, 6, 4.4, 3, 4, 5.6, 11 },
          sides = 6,
          color = "#e87c4c",
          material = STRATA,
        },
      },
    },
    { -- A girder with lamps.
      place = "over",
      every = 14,
      chance = 0.3,
      parts = {
        {
          rod = { vec(0, 12, -3), vec(0, 12, 7), vec(0, 9, 10), vec(0, 0, 10) },
          radius = 0.4,
          sides = 4,
          color = RUST,
          copies = 2,
          turn = 180,
        },
        { rod = { vec(0, -9, 11.8), vec(0, 9, 11.8) }, radius = 0.25, sides = 3, color = RUST },
        {
          rod = { vec(0, -9, 11.8), vec(0, -7.5, 10), vec(0, -6, 11.8) },
          radius = 0.15,
          sides = 3,
          color = IRON,
          copies = 6,
          step = vec(0, 3, 0),
          fine = true,
        },
        {
          block = vec(0.6, 1.6, 0.3),
          at = vec(0, -6, 9.5),
          color = "#ffd890",
          glow = 1,
          copies = 3,
          step = vec(0, 6, 0),
        },
      },
    },
    kit.banner("OASIS", { mast = IRON, paper = "#14504e", ink = "#ffe8b8", glow = 0.6, every = 70 }),
    kit.banner("FUEL", { mast = IRON, paper = YELLOW, ink = "#261c22", glow = 0.2, every = 47 }),
    { -- Ribs that lean out from the wall.
      place = "edge",
      every = 6,
      near = 0.4,
      parts = { { rod = { vec(0, 0, -0.6), vec(-0.7, 0, 2.6) }, radius = { 0.3, 0.14 }, sides = 3, color = IRON } },
    },
    { -- A derrick with its flare.
      count = 7,
      near = 6,
      far = 120,
      vary = 0.2,
      parts = {
        { rod = { vec(6, 6, -4), vec(1, 1, 42) }, radius = 0.45, sides = 3, color = IRON, copies = 4, turn = 90 },
        {
          rod = { vec(5.6, 5.6, 0), vec(-4.4, 4.4, 11), vec(3.3, 3.3, 21), vec(-2.3, 2.3, 30), vec(1.4, 1.4, 38) },
          radius = 0.25,
          sides = 3,
          color = RUST,
          copies = 4,
          turn = 90,
        },
        { block = vec(5, 5, 1), at = vec(0, 0, 42), color = YELLOW },
        {
          rod = { vec(0, 0, 42.5), vec(0.3, 0, 45), vec(1.4, 0, 51) },
          radius = { 0.4, 1.5, 0 },
          color = "#ffa030",
          glow = 1,
          bounce = 0.6,
        },
        {
          rod = { vec(0, 12, -3), vec(0, 12, 8), vec(0, 12, 10) },
          radius = { 4.5, 4.5, 0 },
          sides = 8,
          color = "#d8c8b8",
        },
      },
    },
    { -- The ribs of something very large.
      count = 3,
      near = 2,
      far = 90,
      parts = {
        {
          rod = { vec(9, -12, -3), vec(9, -12, 8), vec(5, -12, 16), vec(1, -12, 18) },
          radius = { 1.1, 0.9, 0.6, 0.1 },
          sides = 4,
          color = "#fff0dc",
          copies = 6,
          step = vec(0, 4.6, 0),
          jitter = 1,
        },
        {
          rod = { vec(-9, -12, -3), vec(-9, -12, 8), vec(-5, -12, 16), vec(-1, -12, 18) },
          radius = { 1.1, 0.9, 0.6, 0.1 },
          sides = 4,
          color = "#fff0dc",
          copies = 6,
          step = vec(0, 4.6, 0),
          jitter = 1,
        },
      },
    },
    { -- A hoodoo.
      density = 1.6,
      vary = 0.45,
      parts = {
        {
          rod = { vec(0, 0, -4), vec(0, 0, 11), vec(0.6, 0, 21), vec(0.6, 0, 22), vec(0.6, 0, 25) },
          radius = { 6, 3, 1.8, 3.6, 2.6 },
          color = "#e87c4c",
          material = STRATA,
        },
      },
    },
    { -- A cactus.
      density = 8,
      near = 1,
      vary = 0.35,
      color = { "#3c9c5c", "#58a850" },
      parts = {
        { rod = { vec(0, 0, -1), vec(0, 0, 7), vec(0, 0, 7.5) }, radius = { 0.6, 0.55, 0.1 }, sides = 4 },
        { rod = { vec(0, 1.6, 5.6), vec(0, 1.5, 3), vec(0, -1.4, 3.8), vec(0, -1.5, 6.2) }, radius = 0.38, sides = 3 },
      },
    },
    {
      density = 30,
      near = 0,
      far = 100,
      vary = 0.7,
      color = { "#c86440", "#e09060", "#8c9450" },
      parts = {
        {
          ball = vec(2.2, 1.8, 1.8),
          at = vec(0.9, 0, 0.2),
          sides = 5,
          copies = 2,
          turn = 150,
          jitter = 0.5,
          fine = true,
        },
      },
    },
  },
})
