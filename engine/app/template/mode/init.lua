-- Front runner: a point for every second in the lead. The first to the goal wins.

local mode = define.mode("front_runner", {
  name = "Front runner",
  description = "Score a point for every second in the lead.",
  track = "lagoon",
  laps = false, -- scores decide the places
  params = { goal = 30 },
})

---@return Bike
local function furthest()
  local leader = world.bikes[1]
  for _, bike in ipairs(world.bikes) do
    if bike.distance > leader.distance then
      leader = bike
    end
  end
  return leader
end

-- A listener runs in every mode, unless it is told which.
on.tick(function()
  if race.phase == "running" and world.tick % 60 == 0 then
    local leader = furthest()
    leader:set_score(leader.score + 1)
    if leader.score >= params(mode).goal then
      race.finish()
    end
  end
end, { mode = mode })

on.draw(function(bike)
  hud.gauge({ label = "LEAD", value = bike.score / params(mode).goal, text = bike.score .. " s", color = "#ffbe32" })
end, { mode = mode })
