-- A gauge for each running buff, which flashes and calls out its last seconds.

local gauges = {}

local WARNING_SECONDS = 5
local FULL_SECONDS = 10
local AMBER = "#ffbe32"

---Gives an effect a gauge.
---@param effect string
---@param name string
---@param look Look
function gauges.add(effect, name, look)
  on.draw(function(bike)
    local left = bike:remaining(effect)
    if left == 0 then
      return
    end
    local ending = left <= WARNING_SECONDS
    hud.gauge({
      label = name:upper(),
      text = ("%.1f s"):format(left),
      value = math.min(left / FULL_SECONDS, 1),
      icon = look.shape,
      color = (ending and left % 0.5 > 0.2) and AMBER or look.color,
    })
    if ending then
      hud.banner(("%s ENDS IN %d"):format(name:upper(), math.ceil(left)), { color = AMBER })
    end
  end, { effect = effect })
end

return gauges
