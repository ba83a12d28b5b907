local TICK = 1 / 60

local function note(text)
  table.insert(state.log, text)
end

on.start(function()
  state.log = {}
end)

local dart = define.item("dart", {
  slot = 2,
  stack = 3,
  on_gain = function()
    note("gain")
  end,
  on_lose = function()
    note("lose")
  end,
  on_use = function(bike)
    note("use with " .. bike:count("api:dart"))
    if bike.state.jammed then
      return false
    end
    bike:hit({ damage = 1 })
    note("used")
  end,
})
local rival = define.item("rival", { slot = 2 })
local tonic = define.item("tonic", {
  instant = true,
  can_gain = function(bike)
    return bike.hull < bike.max_hull
  end,
  on_use = function(bike)
    bike:heal(10)
  end,
})

on.use(function()
  note("on.use")
end)
on.hit(function(_, hit)
  note("on.hit " .. hit.damage)
end)

test("an item is spent before on_use, and events wait until the hook is over", function(t)
  local bike = t:bike()
  bike:give(dart)
  t:use(bike)
  t:equal(state.log, { "gain", "use with 0", "used", "lose", "on.use", "on.hit 1" })
end)

test("on_use keeps the item by returning false", function(t)
  local bike = t:bike()
  bike.state.jammed = true
  bike:give(dart)
  t:use(bike)
  t:equal({ bike:count(dart), state.log }, { 1, { "gain", "use with 0" } })
end)

test("items stack to their limit, and another item replaces the stack", function(t)
  local bike = t:bike()
  t:equal({ bike:give(dart, 2), bike:has_room(dart), bike:give(dart, 5), bike:give(dart) }, { true, true, true, false })
  t:equal({ bike:count(dart), bike:slot(2), bike:has_room(rival), bike:take(dart) }, { 3, dart, false, 1 })
  bike:give(rival)
  t:equal({ bike:count(dart), state.log }, { 0, { "gain", "lose" } })
end)

test("an instant item takes no slot, and can_gain may refuse it", function(t)
  local bike = t:bike()
  t:equal(bike:give(tonic), false)
  bike:hit({ damage = 30 })
  t:equal({ bike:give(tonic), bike.hull, bike.armed }, { true, 80 })
end)

local fast = define.effect("fast", { duration = 1, stats = { top_speed = 1.6 } })
local slow = define.effect("slow", { duration = 2, stacking = "extend", stats = { top_speed = 0.3 } })
local luck = define.stat("luck", { default = 3 })
local lucky = define.effect("lucky", { stats = { [luck] = 2 } })
local charmed = define.bike("charmed", { hull = 50, stats = { [luck] = 5 } })

for _, seconds in ipairs({ 0.5, 3 }) do
  test("overlapping effects multiply, and leave the stat exactly as it was (" .. seconds .. " s)", function(t)
    local bike = t:bike()
    bike:apply(fast, seconds)
    bike:apply(slow)
    t:near(bike:stat("top_speed"), 28 * 1.6 * 0.3, 1e-9)
    t:run(3)
    t:equal(bike:stat("top_speed"), 28)
  end)
end

test("an effect refreshes or extends, and never stacks its strength", function(t)
  local bike = t:bike()
  for _ = 1, 2 do
    bike:apply(fast)
    bike:apply(slow)
    t:run(0.5)
  end
  t:equal({ bike:remaining(fast), bike:remaining(slow) }, { 0.5, 3 })
  t:near(bike:stat("top_speed"), 28 * 1.6 * 0.3, 1e-9)
end)

test("a mod's stat is its class's value, or its default, times the effects", function(t)
  local bike = t:bike()
  t:equal(bike:stat(luck), 3)
  bike:hit({ damage = 50 })
  bike:set_class(charmed)
  bike:apply(lucky)
  t:equal({ bike:stat(luck), bike:remaining(lucky), bike.hull, bike.max_hull }, { 10, math.huge, 25, 50 })
end)

local halve = define.effect("halve", {
  priority = 1,
  on_hit = function(_, hit)
    hit.damage = hit.damage / 2
  end,
})
local plate = define.effect("plate", {
  on_hit = function(_, hit)
    hit.damage = hit.damage - 5
    return not hit.tags.soft
  end,
})

test("effects change a hit by priority, and may refuse it by its tags", function(t)
  local bike = t:bike()
  bike:apply(plate)
  bike:apply(halve)
  t:equal({ bike:hit({ damage = 40 }), bike:hit({ damage = 40, tags = { "soft" } }), bike.hull }, { true, false, 85 })
  t:run(TICK)
  t:equal(state.log, { "on.hit 15" })
end)

local alarm = define.timer("alarm", {
  on_fire = function(data)
    note(data.word .. " at " .. world.tick)
  end,
})

test("timers fire in order with a copy of their data, unless cancelled", function(t)
  local data = { word = "late" }
  world.after(1, alarm, data)
  data.word = "early"
  world.after(0.5, alarm, data)
  t:equal(world.cancel(world.after(0.7, alarm, data)), true)
  t:run(2)
  t:equal(state.log, { "early at 30", "late at 60" })
end)

local horn = define.action("horn", {
  on_press = function(_, value)
    note("honk " .. tostring(value))
  end,
})

test("an action is pressed once while held, and a button passes its value", function(t)
  local bike = t:bike()
  t:input(bike, { actions = { [horn] = true } })
  t:run(0.2)
  t:equal(bike:holds(horn), true)
  t:press(bike, horn, "twice")
  t:equal(state.log, { "honk nil", "honk twice" })
end)

local lever = define.pickup("lever", {
  mode = "interact",
  on_collect = function(_, pickup)
    note("pulled " .. tostring(pickup.active))
  end,
})

test("an interact pickup waits for the key, and is taken before on_collect", function(t)
  local bike = t:bike()
  local pickup = world.drop(lever, { position = vec(1, 0, 1) })
  t:run(0.2)
  t:input(bike, { interact = true })
  t:run(0.2)
  t:equal({ state.log, pickup.valid }, { { "pulled false" }, false })
end)

on.draw(function(bike)
  for _, change in ipairs({
    function() state.log[1] = "drawn" end,
    function() bike.state.drawn = true end,
    function() bike:heal(1) end,
    math.random,
  }) do
    hud.text({ text = tostring(pcall(change)) })
  end
end)

test("on.draw can change nothing", function(t)
  local bike = t:bike()
  t:equal(t:hud(bike), { "text false", "text false", "text false", "text false" })
  note("writable again")
  t:equal({ state.log, bike.state }, { { "writable again" }, {} })
end)

define.action("seldom", {
  ai_interval = 0.5,
  ai = function(bike)
    bike.state.asked = (bike.state.asked or 0) + 1
    return false
  end,
})

test("an action's ai is asked once in its interval", function(t)
  local bike = t:bike()
  t:autopilot(bike)
  t:run(2)
  t:equal(bike.state.asked, 4)
end)
