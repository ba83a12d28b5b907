local early = params("base:mine")

patch.item("base:mine", { params = { damage = 10 } })
patch.effect("base:boost", { duration = 5 })
patch.item("base:boost", {
  look = { color = "#00ff00" },
  on_use = function(bike)
    bike.state.boosts = (bike.state.boosts or 0) + 1
    return replaced(bike)
  end,
})
patch.effect("base:stun", {
  on_input = function(bike, input)
    replaced(bike, input)
    input.brake = 1
  end,
})

test("params merge, even in a table that was read before the patch", function(t)
  t:equal({ early.damage, early.behind }, { 10, 2.2 })
  local bike = t:bike()
  bike:give("base:mine")
  t:use(bike)
  t:run(1)
  t:equal(bike.hull, 90)
end)

test("a patched hook runs with the patcher's state, and can call the one that it replaces", function(t)
  local bike = t:bike()
  bike:give("base:boost")
  t:use(bike)
  t:equal({ bike.state.boosts, bike:remaining("base:boost") }, { 1, 5 })
  t:equal({ catalog.item("base:boost").color, catalog.item("base:boost").icon }, { "#00ff00", "chevrons" })
end)

test("a replaced hook's changes to its arguments come back", function(t)
  local bike = t:bike()
  bike:apply("base:stun")
  t:input(bike, { throttle = 1 })
  t:run(0.1)
  t:equal({ bike.throttle, bike.input.brake }, { 0, 1 })
end)

local combat = require("@base/combat")

test("another mod's function gets copies and handles, and refuses anything else", function(t)
  local bike = t:bike()
  t:equal({ combat.strike(bike, { damage = 5 }), bike.hull, bike:has("base:stun") }, { true, 95, true })
  t:fails(function()
    combat.strike(bike, { damage = print })
  end, "argument.damage is a function")
end)
