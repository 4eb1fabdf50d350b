-- The work that a cron job would otherwise do, a bounded amount in each call: expiring holds and pruning old records.
-- Reconciling relies on nothing changing during a halt, and audits on nothing being pruned during a pause.

local UPKEEP_LINES = 128
local trims = false -- whether commit.lua is to trim the journal

if next_expiry <= now and halted == 0 then
  local due = call('ZRANGEBYSCORE', HOLDS, '-inf', string.format('%.0f', now), 'LIMIT', 0, UPKEEP_LINES)
  local found = #due > 0 and call('HMGET', RECORDS, unpack(due))
  local done = 0
  ended_holds = {}
  while done < #due and work < UPKEEP_LINES do
    done = done + 1
    if found[done] and found[done]:sub(1, 1) == 'H' then
      end_hold(due[done], found[done], 'E')
    else
      ended_holds[#ended_holds + 1] = due[done]
    end
  end
  next_expiry, dirty = tonumber(call('ZRANGE', HOLDS, done, done, 'WITHSCORES')[2]) or NEVER, true
end

-- The journal doubles as the index of records by age: whatever writes a record names it there.
if next_prune <= now and halted == 0 and paused == 0 then
  local function add_to_pruned_totals(tail)
    local cart = cart_of(tail)
    for i = 1, #cart, 2 do
      local item = cart[i]
      local refunded = #tail > cart.size and decode('>d', tail, cart.size + 1 + (i - 1) * 4) or 0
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
      local state, _, kept_until, body_at = decode('>c1dd', record)
      if state ~= 'H' and kept_until <= now then
        if state == 'S' then
          add_to_pruned_totals(record:sub(body_at))
        end
        put_record(id, false)
      end
    end
  end

  local function forget_all_in(entry, at)
    while at <= #entry do
      local kind, id_size, body_size, id_at = decode('>c1HH', entry, at)
      if kind == 'R' or kind == 'W' then
        forget('o' .. decode('>Hc0', entry, id_at + id_size))
      end
      if kind ~= 'D' and kind ~= 'L' and kind ~= 'B' then
        forget(entry:sub(id_at, id_at + id_size - 1))
      end
      at, work = id_at + id_size + body_size, work + 1
    end
  end

  while next_prune <= now and work < UPKEEP_LINES do
    local oldest = call('XRANGE', JOURNAL, '(' .. pruned_to, '+', 'COUNT', 1)[1]
    local items_at
    next_prune, dirty = NEVER, true
    if oldest then
      next_prune, items_at = select(4, decode(ENTRY, oldest[2][2]))
    end
    if next_prune <= now then
      forget_all_in(oldest[2][2], items_at)
      pruned_to, trims = oldest[1], true
    end
  end
end

-- While expired holds await their turn, an answer stands only if releasing them could not change it.
local backlog = next_expiry <= now and halted == 0
work = 0
