-- Reads the books.
--
-- ARGV     'levels', of the SKUs given | 'items' cursor | 'records' cursor | 'journal-end'
-- Answers  the status, then: for 'levels' each item, or '' if it is not defined; for 'items' and 'records' the next
--          cursor and a list of fields and values; for 'journal-end' the id of the newest journal entry

local PAGE = 128
local actions = {}

function actions.levels()
  for i = 1, sku_count do
    local item = item_of(ARGV[2 + i])
    if item and item.held > 0 and backlog then
      return 'A'
    end
    reply[2 + i] = item and encode_item(item) or ''
  end
end

-- What upkeep has changed in this call is not in Redis yet, so the page is corrected from the books.
-- Each process of Redis orders a hash in its own way, so a cursor names its server, and another server starts over.
local function scan(key, current)
  local server = call('INFO', 'server'):match('run_id:(%x+)')
  local issuer, cursor = ARGV[rest + 1]:match('(%x+):(%d+)')
  local page = call('HSCAN', key, issuer == server and cursor or '0', 'COUNT', PAGE)
  local found = page[2]
  for i = 1, #found, 2 do
    found[i + 1] = current(found[i]) or found[i + 1]
  end
  reply[3], reply[4] = page[1] == '0' and '0' or server .. ':' .. page[1], found
end

function actions.items()
  if backlog then
    return 'A'
  end
  scan(STOCK, function(sku)
    return items[sku] and encode_item(items[sku])
  end)
end

function actions.records()
  scan(RECORDS, function(id)
    return records[id]
  end)
end

actions['journal-end'] = function()
  local newest = call('XREVRANGE', JOURNAL, '+', '-', 'COUNT', 1)[1]
  reply[3] = newest and newest[1] or '0'
end

if not status then
  reply[2] = encode('>BBdddd', paused, halted == 0 and 0 or 1, now, opens, closes, movements)
  status = actions[ARGV[rest]]()
end
