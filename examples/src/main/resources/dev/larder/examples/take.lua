-- Takes one unit of stock, if there is one. Redis runs a script whole, so no two buyers get the same unit.
--
-- KEYS   the stock counter
-- Reply  1 if a unit was taken, or else 0

if tonumber(redis.call('GET', KEYS[1]) or 0) < 1 then
  return 0
end
redis.call('DECR', KEYS[1])
return 1
