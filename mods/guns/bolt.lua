-- The bolts that guns fire, and each bike's accuracy.

local aim = require("@base/aim")

local bolt = {}

---@param bike Bike
---@param fired integer
---@param landed integer
local function tally(bike, fired, landed)
  local own = bike.state
  own.fired, own.landed = (own.fired or 0) + fired, (own.landed or 0) + landed
  bike:report("accuracy", math.round(100 * own.landed / own.fired) .. "%")
end

---@param self Body
local function splash(self)
  fx.burst({ position = self.position, color = "#8dffe0", count = 6, speed = 6, size = 0.2, lifetime = 0.3 })
  self:remove()
end

local body = define.body("bolt", {
  look = { shape = "streak", color = "#5dffd0", size = 3, glow = 1 },
  radius = 0.1,
  touch_radius = 1.3,
  gravity = 0,
  lifetime = 0.7,
  tags = { "projectile", "bolt" },
  touches = "targets",
  params = {
    speed = 80, -- on top of the bike's own velocity
    barrel_gap = 0.9,
    assist_range = 50, -- a gun swivels onto a rival this near...
    assist_dot = 0.985, -- ...and this squarely ahead, which is about 10 degrees
  },

  on_touch = function(self, bike)
    local owner = self.owner
    if owner and bike.team ~= owner.team then
      local hit = { damage = self.state.damage, by = owner, from = owner.position, tags = { "bolt", "piercing" } }
      tally(owner, 0, bike:hit(hit) and 1 or 0)
      splash(self)
    end
  end,

  -- It passes what its own team has put out, unless that is solid.
  on_touch_body = function(self, other)
    local owner, theirs = self.owner, other.owner
    if other.solid or not (owner and theirs and owner.team == theirs.team) then
      local hit = { damage = self.state.damage, by = owner, from = self.position, tags = { "bolt", "piercing" } }
      splash(self)
      other:hit(hit)
    end
  end,

  on_bounce = splash,
})

---The rival that a bike's gun would swivel onto.
---@param bike Bike
---@return Bike?
function bolt.target(bike)
  local p = params(body)
  local rival = aim.rival_ahead(bike, p.assist_range, p.assist_dot)
  return rival and world.visible(bike.position, rival.position) and rival or nil
end

---Fires one bolt from each barrel.
---@param bike Bike
---@param damage number
---@param barrels integer
function bolt.volley(bike, damage, barrels)
  local p, target, direction = params(body), bolt.target(bike), bike.forward
  if target then
    local gap = target.position - bike.position
    local flight = vector.magnitude(gap) / p.speed
    direction = aim.direction(gap + (target.velocity - bike.velocity) * flight, direction)
  end
  for barrel = 1, barrels do
    local muzzle = bike.position + bike.right * (barrel - (barrels + 1) / 2) * p.barrel_gap
    local fired = world.spawn(body, { position = muzzle, velocity = bike.velocity + direction * p.speed, owner = bike })
    fired.state.damage = damage
  end
  tally(bike, barrels, 0)
  fx.sound("shot", { position = bike.position, volume = 0.6, pitch = math.clamp(8 / damage, 0.5, 1.4) })
end

return bolt
