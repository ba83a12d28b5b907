local combat = require("@base/combat")

local heard = {}
local function hear(...)
  table.insert(heard, table.concat({ ... }, " "))
end

local dart = define.body("dart", { gravity = 0, tags = { "projectile" } })
local drum = define.body("drum", {
  gravity = 0,
  hull = 30,
  on_hit = function(_, hit)
    hit.damage = hit.damage / 2
    return not hit.tags.soft
  end,
  on_destroy = function(self, hit)
    hear("destroyed", self.hull, hit.damage)
    self:hit(hit)
  end,
})
local brute = define.bike("brute", { hull = 500, selectable = false, description = "Large." })
local rang = define.event("rang")
local hill = define.mode("hill", { track = "mesa" })

on.event(rang, function(data)
  data.count = data.count + 1
  hear("first", data.count)
end)
on.event(rang, function(data)
  hear("second", data.count)
end)
on.race_end(function()
  hear("end")
end)

test("a body faces the way that it moves, until it is turned", function(t)
  local body = world.spawn(dart, { position = vec(0, 0, 9), velocity = vec(0, 5, 0) })
  t:equal({ body.forward, body.up }, { vec(0, 1, 0), vec(0, 0, 1) })
  body:set_facing(vec(2, 0, 0), vec(0, 1, 0))
  t:run(1)
  t:equal({ body.forward, body.up }, { vec(1, 0, 0), vec(0, 1, 0) })
  t:fails(function()
    body:set_facing(vector.zero)
  end, "length 0")
  t:equal({ body:has_tag("projectile"), body:has_tag("mine") }, { true, false })
end)

test("an attached body keeps its place in the bike's frame, and flies on when it is let go", function(t)
  local bike, body = t:bike(), world.spawn(dart, { position = vec(0, 0, 9) })
  body:attach(bike, vec(2, 1, 3))
  t:input(bike, { throttle = 1, steer = 0.4 })
  t:run(2)
  t:near(body.position, bike.position + bike.forward * 2 - bike.right + bike.up * 3, 0.01)
  t:near(body.forward, bike.forward, 0.01)
  t:equal({ body.attached == bike, body:detach(), body:detach() }, { true, true, false })
  assert(vector.magnitude(body.velocity) > 10)
end)

test("a body filters its hits, and is destroyed once", function(t)
  local body = world.spawn(drum, { position = vec(0, 0, 9) })
  t:equal({ body:hit({ damage = 20 }), body:hit({ damage = 99, tags = { "soft" } }), body.hull }, { true, false, 20 })
  t:equal(world.targets_near(vec(0, 0, 10), 1), { body })
  body:hit({ damage = 50 })
  t:equal({ body.valid, heard }, { false, { "destroyed 0 25" } })
  t:equal(world.spawn(dart, { position = vec(0, 0, 9) }):hit({ damage = 1 }), false)
end)

test("the stock missile and mine damage bodies", function(t)
  local ahead = world.spawn(drum, { position = vec(20, 0, 1.2) })
  local beside = world.spawn(drum, { position = vec(0, 52, 1) })
  world.spawn("base:missile", { position = vec(0, 0, 1.2), velocity = vec(38, 0, 0) })
  world.spawn("base:mine", { position = vec(0, 50, 1) })
  t:bike({ position = vec(0, 50, 1.2) })
  t:run(1)
  t:equal({ ahead.hull, beside.hull }, { 17.5, 7.5 })
end)

test("an event is queued, and each listener has its own copy", function(t)
  local data = { count = 1 }
  world.emit(rang, data)
  data.count = 9
  t:equal(heard, {})
  t:run(1 / 60)
  t:equal(heard, { "first 2", "second 1" })
  t:fails(function()
    world.emit("api:rung")
  end, "did you mean `api:rang`")
end)

test("a function that is passed to another mod points to events", function(t)
  local bike = t:bike()
  t:fails(function()
    combat.strike(bike, { done = print })
  end, "define.event")
end)

test("a bike that is added races, and one that is removed leaves the places", function(t)
  t:start({ track = "lagoon", bikes = 2 })
  local road = track.at(100)
  local options = { position = road.position + road.up, yaw = math.atan2(road.forward.y, road.forward.x) }
  options.class, options.name, options.team = brute, "Late", 7
  local late = world.add_bike(options)
  t:run(3)
  t:equal({ late.name, late.class, late.hull, late.team, late.place }, { "Late", brute, 500, 7, 1 })
  assert(late.distance > 120)
  late:remove()
  t:run(0.1)
  t:equal({ late.valid, #world.bikes, world.bikes[1].place + world.bikes[2].place }, { false, 2, 3 })
  t:fails(function()
    world.bikes[1]:remove()
  end, "a person rides it")
end)

test("the race does not wait for a bike without a place", function(t)
  t:start({ track = "lagoon", bikes = 1, laps = 1 })
  local extra = world.add_bike({ position = track.at(300).position + vec(0, 0, 1), ranked = false })
  t:input(extra, {})
  t:run(50)
  t:equal({ race.phase, world.bikes[1].place, extra.place, heard }, { "over", 1, 2, { "end" } })
end)

test("bikes can come and go without end, but only 64 at once", function(t)
  t:bike()
  for _ = 1, 200 do
    local bike = world.add_bike({ position = vec(9, 0, 1.2) })
    t:equal(bike.state.used, nil)
    bike.state.used = true
    bike:remove()
  end
  t:fails(function()
    for index = 1, 64 do
      world.add_bike({ position = vec(index * 4, 0, 1.2) })
    end
  end, "limit of 64 bikes")
end)

test("a teleport with a distance sets the lap", function(t)
  t:start({ track = "lagoon", bikes = 2 })
  local bike = world.bikes[1]
  bike:teleport(track.at(50).position + vec(0, 0, 1.2), nil, track.length + 50)
  t:run(0.1)
  t:equal({ bike.lap, bike.place }, { 2, 1 })
end)

test("a race can be ended in any order, and another follow it", function(t)
  t:start({ mode = hill, bikes = 3 })
  local a, b, c = table.unpack(world.bikes)
  series.best, storage.runs, state.passing = "kept", 1, true
  race.finish({ b, a })
  race.next({ track = "midtown", laps = 1, grid = { a } })
  t:run(0.1)
  t:equal({ track.id, a.place, b.place, c.place, heard }, { "mesa", 2, 1, 3, { "end" } })
  t:fails(function()
    race.next({ track = "midtwon" })
  end, "did you mean `midtown`")
  t:next_race()
  t:equal({ track.id, race.laps, race.number, race.mode, a.place }, { "midtown", 1, 2, hill, 1 })
  t:equal({ series.best, storage.runs, state.passing }, { "kept", 1 })
end)

test("only on.draw draws", function(t)
  t:fails(function()
    camera.set({ position = vector.zero, look_at = vec(1, 0, 0) })
  end, "on.draw")
end)

test("once a race is over, its order stands and its places have no gaps", function(t)
  t:start({ track = "lagoon", bikes = 4 })
  local a, b, c, d = table.unpack(world.bikes)
  race.finish({ d, c, b, a })
  race.finish({ a })
  local late = world.add_bike({ position = a.position })
  c:remove()
  t:run(0.1)
  t:equal({ d.place, b.place, a.place, late.ranked }, { 1, 2, 3, false })
end)

test("a removed bike carries nothing", function(t)
  t:bike()
  local bike, mine = world.add_bike({ position = vec(9, 0, 2) }), world.spawn("base:mine", { position = vec(0, 9, 1) })
  bike:remove()
  mine:attach(bike, vector.zero)
  t:equal(mine.attached, nil)
end)

local rushed = define.effect("rushed", { stats = { tempo = 10 } })

test("scripts are told the tempo that a bike really has", function(t)
  local bike = t:bike()
  bike:apply(rushed)
  t:equal(bike:stat("tempo"), 3)
end)
