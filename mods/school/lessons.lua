-- The lessons. `is_done` runs in each tick of its own, with a table in which it keeps what it likes.

local lessons = {}

local hoop = define.body("hoop", {
  look = { shape = "ring", color = "#ffc733", size = 8, glow = 1, beam = true },
  gravity = 0,
  touch_radius = 4.5,
  on_touch = function(self, bike)
    if bike.is_player and state.lesson then
      state.lesson.count = state.lesson.count + 1
      fx.sound("pickup", { to = bike })
      self:remove()
    end
  end,
})

local target = define.body("target", {
  look = { shape = "canister", color = "#ff5a20", size = 4, beam = true },
  gravity = 0,
  radius = 2,
  hull = 1,
  on_destroy = function(self)
    fx.blast({ position = self.position })
    if state.lesson then
      state.lesson.count = state.lesson.count + 1
    end
  end,
})

---Takes away what a lesson has put on the road.
function lessons.tidy()
  if state.prop and state.prop.valid then
    state.prop:remove()
  end
  state.prop = nil
end

---Keeps one thing on the road ahead: a new one comes when it has gone, or been missed.
---@param bike Bike
---@param aside number
---@param place fun(position: Vector, forward: Vector): Body|Pickup
local function keep_ahead(bike, aside, place)
  if not (state.prop and state.prop.valid) or bike.distance > state.prop_at + 10 then
    lessons.tidy()
    state.prop_at = bike.distance + 40 + bike.speed * 1.5
    local road = track.at(state.prop_at)
    state.prop = place(road.position + road.right * aside + road.up * 1.3, road.forward)
  end
end

---@param kind string
---@return fun(position: Vector, forward: Vector): Body
local function spawning(kind)
  return function(position, forward)
    return world.spawn(kind, { position = position, facing = forward })
  end
end

---Offers a box with an item until the bike has one.
---@param bike Bike
---@param item string
local function offer(bike, item)
  if bike.held ~= item then
    keep_ahead(bike, 0, function(position)
      return world.drop("base:box", { position = position, item = item })
    end)
  end
end

---@param level integer
---@return fun(bike: Bike, own: table): boolean
local function turbo_of(level)
  return function(_, own)
    return (own.level or 0) >= level
  end
end

on.event("drift:released", function(data)
  if state.lesson and data.bike.is_player then
    state.lesson.level = data.level
  end
end)

on.use(function(bike, item)
  if state.lesson and bike.is_player then
    state.lesson.used = item
  end
end)

---@type table[]
lessons.all = {
  {
    name = "Go",
    prompt = { "Hold {throttle} to speed up" },
    is_done = function(bike)
      return bike.speed > 22
    end,
  },
  {
    name = "Steer",
    goal = 4,
    prompt = { "Steer through the hoops with {steer}", "Keep off the walls: they cost speed" },
    is_done = function(bike, own)
      keep_ahead(bike, own.count % 2 * 10 - 5, spawning(hoop))
      return own.count >= 4
    end,
  },
  {
    name = "Brake",
    prompt = { "Let go of {throttle} and hold {brake} to stop" },
    is_done = function(bike)
      return bike.speed < 4 and bike.input.brake > 0
    end,
  },
  {
    name = "Rescue",
    prompt = { "When you are stuck, {rescue} puts you back on the road. Try it" },
    is_done = function(bike)
      return bike.input.rescue
    end,
  },
  {
    name = "Items",
    prompt = { "Ride through the box, then press {fire} to use its boost" },
    is_done = function(bike, own)
      offer(bike, "base:boost")
      return own.used == "base:boost"
    end,
  },
  {
    name = "Drift",
    prompt = { "In a corner, steer and hold {drift:drift} to slide", "Let go when the sparks turn blue" },
    is_done = turbo_of(1),
  },
  {
    name = "Long drift",
    prompt = { "Hold {drift:drift} all round a corner; {steer} tightens or widens the slide", "Let go at three stars" },
    is_done = turbo_of(3),
  },
  {
    name = "Clean lap",
    prompt = { "Now a whole lap, as fast as you can", "In a race, open the throttle when the countdown shows 1" },
    is_done = function(bike, own)
      own.from = own.from or bike.distance
      return bike.distance > own.from + track.length
    end,
  },
}

if catalog.has("guns:fire") then
  table.insert(lessons.all, 6, {
    name = "Gun",
    goal = 2,
    prompt = { "Point at the barrel, and hold {guns:fire} to shoot" },
    is_done = function(bike, own)
      keep_ahead(bike, 0, spawning(target))
      return own.count >= 2
    end,
  })
end

return lessons
