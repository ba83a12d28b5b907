-- Folds the exact bits of every result into the state, for ordinary and for awkward inputs.
-- The lines of the prelude, which some errors name, are left out.
local awkward = { 0, 1, -1, 0.5, 1e-310, 2 ^ 31, -2 ^ 31, 2 ^ 32 + 3, 2 ^ 63, 1e300, math.huge, -math.huge, 0 / 0 }

local function fold(_, ...)
  for index = 1, select("#", ...) do
    local value = select(index, ...)
    local text = type(value) == "number" and string.pack("<d", value + 0) or tostring(value):gsub("^prelude:%d+", "")
    for at = 1, #text do
      state.sum = ((state.sum or 0) * 31 + text:byte(at)) % 4294967291
    end
  end
end

local function operators(a, b, c)
  local u, v = vec(a, b, c), vec(c, a, b)
  return a + b, a - b, a * b + c, a / b, a % b, a ^ b, a ^ 2, a ^ 3, a ^ 0.5, 1.7 ^ 0.3, u * v + u, u / b, a .. ""
end

local function each(library, ...)
  for name, f in pairs(library) do
    if type(f) == "function" and name ~= "random" then
      fold(pcall(f, ...))
      fold(pcall(f, (...)))
    end
  end
end

on.tick(function()
  local function pick()
    return world.tick % 2 == 0 and awkward[math.random(#awkward)] or (math.random() - 0.3) * 10 ^ math.random(-1, 2)
  end
  local a, b, c = pick(), pick(), pick()
  fold(pcall(operators, a, b, c))
  each(math, a, b, c)
  each(bit32, a, b, c)
  each(vector, vec(a, b, c), vec(c, a, 1))
  fold(pcall(math.map, a, b, c, 0.1, 0.7))
  fold(pcall(vector.lerp, vec(a, b, c), vec(c, a, 1), 0.3))
  fold(pcall(string.format, "%d %x %.3f %g %e %5s %c", a, b, c, a, b, c, a % 26 + 65))
  fold(pcall(string.sub, "abcdef", a, b))
  fold(pcall(string.byte, "abcdef", a, b))
  fold(pcall(string.pack, "<fi8", a, b))
  fold(pcall(select, a, 1, 2))
  fold(pcall(tonumber, tostring(a)))
end)
