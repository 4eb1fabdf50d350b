-- Creates the items that do not exist, and sets the limits that are given for those that do.
--
-- SKUs     the items
-- ARGV     each item as it would be stored
-- Answers  none, or a SKU that cannot be given a limit, in which case nothing is defined

-- Customers' units are counted only under a limit, so one cannot begin once units are out.
local function too_late_for_limit(item, limit)
  return item and limit > 0 and item.limit == 0 and item.held + item.sold > 0
end

return run('unless halted', function(reply)
  for i = 1, sku_count do
    if too_late_for_limit(item_of(ARGV[2 + i]), (select(6, decode(ITEM, ARGV[rest + i - 1])))) then
      reply[2] = ARGV[2 + i]
      return
    end
  end
  for i = 1, sku_count do
    local sku, wanted = ARGV[2 + i], ARGV[rest + i - 1]
    local item, limit = item_of(sku), select(6, decode(ITEM, wanted))
    if not item then
      items[sku] = wanted
      item_of(sku).changed = true
      append('D', sku, wanted)
    elseif limit > 0 and limit ~= item.limit then
      item.limit, item.changed = limit, true
      append('L', sku, encode_item(item))
    end
  end
  promised = true
end)
