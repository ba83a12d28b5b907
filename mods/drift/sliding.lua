-- The drift: a slide that charges sparks in a corner, and a turbo when it is let go.

local sliding = {}

local TICK = 1 / 60
sliding.BOT_TICKS = 6 -- from one look at a bot's slide to the next

sliding.action = define.action("drift", {
  name = "Drift",
  key = "Ctrl",
  button = "left_bumper",
  params = {
    min_speed = 12, -- m/s
    min_steer = 0.2, -- to start one
    widest = 0.12, -- the share of full lock with the stick against it
    neutral = 0.45, -- and with the stick let go
    tightness = 0.6, -- how much faster a tighter slide charges than a neutral one
    air_time = 0.3, -- seconds off the ground that cancel it
    min_bend = 0.005, -- sparks charge only where the road bends this much, which is a radius of 200 m
  },
})

---A turbo has been earned: `bike`, and its `level` from 1 to 3.
sliding.released = define.event("released")

sliding.effect = define.effect("sliding", { stats = { grip = 0.75, turn = 1.4, top_speed = 0.88 } })

---@param level integer
---@param color string
---@param charge number The seconds of sliding that earn it.
---@param factor number
---@param duration number
---@return string
local function turbo(level, color, charge, factor, duration)
  return define.effect("turbo_" .. level, {
    look = { shape = "flame", color = color, trail = color, size = 1.6 + level * 0.4, speed_lines = level > 1 },
    duration = duration,
    stats = { thrust = factor, top_speed = factor },
    params = { charge = charge, color = color },
  })
end

sliding.turbos = {
  turbo(1, "#3aa0ff", 0.6, 1.3, 1),
  turbo(2, "#ff9a20", 1.4, 1.35, 1.3),
  turbo(3, "#c860ff", 2.4, 1.45, 1.7),
}

local TURBOS = { params(sliding.turbos[1]), params(sliding.turbos[2]), params(sliding.turbos[3]) }

---@param charge number
---@return integer level 0 before the first.
function sliding.level(charge)
  local level = 0
  while TURBOS[level + 1] and charge >= TURBOS[level + 1].charge do
    level = level + 1
  end
  return level
end

---Starts a turbo, unless a stronger one is running. They never add up.
---@param bike Bike
---@param level integer
function sliding.give_turbo(bike, level)
  for other, effect in ipairs(sliding.turbos) do
    if other > level and bike:has(effect) then
      return
    end
    bike:clear(effect)
  end
  bike:apply(sliding.turbos[level])
  fx.sound("whoosh", { position = bike.position, pitch = 1 + level * 0.2, volume = 0.7 })
end

---@param bike Bike
local function cancel(bike)
  bike.state.slide = nil
  bike:clear(sliding.effect)
end

---How sharply the road turns to the right, some metres ahead.
---@param bike Bike
---@param ahead number
---@return number
function sliding.bend(bike, ahead)
  return -track.curvature(bike.distance + ahead, bike.branch)
end

---@param bike Bike
---@param slide table
---@param dt number
local function charge(bike, slide, dt)
  local p = params(sliding.action)
  local before, least = sliding.level(slide.charge), p.min_bend
  if track.length == 0 or sliding.bend(bike, 0) * slide.side > least or sliding.bend(bike, 12) * slide.side > least then
    slide.charge = slide.charge + dt * (1 + (math.abs(bike.steer) - p.neutral) * p.tightness)
  end
  local level = sliding.level(slide.charge)
  if level > before then
    fx.sound("tick", { to = bike, pitch = 0.8 + level * 0.3 })
  end
  if world.tick % 3 == 0 then
    local position = bike.position - bike.forward * 0.6 - bike.up * 0.7 - bike.right * slide.side * 0.6
    local color = level > 0 and TURBOS[level].color or "#8890a0"
    fx.burst({ position = position, color = color, count = 2 + level * 2, speed = 5, size = 0.2, lifetime = 0.25 })
  end
end

---@param bike Bike
---@param is_held boolean
---@param dt number
local function update(bike, is_held, dt)
  local p, slide = params(sliding.action), bike.state.slide
  local may_slide = bike.speed > p.min_speed and bike.brake == 0
  if not slide then
    local is_steering = bike.grounded and math.abs(bike.steer) > p.min_steer
    if is_held and may_slide and is_steering and bike:apply(sliding.effect) then
      bike.state.slide = { side = math.sign(bike.steer), charge = 0, air = 0 }
    end
    return
  end
  dt = dt * bike:stat("tempo")
  slide.air = bike.grounded and 0 or slide.air + dt
  if not may_slide or slide.air >= p.air_time or not bike:has(sliding.effect) then
    cancel(bike)
  elseif is_held then
    charge(bike, slide, dt)
  else
    cancel(bike)
    local level = sliding.level(slide.charge)
    if level > 0 then
      sliding.give_turbo(bike, level)
      world.emit(sliding.released, { bike = bike, level = level })
    end
  end
end

-- While a person holds the button. Their stick moves the bike from where the slide would go by itself.
local by_hand = define.effect("by_hand", {
  on_input = function(bike, input)
    local is_held = input.actions ~= nil and input.actions[sliding.action] == true
    update(bike, is_held, TICK)
    local p, slide = params(sliding.action), bike.state.slide
    if not is_held then
      bike:clear("drift:by_hand")
    elseif slide then
      local inwards = (input.steer or 0) * slide.side
      inwards = p.neutral + inwards * (inwards > 0 and 1 - p.neutral or p.neutral - p.widest)
      input.steer = math.clamp(inwards, p.widest, 1) * slide.side
    end
  end,
})

patch.action(sliding.action, {
  on_press = function(bike)
    cancel(bike)
    update(bike, true, 0)
    if bike.state.planned_at ~= world.tick then
      bike:apply(by_hand)
    end
  end,
})

-- A bot asks for the turn that it wants, and lets go when that is the other way.
on.tick(function(dt)
  if world.tick % sliding.BOT_TICKS ~= 0 then
    return
  end
  for _, bike in ipairs(world.bikes) do
    local own = bike.state
    if own.slide and own.planned_at ~= world.tick and not bike:has(by_hand) then
      update(bike, bike:holds(sliding.action), dt * sliding.BOT_TICKS)
    end
  end
end, { effect = sliding.effect })

on.hit(cancel)
on.rescue(cancel)

on.draw(function(bike)
  local slide = bike.state.slide
  if slide then
    local level = sliding.level(slide.charge)
    local color = level > 0 and TURBOS[level].color or "#aabcd6"
    local full = TURBOS[#TURBOS].charge
    hud.gauge({ label = "DRIFT", value = slide.charge / full, text = ("★"):rep(level), color = color })
  end
end, { effect = sliding.effect })

return sliding
