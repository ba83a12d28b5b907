local function lesson(t, bike)
  return table.concat(t:hud(bike), "\n"):match("LESSON %d+ OF %d+\ntext ([%u ]*%u)")
end

-- What a pupil does in each lesson. In any other, the autopilot rides.
local function obey(t, bike, name)
  local prop = state.prop and state.prop.valid and state.prop
  if name == "BRAKE" then
    t:input(bike, { brake = 1 })
  elseif name == "RESCUE" then
    t:input(bike, { rescue = true })
  elseif prop and vector.magnitude(prop.position - bike.position) < 35 then
    local aside = vector.dot(vector.normalize(prop.position - bike.position), bike.right)
    local actions = name == "GUN" and { ["guns:fire"] = true } or nil
    t:input(bike, { throttle = 0.8, steer = math.clamp(aside * 3, -1, 1), actions = actions })
  else
    t:autopilot(bike)
  end
end

test("a pupil who does as asked passes every lesson in about three minutes or less", function(t)
  t:start({ mode = "school:school", bikes = 1 })
  local bike = world.bikes[1]
  bike:set_driver("base:ace")
  while race.phase ~= "over" do
    obey(t, bike, lesson(t, bike))
    t:run(0.1)
  end
  t:equal(state.passed, table.create(9, true))
  assert(race.time < 200 and storage.has_graduated)
end)

test("the first lesson waits, and no other holds a pupil up for good", function(t)
  t:start({ mode = "school:school", bikes = 1 })
  local bike = world.bikes[1]
  t:input(bike, {})
  t:run(60)
  t:equal(lesson(t, bike), "GO")
  t:autopilot(bike)
  t:run(5)
  t:input(bike, {})
  t:run(8 * 47)
  t:equal({ race.phase, storage.has_graduated }, { "over", false })
end)
