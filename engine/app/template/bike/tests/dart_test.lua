test("it outruns the stock bike", function(t)
  local dart = t:bike({ class = "{id}:dart", position = vec(0, 0, 1.2) })
  local stock = t:bike({ position = vec(0, 20, 1.2) })
  t:input(dart, { throttle = 1 })
  t:input(stock, { throttle = 1 })

  t:run(6)

  assert(dart.position.x > stock.position.x + 5)
end)
