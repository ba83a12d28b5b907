-- Elimination: on each lap the last bike to come round is out, until one is left.

local mode = define.mode("elimination", { name = "Elimination", track = "lagoon" })

---@return Bike[] bikes Those that are still in, by place.
local function survivors()
  local bikes = {}
  for _, bike in ipairs(world.bikes) do
    if not bike.retired then
      bikes[bike.place] = bike
    end
  end
  return bikes
end

on.start(function()
  if race.mode == mode then
    -- More laps than there can be, since this mode ends the race itself.
    race.set_laps(#world.bikes + 1)
  end
end)

on.lap(function(bike, lap)
  local bikes = survivors()
  local already_out = #world.bikes - #bikes
  if race.mode == mode and bike == bikes[math.max(#bikes - 1, 1)] and lap > already_out then
    if #bikes > 1 then
      hud.banner(bikes[#bikes].name .. ": OUT", { color = "#ff4854" })
      race.retire(bikes[#bikes])
    end
    if #bikes <= 2 then
      race.finish()
    end
  end
end)

on.draw(function(bike)
  if race.mode == mode and race.time > 5 and bike.place == #survivors() then
    hud.text({ text = "YOU ARE LAST", anchor = "top", y = 30, size = 26, color = "#ff4854" })
  end
end)
