-- The mode: a round ends when one team is wrecked, and the first team to three rounds takes the match.

local wallet = require("wallet")

local mode = define.mode("skirmish", {
  name = "Skirmish",
  description = "Wreck the other team. Three rounds win the match.",
  track = "yard",
  driver = "skirmish:hunter",
  bikes = 6,
  teams = 2,
  laps = false,
  revive = false,
  freeze = 8,
  intermission = 3,
  params = {
    rounds_to_win = 3,
    time_limit = 120, -- seconds, after which the team with more hull left takes the round
    win_pay = 500,
    wreck_pay = 300,
  },
})

local TEAMS = { { name = "BLUE", color = "#19c8ff" }, { name = "RED", color = "#ff4d5e" } }

---@return number[] hull The hull that each team has left.
local function strength()
  local hull = { 0, 0 }
  for _, bike in ipairs(world.bikes) do
    hull[bike.team] = (hull[bike.team] or 0) + (bike.wrecked and 0 or bike.hull)
  end
  return hull
end

---Ranks a bike by its team's rounds, then by its own kills.
---@param bike Bike
local function score(bike)
  local rounds, kills = state.wins[bike.team] or 0, bike.state.kills or 0
  bike:set_score(rounds * 100 + kills)
  bike:report("rounds", rounds)
  bike:report("kills", kills)
end

on.start(function()
  state.wins = { 0, 0 }
end)

on.wreck(function(bike, by)
  if race.mode == mode and by and by.team ~= bike.team then
    wallet.pay(by, params(mode).wreck_pay)
    by.state.kills = (by.state.kills or 0) + 1
    score(by)
  end
end)

-- Checked once a tick, so that a blast which wrecks the last of both teams is a draw.
on.tick(function()
  if race.phase ~= "running" or #world.bikes == 0 then
    return
  end
  local hull = strength()
  if hull[1] == 0 or hull[2] == 0 or race.time >= params(mode).time_limit then
    race.end_round(hull[1] > hull[2] and 1 or hull[2] > hull[1] and 2 or nil)
  end
end, { mode = mode })

on.round_end(function(winner)
  if race.mode ~= mode then
    return
  elseif not winner then
    hud.banner("DRAW", { seconds = 3 })
    return
  end
  state.wins[winner] = state.wins[winner] + 1
  hud.banner(TEAMS[winner].name .. " WINS THE ROUND", { color = TEAMS[winner].color, seconds = 3 })
  for _, bike in ipairs(world.bikes) do
    wallet.pay(bike, bike.team == winner and params(mode).win_pay or 0)
    score(bike)
  end
  if state.wins[winner] >= params(mode).rounds_to_win then
    race.finish()
  end
end)

---@param rider Bike
local function results(rider)
  local bikes, rows, own = world.bikes, {}, math.min(rider.team, 2)
  table.sort(bikes, function(a, b)
    return a.place < b.place
  end)
  for place, bike in ipairs(bikes) do
    local cells = { state.wins[bike.team] or 0, bike.state.kills or 0, math.round(bike.damage_dealt), bike.wrecks }
    rows[place] = { bike = bike, cells = cells }
  end
  local winner = state.wins[own] >= state.wins[3 - own] and own or 3 - own
  local title = ("%s wins %d : %d"):format(TEAMS[winner].name, state.wins[winner], state.wins[3 - winner])
  hud.results({ title = title, columns = { "Rounds", "Kills", "Damage", "Wrecked" }, rows = rows })
end

on.draw(function(rider)
  if race.phase == "over" then
    results(rider)
  end
  hud.panel({ anchor = "top", y = 22, width = 200, height = 68 })
  hud.text({ anchor = "top", y = 27, size = 14, text = "ROUND " .. race.round })
  hud.text({ anchor = "top", y = 42, size = 34, text = ":" })
  for team, look in ipairs(TEAMS) do
    local x = team == 1 and -40 or 40
    hud.text({ anchor = "top", x = x, y = 44, size = 34, text = tostring(state.wins[team]), color = look.color })
  end
  for _, bike in ipairs(world.bikes) do
    if bike ~= rider and not bike.wrecked and world.visible(rider.eye, bike.eye) then
      local hull = bike.hull / bike.max_hull
      hud.bar({ over = bike.eye + bike.up, width = 46, height = 6, value = hull, color = bike.color })
    end
  end
end, { mode = mode })
