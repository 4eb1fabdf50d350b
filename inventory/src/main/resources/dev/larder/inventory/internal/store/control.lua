-- Opens, pauses, schedules or deletes the inventory.
--
-- ARGV     'open' | 'pause' '1' or '0' | 'schedule' the two times | 'delete'
-- Answers  none, or the reason for a refusal

local actions = {}

-- The head stays, so that other clients can tell a deletion from a loss.
local function keep_only_head()
  local last_head = call('HGET', STOCK, '')
  call('UNLINK', STOCK, RECORDS, HOLDS, JOURNAL)
  call('HSET', STOCK, '', last_head)
end

function actions.open()
  local policy = call('INFO', 'memory'):match('maxmemory_policy:([%w-]+)')
  if policy and policy:find('allkeys', 1, true) then
    return 'the server could evict its stock: maxmemory-policy is ' .. policy
      .. '; set it to noeviction or a volatile-* policy'
  end
  -- These change nothing. A missing permission shows here instead of halfway through a sale.
  call('ZADD', HOLDS, 'XX', 0, '')
  call('ZREM', HOLDS, '')
  if deleted == 1 then
    keep_only_head() -- in case the deletion was not allowed to finish
  end
  deleted, dirty, trims = 0, true, true
end

function actions.pause(flag)
  paused = tonumber(flag)
  advanced, promised = true, true
end

function actions.schedule(times)
  opens, closes = decode('>dd', times)
  advanced, promised = true, true
end

local function unfinished_business()
  if paused == 0 and now < closes then
    return 'it is still on sale; pause it first'
  elseif call('ZCOUNT', HOLDS, string.format('(%.0f', now), '+inf') > 0 then
    return 'it has holds that could still be confirmed; confirm or cancel them, or let them expire'
  end
  for group, start in pairs(unacknowledged(JOURNAL)) do
    if movements_from(start) > 0 then
      return 'the journal group "' .. group .. '" has movements to acknowledge; let it finish, or remove it'
    end
  end
end

function actions.delete()
  if backlog then
    status = 'A'
    return
  end
  local objection = deleted == 0 and unfinished_business() or nil
  if not objection then
    deleted, paused, halted, movements, pruned_to = 1, 0, 0, 0, '0'
    opens, closes, next_expiry, next_prune = -NEVER, NEVER, NEVER, NEVER
    forgiven, epoch_over = math.max(micros, epoch + 1), 1
    journal, advanced, promised, after_commit = {''}, true, true, keep_only_head
  end
  return objection
end

local action = ARGV[rest]
local cannot_write = refusal_of('HDEL', RECORDS, '')
if cannot_write then
  return cannot_write
elseif not status or action == 'open' or action == 'delete' then
  status = nil
  reply[2] = actions[action](ARGV[rest + 1])
end
