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
  description = "Good at everything.",
  look = { shape = "bike" },
  hull = 100,
  hover_height = 1.2,
  top_speed = 28,
  thrust = 22,
  brake = 18,
  grip = 7,
  turn = 1.8,
})

-- The engine follows the racing line with these numbers. A driver's `drive` hook can change what it decides.
local DRIVERS = {
  normal = define.driver("racer", { look_ahead = 0.4, cornering = 0.9, pace = 0.96, ease = 0.08 }),
  easy = define.driver("novice", { look_ahead = 0.4, cornering = 0.75, pace = 0.87, ease = 0.14 }),
  hard = define.driver("ace", { look_ahead = 0.4, cornering = 0.97 }),
}

local difficulty = define.setting("difficulty", {
  name = "Difficulty",
  description = "How fast the bots race.",
  default = "normal",
  choices = { "easy", "normal", "hard" },
  featured = true,
})

local NAMES = { "Comet", "Jinx", "Rook", "Vesper", "Talon", "Ember", "Quill", "Nova", "Dash", "Onyx", "Pike" }

on.join(function(bike)
  local seat = bike.seat
  bike:set_name(seat and (seat.name or "You") or NAMES[bike.id - 1] or bike.name)
  -- A mode with a driver of its own keeps it.
  if bike.driver == DRIVERS.normal then
    bike:set_driver(DRIVERS[settings.get(difficulty)])
  end
end)
