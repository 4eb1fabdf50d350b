-- Rewrites the books, in steps between which the inventory stays halted. The client works out what to write.
--
-- ARGV     'begin' | 'cancel' token, for the records given | 'items' token, an item for each SKU given
--          | 'records' token, a value for each record given ('' deletes it) | 'end' token
-- Answers  for 'begin' the token. The status is 'H' if Redis went back again or another reconciliation has begun.

local actions = {}

function actions.cancel()
  for i = 1, record_count do
    local id = ARGV[first_record + i]
    if records[id] and records[id]:sub(1, 1) == 'H' then
      end_hold(id, records[id], 'C')
    end
  end
end

function actions.items()
  for i = 1, sku_count do
    local sku, item = ARGV[2 + i], ARGV[rest + 1 + i]
    items[sku] = item
    item_of(sku).changed = true
    append('B', sku, item)
  end
end

function actions.records()
  ended_holds = {}
  for i = 1, record_count do
    local id, value = ARGV[first_record + i], ARGV[rest + 1 + i]
    if id:sub(1, 1) == 'c' then
      put_record(id, value ~= '' and value)
    else
      put_record(id, encode('>c1dd', value:sub(1, 1), now, keep_until) .. value:sub(18))
      append('-', id, '')
      ended_holds[#ended_holds + 1] = id
    end
  end
end

actions['end'] = function()
  halted = 0
end

local function step(action)
  if action == 'begin' then
    -- Marks of earlier epochs no longer count: the shop's records stand in for whatever they saw.
    forgiven, epoch_over = math.max(micros, epoch + 1), 1
    halted, reply[2] = forgiven, encode('>d', forgiven)
  else
    local token = decode('>d', ARGV[rest + 1])
    local repeats_end = action == 'end' and halted == 0 and forgiven == token
    if halted ~= token and not repeats_end then
      return 'H'
    end
    actions[action]()
  end
  advanced, promised = true, true
end

status = status or step(ARGV[rest])
