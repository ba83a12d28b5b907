-- Medals, from the laps that the three bots would ride.

local medals = {}

local MEDALS = {
  { name = "Gold", color = "#ffc733", driver = "base:ace", share = 0.98 },
  { name = "Silver", color = "#dfe6f0", driver = "base:racer", share = 1 },
  { name = "Bronze", color = "#d0834a", driver = "base:novice", share = 1 },
}

---@param seconds number
---@return string
local function clock(seconds)
  local hundredths = math.round(seconds * 100)
  return ("%d:%05.2f"):format(math.floor(hundredths / 6000), hundredths % 6000 / 100)
end

function medals.work_out()
  state.par = {}
  for index, medal in ipairs(world.bikes[1] and MEDALS or {}) do
    local lap = race.par(world.bikes[1], medal.driver)
    state.par[index] = lap and lap * medal.share
  end
end

---@param time number?
---@return table? medal The best that it earns.
local function earned(time)
  for index, medal in ipairs(MEDALS) do
    if time and state.par and state.par[index] and time <= state.par[index] then
      return medal
    end
  end
  return nil
end

---@param bike Bike
---@param time number Its new best lap.
---@param before number? The best until now.
function medals.announce(bike, time, before)
  local medal = earned(time)
  if medal and medal ~= earned(before) then
    hud.banner(medal.name:upper() .. " MEDAL", { to = bike, color = medal.color, seconds = 3 })
    fx.sound("chime", { to = bike, pitch = 1.5 })
  end
end

---The times to beat: on the HUD, on the mode's card and in the results.
---@param bike Bike
---@param best table?
---@param friend table?
function medals.show(bike, best, friend)
  local lines, rows = {}, {}
  for index, medal in ipairs(MEDALS) do
    local time = state.par and state.par[index]
    lines[#lines + 1] = time and { name = medal.name, time = time, color = medal.color, icon = "coin" } or nil
  end
  lines[#lines + 1] = best and { name = "Your ghost", time = best.time, color = "#19c8ff", icon = "bike" } or nil
  lines[#lines + 1] = friend and { name = "Friend", time = friend.time, color = "#ff6bd0", icon = "bike" } or nil
  table.sort(lines, function(a, b)
    return a.time < b.time
  end)
  if #lines > 0 then
    hud.panel({ x = 26, y = 26, width = 220, height = 12 + #lines * 26 })
  end
  for index, line in ipairs(lines) do
    hud.text({ x = 38, y = 9 + index * 26, size = 16, text = line.name, color = line.color })
    hud.text({ x = 234, y = 9 + index * 26, size = 16, align = "top_right", text = clock(line.time) })
    hud.summary({ text = line.name .. "  " .. clock(line.time), icon = line.icon, color = line.color })
    rows[index] = { name = line.name, bike = line.name == "Your ghost" and bike or nil, cells = { clock(line.time) } }
  end
  if bike.finished then
    local medal = earned(best and best.time)
    hud.results({ title = medal and medal.name .. " medal" or "No medal yet", columns = { "Lap" }, rows = rows })
  end
end

return medals
