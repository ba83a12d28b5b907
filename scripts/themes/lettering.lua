-- Capital letters as marks on a material.

-- Each letter's strokes, as pairs of digits: x from 0 to 4, and y from 0 at the top to 8.
local STROKES = {
  A = "08204848 1535",
  E = "40000848 0434",
  F = "400008 0434",
  H = "0008 4048 0444",
  I = "2028",
  L = "000848",
  N = "08004840",
  O = "103041473818070110",
  P = "080030414334 0434",
  R = "08003041433404 2448",
  S = "401001031434454738 0838",
  T = "0040 2028",
  U = "000718384740",
  V = "002840",
  X = "0048 4008",
  Z = "00400848",
}

---Adds slanted text to a list of marks.
---@param marks Mark[]
---@param text string
---@param centre Vector
---@param height number
---@param color string
---@param glow number
return function(marks, text, centre, height, color, glow)
  local unit, pitch = height / 8, height * 0.92
  for index = 1, #text do
    local left = centre.x + (index - 1 - #text / 2) * pitch
    for stroke in STROKES[text:sub(index, index)]:gmatch("%d+") do
      local points = {}
      for x, y in stroke:gmatch("(%d)(%d)") do
        table.insert(points, vec(left + (x * 1.2 + (8 - y) * 0.22) * unit, centre.y + (y - 4) * unit, 0))
      end
      table.insert(marks, { points = points, width = unit * 1.6, color = color, glow = glow })
    end
  end
end
