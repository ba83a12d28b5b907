local TICK = 1 / 60

local function at(x, y, z)
  return vec(x, y or 0, z or 1.2)
end

local function kind(name, def)
  def.radius = def.radius or 3
  def.room = function(bike)
    return bike.state.room or math.huge
  end
  def.on_collect = function(bike, _, count)
    bike.state.room = bike.state.room and bike.state.room - count
    table.insert(state.got, { name, bike.id, count })
  end
  return define.pickup(name, def)
end

local walk = kind("walk", {})
local manual = kind("manual", { mode = "interact" })
local magnet = kind("magnet", { mode = "magnet", max_radius = 8 })
local dust = kind("dust", { mode = "vacuum" })
local party = kind("party", { mode = "deferred" })
local prize = kind("prize", { mode = "magnet", priority = 5, hover = 0.4, flight = 1.2 })
local seen = kind("seen", { mode = "magnet", radius = 6, line_of_sight = true })
local level = kind("level", { mode = "magnet", radius = 9, height_band = 3 })
local blind = kind("blind", { mode = "magnet", radius = 9 })
local brief = kind("brief", { mode = "magnet", lifetime = 0.2 })
local strong = define.effect("strong", { stats = { magnet = 100 } })
local ammo = define.item("ammo", { slot = 2, stack = 5 })

on.start(function()
  state.got, state.steps, state.refused = {}, {}, {}
end)
on.pickup(function(step)
  local steps = state.steps[step.pickup] or {}
  steps[#steps + 1] = { name = step.phase .. (step.reason and " " .. step.reason or ""), tick = world.tick }
  state.steps[step.pickup] = steps
end)
on.refuse(function(_, _, code)
  table.insert(state.refused, code)
end)

local function life(pickup)
  local names = {}
  for index, step in ipairs(state.steps[pickup]) do
    names[index] = step.name
  end
  return table.concat(names, ", ")
end

local function tick_of(pickup, name)
  for _, step in ipairs(state.steps[pickup]) do
    if step.name == name then
      return step.tick
    end
  end
end

local function claim(t, bike, pickup)
  t:input(bike, { claim = pickup })
  t:run(TICK)
  t:input(bike, {})
  return table.remove(state.refused)
end

local WHOLE_LIFE = "spawned, idle, reserved, collecting, granted, despawned granted"

test("walk-over is taken at any speed, and each step is an event", function(t)
  local bike, pickup = t:bike(), world.drop(walk, { position = at(7.5, 2.9) })
  bike:set_velocity(vec(300, 0, 0))
  t:run(0.1)
  t:equal({ life(pickup), state.got }, { WHOLE_LIFE, { { "walk", 1, 1 } } })
end)

test("interact waits for the key", function(t)
  local bike, pickup = t:bike(), world.drop(manual, { position = at(1) })
  t:run(1)
  t:equal(pickup.phase, "idle")
  t:input(bike, { interact = true })
  t:run(TICK)
  t:equal(life(pickup), WHOLE_LIFE)
end)

test("a magnet starts slowly, finishes fast, and arrives in 0.3 to 0.6 s", function(t)
  local bike, pickup = t:bike(), world.drop(magnet, { position = at(2.9) })
  local steps, last = {}, pickup.position
  repeat
    steps[#steps + 1], last = vector.magnitude(pickup.position - last), pickup.position
    t:run(TICK)
  until not pickup.valid
  assert(steps[#steps] > 5 * steps[4] and vector.magnitude(last - bike.eye) < 1)
  t:equal(life(pickup), WHOLE_LIFE)
  t:near(tick_of(pickup, "granted") - tick_of(pickup, "collecting"), 27, 9)
end)

test("no bike outruns a drop, and one that hovers does so first", function(t)
  local bike, pickup = t:bike(), world.drop(prize, { position = at(2) })
  bike:set_velocity(vec(120, 0, 0))
  t:run(0.4)
  t:near(pickup.position.x, 2)
  t:run(1.25)
  t:equal(life(pickup), WHOLE_LIFE)
end)

test("effects raise a magnet's radius up to its cap", function(t)
  local bike = t:bike()
  local near, far = world.drop(magnet, { position = at(7.5) }), world.drop(magnet, { position = at(8.5) })
  t:run(1)
  t:equal(near.phase, "idle")
  bike:apply(strong)
  t:run(1)
  t:equal({ near.valid, far.phase }, { false, "idle" })
end)

test("a vacuum takes all in range that can fly, however many", function(t)
  local bike = t:bike()
  for index = 1, 100 do
    world.drop(index % 2 == 0 and dust or magnet, { position = at(5 + index / 10) })
  end
  local under, box = world.drop(dust, { position = at(0) }), world.drop(walk, { position = at(9) })
  local far = world.drop(dust, { position = at(21) })
  t:run(1)
  t:equal(under.phase, "idle")
  t:equal(bike:vacuum(20), 101)
  t:run(15)
  t:equal({ #state.got, box.phase, far.phase }, { 101, "idle", "idle" })
end)

test("a deferred drop waits until it is released, and then flies to its winner", function(t)
  local near, winner = t:bike(), t:bike({ position = at(60) })
  local pickup = world.drop(party, { position = at(1) })
  t:run(1)
  t:equal({ pickup.phase, state.refused[1] }, { "reserved", "DISTRIBUTION_PENDING" })
  t:equal(claim(t, near, pickup), "DISTRIBUTION_PENDING")
  t:equal({ pickup:release(winner), pickup:release(near) }, { true, false })
  t:run(1)
  t:equal(state.got, { { "party", 2, 1 } })
end)

test("a deferred drop can be released before it has settled, but not to a bike that may not have it", function(t)
  local owner, other = t:bike(), t:bike({ position = at(60) })
  local pickup = world.drop(party, { position = at(30), from = at(40), delay = 0.5, owner = owner })
  t:equal({ pickup:release(other), pickup:release(owner) }, { false, true })
  t:run(2)
  t:equal(state.got, { { "party", 1, 1 } })
end)

test("a claim is checked for distance, owner and room", function(t)
  local bike, other = t:bike(), t:bike({ position = at(60) })
  t:equal(claim(t, bike, world.drop(manual, { position = at(3.1) })), "TOO_FAR")
  t:equal(claim(t, bike, world.drop(manual, { position = at(1), owner = other })), "NOT_ELIGIBLE")
  local pickup = world.drop(manual, { position = at(1) })
  bike.state.room = 0
  t:equal(claim(t, bike, pickup), "BAG_FULL")
  bike.state.room = 5
  t:equal(claim(t, bike, pickup), nil)
  t:equal(claim(t, bike, pickup), "NOT_ELIGIBLE")
  t:equal(state.got, { { "manual", 1, 1 } })
end)

test("a bike has 20 claims a second", function(t)
  t:input(t:bike(), { claim = world.drop(manual, { position = at(50) }) })
  t:run(3)
  local counts = {}
  for _, code in ipairs(state.refused) do
    counts[code] = (counts[code] or 0) + 1
  end
  t:equal(counts, { TOO_FAR = 60, RATE_LIMITED = 120 })
end)

test("in a crowd, priority goes first and then the nearest, 3 ticks apart and six at a time", function(t)
  local bike, drops = t:bike(), {}
  for index = 12, 2, -1 do
    drops[index] = world.drop(magnet, { position = at(index / 5) })
  end
  drops[1] = world.drop(prize, { position = at(2.9) })
  local most = 0
  for _ = 1, 120 do
    t:run(TICK)
    local flying = 0
    for _, pickup in ipairs(bike.incoming) do
      flying = flying + (pickup.phase == "collecting" and 1 or 0)
    end
    most = math.max(most, flying)
  end
  t:equal({ most, #state.got }, { 6, 12 })
  for index = 2, 12 do
    local gap = tick_of(drops[index], "collecting") - tick_of(drops[index - 1], "collecting")
    assert(gap == 3 or (index > 6 and gap > 3), index .. ": " .. gap)
  end
end)

test("a partial stack leaves the rest where it lay", function(t)
  local bike, pickup = t:bike(), world.drop(magnet, { position = at(2), count = 10 })
  bike.state.room = 4
  t:run(1)
  t:equal({ state.got, pickup.count, pickup.phase, pickup.position }, { { { "magnet", 1, 4 } }, 6, "idle", at(2) })
end)

test("a pile of an item gives only what its slot holds", function(t)
  local bike, pickup = t:bike(), world.drop(walk, { position = at(0), item = ammo, count = 8 })
  t:run(0.1)
  t:equal({ bike:count(ammo), pickup.count }, { 5, 3 })
end)

test("without room nothing sets off", function(t)
  t:bike().state.room = 0
  local pickup = world.drop(magnet, { position = at(2) })
  t:run(1)
  t:equal({ life(pickup), state.refused }, { "spawned, idle", { "BAG_FULL", "BAG_FULL" } })
end)

test("nothing is taken through a wall", function(t)
  t:start({ track = { props = { { at = { 2, 0, 0 }, shape = "wall", yaw = math.pi / 2 } } } })
  local bike = t:bike()
  local hidden, plain = world.drop(seen, { position = at(4) }), world.drop(blind, { position = at(4) })
  bike:vacuum(20)
  t:run(1)
  t:equal({ hidden.phase, plain.valid, claim(t, bike, hidden) }, { "idle", false, "TOO_FAR" })
end)

test("nothing is taken from a bridge above", function(t)
  t:start({ track = "mesa" })
  t:bike({ position = at(-110) }):apply(strong)
  local above = world.drop(level, { position = at(-110, 0, 13) })
  local plain = world.drop(blind, { position = at(-110, 0, 13) })
  t:run(1)
  t:equal({ above.phase, plain.valid }, { "idle", false })
end)

for _, id in ipairs({ walk, magnet }) do
  test("of two bikes that reach one " .. id .. " in one tick, the first there gets it, once", function(t)
    local late, early = t:bike({ position = at(-3.2, 2) }), t:bike({ position = at(2.5, -2), yaw = math.pi })
    late:set_velocity(vec(60, 0, 0))
    early:set_velocity(vec(-60, 0, 0))
    local pickup = world.drop(id, { position = at(0) })
    t:run(1)
    t:equal(tick_of(pickup, "reserved"), 1)
    t:equal({ #state.got, state.got[1][2] }, { 1, 2 })
  end)
end

test("a wreck on the way loses nothing", function(t)
  local bike, pickup = t:bike(), world.drop(magnet, { position = at(2) })
  t:run(0.2)
  bike:hit({ damage = 1000 })
  t:run(0.5)
  t:equal({ life(pickup), pickup.position, state.got }, { "spawned, idle, reserved, collecting, idle", at(2), {} })
  t:run(3)
  t:equal(#state.got, 1)
end)

test("a personal drop goes only to its owner", function(t)
  local other, owner = t:bike(), t:bike({ position = at(30) })
  local pickup = world.drop(magnet, { position = at(1), owner = owner })
  t:equal(other:vacuum(50), 0)
  t:run(1)
  t:equal({ pickup.phase, owner:vacuum(50) }, { "idle", 1 })
  t:run(1)
  t:equal(state.got, { { "magnet", 2, 1 } })
end)

test("a thrown drop appears after its delay and settles for 300 ms before a magnet acts", function(t)
  t:bike()
  local pickup = world.drop(magnet, { position = at(2), from = at(0), delay = 0.05 })
  t:run(1)
  t:equal({ tick_of(pickup, "spawned"), tick_of(pickup, "reserved") }, { 3, 21 })
end)

test("a drop expires where it lies, and never in flight", function(t)
  t:bike()
  local flying, lying = world.drop(brief, { position = at(2) }), world.drop(brief, { position = at(20) })
  t:run(1)
  t:equal({ life(flying), life(lying) }, { WHOLE_LIFE, "spawned, idle, despawned expired" })
end)
