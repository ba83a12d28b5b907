-- What the team games share: two bases, points, a clock, a scoreboard and the results.
-- A mode's params give `points_to_win` and `time_limit`.

local aim = require("@base/aim")

local match = {}

match.TEAMS = { { name = "Blue", color = "#19c8ff" }, { name = "Red", color = "#ff4d5e" } }

-- For other mods. Its data is `{ team = 1 or 2, bike = Bike? }`.
local scored = define.event("scored")

---A team's end of the track: its marker tagged "base", or else somewhere far from the other's.
---@param team integer
---@return Vector
function match.base(team)
  local marker = track.markers("base")[team]
  if marker then
    return marker.position
  end
  return track.length > 0 and track.at((team - 0.75) * track.length / 2).position or vec(team * 40 - 60, 0, 0)
end

---@param team integer
---@return integer
function match.points(team)
  return state.points and state.points[team] or 0
end

---Gives a team a point, and the credit to a bike.
---@param team integer
---@param bike Bike?
function match.score(team, bike)
  state.points = { match.points(1), match.points(2) }
  state.points[team] = state.points[team] + 1
  if bike then
    bike.state.points = (bike.state.points or 0) + 1
  end
  for _, each in ipairs(world.bikes) do
    each:set_score(match.points(each.team) + (each.state.points or 0) / 100)
  end
  hud.banner(match.TEAMS[team].name:upper() .. " SCORES", { color = match.TEAMS[team].color })
  fx.sound("chime")
  world.emit(scored, { team = team, bike = bike })
end

---@param column string What a bike's own points are called.
---@return HudResults
local function results(column)
  local blue, red, rows = match.points(1), match.points(2), {}
  for _, bike in ipairs(world.bikes) do
    if bike.ranked then
      rows[bike.place] = { bike = bike, cells = { bike.state.points or 0, math.round(bike.damage_dealt), bike.wrecks } }
    end
  end
  local verdict = blue == red and "A draw" or match.TEAMS[blue > red and 1 or 2].name .. " wins"
  local title = ("%s, %d : %d"):format(verdict, math.max(blue, red), math.min(blue, red))
  return { title = title, columns = { column, "Damage", "Wrecked" }, rows = rows }
end

---Runs a mode's clock and shows its score. Call it while the mod loads.
---@param mode string
---@param column string
function match.run(mode, column)
  on.tick(function(dt)
    if race.phase ~= "over" then
      local p = params(mode)
      state.played = (state.played or 0) + (race.phase == "running" and dt or 0)
      if state.played >= p.time_limit or math.max(match.points(1), match.points(2)) >= p.points_to_win then
        race.finish()
      end
    end
  end, { mode = mode })

  on.draw(function()
    local left = math.max(math.ceil(params(mode).time_limit - (state.played or 0)), 0)
    hud.hide("time")
    hud.panel({ anchor = "top", y = 22, width = 200, height = 68 })
    hud.text({ anchor = "top", y = 27, size = 14, text = ("%d:%02d"):format(math.floor(left / 60), left % 60) })
    hud.text({ anchor = "top", y = 42, size = 34, text = ":" })
    for team, look in ipairs(match.TEAMS) do
      local text = tostring(match.points(team))
      hud.text({ anchor = "top", x = team * 80 - 120, y = 44, size = 34, text = text, color = look.color })
    end
    hud.results(results(column))
  end, { mode = mode })
end

---Draws an arrow beside a rider towards something that is out of their view.
---@param rider Bike
---@param target Vector
---@param color string
function match.point_at(rider, target, color)
  local way = aim.direction((target - rider.position) * vec(1, 1, 0), rider.forward)
  if vector.dot(way, rider.forward) < 0.75 and not rider.wrecked then
    local tip, across = rider.position + way * 2.4, vec(-way.y, way.x, 0)
    for _, side in ipairs({ across, -across }) do
      draw.line({ from = tip, to = tip + (side - way) * 0.45, width = 0.12, color = color })
    end
  end
end

---Shows a word over a place, on a panel so that it reads against a crowd.
---@param position Vector
---@param text string
---@param color string
function match.label(position, text, color)
  hud.panel({ over = position, width = 24 + #text * 11, height = 28 })
  hud.text({ over = position, text = text, size = 16, color = color })
end

---Has a bot make for a point.
---@param bike Bike
---@param input Input
---@param target Vector
function match.head_for(bike, input, target)
  local route = bike:route_to(target)
  input.throttle, input.steer, input.brake = route.throttle, route.steer, route.brake
end

return match
