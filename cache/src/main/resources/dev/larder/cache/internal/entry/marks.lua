-- Shared by the scripts that read or change marks. Each writer's token has its own expiry, so that a dead writer's is
-- not kept alive by the others.

-- Returns the live writers of a mark other than `except`, each as "<token> <until>", and the latest <until>.
local function writers_of(key, head, kind, except)
  local writers, latest = {}, '0'
  if kind == 'string' and is_mark(head) then
    local time = now()
    for token, expiry in redis.call('GET', key):sub(6):gmatch('(%S+) (%d+)') do
      if token ~= except and tonumber(expiry) > time then
        writers[#writers + 1] = token .. ' ' .. expiry
        latest = tonumber(expiry) > tonumber(latest) and expiry or latest
      end
    end
  end
  return writers, latest
end

local function set_mark(key, writers, latest)
  redis.call('SET', key, 'mark ' .. table.concat(writers, ' '), 'PXAT', latest)
end

