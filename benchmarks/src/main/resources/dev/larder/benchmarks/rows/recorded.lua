-- KEYS: the order's record, the journal, then the stock of each line. ARGV[1]: the quantity of each.
-- Reply: 1 if sold, now or before; 0 if not.
if redis.call('EXISTS', KEYS[1]) == 1 then
  return 1
end
for i = 3, #KEYS do
  if tonumber(redis.call('GET', KEYS[i])) < tonumber(ARGV[1]) then
    return 0
  end
end
for i = 3, #KEYS do
  redis.call('DECRBY', KEYS[i], ARGV[1])
end
local lines = table.concat(KEYS, ',', 3)
redis.call('SET', KEYS[1], lines, 'EX', '604800')
redis.call('XADD', KEYS[2], '*', 'order', KEYS[1], 'skus', lines, 'quantity', ARGV[1])
return 1
