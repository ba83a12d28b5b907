-- Time trial: alone against the clock, the ghost of your best lap, and a friend's.

local ghosts = require("ghosts")
local medals = require("medals")

local mode = define.mode("time_trial", {
  name = "Time trial",
  description = "No rivals and no items: beat your ghost, and the bots' laps for medals.",
  track = "base:lagoon",
  bikes = 1,
  params = { splits = 4 }, -- in a lap, the finish line included
})

---@return boolean
local function is_on()
  return race.mode == mode and track.length > 0
end

local function clear_the_road()
  for _, pickup in ipairs(race.mode == mode and world.pickups_near(vector.zero, 1e6) or {}) do
    pickup:remove()
  end
end

local function spoil()
  state.is_spoilt = is_on() or nil
end

on.track_reload(clear_the_road)
on.track_reload(spoil)
on.reload(spoil)

---@param bike Bike
---@param time number Of this lap so far.
local function split(bike, time)
  local lap, best = bike.state.lap, ghosts.best(bike)
  table.insert(lap.splits, time)
  local theirs = best and best.splits[#lap.splits]
  if type(theirs) == "number" then
    local color = time <= theirs and "#19c8ff" or "#ff9a3c"
    hud.banner(("%+.2f"):format(time - theirs), { to = bike, color = color, seconds = 1.5 })
  end
end

on.tick(function()
  if not is_on() or race.phase ~= "running" then
    return
  end
  for _, bike in ipairs(world.bikes) do
    if bike.is_player and not bike.finished then
      bike.state.lap = bike.state.lap or { began = 0, number = 1, splits = {}, poses = {} }
      local lap, count = bike.state.lap, params(mode).splits
      ghosts.record(bike, lap)
      if #lap.splits < count - 1 and bike.distance / track.length - lap.number + 1 >= (#lap.splits + 1) / count then
        split(bike, race.time - lap.began)
      end
    end
  end
end, { mode = mode })

on.lap(function(bike, number)
  local lap = is_on() and bike.state.lap
  if not lap then
    return
  end
  local now, best = bike.lap_times[number], ghosts.best(bike)
  local time = now - lap.began
  split(bike, time)
  if not state.is_spoilt and (not best or time < best.time) then
    ghosts.keep(bike, lap, time)
    medals.announce(bike, time, best and best.time)
  end
  bike.state.lap = { began = now, number = number + 1, splits = {}, poses = {} }
end)

-- By the first tick every mod has had its say about the bikes, and the boxes are out.
on.tick(function()
  if world.tick == 1 and is_on() then
    clear_the_road()
    for _, bike in ipairs(world.bikes) do
      bike.state.tempo = bike:stat("tempo")
    end
    medals.work_out()
  end
end, { mode = mode })

on.draw(function(bike)
  if not is_on() then
    return
  end
  local best, lap, friend = ghosts.best(bike), bike.state.lap, ghosts.friends(bike)
  if #world.bikes == 1 then
    hud.hide("place")
    hud.hide("standings")
    medals.show(bike, best, friend)
  end
  if lap and not bike.finished then
    ghosts.show(best, race.time - lap.began, bike, "#e8f4ff")
    ghosts.show(friend, race.time - lap.began, bike, "#ff6bd0")
  end
end, { mode = mode })
