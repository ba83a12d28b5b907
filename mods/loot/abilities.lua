-- The vacuum, and a pod that widens the magnet.

local spent = define.effect("vacuum", { name = "Vacuum", duration = 5, params = { radius = 14 } })

define.action("vacuum", {
  name = "Vacuum",
  key = "V",
  button = "left_bumper",
  on_press = function(bike)
    if not bike:has(spent) and bike:vacuum(params(spent).radius) > 0 then
      bike:apply(spent)
      fx.sound("whoosh", { position = bike.position, pitch = 0.7 })
    end
  end,
  -- Bots keep it for what no magnet takes.
  ai_interval = 0.5,
  ai = function(bike)
    bike:ai_wait(state.has_loot and 0 or 3)
    return state.has_loot and #world.pickups_near(bike.position, params(spent).radius / 2, "loot:dust") > 0
  end,
})

local magnet = define.effect("magnet", {
  name = "Magnet",
  look = { shape = "ring", color = "#ff5a78", glow = 1 },
  duration = 12,
  stats = { magnet = 2 },
})

define.pickup("magnet", {
  name = "Magnet",
  look = { shape = "ring", color = "#ff5a78", ring = true, glow = 0.7 },
  radius = 1.9,
  respawn = 20,
  on_collect = function(bike)
    bike:apply(magnet)
  end,
})

---@param effect string
---@param label string
---@param color string
---@param full number Seconds.
local function gauge(effect, label, color, full)
  on.draw(function(bike)
    local left = bike:remaining(effect)
    if left > 0 then
      hud.gauge({ label = label, text = ("%.1f s"):format(left), value = left / full, icon = "ring", color = color })
    end
  end, { effect = effect })
end

gauge(magnet, "MAGNET", "#ff5a78", 12)
gauge(spent, "VACUUM BACK IN", "#aabcd6", 5)
