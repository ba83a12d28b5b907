-- The race itself: its mode, the stock bike, and the AI's driver.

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

define.driver("racer", {
  look_ahead = 0.4,
  cornering = 0.9,
  params = {
    ease = 0.08, -- the share of throttle that a bot gives up when it is far ahead of the player
    full_lead = 120, -- metres ahead at which it gives up all of that
  },

  -- The rubber band only lifts the throttle, so a bot never does what a player could not.
  drive = function(bike, input)
    local p = params("base:racer")
    local player = world.bikes[1]
    if not (bike.is_player or player.finished or player.retired) then
      local lead = math.clamp((bike.distance - player.distance) / p.full_lead, 0, 1)
      input.throttle = input.throttle * (1 - p.ease * lead)
    end
  end,
})

local NAMES = { "Comet", "Jinx", "Rook", "Vesper", "Talon", "Ember", "Quill", "Nova", "Dash", "Onyx", "Pike" }

on.join(function(bike)
  bike:set_name(bike.is_player and "You" or NAMES[bike.id - 1] or bike.name)
end)
