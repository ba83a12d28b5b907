-- Shells: three that orbit the bike, block missiles, and are fired one by one.
-- It shows `body:attach`, tags, and `on_touch_body`.

local aim = require("@base/aim")
local combat = require("@base/combat")

local ITEM = "arsenal:shells"
local LOOK = { shape = "gem", color = "#4dff7a", size = 0.9, glow = 0.6 }

local orbiter = define.body("orbiter", {
  look = LOOK,
  touch_radius = 2.6,

  -- The item's count is the truth, so firing, a wreck and another item in the slot all thin the ring.
  on_tick = function(self)
    local bike, p = self.owner, params(ITEM)
    if not bike or bike.wrecked or bike:count(ITEM) < self.state.number then
      self:remove()
      return
    end
    local angle = world.time * p.orbit_rate + self.state.number * 2 * math.pi / 3
    self:attach(bike, vec(math.cos(angle), math.sin(angle), 0) * p.orbit)
  end,

  on_touch_body = function(self, other)
    local bike = self.owner
    local is_threat = other:has_tag("projectile") and not other:has_tag("bolt") and other.owner ~= bike
    if bike and is_threat and bike:take(ITEM) > 0 then
      combat.explosion(other.position, 2)
      other:remove()
    end
  end,
})

local shell = define.body("shell", {
  look = { shape = "gem", color = "#4dff7a", size = 0.9, glow = 0.6, trail = "#9dffb8" },
  radius = 0.5,
  touch_radius = 1.7,
  bounce = 0.6,
  friction = 0,
  lifetime = 2.5,
  tags = { "projectile" },
  touches = "targets",

  on_touch = function(self, bike)
    if bike ~= self.owner then
      combat.strike(bike, { damage = params(ITEM).damage, by = self.owner, from = self.position, tags = { "shell" } })
      self:remove()
    end
  end,

  on_touch_body = function(self, other)
    local hit = { damage = params(ITEM).damage, by = self.owner, from = self.position, tags = { "shell" } }
    self:remove()
    other:hit(hit)
  end,
})

---Puts a body in orbit for each shell that has none.
---@param bike Bike
local function muster(bike)
  for number = 1, bike:count(ITEM) do
    local ring = bike.state.ring or {}
    if not (ring[number] and ring[number].valid) then
      ring[number] = world.spawn(orbiter, { position = bike.position, owner = bike })
      ring[number].state.number = number
    end
    bike.state.ring = ring
  end
end

---@param bike Bike
---@return Bike?
local function target(bike)
  return aim.rival_ahead(bike, params(ITEM).assist_range, params(ITEM).assist_dot)
end

---Towards where a rival will be, or else straight ahead.
---@param bike Bike
---@return Vector
local function course(bike)
  local rival = target(bike)
  if not rival then
    return bike.forward
  end
  local gap = rival.position - bike.position
  local lead = (rival.velocity - bike.velocity) * vector.magnitude(gap) / params(ITEM).speed
  return aim.direction(gap + lead, bike.forward)
end

on.collect(muster)
on.revive(muster)
on.round_start(function()
  for _, bike in ipairs(world.bikes) do
    muster(bike)
  end
end)

define.item("shells", {
  name = "Shells",
  description = "Three that circle you and block missiles. Fire them one by one.",
  look = { model = "models/shells.glb", color = LOOK.color },
  stack = 3,
  pools = { ["base:box"] = 0.6 },
  params = {
    orbit = 2.2,
    orbit_rate = 4,
    speed = 30, -- on top of the bike's own velocity
    damage = 12,
    assist_range = 25, -- a shell is aimed at a rival this near...
    assist_dot = 0.95, -- ...and this squarely ahead
  },

  on_gain = function(bike)
    bike:give(ITEM, 2)
    muster(bike)
  end,

  on_use = function(bike)
    local velocity = bike.velocity + course(bike) * params(ITEM).speed
    world.spawn(shell, { position = bike.position + bike.forward * 2, velocity = velocity, owner = bike })
    fx.sound("shot", { position = bike.position, pitch = 0.6 })
  end,

  -- One a second, so that it does not spend all three on a bike that is spinning already.
  ai_interval = 1,
  ai = function(bike)
    return target(bike) ~= nil
  end,
})
