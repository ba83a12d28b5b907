-- Item odds by race position: the leader gets defence, and the back of the field gets speed and missiles.

-- The factor on an item's weight in first place and in last. Places between get a blend.
local FACTORS = {
  ["base:boost"] = { 0.25, 2 },
  ["base:missile"] = { 0, 2 },
  ["base:mine"] = { 2, 0.25 },
  ["base:shield"] = { 2, 0.5 },
}

on.roll(function(roll)
  if roll.pool ~= "base:box" or not roll.bike then
    return
  end
  local back = (roll.bike.place - 1) / math.max(#world.bikes - 1, 1)
  for item, factors in pairs(FACTORS) do
    roll.odds[item] = (roll.odds[item] or 0) * math.lerp(factors[1], factors[2], back)
  end
end)
