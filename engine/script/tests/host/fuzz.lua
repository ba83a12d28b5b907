-- Calls every function of the API, from every listener and every hook of a body, with arbitrary values that are
-- mostly of the declared types. It learns all of those from the API's definitions.

local given = require("given")
local records, aliases, functions, events = {}, {}, {}, {}

for name, union in given.definitions:gmatch("@alias (%w+) ([^\n]+)") do
  aliases[name] = union
end
for _, block in ipairs(given.definitions:split("\n\n")) do
  local class, owner, name = block:match("@class (%w+)\n"), block:match("\nfunction (%w+)[.:]([%w_]+)%(")
  local parts = {}
  for key, optional, kind in block:gmatch("@%a+ ([%w_]+)(%??) ([^#\n]*[^#\n ])") do
    table.insert(parts, { key = key, optional = optional == "?", kind = kind })
  end
  if class then
    records[class] = parts
  elseif owner == "on" and parts[1].key == "listener" then
    table.insert(events, name)
  elseif owner and not ("define patch on t math table string vector"):find(owner) and not given.except[name] then
    table.insert(functions, { owner = owner, name = name, parts = parts })
  end
end

-- `math.random` is not there while loading or drawing. Each hook seeds this anew.
local seed = given.seed
local function roll(count)
  seed = (seed * 48271 + 1) % 2147483647
  return seed % count + 1
end

local function any(list)
  return list[roll(math.max(#list, 1))]
end

local call
local function meddle()
  seed = math.random(1e9)
  if roll(12) == 1 then
    call()
  end
end

local function yes()
  meddle()
  return true
end

local extreme = { thrust = 1e6, top_speed = 1e6, grip = 1e6, turn = 1e6, scale = 1e6 }
local nothing = { thrust = 0, top_speed = 0, grip = 0, turn = 0, scale = 0 }
local pools = { ["base:box"] = 9 }
local ids = {
  body = { "base:mine", "base:missile" },
  item = { define.item("item", { stack = 3, pools = pools, on_use = meddle, on_gain = meddle, ai = yes }) },
  pickup = { define.pickup("it", { radius = 30, pool = "base:box", can_collect = yes, on_collect = meddle }) },
  effect = {
    define.effect("huge", { duration = 0.5, stats = extreme, on_hit = meddle, on_expire = meddle }),
    define.effect("none", { duration = 0.5, stats = nothing, on_input = meddle }),
  },
  class = { define.bike("odd", { hull = 1, hover_height = 0, mass = 1, top_speed = 0, turn = 0 }), "base:stock" },
  timer = { define.timer("timer", { on_fire = meddle }) },
  action = { define.action("action", { on_press = meddle }) },
  event = { define.event("event") },
  other = { "base:box", "base:racer", "base:race", "base:difficulty", "scale", "blast", "mesa", "#f80" },
}
on.event(ids.event[1], meddle)

local is_loading, makers = true, {}

local function make(kind, key)
  local element, from, to = kind:match("^%(?(.-)%)?%[%]$"), kind:match("^table<(.-), (.+)>$")
  if kind:find("^%(?fun%(") then
    return meddle
  elseif element then
    return { make(element, key), make(element, key) }
  elseif from then
    local name = make(from, key)
    return name == name and { [name] = make(to, key) } or {}
  elseif kind:find("|") then
    return make(any(kind:split("|")), key)
  elseif makers[kind] or aliases[kind] then
    return makers[kind] and makers[kind](key) or aliases[kind] and make(aliases[kind], key)
  elseif records[kind] then
    local record = {}
    for _, part in ipairs(records[kind]) do
      record[part.key] = (not part.optional or roll(3) == 1) and make(part.kind, part.key) or nil
    end
    return record
  end
  return assert(kind:match('^"(.*)"$'), "no way to make a " .. kind)
end

function makers.number()
  return roll(3) > 1 and any({ 0, 1, 1, 2, 0.5 }) or any({ -1, 30, 300, 1e-30, 1e6, 1e9, -1e9, 0 / 0, math.huge })
end
function makers.boolean()
  return roll(4) > 1
end
function makers.string(key)
  return any(roll(8) > 1 and ids[key] or key == "color" and { "#f80" } or ids.other)
end
function makers.Bike()
  return any(world.bikes)
end
function makers.Body()
  return any(world.bodies_near(vector.zero, 1e7))
end
function makers.Pickup()
  return any(world.pickups_near(vector.zero, 1e7))
end
function makers.Vector()
  local odd = vec(makers.number(), makers.number(), makers.number())
  local near = is_loading and vec(1, 6, 3) or makers.Bike().position + vec(roll(9) - 5, roll(9) - 5, 0)
  return any({ near, near, near, odd, odd, vector.zero, vec(1e6, -1e6, 1e6) })
end
function makers.any()
  local kinds = { "number", "string", "boolean", "Vector", "fun()", "Bike", "Body", "Hit" }
  return make(kinds[roll(is_loading and 5 or #kinds)])
end
makers.integer = makers.number

-- A definition grows by each key that it is still accepted with.
for index = 1, 6 do
  local keys = {}
  for _, part in ipairs(records.BodyDef) do
    local more = table.clone(keys)
    more[part.key] = part.key ~= "params" and make(part.kind, part.key) or nil
    local is_taken, id = pcall(define.body, part.key .. index, more)
    if is_taken then
      keys, ids.body[index + 2] = more, id
    end
  end
end
is_loading = false

function call()
  local entry, args = any(functions), {}
  local class = entry.owner:sub(1, 1):upper() .. entry.owner:sub(2)
  local first = makers[class] and 1 or 0
  args[1] = makers[class] and makers[class]()
  for index, part in ipairs(entry.parts) do
    args[first + index] = make(roll(10) == 1 and "any" or part.kind, part.key)
  end
  local is_through = pcall(function()
    (first == 1 and args[1] or _G[entry.owner])[entry.name](table.unpack(args, 1, first + #entry.parts))
  end)
  return is_through and entry.owner .. "." .. entry.name
end

-- The test reads from the prints which functions have got through.
local told = {}
local function calls(count)
  for _ = 1, count do
    local name = call()
    if name and not told[name] and given.prints then
      told[name] = true
      print(name)
    end
  end
end

for _, name in ipairs(events) do
  on[name](name == "draw" and function()
    seed = world.tick * 7919 + given.seed
    calls(12)
  end or meddle)
end
on.tick(function()
  seed = math.random(1e9)
  calls(12)
end)
define.action("asked", {
  ai_interval = 0.1,
  ai = function()
    seed = math.random(1e9)
    calls(1)
  end,
})
on.start(function()
  for _, entry in ipairs(given.prints and functions or {}) do
    print("? " .. entry.owner .. "." .. entry.name)
  end
end)
