-- A cup: races for points, with the standings between them and a podium at the end.

local podium = require("podium")
local trophies = require("trophies")

local rules = define.stat("cup", { params = { points = { 10, 8, 6, 5, 4, 3, 2, 1 } } })

---@return string[]? tracks Those of the cup that is being raced.
local function tracks()
  -- To read a key that a mode lacks is an error.
  return rawget(params(race.mode), "cup")
end

-- A bike's id is the same in each race of a series.
---@param bike Bike
---@return integer
local function points(bike)
  return series.points and series.points[bike.id] or 0
end

---@return Bike[] bikes By their points. A tie goes to the better place in this race.
local function standings()
  local bikes = {}
  for _, bike in ipairs(world.bikes) do
    bikes[#bikes + 1] = bike.ranked and bike or nil
  end
  table.sort(bikes, function(a, b)
    return points(a) > points(b) or (points(a) == points(b) and a.place < b.place)
  end)
  return bikes
end

on.start(function()
  local list = tracks()
  if list and (type(list) ~= "table" or #list == 0) then
    error(race.mode .. ": its `cup` must be a list of tracks")
  end
  state.is_cup = list and true
end)

on.race_end(function()
  local list = tracks()
  if not list then
    return
  end
  series.points = series.points or {}
  for _, bike in ipairs(standings()) do
    series.points[bike.id] = points(bike) + (params(rules).points[bike.place] or 0)
    bike:report("points", points(bike))
  end
  -- The command line can start a cup on any track.
  series.is_other = series.is_other or (list[race.number] or ""):match("[^:]*$") ~= track.id
  local order, grid = standings(), {}
  if race.number < #list then
    for index, bike in ipairs(order) do
      grid[#order + 1 - index] = bike
    end
    race.next({ track = list[race.number + 1], grid = grid })
  else
    podium.raise(order)
    if not series.is_other then
      trophies.award(order)
    end
  end
end)

on.draw(function()
  local list = tracks()
  if not list then
    return
  end
  trophies.show()
  if race.phase == "freeze" then
    hud.banner(("RACE %d OF %d: %s"):format(race.number, #list, track.name:upper()))
  elseif podium.is_up() then
    podium.show(standings(), points)
  elseif race.phase == "over" then
    local rows = {}
    for place, bike in ipairs(standings()) do
      local won = params(rules).points[bike.place] or 0
      rows[place] = { bike = bike, cells = { bike.place, "+" .. won, points(bike) } }
    end
    local title = ("Standings after %d of %d"):format(race.number, #list)
    hud.results({ title = title, columns = { "This race", "Won", "Points" }, rows = rows })
  end
end, { state = "is_cup" })
