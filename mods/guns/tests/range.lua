-- A firing range.

local gun = require("gun")

local range = {}

local dummy = define.bike("test_dummy", { hull = 100000 })

-- Returns a shooter of that class, under an effect if one is given, and a target 15 m ahead.
function range.set_up(t, class, effect)
  local shooter, target = t:bike({ class = class }), t:bike({ position = vec(15, 0, 1.2), class = dummy })
  if effect then
    shooter:apply(effect)
  end
  return shooter, target
end

-- Fires for 720 ticks, letting go above 90 heat until it is 10 or less, and waits for the last bolts to land.
function range.dps(t, shooter, target)
  local resting = false
  for _ = 1, 720 do
    resting = gun.heat(shooter) > 90 or (resting and gun.heat(shooter) > 10)
    t:input(shooter, { actions = { ["guns:fire"] = not resting } })
    t:run(1 / 60)
  end
  t:input(shooter, {})
  t:run(1)
  return (target.max_hull - target.hull) / 12
end

return range
