-- Pods: collected on contact, and effective at once. A track that places none gets them scattered.

local gauges = require("gauges")

local bots_collect = define.setting("bots_collect", {
  name = "Bots take pods",
  description = "Whether bots collect pods, as players do.",
  default = false,
})

---@param bike Bike
---@return boolean
local function may_collect(bike)
  return bike.is_player or settings.get(bots_collect)
end

---Defines a pod that starts an effect of the same name, or adds to its time.
---@param name string
---@param look Look
---@param effect EffectDef
local function timed_pod(name, look, effect)
  local id = define.effect(name, effect)
  gauges.add(id, effect.name or name, look)
  define.pickup(name, {
    name = effect.name,
    look = look,
    radius = 1.9,
    scatter = 4,
    respawn = 30,
    can_collect = may_collect,
    on_collect = function(bike)
      local before = bike:remaining(id)
      bike:apply(id)
      hud.feed(("+%d SEC"):format(math.round(bike:remaining(id) - before)), { to = bike, color = look.color })
    end,
  })
end

-- Lime, never red: red means a mine.
local LIME = "#9dff2e"

define.pickup("repair", {
  name = "Repair",
  look = { shape = "heart", color = LIME, ring = true, glow = 0.7 },
  radius = 1.9,
  scatter = 5,
  respawn = 25,
  params = { hull = 35 },

  can_collect = function(bike)
    return may_collect(bike) and bike.hull < bike.max_hull
  end,

  on_collect = function(bike)
    local healed = bike:heal(params("pods:repair").hull)
    hud.feed(("+%d HULL"):format(math.ceil(healed)), { to = bike, color = LIME })
  end,
})

timed_pod("overdrive", { shape = "lightning", color = "#b45cff", ring = true, glow = 0.7 }, {
  name = "Overdrive",
  look = { shape = "lightning", color = "#b45cff", glow = 1 },
  duration = 10,
  stacking = "extend",
  stats = { ["guns:fire_rate"] = 2 },
})

timed_pod("shield", { shape = "crest", color = "#2450ff", ring = true, glow = 0.7 }, {
  name = "Shield",
  look = { shape = "bubble", color = "#2450ff", size = 4.1, opacity = 0.2, glow = 0.6, warn = 2 },
  duration = 10,
  stacking = "extend",
  priority = 100, -- ahead of a box's shield, which would be spent on a hit that this refuses anyway

  on_hit = function()
    return false
  end,
})
