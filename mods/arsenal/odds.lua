-- Odds that favour those behind: the leader gets what defends, and the back of the field what catches up.
-- It shows `on.roll`.

local catch_up = define.setting("catch_up", {
  name = "Catch-up items",
  description = "Boxes give stronger items to those behind.",
  default = true,
})

-- The factor on an item's weight in first place and in last. Places between get a blend.
local FACTORS = {
  ["base:boost"] = { 0.5, 1.5 },
  ["base:missile"] = { 0.3, 1.3 },
  ["base:mine"] = { 1.6, 0.3 },
  ["base:shield"] = { 1.5, 0.5 },
  ["arsenal:barrier"] = { 2, 0 },
  ["arsenal:turret"] = { 2, 0 },
  ["arsenal:tether"] = { 0, 2 },
  ["arsenal:ink"] = { 0, 1.5 },
  ["arsenal:lightning"] = { 0, 2.5 },
  ["arsenal:swap"] = { 0, 2.5 },
}

-- These go by places on a road, and are no use in an arena.
local FOR_ROADS = { "arsenal:lightning", "arsenal:ink", "arsenal:swap" }

on.roll(function(roll)
  if roll.pool ~= "base:box" then
    return
  elseif track.length == 0 then
    for _, item in ipairs(FOR_ROADS) do
      roll.odds[item] = nil
    end
  elseif roll.bike and settings.get(catch_up) then
    local back = (roll.bike.place - 1) / math.max(#world.bikes - 1, 1)
    for item, factors in pairs(FACTORS) do
      roll.odds[item] = (roll.odds[item] or 0) * math.lerp(factors[1], factors[2], back)
    end
  end
end)
