local h = require("tests/helpers")

local side_arm = define.item("test_side_arm", { slot = 3 })

local function box_at(position, item)
  return world.drop("base:box", { position = position, item = item, respawns = true })
end

test("a box is taken within 2.5 m and no further", function(t)
  local bike = t:bike()
  local far, near = box_at(h.at(2.55)), box_at(h.at(0, 2.45), "base:mine")
  t:run(h.TICK)
  t:equal({ far.active, near.active, bike.held }, { true, false, "base:mine" })
end)

test("no speed passes through a box", function(t)
  local bike = t:bike()
  box_at(h.at(22.5, 2.3), "base:mine")
  bike:set_velocity(vec(300, 0, 0))
  t:run(0.2)
  t:equal(bike.held, "base:mine")
end)

test("its item replaces what the slot held", function(t)
  local bike = t:bike()
  bike:give("base:shield")
  box_at(h.at(0), "base:missile")
  t:run(h.TICK)
  t:equal({ bike.held, bike:count("base:shield") }, { "base:missile", 0 })
end)

test("each box is inactive for 4 s on its own timer, and comes back with an item", function(t)
  local bike = t:bike()
  local first, second = box_at(h.at(0)), box_at(h.at(20))
  t:run(h.TICK)
  bike:teleport(h.at(50))
  t:run(1 - h.TICK)
  bike:teleport(h.at(20))
  t:run(h.TICK)
  bike:teleport(h.at(50))
  t:run(3 - h.TICK)
  t:equal({ first.active, second.active }, { false, false })
  t:run(h.TICK)
  t:equal({ first.active, second.active }, { true, false })
  t:run(1)
  t:equal(second.active, true)
  assert(first.item and second.item)
end)

test("two bikes that reach one box in one tick get one item", function(t)
  local a, b = t:bike({ position = h.at(0, 2) }), t:bike({ position = h.at(0, -2) })
  box_at(h.at(0), "base:mine")
  t:run(0.1)
  t:equal(a:count("base:mine") + b:count("base:mine"), 1)
end)

test("a box gives the item that it shows, and rolls again each time", function(t)
  local bike, box, seen = t:bike({ position = h.at(50) }), box_at(h.at(0)), {}
  for _ = 1, 30 do
    local shown = box.item
    seen[shown] = true
    bike:teleport(h.at(0))
    t:run(h.TICK)
    t:equal(bike.held, shown)
    bike:teleport(h.at(50))
    t:run(4)
  end
  t:equal(seen, { ["base:boost"] = true, ["base:mine"] = true, ["base:missile"] = true, ["base:shield"] = true })
end)

test("10,000 rolls fit the weights: boost 2, the others 1", function(t)
  local counts = {}
  for _ = 1, 10000 do
    local item = world.roll("base:box")
    counts[item] = (counts[item] or 0) + 1
  end
  -- Four standard deviations.
  t:near(counts["base:boost"], 4000, 196)
  for _, item in ipairs({ "base:mine", "base:missile", "base:shield" }) do
    t:near(counts[item], 2000, 160)
  end
end)

test("the items are yellow-orange, blue, red and white", function(t)
  local colors = {}
  for _, name in ipairs({ "boost", "shield", "mine", "missile" }) do
    table.insert(colors, catalog.item("base:" .. name).color)
  end
  t:equal(colors, { "#ffa21f", "#3aa0ff", "#ff3040", "#ffffff" })
end)

test("fire uses the selected slot, or the first filled one if that is empty", function(t)
  local bike = t:bike()
  bike:give("base:shield")
  bike:give(side_arm)
  t:equal(bike.armed, side_arm)
  t:input(bike, { select = 2 })
  t:run(h.TICK)
  t:equal(bike.armed, side_arm)
  t:input(bike, { select = 1 })
  t:run(h.TICK)
  t:equal(bike.armed, "base:shield")

  t:input(bike, { fire = true })
  t:run(h.TICK)
  t:equal({ bike:has("base:shield"), bike:count(side_arm) }, { true, 1 })
  t:run(h.TICK)
  t:equal(bike:count(side_arm), 0)
end)
