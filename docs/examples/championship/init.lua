-- Three tracks for points, and prize money that is kept from one day to the next.

local TRACKS, POINTS, PRIZE = { "lagoon", "mesa", "midtown" }, { 10, 6, 4, 2, 1 }, 50

local mode = define.mode("championship", {
  name = "Championship",
  description = "Three races for points. The leader starts last.",
  track = TRACKS[1],
})

-- A bike's id is the same in each race of a series, and a person's `player_id` in every run.
---@param bike Bike
---@return integer
local function points(bike)
  return series[bike.id] or 0
end

---@param sign integer 1 puts the leader first, and -1 last.
---@return Bike[]
local function standings(sign)
  local bikes = world.bikes
  table.sort(bikes, function(a, b)
    return (points(a) - a.place / 100) * sign > (points(b) - b.place / 100) * sign
  end)
  return bikes
end

on.race_end(function()
  if race.mode ~= mode then
    return
  end
  for _, bike in ipairs(world.bikes) do
    local won, person = POINTS[bike.place] or 0, bike.player_id
    series[bike.id] = points(bike) + won
    bike:report("points", points(bike))
    if person then
      storage[person] = (storage[person] or 0) + won * PRIZE
      bike:report("money", storage[person])
    end
  end
  if race.number < #TRACKS then
    race.next({ track = TRACKS[race.number + 1], grid = standings(-1) })
  end
end)

on.draw(function()
  if race.mode == mode and race.phase == "over" then
    local rows = {}
    for place, bike in ipairs(standings(1)) do
      local money = bike.player_id and "$" .. (storage[bike.player_id] or 0) or ""
      rows[place] = { bike = bike, cells = { "+" .. (POINTS[bike.place] or 0), points(bike), money } }
    end
    local title = ("After race %d of %d"):format(race.number, #TRACKS)
    hud.results({ title = title, columns = { "This race", "Points", "Money" }, rows = rows })
  end
end)
