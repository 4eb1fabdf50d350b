-- Stores each entry whose lease is still there.
-- KEYS   the entries
-- ARGV   for each key: the token, the TTL in ms, a count, and that many parts. One part is a string, more are the
--        fields and values of a hash, and none deletes the key.
-- Reply  how many entries were stored

local function set_hash(key, ttl, first, last)
  redis.call('UNLINK', key)
  for from = first, last, 1000 do -- unpack takes only a few thousand
    redis.call('HSET', key, unpack(ARGV, from, math.min(from + 999, last)))
  end
  redis.call('PEXPIRE', key, ttl)
end

local stored, at = 0, 1
for i = 1, #KEYS do
  local key, token, ttl, parts = KEYS[i], ARGV[at], ARGV[at + 1], tonumber(ARGV[at + 2])
  local head = head_of(key)
  if head == 'lease ' .. token or is_reload_by(head, token) then
    if parts == 0 then
      redis.call('UNLINK', key)
    elseif parts == 1 then
      redis.call('SET', key, ARGV[at + 3], 'PX', ttl)
    else
      set_hash(key, ttl, at + 3, at + 2 + parts)
    end
    stored = stored + math.min(parts, 1)
  end
  at = at + 3 + parts
end
return stored
