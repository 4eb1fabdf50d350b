-- Shared by every cache script: what a key holds. Header.java reads the same format.
--
--   lease <token>                              a string: one load may fill the key
--   mark <token> <until> <token> <until> ...   a string: updates are running, and nobody may fill the key
--   value ... | absent ...                     a string, or the field @entry of a hash
--   reload <token> <until> value ...           a value that stays in place while one load may replace it
--
-- <until> is in milliseconds, on the server's clock.

local HEADER_FIELD = '@entry'

local function now()
  local time = redis.call('TIME')
  return time[1] * 1000 + math.floor(time[2] / 1000)
end

local function in_millis(millis)
  return string.format('%.0f', now() + millis)
end

-- Returns how the entry starts, and the key's type. The usual case, a string, takes one command.
local function head_of(key)
  local head = redis.pcall('GETRANGE', key, '0', '95')
  if type(head) == 'string' then
    return head, 'string'
  end
  local kind = redis.call('TYPE', key).ok
  if kind == 'string' or kind == 'none' then
    error(head)
  end
  return kind == 'hash' and redis.call('HGET', key, HEADER_FIELD) or '', kind
end

local function is_mark(head)
  return head:sub(1, 5) == 'mark '
end

local function is_reload_by(head, token)
  return head:sub(1, #token + 8) == 'reload ' .. token .. ' '
end

