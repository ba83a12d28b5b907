test("a pulse hurts and shoves a near rival, and spares its user and a far one", function(t)
  local bike = t:bike({ position = vec(0, 0, 1.2) })
  local near, far = t:bike({ position = vec(5, 0, 1.2) }), t:bike({ position = vec(50, 0, 1.2) })
  bike:give("{id}:pulse")

  t:use(bike)

  t:equal({ bike.hull, near.hull, far.hull }, { 100, 100 - params("{id}:pulse").damage, 100 })
  assert(near.velocity.x > 0)
end)

test("the AI waits until a rival is in range", function(t)
  local bike = t:bike()
  bike:give("{id}:pulse")
  t:autopilot(bike, {})

  t:run(1)
  t:equal(bike.held, "{id}:pulse")
  t:bike({ position = vec(5, 0, 1.2) })
  t:run(0.1)
  t:equal(bike.held, nil)
end)
