-- Elimination: every so often the last bike is out, until one is left.
-- It shows `race.retire`, `hud.hide`, and a table of results.

local mode = define.mode("elimination", {
  name = "Elimination",
  description = "Every 20 seconds the last bike is out. Be the one that is left.",
  track = "mesa",
  bikes = 6,
  params = { interval = 20 },
})

---@return Bike[] bikes All that have a place, by place.
---@return integer left How many of those are still in.
local function standings()
  local bikes, left = {}, 0
  for _, bike in ipairs(world.bikes) do
    if bike.ranked then
      bikes[bike.place], left = bike, left + (bike.retired and 0 or 1)
    end
  end
  return bikes, left
end

---@return number seconds Until the next bike is out.
local function countdown()
  return ((state.cuts or 0) + 1) * params(mode).interval - race.time
end

on.start(function()
  if race.mode == mode then
    -- More laps than there can be, since this mode ends the race itself.
    race.set_laps(999)
  end
end)

on.tick(function()
  if race.phase ~= "running" or countdown() > 0 then
    return
  end
  local bikes, left = standings()
  state.cuts = (state.cuts or 0) + 1
  if left > 1 then
    hud.banner(bikes[left].name .. ": OUT", { color = "#ff4854" })
    fx.blast({ position = bikes[left].position })
    bikes[left].state.lasted = math.round(race.time)
    race.retire(bikes[left])
  end
  if left <= 2 then
    race.finish()
  end
end, { mode = mode })

on.draw(function(rider)
  local bikes, left = standings()
  local rows, is_last = {}, rider.place == left
  hud.hide("lap")
  hud.panel({ anchor = "top", y = 22, width = 220, height = 64, color = is_last and "#70101c" or "#0a1020" })
  hud.text({ anchor = "top", y = 27, size = 14, text = is_last and "YOU ARE OUT IN" or "THE LAST IS OUT IN" })
  hud.text({ anchor = "top", y = 42, size = 34, text = tostring(math.max(math.ceil(countdown()), 0)) })
  for place, bike in ipairs(bikes) do
    local lasted = bike.state.lasted and bike.state.lasted .. " s" or left > 1 and "still in" or "to the end"
    rows[place] = { bike = bike, cells = { lasted, math.round(math.max(bike.distance, 0)) .. " m" } }
  end
  hud.results({ title = rider.retired and "You are out" or nil, columns = { "Lasted", "Distance" }, rows = rows })
end, { mode = mode })
