-- Creates the items that do not exist, and sets the limits that are given for those that do.
--
-- SKUs     the items
-- ARGV     each item as it would be stored
-- Answers  none, or a SKU that cannot be given a limit, in which case nothing is defined

local function wanted_item(i)
  return ARGV[rest + i - 1], (select(6, decode('>dddddd', ARGV[rest + i - 1])))
end

-- Customers' units are counted only under a limit, so one cannot begin once units are out.
local function too_late_for_limit()
  for i = 1, sku_count do
    local item, _, limit = item_of(ARGV[2 + i]), wanted_item(i)
    if item and limit > 0 and item.limit == 0 and item.held + item.sold > 0 then
      return item.sku
    end
  end
end

local function define(sku, wanted, limit)
  local item = item_of(sku)
  if not item then
    items[sku] = wanted
    item_of(sku).changed = true
    append('D', sku, wanted)
  elseif limit > 0 and limit ~= item.limit then
    item.limit, item.changed = limit, true
    append('L', sku, encode_item(item))
  end
end

status = status or halted ~= 0 and 'H'
if not status then
  reply[2] = too_late_for_limit()
  if not reply[2] then
    for i = 1, sku_count do
      define(ARGV[2 + i], wanted_item(i))
    end
    promised = true
  elseif backlog then
    status = 'A'
  end
end
