-- Runs in every VM before the mod does. It makes iteration ordered, charges builtins for work that interrupts do not
-- see, and hides addresses, which differ in each process.

---@class PreludeHost
---@field charge fun(units: number)
---@field sorted_keys fun(t: table): any[]
---@field key_after fun(t: table, key: any): any
---@field explain fun(err: any): any

---@type PreludeHost
local host = ...

local G = _G
local charge, rawget, type = host.charge, rawget, type
local raw_pcall, raw_xpcall, raw_setmetatable, raw_tostring = pcall, xpcall, setmetatable, tostring
local yield = coroutine.yield

---@param name string
---@param t any
local function expect_table(name, t)
  if type(t) ~= "table" then
    error(name .. ": expected a table, got " .. type(t), 3)
  end
end

---@param t table
---@param key any
---@return any, any
local function ordered_next(t, key)
  expect_table("next", t)
  key = host.key_after(t, key)
  if key == nil then
    return nil
  end
  return key, rawget(t, key)
end

---@param t table
---@return function, table
local function ordered_pairs(t)
  expect_table("pairs", t)
  local keys, index = host.sorted_keys(t), 0
  return function()
    while true do
      index = index + 1
      local key = keys[index]
      if key == nil then
        return nil
      end
      local value = rawget(t, key)
      if value ~= nil then
        return key, value
      end
    end
  end,
    t
end

G.next, G.pairs = ordered_next, ordered_pairs

-- The loader wraps the subject of each `for ... in` with this, so that Luau's `for k, v in t` is ordered too.
---@param subject any
---@param t any
---@param key any
---@return any, any, any
function G.__iterate(subject, t, key)
  if type(subject) == "table" then
    return ordered_pairs(subject)
  elseif subject == ordered_next and key == nil then
    return ordered_pairs(t)
  end
  return subject, t, key
end

---@param library table
---@param name string
---@param cost fun(...): number
local function charged(library, name, cost)
  local builtin = library[name]
  library[name] = function(...)
    local units = cost(...)
    if units >= 1 then
      charge(units)
    end
    return builtin(...)
  end
end

---@param per_step number How many entries or bytes count as one step.
---@return fun(subject: any): number
local function by_length(per_step)
  return function(subject)
    local kind = type(subject)
    return (kind == "table" or kind == "string") and #subject / per_step or 0
  end
end

charged(table, "sort", by_length(0.25))
charged(table, "concat", by_length(4))
for _, name in ipairs({ "find", "maxn", "clear", "unpack" }) do
  charged(table, name, by_length(16))
end
G.unpack = table.unpack
charged(table, "insert", function(t, at, value)
  return value ~= nil and type(t) == "table" and type(at) == "number" and (#t - at) / 32 or 0
end)
charged(table, "remove", function(t, at)
  return type(t) == "table" and type(at) == "number" and (#t - at) / 32 or 0
end)
charged(table, "move", function(_, first, last)
  return type(first) == "number" and type(last) == "number" and (last - first) / 32 or 0
end)
for _, name in ipairs({ "find", "gsub", "split", "lower", "upper", "reverse" }) do
  charged(string, name, by_length(256))
end
charged(utf8, "len", by_length(256))
table.foreach, table.foreachi = nil, nil

---@param ok boolean
---@return boolean, any
local function with_plain_error(ok, ...)
  if ok then
    return true, ...
  end
  return false, host.explain((...))
end

-- Errors from the API are userdata; scripts expect strings.
---@return boolean, any
function G.pcall(...)
  return with_plain_error(raw_pcall(...))
end

---@param f function
---@param handler function
---@return boolean, any
function G.xpcall(f, handler, ...)
  return raw_xpcall(f, function(err)
    return handler(host.explain(err))
  end, ...)
end

---@param t table
---@param metatable table?
---@return table
function G.setmetatable(t, metatable)
  if type(metatable) == "table" and rawget(metatable, "__mode") ~= nil then
    error("weak tables are not available: what they hold would depend on the garbage collector", 2)
  end
  return raw_setmetatable(t, metatable)
end

---@param value any
---@return string
function G.tostring(value)
  local kind, text = type(value), raw_tostring(value)
  if (kind == "table" or kind == "function") and text:sub(1, #kind + 4) == kind .. ": 0x" then
    return kind
  end
  return text
end

---@param a Vector
---@param b Vector
---@param axis Vector?
---@return number
function G.vector.angle(a, b, axis)
  local cross = vector.cross(a, b)
  local angle = math.atan2(vector.magnitude(cross), vector.dot(a, b))
  return axis and vector.dot(cross, axis) < 0 and -angle or angle
end

return {
  -- For the test functions that hand control back to the host.
  ---@param f function
  ---@return function
  yielding = function(f)
    return function(...)
      local result = f(...)
      yield()
      return result
    end
  end,
}
