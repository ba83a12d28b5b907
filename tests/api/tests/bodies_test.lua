local ball = define.body("ball", { radius = 0.2, bounce = 0.5, friction = 0.5 })
local shot = define.body("shot", {
  radius = 0.05,
  touch_radius = 1,
  gravity = 0,
  on_touch = function(self, bike)
    self.state.touched = bike
  end,
  on_bounce = function(self, normal)
    self.state.normal = self.state.normal or normal
  end,
})

test("a body flies on the exact parabola", function(t)
  local body = world.spawn(ball, { position = vec(0, 0, 50), velocity = vec(10, 0, 5) })
  t:run(1)
  t:near(body.position, vec(10, 0, 50 + 5 - 12.5), 0.001)
end)

test("it bounces lower each time, in a straight line, and comes to rest", function(t)
  local body = world.spawn(ball, { position = vec(0, 0, 5), velocity = vec(12, 0, 0) })
  t:run(5)
  t:equal(body.velocity, vec(0, 0, 0))
  t:near(vec(0, body.position.y, body.position.z), vec(0, 0, 0.2), 0.01)
end)

test("no speed passes through a bike or a wall", function(t)
  local bike = t:bike({ position = vec(130, 0.9, 1.2) })
  local body = world.spawn(shot, { position = vec(0, 0, 1.2), velocity = vec(3000, 0, 0) })
  t:run(0.5)
  t:equal(body.state.touched, bike)
  t:near(body.state.normal, vec(-1, 0, 0))
  assert(body.position.x < 500)
end)

test("rays and lines of sight stop at props", function(t)
  t:start({ track = { props = { { at = { 10, 0, 0 } } }, markers = { { at = { 1, 2, 0 }, tag = "flag" } } } })
  local hit = world.raycast(vec(0, 0, 1), vec(20, 0, 1))
  t:near(hit.position, vec(8.5, 0, 1))
  t:near(hit.normal, vec(-1, 0, 0))
  t:equal({ world.visible(vec(0, 0, 1), vec(20, 0, 1)), world.visible(vec(0, 0, 0), vec(20, 9, 1)) }, { false, true })
  t:equal(world.raycast(vec(0, 0, 1), vec(0, 0, 1)), nil)
  t:equal({ track.markers("flag")[1].position, #track.markers("other") }, { vec(1, 2, 0), 0 })
end)

test("track.project undoes track.at", function(t)
  t:start({ track = "lagoon" })
  for distance = 5, track.length, 37 do
    local road = track.at(distance + track.length)
    local place = track.project(road.position + road.right * 3 + road.up * 1.5)
    t:near(vec(place.distance, place.offset, place.height), vec(distance, 3, 1.5), 0.3)
  end
end)
