-- What the stock themes have in common: ways to write marks, and the stands, signs and banners of a race.

local lettering = require("themes/lettering")

local kit = {}

-- Further down than any water, where a leg ends.
kit.DOWN = -400

---Points on a material, from their x and y by turns.
---@param ... number
---@return Vector[]
function kit.at(...)
  local numbers, points = { ... }, {}
  for index = 1, #numbers, 2 do
    table.insert(points, vec(numbers[index], numbers[index + 1], 0))
  end
  return points
end

---The corners of a rectangle on a material.
---@param left number
---@param top number
---@param right number
---@param bottom number
---@return Vector[]
function kit.rectangle(left, top, right, bottom)
  return kit.at(left, top, right, top, right, bottom, left, bottom)
end

---A board with a word on it, facing the piece's front, or with `sideways` up and down the road.
---@param text string
---@param style { at: Vector, width: number, paper: string, ink: string, glow: number, sideways: boolean? }
---@return Part
function kit.board(text, style)
  local width, height, glow = style.width, style.width / 4, style.glow
  local marks = {
    { points = kit.rectangle(0, 0, width, height), color = style.paper, glow = glow * 0.4 },
    { points = kit.at(0, height * 0.94, width, height * 0.94), width = height * 0.05, color = style.ink, glow = glow },
  }
  local tall = math.min(height * 0.56, width / #text * 0.9)
  lettering(marks, text, vec(width / 2, height * 0.46, 0), tall, style.ink, glow)
  return {
    block = style.sideways and vec(width, 0.15, height) or vec(0.15, width, height),
    at = style.at,
    material = { width = width, height = height, marks = marks },
  }
end

local SHIRTS = { "#19c8ff", "#ff4d5e", "#ffc733", "#58e06b", "#b86bff", "#ff8a2b", "#f4f6fa", "#2d3c78" }
local SKINS = { "#f3c9a4", "#d9a273", "#a8704a", "#6f4630" }
local HAIR = { "#2a1c14", "#5a3a1e", "#d8b25a", "#14141c", "#ff4d5e", "#19c8ff" }

-- People from the waist up, for the rows behind those who stand.
local CROWD = {
  color = "#252b44",
  width = 7.7,
  height = 1.2,
  marks = {
    {
      points = kit.at(0.3, 0.85, 0.4, 0.85, 0.35, 1),
      width = 0.44,
      color = SHIRTS,
      glow = 0.3,
      copies = 11,
      step = vec(0.7, 0, 0),
    },
    { points = kit.at(0.35, 0.33), width = 0.36, color = HAIR, copies = 11, step = vec(0.7, 0, 0) },
    { points = kit.at(0.35, 0.43), width = 0.31, color = SKINS, glow = 0.3, copies = 11, step = vec(0.7, 0, 0) },
  },
}

---A grandstand with a cheering crowd.
---@param style { frame: string, roof: string, stripe: string, glow: number }
---@return Piece
function kit.stand(style)
  local parts = {
    { block = vec(1.5, 15.4, 1.2), at = vec(-2, 0, 1.5), copies = 4, step = vec(-1.5, 0, 1.2), material = CROWD },
    { block = vec(1.4, 15.4, 1.8), at = vec(-0.6, 0, 0), color = style.frame },
    { block = vec(0.4, 15.4, 400), at = vec(-7.5, 0, -191), color = style.frame },
    kit.board("PITLANE", {
      at = vec(0.2, 0, 9.6),
      width = 7,
      paper = "#141a30",
      ink = style.stripe,
      glow = style.glow,
    }),
  }
  for side, color in ipairs({ style.roof, style.stripe }) do
    local y = side * 1.925 - 9.625
    local sheet = { vec(0, y, 10.5), vec(0, y + 1.925, 10.5), vec(-7.6, y + 1.925, 9), vec(-7.6, y, 9) }
    table.insert(parts, { sheet = sheet, copies = 4, step = vec(0, 3.85, 0), color = color, glow = 0.25 })
  end
  for row = 0, 2 do
    local at = vec(-0.6 - row * 2.9, -7 + row * 0.3, 0.9 + row * 2.4)
    local reach = row == 1 and 0.9 or 1.75
    for _, part in ipairs({
      { rod = { vec(0, 0, -0.1), vec(0, 0, 0.55) }, radius = { 0.2, 0.26 }, sides = 4, color = "#262c48" },
      {
        rod = { vec(0, 0, 0.55), vec(0, 0, 1.1), vec(0, 0, 1.2) },
        radius = { 0.26, 0.34, 0.1 },
        sides = 4,
        color = SHIRTS,
      },
      {
        rod = { vec(0.1, -0.5, reach), vec(0, -0.3, 1.1), vec(0, 0.3, 1.1), vec(0.1, 0.5, 1.75) },
        radius = 0.09,
        sides = 3,
        color = SHIRTS,
      },
      { rod = { vec(0, 0, 1.18), vec(0, 0, 1.3), vec(0, 0, 1.5) }, radius = { 0.1, 0.18, 0.18 }, color = SKINS },
      { rod = { vec(0, 0, 1.48), vec(0, 0, 1.64) }, radius = { 0.21, 0.02 }, color = HAIR },
    }) do
      part.at, part.copies, part.step, part.jitter, part.bounce = at, 12, vec(0, 1.22, 0), 0.2, 0.3
      part.glow, part.fine = 0.2, true
      table.insert(parts, part)
    end
  end
  return { place = "start", near = 3, parts = parts }
end

---A board on the outside of a corner, whose chevrons point the way round.
---@param color string
---@return Piece
function kit.corner_sign(color)
  -- It stands askew, to face those who come.
  local inward, facing, middle = vec(0.78, 0.62, 0), vec(0.62, -0.78, 0), vec(0, 0, 3.6)
  ---@param x number
  ---@param z number
  ---@return Vector
  local function at(x, z)
    return inward * x + vec(0, 0, z)
  end
  local parts = {
    { rod = { vec(1, 0, -0.6), middle - facing * 0.3 }, sides = 3, color = "#2b3350" },
    { sheet = { at(-2, -1.1), at(2, -1.1), at(2, 1.1), at(-2, 1.1) }, at = middle, color = "#141828" },
    {
      sheet = { at(-0.85, 0), at(-1.6, 0.85), at(-1.1, 0.85), at(-0.35, 0), at(-1.1, -0.85), at(-1.6, -0.85) },
      at = middle + facing * 0.06,
      copies = 3,
      step = inward,
      color = color,
      glow = 1,
    },
  }
  return { place = "corner", near = 1.2, mirror = true, parts = parts }
end

---A mast that holds a board out to those who come.
---@param text string
---@param style { mast: string, paper: string, ink: string, glow: number, every: number }
---@return Piece
function kit.banner(text, style)
  local board = {
    at = vec(-1.2, 0, 5.6),
    width = 7,
    paper = style.paper,
    ink = style.ink,
    glow = style.glow,
    sideways = true,
  }
  local mast = { rod = { vec(-1.2, 0, kit.DOWN), vec(-1.2, 0, 4.8) }, radius = 0.3, sides = 4, color = style.mast }
  return { place = "straight", every = style.every, near = 2.4, parts = { mast, kit.board(text, board) } }
end

return kit
