-- KEYS: the order's record, the journal, the holds by expiry, the stock.
-- ARGV: 'reserve', the quantity and the expiry; or 'confirm'. Reply: 1 if done, 0 if not.
if ARGV[1] == 'reserve' then
  if redis.call('EXISTS', KEYS[1]) == 1 then
    return 1
  end
  if tonumber(redis.call('GET', KEYS[4])) < tonumber(ARGV[2]) then
    return 0
  end
  redis.call('DECRBY', KEYS[4], ARGV[2])
  redis.call('ZADD', KEYS[3], ARGV[3], KEYS[1])
elseif redis.call('ZREM', KEYS[3], KEYS[1]) == 0 then
  return 0
end
redis.call('SET', KEYS[1], ARGV[1], 'EX', '604800')
redis.call('XADD', KEYS[2], '*', 'order', KEYS[1], 'step', ARGV[1])
return 1
