-- The race itself: its mode, the stock bike, and the AI's drivers.

define.mode("race", {
  name = "Race",
  track = "lagoon",
  bikes = 5,
  freeze = 3,
  gravity = 25,
  rescue_after = 2.5,
  revive_after = 2,
  params = {
    harmless_ram = 6, -- m/s of closing speed that does no damage
    ram_damage = 1, -- for each m/s over that
  },
})

define.bike("stock", {
  name = "Stock",
  look = { shape = "bike" },
  hull = 100,
  hover_height = 1.2,
  top_speed = 28,
  thrust = 22,
  brake = 18,
  grip = 7,
  turn = 1.8,
})

---Defines a driver for one difficulty.
---@param name string
---@param cornering number
---@param pace number The most throttle that it uses.
---@param ease number The share of that which a bot gives up when it is `full_lead` metres ahead of the player.
---@return string id
local function driver(name, cornering, pace, ease)
  local id = "base:" .. name
  return define.driver(name, {
    look_ahead = 0.4,
    cornering = cornering,
    params = { pace = pace, ease = ease, full_lead = 120 },
    -- It only ever lifts the throttle, so a bot never does what a player could not.
    drive = function(bike, input)
      local p = params(id)
      local player = world.bikes[1]
      input.throttle = math.min(input.throttle, p.pace)
      if not (bike.is_player or player.finished or player.retired) then
        local lead = math.clamp((bike.distance - player.distance) / p.full_lead, 0, 1)
        input.throttle = input.throttle * (1 - p.ease * lead)
      end
    end,
  })
end

local DRIVERS = {
  normal = driver("racer", 0.9, 0.96, 0.08),
  easy = driver("novice", 0.75, 0.87, 0.14),
  hard = driver("ace", 0.97, 1, 0),
}

local difficulty = define.setting("difficulty", {
  name = "Difficulty",
  description = "How fast the bots race.",
  default = "normal",
  choices = { "easy", "normal", "hard" },
})

local NAMES = { "Comet", "Jinx", "Rook", "Vesper", "Talon", "Ember", "Quill", "Nova", "Dash", "Onyx", "Pike" }

on.join(function(bike)
  bike:set_name(bike.is_player and "You" or NAMES[bike.id - 1] or bike.name)
  -- A mode with a driver of its own keeps it.
  if bike.driver == DRIVERS.normal then
    bike:set_driver(DRIVERS[settings.get(difficulty)])
  end
end)
