-- Opening the throttle in the last moment of the countdown gives a turbo off the line.

local sliding = require("sliding")

---A bike has launched: `bike`.
local launched = define.event("launched")

local timing = define.stat("launch_window", {
  default = 1, -- seconds before the start, which is while the countdown shows 1
  params = { level = 2, ["base:racer"] = 0.4, ["base:ace"] = 0.9 }, -- and each driver's chance
})

on.round_start(function()
  state.is_on_grid = true
end)

on.tick(function()
  for _, bike in ipairs(world.bikes) do
    bike.state.revved_at = bike.revs > 0.5 and (bike.state.revved_at or race.countdown) or nil
  end
end, { state = "is_on_grid" })

on.go(function()
  local p = params(timing)
  state.is_on_grid = nil
  for _, bike in ipairs(track.length > 0 and world.tick > 0 and world.bikes or {}) do
    local is_timed = (bike.state.revved_at or math.huge) <= bike:stat(timing)
    if is_timed or (not bike.is_player and math.random() < (rawget(p, bike.driver) or 0)) then
      sliding.give_turbo(bike, p.level)
      hud.feed("Perfect launch", { to = bike, color = "#ff9a20" })
      world.emit(launched, { bike = bike })
    end
    bike.state.revved_at = nil
  end
end)
