-- The books as this call sees them: items, records, holds and new journal items. Each is read once, and changed only
-- here until commit.lua writes it.

local ITEM, RECORD, BODY_AT = '>dddddd', '>c1dd', 18
local keep_until = now + retention

local items, carts, records = {}, {}, {}
local changed_records, changed_count = {}, 0
local journal, journal_size, movements_before = {''}, 1, movements
local new_holds, ended_holds
local work = 0 -- cart lines handled, which is what a call's time depends on

do
  local found = call('HMGET', RECORDS, unpack(ARGV, first_record, rest - 1))
  for i = 1, #found do
    records[ARGV[first_record + i - 1]] = found[i]
  end
  for i = 2, #stored do
    items[ARGV[i + 1]] = stored[i]
  end
end

-- Returns false for a SKU that was never defined. Whoever changes an item sets its `changed`.
local function item_of(sku)
  local item = items[sku]
  if item == nil then
    item = call('HGET', STOCK, sku)
  end
  if type(item) == 'string' then
    local available, held, sold, stocked, pruned, limit = decode(ITEM, item)
    item = {
      sku = sku, available = available, held = held, sold = sold, stocked = stocked, pruned = pruned, limit = limit,
      changed = false,
    }
  end
  items[sku] = item
  return item
end

local function encode_item(item)
  return encode(ITEM, item.available, item.held, item.sold, item.stocked, item.pruned, item.limit)
end

local function record_of(id)
  local record = records[id]
  if record == nil then
    record = call('HGET', RECORDS, id)
    records[id] = record
  end
  return record
end

-- `false` deletes the record.
local function put_record(id, record)
  records[id] = record
  changed_count = changed_count + 1
  changed_records[changed_count] = id
  dirty = true
end

-- Kind '-' is no movement: it only tells pruning about a record.
local function append(kind, id, body)
  journal[journal_size + 1] = encode('>c1HH', kind, #id, #body)
  journal[journal_size + 2] = id
  journal[journal_size + 3] = body
  journal_size = journal_size + 3
  dirty = true
  if kind ~= '-' then
    movements, advanced = movements + 1, true
  end
end

-- Turns a body into {item, quantity, item, quantity, ...}. The party is an order's customer, or a refund's order.
local function cart_of(body)
  local cart = carts[body]
  if not cart then
    local party, lines, at = decode('>Hc0B', body)
    cart = {false, 0, party = party, limited = false, unknown = false, size = 0}
    for i = 1, 2 * lines, 2 do
      local sku, quantity
      sku, quantity, at = decode('>Hc0d', body, at)
      local item = item_of(sku)
      cart[i], cart[i + 1] = item, quantity
      cart.unknown = cart.unknown or not item
      cart.limited = cart.limited or (item and item.limit > 0)
    end
    cart.size = at - 1
    carts[body] = cart
  end
  return cart
end

-- Returns how many units of a limited item the customer holds or has bought, after adding `change` to them.
local function allowance_used(item, customer, change)
  local id = encode('>c1H', 'c', #item.sku) .. item.sku .. customer
  local record = record_of(id)
  local used = (record and decode('>d', record) or 0) + change
  if change ~= 0 then
    put_record(id, used > 0 and encode('>d', used))
  end
  return used
end

-- Moves a cart's units between two columns of its items; `sign` is what that does to the customer's allowance.
local function move(cart, from, to, customer, sign)
  for i = 1, #cart, 2 do
    local item, quantity = cart[i], cart[i + 1]
    item[from], item[to], item.changed = item[from] - quantity, item[to] + quantity, true
    if item.limit > 0 and sign ~= 0 then
      allowance_used(item, customer, sign * quantity)
    end
    work = work + 1
  end
end

-- Ends a hold as sold ('S'), cancelled ('C') or expired ('E').
local function end_hold(id, record, state)
  local body = sub(record, BODY_AT)
  local cart = cart_of(body)
  if state == 'S' then
    move(cart, 'held', 'sold', cart.party, 0)
  else
    move(cart, 'held', 'available', cart.party, -1)
  end
  put_record(id, encode(RECORD, state, now, keep_until) .. body)
  append(state == 'S' and 'P' or state, id, body)
  ended_holds = ended_holds or {}
  ended_holds[#ended_holds + 1] = id
end
