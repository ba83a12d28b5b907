-- Takes 400 boxes that all show a missile, and counts what they give.
local function haul(t, place)
  t:start({ track = "lagoon", bikes = 5 })
  local collector, counts = nil, {}
  for _, bike in ipairs(world.bikes) do
    t:input(bike, {})
    collector = bike.place == place and bike or collector
  end
  for _ = 1, 400 do
    world.drop("base:box", { position = collector.position, item = "base:missile" })
    t:run(1 / 60)
    counts[collector.held] = (counts[collector.held] or 0) + 1
  end
  return counts
end

test("the leader gets mines and shields, and never a missile", function(t)
  local counts = haul(t, 1)
  t:equal(counts["base:missile"], nil)
  t:near(counts["base:mine"] + counts["base:shield"], 400 * 4 / 4.5, 25)
end)

test("the last bike gets boosts and missiles", function(t)
  local counts = haul(t, 5)
  t:near(counts["base:boost"] + counts["base:missile"], 400 * 6 / 6.75, 25)
end)
