-- Throws drops out from a point, one every 50 ms. Other mods get it with `require("@loot/burst")`.

local GOLDEN_ANGLE = 2.39996
local INTERVAL = 0.05

---@class Lot
---@field kind string
---@field count integer?
---@field owner Bike?

---Where a drop lands: short of any wall, and a metre over the ground. Over a drop it stays by the centre.
---@param centre Vector
---@param out Vector
---@return Vector
local function landing(centre, out)
  local up = track.up(centre)
  out = out - up * vector.dot(out, up)
  local wall = world.raycast(centre, centre + out)
  local reach = (wall and vector.dot(wall.normal, up) < 0.5) and wall.distance / vector.magnitude(out) * 0.7 or 1
  local spot = centre + out * reach
  local ground = world.raycast(spot + up * 2.5, spot - up * 5)
  return ground and ground.position + up or centre
end

---Spreads the lots evenly over a disc, in a spiral.
---@param centre Vector
---@param radius number
---@param lots Lot[]
---@return Pickup[]
return function(centre, radius, lots)
  local drops, turn = {}, math.random() * 2 * math.pi
  for index, lot in ipairs(lots) do
    local angle, reach = turn + index * GOLDEN_ANGLE, radius * (0.25 + 0.75 * math.sqrt(index / #lots))
    drops[index] = world.drop(lot.kind, {
      position = landing(centre, vec(math.cos(angle), math.sin(angle), 0) * reach),
      from = centre,
      delay = (index - 1) * INTERVAL,
      count = lot.count,
      owner = lot.owner,
    })
  end
  return drops
end
