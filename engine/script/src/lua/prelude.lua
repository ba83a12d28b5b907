-- Runs in every VM before the mod does. It makes iteration ordered, and errors plain strings.

---@class PreludeHost
---@field charge fun(units: number)
---@field sorted_keys fun(t: table): any[]
---@field key_after fun(t: table, key: any): any
---@field explain fun(err: any): any
---@field copy fun(t: table): table A shallow copy, even of a table whose metatable is protected.
---@field metatable fun(t: table): table? Even a protected one.
---@field reset fun(t: table, metatable: table?) Makes a table writable, and gives it this metatable.
---@field lock fun(t: table, readonly: boolean)
---@field upvalues fun(f: function): table<integer, any> By number. Of a C function, only those that can change.
---@field holds fun(object: table|function, copy: table): boolean Whether it is still as `copy` or `upvalues` gave it.
---@field set_upvalue fun(f: function, number: integer, value: any)

---@type PreludeHost
local host = ...

local G = _G
local charge, rawget, rawlen, type, error = host.charge, rawget, rawlen, type, error
local raw_pcall, raw_xpcall, raw_setmetatable, power = pcall, xpcall, setmetatable, G.__power
local create, move, raw_sort = table.create, table.move, table.sort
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
    local metatable = host.metatable(subject)
    if metatable == nil or (rawget(metatable, "__iter") == nil and rawget(metatable, "__call") == nil) then
      return ordered_pairs(subject)
    end
  elseif subject == ordered_next and key == nil then
    return ordered_pairs(t)
  end
  return subject, t, key
end

local exponent = {
  ---@param base any
  ---@param wrapped any[]
  ---@return any
  __pow = function(base, wrapped)
    return power(base, wrapped[1])
  end,
}

-- The loader wraps the right side of each `x ^= y` with this, so that the host works out the power.
---@param value any
---@return table
function G.__exponent(value)
  return raw_setmetatable({ value }, exponent)
end

-- Luau's sort goes by Lua's own idea of the length, so it is given a copy that has no other entries.
---@param list table
---@param before (fun(a: any, b: any): boolean)?
function table.sort(list, before)
  expect_table("sort", list)
  local length = rawlen(list)
  charge(length * 4)
  local copy = move(list, 1, length, 1, create(length))
  raw_sort(copy, before)
  move(copy, 1, length, 1, list)
end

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
