-- Keeps `on.draw` from changing anything that the race can see.
--
-- Before drawing code is handed a value, `protect` makes a copy of every table and of every function's upvalues that
-- can be reached from it. `undo` then puts them all back. What drawing had changed is remembered, and is put in again
-- before the next frame of the same view unless the race has written to that very entry since. So a HUD can still keep
-- a local of its own, and on a split screen each view has its own.

---@type PreludeHost
local host = ...

local next, rawequal, rawget, rawset, type, error = next, rawequal, rawget, rawset, type, error
local clear, isfrozen = table.clear, table.isfrozen

-- How many values drawing may reach, and how many of its own it may keep from frame to frame.
local MAX_REACHED, MAX_KEPT = 1000000, 100000

---@class Change
---@field was any
---@field now any

---The host's own tables and functions, which no script can change.
---@type table<any, string>
local ours = {}
---@alias Kept table<any, table<any, Change>> What drawing has changed, by object and key.

---@type table<integer, Kept> By the id of the bike whose view it is.
local views = {}
---@type Kept, integer Of the view that is being drawn.
local kept, viewer = {}, 0
---The entries that any view has changed, by table and key: true once the race has assigned to one.
---@type table<table, table<any, boolean>>
local watched = {}
---The locals that the race has assigned to since the last frame, by name: each as a function whose only upvalue it is.
---@type table<string, function>
local assigned = {}
local is_drawing = false

-- These last for one frame.
---Whether each object was first reached from the "race", or from what was "drawn".
---@type table<any, string>
local seen = {}
---The objects that can change, in the order that they were reached, and what each held then.
---@type any[], table[], table<integer, table?>
local saved, contents, metatables = {}, {}, {}
---The tables of `state` that have been made read-only.
---@type table[]
local locked = {}
local reached = 0

---@param value any
---@return boolean
local function is_object(value)
  local kind = type(value)
  return kind == "table" or kind == "function"
end

---@param object any
---@return table
local function contents_of(object)
  return type(object) == "table" and object or host.upvalues(object)
end

---@param object any
---@param key any
---@param value any
local function set(object, key, value)
  if type(object) == "table" then
    rawset(object, key, value)
  else
    host.set_upvalue(object, key, value)
  end
end

---@param object any
---@param held table
---@param metatable table?
local function save(object, held, metatable)
  local index = #saved + 1
  contents[index], metatables[index] = held, metatable
  saved[index] = object
end

---Saves all that can be reached from `root`. The tables of a state are locked instead, so that a write is an error.
---@param root any
---@param source string
---@param is_state boolean?
local function reach(root, source, is_state)
  if not is_object(root) or seen[root] or ours[root] then
    return
  end
  local waiting, count = { root }, 1
  seen[root] = source
  while count > 0 do
    local object = waiting[count]
    count = count - 1
    local held, metatable = contents_of(object), nil
    if type(object) == "function" then
      save(object, held)
    else
      metatable = host.metatable(object)
      if not isfrozen(object) and is_state then
        locked[#locked + 1] = object
        host.lock(object, true)
      elseif not isfrozen(object) then
        save(object, host.copy(object), metatable)
      end
    end
    reach(metatable, source)
    for key, value in next, held do
      reached = reached + 1
      local kind = type(value)
      if kind == "function" and is_state then
        reach(value, source)
      elseif (kind == "table" or kind == "function") and not (seen[value] or ours[value]) then
        seen[value], count = source, count + 1
        waiting[count] = value
      end
      kind = type(key)
      if (kind == "table" or kind == "function") and not (seen[key] or ours[key]) then
        seen[key], count = source, count + 1
        waiting[count] = key
      end
    end
    if reached > MAX_REACHED then
      error("on.draw can reach more than the limit of " .. MAX_REACHED .. " values", 0)
    end
  end
end

---A queue that hooks fill and drawing empties: what the race has added since moves up behind what drawing has left.
---@param list table
---@param changes table<any, Change>
local function close_gap(list, changes)
  local left = 0
  while rawget(list, left + 1) ~= nil do
    left = left + 1
  end
  local added = left + 1
  while changes[added] and rawget(list, added) == nil do
    added = added + 1
  end
  while added > left + 1 and rawget(list, added) ~= nil do
    rawset(list, left + 1, rawget(list, added))
    rawset(list, added, nil)
    left, added = left + 1, added + 1
  end
end

---Drops what a view has kept of each local and field that the race has assigned to, even with the same value.
---@param view Kept
local function forget_assigned(view)
  local mark = {}
  for _, probe in next, assigned do
    local value = host.upvalues(probe)[1]
    host.set_upvalue(probe, 1, mark)
    for object, changes in next, view do
      for number, held in next, type(object) == "function" and host.upvalues(object) or {} do
        if rawequal(held, mark) then
          changes[number] = nil
        end
      end
    end
    host.set_upvalue(probe, 1, value)
  end
  for object, changes in next, view do
    for name, is_assigned in next, watched[object] or {} do
      changes[name] = not is_assigned and changes[name] or nil
    end
  end
end

local function watch_fields()
  watched = {}
  for _, view in next, views do
    for object, changes in next, view do
      for key in next, changes do
        watched[object] = watched[object] or {}
        watched[object][key] = false
      end
    end
  end
end

---Puts in what drawing changed in the last frame, for the objects that were saved after the first `skipped`.
---@param skipped integer
local function resume(skipped)
  local index = skipped + 1
  while saved[index] ~= nil do
    local object = saved[index]
    if kept[object] then
      for key, change in next, kept[object] do
        if rawequal(rawget(contents[index], key), change.was) then
          reach(key, "drawn")
          reach(change.now, "drawn")
          set(object, key, change.now)
        end
      end
      if type(object) == "table" then
        close_gap(object, kept[object])
      end
    end
    index = index + 1
  end
end

---@param before table
---@param after table
---@return table<any, Change>?
local function changes_between(before, after)
  local changes = nil
  for key, was in next, before do
    local now = rawget(after, key)
    if not rawequal(was, now) then
      changes = changes or {}
      changes[key] = { was = was, now = now }
    end
  end
  for key, now in next, after do
    if rawget(before, key) == nil then
      changes = changes or {}
      changes[key] = { now = now }
    end
  end
  return changes
end

---Whether what only drawing holds on to is within its limit. Every 32 bytes of a string count as a value.
---@return boolean
local function keeps_little()
  local weight, counted, waiting = 0, {}, {}
  for _, view in next, views do
    for _, changes in next, view do
      for key, change in next, changes do
        waiting[#waiting + 1] = { key, change.now }
      end
    end
  end
  ---@param value any
  local function count(value)
    if type(value) == "string" then
      weight = weight + #value / 32
    elseif is_object(value) and not (counted[value] or ours[value] or seen[value] == "race") then
      counted[value] = true
      waiting[#waiting + 1] = contents_of(value)
      waiting[#waiting + 1] = { type(value) == "table" and host.metatable(value) }
    end
  end
  while waiting[1] ~= nil and weight <= MAX_KEPT do
    local held = waiting[#waiting]
    waiting[#waiting] = nil
    for key, value in next, held do
      weight = weight + 1
      count(key)
      count(value)
    end
  end
  return weight <= MAX_KEPT
end

---Tables that stayed small keep their room for the next frame.
local function forget_frame()
  if reached > 1000 then
    seen, saved, contents, metatables, locked = {}, {}, {}, {}, {}
  end
  clear(seen)
  clear(saved)
  clear(contents)
  clear(metatables)
  clear(locked)
  reached = 0
end

-- The loader puts a call of this before each assignment that a function makes to a local, or to a field of a table,
-- from outside it. It costs the same whatever has been drawn.
---@param holder function|table A function whose only upvalue is the local, or the table.
---@param name any The key, or a name for the local.
function _G.__assigning(holder, name)
  if is_drawing then
    return
  elseif type(holder) == "function" then
    assigned[name] = holder
  elseif watched[holder] and watched[holder][name] == false then
    watched[holder][name] = true
  end
end

local guard = {}

---Notes that all that can be reached from the globals now, before any script has run, is the host's.
---@param globals table
function guard.own(globals)
  reach(globals, "host")
  ours, seen = seen, {}
  ours[globals] = nil
  forget_frame()
end

---The same for a table that the host adds later.
---@param t table
function guard.vouch_for(t)
  ours[t] = "host"
end

---@param bike integer
---@param ... table The roots of the mod's state.
function guard.begin(bike, ...)
  for _, view in next, views do
    forget_assigned(view)
  end
  is_drawing, assigned, kept, viewer = true, {}, views[bike] or {}, bike
  for _, root in next, { ... } do
    guard.protect(root, true)
  end
end

---@param value any
---@param is_state boolean?
function guard.protect(value, is_state)
  local skipped = #saved
  reach(value, "race", is_state)
  resume(skipped)
end

---Protects a table's own entries, and not what they hold.
---@param t table
function guard.protect_entries(t)
  local skipped = #saved
  save(t, host.copy(t))
  resume(skipped)
end

---Returns false when drawing has kept too much, all of which is then dropped.
---@return boolean
function guard.undo()
  kept = {}
  local changed, has_changes = {}, false
  for index = 1, #saved do
    local object = saved[index]
    if host.holds(object, contents[index]) then
      kept[object] = nil
    else
      changed[index], has_changes = true, true
      kept[object] = changes_between(contents[index], contents_of(object))
    end
  end
  -- Functions may share an upvalue, so the earliest copy must be put back last.
  for index = #saved, 1, -1 do
    local object = saved[index]
    if type(object) == "table" then
      host.reset(object, metatables[index])
    end
    if kept[object] then
      for key, change in next, kept[object] do
        set(object, key, change.was)
      end
    end
    -- Equal values can still be told apart, as 0 and -0 can.
    if changed[index] or (has_changes and type(object) == "function") then
      for key, value in next, contents[index] do
        set(object, key, value)
      end
    end
  end
  for index = 1, #locked do
    host.lock(locked[index], false)
  end
  views[viewer] = next(kept) ~= nil and kept or nil
  local is_within_limit = next(views) == nil or keeps_little()
  views, kept, is_drawing = is_within_limit and views or {}, {}, false
  if next(views) ~= nil or next(watched) ~= nil then
    watch_fields()
  end
  forget_frame()
  return is_within_limit
end

return guard
