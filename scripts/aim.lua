-- Finding and following targets. Other mods get it with `require("@base/aim")`.

local aim = {}

---A vector scaled to length 1, or `fallback` when it has no length.
---@param v Vector
---@param fallback Vector
---@return Vector
function aim.direction(v, fallback)
  local length = vector.magnitude(v)
  return length > 1e-4 and v / length or fallback
end

---The nearest bike of another team that is within `range`, and at least as squarely ahead as `min_dot`.
---@param bike Bike
---@param range number
---@param min_dot number 1 is dead ahead, and 0 is alongside.
---@return Bike?
function aim.rival_ahead(bike, range, min_dot)
  local position, forward, team = bike.position, bike.forward, bike.team
  for _, other in ipairs(world.bikes_near(position, range)) do
    if other.team ~= team and vector.dot(forward, aim.direction(other.position - position, forward)) >= min_dot then
      return other
    end
  end
  return nil
end

---Turns one direction towards another by at most `max_angle` radians.
---@param from Vector
---@param to Vector
---@param max_angle number
---@return Vector direction Of length 1.
function aim.turn(from, to, max_angle)
  from = aim.direction(from, vec(1, 0, 0))
  to = aim.direction(to, from)
  if vector.dot(from, to) >= math.cos(max_angle) then
    return to
  end
  local sideways = aim.direction(to - from * vector.dot(from, to), vec(-from.y, from.x, 0))
  return from * math.cos(max_angle) + sideways * math.sin(max_angle)
end

return aim
