-- Shared by the scripts that take, watch and give up leases.

-- Returns the token of a lease that is still alive. One that would never expire is damage, and no lease.
local function holder_of(key, head)
  local token = head:match('^lease (%S+)$')
  if token then
    return redis.call('PTTL', key) >= 0 and token
  end
  local reloader, expiry = head:match('^reload (%S+) (%d+) ')
  return reloader and tonumber(expiry) > now() and reloader
end

-- Puts `reload` in front of a value's header, in place of any that is there. The TTL stays.
local function set_reload(key, kind, reload)
  local function with_reload(text)
    local _, skip = text:find('^reload %S+ %d+ ')
    return reload .. text:sub((skip or 0) + 1)
  end
  if kind == 'hash' then
    redis.call('HSET', key, HEADER_FIELD, with_reload(redis.call('HGET', key, HEADER_FIELD)))
  else
    redis.call('SET', key, with_reload(redis.call('GET', key)), 'KEEPTTL')
  end
end

