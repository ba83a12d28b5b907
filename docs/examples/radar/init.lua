-- A radar in place of the map: what is near, with ahead at the top.

local RANGE, SIZE = 60, 160
local CENTRE = { x = -26 - SIZE / 2, y = -96 - SIZE / 2 }

---@param rider Bike
---@param position Vector
---@param shape Shape
---@param color string
local function blip(rider, position, shape, color)
  local away = (position - rider.position) * (SIZE / 2 - 8) / RANGE
  local x, y = CENTRE.x + vector.dot(away, rider.right), CENTRE.y - vector.dot(away, rider.forward)
  hud.icon({ anchor = "bottom_right", align = "center", x = x, y = y, size = 14, shape = shape, color = color })
end

on.draw(function(rider)
  hud.hide("map")
  hud.panel({ anchor = "bottom_right", align = "center", x = CENTRE.x, y = CENTRE.y, width = SIZE, height = SIZE })
  hud.icon({ anchor = "bottom_right", align = "center", x = CENTRE.x, y = CENTRE.y, size = SIZE, shape = "ring" })
  for _, bike in ipairs(world.bikes_near(rider.position, RANGE)) do
    blip(rider, bike.position, "sphere", bike.color)
  end
  local threats = 0
  for _, body in ipairs(world.bodies_near(rider.position, RANGE)) do
    if body:has_tag("missile") and body.owner ~= rider and threats < 20 then
      threats = threats + 1
      blip(rider, body.position, "star", "#ff4854")
    end
  end
  if threats > 0 then
    hud.text({ anchor = "bottom_right", align = "bottom", x = CENTRE.x, y = CENTRE.y - SIZE / 2, text = "INCOMING" })
  end
end)
