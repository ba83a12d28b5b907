-- Swap: after a warning, you change places with the rival ahead.
-- It shows a timer, and `bike:teleport` with a distance, which keeps both bikes' laps right.

local field = require("field")

local COLOR = "#c9a0ff"

local SIGN = { shape = "cog", model = "models/swap.glb", color = COLOR, size = 1.2, glow = 1 }
local marked = define.effect("marked", { name = "Swapping", look = SIGN })

local exchange = define.timer("swap", {
  params = { warning = 1.2, range = 30, ai_gap = 6 },

  on_fire = function(pair)
    local a, b = pair.user, pair.rival
    local is_off = a.wrecked or b.wrecked or a.finished or b.finished
    -- A hit without damage gives a shield its chance.
    if is_off or not b:hit({ by = a, tags = { "swap" } }) then
      return
    end
    local position, yaw, distance, velocity = a.position, a.yaw, a.distance, a.velocity
    a:teleport(b.position, b.yaw, b.distance)
    a:set_velocity(b.velocity)
    b:teleport(position, yaw, distance)
    b:set_velocity(velocity)
    for _, bike in ipairs({ a, b }) do
      fx.burst({ position = bike.position, color = COLOR, count = 40, speed = 12 })
      fx.sound("zap", { position = bike.position, pitch = 0.6 })
    end
  end,
})

---@param bike Bike
---@return Bike? rival
---@return number gap
local function partner(bike)
  local rival = field.ahead(bike)[1]
  local gap = rival and vector.magnitude(rival.position - bike.position) or math.huge
  return gap <= params(exchange).range and rival or nil, gap
end

define.item("swap", {
  name = "Swap",
  description = "Change places with the rival ahead, if they are near.",
  look = { model = "models/swap.glb", color = COLOR },
  pools = { ["base:box"] = 0.3 },

  on_use = function(bike)
    local rival, warning = partner(bike), params(exchange).warning
    if rival then
      world.after(warning, exchange, { user = bike, rival = rival })
      bike:apply(marked, warning)
      rival:apply(marked, warning)
      hud.banner(bike.name .. " IS SWAPPING WITH YOU", { to = rival, color = COLOR, seconds = math.min(warning, 5) })
    end
    return rival ~= nil
  end,

  ai_interval = 0.25,
  ai = function(bike)
    local rival, gap = partner(bike)
    return rival ~= nil and gap > params(exchange).ai_gap
  end,
})
