-- Questions about the field that several items ask.

local field = {}

---The rivals that are still racing and placed ahead of a bike, the nearest place first.
---@param bike Bike
---@return Bike[]
function field.ahead(bike)
  local rivals = {}
  for _, other in ipairs(world.bikes) do
    if other.place < bike.place and other.team ~= bike.team and not other.wrecked and not other.finished then
      table.insert(rivals, other)
    end
  end
  table.sort(rivals, function(a, b)
    return a.place > b.place
  end)
  return rivals
end

---Whether a rival is behind a bike, and from `near` to `far` metres away.
---@param bike Bike
---@param near number
---@param far number
---@return boolean
function field.is_chased(bike, near, far)
  for _, other in ipairs(world.bikes_near(bike.position, far)) do
    if other.team ~= bike.team and vector.dot(bike.position - other.position, bike.forward) > near then
      return true
    end
  end
  return false
end

---Where the ground is under a point, if it is near.
---@param position Vector
---@return RayHit?
function field.ground(position)
  local up = track.up(position)
  return world.raycast(position + up, position - up * 5)
end

return field
