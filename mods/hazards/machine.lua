-- What the hammer and the gate share: a frame that the track places, and a part that moves to and fro in it.

local machine = {}

---The fields that set a machine's rhythm.
---@param period number
---@return table<string, FieldDef>
function machine.rhythm(period)
  return {
    period = { default = period, min = 1, max = 20, description = "Seconds there and back." },
    phase = { default = 0, min = 0, max = 1, description = "How far through its period it starts." },
  }
end

---From -1 to 1.
---@param frame Body
---@return number
function machine.stroke(frame)
  local fields = frame.fields
  return math.sin((frame.age / fields.period + fields.phase) * 2 * math.pi)
end

---Moves a frame's part to a place by the end of this tick.
---The first call makes the part, and takes it out of the frame's model.
---@param frame Body
---@param kinds { part: string, bare_model: string }
---@param position Vector
---@param dt number
---@return Body part
function machine.move(frame, kinds, position, dt)
  local part = frame.state.part
  if not (part and part.valid) then
    part = world.spawn(kinds.part, { position = position })
    part.state.frame, frame.state.part = frame, part
    frame:set_look({ model = kinds.bare_model })
  end
  part:set_velocity((position - part.position) / dt)
  return part
end

---A part's `on_tick`. Its frame goes when the track reloads, and the part must go too.
---@param part Body
function machine.follow_frame(part)
  local frame = part.state.frame
  if not (frame and frame.valid) then
    part:remove()
  end
end

return machine
