-- Takes the lease of each key, unless the key has changed since the caller read it.
-- KEYS   the entries
-- ARGV   the lease in ms, the layout's Redis type, then three for each key:
--          the token
--          the SHA-1 of what the caller read, or '' for nothing
--          '' to replace the entry; else the value stays under the lease, and this is the highest PTTL that is due
-- Reply  for each key, the token of the lease that is in the way, or one of the numbers below

local CHANGED, GRANTED, GRANTED_OVER_WRONG_TYPE, MARKED = 0, 1, 2, 3
local lease, layout = ARGV[1], ARGV[2]

local function digest(key, kind)
  return redis.sha1hex(kind == 'hash' and table.concat(redis.call('HGETALL', key)) or redis.call('GET', key))
end

local function claim(key, token, seen, due)
  local head, kind = head_of(key)
  local exists = head ~= '' or redis.call('EXISTS', key) == 1
  if exists then
    local holder = holder_of(key, head)
    if holder then
      return holder
    elseif #writers_of(key, head, kind) > 0 then
      return MARKED
    elseif kind == layout and digest(key, kind) ~= seen then
      return CHANGED
    elseif kind == layout and due ~= '' then
      if redis.call('PTTL', key) > tonumber(due) then
        return CHANGED
      end
      set_reload(key, kind, 'reload ' .. token .. ' ' .. in_millis(lease) .. ' ')
      return GRANTED
    end
  end
  redis.call('SET', key, 'lease ' .. token, 'PX', lease)
  return exists and kind ~= layout and GRANTED_OVER_WRONG_TYPE or GRANTED
end

local replies = {}
for i, key in ipairs(KEYS) do
  replies[i] = claim(key, ARGV[3 * i], ARGV[3 * i + 1], ARGV[3 * i + 2])
end
return replies
