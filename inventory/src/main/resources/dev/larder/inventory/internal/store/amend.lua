-- Makes one adjustment or refund.
--
-- Records  its id
-- ARGV     its kind ('A' adjustment, 'R' refund that restocks, 'W' refund that writes off) and its body
-- Answer   '=' done; 'O' not in stock, with what is available; 'U' unknown order or SKU; '>' too much stock;
--          'X' more than can be refunded: line, units left; '!' the id has other contents

local MAX_STOCK = 1e15
local id, kind, body = ARGV[first_record + 1], ARGV[rest], ARGV[rest + 1]

local function adjust(item, change)
  if not item then
    return 'U'
  elseif change < 0 and item.available + change < 0 then
    return backlog and item.held > 0 and 'A' or encode('>c1d', 'O', item.available)
  elseif item.stocked + change > MAX_STOCK then
    return '>'
  end
  item.available, item.stocked, item.changed = item.available + change, item.stocked + change, true
end

-- A sold order's record ends with the units refunded of each line, once there are any.
local function refund(returned)
  local order_id = 'o' .. returned.party
  local record = record_of(order_id)
  if not record then
    return 'U'
  end
  local state, sold_at, _, body_at = decode('>c1dd', record)
  if state ~= 'S' then
    return encode('>c1Bd', 'X', 0, 0)
  end
  local tail = record:sub(body_at)
  local order, refunded, line_of = cart_of(tail), {}, {}
  for line = 1, #order / 2 do
    refunded[line] = #tail > order.size and decode('>d', tail, order.size + line * 8 - 7) or 0
    line_of[order[line * 2 - 1]] = line
  end
  for i = 1, #returned, 2 do
    local line = line_of[returned[i]]
    local left = line and order[line * 2] - refunded[line] or 0
    if returned[i + 1] > left then
      return encode('>c1Bd', 'X', (i - 1) / 2, left)
    end
    refunded[line] = refunded[line] + returned[i + 1]
  end

  move(returned, 'sold', 'available', order.party, -1)
  for i = 1, kind == 'W' and #returned or 0, 2 do
    local item, quantity = returned[i], returned[i + 1]
    item.available, item.stocked = item.available - quantity, item.stocked - quantity
  end
  put_record(order_id, encode('>c1dd', 'S', sold_at, keep_until) .. tail:sub(1, order.size)
    .. encode('>' .. string.rep('d', #refunded), unpack(refunded)))
end

local function decide()
  local record = records[id]
  if record then
    promised = record:sub(1, 1) == kind and record:sub(18) == body
    return promised and '=' or '!'
  end
  local cart = cart_of(body)
  local objection
  if kind == 'A' then
    objection = adjust(cart[1], cart[2])
  else
    objection = refund(cart)
  end
  if not objection then
    put_record(id, encode('>c1dd', kind, now, keep_until) .. body)
    append(kind, id, body)
    promised = true
  end
  return objection or '='
end

status = status or halted ~= 0 and 'H'
if not status then
  reply[2] = decide()
  status = reply[2] == 'A' and 'A'
end
