-- Ghosts: a lap as a string of poses. Each is in the storage's outbox, and so also a file that can be sent.

local ghosts = {}

local RATE = 5 -- poses a second
local LONGEST = 600 -- seconds
local KEPT = 500000 -- bytes of poses in all; beyond that, the ghosts that were set longest ago go
local POSE = "%08x%08x%08x%02x%02x%02x%02x%02x%02x" -- in cm; then forward and up
local SIZE = 36

---A ghost is for one road, at one speed.
---@param bike Bike
---@return string
local function name_for(bike)
  local tempo = bike.state.tempo or 1
  return ("%s %.0f m%s"):format(track.name, track.length, tempo == 1 and "" or (" x%.1f"):format(tempo))
end

---One from a file may be anything.
---@param box any
---@param name any
---@return table?
local function find(box, name)
  if type(box) ~= "table" then
    return nil
  end
  local ghost = box[name]
  local is_whole = type(ghost) == "table" and type(ghost.time) == "number" and type(ghost.poses) == "string"
  return is_whole and ghost.time > 0 and ghost.time <= LONGEST and type(ghost.splits) == "table" and ghost or nil
end

---@param bike Bike
---@return table?
function ghosts.best(bike)
  return find(storage.outbox, name_for(bike))
end

---@param bike Bike
---@return table?
function ghosts.friends(bike)
  return find(storage.inbox, name_for(bike))
end

---@param x number From -1 to 1.
---@return integer
local function byte(x)
  return math.round(x * 127) + 127
end

---Adds a pose to the lap when one is due.
---@param bike Bike
---@param lap table
function ghosts.record(bike, lap)
  if race.time - lap.began >= #lap.poses / RATE and #lap.poses < LONGEST * RATE then
    -- The lap began between two ticks.
    local late = race.time - lap.began - #lap.poses / RATE
    local at, f, u = (bike.position - bike.velocity * late) * 100, bike.forward, bike.up
    local x, y, z = math.round(at.x) + 2 ^ 30, math.round(at.y) + 2 ^ 30, math.round(at.z) + 2 ^ 30
    table.insert(lap.poses, POSE:format(x, y, z, byte(f.x), byte(f.y), byte(f.z), byte(u.x), byte(u.y), byte(u.z)))
  end
end

local function make_room()
  while true do
    local total, oldest, least = 0, nil, math.huge
    for name, ghost in pairs(storage.outbox) do
      if find(storage.outbox, name) then
        total = total + #ghost.poses
        if (tonumber(ghost.number) or 0) < least then
          oldest, least = name, tonumber(ghost.number) or 0
        end
      end
    end
    if not oldest or total <= KEPT then
      return
    end
    storage.outbox[oldest] = nil
  end
end

---@param bike Bike
---@param lap table
---@param time number
function ghosts.keep(bike, lap, time)
  if time > LONGEST then
    return
  end
  storage.outbox = type(storage.outbox) == "table" and storage.outbox or {}
  storage.count = (tonumber(storage.count) or 0) + 1
  local ghost = { time = time, splits = lap.splits, poses = table.concat(lap.poses), number = storage.count }
  storage.outbox[name_for(bike)] = ghost
  make_room()
end

---@param poses string
---@param index integer From 0.
---@return Vector position, Vector forward, Vector up
local function pose(poses, index)
  ---@param at integer
  ---@param size integer
  ---@return Vector
  local function read(at, size)
    local parts = {}
    for part = 0, 2 do
      local first = index * SIZE + at + part * size
      parts[part + 1] = (tonumber(poses:sub(first, first + size - 1), 16) or 0) - (size > 2 and 2 ^ 30 or 127)
    end
    return vec(parts[1], parts[2], parts[3])
  end
  return read(1, 8) / 100, read(25, 2), read(31, 2)
end

---@param ghost table?
---@param time number Into the lap.
---@param rider Bike
---@param color string
function ghosts.show(ghost, time, rider, color)
  local index, share = math.floor(math.max(time, 0) * RATE), math.max(time, 0) * RATE % 1
  if not ghost or (index + 2) * SIZE > #ghost.poses then
    return
  end
  local from, from_forward, from_up = pose(ghost.poses, index)
  local to, to_forward, to_up = pose(ghost.poses, index + 1)
  local position, forward = vector.lerp(from, to, share), vector.lerp(from_forward, to_forward, share)
  local up, distance = vector.lerp(from_up, to_up, share), vector.magnitude(position - rider.position)
  if distance < 1000 and vector.magnitude(vector.cross(forward, up)) > 1 then
    -- It fades where it would be in the way.
    local look = { shape = "bike", size = 3, color = color, glow = 0.6, opacity = math.clamp(distance / 16, 0.12, 0.5) }
    draw.look({ look = look, position = position, forward = forward, up = up })
  end
end

return ghosts
