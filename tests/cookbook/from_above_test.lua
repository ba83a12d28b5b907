test("it takes the camera", function(t)
  t:equal(t:hud(t:bike()), { "camera", "hide map" })
end)
