-- The driving school: one lesson after another, each with a prompt and something to do.

local lessons = require("lessons")

local mode = define.mode("school", {
  name = "Driving school",
  description = "Learn to ride, fight and drift in three minutes.",
  track = "school",
  own_track = true,
  introduction = true,
  bikes = 1,
  laps = false,
  freeze = 0,
  params = {
    pause = 1.5, -- seconds of praise between lessons
    patience = 45, -- seconds after which a lesson is left for later
  },
})

---@return Bike? pupil The first player.
local function pupil()
  for _, bike in ipairs(race.mode == mode and track.length > 0 and world.bikes or {}) do
    if bike.is_player then
      return bike
    end
  end
  return nil
end

---@param bike Bike
---@param has_passed boolean
local function conclude(bike, has_passed)
  lessons.tidy()
  state.passed[state.number], state.lesson = has_passed, nil
  state.next_at = world.time + params(mode).pause
  hud.banner(has_passed and "WELL DONE" or "THAT ONE CAN WAIT", { color = "#19c8ff", seconds = params(mode).pause })
  fx.sound(has_passed and "chime" or "tick", { to = bike })
end

on.tick(function()
  local bike = race.phase == "running" and pupil()
  if not bike then
    return
  end
  state.passed, state.number = state.passed or {}, state.number or 0
  if state.lesson then
    local has_passed = lessons.all[state.number].is_done(bike, state.lesson)
    if has_passed or (state.number > 1 and world.time > state.lesson.began + params(mode).patience) then
      conclude(bike, has_passed == true)
    end
  elseif world.time < (state.next_at or 0) then
    return
  elseif state.number < #lessons.all then
    state.number, state.lesson = state.number + 1, { began = world.time, count = 0 }
  else
    storage.has_graduated = storage.has_graduated or not table.find(state.passed, false)
    race.finish()
  end
end, { mode = mode })

on.draw(function(bike)
  hud.hide("standings")
  hud.hide("time")
  if storage.has_graduated then
    hud.summary({ text = "You have passed", icon = "star", color = "#ffc733" })
  end
  local lesson = state.lesson and lessons.all[state.number]
  if lesson then
    local goal = lesson.goal and ("  %d / %d"):format(state.lesson.count, lesson.goal) or ""
    hud.panel({ x = 26, y = 26, width = 250, height = 62 })
    local count = ("LESSON %d OF %d"):format(state.number, #lessons.all)
    hud.text({ x = 40, y = 34, size = 14, color = "#aabcd6", text = count })
    hud.text({ x = 40, y = 52, size = 22, text = lesson.name:upper() .. goal })
    for _, line in ipairs(lesson.prompt) do
      hud.prompt(line)
    end
  elseif race.phase == "over" then
    local rows = {}
    for index, each in ipairs(lessons.all) do
      rows[index] = { name = each.name, cells = { state.passed and state.passed[index] and "passed" or "try again" } }
    end
    hud.results({ title = bike.is_player and "Ready to race" or "School is out", columns = { "" }, rows = rows })
  end
end, { mode = mode })
