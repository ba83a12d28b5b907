-- Scenery has no hooks, and so costs a race nothing but its drawing.

---@param name string
---@return Look
local function look(name)
  return { model = "models/" .. name .. ".glb", scale = 1, glow = 0 }
end

define.body("arch", { name = "Arch", description = "Spans 20 m. Not solid.", look = look("arch"), fields = {} })

define.body("crystal", { name = "Crystal", description = "It glows. Not solid.", look = look("crystal"), fields = {} })

for name, title in pairs({ boulder = "Boulder", pylon = "Pylon" }) do
  define.body(name, {
    name = title,
    description = "Solid.",
    look = look(name),
    solid = true,
    collider = "model",
    fields = {},
  })
end
