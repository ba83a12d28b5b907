test("the third hit in a row earns a boost", function(t)
  local bike, rival = t:bike(), t:bike({ position = vec(9, 0, 1.2) })
  for _ = 1, 3 do
    t:equal(bike.held, nil)
    rival:hit({ damage = 1, by = bike })
    t:run(0.1)
  end
  t:equal(bike.held, "base:boost")
end)
