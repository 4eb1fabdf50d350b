-- KEYS[1]: the stock. ARGV[1]: the quantity. Reply: 1 if sold, 0 if not.
if tonumber(redis.call('GET', KEYS[1])) < tonumber(ARGV[1]) then
  return 0
end
redis.call('DECRBY', KEYS[1], ARGV[1])
return 1
