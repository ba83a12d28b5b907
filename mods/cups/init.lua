-- Cups and speed classes.

require("speed")
require("cup")

-- Any mode with a `cup` among its params is one, so other mods add theirs in the same way.
define.mode("coast", {
  name = "Coast Cup",
  description = "Lagoon, Causeway, Mesa and Skyloop, for points.",
  track = "base:lagoon",
  own_track = true,
  bikes = 8,
  params = { cup = { "base:lagoon", "circuits:causeway", "base:mesa", "circuits:skyloop" } },
})

define.mode("iron", {
  name = "Iron Cup",
  description = "Icefall, Burrow, Midtown and Foundry, for points.",
  track = "circuits:icefall",
  own_track = true,
  bikes = 8,
  params = { cup = { "circuits:icefall", "circuits:burrow", "base:midtown", "circuits:foundry" } },
})
