-- The podium: the first three on steps beyond the start line, and the final standings beside them.

local trophies = require("trophies")

local podium = {}

local DISTANCE = 30 -- metres beyond the start line
local STEPS = { { aside = 0, height = 2.1 }, { aside = 3.6, height = 1.4 }, { aside = -3.6, height = 0.8 } }

local posing = define.effect("posing", {
  priority = 100,
  stats = { top_speed = 0 },
  on_hit = function()
    return false
  end,
  on_input = function(_, input)
    input.throttle, input.brake, input.steer, input.fire, input.actions = 0, 0, 0, false, {}
  end,
})

local blocks = {}
for place, step in ipairs(STEPS) do
  blocks[place] = define.body("step_" .. place, {
    look = { color = trophies.METALS[place].color, glow = 0.15 },
    solid = true,
    extent = vec(4.4, 3.4, step.height),
  })
end

---@param bike Bike
---@param position Vector
---@param facing Vector
local function pose(bike, position, facing)
  bike:revive()
  bike:apply(posing)
  bike:teleport(position + vec(0, 0, 1.2), math.atan2(facing.y, facing.x))
  bike:set_velocity(vector.zero)
  bike:set_spin(0)
end

---@param order Bike[] From the winner on.
function podium.raise(order)
  if track.length == 0 then
    return
  end
  local road = track.at(DISTANCE)
  for place, bike in ipairs(order) do
    local step = STEPS[place]
    if step then
      local foot = road.position + road.right * step.aside
      world.spawn(blocks[place], { position = foot + vec(0, 0, step.height / 2), facing = road.forward })
      pose(bike, foot + vec(0, 0, step.height), road.forward)
    else
      local row = track.at(DISTANCE - 4 - math.floor(place / 2) * 4)
      pose(bike, row.position + row.right * (place % 2 * 2 - 1) * row.width * 0.36, row.forward)
    end
  end
  state.raised_at = world.time
  fx.sound("chime")
end

---@return boolean
function podium.is_up()
  return state.raised_at ~= nil
end

on.tick(function()
  if world.tick % 20 == 0 then
    local road = track.at(DISTANCE - 2)
    local position = road.position + road.right * (math.random() * 12 - 6) + vec(0, 0, 6 + math.random() * 2)
    local color = ({ "#ffc733", "#19c8ff", "#ff6bd0" })[math.random(3)]
    fx.burst({ position = position, color = color, count = 40, speed = 6, size = 0.2, lifetime = 1.4 })
  end
end, { state = "raised_at" })

---@param order Bike[]
---@param points fun(bike: Bike): integer
function podium.show(order, points)
  local road, sway = track.at(DISTANCE), math.sin((world.time - state.raised_at) * 0.4)
  local eye = road.position + road.forward * 12 + road.right * (sway * 2 + 1) + vec(0, 0, 3)
  camera.set({ position = eye, look_at = road.position + road.right * 1 + vec(0, 0, 2.8), fov = 50 })
  hud.hide("all")
  hud.hide("results")
  local rows = math.min(#order, 8)
  hud.panel({ x = 26, y = 26, width = 270, height = 66 + rows * 30, opacity = 0.9 })
  hud.text({ x = 44, y = 38, size = 24, text = "FINAL STANDINGS", color = "#ffc733" })
  for place = 1, rows do
    local bike, y, metal = order[place], 50 + place * 30, trophies.METALS[place]
    hud.text({ x = 44, y = y, text = tostring(place), color = metal and metal.color or "#aabcd6" })
    local name = bike.name:sub(1, (utf8.offset(bike.name, 13) or 0) - 1)
    hud.text({ x = 70, y = y, text = name, color = bike.color })
    hud.text({ x = 278, y = y, align = "top_right", text = tostring(points(bike)) })
    if metal then
      local face = road.position + road.forward * 2.2 + road.right * STEPS[place].aside + vec(0, 0, 0.4)
      hud.panel({ over = face, width = 150, height = 32, opacity = 0.9 })
      hud.text({ over = face, size = 20, text = name, color = metal.color })
    end
  end
end

return podium
