-- Homing missile: locks on the nearest rival ahead, skims the road after it, and bursts on whatever it meets.

local aim = require("aim")
local combat = require("combat")

---@param self Body
---@return Hit
local function hit_of(self)
  return { damage = params("base:missile").damage, by = self.owner, from = self.position, tags = { "missile" } }
end

---@param self Body
local function burst(self)
  local position, hit = self.position, hit_of(self)
  self:remove()
  combat.explosion(position, 3, hit)
end

---Round a loop or along a wall, the straight way to a target leads into the road. This one follows it.
---@param self Body
---@param target Bike?
---@return Vector
local function along_the_road(self, target)
  local place = track.project(self.position)
  local road = track.at(place.distance, place.branch)
  local aside = target and track.project(target.position).offset - place.offset or 0
  local range = target and vector.magnitude(target.position - self.position) or 1
  return road.forward * math.sign(vector.dot(road.forward, self.velocity)) * range + road.right * aside
end

---The way to the target, or straight on without one, tilted to hold the missile's height over the road.
---@param self Body
---@return Vector
local function course(self)
  local p, target = params("base:missile"), self.state.target
  target = target and not target.wrecked and target or nil
  local way, up = target and target.position - self.position or self.velocity, track.up(self.position)
  if up.z < 1 then
    way = along_the_road(self, target)
  end
  -- Another mod may have spawned it at rest.
  local heading = self.velocity == vector.zero and vec(1, 0, 0) or vector.normalize(self.velocity)
  local level = aim.direction(way - up * vector.dot(way, up), heading)
  local ahead = self.position + heading * p.look_ahead
  local ground = world.raycast(ahead + up * 2.5, ahead - up * 6)
  local climb = ground and vector.dot(ground.position, up) + p.height - vector.dot(self.position, up)
  return climb and level + up * climb / p.look_ahead or level
end

local missile = define.body("missile", {
  look = { shape = "rocket", color = "#ffffff", size = 1.7, trail = "#e8ecf4" },
  radius = 0.25,
  touch_radius = 1.6,
  gravity = 0,
  friction = 0,
  lifetime = 5,
  tags = { "projectile", "missile" },
  touches = "targets",
  params = {
    damage = 25,
    speed = 38,
    turn_rate = 2.4, -- rad/s
    lock_range = 80,
    lock_dot = 0.3, -- how squarely ahead a target must be
    owner_grace = 1, -- seconds before it can hit the bike that fired it
    height = 1.2,
    look_ahead = 6, -- metres ahead that it feels for the road
    ai_throttle = 0.8,
  },

  on_tick = function(self, dt)
    local p = params("base:missile")
    -- It keeps up with a faster class of race.
    local tempo = self.owner and self.owner:stat("tempo") or 1
    self:set_velocity(aim.turn(self.velocity, course(self), p.turn_rate * dt * tempo) * (p.speed * tempo))
    if self.state.target and world.tick % 20 == 0 then
      fx.sound("alarm", { to = self.state.target, volume = 0.6 })
    end
  end,

  on_touch = function(self, bike)
    if bike ~= self.owner or self.age > params("base:missile").owner_grace then
      combat.strike(bike, hit_of(self))
      burst(self)
    end
  end,

  -- Solid bodies are for `on_bounce`. What its owner has put out, it passes.
  on_touch_body = function(self, other)
    if not other.solid and (other.owner ~= self.owner or not other.owner) then
      burst(self)
    end
  end,

  -- It glances off the road, and bursts on anything upright.
  on_bounce = function(self, normal)
    if vector.dot(normal, track.up(self.position)) < 0.5 then
      burst(self)
    end
  end,

  on_expire = burst,
})

define.item("missile", {
  name = "Missile",
  description = "Homes in on the nearest rival ahead.",
  look = { shape = "rocket", color = "#ffffff" },
  pools = { ["base:box"] = 1 },

  on_use = function(bike)
    local p = params(missile)
    local body = world.spawn(missile, { position = bike.position, velocity = bike.forward * p.speed, owner = bike })
    body.state.target = aim.rival_ahead(bike, p.lock_range, p.lock_dot)
    fx.sound("whoosh", { position = bike.position, pitch = 1.8 })
  end,

  ai = function(bike)
    local p = params(missile)
    return bike.throttle > p.ai_throttle and aim.rival_ahead(bike, p.lock_range, p.lock_dot) ~= nil
  end,
})

on.draw(function(bike)
  for _, body in ipairs(world.bodies_near(bike.position, math.max(params(missile).lock_range * 2, 0), missile)) do
    if body.state.target == bike then
      hud.banner("MISSILE LOCK", { color = world.tick % 20 < 10 and "#ff4854" or "#ffffff" })
      return
    end
  end
end, { body = missile })
