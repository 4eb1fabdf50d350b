-- The work that a cron job would otherwise do, a bounded amount in each call: expiring holds, pruning old records,
-- and trimming the journal.

local UPKEEP_LINES = 128
local ENTRY, ENTRY_ITEMS_AT = '>dddd', 33

local function expire_holds()
  local due = call('ZRANGEBYSCORE', HOLDS, '-inf', string.format('%.0f', now), 'LIMIT', 0, UPKEEP_LINES)
  local found = #due > 0 and call('HMGET', RECORDS, unpack(due))
  local done = 0
  ended_holds = {}
  while done < #due and work < UPKEEP_LINES do
    done = done + 1
    local record = found[done]
    if record and sub(record, 1, 1) == 'H' then
      end_hold(due[done], record, 'E')
    else
      ended_holds[#ended_holds + 1] = due[done]
    end
  end
  next_expiry = tonumber(call('ZRANGE', HOLDS, done, done, 'WITHSCORES')[2]) or NEVER
  dirty = true
end

-- The journal doubles as the index of records by age: whatever writes a record names it there.
local function prune_records()
  local function settle(body)
    local cart = cart_of(body)
    for i = 1, #cart, 2 do
      local item = cart[i]
      local refunded = #body > cart.size and decode('>d', body, cart.size + 1 + (i - 1) * 4) or 0
      if item then
        item.pruned, item.changed = item.pruned + cart[i + 1] - refunded, true
      end
      work = work + 1
    end
  end

  -- A record that is not due was changed since, and a later entry names it again.
  local function forget(id)
    local record = record_of(id)
    if record then
      local state, _, kept_until = decode(RECORD, record)
      if state ~= 'H' and kept_until <= now then
        if state == 'S' then
          settle(sub(record, BODY_AT))
        end
        put_record(id, false)
      end
    end
  end

  local function forget_all_in(entry)
    local at = ENTRY_ITEMS_AT
    while at <= #entry do
      local kind, id_size, body_size, id_at = decode('>c1HH', entry, at)
      if kind == 'R' or kind == 'W' then
        forget('o' .. decode('>Hc0', entry, id_at + id_size))
      end
      if kind ~= 'D' and kind ~= 'L' and kind ~= 'B' then
        forget(sub(entry, id_at, id_at + id_size - 1))
      end
      at, work = id_at + id_size + body_size, work + 1
    end
  end

  while next_prune <= now and work < UPKEEP_LINES do
    local oldest = call('XRANGE', JOURNAL, '(' .. pruned_to, '+', 'COUNT', 1)[1]
    next_prune = oldest and select(4, decode(ENTRY, oldest[2][2])) or NEVER
    if next_prune <= now then
      forget_all_in(oldest[2][2])
      pruned_to = oldest[1]
    end
  end
  dirty = true
end

-- Returns, for each consumer group by name, the start of the range of entries that it has not acknowledged.
local function unacknowledged()
  local starts = {}
  for _, fields in ipairs(call('EXISTS', JOURNAL) == 1 and call('XINFO', 'GROUPS', JOURNAL) or {}) do
    local group = {}
    for i = 1, #fields, 2 do
      group[fields[i]] = fields[i + 1]
    end
    starts[group.name] = group.pending > 0 and call('XPENDING', JOURNAL, group.name)[2]
      or '(' .. group['last-delivered-id']
  end
  return starts
end

local function trim_journal()
  local oldest = tonumber(pruned_to:match('%d+'))
  for _, start in pairs(unacknowledged()) do
    oldest = math.min(oldest, tonumber(start:match('%d+')))
  end
  call('XTRIM', JOURNAL, 'MINID', '~', string.format('%.0f', oldest), 'LIMIT', 1000)
end
