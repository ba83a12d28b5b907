local ball = define.body("ball", { lifetime = 1, params = { size = 2 } })

local MISTAKES = {
  { "expected a number, got the string", function(bike) bike:heal("5") end },
  { "expected a finite number", function(bike) bike:heal(0 / 0) end },
  { "expected a finite number", function(bike) bike:hit({ damage = math.huge }) end },
  { "got 1e40", function(bike) bike:hit({ damage = 1e40 }) end },
  { "expected a finite vector", function(bike) bike:set_velocity(vector.normalize(vec(0, 0, 0))) end },
  { "expected a finite vector", function(bike) bike:teleport(vec(1e40, 0, 0)) end },
  { "expected a vector", function(bike) bike:teleport({ 1, 2, 3 }) end },
  { "unknown key `damge`; did you mean `damage`?", function(bike) bike:hit({ damge = 5 }) end },
  { "key `position`: expected a vector", function() world.spawn(ball, {}) end },
  { "unknown item `base:bost`; did you mean `base:boost`?", function(bike) bike:give("base:bost") end },
  { "did you mean `base:boost`?", function(bike) bike:give("boost") end },
  { "Bike has no field `throtle`; did you mean `throttle`?", function(bike) return bike.throtle end },
  { "world has no field `tik`; did you mean `tick`?", function() return world.tik end },
  { "unknown key `throtle`", function(bike) return bike.input.throtle end },
  { "unknown key `sise`; did you mean `size`?", function() return params(ball).sise end },
  { "bike.hull is read-only", function(bike) bike.hull = 5 end },
  { "use bike:set_velocity", function(bike) bike.velocity = vec(0, 0, 0) end },
  { "keep your own data in bike.state", function(bike) bike.combo = 1 end },
  { "world.tick is read-only", function() world.tick = 0 end }, -- luacheck: ignore
  { "params and the API are read-only", function() params(ball).size = 3 end },
  { "call it with a colon", function(bike) bike.give("base:boost") end },
  { "call it with a dot", function() world:bikes_near(vec(0, 0, 0), 5) end },
  { "read it with a dot", function(bike) bike:speed() end },
  { "too many arguments", function(bike) bike:heal(1, 2) end },
  { "expected a bike, got body", function(bike) bike:hit({ by = world.spawn(ball, { position = bike.eye }) }) end },
  { "`wrold` is not defined; did you mean `world`?", function() return wrold.tick end }, -- luacheck: ignore
  { "`define` exists only while a mod loads", function() define.item("late", {}) end },
  { "keep it in `state.count`", function() count = 1 end }, -- luacheck: ignore
  { "`state` cannot be replaced", function() state = {} end },
  { "only inside on.draw", function() hud.text({ text = "hello" }) end },
  { "an arena has no road", function() track.at(0) end },
  { "weak tables", function() setmetatable({}, { __mode = "k" }) end },
  { "leaves the mod's folder", function() require("../base/init") end },
  { "upper and lower case must match", function() require("Init") end },
}

for index, mistake in ipairs(MISTAKES) do
  test("mistake " .. index .. " is refused with: " .. mistake[1], function(t)
    local bike = t:bike()
    t:fails(function()
      mistake[2](bike)
    end, mistake[1])
    t:equal({ bike.hull, bike.speed, bike.held }, { 100, 0 })
  end)
end

test("on a dead handle only id and valid work, and ids are never reused", function(t)
  local body = world.spawn(ball, { position = vec(0, 0, 1) })
  local id = body.id
  t:run(1)
  t:equal({ body.valid, body.id }, { false, id })
  t:fails(function()
    return body.position
  end, "no longer exists")
  assert(world.spawn(ball, { position = vec(0, 0, 1) }).id > id)
end)

test("an entity has one handle, which works as a key and reads the live world", function(t)
  local bike = t:bike()
  local seen = { [bike] = true }
  bike:hit({ damage = 100 })
  t:run(3)
  assert(rawequal(world.bikes[1], bike) and seen[world.bikes_near(bike.position, 1)[1]])
  t:equal({ bike.id, bike.wrecks, tostring(bike) }, { 1, 1, "bike 1" })
end)

test("pcall gives an API error as a string with its place", function(t)
  local ok, message = pcall(function()
    world.spawn("nothing", {})
  end)
  t:equal(ok, false)
  assert(message:match("^api/tests/checks_test.lua:%d+: world.spawn: .*unknown body"), message)
end)

test("time cannot pass inside t:fails, which says so", function(t)
  local _, message = pcall(t.fails, t, function()
    t:run(0.1)
  end, "anything")
  assert(message:find("t:fails: time cannot pass inside it", 1, true), message)
end)
